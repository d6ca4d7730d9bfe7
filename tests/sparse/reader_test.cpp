#include <fstream>
#include <random>

#include "kernels/sparse/input/matrix_market.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/folder.hpp"

namespace kerf::sparse {
namespace {

using testing::ElementsAre;

class Reader : public testing::Test {
 protected:
  Matrix read_text(const std::string& text) {
    std::ofstream(folder / "a.mtx") << text;
    return read_matrix_market(folder / "a.mtx");
  }
  Matrix read(const std::string& rest) { return read_text("%%MatrixMarket matrix " + rest); }

  test::Folder folder;
};

TEST_F(Reader, SortsSumsDuplicatesAndKeepsZeros) {
  const Matrix matrix = read("coordinate real general\n2 3 4\n2 3 1\n2 1 0\n1 2 +1D1\n2 3 2");
  EXPECT_THAT(matrix.offsets, ElementsAre(0, 1, 3));
  EXPECT_THAT(matrix.columns, ElementsAre(1, 0, 2));
  EXPECT_EQ(matrix.values.real, 13);
  EXPECT_EQ(matrix.values.squares, 109);
}

TEST_F(Reader, MirrorsEachSymmetry) {
  const std::string entries = "\n2 2 1\n2 1 3 4\n";
  const auto sum = [&](const std::string& symmetry) {
    const Matrix matrix = read("coordinate complex " + symmetry + entries);
    EXPECT_THAT(matrix.columns, ElementsAre(1, 0));
    return std::pair<double, double>(matrix.values.real, matrix.values.imaginary);
  };
  EXPECT_EQ(sum("symmetric"), std::pair(6.0, 8.0));
  EXPECT_EQ(sum("Hermitian"), std::pair(6.0, 0.0));
  EXPECT_EQ(sum("SKEW-SYMMETRIC"), std::pair(0.0, 0.0));
}

TEST_F(Reader, AnArrayGoesDownItsColumns) {
  EXPECT_THAT(read("array integer general\n2 2\n0\n5\n6\n7\n").offsets, ElementsAre(0, 1, 3));
  EXPECT_THAT(read("array real skew-symmetric\n3 3\n1\n0\n3\n").columns, ElementsAre(1, 0, 2, 1));
}

TEST_F(Reader, TakesAnyLineEnds) {
  for (const std::string end : {"\r\n", "\r", " \n\n"}) {
    std::string text = "\xEF\xBB\xBF";
    for (const char* line :
         {"%%matrixmarket MATRIX coordinate pattern general", "% x", "1 2 1", "1\t2"}) {
      text += line + end;
    }
    EXPECT_THAT(read_text(text).columns, ElementsAre(1));
  }
}

TEST_F(Reader, NamesTheLineAndTheCause) {
  const std::string start = "coordinate real general\n%\n2 2 ";
  std::string many;
  for (int i = 0; i < 400000; ++i) many += "1 1 1\n";
  const std::vector<std::pair<std::string, std::string>> causes{
      {"coordinate real upper\n", "a.mtx:1: the banner has 'upper'"},
      {start + "1\n3 1 1\n", "a.mtx:4: '3' is not a row from 1 to 2"},
      {start + "1\n1 0 1\n", "a.mtx:4: '0' is not a column"},
      {start + "1\n1 1 1,5\n", "a.mtx:4: '1,5' is not a number; write a decimal point"},
      {start + "1\n1 1 1e999\n", "too large for a double"},
      {start + "1\n1 1\n", "a.mtx:4: the line ends before its value"},
      {start + "1\n1 1 1 1\n", "a.mtx:4: '1' is more than"},
      {start + "399999\n" + many, "a.mtx:400003: more than the 399999 entries"},
      {start + "99999999999999\n1 1 1\n", "ends after 1 of the 99999999999999 entries"},
      {"coordinate real general\n2000000000 2 1\n1 1 1\n", "a.mtx:2: 2000000000 rows are past"},
      {"array real general\n2000000000 2000000000\n1\n", "ends after 1 of"},
      {"coordinate pattern symmetric\n2 2 2\n1 2\n2 1\n", "both sides of the diagonal"},
      {start + std::string(3 << 20, '1'), "longer than the limit"}};
  for (const auto& cause : causes)
    EXPECT_THAT([&] { read(cause.first); }, test::refuses(cause.second));
}

TEST_F(Reader, MutatedFilesAreReadOrRefused) {
  const std::vector<std::string> seeds{
      "coordinate real general\n% c\n3 4 3\n1 1 1.5\n3 4 -2e3\n1 1 4\n",
      "coordinate complex hermitian\n3 3 2\n2 1 1 2\n3 3 1 0\n",
      "coordinate pattern symmetric\n9 9 2\n9 1\n4 4\n",
      "array real skew-symmetric\n3 3\n1\n2\n3\n", "array complex general\n1 2\n1 0\n0 0\n"};
  const std::string letters("0123456789 \n\r\t%-+.eD\0\xFF", 22);
  std::mt19937 random(1);
  int accepted = 0;
  for (int i = 0; i < 4000; ++i) {
    std::string text = seeds[random() % seeds.size()];
    for (int edits = 1 + i % 3; edits > 0; --edits) {
      const std::size_t at = text.size() - random() % (text.size() - 15);
      const std::size_t removed = random() % 2;
      text.replace(at, removed, std::string(random() % 2, letters[random() % letters.size()]));
    }
    try {
      Matrix matrix = read(text);
      matrix.take_survey();
      ASSERT_EQ(matrix.survey.broken_rows, 0) << text;
      ++accepted;
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), testing::ContainsRegex("a.mtx:[0-9]+: "));
    }
  }
  EXPECT_GT(accepted, 400);
}

}  // namespace
}  // namespace kerf::sparse

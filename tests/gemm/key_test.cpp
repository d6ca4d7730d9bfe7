#include "tests/gemm/problems.hpp"
#include "tests/support/errors.hpp"

namespace kerf::gemm {
namespace {

TEST(GemmKey, EquivalentSpellingsAreOneProblem) {
  const ProblemKey plain = key_of(problem_of("m=4 n=5 k=6 trans_a=T"));
  EXPECT_EQ(plain,
            key_of(problem_of("m=4.0 n=5 k=6 trans_a=c type=DOUBLE lda=6 stride_c=99 alpha=2 "
                              "beta=0 align=256 deterministic=no")));
}

TEST(GemmKey, SurvivesItsOwnText) {
  std::mt19937 random(1);
  for (int i = 0; i < 300; ++i) {
    const Problem problem = random_problem(all_scalars.at(i % all_scalars.size()), 99, random);
    std::string text = to_text(problem).substr(5);
    std::replace(text.begin(), text.end(), ',', ' ');
    ASSERT_EQ(key_of(problem_of(text)), key_of(problem));
  }
}

TEST(GemmKey, NamesWhatIsWrong) {
  const std::map<std::string, std::string> causes{
      {"m=4 n=4", "'k' is missing"},
      {"m=4 n=4 k=4 bacth=2", "did you mean 'batch'"},
      {"m=-4 n=4 k=4", "m=-4 is negative"},
      {"m=4.5 n=4 k=4", "not a whole number"},
      {"m=1.000 n=4 k=4", "ambiguous"},
      {"m=4 n=4 k=4 type=i8", "type=i8"},
      {"m=4 n=4 k=4 lda=3", "lda=3"},
      {"m=4 n=4 k=4 batch=2 stride_c=15", "overlap"},
      {"m=4 n=4 k=4 accuracy=split", "only f32"},
      {"m=4 n=4 k=4 type=f32 accuracy=fast", "strict, tf32, split"},
      {"m=4 n=4 k=4 batching=varied lda=5", "lda=5"},
      {"m=4 n=4 k=4 batching=pointers type=f8", "strided"},
      {"m=9223372036854775807 n=9223372036854775807 k=1", "too large"}};
  for (const auto& [text, cause] : causes) {
    EXPECT_THAT([&text = text] { problem_of(text); }, test::refuses(cause));
  }
}

TEST(GemmKey, NeighboursAgreeInAllButSize) {
  const std::string sizes = "m=64 n=64 k=64 ";
  const ProblemKey stored = key_of(problem_of(sizes));
  for (const char* other : {"type=f32", "trans_b=T", "beta=1", "deterministic=true", "lda=65",
                            "align=8", "batch=1000"}) {
    EXPECT_EQ(distance(problem_of(sizes + other), stored), std::nullopt) << other;
  }
  EXPECT_LT(distance(problem_of("m=66 n=64 k=64"), stored).value(),
            distance(problem_of("m=128 n=64 k=64"), stored).value());
}

TEST(GemmKey, ManySmallMatricesLendAcrossAlignmentsButNotToColumnsOf32) {
  const auto cubes = [](const std::string& side) {
    return problem_of("batch=9000 m=" + side + " n=" + side + " k=" + side);
  };
  EXPECT_TRUE(distance(cubes("3"), key_of(cubes("4"))));
  EXPECT_TRUE(distance(cubes("24"), key_of(cubes("32"))));
  EXPECT_FALSE(distance(cubes("32"), key_of(cubes("24"))));
}

}  // namespace
}  // namespace kerf::gemm

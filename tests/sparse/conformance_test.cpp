// With beta = 0 the testbed fills Y with NaN, so every such case also shows that Y is not read,
// and that empty rows are written.

#include "tests/support/conformance.hpp"

#include <gmock/gmock.h>

#include "kernels/sparse/task.hpp"
#include "tests/sparse/matrices.hpp"

namespace kerf::sparse {
namespace {

class SparseConformance : public testing::TestWithParam<Scalar> {
 protected:
  void check(const SharedMatrix& matrix, Problem options, int configs_per_variant, int gap = 0) {
    options.type = GetParam();
    Problem problem = with_matrix(options, *matrix);
    problem.ldx += gap;
    problem.ldy += gap;
    const Variants& variants = variants_for(problem.type);
    const auto testbed = make_testbed(problem, matrix, variants, queue);
    const std::string name = testing::PrintToString(std::tuple(
        problem.a.rows, problem.a.cols, problem.a.nnz, problem.columns, problem.is_row_major));
    for (const auto& variant : variants) {
      const Space space = variant.space(problem, queue);
      for (const Config& config : test::some_configs(space, configs_per_variant, random)) {
        const bool ran = test::expect_right(*testbed, name, {variant.name, config});
        runs[variant.name] += ran ? 1 : 0;
        // It is what a plan without a table runs.
        const bool is_default = config == variants.front().space(problem, queue).enumerate().at(0);
        EXPECT_TRUE(ran || &variant != &variants.front() || !is_default) << name;
      }
    }
  }

  void check_every_way(const SharedMatrix& matrix) {
    check(matrix, {}, 10);
    check(matrix, {.a = {.offsets = {nullptr, true}}, .beta_is_zero = false}, 3);
    check(matrix, {.is_spmm = true, .columns = 8, .is_row_major = true}, 3);
    check(matrix, {.is_spmm = true, .columns = 5, .beta_is_zero = false}, 3, 1);
  }

  int below(int limit) { return static_cast<int>(random() % limit); }

  Queue queue;
  std::mt19937 random{static_cast<unsigned>(GetParam())};
  std::map<std::string, int> runs;
};

TEST_P(SparseConformance, Structured) {
  for (const char* name : {"stencil7_11", "stencil27_9", "fem3_5", "rmat10"}) {
    check_every_way(load_matrix(name, 1));
  }
  for (const auto& variant : variants_for(GetParam())) {
    const bool lacks_scratch =
        variant.name == "windowed" && GetParam() == Scalar::c128 && !queue.device().is_gpu;
    EXPECT_TRUE(runs[variant.name] > 0 || lacks_scratch) << variant.name;
  }
}

TEST_P(SparseConformance, OneLongRowAmongShortOnes) {
  check_every_way(random_matrix(
      1813, 1813, [](int row) { return row == 700 ? 1310 : 6; }, random));
}

TEST_P(SparseConformance, RowsThatSpanManyTeams) {
  check_every_way(random_matrix(
      5, 30000, [](int row) { return row % 2 == 0 ? 9000 : 0; }, random));
}

// Windows end on whole rows up to half their size, and are laid 128 at a time.
TEST_P(SparseConformance, UnevenRowsOverManyWindows) {
  for (const int longest : {1024, 1025}) {
    check(random_matrix(
              30000, 2002, [=](int row) { return row % 500 < 2 ? longest : row % 31; }, random),
          {}, 2);
  }
}

TEST_P(SparseConformance, MostlyEmptyRows) {
  check_every_way(random_matrix(
      9000, 40, [](int row) { return row % 3000 == 17 ? 30 : 0; }, random));
}

TEST_P(SparseConformance, ColumnsTooFarApartForNarrowIndices) {
  for (const int cols : {65536, 65600, 300000}) {
    check(random_matrix(
              3000, cols, [&](int) { return below(12); }, random),
          {}, 6);
  }
}

TEST_P(SparseConformance, FewEntriesInMillionsOfColumns) {
  check(random_matrix(
            150, 3000000, [&](int) { return below(5); }, random),
        {}, 2);
}

TEST_P(SparseConformance, FullRowsBeforeManyEmptyOnes) {
  const int rows = queue.device().is_gpu ? 600000 : 30000;
  check(random_matrix(
            rows, 5000, [&](int row) { return row < rows / 100 ? 1500 : 0; }, random),
        {.beta_is_zero = false}, 2);
}

TEST_P(SparseConformance, Empty) {
  for (const auto& [rows, cols] : {std::pair(0, 0), {0, 5}, {5, 0}, {5, 7}}) {
    check_every_way(random_matrix(
        rows, cols, [](int) { return 0; }, random));
  }
  check(load_matrix("stencil7_2", 1), {.is_spmm = true, .columns = 0}, 1);
}

TEST_P(SparseConformance, MoreColumnsThanAGridDimension) {
  const SharedMatrix matrix = random_matrix(
      4, 4, [](int) { return 2; }, random);
  for (const bool is_row_major : {false, true}) {
    if (!queue.device().is_gpu && GetParam() != Scalar::f32) continue;
    check(matrix, {.is_spmm = true, .columns = 1048577, .is_row_major = is_row_major},
          queue.device().is_gpu ? 3 : 1);
  }
  check(matrix, {.is_spmm = true, .columns = 65537}, 1);
}

TEST_P(SparseConformance, RowsOfXThatAreNotAligned) {
  check(load_matrix("stencil7_5", 1),
        {.is_spmm = true, .columns = 20, .is_row_major = true, .deterministic = true}, 3, 1);
}

// Only then are a row's runs dealt round its blocks.
TEST_P(SparseConformance, ColumnsInWholeBlocks) {
  for (const bool is_row_major : {false, true}) {
    check(load_matrix("rmat9", 1),
          {.is_spmm = true, .columns = 24, .is_row_major = is_row_major, .beta_is_zero = false}, 8,
          4);
  }
}

TEST_P(SparseConformance, RandomProblems) {
  for (int i = 0; i < 40; ++i) {
    const int longest = 1 << below(10);
    const auto length = [&](int) { return below(1 + below(1 + longest)); };
    Problem options{.a = {.offsets = {nullptr, below(2) == 0}}, .is_spmm = below(2) == 0};
    options.columns = options.is_spmm ? 1 + below(20) : 1;
    options.is_row_major = options.is_spmm && below(2) == 0;
    options.beta_is_zero = below(2) == 0;
    options.deterministic = below(3) == 0;
    const int rows = 1 + below(400);
    const SharedMatrix matrix = random_matrix(rows, 1 + below(900), length, random);
    check(matrix, options, 3, below(3));
  }
}

TEST_P(SparseConformance, DescribedGpusAreOfferedEveryKindOfKernel) {
  for (const int warp_width : {32, 64}) {
    const Queue described = test::described_gpu(warp_width, 45 << 10);
    const auto task =
        spmv_family().parse({{"matrix", "fem3_6"}, {"type", std::string(to_text(GetParam()))}});
    std::set<std::string> offered;
    for (const Candidate& candidate : candidates_in(task->spaces(described))) {
      offered.insert(candidate.variant);
      if (!candidate.config.contains("threads")) continue;
      EXPECT_EQ(candidate.config.at("threads") % warp_width, 0);
    }
    EXPECT_THAT(offered, testing::IsSupersetOf({"csr", "merge", "sell", "blocked"}));
    EXPECT_FALSE(offered.contains("diagonal"));
  }
}

INSTANTIATE_TEST_SUITE_P(Types, SparseConformance,
                         testing::Values(Scalar::f64, Scalar::f32, Scalar::c64, Scalar::c128),
                         test::type_name);

}  // namespace
}  // namespace kerf::sparse

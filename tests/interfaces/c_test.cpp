#include <gmock/gmock.h>

#include <array>
#include <complex>
#include <thread>

#include "kerf/kerf.h"
#include "tests/support/folder.hpp"
#include "tuner/files.hpp"

namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// kerf.F90 presets these.
static_assert(sizeof(kerf_choice) == 592 && sizeof(kerf_gemm_problem) == 144 &&
              sizeof(kerf_sparse_problem) == 128 && sizeof(kerf_grid_problem) == 272 &&
              sizeof(kerf_pencil) == 96);

#define EXPECT_OK(call) EXPECT_EQ(call, KERF_OK) << kerf_last_error()

template <class T = double>
struct OnDevice {
  explicit OnDevice(std::vector<T> values) : host(std::move(values)) {
    EXPECT_OK(kerf_allocate(bytes(), &data));
    EXPECT_OK(kerf_copy(nullptr, data, host.data(), bytes()));
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() { EXPECT_OK(kerf_free(data)); }

  const std::vector<T>& read() {
    EXPECT_OK(kerf_copy(nullptr, host.data(), data, bytes()));
    return host;
  }
  [[nodiscard]] std::int64_t bytes() const { return host.size() * sizeof(T); }
  [[nodiscard]] T* typed() const { return static_cast<T*>(data); }

  std::vector<T> host;
  void* data = nullptr;
};

const double one = 1;
const double zero = 0;

kerf_choice choice_of(const kerf_plan* plan) {
  kerf_choice choice{sizeof(kerf_choice)};
  EXPECT_OK(kerf_plan_choice(plan, &choice));
  return choice;
}

TEST(C, GemmTakesEachLibrarysTransposes) {
  const OnDevice<> a({1, 2, 99, 3, 4, 99});
  const OnDevice<> b({5, 6});
  for (const int transposed : std::array<int, 4>{KERF_OP_T, 'T', 'c', 112}) {
    OnDevice<> c({NAN, NAN});
    EXPECT_OK(kerf_dgemm(nullptr, transposed, 'N', 2, 1, 2, &one, a.typed(), 3, b.typed(), 2, &zero,
                         c.typed(), 2));
    EXPECT_OK(kerf_dgemm(nullptr, 'N', 'N', 2, 1, 2, &one, a.typed(), 3, b.typed(), 2, &one,
                         c.typed(), 2));
    EXPECT_THAT(c.read(), ElementsAre(17 + 23, 39 + 34));
  }
}

TEST(C, ComplexFactorsHaveTwoParts) {
  using Complex = std::complex<float>;
  const Complex alpha(0, 2);
  const Complex beta;
  const OnDevice<Complex> a({Complex(1, 1)});
  OnDevice<Complex> c({Complex(7, 7)});
  EXPECT_OK(kerf_gemm(nullptr, KERF_C64, 'C', 'N', 1, 1, 1, &alpha, a.data, 1, a.data, 1, &beta,
                      c.data, 1));
  EXPECT_THAT(c.read(), ElementsAre(Complex(0, 4)));
}

TEST(C, BatchesTakeArraysOfPointers) {
  const OnDevice<> numbers({2, 3, 5, 7});
  OnDevice<> c({NAN, NAN, NAN});
  const OnDevice<double*> left({numbers.typed() + 3, numbers.typed()});
  const OnDevice<double*> right({numbers.typed() + 1, numbers.typed() + 2});
  const OnDevice<double*> results({c.typed() + 2, c.typed()});
  const std::array<kerf_gemm_sizes, 2> sizes{{{1, 1, 1}, {2, 1, 1}}};
  const kerf_gemm_problem problem{.size = sizeof(problem), .batch = 2, .sizes = sizes.data()};
  kerf_plan* plan = nullptr;
  EXPECT_OK(kerf_gemm_plan_create(&problem, nullptr, nullptr, &plan));
  EXPECT_OK(kerf_gemm_plan_run(plan, &one, left.data, right.data, &zero, results.data));
  EXPECT_THAT(c.read(), ElementsAre(10, 15, 21));
  kerf_plan_destroy(plan);
  EXPECT_OK(kerf_gemm_batched(nullptr, KERF_F64, 'N', 'N', 1, 1, 1, &one, left.data, 1, right.data,
                              1, &one, results.data, 1, 2));
  EXPECT_THAT(c.read(), ElementsAre(20, 15, 42));
  const double half = 0.5;
  EXPECT_OK(kerf_gemm_batched(nullptr, KERF_F64, 'N', 'N', 1, 1, 1, &zero, nullptr, 1, nullptr, 1,
                              &half, results.data, 1, 2));
  EXPECT_THAT(c.read(), ElementsAre(10, 15, 21));
}

TEST(C, F8InputsGiveABf16Result) {
  // 448, the largest; 2^-9, the least; and -1.5.
  const OnDevice<std::uint8_t> a({0x7E, 0x01, 0xBC});
  const OnDevice<std::uint8_t> two({0x40});
  OnDevice<std::uint16_t> c({0, 0, 0});
  const float alpha = 1;
  const float beta = 0;
  EXPECT_OK(kerf_gemm(nullptr, KERF_F8, 'N', 'N', 3, 1, 1, &alpha, a.data, 3, two.data, 1, &beta,
                      c.data, 3));
  EXPECT_THAT(c.read(), ElementsAre(0x4460, 0x3B80, 0xC040));
}

TEST(C, TakesTheGemmProblemOfItsFirstVersion) {
  const kerf_gemm_problem problem{.size = 128, .m = 1, .n = 1, .k = 1, .accuracy = -1};
  kerf_plan* plan = nullptr;
  EXPECT_OK(kerf_gemm_plan_create(&problem, nullptr, nullptr, &plan));
  kerf_plan_destroy(plan);
}

TEST(C, MistakesComeBackAsAStatusAndAMessage) {
  const OnDevice<> a({1, 2, 3, 4});
  const auto refusal = [](kerf_status status) {
    return status == KERF_BAD_INPUT ? kerf_last_error() : "";
  };
  const auto product = [&](std::int64_t m, std::int64_t lda, double* c) {
    return kerf_dgemm(nullptr, 'N', 'N', m, 2, 2, &one, a.typed(), lda, a.typed(), 2, &zero, c, 2);
  };
  EXPECT_THAT(refusal(product(2, 1, a.typed())), HasSubstr("lda=1"));
  EXPECT_THAT(refusal(product(-2, 2, a.typed())), HasSubstr("negative"));
  EXPECT_THAT(refusal(product(2, 2, nullptr)), HasSubstr("NULL"));
  EXPECT_OK(product(0, 1, nullptr));
  kerf_plan* plan = nullptr;
  kerf_gemm_problem problem{};
  EXPECT_THAT(refusal(kerf_gemm_plan_create(&problem, nullptr, nullptr, &plan)), HasSubstr("size"));
  problem.size = sizeof(problem);
  EXPECT_OK(kerf_gemm_plan_create(&problem, nullptr, nullptr, &plan));
  EXPECT_THAT(refusal(kerf_sparse_plan_set_values(plan, a.data)), HasSubstr("another family"));
  kerf_plan_destroy(plan);
  kerf_table* table = nullptr;
  EXPECT_THAT(refusal(kerf_table_load("no/such.json", &table)), HasSubstr("no/such.json"));
}

TEST(C, ThreadsShareTheCache) {
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int thread = 1; thread <= 4; ++thread) {
    threads.emplace_back([thread] {
      const OnDevice<> a(std::vector<double>(400, thread));
      OnDevice<> c(std::vector<double>(400, 0));
      for (int k = 1; k <= 20; ++k)
        EXPECT_OK(kerf_dgemm(nullptr, 'N', 'N', 20, 20, k, &one, a.typed(), 20, a.typed(), 20, &one,
                             c.typed(), 20));
      EXPECT_THAT(c.read(), testing::Each(210 * thread * thread));
    });
  }
}

TEST(C, APlanTunesItselfAndSavesTheWinner) {
  const kerf::test::Folder folder;
  const std::string path = folder / "own.json";
  kerf_gemm_problem problem{.size = sizeof(problem),
                            .m = 2,
                            .n = 1,
                            .k = 1,
                            .tune_seconds = 0.05,
                            .save_to = path.c_str()};
  const OnDevice<> a({3, 4});
  OnDevice<> c({9, 9});
  kerf_plan* plan = nullptr;
  EXPECT_OK(kerf_gemm_plan_create(&problem, nullptr, nullptr, &plan));
  EXPECT_OK(kerf_gemm_plan_run(plan, &one, a.data, a.data, &zero, c.data));
  EXPECT_THAT(c.read(), ElementsAre(9, 12));
  const kerf_choice tuned = choice_of(plan);
  EXPECT_EQ(tuned.match, KERF_EXACT);
  kerf_plan_destroy(plan);

  kerf_table* table = nullptr;
  EXPECT_OK(kerf_table_load(path.c_str(), &table));
  kerf_choice stored{sizeof(kerf_choice)};
  EXPECT_OK(kerf_lookup(table, nullptr, "gemm:m=2,n=1,k=1", &stored));
  EXPECT_EQ(stored.match, KERF_EXACT);
  EXPECT_STREQ(stored.variant, tuned.variant);
  kerf_table_destroy(table);
}

TEST(C, ASparsePlanTunesItselfRecordsItsMissAndTakesNewValues) {
  const kerf::test::Folder folder;
  setenv("KERF_MISSES", (folder / "misses.txt").c_str(), 1);
  const OnDevice<std::int32_t> offsets({0, 2, 2, 3});
  const OnDevice<std::int32_t> columns({0, 1, 1});
  const OnDevice<> values({1, 2, 3});
  const OnDevice<> doubled({2, 4, 6});
  const OnDevice<> x({1, 10, 100, 1000});
  OnDevice<> y(std::vector<double>(6, NAN));
  const kerf_sparse_problem problem{.size = sizeof(problem),
                                    .is_row_major = 1,
                                    .rows = 3,
                                    .cols = 2,
                                    .nnz = 3,
                                    .offsets = offsets.data,
                                    .columns = columns.typed(),
                                    .values = values.data,
                                    .dense_columns = 2,
                                    .tune_seconds = 0.05};
  kerf_plan* plan = nullptr;
  EXPECT_OK(kerf_sparse_plan_create(&problem, nullptr, nullptr, &plan));
  unsetenv("KERF_MISSES");
  EXPECT_EQ(choice_of(plan).match, KERF_EXACT);
  EXPECT_OK(kerf_sparse_plan_run(plan, &one, x.data, &zero, y.data));
  EXPECT_OK(kerf_sparse_plan_set_values(plan, doubled.data));
  EXPECT_OK(kerf_sparse_plan_run(plan, &one, x.data, &one, y.data));
  EXPECT_THAT(y.read(), ElementsAre(603, 6030, 0, 0, 900, 9000));
  kerf_plan_destroy(plan);

  const std::string missed = kerf::read_file(folder / "misses.txt", 1);
  EXPECT_THAT(missed, HasSubstr("columns=2,layout=row"));
  kerf_choice choice{sizeof(kerf_choice)};
  EXPECT_OK(kerf_lookup(nullptr, "none", missed.c_str(), &choice));
}

}  // namespace

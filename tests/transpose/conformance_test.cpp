// Runs on six ranks, of which each case uses the first few. All draw the same random numbers.

#include "tests/support/conformance.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "kernels/transpose/arrays.hpp"
#include "kernels/transpose/key.hpp"
#include "kernels/transpose/mpi/ranks.hpp"
#include "kernels/transpose/task.hpp"
#include "tests/transpose/problems.hpp"
#include "tuner/error.hpp"

namespace kerf::transpose {
namespace {

struct Setting {
  bool stages = false;
  bool has_plain_memory = false;
  bool slows_a_rank = false;
};

class TransposeConformance : public testing::Test {
 protected:
  TransposeConformance() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
  }

  void check(Problem problem, Setting setting = {}, int configs_per_variant = 2) {
    std::mt19937 draws(random());
    const Comm comm = split(MPI_COMM_WORLD, rank < problem.ranks ? 0 : 1);
    if (rank >= problem.ranks || problem.ranks > size) return;
    Ranks& ranks = *(problem.team = std::make_shared<Ranks>(*comm, queue, problem.ranks_per_node));
    ranks.stages |= setting.stages;
    const std::int64_t bytes = Arrays::capacity_for(problem, rank) * size_of(problem.type);
    const std::array shared{ranks.allocate(bytes), ranks.allocate(bytes)};
    const Buffer plain(queue, bytes);
    // One rank's own memory must be enough to keep all from writing into their peers'.
    std::vector memory{setting.has_plain_memory && rank == 0 ? plain.data() : shared[0].get(),
                       shared[1].get()};
    memory.resize(Arrays::count_for(problem));
    const Arrays arrays(problem, rank, memory, queue);
    for (const auto& variant : variants_for(problem.kind)) {
      for (const Config& config :
           test::some_configs(variant.space(problem, queue), configs_per_variant, draws)) {
        const Candidate candidate{variant.name, config};
        try {
          const auto run = [&, plan = prepare(problem, candidate, queue)](
                               int step, const void* from, void* to) {
            if (setting.slows_a_rank && rank == step % problem.ranks)
              std::this_thread::sleep_for(std::chrono::milliseconds(20));
            plan(step, from, to);
          };
          EXPECT_EQ(arrays.fault_of(run, process_rows(config)), std::nullopt)
              << kerf::to_text(candidate) << " on " << to_text(problem);
        } catch (const Unsupported& reason) {
          EXPECT_STREQ(reason.what(), "rank 0: NCCL needs a GPU for each rank");
        }
      }
    }
  }

  int below(int limit) { return static_cast<int>(random() % limit); }

  Queue queue;
  std::mt19937 random{1};
  int rank = 0, size = 0;
};

TEST_F(TransposeConformance, UnevenAndEmptyPencils) {
  for (const char* grid : {"64x64x1", "7x5x3", "2x9", "1x1x1", "3x0x2"}) {
    check(parse(Kind::transpose, {{"grid", grid}, {"ranks", "4"}}), {}, 3);
  }
}

TEST_F(TransposeConformance, EveryRankCount) {
  for (int ranks = 1; ranks <= 6; ++ranks) {
    check(parse(Kind::transpose, {{"grid", "40x37x29"}, {"ranks", std::to_string(ranks)}}), {}, 1);
    check(parse(Kind::halo, {{"grid", "9x8x7"}, {"width", "3"}, {"ranks", std::to_string(ranks)}}),
          {}, 1);
  }
}

TEST_F(TransposeConformance, OneRankSlowed) {
  check(parse(Kind::transpose, {{"grid", "20x21x22"}, {"ranks", "4"}}), {.slows_a_rank = true}, 1);
  check(parse(Kind::halo, {{"grid", "20x21x22"}, {"width", "1"}, {"ranks", "3"}}),
        {.slows_a_rank = true}, 1);
}

TEST_F(TransposeConformance, RandomDecompositionsOnDeclaredNodes) {
  for (int i = 0; i < (queue.device().is_gpu ? 16 : 60); ++i) {
    Problem problem = random_problem(i % 2 == 0 ? Kind::transpose : Kind::halo, 40, random);
    problem.ranks = 1 + below(6);
    problem.ranks_per_node = 1 + below(problem.ranks);
    check(problem, {.stages = below(2) == 0, .has_plain_memory = below(4) == 0}, 1);
  }
}

TEST_F(TransposeConformance, AFailureOnOneRankReachesAll) {
  Ranks ranks(MPI_COMM_WORLD, queue);
  const auto allocate = [&] { ranks.allocate(rank == size - 1 ? std::int64_t{1} << 50 : 64); };
  EXPECT_THAT(allocate, testing::ThrowsMessage<Unsupported>(
                            testing::HasSubstr("rank " + std::to_string(size - 1))));
}

}  // namespace
}  // namespace kerf::transpose

#include "kerf/permute.hpp"
#include "kerf/transpose.hpp"
#include "kernels/integers.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/folder.hpp"

namespace kerf {
namespace {

using Floats = Kokkos::View<float*>;

/// Each cell of the pencil holds its global x, y and z as digits.
Floats numbered(const Pencil& pencil) {
  const Floats view("numbered", pencil.elements);
  const auto host = Kokkos::create_mirror_view(view);
  for (std::int64_t cell = 0; cell < pencil.extents[0] * pencil.extents[1] * pencil.extents[2];
       ++cell) {
    Triple place = pencil.offsets;
    std::int64_t rest = cell;
    for (int axis = 0; axis < 3; ++axis) place.at(axis) += peel(rest, pencil.extents.at(axis));
    host(pencil.index_of(place)) = static_cast<float>(100 * place[0] + 10 * place[1] + place[2]);
  }
  Kokkos::deep_copy(view, host);
  return view;
}

std::vector<float> content_of(const Floats& view) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return {host.data(), host.data() + host.size()};
}

TEST(PermutePlan, PutsTheNamedAxisFastest) {
  const Floats to("to", 12);
  const PermutePlan<float> plan(ExecutionSpace(), {2, 2, 3}, {2, 0, 1});
  plan.run(numbered({{}, {2, 2, 3}, {}}), to);
  EXPECT_EQ(plan.workload(), "permute:grid=2x2x3,order=zxy,type=f32");
  EXPECT_THAT(content_of(to),
              testing::ElementsAre(0, 1, 2, 100, 101, 102, 10, 11, 12, 110, 111, 112));
}

TEST(TransposePlan, MovesTheCallersViews) {
  const Ranks ranks(ExecutionSpace(), MPI_COMM_WORLD);
  const TransposePlan<float> plan(ranks, {9, 8, 7});
  const Floats to("to", plan.pencil(2).elements);
  plan.run(1, numbered(plan.pencil(1)), 2, to);
  EXPECT_EQ(content_of(to), content_of(numbered(plan.pencil(2))));
  EXPECT_THAT([&] { plan.run(0, to, 2, to); }, test::refuses("between X and Y"));
}

TEST(TransposePlan, TunesItselfOnTheCallersCommunicator) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const transpose::Comm pair = transpose::split(MPI_COMM_WORLD, rank / 2);
  if (rank >= 2) return;
  const Ranks ranks(ExecutionSpace(), *pair);
  const test::Folder folder;
  const TransposePlan<float> plan(ranks, {9, 8, 7}, {}, {.tuning = {0.05, folder / "t.json"}});
  EXPECT_EQ(plan.match(), Match::exact);
  const Floats to("to", plan.pencil(1).elements);
  plan.run(0, numbered(plan.pencil(0)), 1, to);
  EXPECT_EQ(content_of(to), content_of(numbered(plan.pencil(1))));
  const Table saved = rank == 0 ? Table::load(folder / "t.json") : Table();
  EXPECT_EQ(TransposePlan<float>(ranks, {9, 8, 7}, saved).candidate(), plan.candidate());
  const HaloOptions unsavable{.tuning = {1e-6, "/dev/null/t.json"}};
  EXPECT_THAT(
      [&] {
        HaloPlan<float>(ranks, {4, 4, 4}, {.halo = {1, 1, 1}}, {}, unsavable);
      },
      test::refuses("rank 0: "));
}

TEST(TransposePlan, RanksThatDisagreeAreAllTold) {
  const Ranks ranks(ExecutionSpace(), MPI_COMM_WORLD);
  if (ranks.shared()->size() == 1) GTEST_SKIP() << "needs several ranks";
  const Triple grid{4, 4, ranks.shared()->rank() == 1 ? 5 : 4};
  EXPECT_THAT([&] { TransposePlan<float>(ranks, grid); }, test::refuses("rank 1: it asks for"));
}

TEST(HaloPlan, WrapsOnlyPeriodicAxes) {
  const Ranks ranks(ExecutionSpace(), MPI_COMM_WORLD);
  const HaloPlan<float> plan(ranks, {5, 9, 9}, {.halo = {1, 1, 1}}, {},
                             {.periodic = {true, true, false}});
  const Pencil pencil = plan.pencil(0);
  const Floats view = numbered(pencil);
  plan.run(view);
  if (ranks.shared()->rank() != 0) return;
  EXPECT_EQ(content_of(view)[pencil.index_of({-1, -1, 1})], 481);
  EXPECT_EQ(content_of(view)[pencil.index_of({1, 1, -1})], 0);
}

}  // namespace
}  // namespace kerf

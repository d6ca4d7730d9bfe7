#include <algorithm>

#include "interfaces/c/lane.hpp"
#include "kernels/transpose/mpi/array_plan.hpp"

struct kerf_ranks {
  std::shared_ptr<kerf::c::Lane> lane;
  std::shared_ptr<kerf::transpose::Ranks> ranks;
  std::vector<std::shared_ptr<void>> arrays;
};

namespace kerf::c {
namespace {

using transpose::Kind;

template <class Number>
std::array<Number, 3> three(const Number* numbers) {
  return {numbers[0], numbers[1], numbers[2]};
}

transpose::Problem problem_from(const kerf_grid_problem& given, Kind kind, int axis) {
  if (axis < 0 || axis > 2) throw InputError("the axis is none of 0, 1 and 2");
  transpose::Problem p{kind, scalar_from(given.type), three(given.grid)};
  if (given.grid[2] == 0) {
    p.grid[2] = 1;
    p.is_flat = kind == Kind::transpose;
  }
  p.rows = given.process_rows;
  for (int i = 0; i < 3; ++i) {
    const kerf_layout& own = given.layouts[i];
    const bool has_order = three(own.order) != transpose::Order{};
    p.layouts.at(i) = {has_order ? three(own.order) : p.layouts.at(i).order, three(own.halo),
                       three(own.padding)};
    if (kind == Kind::halo) p.periodic.at(i) = given.is_bounded[i] == 0;
  }
  p.axis = axis;
  p.in_place = kind == Kind::transpose && given.in_place != 0;
  if (kind == Kind::halo) p.layouts.fill(transpose::Layout(p.layouts.at(axis)));
  return p;
}

struct GridPlan final : kerf_plan {
  GridPlan(const transpose::Problem& problem, const Table& table, const kerf_ranks& ranks,
           const SelfTuning& tuning)
      : axis(problem.axis), plan(ranks.ranks, problem, table, tuning) {
    choice = {plan.match(), plan.candidate()};
  }

  void run(std::array<int, 2> step, const void* from, void* to) const {
    plan.run(step, from, from != nullptr ? INT64_MAX : 0, to, to != nullptr ? INT64_MAX : 0);
  }

  int axis;
  transpose::ArrayPlan plan;
};

kerf_status create(const kerf_grid_problem* problem, Kind kind, int axis, const kerf_table* table,
                   kerf_ranks* ranks, kerf_plan** plan) {
  return guarded([&] {
    create_plan(plan, given(ranks, "ranks").lane, [&](const Queue&) {
      const kerf_grid_problem own = completed(problem, offsetof(kerf_grid_problem, tune_seconds));
      return std::make_unique<GridPlan>(problem_from(own, kind, axis), table_or_standard(table),
                                        *ranks, tuning_from(own.tune_seconds, own.save_to));
    });
  });
}

}  // namespace
}  // namespace kerf::c

using namespace kerf;
using namespace kerf::c;

kerf_status kerf_ranks_create(int comm, void* stream, kerf_ranks** ranks) {
  return guarded([&] {
    given(ranks, "ranks") = nullptr;
    int is_running = 0;
    MPI_Initialized(&is_running);
    if (is_running == 0) throw InputError("MPI has not been started");
    const auto lane = lane_of(stream);
    *ranks =
        new kerf_ranks{lane, std::make_shared<transpose::Ranks>(MPI_Comm_f2c(comm), lane->queue)};
  });
}

kerf_status kerf_ranks_allocate(kerf_ranks* ranks, int64_t bytes, void** array) {
  return guarded([&] {
    const std::scoped_lock lock(given(ranks, "ranks").lane->mutex);
    if (bytes < 0) throw InputError("a negative size");
    given(array, "array") = ranks->arrays.emplace_back(ranks->ranks->allocate(bytes)).get();
  });
}

void kerf_ranks_destroy(kerf_ranks* ranks) { delete ranks; }

kerf_status kerf_transpose_plan_create(const kerf_grid_problem* problem, const kerf_table* table,
                                       kerf_ranks* ranks, kerf_plan** plan) {
  return create(problem, Kind::transpose, 0, table, ranks, plan);
}

kerf_status kerf_transpose_plan_run(kerf_plan* plan, int from_axis, const void* from, int to_axis,
                                    void* to) {
  return with_plan<GridPlan>(plan, [&](GridPlan& own) { own.run({from_axis, to_axis}, from, to); });
}

kerf_status kerf_halo_plan_create(const kerf_grid_problem* problem, int axis,
                                  const kerf_table* table, kerf_ranks* ranks, kerf_plan** plan) {
  return create(problem, Kind::halo, axis, table, ranks, plan);
}

kerf_status kerf_halo_plan_run(kerf_plan* plan, void* array) {
  return with_plan<GridPlan>(plan, [&](GridPlan& own) {
    own.run({own.axis, own.axis}, array, array);
  });
}

kerf_status kerf_plan_pencil(const kerf_plan* plan, int axis, kerf_pencil* pencil) {
  return with_plan<GridPlan>(plan, [&](GridPlan& own) {
    const transpose::Pencil mine = own.plan.pencil(axis);
    versioned(pencil, "pencil").elements = mine.elements;
    pencil->process_rows = own.plan.process_grid()[0];
    std::ranges::copy(mine.offsets, pencil->offsets);
    std::ranges::copy(mine.extents, pencil->extents);
    std::ranges::copy(mine.strides, pencil->strides);
  });
}

#include "kernels/gemm/split_k.hpp"

#include <algorithm>
#include <bit>

#include "kernels/gemm/portable/operands.hpp"
#include "kernels/portable/launch.hpp"

namespace kerf::gemm {
namespace {

constexpr int team_size = 256;
constexpr double workspace_limit_bytes = 256 << 20;

std::int64_t elements_of(const Problem& problem) { return problem.m * problem.n * problem.batch; }

/// `lanes` threads share each element: a long sum of few elements would otherwise be one chain
/// of waits for memory.
template <class T>
struct AddSlices {
  const Sum<T>* workspace;
  Output<T> c;
  std::int64_t m, n, elements;
  int slices, lanes;

  KERF_INLINE void operator()(const Team& team) const {
    const int width = team_size / lanes;
    const std::int64_t first = std::int64_t{team.index()} * width;
    auto* sums = team.scratch<Sum<T>>();
    team.each_thread([&](int thread) {
      const std::int64_t element = at_most(elements - 1, first + thread % width);
      Sum<T> sum{};
      for (int slice = thread / width; slice < slices; slice += lanes) {
        sum = sum + workspace[element + slice * elements];
      }
      sums[thread] = sum;
    });
    for (int half = team_size / 2; half >= width; half /= 2) {
      team.barrier();
      team.each_thread([&](int thread) {
        if (thread < half) sums[thread] = sums[thread] + sums[thread + half];
      });
    }
    team.each_thread([&](int thread) {
      std::int64_t element = first + thread;
      if (thread >= width || element >= elements) return;
      const std::int64_t row = peel(element, m);
      const std::int64_t column = peel(element, n);
      c.write(c.offset(0, element, row, column), Pack<Sum<T>, 1>{{sums[thread]}}, 1);
    });
  }
};

void add_slices(const Problem& problem, const Operands& operands, const void* workspace, int slices,
                const Queue& queue) {
  const std::int64_t elements = elements_of(problem);
  if (elements == 0) return;
  const std::int64_t idle_threads = std::int64_t{queue.device().model.compute_units} * 1024;
  const int wanted = at_most(at_most(team_size, slices / 2), idle_threads / elements);
  const int lanes = queue.device().is_gpu ? static_cast<int>(std::bit_floor(wanted | 1U)) : 1;
  visit(problem.type, [&](auto element) {
    using T = decltype(element);
    launch_teams<team_size>(
        "kerf::add_k", queue,
        {ceil_div(elements, team_size / lanes), team_size, team_size * int{sizeof(Sum<T>)}},
        AddSlices<T>{static_cast<const Sum<T>*>(workspace), Output<T>::to(problem, operands),
                     problem.m, problem.n, elements, slices, lanes});
  });
}

}  // namespace

SplitK::SplitK(const Problem& problem, int slices, const Queue& queue)
    : problem_(problem),
      slices_(slices),
      queue_(queue),
      workspace_(queue,
                 slices > 1 ? slices * elements_of(problem) * size_of_sum(problem.type) : 0) {}

bool SplitK::fits(const Problem& problem, std::int64_t slices) {
  const auto slice_bytes = static_cast<double>(elements_of(problem) * size_of_sum(problem.type));
  return slices == 1 || static_cast<double>(slices) * slice_bytes <= workspace_limit_bytes;
}

void SplitK::finish(const Operands& operands) const {
  if (slices_ > 1) add_slices(problem_, operands, workspace(), slices_, queue_);
}

void scale_c(const Problem& problem, const Operands& operands, const Queue& queue) {
  add_slices(problem, {{}, nullptr, nullptr, operands.beta, operands.c}, nullptr, 0, queue);
}

}  // namespace kerf::gemm

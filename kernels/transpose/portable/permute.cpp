// A permutation on one device: by kerf's copy kernel, or by Kokkos's deep_copy, the baseline.

#include "kernels/portable/launch.hpp"
#include "kernels/transpose/portable/copy_list.hpp"

namespace kerf::transpose {
namespace {

template <class T>
Plan deep_copy_plan(const Problem& problem, const Queue& queue) {
  const auto layout_of = [&](int end) {
    const Pencil p = problem.pencil(1, 0, end);
    return Kokkos::LayoutStride(p.extents[0], p.strides[0], p.extents[1], p.strides[1],
                                p.extents[2], p.strides[2]);
  };
  return [queue, before = layout_of(0), after = layout_of(1)](int, const void* from, void* to) {
    using View = Kokkos::View<T***, Kokkos::LayoutStride, ExecutionSpace>;
    Kokkos::deep_copy(queue.space().instance, View(static_cast<T*>(to), after),
                      View(static_cast<T*>(const_cast<void*>(from)), before));
  };
}

Plan prepare_deep_copy(const Problem& problem, const Config& /*config*/, const Queue& queue) {
  if (size_of(problem.type) == 4) return deep_copy_plan<float>(problem, queue);
  if (size_of(problem.type) == 8) return deep_copy_plan<double>(problem, queue);
  return deep_copy_plan<c128>(problem, queue);
}

Space no_parameters(const Problem& /*problem*/, const Queue& /*queue*/) { return {}; }

Space tile_space(const Problem& problem, const Queue& queue) {
  Space space;
  add_tile_axes(space, problem.type, queue.device(), false);
  return space;
}

Plan prepare_tiled(const Problem& problem, const Config& config, const Queue& queue) {
  const CopyList copy(exchange_of(problem, 1, 0, {0, 1}).sends, problem.type, config, queue);
  return [copy](int, const void* from, void* to) { copy(from, to); };
}

}  // namespace

Variant deep_copy_variant(Scalar /*type*/) { return {no_parameters, prepare_deep_copy}; }
Variant tiled_variant(Scalar /*type*/) { return {tile_space, prepare_tiled}; }

}  // namespace kerf::transpose

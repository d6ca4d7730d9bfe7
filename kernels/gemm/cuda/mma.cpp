// Spaces and plans of the mma.sync kernels.

#include <algorithm>

#include "kernels/gemm/cuda/launch.hpp"
#include "kernels/gemm/cuda/mma_kernels.hpp"
#include "kernels/gemm/cuda/tensor.hpp"
#include "kernels/gemm/portable/copies.hpp"

namespace kerf::gemm {
namespace mma {
namespace {

/// The padding puts what the lanes of a warp read at once into different banks.
Panels panels_of(const Storage& storage, bool is_k_contiguous, int extent, int depth, Scalar type) {
  const int size = size_of(type);
  const int padding = size == 8 || (size == 4 && !is_k_contiguous) ? 32 : 16;
  const int pitch = (is_k_contiguous ? depth : extent) * size + padding;
  return {nullptr,
          storage.ld * size,
          storage.stride * size,
          is_k_contiguous,
          pitch,
          pitch * (is_k_contiguous ? extent : depth)};
}

Tensor tensor_of(const Storage& storage, const Panels& panels, const Problem& problem) {
  const int size = size_of(problem.type);
  return {storage,
          storage.stride != 0 ? problem.batch : 1,
          size,
          panels.pitch / size,
          panels.bytes / panels.pitch,
          false};
}

/// A config's kernel, and its use of shared memory.
struct Layout {
  Kernel kernel;
  Panels a, b;
  int stages, shared_bytes;
  Workforce workforce;

  Layout(const std::vector<Kernel>& kernels, const Problem& p, const Config& config,
         const Device& device)
      : kernel(*std::find_if(kernels.begin(), kernels.end(),
                             [&](const Kernel& one) {
                               return one.tile_m == config.at("tile_m") &&
                                      one.tile_n == config.at("tile_n") &&
                                      one.uses_tma == (config.at("tma") == 1);
                             })),
        a(panels_of(p.a(), p.trans_a != Op::none, kernel.tile_m, kernel.tile_k, p.type)),
        b(panels_of(p.b(), p.trans_b == Op::none, kernel.tile_n, kernel.tile_k, p.type)) {
    const std::int64_t teams = config.at("teams_per_unit");
    const int scratch = kernel.warps_k == 1 ? 0 : kernel.warps_k * tile_bytes();
    // The copy engine goes on filling the ring, so the warps along k cannot add up in it.
    const int apart = kernel.uses_tma ? ring_barrier_bytes + scratch : 0;
    stages =
        std::clamp((shared_bytes_for(teams, device) - apart) / (a.bytes + b.bytes), 2, most_stages);
    shared_bytes = std::max(stages * (a.bytes + b.bytes) + apart, scratch);
    workforce = {kernel.tile_m, kernel.tile_n, kernel.tile_k, teams * device.model.compute_units};
  }

  [[nodiscard]] int tile_bytes() const { return kernel.tile_m * kernel.tile_n * kernel.sum_bytes; }
};

Space space_of(const std::vector<Kernel>& kernels, const Problem& problem, const Device& device) {
  const auto layout_of = [=, &kernels](const Config& c) {
    return Layout(kernels, problem, c, device);
  };
  std::vector<Config> tiles;
  for (const Kernel& kernel : kernels) {
    for (int teams = 1; teams <= kernel.most_teams; ++teams) {
      tiles.push_back({{"tile_m", kernel.tile_m},
                       {"tile_n", kernel.tile_n},
                       {"teams_per_unit", teams},
                       {"tma", kernel.uses_tma}});
    }
  }
  Space space;
  space.axis(tiles);
  add_schedule_axis(space, problem, [=](const Config& c) { return layout_of(c).workforce; });
  require_room_for_copies(space, problem, Conversion::none);
  space.require("more shared memory than the device has", [=](const Config& c) {
    return layout_of(c).shared_bytes <= shared_bytes_for(c.at("teams_per_unit"), device);
  });
  // Fewer than eight warps on a compute unit leave its tensor cores waiting.
  space.prefer(
      [=](const Config& c) { return layout_of(c).kernel.threads * c.at("teams_per_unit") >= 256; });
  // Thin tiles are for a C that they span, or that is too small to fill the device otherwise.
  space.prefer([=](const Config& c) {
    const std::int64_t width = c.at("tile_n");
    if (width >= 2 * std::max<std::int64_t>(problem.n, 8)) return false;
    if (layout_of(c).kernel.warps_k == 1) return true;
    const bool is_small =
        problem.m * problem.n * problem.batch <= 2048 * device.model.compute_units;
    return problem.k > 32 &&
           (width >= problem.n || (is_small && width >= (problem.n <= 32 ? 16 : 32)));
  });
  // A batch of tiny matrices leaves most of any tile empty.
  space.prefer(problem.m * problem.n >= 1024 || problem.batch < 64);
  return space;
}

Plan prepare(const std::vector<Kernel>& kernels, const Problem& own, const Config& config,
             const Queue& queue) {
  const Problem aligned = with_aligned_inputs(own, Conversion::none);
  const Layout layout(kernels, aligned, config, queue.device());
  const Launch launch{layout.kernel.function, layout.kernel.threads, layout.shared_bytes};
  Workforce workforce = layout.workforce;
  workforce.workers = at_most(workforce.workers, launch.resident_clusters(queue));
  Schedule schedule = schedule_of(own, config, workforce);
  const Buffer workspace = equip(schedule, layout.tile_bytes(), launch.threads / 32, queue);
  const Arguments fixed{layout.a, layout.b, {}, schedule, static_cast<int>(own.k), layout.stages};
  const auto arguments_for = [=, a = tensor_of(aligned.a(), layout.a, own),
                              b = tensor_of(aligned.b(), layout.b, own)](const Operands& operands) {
    MappedArguments arguments{fixed};
    arguments.a.data = static_cast<const char*>(operands.a);
    arguments.b.data = static_cast<const char*>(operands.b);
    arguments.c = Result::of(own, operands);
    if (layout.kernel.uses_tma) {
      a.describe(arguments.a_map, operands.a);
      b.describe(arguments.b_map, operands.b);
    }
    return arguments;
  };
  arguments_for(stand_in_operands());
  return [=, workspace = workspace,
          inputs = CopiedInputs(own, aligned, Conversion::none, queue)](const Operands& operands) {
    queue.activate();
    const MappedArguments arguments = arguments_for(inputs(operands));
    launch(schedule.workers, &arguments, queue, layout.kernel.uses_tma && !inputs.is_empty());
  };
}

template <Accuracy accuracy>
const std::vector<Kernel>& kernels_for(Scalar type) {
  return *visit(type, [type](auto /*element*/) {
    static const std::vector<Kernel> all = [type] {
      std::vector<Kernel> list;
#if defined(KERF_WITH_WGMMA)
      if (accuracy == Accuracy::strict) list = tma_kernels(type);
#endif
      for (const Kernel& kernel : kernels(type, accuracy)) list.push_back(kernel);
      return list;
    }();
    return &all;
  });
}

template <Accuracy accuracy>
Variant variant_for(Scalar type) {
  if (accuracy == Accuracy::strict ? is_complex_type(type) : type != Scalar::f32) return {};
  return {[](const Problem& problem, const Queue& queue) {
            return space_of(kernels_for<accuracy>(problem.type), problem, queue.device())
                .require("its accuracy to be asked for",
                         accuracy == Accuracy::strict || accuracy == problem.accuracy);
          },
          [](const Problem& problem, const Config& config, const Queue& queue) {
            return prepare(kernels_for<accuracy>(problem.type), problem, config, queue);
          }};
}

}  // namespace
}  // namespace mma

Variant mma_variant(Scalar type) { return mma::variant_for<Accuracy::strict>(type); }
Variant mma_tf32_variant(Scalar type) { return mma::variant_for<Accuracy::tf32>(type); }
Variant mma_split_variant(Scalar type) { return mma::variant_for<Accuracy::split>(type); }

}  // namespace kerf::gemm

// Spaces and plans of the wgmma kernels.

#include <algorithm>
#include <numeric>

#include "kernels/gemm/cuda/launch.hpp"
#include "kernels/gemm/cuda/tensor.hpp"
#include "kernels/gemm/cuda/wgmma_kernels.hpp"
#include "kernels/gemm/portable/copies.hpp"

namespace kerf::gemm {
namespace wgmma {
namespace {

constexpr int barrier_bytes = 16 * most_stages;

Conversion conversion_for(const Problem& problem) {
  return problem.type == Scalar::f32 ? Conversion::f32_to_planes : Conversion::none;
}

/// A config's use of shared memory. What the ring leaves is for staging C.
struct Layout {
  int groups, tile_n, stages, cluster_m, cluster_n;
  int staged_columns = 0;
  int shared_bytes;

  Layout(const Problem& problem, const Config& config, const Device& device)
      : groups(static_cast<int>(config.at("tile_m")) / group_rows),
        tile_n(static_cast<int>(config.at("tile_n"))),
        stages(static_cast<int>(config.at("stages"))),
        cluster_m(static_cast<int>(config.at("cluster_m"))),
        cluster_n(static_cast<int>(config.at("cluster_n"))) {
    const int ring = stages * (groups * group_rows + tile_n) * line_bytes + barrier_bytes;
    // A narrow tile is written sooner straight from the registers.
    if (problem.type != Scalar::f32 && tile_n > 32) {
      const int room = (shared_bytes_for(1, device) - ring) / (groups * line_bytes);
      staged_columns = room >= tile_n ? tile_n : std::max(room / 64, 1) * 64;
    }
    shared_bytes = ring + groups * staged_columns * line_bytes;
  }

  [[nodiscard]] int cluster() const { return cluster_m * cluster_n; }

  [[nodiscard]] Workforce workforce(std::int64_t clusters) const {
    return {groups * group_rows * cluster_m, tile_n * cluster_n, line_elements, clusters};
  }
};

/// The most stages that fit, and one fewer, which leaves more room for C.
std::vector<Config> tiles_for(const Problem& problem, const Device& device) {
  std::vector<Config> tiles;
  for (const Kernel& kernel : kernels(problem.type)) {
    for (const int tile_m : {group_rows, 2 * group_rows}) {
      Config tile{{"tile_m", tile_m}, {"tile_n", kernel.tile_n}, {"stages", most_stages}};
      const auto layout = [&] {
        Config config{{"cluster_m", 1}, {"cluster_n", 1}};
        config.insert(tile.begin(), tile.end());
        return Layout(problem, config, device);
      };
      while (tile["stages"] > 3 && layout().shared_bytes > shared_bytes_for(1, device))
        --tile["stages"];
      tiles.push_back(tile);
      if (layout().staged_columns % kernel.tile_n == 0 || --tile["stages"] < 3) continue;
      tiles.push_back(tile);
    }
  }
  return tiles;
}

Space space_of(const Problem& problem, const Queue& queue) {
  const Device& device = queue.device();
  const auto workforce_of = [=](const Config& config) {
    const Layout layout(problem, config, device);
    return layout.workforce(std::max(1, device.model.compute_units / layout.cluster()));
  };
  Space space;
  space.axis(tiles_for(problem, device)).axis("cluster_m", {1, 2}).axis("cluster_n", {1, 2});
  add_schedule_axis(space, problem, workforce_of);
  space.require("accuracy=split for f32",
                problem.type != Scalar::f32 || problem.accuracy == Accuracy::split);
  require_room_for_copies(space, problem, conversion_for(problem));
  space.require("more shared memory than the device has", [=](const Config& c) {
    return Layout(problem, c, device).shared_bytes <= shared_bytes_for(1, device);
  });
  space.require("whole lines of a transposed B", [=](const Config& c) {
    return problem.trans_b == Op::none || c.at("tile_n") % line_elements == 0;
  });
  const auto tiles_of = [=](const Config& c) {
    return ceil_div(problem.m, c.at("tile_m")) * ceil_div(problem.n, c.at("tile_n")) *
           problem.batch;
  };
  // Tiles that hang far over the edge multiply zeros.
  space.prefer([=](const Config& c) {
    const Workforce force = workforce_of(c);
    const std::int64_t narrowest = problem.trans_b == Op::none ? 16 : line_elements;
    return force.tile_m < 2 * std::max<std::int64_t>(problem.m, group_rows) &&
           2 * force.tile_n < 3 * std::max(narrowest, round_up(problem.n, 32)) + 32;
  });
  // Small tiles reload too much, unless they span C or larger ones would leave units idle.
  space.prefer([=](const Config& c) {
    const std::int64_t area = c.at("tile_m") * c.at("tile_n");
    return c.at("tile_n") >= problem.n || area > 128 * 128 ||
           tiles_of(c) <= (area == 128 * 128 ? 8 : 2) * device.model.compute_units;
  });
  space.prefer(problem.m * problem.n >= 4096 || problem.batch < 64);
  // A width between whole lines is only for where it wastes clearly less of the last wave.
  const auto columns_per_worker = [=](Config c, std::int64_t tile_n) {
    c["tile_n"] = tile_n;
    c["split_k"] = 1;
    c["stream_k"] = 0;
    const Schedule whole = schedule_of(problem, c, workforce_of(c));
    return ceil_div(whole.whole_tiles, whole.workers) * (tile_n + 8);
  };
  space.prefer([=](const Config& c) {
    const std::int64_t width = c.at("tile_n");
    if (width <= 32 || width % line_elements == 0) return true;
    if (c.at("split_k") + c.at("stream_k") > 1) return false;
    for (const std::int64_t whole : {128, 192, 256}) {
      if (103 * columns_per_worker(c, width) > 100 * columns_per_worker(c, whole)) return false;
    }
    return true;
  });
  return space;
}

Panels panels_of(bool is_k_contiguous, int extent, int sharers, std::int64_t stride) {
  const int lines = extent / sharers;
  return {is_k_contiguous, lines, is_k_contiguous ? lines : std::gcd(lines, line_elements),
          stride != 0};
}

Plan prepare(const Problem& own, const Config& config, const Queue& queue) {
  const Conversion conversion = conversion_for(own);
  const Problem aligned = with_aligned_inputs(own, conversion);
  const Layout layout(own, config, queue.device());
  const std::vector<Kernel> all = kernels(own.type);
  const Launch launch{std::find_if(all.begin(), all.end(),
                                   [&](const Kernel& one) { return one.tile_n == layout.tile_n; })
                          ->function,
                      (layout.groups + 1) * group_threads, layout.shared_bytes, layout.cluster()};
  const Workforce workforce = layout.workforce(launch.resident_clusters(queue));

  const CopiedInputs inputs(own, aligned, conversion, queue);
  Arguments fixed{
      .a = panels_of(own.trans_a != Op::none, layout.groups * group_rows, layout.cluster_n,
                     own.stride_a),
      .b = panels_of(own.trans_b == Op::none, layout.tile_n, layout.cluster_m, own.stride_b),
      .schedule = schedule_of(own, config, workforce),
      .groups = layout.groups,
      .stages = layout.stages,
      .cluster_m = layout.cluster_m,
      .cluster_n = layout.cluster_n,
      .staged_columns = layout.staged_columns,
      .has_c_map = layout.staged_columns > 0 && own.align == 16 &&
                   (own.m | own.ldc | own.stride_c) % 8 == 0};
  if (inputs.is_empty()) fixed.head = HeadStart::of(own);
  fixed.lends_c =
      !fixed.has_c_map && layout.staged_columns == layout.tile_n && layout.tile_n >= 128;
  const Buffer workspace = equip(fixed.schedule, 4 * workforce.tile_m * workforce.tile_n,
                                 4 * layout.groups * layout.cluster(), queue);
  const std::int64_t planes = own.type == Scalar::f32 ? 3 : 1;
  const Tensor a{aligned.a(),
                 planes * (fixed.a.is_batched ? own.batch : 1),
                 2,
                 line_elements,
                 fixed.a.box_lines,
                 true};
  const Tensor b{aligned.b(),
                 planes * (fixed.b.is_batched ? own.batch : 1),
                 2,
                 line_elements,
                 fixed.b.box_lines,
                 true};
  const Tensor c{own.c(), own.batch, 2, line_elements, c_box_columns(layout.tile_n), true};
  const auto arguments_for = [=](const Operands& operands) {
    Arguments arguments = fixed;
    arguments.head.a = static_cast<const char*>(operands.a);
    a.describe(arguments.a_map, operands.a);
    b.describe(arguments.b_map, operands.b);
    if (fixed.has_c_map) c.describe(arguments.c_map, operands.c);
    arguments.c = Result::of(own, operands);
    return arguments;
  };
  arguments_for(stand_in_operands());
  return [=, workspace = workspace](const Operands& operands) {
    queue.activate();
    const Arguments arguments = arguments_for(inputs(operands));
    launch(arguments.schedule.workers, &arguments, queue, !inputs.is_empty());
  };
}

}  // namespace
}  // namespace wgmma

Variant wgmma_variant(Scalar type) {
  if (size_of(type) != 2 && type != Scalar::f32) return {};
  return {wgmma::space_of, wgmma::prepare};
}

}  // namespace kerf::gemm

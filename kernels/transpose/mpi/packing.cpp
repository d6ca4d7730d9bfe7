#include "kernels/transpose/mpi/packing.hpp"

#include <algorithm>

#include "kernels/integers.hpp"
#include "kernels/transpose/mpi/ranks.hpp"

namespace kerf::transpose {
namespace {

Order order_of(const BoxCopy& box) {
  Order order{0, 1, 2};
  std::stable_sort(order.begin(), order.end(), [&](int left, int right) {
    return box.from.strides[left] < box.from.strides[right];
  });
  return order;
}

/// Cuts across the source's slowest axis that has enough cells.
BoxCopy part_of(BoxCopy box, std::int64_t part, std::int64_t parts) {
  const Order order = order_of(box);
  const int axis = box.size[order[2]] >= parts ? order[2] : order[1];
  const std::int64_t first = box.size[axis] * part / parts;
  box.size[axis] = box.size[axis] * (part + 1) / parts - first;
  box.from.offset += first * box.from.strides[axis];
  box.to.offset += first * box.to.strides[axis];
  return box;
}

/// Lays the boxes out from `end` on, in the source's order, as their targets or their sources.
std::vector<Message> lay_out(std::vector<BoxCopy>& boxes, Region BoxCopy::*packed,
                             int element_bytes, std::int64_t& end) {
  std::vector<Message> messages;
  for (BoxCopy& box : boxes) {
    if (box.elements() == 0) continue;
    if (messages.empty() || messages.back().peer != box.peer) {
      end = round_up(end, unit_bytes);
      messages.push_back({box.peer, end, 0});
    }
    box.*packed = {end / element_bytes, Pencil({}, box.size, {order_of(box)}).strides};
    end += box.elements() * element_bytes;
    messages.back().bytes = round_up(end - messages.back().offset, unit_bytes);
  }
  end = round_up(end, unit_bytes);
  return messages;
}

}  // namespace

std::vector<Packing> pack_steps(const Problem& problem, const Config& config,
                                const std::function<bool(int peer)>& is_direct) {
  const std::int64_t depth = config.contains("depth") ? config.at("depth") : 1;
  const Config tile = config.contains("tile_cells") ? config : plain_tile();
  const auto list_of = [&](const std::vector<BoxCopy>& boxes) {
    return CopyList(boxes, problem.type, tile, problem.team->queue());
  };
  const auto pack = [&](Exchange exchange) {
    Packing packing;
    std::vector<BoxCopy> direct = exchange.sends;
    const auto goes_directly = [&](const BoxCopy& box) { return is_direct(box.peer); };
    std::erase_if(direct, std::not_fn(goes_directly));
    std::erase_if(exchange.sends, goes_directly);
    std::erase_if(exchange.receives, goes_directly);
    packing.direct = list_of(direct);
    for (std::int64_t part = 0; part < depth; ++part) {
      Exchange cut = exchange;
      for (BoxCopy& box : cut.sends) box = part_of(box, part, depth);
      for (BoxCopy& box : cut.receives) box = part_of(box, part, depth);
      auto sends = lay_out(cut.sends, &BoxCopy::to, size_of(problem.type), packing.workspace_bytes);
      auto receives =
          lay_out(cut.receives, &BoxCopy::from, size_of(problem.type), packing.workspace_bytes);
      packing.rounds.push_back(
          {list_of(cut.sends), list_of(cut.receives), std::move(sends), std::move(receives)});
    }
    return packing;
  };
  std::vector<Packing> packings;
  problem.team->together([&] {
    for (const auto& step : problem.steps()) {
      packings.push_back(
          pack(exchange_of(problem, process_rows(config), problem.team->rank(), step)));
    }
  });
  return packings;
}

std::vector<Packing> pack_for_others(const Problem& problem, const Config& config) {
  return pack_steps(problem, config,
                    [&](int peer) { return peer == problem.team->rank() && !problem.in_place; });
}

std::int64_t workspace_bytes(const std::vector<Packing>& steps) {
  std::int64_t bytes = 0;
  for (const Packing& step : steps) bytes = std::max(bytes, step.workspace_bytes);
  return bytes;
}

Space grid_space(const Problem& problem) {
  Space space;
  const std::vector<std::int64_t> rows = problem.row_counts();
  space.axis("rows", rows);
  // A grid that leaves many ranks idle cannot win.
  space.prefer([=](const Config& config) {
    return 2 * problem.largest_pencil(process_rows(config), 0) <=
           3 * problem.largest_pencil(static_cast<int>(rows.front()), 0);
  });
  return space;
}

Space distributed_space(const Problem& problem, const Device& device, bool is_brief) {
  Space space = grid_space(problem);
  add_tile_axes(space, problem.type, device, is_brief);
  // A trial among ranks is dear, and tiles far from square seldom win.
  space.prefer([](const Config& config) {
    return config.at("tile_width") <= 64 && config.at("tile_cells") <= 4096;
  });
  return space;
}

}  // namespace kerf::transpose

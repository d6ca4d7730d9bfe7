#include "kernels/transpose/portable/tiling.hpp"

#include <algorithm>
#include <bit>

#include "kernels/integers.hpp"

namespace kerf::transpose {
namespace {

struct Axis {
  std::int64_t size = 1, from = INT64_MAX, to = INT64_MAX;
};

/// In the source's order, with neighbours that are contiguous on both sides joined.
std::array<Axis, 3> axes_of(const BoxCopy& box) {
  std::vector<Axis> sorted;
  for (int i = 0; i < 3; ++i) {
    if (box.size[i] > 1) sorted.push_back({box.size[i], box.from.strides[i], box.to.strides[i]});
  }
  std::sort(sorted.begin(), sorted.end(),
            [](auto left, auto right) { return left.from < right.from; });
  std::array<Axis, 3> axes;
  Axis* last = nullptr;
  for (const Axis& axis : sorted) {
    if (last != nullptr && axis.from == last->from * last->size &&
        axis.to == last->to * last->size) {
      last->size *= axis.size;
    } else {
      last = last == nullptr ? axes.data() : last + 1;
      *last = axis;
    }
  }
  return axes;
}

int shift_to_cover(std::int64_t size) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(size - 1)));
}

}  // namespace

Tiling tiling_of(const BoxCopy& box, int cells, int width, Route route) {
  std::array<Axis, 3> axes = axes_of(box);
  if (axes[2].to < std::min(axes[0].to, axes[1].to)) std::swap(axes[1], axes[2]);
  const bool turns = axes[1].to < axes[0].to;
  const int shift = shift_to_cover(cells);
  const int widest = shift_to_cover(widest_tile);
  int shift_a = std::min(widest, shift_to_cover(axes[0].size));
  if (turns) {
    // A thin box lends the cells that it cannot use to the other axis.
    const int needed = shift - shift_to_cover(axes[1].size);
    shift_a = std::clamp(std::max(std::min(shift_a, shift_to_cover(width)), needed), shift - widest,
                         widest);
  } else if (axes[0].size >= 4 * cells || axes[1].size == 1) {
    shift_a = shift;
  } else {
    // The longest rows that leave little of their last tile empty.
    while (shift_a > 6 && 8 * round_up(axes[0].size, 1 << shift_a) > 9 * axes[0].size) --shift_a;
  }

  std::array<std::pair<Axis, Tiling::Walk>, 3> walks;
  const std::array<std::int64_t, 3> steps{1 << shift_a, 1 << (shift - shift_a), 1};
  for (int i = 0; i < 3; ++i) {
    const Axis axis = axes.at(i);
    if (axis.size == 1) axes.at(i) = {1, 0, 0};
    const std::int64_t step = steps.at(i);
    walks.at(i) = {
        axis,
        {axes.at(i).from * step, axes.at(i).to * step,
         static_cast<unsigned>(at_most(std::int64_t{UINT32_MAX}, ceil_div(axis.size, step))),
         static_cast<short>(i == 0 ? step : 0), static_cast<short>(i == 1 ? step : 0)}};
  }
  if (route == Route::b_then_a) std::swap(walks[0], walks[1]);
  if (route == Route::by_source || route == Route::by_target) {
    const auto stride = route == Route::by_source ? &Axis::from : &Axis::to;
    std::sort(walks.begin(), walks.end(), [&](const auto& left, const auto& right) {
      return left.first.*stride < right.first.*stride;
    });
  }
  return {box.from.offset,
          box.to.offset,
          axes[0].size,
          axes[1].size,
          axes[0].from,
          axes[1].from,
          axes[0].to,
          axes[1].to,
          {walks[0].second, walks[1].second, walks[2].second},
          0,
          box.peer,
          static_cast<short>(shift_a),
          static_cast<short>(shift - shift_a),
          turns};
}

}  // namespace kerf::transpose

#pragma once

#include "kernels/transpose/exchange.hpp"
#include "kernels/transpose/variant.hpp"

namespace kerf::transpose {

/// Adds the copy kernel's parameters to a space. With `is_brief`, only a few are worth timing.
void add_tile_axes(Space& space, Scalar type, const Device& device, bool is_brief);

/// What the kernel uses where its parameters are not tuned.
Config plain_tile();

/// Boxes that one kernel copies, from any order in memory to any other.
class CopyList {
 public:
  CopyList() = default;
  CopyList(const std::vector<BoxCopy>& boxes, Scalar type, const Config& tile, const Queue& queue);

  /// With `targets`, a table in device memory, each box goes to its peer's array instead of `to`.
  void operator()(const void* from, void* to, void* const* targets = nullptr) const {
    if (launch_) launch_(from, to, targets);
  }

 private:
  std::function<void(const void*, void*, void* const*)> launch_;
};

}  // namespace kerf::transpose

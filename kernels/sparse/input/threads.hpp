#pragma once

#include <algorithm>
#include <cstdint>
#include <future>
#include <vector>

#include "kernels/runtime/host.hpp"

namespace kerf::sparse {

inline constexpr std::int64_t rows_worth_a_thread = 1 << 12;

/// Calls `work(first, end)` on a thread each for parts of `count` items, none smaller than
/// `grain`. Files are read before Kokkos starts, so its threads cannot do this.
template <class Work>
void in_parts(std::int64_t count, std::int64_t grain, const Work& work) {
  const std::int64_t parts = std::clamp<std::int64_t>(count / grain, 1, usable_cores());
  std::vector<std::future<void>> others;
  for (std::int64_t part = 1; part < parts; ++part) {
    others.push_back(
        std::async(std::launch::async, work, count * part / parts, count * (part + 1) / parts));
  }
  work(0, count / parts);
  for (auto& other : others) other.get();
}

}  // namespace kerf::sparse

#pragma once

#include <optional>

#include "kernels/runtime/queue.hpp"
#include "kernels/transpose/problem.hpp"

// Checking by global index: each cell holds bits that follow from its place in the whole grid.
namespace kerf::transpose {

struct StampedArray {
  Pencil pencil;
  void* data;
  std::int64_t capacity;  ///< In elements. Those past the pencil are a guard band.
};

/// Stamps the pencil's own cells, and poisons the rest of the array.
void stamp(const Problem& problem, const StampedArray& array, const Queue& queue);

enum class Surroundings { poisoned, halos_filled, unknown };

/// The first element that is not what it should be. Waits for the device.
std::optional<std::int64_t> first_wrong(const Problem& problem, const StampedArray& array,
                                        Surroundings surroundings, const Queue& queue);

}  // namespace kerf::transpose

#pragma once

#include <Kokkos_Core.hpp>

#include "kernels/runtime/queue.hpp"

namespace kerf {

using ExecutionSpace = Kokkos::DefaultExecutionSpace;

struct Queue::Space {
  ExecutionSpace instance;
};

}  // namespace kerf

#pragma once

#include <string>

#include "kernels/runtime/queue.hpp"

namespace kerf {

/// The ranks that a launcher started for the program, while it lives. The first does what a lone
/// process would, and so decides everything; the others only follow its orders.
class Crew {
 public:
  /// Whether this build has MPI.
  static bool is_possible();
  /// Its name and version, or "none".
  static std::string mpi_library();
  /// Whether mpirun or srun started this process.
  static bool is_launched();

  /// Starts MPI. Kokkos must be running.
  explicit Crew(const Queue& queue);
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  /// On all ranks but the first, follows orders until that one is done, and returns true.
  [[nodiscard]] bool follow() const;

  /// 0 without a Crew.
  static int size();
  static int ranks_per_node();
  /// The ranks that use the first one's device memory, and its GPU. Both are 1 without a Crew.
  static int ranks_per_memory();
  static int ranks_per_gpu();

  /// The first rank's text, on all ranks. An empty one dismisses the others.
  static void pass_on(std::string& text);

 private:
  Queue queue_;
};

}  // namespace kerf

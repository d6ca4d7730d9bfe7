#pragma once

#include "kerf/element.hpp"
#include "kernels/transpose/mpi/array_plan.hpp"

// Plans across ranks. Making, running and destroying anything here is collective, and must come
// before MPI and Kokkos are finalized. Views are contiguous, of any rank, and laid out as their
// Pencil says.
namespace kerf {

using transpose::Layout;
using transpose::Order;
using transpose::Pencil;
using transpose::Triple;

/// The caller's communicator and execution space, for plans to share.
class Ranks {
 public:
  Ranks(const ExecutionSpace& space, MPI_Comm comm)
      : ranks_(std::make_shared<transpose::Ranks>(comm, Queue({space}))) {}

  /// An array that the ranks of a node can write to directly, which the fastest transport needs
  /// of its output. Any other memory works too, through packing. It lives as long as this object
  /// and its copies.
  template <class T>
  Kokkos::View<T*, ExecutionSpace> allocate(std::int64_t elements) {
    arrays_.push_back(ranks_->allocate(elements * std::int64_t{sizeof(T)}));
    return Kokkos::View<T*, ExecutionSpace>(static_cast<T*>(arrays_.back().get()), elements);
  }

  [[nodiscard]] const std::shared_ptr<transpose::Ranks>& shared() const { return ranks_; }

 private:
  std::shared_ptr<transpose::Ranks> ranks_;
  std::vector<std::shared_ptr<void>> arrays_;
};

struct TransposeOptions {
  /// Of the X, Y and Z pencils. By default each has its own axis fastest.
  std::array<Layout, 3> layouts = transpose::Problem().layouts;
  /// The rows of the process grid; 0 takes the table's. Pin it if the layout must not change.
  int process_rows = 0;
  bool in_place = false;
  /// A matrix: the grid's z is 1, and there is no Z pencil.
  bool is_flat = false;
  /// For a problem that the table has no exact entry for.
  SelfTuning tuning;
};

/// Moves a grid between its X, Y and Z pencils (axes 0, 1 and 2). If the table has no entry that
/// applies, it packs, calls MPI's all-to-all, and unpacks.
template <class T>
class TransposePlan : public transpose::ArrayPlan {
 public:
  TransposePlan(const Ranks& ranks, const Triple& grid, const Table& table = standard_table(),
                const TransposeOptions& options = {})
      : ArrayPlan(ranks.shared(),
                  {.kind = transpose::Kind::transpose,
                   .type = scalar_of<T>(),
                   .grid = grid,
                   .is_flat = options.is_flat,
                   .rows = options.process_rows,
                   .layouts = options.layouts,
                   .in_place = options.in_place},
                  table, options.tuning) {}

  /// From the pencil along one axis to that along a neighbouring one. Work queued on the execution
  /// space afterwards sees the result. Out of place, the output's halos are left as they are.
  template <class From, class To>
  void run(int from_axis, const From& from, int to_axis, const To& to) const {
    ArrayPlan::run({from_axis, to_axis}, from.data(), contiguous_size<T>(from), to.data(),
                   contiguous_size<T>(to));
  }
};

struct HaloOptions {
  int axis = 0;  ///< Of the pencil.
  std::array<bool, 3> periodic{true, true, true};
  /// To share arrays with a TransposePlan, give its `process_grid()[0]`.
  int process_rows = 0;
  SelfTuning tuning;
};

/// Fills a pencil's halos, edges and corners included. Those outside the grid are left alone.
template <class T>
class HaloPlan : public transpose::ArrayPlan {
 public:
  HaloPlan(const Ranks& ranks, const Triple& grid, const Layout& layout,
           const Table& table = standard_table(), const HaloOptions& options = {})
      : ArrayPlan(ranks.shared(),
                  {.kind = transpose::Kind::halo,
                   .type = scalar_of<T>(),
                   .grid = grid,
                   .rows = options.process_rows,
                   .layouts = {layout, layout, layout},
                   .axis = options.axis,
                   .periodic = options.periodic},
                  table, options.tuning),
        axis_(options.axis) {}

  template <class View>
  void run(const View& view) const {
    const std::int64_t size = contiguous_size<T>(view);
    ArrayPlan::run({axis_, axis_}, view.data(), size, view.data(), size);
  }

 private:
  int axis_;
};

}  // namespace kerf

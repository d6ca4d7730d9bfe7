#pragma once

#include "kerf/element.hpp"
#include "kernels/sparse/view_plan.hpp"

namespace kerf {

using SparseOptions = sparse::Options;

/// Y = alpha A X + beta Y for a CSR matrix, by the table's winner for its structure and this
/// device. X and Y of rank 1 make it `spmv`; of rank 2, in either layout, `spmm`.
///
/// Offsets have 32 or 64 bits and columns 32, both counted from 0. The plan keeps A's Views alive,
/// and its structure must not change. Its runs must not overlap; on its one execution space
/// instance they do not. Destroy it before Kokkos is finalized.
class SparsePlan {
 public:
  /// Analyses the structure on the device, converts it if the winner needs that, and waits. If the
  /// table has no entry that applies, the plan runs the vendor library's CSR product. Throws
  /// InputError if the Views do not form a product.
  template <class Offsets, class Columns, class Values, class X, class Y>
  SparsePlan(const ExecutionSpace& space, const Offsets& offsets, const Columns& columns,
             const Values& values, const X& x, const Y& y, const Table& table = standard_table(),
             const SparseOptions& options = {})
      : structure_(std::make_shared<std::pair<Offsets, Columns>>(offsets, columns)),
        values_(std::make_shared<Values>(values)),
        plan_(Queue({space}),
              {scalar_of_views<Y, X, Values>(), array_of(offsets), array_of(columns),
               array_of(values), sizeof(typename Offsets::value_type) == 8},
              array_of(x), array_of(y), table, options) {
    static_assert(Offsets::traits::rank == 1 && holds_integers<Offsets>(4, 8) &&
                      Columns::traits::rank == 1 && holds_integers<Columns>(4, 4),
                  "offsets are a list of 32- or 64-bit integers, and columns of 32-bit ones");
    static_assert(Values::traits::rank == 1 && sizeof(typename Values::value_type) > 2,
                  "values are a list of f64, f32, c64 or c128");
    static_assert(X::traits::rank <= 2 && Y::traits::rank <= 2, "X and Y have rank 1 or 2");
  }

  /// Queues the product on the plan's execution space and returns, without allocating. The Views
  /// may be others of the same shapes and strides. With beta = 0, Y is not read.
  template <class X, class Y>
  void run(Factor alpha, const X& x, Factor beta, const Y& y) const {
    plan_.run(scalar_of_views<Y, X>(), alpha.value, array_of(x), beta.value, array_of(y));
  }

  /// Takes new values for the same structure, without analysing it again. Call it after changing
  /// values in place too: the winner may multiply from a copy.
  template <class Values>
  void set_values(const Values& values) {
    plan_.set_values(scalar_of<typename Values::non_const_value_type>(), array_of(values));
    values_ = std::make_shared<Values>(values);
  }

  SparsePlan(SparsePlan&&) = default;
  SparsePlan& operator=(SparsePlan&&) = default;

  [[nodiscard]] Match match() const { return plan_.choice().match; }
  [[nodiscard]] const Candidate& candidate() const { return plan_.choice().candidate; }

  /// The problem as tables know it.
  [[nodiscard]] ProblemKey key() const { return plan_.key(); }

 private:
  template <class View>
  static constexpr bool holds_integers(std::size_t fewest_bytes, std::size_t most_bytes) {
    using Index = typename View::value_type;
    return std::is_integral_v<Index> && sizeof(Index) >= fewest_bytes &&
           sizeof(Index) <= most_bytes;
  }

  std::shared_ptr<void> structure_, values_;
  sparse::ViewPlan plan_;
};

}  // namespace kerf

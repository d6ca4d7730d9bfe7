#pragma once

#include "kernels/array.hpp"
#include "kernels/self_tuning.hpp"
#include "kernels/sparse/dispatch.hpp"

// What SparsePlan does once the types of its Views are out of the way.
namespace kerf::sparse {

struct Options {
  /// Selects the table's entry. Whatever it says, `run` computes with the beta that it is given.
  bool beta_is_zero = true;
  /// Allows only variants that give the same bits on every run.
  bool deterministic = false;
  /// How often the plan will run, so that no conversion costs more than it saves. 0: very often.
  std::int64_t calls = 0;
  /// For a problem that the table has no exact entry for.
  SelfTuning tuning;
};

struct CsrArrays {
  Scalar type;
  Array offsets, columns, values;
  bool has_wide_offsets;
};

class ViewPlan {
 public:
  ViewPlan(const Queue& queue, const CsrArrays& a, const Array& x, const Array& y,
           const Table& table, const Options& options);

  void run(Scalar type, c128 alpha, const Array& x, c128 beta, const Array& y) const;
  void set_values(Scalar type, const Array& values);

  [[nodiscard]] const Choice& choice() const { return choice_; }
  [[nodiscard]] ProblemKey key() const;

 private:
  void make_up_for_miss(const Queue& queue, const Table& table, const SelfTuning& tuning);

  Problem problem_;
  ArrayShape x_, y_;
  Plan plan_;
  Choice choice_;
};

}  // namespace kerf::sparse

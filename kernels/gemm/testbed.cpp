#include "kernels/gemm/testbed.hpp"

#include <fmt/format.h>

#include "kernels/gemm/dispatch.hpp"
#include "kernels/gemm/reference.hpp"
#include "kernels/measure/guarded_buffer.hpp"

namespace kerf::gemm {
namespace {

enum Seed { seed_of_a = 1, seed_of_b, seed_of_c };

// Neither is 1, nor real, so that no kernel passes by leaving it out. Beta is less than 1 in
// size, so that C stays bounded however often a run is repeated.
constexpr c128 alpha{1.25, -0.5};
constexpr c128 beta{-0.625, 0.375};

constexpr int repeats_for_determinism = 3;

std::int64_t bytes_of(const Problem& problem, const Storage& storage) {
  return storage.span(problem.batch) * size_of(problem.type);
}

class GemmTestbed final : public Testbed {
 public:
  GemmTestbed(const Problem& problem, const Variants& variants, const Queue& queue)
      : problem_(problem),
        variants_(variants),
        queue_(queue),
        a_(queue, bytes_of(problem, problem.a()), problem.align),
        b_(queue, bytes_of(problem, problem.b()), problem.align),
        c_(queue, bytes_of(problem, problem.c()), problem.align),
        operands_{alpha, a_.data(), b_.data(), problem.beta_is_zero ? c128{} : beta, c_.data()} {
    c_.seal();
    fill_inputs();
    a_.seal();
    b_.seal();
    reset_c();
  }

  Run prepare(const Candidate& candidate) override {
    return [plan = gemm::prepare(variants_, problem_, candidate, queue_), operands = operands_] {
      plan(operands);
    };
  }

  std::optional<std::string> fault_of(const Run& run) override {
    if (!reference_) {
      reset_c();
      reference_.emplace(problem_, operands_, queue_);
    }
    auto fault = examine(run);
    if (fault) fill_inputs();
    reset_c();
    return fault;
  }

 private:
  void fill_inputs() {
    a_.poison_all();
    b_.poison_all();
    fill_random(problem_, problem_.a(), a_.data(), seed_of_a, queue_);
    fill_random(problem_, problem_.b(), b_.data(), seed_of_b, queue_);
  }

  /// With beta = 0, C stays poisoned: a kernel that reads it returns NaN.
  void reset_c() {
    c_.poison_all();
    if (!problem_.beta_is_zero) fill_random(problem_, problem_.c(), c_.data(), seed_of_c, queue_);
  }

  void run_afresh(const Run& run) {
    reset_c();
    run();
    queue_.wait();
  }

  bool repeats_itself(const Run& run) {
    const std::uint64_t first = c_.checksum();
    for (int repeat = 1; repeat < repeats_for_determinism; ++repeat) {
      run_afresh(run);
      if (c_.checksum() != first) return false;
    }
    return true;
  }

  std::optional<std::string> examine(const Run& run) {
    run_afresh(run);
    if (problem_.deterministic && !repeats_itself(run)) return "two runs gave different bits";
    if (auto index = reference_->first_mismatch_then_poison(c_.data())) {
      const std::int64_t row = peel(*index, problem_.m);
      const std::int64_t column = peel(*index, problem_.n);
      return fmt::format("C({}, {}) of matrix {} is outside the error bound", row, column, *index);
    }
    if (!c_.is_as_sealed()) return "it wrote outside C";
    if (!a_.is_as_sealed() || !b_.is_as_sealed()) return "it changed an input";
    return std::nullopt;
  }

  Problem problem_;
  const Variants& variants_;
  Queue queue_;
  GuardedBuffer a_, b_, c_;
  Operands operands_;
  std::optional<Reference> reference_;
};

}  // namespace

std::unique_ptr<Testbed> make_testbed(const Problem& problem, const Variants& variants,
                                      const Queue& queue) {
  return std::make_unique<GemmTestbed>(problem, variants, queue);
}

double testbed_bytes(const Problem& problem) {
  std::int64_t bytes = Reference::bytes(problem);
  for (const Storage& storage : {problem.a(), problem.b(), problem.c()}) {
    bytes += GuardedBuffer::total_bytes(bytes_of(problem, storage));
  }
  return static_cast<double>(bytes);
}

}  // namespace kerf::gemm

// Variants with planted faults: the check must name each, and none may win.

#include <gmock/gmock.h>

#include "kernels/gemm/task.hpp"
#include "kernels/measure/device_evaluator.hpp"
#include "tests/gemm/problems.hpp"
#include "tuner/search.hpp"

namespace kerf::gemm {
namespace {

using testing::HasSubstr;

/// Runs in place of a product. `right` is the vendor's plan.
using Fault = void (*)(const Plan& right, const Problem&, const Operands&, const Queue&);

Plan right_plan(const Problem& problem, const Queue& queue) {
  return variants_for(problem.type).front().prepare(problem, {}, queue);
}

template <Fault fault>
Variants with_faulty_variant() {
  const Variant faulty{[](const Problem&, const Queue&) { return Space(); },
                       [](const Problem& problem, const Config&, const Queue& queue) -> Plan {
                         return [=, right = right_plan(problem, queue)](const Operands& operands) {
                           fault(right, problem, operands, queue);
                         };
                       }};
  return {variants_for(Scalar::f32).front(), {faulty, "faulty", ""}};
}

template <Fault fault>
std::string verdict_on(const std::string& keys = "") {
  const Variants variants = with_faulty_variant<fault>();
  const auto task = make_task(problem_of("type=f32 m=40 n=30 k=200 " + keys), variants);
  Timer timer(Queue(), Cache::warm);
  DeviceEvaluator evaluator(*task, timer);
  const Outcome outcome = search(evaluator, task->spaces(timer.queue()));
  if (outcome.failures.empty()) return "passed";
  EXPECT_EQ(outcome.winner->candidate.variant, variants.front().name);
  return outcome.failures.front().trial.error;
}

/// Changes the bits of `count` floats in device memory.
template <class Change>
void change_bits(const void* data, std::int64_t count, const Queue& queue, const Change& change) {
  std::vector<std::uint32_t> words(count);
  queue.copy(words.data(), data, 4 * count);
  queue.wait();
  for (std::uint32_t& word : words) word = change(word);
  queue.copy(const_cast<void*>(data), words.data(), 4 * count);
  queue.wait();
}

void is_right(const Plan& right, const Problem&, const Operands& x, const Queue&) { right(x); }

void does_nothing(const Plan&, const Problem&, const Operands&, const Queue&) {}

void drops_the_last_step(const Plan&, const Problem& p, const Operands& x, const Queue& queue) {
  Problem shorter = p;
  --shorter.k;
  right_plan(shorter, queue)(x);
}

void reads_c(const Plan& right, const Problem&, const Operands& x, const Queue&) {
  right({x.alpha, x.a, x.b, {1e-30, 0}, x.c});
}

void ignores_beta(const Plan& right, const Problem&, const Operands& x, const Queue&) {
  right({x.alpha, x.a, x.b, {1, 0}, x.c});
}

void writes_past_a_column(const Plan& right, const Problem& p, const Operands& x,
                          const Queue& queue) {
  right(x);
  queue.fill(static_cast<float*>(x.c) + (p.n - 1) * p.ldc + p.m, 0, 4);
}

void changes_b(const Plan& right, const Problem&, const Operands& x, const Queue& queue) {
  right(x);
  change_bits(x.b, 1, queue, [](std::uint32_t word) { return word ^ 1; });
}

void rounds_to_tf32(const Plan& right, const Problem& p, const Operands& x, const Queue& queue) {
  const Buffer rounded(queue, 4 * p.m * p.k);
  queue.copy(rounded.data(), x.a, rounded.bytes());
  change_bits(rounded.data(), p.m * p.k, queue,
              [](std::uint32_t word) { return (word + 0x1000) & ~0x1FFFU; });
  right({x.alpha, rounded.data(), x.b, x.beta, x.c});
  queue.wait();
}

void varies_a_last_bit(const Plan& right, const Problem&, const Operands& x, const Queue& queue) {
  static std::uint32_t calls = 0;
  right(x);
  change_bits(x.c, 1, queue, [](std::uint32_t word) { return word ^ (++calls % 2); });
}

TEST(Checking, PassesARightVariant) { EXPECT_EQ(verdict_on<is_right>(), "passed"); }

TEST(Checking, AFastWrongVariantDoesNotWin) {
  EXPECT_THAT(verdict_on<does_nothing>(), HasSubstr("element 0 "));
  EXPECT_THAT(verdict_on<drops_the_last_step>(), HasSubstr("error bound"));
}

TEST(Checking, CatchesAWrongUseOfBeta) {
  EXPECT_THAT(verdict_on<reads_c>(), HasSubstr("error bound"));
  EXPECT_THAT(verdict_on<ignores_beta>("beta=1"), HasSubstr("error bound"));
}

TEST(Checking, CatchesStrayWrites) {
  EXPECT_EQ(verdict_on<writes_past_a_column>(), "it wrote outside the result");
  EXPECT_EQ(verdict_on<changes_b>(), "it changed an input");
}

TEST(Checking, CatchesTf32) { EXPECT_THAT(verdict_on<rounds_to_tf32>(), HasSubstr("error bound")); }

TEST(Checking, VaryingBitsLoseOnlyADeterministicProblem) {
  EXPECT_EQ(verdict_on<varies_a_last_bit>(), "passed");
  EXPECT_EQ(verdict_on<varies_a_last_bit>("deterministic=true"), "two runs gave different bits");
}

}  // namespace
}  // namespace kerf::gemm

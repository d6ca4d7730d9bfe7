#pragma once

#include <gtest/gtest.h>

#include <map>

#include "kernels/dispatch.hpp"
#include "kernels/gemm/task.hpp"
#include "tests/gemm/problems.hpp"
#include "tests/support/conformance.hpp"

namespace kerf::gemm {

/// Checks variants against the reference, for one element type.
class ConformanceTest : public testing::TestWithParam<Scalar> {
 protected:
  void check(const Problem& problem, int configs_per_variant) {
    const Variants& own =
        problem.is_listed() || problem.has_f8_inputs ? variants_for(problem) : variants;
    const auto task = make_task(problem, own);
    const auto testbed = task->testbed(queue);
    for (const ListedVariant& variant : own) {
      const Space space = problem.has_products() ? variant.space(problem, queue) : Space();
      for (const Config& config : test::some_configs(space, configs_per_variant, random)) {
        const bool ran = test::expect_right(*testbed, task->text(), {variant.name, config});
        EXPECT_TRUE(ran || variant.has_open_space)
            << variant.name << " declines " << kerf::to_text(config) << " for " << task->text();
        runs[variant.name] += ran ? 1 : 0;
      }
    }
  }

  void check(const std::string& text, int configs_per_variant) {
    check(problem_of(text, {{"type", std::string(to_text(GetParam()))}}), configs_per_variant);
  }

  void check_random_problems(int count, int largest, int configs_per_variant) {
    for (int i = 0; i < count; ++i) {
      check(random_problem(GetParam(), largest, random), configs_per_variant);
    }
    for (const ListedVariant& variant : variants) {
      // Hardly any random problem has every column aligned. Other tests see that these run.
      if (variant.name != "thin" && variant.name != "wgmma_single") expect_ran(variant.name);
    }
  }

  /// If this build has it for the type.
  void expect_ran(const std::string& name) {
    const ListedVariant* variant = find_variant(variants, name);
    EXPECT_TRUE(variant == nullptr || variant->has_open_space || runs[name] > 0)
        << name << " never ran";
  }

  Queue queue;
  Variants variants = variants_for(GetParam());
  std::mt19937 random{static_cast<unsigned>(GetParam())};
  std::map<std::string, int> runs;
};

using test::type_name;

}  // namespace kerf::gemm

#pragma once

#include <gtest/gtest.h>

#include <random>

#include "kernels/task.hpp"
#include "tuner/space.hpp"

// What the conformance suites of all families share.
namespace kerf::test {

/// Up to `count` distinct configs that can run. They include ones that tuning would pass over,
/// since a plan may take those from a neighbouring problem's entry.
std::vector<Config> some_configs(const Space& space, int count, std::mt19937& random);

/// Fails the test if the candidate runs and is wrong. False if it declined the problem.
bool expect_right(Testbed& testbed, const std::string& problem, const Candidate& candidate);

/// The host's queue, described as a GPU with warps of that width.
Queue described_gpu(int warp_width, int scratch_bytes);

inline std::string type_name(const testing::TestParamInfo<Scalar>& type) {
  return std::string(to_text(type.param));
}

}  // namespace kerf::test

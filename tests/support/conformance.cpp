#include "tests/support/conformance.hpp"

#include <gtest/gtest.h>

#include <set>

#include "kernels/runtime/session.hpp"
#include "tuner/error.hpp"

namespace kerf::test {

std::vector<Config> some_configs(const Space& space, int count, std::mt19937& random) {
  std::set<Config> configs;
  for (int draw = 0; draw < 10 * count && std::ssize(configs) < count; ++draw) {
    Config config;
    for (const auto& choices : space.axes()) {
      if (choices.empty()) return {};
      const Config& choice = choices[random() % choices.size()];
      config.insert(choice.begin(), choice.end());
    }
    if (!space.objection(config)) configs.insert(config);
  }
  return {configs.begin(), configs.end()};
}

bool expect_right(Testbed& testbed, const std::string& problem, const Candidate& candidate) {
  try {
    if (const auto fault = testbed.fault_of(testbed.prepare(candidate))) {
      ADD_FAILURE() << to_text(candidate) << " on " << problem << ": " << *fault;
    }
    return true;
  } catch (const Unsupported&) {
    return false;
  } catch (const DeviceFault& fault) {
    ADD_FAILURE() << to_text(candidate) << " on " << problem << ": " << fault.what();
    std::_Exit(1);  // Everything after it would fail too.
  }
}

Queue described_gpu(int warp_width, int scratch_bytes) {
  Device device = Queue().device();
  device.model = {"described", 12};
  device.is_gpu = true;
  device.warp_width = warp_width;
  // A later Kokkos holds a CPU to its own limit.
  const bool takes_any_scratch = kokkos_version().starts_with("3.");
  device.scratch_bytes =
      takes_any_scratch ? scratch_bytes : std::min(scratch_bytes, device.scratch_bytes);
  device.unit_scratch_bytes = 64 << 10;
  return Queue().described_as(device);
}

}  // namespace kerf::test

// The spaces and kernels of GPUs with 32- and 64-wide warps, played by the CPU.

#include <algorithm>

#include "tests/gemm/conformance.hpp"

namespace kerf::gemm {
namespace {

class DescribedGpu : public ConformanceTest {
 protected:
  void check_tuned_candidates(const std::string& text) {
    const Problem problem = problem_of(text, {{"type", std::string(to_text(GetParam()))}});
    const auto task = make_task(problem, variants);
    const auto testbed = task->testbed(queue);
    std::vector<Candidate> candidates = candidates_in(task->spaces(queue));
    EXPECT_GT(candidates.size(), 1U) << text;
    std::shuffle(candidates.begin(), candidates.end(), random);
    candidates.resize(std::min<std::size_t>(candidates.size(), 20));
    for (const Candidate& candidate : candidates) {
      EXPECT_TRUE(test::expect_right(*testbed, text, candidate)) << to_text(candidate);
    }
  }
};

TEST_P(DescribedGpu, RunsWhatItsSpacesOffer) {
  for (const int warp_width : {32, 64}) {
    queue = test::described_gpu(warp_width, warp_width << 10);
    check_random_problems(15, 100, 3);
    check_tuned_candidates("m=6 n=6 k=6 batch=300");
    check_tuned_candidates("m=2000 n=12 k=12");
    check_tuned_candidates("m=12 n=12 k=9000 trans_a=T");
    check_tuned_candidates("m=130 n=70 k=300");
  }
}

TEST_P(DescribedGpu, OffersOnlyWholeWarpsAndWhatFitsItsScratch) {
  const auto tiles = [&](int warp_width, int scratch_bytes) {
    const Problem problem =
        problem_of("m=32 n=32 k=32", {{"type", std::string(to_text(GetParam()))}});
    std::vector<Config> configs;
    for (const Candidate& candidate :
         candidates_in(make_task(problem, variants)
                           ->spaces(test::described_gpu(warp_width, scratch_bytes)))) {
      if (candidate.variant == "tiled") configs.push_back(candidate.config);
    }
    return configs;
  };
  EXPECT_FALSE(tiles(64, 64 << 10).empty());
  for (const Config& config : tiles(64, 64 << 10)) EXPECT_EQ(config.at("threads") % 64, 0);
  EXPECT_TRUE(tiles(32, 1 << 10).empty());
}

INSTANTIATE_TEST_SUITE_P(Types, DescribedGpu, testing::ValuesIn(all_scalars), type_name);

}  // namespace
}  // namespace kerf::gemm

// Tunes a kernel of one's own, then runs its winner as an application would:
//   stencil_example tune stencil:n=2048 -o stencil.json
//   stencil_example run stencil.json

#include <Kokkos_Core.hpp>
#include <iostream>
#include <kerf/tunable.hpp>

namespace {

using Grid = Kokkos::View<double**>;
using Cells = Kokkos::MDRangePolicy<Kokkos::Rank<2>>;

void smooth(const Grid& in, const Grid& out, const kerf::Config& config) {
  const std::int64_t n = in.extent_int(0);
  Kokkos::parallel_for(
      Cells({1, 1}, {n - 1, n - 1}, {config.at("tile_i"), config.at("tile_j")}),
      KOKKOS_LAMBDA(int i, int j) {
        out(i, j) = (in(i - 1, j) + in(i + 1, j) + in(i, j - 1) + in(i, j + 1)) / 4;
      });
}

kerf::Space tiles(const kerf::Sizes& /*sizes*/, const kerf::Device& /*device*/) {
  const std::vector<std::int64_t> sides{4, 1, 2, 8, 16, 32, 64, 128, 256};
  return kerf::Space()
      .axis("tile_i", sides)
      .axis("tile_j", sides)
      .require("at most 256 threads",
               [](const auto& c) { return c.at("tile_i") * c.at("tile_j") <= 256; });
}

kerf::Experiment set_up(const kerf::Sizes& sizes) {
  const std::int64_t n = sizes.at("n");
  const Grid in("in", n, n);
  const Grid out("out", n, n);
  Kokkos::parallel_for(
      Cells({0, 0}, {n, n}), KOKKOS_LAMBDA(int i, int j) { in(i, j) = 1.0 * i * i + j; });
  const auto is_right = [=] {
    const auto result = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), out);
    for (int i = 1; i < n - 1; ++i) {
      for (int j = 1; j < n - 1; ++j) {
        if (result(i, j) != 1.0 * i * i + j + 0.5) return false;
      }
    }
    return true;
  };
  return {[=](const kerf::Config& config) { smooth(in, out, config); },
          [=] { Kokkos::deep_copy(out, NAN); }, is_right};
}

}  // namespace

int main(int count, char** words) {
  const kerf::Tunable stencil{"stencil", {"n"}, "1", tiles, set_up};
  if (count != 3 || std::string(words[1]) != "run")
    return kerf::run_program(count, words, {stencil});

  const Kokkos::ScopeGuard kokkos(count, words);
  const kerf::Choice choice = look_up(stencil, {{"n", 2048}}, kerf::Table::load(words[2]));
  smooth(Grid("in", 2048, 2048), Grid("out", 2048, 2048), choice.candidate.config);
  std::cout << to_text(choice.match) << ' ' << kerf::to_text(choice.candidate.config) << '\n';
}

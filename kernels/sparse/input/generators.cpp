#include "kernels/sparse/input/generators.hpp"

#include <cmath>
#include <numeric>
#include <regex>

#include "kernels/fields.hpp"
#include "kernels/sparse/input/threads.hpp"
#include "kernels/sparse/input/triplets.hpp"

namespace kerf::sparse {
namespace {

using Index = std::int64_t;

/// A cube of nodes with `block` unknowns each, coupled across faces or with all 26 neighbours.
struct Stencil {
  Index side;
  int block;
  bool has_corners;

  template <class Take>
  void each_column(Index row, const Take& take) const {
    const Index node = row / block;
    const auto steps = [&](Index stride) {
      const Index at = node / stride % side;
      return std::pair(at > 0 ? -1 : 0, at + 1 < side ? 1 : 0);
    };
    const auto [least_x, most_x] = steps(1);
    const auto [least_y, most_y] = steps(side);
    const auto [least_z, most_z] = steps(side * side);
    for (int z = least_z; z <= most_z; ++z) {
      for (int y = least_y; y <= most_y; ++y) {
        for (int x = least_x; x <= most_x; ++x) {
          if (!has_corners && x * x + y * y + z * z > 1) continue;
          for (int i = 0; i < block; ++i) take((node + x + side * (y + side * z)) * block + i);
        }
      }
    }
  }
};

Matrix matrix_of(const Stencil& stencil, const std::string& name) {
  const double size = std::pow(static_cast<double>(stencil.side), 3) * stencil.block;
  require_host_memory(name, size, size * stencil.block * (stencil.has_corners ? 27 : 7));
  const auto rows = static_cast<Index>(size);
  Matrix matrix{rows, std::vector<Index>(rows + 1)};
  const auto each_row = [&](const auto& work) {
    in_parts(rows, rows_worth_a_thread, [&](Index first, Index end) {
      for (Index row = first; row < end; ++row) work(row);
    });
  };
  each_row([&](Index row) { stencil.each_column(row, [&](Index) { ++matrix.offsets[row + 1]; }); });
  std::partial_sum(matrix.offsets.begin(), matrix.offsets.end(), matrix.offsets.begin());
  matrix.columns.resize(matrix.nnz());
  each_row([&](Index row) {
    std::int32_t* next = matrix.columns.data() + matrix.offsets[row];
    stencil.each_column(row, [&](Index column) { *next++ = static_cast<std::int32_t>(column); });
  });
  return matrix;
}

/// R-MAT (Chakrabarti, Zhan and Faloutsos, 2004) with Graph500's odds for the four quadrants.
Coordinate draw(Index number, Index scale) {
  constexpr auto share = [](double odds) { return static_cast<std::uint64_t>(odds * 0x10000); };
  Coordinate place{};
  std::uint64_t bits = 0;
  for (Index level = 0; level < scale; ++level, bits >>= 16) {
    if (level % 4 == 0) bits = scramble((number * 8 + level / 4 + 1) * 0x9E3779B97F4A7C15U);
    const std::uint64_t lot = bits & 0xFFFF;
    const int quadrant = (lot >= share(0.57)) + (lot >= share(0.76)) + (lot >= share(0.95));
    place = {2 * place.row + quadrant / 2, 2 * place.column + quadrant % 2};
  }
  return place;
}

Matrix rmat(Index scale, const std::string& name) {
  constexpr int draws_per_row = 16;
  const double size = std::exp2(static_cast<double>(scale));
  require_host_memory(name, size, 3 * draws_per_row * size);
  const auto rows = static_cast<Index>(size);
  std::vector<Triplets> parts(draws_per_row);
  in_parts(draws_per_row, 1, [&](Index first, Index end) {
    for (Index number = first * rows; number < end * rows; ++number) {
      parts[number >> scale].places.push_back(draw(number, scale));
    }
  });
  return assemble({rows, rows}, parts);
}

}  // namespace

std::optional<Matrix> generate(const std::string& name) {
  const std::string word = lower_case(name.substr(0, 32));
  std::smatch parts;
  if (!std::regex_match(word, parts,
                        std::regex(R"((stencil7_|stencil27_|fem3_|rmat)(\d{1,15}))"))) {
    return std::nullopt;
  }
  const Index size = std::stoll(parts[2]);
  Matrix matrix =
      parts[1] == "rmat"
          ? rmat(size, name)
          : matrix_of({size, parts[1] == "fem3_" ? 3 : 1, parts[1] != "stencil7_"}, name);
  matrix.values.real = matrix.values.squares = static_cast<double>(matrix.nnz());
  return matrix;
}

}  // namespace kerf::sparse

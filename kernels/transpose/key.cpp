#include "kernels/transpose/key.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "tuner/error.hpp"

namespace kerf::transpose {
namespace {

using kerf::to_text;

constexpr std::string_view letters = "xyz";
constexpr std::int64_t most_ranks = 1 << 20;

/// "8x4x2", as one to three numbers. Empty if the key is absent.
std::vector<std::int64_t> numbers_in(const FieldReader& reader, const std::string& key) {
  std::vector<std::int64_t> numbers;
  const auto word = reader.word(key);
  std::istringstream text(word ? *word + "x" : "");
  for (std::string part; std::getline(text, part, 'x');) {
    if (part.empty() || part.size() > 15 ||
        part.find_first_not_of("0123456789") != std::string::npos) {
      reader.refuse(key, "is not whole numbers joined by x");
    }
    numbers.push_back(std::stoll(part));
  }
  return numbers;
}

/// One number stands for every axis that the grid has.
Triple widths_in(const FieldReader& reader, const std::string& key, const Problem& problem,
                 Triple if_absent) {
  std::vector<std::int64_t> numbers = numbers_in(reader, key);
  const std::size_t axes = problem.is_flat ? 2 : 3;
  if (numbers.empty()) return if_absent;
  if (numbers.size() == 1) numbers.resize(axes, numbers.front());
  if (numbers.size() < axes || numbers.size() > 3)
    reader.refuse(key, "needs one number, or one for each axis");
  numbers.resize(3);
  return {numbers[0], numbers[1], numbers[2]};
}

Order order_in(const FieldReader& reader, const std::string& key, Order order) {
  std::string word = reader.word(key).value_or("");
  if (word.empty()) return order;
  if (word.size() == 2) word += 'z';
  if (!std::is_permutation(word.begin(), word.end(), letters.begin(), letters.end())) {
    reader.refuse(key, "is not an order of x, y and z, fastest first");
  }
  for (int place = 0; place < 3; ++place) order.at(place) = word[place] - 'x';
  return order;
}

std::string text_of(const Order& order) {
  return {letters[order[0]], letters[order[1]], letters[order[2]]};
}

std::string text_of(std::span<const std::int64_t> numbers) {
  return fmt::format("{}", fmt::join(numbers, "x"));
}

void read_ranks(const FieldReader& reader, Problem& problem) {
  const std::vector<std::int64_t> pgrid = numbers_in(reader, "pgrid");
  if (!pgrid.empty() && (pgrid.size() != 2 || std::max(pgrid[0], pgrid[1]) > most_ranks)) {
    reader.refuse("pgrid", "is not rows x columns of ranks");
  }
  const std::int64_t ranks =
      reader.size("ranks", pgrid.empty() ? std::nullopt : std::optional(pgrid[0] * pgrid[1]));
  if (ranks < 1 || ranks > most_ranks) throw InputError("the ranks must number from 1 to 2^20");
  if (!pgrid.empty() && pgrid[0] * pgrid[1] != ranks)
    reader.refuse("pgrid", "does not multiply to the ranks");
  problem.ranks = static_cast<int>(ranks);
  problem.rows = pgrid.empty() ? 0 : static_cast<int>(pgrid[0]);
  problem.ranks_per_node = static_cast<int>(std::min(ranks, reader.size("ranks_per_node", ranks)));
  if (problem.ranks_per_node == 0) reader.refuse("ranks_per_node", "leaves no ranks");
}

void read_halo(const FieldReader& reader, Problem& problem) {
  const std::string pencil = reader.word("pencil").value_or("x");
  if (pencil.size() != 1 || letters.find(pencil) > 2) reader.refuse("pencil", "is not x, y or z");
  problem.axis = pencil[0] - 'x';
  if (!reader.word("width")) throw InputError("'width' is missing");
  Layout& layout = problem.layouts.at(problem.axis);
  layout = {order_in(reader, "order", layout.order), widths_in(reader, "width", problem, {}),
            widths_in(reader, "padding", problem, {})};
  const std::string word = reader.word("periodic").value_or("xyz");
  const bool names_axes = word.find_first_not_of(letters) == std::string::npos;
  for (int axis = 0; axis < 3; ++axis) {
    problem.periodic.at(axis) =
        names_axes ? word.find(letters[axis]) != std::string::npos : reader.flag("periodic");
  }
}

void read_pencils(const FieldReader& reader, Problem& problem) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto widths = [&](const std::string& key) {
      return widths_in(reader, key + "_" + letters[axis], problem,
                       widths_in(reader, key, problem, {}));
    };
    Layout& layout = problem.layouts.at(axis);
    layout = {order_in(reader, std::string("order_") + letters[axis], layout.order), widths("halo"),
              widths("padding")};
  }
  problem.in_place = reader.flag("in_place");
}

}  // namespace

std::string_view name_of(Kind kind) {
  return kind == Kind::permute ? "permute" : kind == Kind::halo ? "halo" : "transpose";
}

std::span<const std::string_view> keys_of(Kind kind) {
  using Keys = std::vector<std::string_view>;
  static const Keys permute{"grid", "order", "type"};
  static const Keys transpose{"grid",      "type",     "ranks",   "ranks_per_node", "pgrid",
                              "in_place",  "order_x",  "order_y", "order_z",        "halo",
                              "halo_x",    "halo_y",   "halo_z",  "padding",        "padding_x",
                              "padding_y", "padding_z"};
  static const Keys halo{"grid",  "width",    "type",   "ranks", "ranks_per_node",
                         "pgrid", "periodic", "pencil", "order", "padding"};
  return kind == Kind::permute ? permute : kind == Kind::halo ? halo : transpose;
}

Problem parse(Kind kind, const Fields& fields) {
  const FieldReader reader(fields, keys_of(kind));
  Problem problem{kind, reader.scalar("type", Scalar::f64)};
  const std::vector<std::int64_t> grid = numbers_in(reader, "grid");
  if (grid.empty()) throw InputError("'grid' is missing");
  if (grid.size() != 2 && grid.size() != 3) reader.refuse("grid", "needs two or three sizes");
  problem.is_flat = grid.size() == 2;
  problem.grid = {grid[0], grid[1], problem.is_flat ? 1 : grid[2]};
  if (kind == Kind::permute) {
    if (!reader.word("order")) throw InputError("'order' is missing");
    problem.layouts[1].order = order_in(reader, "order", {});
  } else {
    read_ranks(reader, problem);
    (kind == Kind::halo ? read_halo : read_pencils)(reader, problem);
  }
  validate(problem);
  return problem;
}

ProblemKey key_of(const Problem& problem) {
  const bool is_flat = problem.is_flat && problem.kind != Kind::permute;
  ProblemKey key{{"family", std::string(name_of(problem.kind))},
                 {"type", std::string(to_text(problem.type))},
                 {"grid", text_of(std::span(problem.grid).first(is_flat ? 2 : 3))}};
  if (problem.kind == Kind::permute) {
    key["order"] = text_of(problem.layouts[1].order);
    return key;
  }
  key["ranks"] = std::int64_t{problem.ranks};
  if (problem.ranks_per_node != problem.ranks)
    key["ranks_per_node"] = std::int64_t{problem.ranks_per_node};
  if (problem.rows != 0)
    key["pgrid"] = fmt::format("{}x{}", problem.rows, problem.ranks / problem.rows);
  const auto add_layout = [&](int axis, const std::string& suffix, const std::string& halo) {
    const Layout& layout = problem.layouts.at(axis);
    if (layout.order != Problem().layouts.at(axis).order)
      key["order" + suffix] = text_of(layout.order);
    if (layout.halo != Triple{} || suffix.empty()) key[halo + suffix] = text_of(layout.halo);
    if (layout.padding != Triple{}) key["padding" + suffix] = text_of(layout.padding);
  };
  if (problem.kind == Kind::transpose) {
    for (int axis = 0; axis < (is_flat ? 2 : 3); ++axis)
      add_layout(axis, std::string("_") + letters[axis], "halo");
    if (problem.in_place) key["in_place"] = true;
    return key;
  }
  add_layout(problem.axis, "", "width");
  if (problem.axis != 0) key["pencil"] = std::string(1, letters[problem.axis]);
  std::string periodic;
  for (int axis = 0; axis < 3; ++axis)
    periodic.append(problem.periodic.at(axis) ? 1 : 0, letters[axis]);
  if (periodic != letters) key["periodic"] = periodic.empty() ? "false" : periodic;
  return key;
}

std::string to_text(const Problem& problem) {
  return inline_text(name_of(problem.kind), keys_of(problem.kind), key_of(problem));
}

std::optional<double> distance(const Problem& wanted, const ProblemKey& stored) {
  auto fields = fields_of(stored, name_of(wanted.kind));
  if (!fields) return std::nullopt;
  Problem other;
  try {
    other = parse(wanted.kind, *fields);
  } catch (const InputError&) {
    return std::nullopt;  // A later kerf may know more keys.
  }
  if (other.type != wanted.type || other.ranks != wanted.ranks ||
      other.ranks_per_node != wanted.ranks_per_node || other.in_place != wanted.in_place) {
    return std::nullopt;
  }
  double total = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_reordered = other.layouts.at(axis).order != wanted.layouts.at(axis).order;
    const double doublings = std::abs(std::log2(static_cast<double>(other.grid.at(axis) + 1) /
                                                static_cast<double>(wanted.grid.at(axis) + 1)));
    if (doublings > 3 || (is_reordered && wanted.kind == Kind::permute)) return std::nullopt;
    total += doublings + (is_reordered ? 1 : 0);
  }
  return total;
}

}  // namespace kerf::transpose

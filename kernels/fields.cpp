#include "kernels/fields.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "tuner/error.hpp"

namespace kerf {
namespace {

template <class Number>
std::optional<Number> parse(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// "1.000" and "1,000" are one in some countries and a thousand in others.
bool may_group_thousands(std::string_view text) {
  const auto mark = text.find_first_of(".,");
  return mark != std::string_view::npos && mark + 4 == text.size() &&
         parse<unsigned>(text.substr(mark + 1));
}

/// A spreadsheet shows 1234567 as 1.23E+06 and saves what it shows.
bool may_be_rounded(std::string_view text) {
  return text.find_first_of(".,") != std::string_view::npos &&
         text.find("e+") != std::string_view::npos;
}

std::optional<double> parse_decimal(std::string text) {
  std::replace(text.begin(), text.end(), ',', '.');
  const auto number = parse<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

FieldReader::FieldReader(const Fields& fields, std::span<const std::string_view> keys)
    : fields_(fields) {
  for (const auto& [key, text] : fields) {
    if (std::find(keys.begin(), keys.end(), key) != keys.end()) continue;
    const auto meant = similar_key(key, keys);
    throw InputError(fmt::format("unknown key '{}'{}; the keys are {}", key,
                                 meant ? fmt::format(" (did you mean '{}'?)", *meant) : "",
                                 fmt::join(keys, ", ")));
  }
}

std::optional<std::string> FieldReader::word(const std::string& key) const {
  const auto found = fields_.find(key);
  if (found == fields_.end()) return std::nullopt;
  return lower_case(found->second);
}

std::int64_t FieldReader::size(const std::string& key,
                               std::optional<std::int64_t> if_absent) const {
  const auto text = word(key);
  if (!text && if_absent) return *if_absent;
  if (!text) throw InputError(fmt::format("'{}' is missing", key));
  if (const auto whole = parse<std::int64_t>(*text); whole && *whole >= 0) return *whole;
  if (may_group_thousands(*text)) refuse(key, "is ambiguous; write it with digits only");
  if (may_be_rounded(*text)) refuse(key, "may have been rounded; write all its digits");
  const auto number = parse_decimal(*text);
  if (!number || *number != std::floor(*number)) refuse(key, "is not a whole number");
  if (*number < 0) refuse(key, "is negative");
  if (*number > 0x1p53) refuse(key, "is too large for any memory");
  return static_cast<std::int64_t>(*number);
}

double FieldReader::number(const std::string& key, double if_absent) const {
  const auto text = word(key);
  if (!text) return if_absent;
  const auto number = parse_decimal(*text);
  if (!number) refuse(key, "is not a number");
  return *number;
}

bool FieldReader::flag(const std::string& key) const {
  const std::string text = word(key).value_or("false");
  if (text == "true" || text == "yes" || text == "1") return true;
  if (text == "false" || text == "no" || text == "0") return false;
  refuse(key, "is neither true nor false");
}

Scalar FieldReader::scalar(const std::string& key, Scalar if_absent) const {
  const auto text = word(key);
  if (!text) return if_absent;
  const auto scalar = scalar_named(*text);
  if (!scalar) refuse(key, "is not one of f64, f32, f16, bf16, c64, c128");
  return *scalar;
}

void FieldReader::refuse(const std::string& key, std::string_view cause) const {
  constexpr std::size_t most_quoted = 80;
  throw InputError(fmt::format("{}={} {}", key, fields_.at(key).substr(0, most_quoted), cause));
}

std::string_view trimmed(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\n", "\r", "\xC2\xA0"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

void add_pairs(Fields& fields, std::string_view text, const std::string& origin) {
  while (!text.empty()) {
    const std::string_view pair = trimmed(text.substr(0, text.find(',')));
    text.remove_prefix(std::min(text.find(','), text.size() - 1) + 1);
    if (pair.empty()) continue;
    const auto equals = pair.find('=');
    if (equals == std::string_view::npos) {
      throw InputError(fmt::format("{}: '{}' is not key=value", origin, pair));
    }
    const std::string key = lower_case(trimmed(pair.substr(0, equals)));
    if (!fields.emplace(key, trimmed(pair.substr(equals + 1))).second) {
      throw InputError(fmt::format("{}: '{}' is given twice", origin, key));
    }
  }
}

Fields inline_fields(std::string_view text, const std::string& origin) {
  const auto colon = text.find(':');
  Fields fields{{"family", std::string(trimmed(text.substr(0, colon)))}};
  add_pairs(fields, text.substr(colon + 1), origin);
  return fields;
}

std::string inline_text(std::string_view family, std::span<const std::string_view> keys,
                        const ProblemKey& problem) {
  std::vector<std::string> pairs;
  for (const std::string_view key : keys) {
    const auto found = problem.find(std::string(key));
    if (found != problem.end()) pairs.push_back(fmt::format("{}={}", key, to_text(found->second)));
  }
  return fmt::format("{}:{}", family, fmt::join(pairs, ","));
}

std::optional<Fields> fields_of(const ProblemKey& problem, std::string_view family) {
  Fields fields;
  for (const auto& [name, value] : problem) fields.emplace_hint(fields.end(), name, to_text(value));
  const auto named = fields.extract("family");
  return named && named.mapped() == family ? std::optional(std::move(fields)) : std::nullopt;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::optional<Scalar> scalar_named(std::string_view name) {
  // "float" is left out: it means f32 in C and f64 in Python.
  static const std::map<std::string_view, Scalar> other_names{
      {"double", Scalar::f64},    {"fp64", Scalar::f64},      {"float64", Scalar::f64},
      {"single", Scalar::f32},    {"fp32", Scalar::f32},      {"float32", Scalar::f32},
      {"half", Scalar::f16},      {"fp16", Scalar::f16},      {"float16", Scalar::f16},
      {"bfloat16", Scalar::bf16}, {"complex64", Scalar::c64}, {"complex128", Scalar::c128}};
  for (const Scalar scalar : all_scalars) {
    if (name == to_text(scalar)) return scalar;
  }
  const auto found = other_names.find(name);
  return found == other_names.end() ? std::nullopt : std::optional(found->second);
}

bool names_f8(std::string_view name) {
  return name == "f8" || name == "fp8" || name == "e4m3" || name == "float8_e4m3fn";
}

std::optional<std::string_view> similar_key(std::string_view word,
                                            std::span<const std::string_view> keys) {
  std::optional<std::string_view> best;
  std::size_t best_distance = std::string_view::npos;
  for (const std::string_view key : keys) {
    // Every short word is close to a one-letter key.
    if (key.size() < 3 || word.size() > 64) continue;
    const std::size_t distance = edit_distance(word, key);
    const bool is_similar = distance <= (key.size() > 4 ? 2 : 1) ||
                            std::is_permutation(word.begin(), word.end(), key.begin(), key.end()) ||
                            (key.size() > 3 && word.find(key) != std::string_view::npos);
    if (is_similar && distance < best_distance) {
      best = key;
      best_distance = distance;
    }
  }
  return best;
}

}  // namespace kerf

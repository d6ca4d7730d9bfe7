#include "kernels/sparse/input/entry_lines.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "tuner/error.hpp"

namespace kerf::sparse {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }
bool ends_word(char letter) { return is_blank(letter) || letter == '\n'; }

/// The text ends with a line end, so no scan checks for the end of the text.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : at_(text.data()), end_(at_ + text.size()) {}

  [[nodiscard]] bool is_done() const { return at_ == end_; }

  /// The next letter that is not blank.
  char peek() {
    while (is_blank(*at_)) ++at_;
    return *at_;
  }

  void skip_line() { at_ = static_cast<const char*>(std::memchr(at_, '\n', end_ - at_)) + 1; }

  void end_line() {
    if (peek() != '\n') refuse("is more than this kind of matrix has on a line");
    ++at_;
  }

  /// From 1 to `size` in the file, and from 0 in the result.
  std::int32_t index(std::int64_t size, const char* name) {
    require_word(name);
    auto [digit, number] = leading_digits();
    for (; *digit >= '0' && *digit <= '9' && number <= size; ++digit)
      number = 10 * number + (*digit - '0');
    if (!ends_word(*digit) || number < 1 || number > size) refuse_index(name, size);
    at_ = digit;
    return static_cast<std::int32_t>(number - 1);
  }

  double value() {
    require_word("value");
    double number = 0;
    const auto [stop, error] = fast_float::from_chars(at_, end_, number);
    if (error != std::errc{} || !ends_word(*stop) || std::isinf(number)) return unusual_value();
    at_ = stop;
    return number;
  }

 private:
  /// Up to seven digits at once. A loop would mispredict its end whenever their number changes.
  [[nodiscard]] std::pair<const char*, std::int64_t> leading_digits() const {
    if (end_ - at_ < 8 || std::endian::native != std::endian::little) return {at_, 0};
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, at_, 8);
    bytes ^= 0x3030303030303030U;
    const std::uint64_t others = ((bytes + 0x0606060606060606U) | bytes) & 0xF0F0F0F0F0F0F0F0U;
    const int count = std::countr_zero(others | std::uint64_t{1} << 63) / 8;
    bytes = bytes << 8 << (56 - 8 * count);
    bytes = (bytes * 10 + (bytes >> 8)) & 0x00FF00FF00FF00FFU;
    bytes = (bytes * 100 + (bytes >> 16)) & 0x0000FFFF0000FFFFU;
    return {at_ + count, (bytes * 10000 + (bytes >> 32)) & 0xFFFFFFFFU};
  }

  [[noreturn]] __attribute__((noinline)) void refuse_index(const char* name,
                                                           std::int64_t size) const {
    refuse(fmt::format("is not a {} from 1 to {}", name, size));
  }

  [[nodiscard]] std::string word() const { return {at_, std::find_if(at_, end_, ends_word)}; }

  [[noreturn]] __attribute__((noinline)) static void refuse_end(const char* name) {
    throw InputError(fmt::format("the line ends before its {}", name));
  }

  void require_word(const char* name) {
    if (peek() == '\n') refuse_end(name);
  }

  /// A plus sign, Fortran's exponent letter, or a value too small for a double.
  __attribute__((noinline)) double unusual_value() {
    std::string text = word();
    std::replace_if(
        text.begin(), text.end(), [](char c) { return c == 'D' || c == 'd'; }, 'e');
    char* stop = nullptr;
    const double number = std::strtod(text.c_str(), &stop);
    if (stop != text.c_str() + text.size() || text.find_first_of("xX") != std::string::npos) {
      refuse(*stop == ',' ? "is not a number; write a decimal point" : "is not a number");
    }
    if (std::isinf(number)) refuse("is too large for a double");
    at_ += text.size();
    return number;
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(fmt::format("'{:.40}' {}", word(), cause));
  }

  const char* at_;
  const char* end_;
};

}  // namespace

__attribute__((flatten)) EntryLines parse_entries(std::string_view text, const Header& header,
                                                  std::int64_t most) {
  EntryLines parsed;
  auto& [places, values] = parsed.triplets;
  const std::string_view sample = text.substr(0, 1 << 14);
  const std::size_t expected = (1 + std::count(sample.begin(), sample.end(), '\n')) *
                               (1 + text.size() * 9 / 8 / (sample.size() + 1));
  places.reserve(expected);
  values.reserve(expected * header.values_per_entry);
  try {
    for (Cursor cursor(text); !cursor.is_done(); ++parsed.lines) {
      if (cursor.peek() == '\n' || cursor.peek() == '%') {
        cursor.skip_line();
        continue;
      }
      if (parsed.entries++ == most) {
        throw InputError(
            fmt::format("more than the {} entries that the header declares", header.entries));
      }
      if (!header.is_array) {
        const std::int32_t row = cursor.index(header.rows, "row");
        const std::int32_t column = cursor.index(header.cols, "column");
        places.push_back({row, column});
        parsed.has_upper |= row < column;
        parsed.has_lower |= row > column;
      }
      for (int i = 0; i < header.values_per_entry; ++i) values.push_back(cursor.value());
      cursor.end_line();
    }
  } catch (const InputError& error) {
    parsed.fault = error.what();
  }
  return parsed;
}

}  // namespace kerf::sparse

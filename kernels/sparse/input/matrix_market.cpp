#include "kernels/sparse/input/matrix_market.hpp"

#include <fmt/format.h>

#include <charconv>
#include <deque>
#include <future>
#include <map>
#include <sstream>

#include "kernels/fields.hpp"
#include "kernels/runtime/host.hpp"
#include "kernels/sparse/input/entry_lines.hpp"
#include "kernels/sparse/input/text_blocks.hpp"
#include "tuner/error.hpp"

namespace kerf::sparse {
namespace {

using Words = std::vector<std::string>;

// Rows take memory whether or not the file has entries for them.
constexpr std::int64_t most_spare_rows = 1 << 24;
constexpr std::int64_t most_rows_per_entry = 16;

template <class Meaning>
Meaning meaning_of(const std::string& word, const std::map<std::string, Meaning>& meanings) {
  if (meanings.contains(word)) return meanings.at(word);
  std::string known;
  for (const auto& [name, meaning] : meanings) known += (known.empty() ? "" : ", ") + name;
  throw InputError(fmt::format("the banner has '{:.40}' where it needs one of: {}", word, known));
}

Header header_of(const Words& banner) {
  if (banner.empty() || !banner[0].ends_with("%matrixmarket")) {
    throw InputError("not a Matrix Market file: it does not start with %%MatrixMarket");
  }
  if (banner.size() != 5)
    throw InputError("the banner needs four words: object, format, field and symmetry");
  meaning_of<bool>(banner[1], {{"matrix", true}});
  Header header;
  header.is_array = meaning_of<bool>(banner[2], {{"coordinate", false}, {"array", true}});
  header.values_per_entry = meaning_of<int>(
      banner[3], {{"pattern", 0}, {"real", 1}, {"double", 1}, {"integer", 1}, {"complex", 2}});
  header.symmetry = meaning_of<Symmetry>(banner[4], {{"general", Symmetry::general},
                                                     {"symmetric", Symmetry::symmetric},
                                                     {"skew-symmetric", Symmetry::skew},
                                                     {"hermitian", Symmetry::hermitian}});
  if (header.is_array && header.values_per_entry == 0)
    throw InputError("an array cannot be a pattern");
  return header;
}

void read_sizes(const Words& words, Header& header) {
  if (words.size() != (header.is_array ? 2 : 3)) {
    throw InputError(header.is_array ? "the size line needs rows and columns"
                                     : "the size line needs rows, columns and entries");
  }
  const auto size = [](const std::string& word, std::int64_t limit) {
    std::int64_t number = -1;
    const char* end = word.data() + word.size();
    if (std::from_chars(word.data(), end, number).ptr != end || number < 0 || number > limit) {
      throw InputError(fmt::format("'{:.40}' is not a size from 0 to {}", word, limit));
    }
    return number;
  };
  header.rows = size(words[0], most_rows);
  header.cols = size(words[1], most_rows);
  const bool is_general = header.symmetry == Symmetry::general;
  if (!is_general && header.rows != header.cols)
    throw InputError("only a square matrix has a symmetry");
  const std::int64_t triangle =
      header.rows * (header.rows + (header.symmetry == Symmetry::skew ? -1 : 1)) / 2;
  header.entries = !header.is_array ? size(words[2], std::int64_t{1} << 48)
                   : is_general     ? header.rows * header.cols
                                    : triangle;
  if (header.rows > most_spare_rows + most_rows_per_entry * header.entries) {
    throw InputError(
        fmt::format("{} rows are past the limit of 2^24, plus 16 for each entry", header.rows));
  }
}

class Reader {
 public:
  explicit Reader(const std::string& path) : path_(path), blocks_(path) {}

  Matrix read() {
    try {
      read_header();
      read_entries();
    } catch (const InputError& error) {
      throw InputError(
          fmt::format("{}:{}: {}", path_, std::max<std::int64_t>(line_, 1), error.what()));
    }
    return assemble(header_, parts_);
  }

 private:
  struct Pending {
    std::unique_ptr<std::string> text;
    std::future<EntryLines> parsed;
  };

  /// Of the next line that has any, in lower case. None at the end of the file.
  Words next_words() {
    for (Words words;;) {
      if (used_ == block_.size()) {
        block_ = blocks_.next();
        used_ = line_ == 0 && block_.starts_with("\xEF\xBB\xBF") ? 3 : 0;
      }
      if (block_.empty()) return words;
      const std::size_t end = block_.find('\n', used_) + 1;
      std::istringstream line(lower_case(std::string_view(block_).substr(used_, end - used_)));
      used_ = end;
      ++line_;
      for (std::string word; line >> word;) words.push_back(word);
      if (!words.empty()) return words;
    }
  }

  void read_header() {
    header_ = header_of(next_words());
    Words words = next_words();
    while (!words.empty() && words[0].starts_with('%')) words = next_words();
    read_sizes(words, header_);
    next_place_.row = first_row_of(0);
  }

  /// This thread decompresses, while others parse.
  void read_entries() {
    std::deque<Pending> pending;
    std::string text = block_.substr(used_);
    do {
      auto held = std::make_unique<std::string>(std::move(text));
      auto parsed = std::async(std::launch::async, parse_entries, std::string_view(*held), header_,
                               header_.entries);
      pending.push_back({std::move(held), std::move(parsed)});
      text = blocks_.next();
      for (; std::ssize(pending) > (text.empty() ? 0 : 2 * usable_cores()); pending.pop_front()) {
        take(pending.front());
      }
    } while (!text.empty());
    if (entries_ < header_.entries) {
      throw InputError(
          fmt::format("the file ends after {} of the {} entries that its header declares", entries_,
                      header_.entries));
    }
    if (header_.symmetry != Symmetry::general && has_upper_ && has_lower_) {
      throw InputError(
          "the banner declares a symmetry, but the file has entries on both sides of the diagonal");
    }
  }

  void take(Pending& block) {
    EntryLines lines = block.parsed.get();
    const std::int64_t left = header_.entries - entries_;
    if (lines.entries > left)
      lines = parse_entries(*block.text, header_, left);  // To find the line.
    line_ += lines.lines + (lines.fault.empty() ? 0 : 1);
    if (!lines.fault.empty()) throw InputError(lines.fault);
    entries_ += lines.entries;
    has_upper_ |= lines.has_upper;
    has_lower_ |= lines.has_lower;
    parts_.push_back(header_.is_array ? non_zeros_of(lines.triplets.values)
                                      : std::move(lines.triplets));
  }

  [[nodiscard]] std::int32_t first_row_of(std::int32_t column) const {
    if (header_.symmetry == Symmetry::general) return 0;
    return header_.symmetry == Symmetry::skew ? column + 1 : column;
  }

  /// An array lists its columns in turn, or their parts below the diagonal.
  Triplets non_zeros_of(const std::vector<double>& values) {
    Triplets kept;
    const int width = header_.values_per_entry;
    for (auto value = values.begin(); value != values.end(); value += width) {
      if (value[0] != 0 || value[width - 1] != 0) {
        kept.places.push_back(next_place_);
        kept.values.insert(kept.values.end(), value, value + width);
      }
      if (++next_place_.row == header_.rows) next_place_.row = first_row_of(++next_place_.column);
    }
    return kept;
  }

  std::string path_;
  TextBlocks blocks_;
  std::string block_;
  std::size_t used_ = 0;
  std::int64_t line_ = 0, entries_ = 0;
  Header header_;
  Coordinate next_place_{};
  bool has_upper_ = false, has_lower_ = false;
  std::vector<Triplets> parts_;
};

}  // namespace

Matrix read_matrix_market(const std::string& path) { return Reader(path).read(); }

}  // namespace kerf::sparse

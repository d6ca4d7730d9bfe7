#include "bench/shape_list.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bench/csv.hpp"
#include "bench/text.hpp"
#include "tuner/error.hpp"
#include "tuner/files.hpp"

namespace kerf::bench {
namespace {

constexpr std::size_t list_limit_mib = 64;
constexpr std::size_t most_rows = 1000000;
constexpr std::size_t latest_header_line = 1000;

const std::vector<std::string_view>& all_keys() {
  static const auto keys = [] {
    std::vector<std::string_view> all{"family"};
    for (const Family& family : families()) {
      all.insert(all.end(), family.keys.begin(), family.keys.end());
    }
    return all;
  }();
  return keys;
}

/// "Trans A", "transA" and NumPy's "# trans_a" are all one heading.
std::string squeezed(std::string_view heading) {
  std::string letters = lower_case(heading);
  std::erase_if(letters, [](char letter) { return std::string_view(" _-#").find(letter) < 4; });
  return letters;
}

std::optional<std::string_view> key_headed(std::string_view heading) {
  const std::string wanted = squeezed(heading);
  for (const std::string_view key : all_keys()) {
    if (squeezed(key) == wanted) return key;
  }
  return std::nullopt;
}

struct Header {
  Row row;
  char separator = ',';
  std::ptrdiff_t keys = 0;
};

/// The row that names most keys, under the separator that finds most.
Header find_header(std::string_view text) {
  Header best;
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    // A title could pass for a header separated by spaces.
    if (separator == ' ' && best.keys > 1) break;
    for_each_row(text, separator, [&](const Row& row) {
      const auto keys = std::count_if(row.cells.begin(), row.cells.end(), key_headed);
      const bool is_header = keys >= (separator == ' ' ? 2 : 1) || keys == std::ssize(row.cells);
      if (is_header && keys > best.keys) best = {row, separator, keys};
      // A title may mention keys too, so go on to where the data starts.
      const bool is_data = best.keys > 0 && keys == 0 && row.cells.size() >= best.row.cells.size();
      return !is_data && row.line < latest_header_line;
    });
  }
  return best;
}

class Columns {
 public:
  Columns(const std::filesystem::path& path, Row header, const Fields& defaults)
      : path_(path.string()), header_(std::move(header)), defaults_(defaults) {
    for (const std::string& heading : header_.cells) {
      const auto key = key_headed(heading);
      if (key && std::find(keys_.begin(), keys_.end(), *key) != keys_.end()) {
        refuse(header_, fmt::format("two columns are '{}'", *key));
      }
      if (!key) check_unknown(heading);
      keys_.push_back(key.value_or(""));
      if (key) needed_cells_ = keys_.size();
    }
  }

  /// Comments, and the header again where files were joined.
  [[nodiscard]] bool is_passed_over(const Row& row) const {
    const bool is_comment = row.cells.front().starts_with('#') &&
                            (!keys_.front().empty() || row.cells.size() != keys_.size());
    return row.line <= header_.line || is_comment || row.cells == header_.cells;
  }

  [[nodiscard]] Record record_of(const Row& row) const {
    std::size_t filled = row.cells.size();
    while (row.cells[filled - 1].empty()) --filled;
    if (filled > keys_.size() || row.cells.size() < needed_cells_) {
      refuse(row, fmt::format("{} cells, but the header on line {} has {}", row.cells.size(),
                              header_.line, keys_.size()));
    }
    Record record{{}, "", fmt::format("{}:{}", path_, row.line)};
    bool may_hold_type = false;
    for (std::size_t column = 0; column < std::min(row.cells.size(), keys_.size()); ++column) {
      const std::string& cell = row.cells[column];
      const std::string_view key = keys_[column];
      if (!key.empty() && !cell.empty()) record.fields.emplace(key, cell);
      if (key.empty() && is_label(header_.cells[column])) {
        if (record.label.empty()) record.label = cell;
      } else if (key == "type" || scalar_named(lower_case(cell)) || names_f8(lower_case(cell))) {
        may_hold_type = true;
      }
    }
    // A list's matrices are looked for beside it first.
    if (const auto matrix = record.fields.find("matrix"); matrix != record.fields.end()) {
      const auto beside = std::filesystem::path(path_).parent_path() / matrix->second;
      if (std::error_code ignored; exists(beside, ignored)) matrix->second = beside.string();
    }
    // Merged cells, or a column headed "precision": the default would be a silent misreading.
    if (may_hold_type && !record.fields.contains("type") && !defaults_.contains("type")) {
      refuse(row, "the type is unclear; give it in a column 'type', or with --set type=...");
    }
    return record;
  }

 private:
  static bool is_label(std::string_view heading) {
    const std::string word = squeezed(heading);
    return word == "set" || word == "label" || word == "name";
  }

  /// Passing over a mistyped key would tune other problems than were meant.
  void check_unknown(const std::string& heading) const {
    if (heading.empty() || heading.starts_with('#') || is_label(heading)) return;
    if (const auto meant = similar_key(lower_case(heading), all_keys())) {
      refuse(header_, fmt::format("unknown column '{}'; head it '{}', or '#{}' to pass it over",
                                  heading, *meant, heading));
    }
    fmt::print(stderr, "kerf: {}:{}: passing over column '{}'\n", path_, header_.line,
               printable(heading));
  }

  [[noreturn]] void refuse(const Row& row, std::string_view cause) const {
    throw InputError(fmt::format("{}:{}: {}", path_, row.line, cause));
  }

  std::string path_;
  Row header_;
  const Fields& defaults_;
  std::vector<std::string_view> keys_;  ///< Empty for a column that is no key.
  std::size_t needed_cells_ = 0;
};

}  // namespace

std::vector<Record> read_shape_list(const std::filesystem::path& path, const Fields& defaults) {
  const std::string content = read_file(path, list_limit_mib);
  std::string_view text = content;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.find('\0') != std::string_view::npos) {
    throw InputError(path.string() + ":1: not UTF-8 text; save the list as CSV in UTF-8");
  }
  const Header header = find_header(text);
  if (header.keys == 0) {
    throw InputError(path.string() + ":1: no header row names a problem's keys, as m,n,k does");
  }

  const Columns columns(path, header.row, defaults);
  std::vector<Record> records;
  const std::size_t unclosed = for_each_row(text, header.separator, [&](const Row& row) {
    if (!columns.is_passed_over(row)) records.push_back(columns.record_of(row));
    return records.size() <= most_rows;
  });
  if (records.size() > most_rows) {
    throw InputError(fmt::format("{}: more than the limit of {} rows", path.string(), most_rows));
  }
  if (unclosed != 0) {
    throw InputError(fmt::format("{}:{}: a quotation is never closed", path.string(), unclosed));
  }
  return records;
}

}  // namespace kerf::bench

#include "bench/csv.hpp"

#include <csv.h>

#include <algorithm>
#include <memory>

#include "bench/text.hpp"

namespace kerf::bench {
namespace {

struct Collector {
  Row row;
  bool is_complete = false;

  static void add_cell(void* data, std::size_t size, void* self) {
    static_cast<Collector*>(self)->row.cells.emplace_back(
        trimmed({static_cast<const char*>(data), size}));
  }

  static void end_row(int /*terminator*/, void* self) {
    static_cast<Collector*>(self)->is_complete = true;
  }
};

/// Takes a line off the text, whichever of LF, CRLF and CR ends it.
std::string take_line(std::string_view& text) {
  const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
  std::string line = std::string(text.substr(0, end)) + '\n';
  text.remove_prefix(std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size()));
  return line;
}

}  // namespace

std::size_t for_each_row(std::string_view text, char separator,
                         const std::function<bool(const Row&)>& take) {
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, &csv_free);
  csv_set_delim(&parser, separator);

  // Fed line by line, since libcsv does not count lines.
  Collector collector;
  std::size_t number = 1;
  for (; !text.empty(); ++number) {
    const std::string line = take_line(text);
    csv_parse(&parser, line.data(), line.size(), Collector::add_cell, Collector::end_row,
              &collector);
    if (!collector.is_complete) continue;
    auto& cells = collector.row.cells;
    if (separator == ' ') std::erase(cells, "");
    const bool is_blank = std::all_of(cells.begin(), cells.end(), std::mem_fn(&std::string::empty));
    if (!is_blank && !take(collector.row)) return 0;
    collector = {{{}, number + 1}};
  }
  return collector.row.line < number ? collector.row.line : 0;
}

std::string csv_line(const std::vector<std::string>& cells) {
  std::string line;
  for (const std::string& cell : cells) {
    const auto text = std::string(cell.find_first_of("=+-@") == 0 ? 1 : 0, '\'') + printable(cell);
    std::string quoted(2 * text.size() + 2, '\0');
    quoted.resize(csv_write(quoted.data(), quoted.size(), text.data(), text.size()));
    line.append(line.empty() ? "" : ",").append(quoted);
  }
  return line;
}

}  // namespace kerf::bench

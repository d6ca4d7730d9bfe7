// Other people's results, as tables that can be compared and never dispatch a plan.

#include <fmt/format.h>

#include <algorithm>

#include "bench/calls/call.hpp"
#include "bench/calls/log.hpp"
#include "bench/commands.hpp"
#include "bench/csv.hpp"
#include "bench/text.hpp"
#include "tuner/error.hpp"
#include "tuner/files.hpp"
#include "tuner/json.hpp"

namespace kerf::bench {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t import_limit_mib = 256;
// A format whose result is further than this from Ginkgo's reference computed something else.
constexpr double largest_error = 1e-6;

struct Import {
  std::vector<Entry> entries;
  std::size_t left_out = 0;

  void leave_out(const std::string& origin, const std::string& cause) {
    fmt::print(stderr, "kerf: {}: left out: {}\n", printable(origin), printable(cause));
    ++left_out;
  }
};

std::vector<std::string> cells_in(std::string_view line) {
  std::vector<std::string> cells;
  const std::size_t mark = line.find_first_of(",;\t|");
  for_each_row(line, mark == line.npos ? ' ' : line[mark], [&](const Row& row) {
    cells = row.cells;
    return false;
  });
  return cells;
}

Entry tunableop_entry(Fields fields, const std::vector<std::string>& cells) {
  std::string time(cells.size() < 4 ? "" : cells[3]);
  std::replace(time.begin(), time.end(), ',', '.');
  char* end = nullptr;
  const double milliseconds = std::strtod(time.c_str(), &end);
  if (*end != '\0' || !std::isfinite(milliseconds) || milliseconds <= 0)
    throw Unrepresentable("it has no finite time");
  fields.erase("family");
  const auto task = family_named("gemm").parse(fields);
  Entry entry{task->key(), {}, {cells[2], {}}, 1e3 * milliseconds};
  if (cells[2] == "Default") entry.baseline_us = entry.time_us;
  entry.flops = task->cost().flops;
  entry.bytes = task->cost().bytes;
  return entry;
}

void read_tunableop(const fs::path& path, const std::string& text, Import& import) {
  Provenance facts{
      {"method",
       std::string("PyTorch TunableOp: the mean of calls in a row, for its fastest solution")}};
  DeviceModel device;
  const std::size_t first = import.entries.size();
  for_each_line(text, [&](std::string_view line, std::size_t number) {
    const std::vector<std::string> cells = cells_in(line);
    const std::string origin = fmt::format("{}:{}", path.string(), number);
    if (cells.size() >= 3 && lower_case(cells[0]) == "validator") {
      const std::string name = lower_case(cells[1]);
      facts[name] = cells[2];
      if (name == "gcn_arch_name") device.name = cells[2].substr(0, cells[2].find(':'));
    }
    try {
      if (const auto call = tunableop_call(line))
        import.entries.push_back(tunableop_entry(*call, cells));
    } catch (const std::runtime_error& cause) {
      import.leave_out(origin, cause.what());
    }
  });
  for (Entry& entry : std::span(import.entries).subspan(first)) {
    entry.device = device;
    entry.imported = facts;
  }
}

Entry ginkgo_entry(const Json& result) {
  const Json& size = result.contains("rows") ? result : result.at("problem");
  const Json& problem = result.value("problem", Json::object());
  const auto nnz = size.at("nonzeros").get<std::int64_t>();
  Entry entry{{{"family", std::string("spmv")},
               {"type", std::string("f64")},
               {"matrix", problem.contains("name") ? problem["name"].get<std::string>()
                                                   : result.at("filename").get<std::string>()},
               {"rows", size.at("rows").get<std::int64_t>()},
               {"cols", size.at("cols").get<std::int64_t>()},
               {"nnz", nnz}}};
  for (const auto& [format, run] : result.at("spmv").get_ref<const Json::object_t&>()) {
    const Json error = run.value("max_relative_norm2", Json(0));
    if (!run.value("completed", false) || !error.is_number() || error > largest_error ||
        run.at("time") <= 0)
      continue;
    const double time_us = 1e6 * run.at("time").get<double>();
    entry.best_of_variant.push_back({{format, {}}, time_us});
    if (format == "hipsparse_csr" || format == "cusparse_csr") entry.baseline_us = time_us;
  }
  if (entry.best_of_variant.empty()) throw Unrepresentable("no format completed");
  std::ranges::stable_sort(entry.best_of_variant, {}, &VariantBest::time_us);
  entry.winner = entry.best_of_variant.front().candidate;
  entry.time_us = entry.best_of_variant.front().time_us;
  entry.cache = "warm";
  entry.flops = 2 * static_cast<double>(nnz);
  entry.bytes =
      8 * (static_cast<double>(nnz) + size["rows"].get<double>() + size["cols"].get<double>());
  entry.imported["method"] =
      std::string("Ginkgo's SpMV benchmark: the mean of calls in a row, for its fastest format");
  return entry;
}

void read_ginkgo(const fs::path& path, Import& import) {
  const Json all = read_json(path, import_limit_mib);
  std::size_t number = 0;
  for (const Json& result : all.is_array() ? all : Json::array({all})) {
    const std::string origin = fmt::format("{}: result {}", path.string(), ++number);
    try {
      import.entries.push_back(ginkgo_entry(result));
    } catch (const Unrepresentable& cause) {
      import.leave_out(origin, cause.what());
    } catch (const Json::exception& error) {
      throw InputError(origin + ": not of Ginkgo's SpMV benchmark: " + cause_of(error));
    }
  }
}

void import_file(const fs::path& path, const Arguments& arguments, Import& import) {
  const std::string text = read_file(path, import_limit_mib);
  const std::size_t first = import.entries.size();
  const bool is_json =
      !text.empty() && text.find_first_of("[{") == text.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  is_json ? read_ginkgo(path, import) : read_tunableop(path, text, import);
  for (Entry& entry : std::span(import.entries).subspan(first)) {
    if (!arguments.device.empty()) entry.device.name = arguments.device;
    // Ginkgo's files do not name the device; its published ones are in a folder that does.
    if (entry.device.name.empty()) entry.device.name = fs::absolute(path).parent_path().filename();
    entry.imported["source"] =
        arguments.source.empty() ? path.filename().string() : arguments.source;
    if (!arguments.date.empty()) entry.imported["date"] = arguments.date;
  }
}

}  // namespace

int import_results(const Arguments& arguments) {
  Import import;
  for (const fs::path source : arguments.files) {
    auto files = is_directory(source) ? files_oldest_first(source, ".json") : std::vector{source};
    std::ranges::sort(files);
    for (const fs::path& file : files) import_file(file, arguments, import);
  }
  if (import.entries.empty())
    throw InputError(arguments.files.front() + ": holds no TunableOp or Ginkgo result with a time");
  const Table before = fs::exists(arguments.table) ? Table::load(arguments.table) : Table();
  for (const Entry& entry : import.entries) {
    const Entry* held = before.find(entry.problem, entry.device);
    if (held != nullptr && held->imported.empty())
      throw InputError(arguments.table + ": holds kerf's own entries for " + entry.device.name);
  }
  update_table(arguments.table, {import.entries});
  const std::string& device = import.entries.front().device.name;
  if (arguments.json) {
    print_json(
        {{"entries", import.entries.size()}, {"left_out", import.left_out}, {"device", device}});
  } else {
    fmt::print("{} results for {} imported, {} left out\n", import.entries.size(),
               printable(device), import.left_out);
  }
  return done;
}

}  // namespace kerf::bench

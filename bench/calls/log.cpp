#include "bench/calls/log.hpp"

#include <fmt/format.h>

#include <charconv>

#include "bench/calls/call.hpp"
#include "bench/text.hpp"
#include "tuner/error.hpp"
#include "tuner/files.hpp"

namespace kerf::bench {
namespace {

constexpr std::size_t log_limit_mib = 4096;

/// Removes the count that `uniq -c` puts in front.
std::int64_t take_count(std::string_view& line) {
  std::int64_t count = 0;
  const auto [end, error] = std::from_chars(line.data(), line.data() + line.size(), count);
  const std::string_view rest = line.substr(end - line.data());
  if (error != std::errc{} || count < 1 || count > 1e15 || rest.find_first_of(" \t") != 0) return 1;
  line = trimmed(rest);
  return count;
}

std::optional<Fields> call_in(std::string_view line, const std::string& origin) {
  for (const auto reader : {cublaslt_call, rocm_bench_call}) {
    if (auto fields = reader(line)) return fields;
  }
  for (const Family& family : families()) {
    if (line.starts_with(std::string(family.name) + ":") && line.find('=') != line.npos)
      return inline_fields(line, origin);
  }
  return tunableop_call(line);
}

/// A library's own checks are looser than kerf's, and one odd call should not stop the rest.
void require_valid(Fields fields) {
  if (!fields.contains("trans_a") || fields.extract("family").mapped() != "gemm") return;
  try {
    fields.erase("calls");
    family_named("gemm").parse(fields);
  } catch (const InputError& error) {
    throw Unrepresentable(error.what());
  }
}

}  // namespace

void for_each_line(std::string_view text,
                   const std::function<void(std::string_view, std::size_t)>& take) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const char end = text.find('\n') == text.npos ? '\r' : '\n';
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find(end));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (!trimmed(line).empty()) take(trimmed(line), number);
  }
}

std::optional<std::vector<Record>> read_call_log(const std::filesystem::path& path,
                                                 Omissions& omissions) {
  std::vector<Record> records;
  std::map<Fields, std::size_t> places;
  std::vector<std::int64_t> counts;
  Omissions own;
  for_each_line(read_file(path, log_limit_mib), [&](std::string_view line, std::size_t number) {
    const std::string origin = fmt::format("{}:{}", path.string(), number);
    const std::int64_t count = take_count(line);
    try {
      const auto fields = call_in(line, origin);
      if (!fields) return void(++own.other_lines);
      if (!places.contains(*fields)) {
        if (!line.starts_with("gemm:")) require_valid(*fields);
        places[*fields] = records.size();
        records.push_back({*fields, "", origin});
        counts.push_back(0);
      }
      counts[places[*fields]] += count;
    } catch (const Unrepresentable& cause) {
      own.calls.try_emplace(cause.what(), LeftOut{origin}).first->second.count += count;
    }
  });
  if (records.empty() && own.calls.empty()) return std::nullopt;
  for (std::size_t i = 0; i < records.size(); ++i)
    records[i].repeats = static_cast<double>(counts[i]);
  if (own.other_lines > 0)
    fmt::print(stderr, "kerf: {}: passing over {} lines that are no calls\n", path.string(),
               own.other_lines);
  for (const auto& [cause, calls] : own.calls) {
    fmt::print(stderr,
               "kerf: {}: leaving out {} calls like this, which kerf cannot represent: {}\n",
               calls.first_origin, calls.count, printable(cause));
    omissions.calls.try_emplace(cause, LeftOut{calls.first_origin}).first->second.count +=
        calls.count;
  }
  omissions.other_lines += own.other_lines;
  return records;
}

}  // namespace kerf::bench

// Fixed probes of one node's device, and the verdict over many such records.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "bench/commands.hpp"
#include "bench/text.hpp"
#include "kernels/measure/entry.hpp"
#include "kernels/measure/roofline.hpp"
#include "kernels/runtime/pinned.hpp"
#include "kernels/runtime/session.hpp"
#include "tuner/error.hpp"
#include "tuner/json.hpp"

namespace kerf::bench {
namespace {

namespace fs = std::filesystem;

/// How far below its peers a probe may fall by chance. Links share the host with other jobs.
const std::map<std::string, double> tolerances{
    {"compute_gflops", 0.05}, {"memory_gb_s", 0.05}, {"link_gb_s", 0.08}};

Json probe() {
  const Session session;
  const Queue queue;
  Timer timer(queue, Cache::cold);
  const auto median_us = [&](const Timer::Run& run, double seconds) {
    Samples samples;
    for (const auto start = Clock::now(); samples.size() < 3 || seconds_since(start) < seconds;)
      samples.push_back(timer.sample_us(run));
    return median(samples);
  };
  const auto peak = std::move(family_named("gemm")
                                  .parse({{"m", "1"}, {"n", "1"}, {"k", "1"}, {"type", "f32"}})
                                  ->peaks(queue.device())
                                  .front()
                                  .task);
  const auto testbed = peak->testbed(queue);
  const Testbed::Run product = testbed->prepare(peak->baselines(queue).front());
  // Long enough for a device with poor cooling or a low power limit to show it.
  Json probes{{"compute_gflops",
               peak->cost().flops / median_us(product, queue.device().is_gpu ? 5 : 1) / 1e3}};
  Json record = as_json(provenance_now(queue.device()));
  record["is_correct"] = !testbed->fault_of(product);
  probes["memory_gb_s"] = Roofline(timer).copy_bytes_per_us() / 1e3;
  if (queue.device().is_gpu) {
    const Buffer target(queue, 256 << 20);
    const auto source = pinned_memory(target.bytes());
    const auto upload = [&] { queue.copy(target.data(), source.get(), target.bytes()); };
    probes["link_gb_s"] = static_cast<double>(target.bytes()) / median_us(upload, 0.5) / 1e3;
  }
  record.update({{"device", as_json(queue.device().model)}, {"probes", probes}});
  return record;
}

struct DeviceRecord {
  std::string host, uuid, date, model;
  std::map<std::string, double> probes;
  bool is_correct;
};

/// The newest of each device.
std::vector<DeviceRecord> read_records(const std::vector<std::string>& sources) {
  std::map<std::string, DeviceRecord> newest;
  for (const std::string& source : sources) {
    for (const fs::path& path : fs::is_directory(source) ? files_oldest_first(source, ".json")
                                                         : std::vector<fs::path>{source}) {
      try {
        const Json json = Json::parse(read_file(path, 1));
        const DeviceRecord record{json.at("host"),   json.at("uuid"),
                                  json.at("date"),   to_text(json.at("device")),
                                  json.at("probes"), json.at("is_correct")};
        DeviceRecord& kept =
            newest.try_emplace(record.host + " " + record.uuid, record).first->second;
        if (kept.date < record.date) kept = record;
      } catch (const Json::exception& error) {
        throw InputError(
            fmt::format("{}: not a record of kerf check: {}", path.string(), cause_of(error)));
      }
    }
  }
  std::vector<DeviceRecord> records;
  records.reserve(newest.size());
  for (auto& [name, record] : newest) records.push_back(std::move(record));
  return records;
}

/// "ok", "cannot tell", or what is wrong.
std::string verdict_on(const DeviceRecord& record,
                       const std::map<std::pair<std::string, std::string>, Norm>& norms) {
  if (!record.is_correct) return "wrong results";
  std::string verdict = "cannot tell";
  for (const auto& [name, rate] : record.probes) {
    const Norm& norm = norms.at({record.model, name});
    if (!norm.is_known() || !tolerances.contains(name)) continue;
    if (norm.is_far_below(rate, tolerances.at(name)))
      return fmt::format("slow: {} is {:.0f}% below its peers'", name,
                         100 * (1 - rate / norm.centre));
    verdict = "ok";
  }
  return verdict;
}

int judge(const Arguments& arguments) {
  const std::vector<DeviceRecord> records = read_records(arguments.files);
  if (records.empty()) throw InputError("no records of kerf check were found");
  std::map<std::pair<std::string, std::string>, std::vector<double>> rates;
  for (const DeviceRecord& record : records) {
    for (const auto& [name, rate] : record.probes) rates[{record.model, name}].push_back(rate);
  }
  std::map<std::pair<std::string, std::string>, Norm> norms;
  for (const auto& [kind, values] : rates) norms.emplace(kind, Norm(values));

  Json devices = Json::array();
  std::set<std::string> hosts;
  for (const DeviceRecord& record : records) {
    const std::string verdict = verdict_on(record, norms);
    devices.push_back({{"host", record.host}, {"uuid", record.uuid}, {"verdict", verdict}});
    if (verdict != "ok")
      fmt::print(stderr, "{}\n", printable(record.host + " " + record.uuid + ": " + verdict));
    if (verdict != "ok" && verdict != "cannot tell") hosts.insert(record.host);
  }
  const std::string list = printable(fmt::format("{}", fmt::join(hosts, ",")));
  fmt::print("{}\n",
             arguments.json ? to_text(Json{{"devices", devices}, {"exclude", list}}, 2) : list);
  return hosts.empty() ? done : finding;
}

}  // namespace

int check(const Arguments& arguments) {
  if (!arguments.files.empty()) return judge(arguments);
  const Json record = probe();
  if (!arguments.table.empty()) {
    fs::create_directories(arguments.table);
    const std::string name =
        record["host"].get<std::string>() + "-" + record["uuid"].get<std::string>() + ".json";
    write_atomically(fs::path(arguments.table) / name, to_text(record, 2) + "\n");
  }
  if (arguments.json) {
    print_json(record);
  } else {
    for (const auto& field : record.items())
      fmt::print("{:<18}{}\n", field.key(), to_text(field.value()));
  }
  return record["is_correct"] == true ? done : finding;
}

}  // namespace kerf::bench

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/commands.hpp"
#include "bench/text.hpp"
#include "kerf/config.hpp"
#include "kernels/crew.hpp"
#include "kernels/runtime/session.hpp"
#include "tuner/json.hpp"

namespace kerf::bench {
namespace {

Json describe(const Device& device) {
  Json json = as_json(device.model);
  json.update({{"index", device.index},
               {"architecture", device.architecture},
               {"uuid", device.uuid},
               {"warp_width", device.warp_width},
               {"scratch_bytes", device.scratch_bytes},
               {"cache_bytes", device.cache_bytes},
               {"memory_bytes", device.memory_bytes},
               {"can_tune", architecture_mismatch(device).empty()}});
  json.update(as_json(telemetry(device)));
  return json;
}

void print(const Device& device) {
  fmt::print("device {}: {} ({})\n", device.index, device.model.name, device.architecture);
  fmt::print("  {} compute units, warps of {}, {} of team scratch, {} of cache, {} of memory\n",
             device.model.compute_units, device.warp_width, bytes_text(device.scratch_bytes),
             bytes_text(static_cast<double>(device.cache_bytes)),
             bytes_text(static_cast<double>(device.memory_bytes)));
  std::vector<std::string> readings;
  for (const auto& [name, value] : telemetry(device))
    readings.push_back(name + " " + to_text(value));
  if (!readings.empty()) fmt::print("  {}\n", fmt::join(readings, ", "));
  const std::string mismatch = architecture_mismatch(device);
  if (!mismatch.empty()) fmt::print("  cannot tune: {}\n", mismatch);
}

}  // namespace

int devices(const Arguments& arguments) {
  std::vector<Device> all = visible_devices();
  if (!all.front().is_gpu && architecture_mismatch(all.front()).empty()) {
    // A CPU's compute units are the threads that Kokkos uses.
    const Session session;
    all = {Queue().device()};
  }
  const Json build{{"kerf", KERF_VERSION},
                   {"compiler", kernel_compiler()},
                   {"kokkos", kokkos_version()},
                   {"mpi", Crew::mpi_library()}};
  if (arguments.json) {
    Json described = Json::array();
    for (const Device& device : all) described.push_back(describe(device));
    print_json({{"devices", described}, {"build", build}});
    return done;
  }
  for (const Device& device : all) print(device);
  fmt::print("kerf {}, built by {}, on Kokkos {}; MPI: {}\n", KERF_VERSION, kernel_compiler(),
             kokkos_version(), Crew::mpi_library());
  return done;
}

}  // namespace kerf::bench

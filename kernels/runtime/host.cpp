#include "kernels/runtime/host.hpp"

#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "kernels/runtime/cpu/proc.hpp"

namespace kerf {
namespace {

/// A batch job's memory limit is that of its control group, not the node's.
std::int64_t within_job_limit(std::int64_t bytes) {
  namespace fs = std::filesystem;
  const fs::path group = proc_field("/proc/self/cgroup", "0::").value_or("/");
  for (fs::path level = group;; level = level.parent_path()) {
    std::ifstream file("/sys/fs/cgroup" / level.relative_path() / "memory.max");
    if (std::int64_t limit = 0; file >> limit) bytes = std::min(bytes, limit);
    if (!level.has_relative_path()) return bytes;
  }
}

}  // namespace

std::int64_t available_host_memory() {
  const auto kib = proc_field("/proc/meminfo", "MemAvailable");
  return within_job_limit(kib ? std::stoll(*kib) << 10
                              : sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::string host_name() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

}  // namespace kerf

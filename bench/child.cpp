#include "bench/child.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <thread>

#include "kernels/runtime/host.hpp"
#include "tuner/error.hpp"

namespace kerf::bench {
namespace {

// Slurm allows 30 s between SIGTERM and SIGKILL by default.
constexpr std::chrono::seconds grace{10};

volatile std::sig_atomic_t stop_requested = 0;

std::vector<std::string> launcher_for(const Arguments& arguments, int ranks) {
  if (!arguments.launcher.empty()) return CLI::detail::split_up(arguments.launcher);
  // Open MPI would refuse more ranks than cores, and root, whom containers run as. The user asked
  // for these ranks, and what they run is this very program. Other MPIs ignore the variables.
  setenv("OMPI_MCA_rmaps_base_oversubscribe", "1", 0);
  setenv("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe", 0);
  setenv("OMPI_ALLOW_RUN_AS_ROOT", "1", 0);
  setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", 0);
  if (ranks > usable_cores()) setenv("OMPI_MCA_mpi_yield_when_idle", "1", 0);
  return {"mpirun", "-n", std::to_string(ranks)};
}

}  // namespace

void catch_stop_signals() {
  for (const int number : {SIGTERM, SIGUSR1, SIGINT, SIGALRM})
    std::signal(number, [](int) { stop_requested = 1; });
}

bool is_stop_requested() { return stop_requested != 0; }

Ending run_child(const std::function<int()>& work, bool is_launcher) {
  std::fflush(nullptr);
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) throw InputError(std::string("cannot start a worker: ") + std::strerror(errno));
  if (child == 0) {
    // A launcher must get the chance to end its ranks.
    prctl(PR_SET_PDEATHSIG, is_launcher ? SIGTERM : SIGKILL);
    const int status = getppid() == parent ? reporting_errors(work) : stopped_early;
    std::fflush(nullptr);
    std::_Exit(status);
  }
  auto patience_ends = Clock::time_point::max();
  int status = 0;
  while (waitpid(child, &status, WNOHANG) != child) {
    if (is_stop_requested() && patience_ends == Clock::time_point::max()) {
      patience_ends = Clock::now() + grace;
      kill(child, SIGUSR1);
    }
    if (Clock::now() > patience_ends) kill(child, is_launcher ? SIGTERM : SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return WIFEXITED(status) ? Ending{WEXITSTATUS(status)} : Ending{0, WTERMSIG(status)};
}

std::vector<char*> argument_vector(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::transform(words.begin(), words.end(), pointers.begin(),
                 [](auto& word) { return word.data(); });
  return pointers;
}

Ending run_on_ranks(const Arguments& arguments, int ranks, const std::vector<std::string>& more) {
  const auto launch = [&]() -> int {
    std::vector<std::string> words = launcher_for(arguments, ranks);
    words.push_back(std::filesystem::read_symlink("/proc/self/exe"));
    words.insert(words.end(), arguments.words.begin(), arguments.words.end());
    words.insert(words.end(), more.begin(), more.end());
    const std::vector<char*> pointers = argument_vector(words);
    execvp(pointers.front(), pointers.data());
    throw InputError(fmt::format("cannot run {}: {}; name a launcher with --launcher",
                                 words.front(), std::strerror(errno)));
  };
  return run_child(launch, true);
}

}  // namespace kerf::bench

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/commands.hpp"

// Processes that do the device's work, so that their end is not the program's.
namespace kerf::bench {

struct Ending {
  int status = 0;  ///< If it exited.
  int signal = 0;  ///< If it was killed.
};

/// From now on SIGTERM, SIGUSR1, SIGINT and SIGALRM ask for a stop, and do not end the process.
void catch_stop_signals();
bool is_stop_requested();

/// Runs `work` in a copy of this process that cannot outlive it, and waits. Once a stop is
/// requested, the child is told to stop, and killed if it does not.
Ending run_child(const std::function<int()>& work, bool is_launcher);

/// As exec takes them. They point into the words.
std::vector<char*> argument_vector(std::vector<std::string>& words);

/// Runs this program's own command line, and `more`, on that many ranks.
Ending run_on_ranks(const Arguments& arguments, int ranks, const std::vector<std::string>& more);

}  // namespace kerf::bench

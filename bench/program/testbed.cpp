// Builds, runs, checks and times an outside program.

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <regex>
#include <utility>

#include "bench/child.hpp"
#include "bench/program/recipe.hpp"
#include "bench/text.hpp"
#include "tuner/error.hpp"
#include "tuner/evaluator.hpp"
#include "tuner/files.hpp"

namespace kerf::bench {
namespace {

namespace fs = std::filesystem;

// The library's regular expressions recurse for each character.
constexpr std::size_t longest_line = 4096;

struct ScratchFolder {
  ScratchFolder() { fs::create_directories(path); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path = fs::temp_directory_path() / ("kerf-" + unique_name());
};

/// What `pick` made of the last line that it made anything of.
std::string last_in(const fs::path& file,
                    const std::function<std::string(const std::string&)>& pick) {
  std::ifstream lines(file);
  std::string last;
  for (std::string line; std::getline(lines, line);) {
    if (std::string own = pick(std::string(trimmed(line).substr(0, longest_line))); !own.empty())
      last = std::move(own);
  }
  return last;
}

class ProgramTestbed final : public Testbed {
 public:
  explicit ProgramTestbed(std::shared_ptr<const Recipe> recipe)
      : recipe_(std::move(recipe)), time_pattern_(recipe_->time.pattern) {}

  Run prepare(const Candidate& candidate) override {
    const auto attempt = std::make_shared<Attempt>();
    attempt->values = values_of(candidate.config);
    attempt->values.insert(recipe_->problem.begin(), recipe_->problem.end());
    attempt->values["dir"] = attempt->folder.path.string();
    return [this, attempt] { run(attempt); };
  }

  std::optional<std::string> fault_of(const Run& run) override {
    run();
    if (!recipe_->check.empty()) execute(recipe_->check, *latest_, "the check", Status::wrong);
    latest_->has_spare_time = true;
    return std::nullopt;
  }

  double sample_us(const Run& run, Timer& /*timer*/) override {
    run();
    return latest_->time_us;
  }

 private:
  struct Attempt {
    std::map<std::string, Value> values;
    ScratchFolder folder;
    bool is_built = false;
    double time_us = 0;
    bool has_spare_time = false;  ///< The checked run counts as a sample: a run may take minutes.
  };

  void run(const std::shared_ptr<Attempt>& attempt) {
    latest_ = attempt;
    if (std::exchange(attempt->has_spare_time, false)) return;
    // A program outside the attempt's own folder is overwritten by the next candidate's build.
    const bool is_kept = std::ranges::any_of(recipe_->build, [](const std::string& word) {
      return word.find("{dir}") != std::string::npos;
    });
    if (!recipe_->build.empty() && !(is_kept ? attempt->is_built : last_built_.lock() == attempt)) {
      last_built_ = attempt;
      execute(recipe_->build, *attempt, "the build", Status::unbuilt);
      attempt->is_built = true;
    }
    const TimeSource& time = recipe_->time;
    const fs::path source = time.file.empty()
                                ? output_of(*attempt)
                                : recipe_->folder / filled(time.file, attempt->values);
    std::error_code absent;
    const auto written_before = fs::last_write_time(source, absent);
    const auto start = Clock::now();
    execute(recipe_->run, *attempt, "the run", Status::failed);
    attempt->time_us = 1e6 * seconds_since(start);
    if (!time.file.empty() && fs::last_write_time(source, absent) == written_before)
      throw TrialFailure(Status::failed, "the run did not write " + time.file);
    if (!time.pattern.empty()) attempt->time_us = time.unit_us * time_in(source);
  }

  [[nodiscard]] double time_in(const fs::path& file) const {
    std::string text = last_in(file, [&](const std::string& line) {
      std::smatch found;
      return std::regex_search(line, found, time_pattern_) ? found.str(1) : "";
    });
    if (text.empty()) throw TrialFailure(Status::failed, "no line matches the time's pattern");
    std::ranges::replace(text, 'D', 'E');  // Fortran's exponent.
    char* end = nullptr;
    const double time = std::strtod(text.c_str(), &end);
    if (*end != '\0' || !std::isfinite(time) || time <= 0)
      throw TrialFailure(Status::failed, fmt::format("'{:.80}' is not a time above 0", text));
    return time;
  }

  static fs::path output_of(const Attempt& attempt) { return attempt.folder.path / "output.txt"; }

  /// `timeout` ends the command's whole process group, at the limit or once this process dies.
  void execute(const Command& command, const Attempt& attempt, const char* what,
               Status if_failed) const {
    const bool is_check = &command == &recipe_->check;
    const fs::path log = is_check ? attempt.folder.path / "check.txt" : output_of(attempt);
    std::vector<std::string> words{"env", "--chdir=" + recipe_->folder.string(), "--"};
    for (const auto& [name, value] : attempt.values)
      words.push_back("KERF_" + name + "=" + to_text(value));
    for (const auto& [name, text] : recipe_->environment)
      words.push_back(name + "=" + filled(text, attempt.values));
    words.insert(words.end(),
                 {"timeout", "--kill-after=2", fmt::format("{}", recipe_->timeout_seconds)});
    for (const std::string& word : command) words.push_back(filled(word, attempt.values));
    const std::vector<char*> pointers = argument_vector(words);

    const auto start = Clock::now();
    const pid_t child = fork();
    if (child == 0) {
      prctl(PR_SET_PDEATHSIG, SIGTERM);
      dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
      dup2(open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600), STDOUT_FILENO);
      dup2(STDOUT_FILENO, STDERR_FILENO);
      execvp(pointers.front(), pointers.data());
      _exit(127);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child)
      throw InputError("cannot start a command");
    if (status == 0) return;
    // The signal that stops kerf may have reached the command too, which is then not to blame.
    if (is_stop_requested()) std::_Exit(stopped_early);
    if (seconds_since(start) >= recipe_->timeout_seconds) {
      throw TrialFailure(Status::timed_out, fmt::format("{} ran past its limit of {} s", what,
                                                        recipe_->timeout_seconds));
    }
    const std::string said = last_in(log, [](const std::string& line) { return line; });
    throw TrialFailure(
        if_failed,
        fmt::format("{} ended with {} {}{}{:.200}", what, WIFEXITED(status) ? "status" : "signal",
                    WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status),
                    said.empty() ? "" : ": ", said));
  }

  std::shared_ptr<const Recipe> recipe_;
  std::regex time_pattern_;
  std::shared_ptr<Attempt> latest_;
  std::weak_ptr<Attempt> last_built_;
};

}  // namespace

std::unique_ptr<Testbed> program_testbed(std::shared_ptr<const Recipe> recipe) {
  return std::make_unique<ProgramTestbed>(std::move(recipe));
}

}  // namespace kerf::bench

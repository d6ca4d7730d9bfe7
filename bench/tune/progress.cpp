#include "bench/tune/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <numeric>

#include "bench/text.hpp"

namespace kerf::bench {
namespace {

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress(std::vector<double> efforts)
    : efforts_(std::move(efforts)),
      total_effort_(std::accumulate(efforts_.begin(), efforts_.end(), 0.0)),
      is_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() { clear_status(); }

std::string Progress::position(double fraction) const {
  const double effort = finished_effort_ + fraction * efforts_.at(finished_);
  const double elapsed = std::chrono::duration<double>(Clock::now() - start_).count();
  return fmt::format("[{}/{}, {} left]", finished_ + 1, efforts_.size(),
                     effort > 0 ? clock_text(elapsed * (total_effort_ / effort - 1)) : "-:--");
}

void Progress::clear_status() const {
  if (is_terminal_) std::fputs("\r\033[K", stderr);
}

void Progress::update(const std::string& problem, double fraction) {
  if (!is_terminal_ || Clock::now() - last_update_ < std::chrono::milliseconds(100)) return;
  last_update_ = Clock::now();
  // A line that wraps could not be rewritten.
  const std::string status = (position(fraction) + " " + problem).substr(0, terminal_width() - 1);
  clear_status();
  std::fputs(printable(status).c_str(), stderr);
}

void Progress::finish_problem(const std::string& line) {
  note(position(1) + " " + line);
  finished_effort_ += efforts_.at(finished_++);
}

void Progress::note(const std::string& line) {
  clear_status();
  last_update_ = {};
  fmt::print(stderr, "{}\n", printable(line));
}

}  // namespace kerf::bench

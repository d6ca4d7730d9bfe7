#pragma once

#include "bench/tune/progress.hpp"
#include "bench/tune/watchdog.hpp"
#include "bench/tune/worker.hpp"
#include "kernels/measure/cooling.hpp"
#include "kernels/measure/roofline.hpp"
#include "tuner/journal.hpp"
#include "tuner/ledger.hpp"

namespace kerf::bench {

/// Changes with any of the task's variants, so that a new or rebuilt one gets its turn.
std::string variants_digest(const Task& task);

/// "random 200"
std::string effort_text(const Effort& effort);

/// Tunes problems on one device, into one table.
class Tuning {
 public:
  Tuning(const Job& job, Ledger& ledger, Table known, const Queue& queue);

  int run(std::vector<const Item*> items);

 private:
  class Bench;
  struct OutOfTime {};
  struct Hopeless {};

  void put_heaviest_first(std::vector<const Item*>& items);
  void tune_all(const std::vector<const Item*>& items, Progress& progress);
  /// False if no candidate passed.
  bool tune_one(const Item& item, Progress& progress);
  [[noreturn]] void die(const std::string& cause);

  const Job& job_;
  Ledger& ledger_;
  Table known_;  ///< For hints.
  Journal journal_;
  Watchdog watchdog_;
  Timer timer_;
  Roofline roofline_;
  Cooling cooling_{[this] { return telemetry(timer_.queue().device()); }};
  Clock::time_point next_save_;
  bool has_measured_ = false;
  bool found_fault_ = false;
};

}  // namespace kerf::bench

#include "kernels/self_tuning.hpp"

#include <chrono>
#include <mutex>

#include "kernels/measure/device_evaluator.hpp"
#include "kernels/measure/entry.hpp"
#include "tuner/error.hpp"
#include "tuner/ledger.hpp"

namespace kerf {

std::optional<Table> tune_now(const Task& task, const Table& known, const Queue& queue,
                              const SelfTuning& tuning) {
  const auto start = std::chrono::steady_clock::now();
  if (tuning.seconds <= 0 ||
      bytes_to_tune(task, queue.device()) > static_cast<double>(queue.available_memory()))
    return std::nullopt;
  Timer timer(queue, Cache::cold);
  DeviceEvaluator evaluator(task, timer);
  SearchOptions options = search_options(task, known, queue.device());
  options.is_out_of_time = [&] {
    return std::chrono::steady_clock::now() - start > std::chrono::duration<double>(tuning.seconds);
  };
  const Outcome outcome = search(evaluator, task.spaces(queue), options);
  if (!outcome.winner) return std::nullopt;
  Table tuned;
  tuned.put(entry_of(outcome, context_of(task, timer), queue.device()));
  if (!tuning.save_to.empty()) {
    Ledger ledger(tuning.save_to);
    ledger.add(tuned.entries().front());
    ledger.publish();
  }
  return tuned;
}

std::optional<std::filesystem::path> misses_file() {
  const char* name = std::getenv("KERF_MISSES");
  if (name == nullptr || *name == '\0') return std::nullopt;
  return std::filesystem::absolute(name);
}

void record_miss(const std::string& workload) {
  static std::mutex mutex;
  static std::set<std::string> recorded;
  const auto file = misses_file();
  const std::scoped_lock lock(mutex);
  if (file && recorded.insert(file->string() + workload).second)
    AppendedFile(*file).append(workload + '\n');
}

}  // namespace kerf

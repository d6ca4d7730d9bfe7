// kerf with one more family, "faulty": GEMM, but with a variant that fails as KERF_FAULTS says.

#include <thread>

#include "kerf/tunable.hpp"
#include "kernels/gemm/key.hpp"
#include "kernels/gemm/task.hpp"
#include "kernels/measure/probes.hpp"

namespace kerf::gemm {
namespace {

enum Fault { none, aborts, strays, spins };

std::string fault_names() {
  return std::getenv("KERF_FAULTS") != nullptr ? std::getenv("KERF_FAULTS") : "";
}

Plan prepare(const Problem& problem, const Config& config, const Queue& queue) {
  const Plan right = variants_for(problem.type).front().prepare(problem, {}, queue);
  const bool fails_all = fault_names() == "all" && problem.batch > 1;  // Spares the roofline.
  const Fault fault = fails_all        ? aborts
                      : config.empty() ? none
                                       : static_cast<Fault>(config.at("fault"));
  return [=, word = Buffer(queue, 8)](Operands operands) {
    if (fault == aborts) std::abort();
    if (fault == strays) operands.c = reinterpret_cast<void*>(std::uintptr_t{1} << 20);  // NOLINT
    if (fault == spins && queue.device().is_gpu) keep_busy(queue, 20000000, word);
    if (fault == spins && !queue.device().is_gpu)
      std::this_thread::sleep_for(std::chrono::seconds(20));
    right(operands);
  };
}

/// KERF_FAULTS lists the faults by their numbers; "all" makes every candidate abort.
Space space_of(const Problem& /*problem*/, const Queue& /*queue*/) {
  std::vector<std::int64_t> faults{none};
  for (const char digit : fault_names()) {
    if (digit >= '1' && digit <= '9') faults.push_back(digit - '0');
  }
  return Space().axis("fault", faults);
}

std::unique_ptr<Task> parse_faulty(const Fields& fields) {
  static const Variants variants = [] {
    Variants list = variants_for(Scalar::f64);
    list.insert(list.begin() + 1, {{space_of, prepare}, "faulty", ""});
    if (fault_names() == "all") {
      list.resize(2);
      list.front().prepare = prepare;
    }
    return list;
  }();
  return make_task(parse(fields), variants);
}

}  // namespace
}  // namespace kerf::gemm

int main(int count, char** words) {
  kerf::add_family({"faulty", kerf::gemm::keys, kerf::gemm::parse_faulty});
  return kerf::run_program(count, words, {});
}

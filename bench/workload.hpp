#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/task.hpp"

namespace kerf::bench {

/// A problem as a reader found it.
struct Record {
  Fields fields;
  std::string label;   ///< The set that it belongs to; may be empty.
  std::string origin;  ///< Where it was written, for messages: "shapes.csv:12".
  double repeats = 1;
};

struct LeftOut {
  std::string first_origin;
  std::int64_t count = 0;
};

/// What logs held besides problems.
struct Omissions {
  std::size_t other_lines = 0;
  std::map<std::string, LeftOut> calls;  ///< By cause.
};

struct Item {
  std::unique_ptr<Task> task;
  std::string label;
  std::string origin;
  double calls = 1;  ///< Its weight, when time is short.
};

using Workload = std::vector<Item>;

struct WorkloadArguments {
  std::vector<std::string> sources;   ///< Inline problems and files.
  std::vector<std::string> defaults;  ///< "key=value", for keys that a problem leaves out.
};

/// Every problem in order, repeats included. Throws InputError.
Workload read_workload(const WorkloadArguments& arguments, Omissions* omissions = nullptr);

/// How many of the heaviest make up 95% of the sum.
std::size_t fewest_for_95pct(std::vector<double> weights);

/// A problem keeps the calls of its repeats.
Workload without_repeats(Workload workload);

/// Throws InputError if the problem needs other ranks than were started.
void require_ranks(const Item& item);

/// Throws InputError if the device has too little memory to check and time the problem.
void require_memory(const Item& item, const Queue& queue);

}  // namespace kerf::bench

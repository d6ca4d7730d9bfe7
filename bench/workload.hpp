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
};

struct Item {
  std::unique_ptr<Task> task;
  std::string label;
  std::string origin;
  double calls = 1;  ///< Its weight, when time is short.
};

using Workload = std::vector<Item>;

struct WorkloadArguments {
  std::vector<std::string> sources;   ///< Inline problems, shape lists and tables.
  std::vector<std::string> defaults;  ///< "key=value", for keys that a problem leaves out.
};

/// Every problem in order, repeats included. Throws InputError.
Workload read_workload(const WorkloadArguments& arguments);

/// A problem keeps the calls of its repeats.
Workload without_repeats(Workload workload);

/// Throws InputError if the problem needs other ranks than were started.
void require_ranks(const Item& item);

/// Throws InputError if the device has too little memory to check and time the problem.
void require_memory(const Item& item, const Queue& queue);

}  // namespace kerf::bench

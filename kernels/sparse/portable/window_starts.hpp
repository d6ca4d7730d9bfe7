#pragma once

#include "kernels/sparse/variant.hpp"

namespace kerf::sparse {

inline constexpr int window_entries = 2048;

struct WindowStart {
  std::int64_t entry, row;
};

/// Where a matrix's windows start, in device memory. An empty row counts as one entry.
class WindowStarts {
 public:
  WindowStarts(const Problem& problem, const Queue& queue);

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] bool cuts_rows() const { return cuts_rows_; }
  [[nodiscard]] Offsets of_rows() const { return of_rows_; }

  /// One more than `count`.
  [[nodiscard]] const WindowStart* of_windows() const { return of_windows_.data<WindowStart>(); }

 private:
  Offsets of_rows_;
  Buffer own_rows_, of_windows_;
  std::int64_t count_ = 0;
  bool cuts_rows_ = false;
};

}  // namespace kerf::sparse

#include "kernels/sparse/portable/structure.hpp"

#include <climits>
#include <vector>

#include "kernels/portable/launch.hpp"

namespace kerf::sparse {
namespace {

using Index = std::int64_t;

template <class To>
Buffer converted_to(Offsets from, Index count, const Queue& queue) {
  Buffer buffer(queue, count * Index{sizeof(To)});
  auto* to = buffer.data<To>();
  Kokkos::parallel_for(
      "kerf::convert", range(queue, count),
      KOKKOS_LAMBDA(Index i) { to[i] = static_cast<To>(from[i]); });
  return buffer;
}

template <class T>
struct ScaleY {
  Storage storage;
  T* y;
  T beta;

  KERF_INLINE void operator()(Index element) const {
    T& value = y[storage.offset_of(element)];
    value = is_nonzero(beta) ? beta * value : T{};
  }
};

}  // namespace

Survey survey_on_device(const Csr& csr, const Queue& queue) {
  const Index parts = at_most(csr.rows, built_for_gpu ? 1 << 15 : 16);
  if (parts == 0) return {};
  const Buffer buffer(queue, parts * Index{sizeof(Survey)});
  auto* surveys = buffer.data<Survey>();
  // Neighbouring threads of a GPU read neighbouring rows; a CPU's core reads a run of them.
  const Index run = ceil_div(csr.rows, parts);
  Kokkos::parallel_for(
      "kerf::survey", range(queue, parts), KOKKOS_LAMBDA(Index part) {
        Survey survey;
        for (Index turn = 0; turn < run; ++turn) {
          const Index row = built_for_gpu ? part + turn * parts : part * run + turn;
          if (row < csr.rows) survey += survey_row(csr, row);
        }
        surveys[part] = survey;
      });
  std::vector<Survey> on_host(parts);
  queue.copy(on_host.data(), surveys, buffer.bytes());
  queue.wait();
  Survey total;
  for (const Survey& survey : on_host) total += survey;
  return total;
}

Buffer rows_longer_than(int longest, const Problem& problem, const Queue& queue) {
  if (problem.survey.longest_row <= longest) return {};
  const Csr csr = problem.a;
  Index count = 0;
  Kokkos::parallel_reduce(
      "kerf::long_rows", range(queue, csr.rows),
      KOKKOS_LAMBDA(Index row, Index & sum) { sum += csr.length_of(row) > longest; }, count);
  Buffer buffer(queue, 4 * count);
  auto* rows = buffer.data<std::int32_t>();
  Kokkos::parallel_scan(
      "kerf::long_rows", range(queue, csr.rows),
      KOKKOS_LAMBDA(Index row, Index & before, bool is_final) {
        if (csr.length_of(row) <= longest) return;
        if (is_final) rows[before] = static_cast<std::int32_t>(row);
        ++before;
      });
  return buffer;
}

UniformIndices::UniformIndices(const Csr& csr, const Queue& queue)
    : is_wide(csr.nnz > INT_MAX), offsets(csr.offsets.data), columns(csr.columns) {
  if (is_wide) {
    converted = converted_to<Index>({csr.columns, false}, csr.nnz, queue);
    columns = converted.data();
  } else if (csr.offsets.is_wide) {
    converted = converted_to<std::int32_t>(csr.offsets, csr.rows + 1, queue);
    offsets = converted.data();
  }
}

Buffer rows_of_entries(const Csr& csr, const Queue& queue) {
  Buffer buffer(queue, 4 * csr.nnz);
  auto* rows = buffer.data<std::int32_t>();
  Kokkos::parallel_for(
      "kerf::coo", range(queue, csr.nnz), KOKKOS_LAMBDA(Index entry) {
        const auto has_ended = [&](Index row) { return csr.offsets[row + 1] <= entry; };
        rows[entry] = static_cast<std::int32_t>(count_while(csr.rows, has_ended));
      });
  return buffer;
}

void scale_y(const Problem& problem, const Operands& operands, const Queue& queue) {
  visit_type(problem.type, [&](auto element) {
    using T = decltype(element);
    Kokkos::parallel_for(
        "kerf::scale", range(queue, problem.a.rows * problem.columns),
        ScaleY<T>{problem.y(), static_cast<T*>(operands.y), factor_as<T>(operands.beta)});
  });
}

}  // namespace kerf::sparse

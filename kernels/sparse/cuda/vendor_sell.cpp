// cuSPARSE's sliced ELL: rows in their own order, padded with column -1.

#include "kernels/portable/launch.hpp"
#include "kernels/sparse/gpu/library.hpp"

namespace kerf::sparse {
namespace {

using Index = std::int64_t;

constexpr int slice_size = 32;

/// Returns the number of places, padding included.
Index lay_slices(const Csr& csr, int* starts, const Queue& queue) {
  Index total = 0;
  Kokkos::parallel_scan(
      "kerf::starts", range(queue, ceil_div(csr.rows, slice_size) + 1),
      KOKKOS_LAMBDA(Index slice, Index & before, bool is_final) {
        if (is_final) starts[slice] = static_cast<int>(before);
        int longest = 0;
        for (Index row = slice * slice_size; row < at_most(csr.rows, (slice + 1) * slice_size);
             ++row) {
          longest = max(longest, csr.length_of(row));
        }
        before += Index{longest} * slice_size;
      },
      total);
  return total;
}

/// Copies elements of `words` 32-bit words each from CSR order into the slices.
void scatter(const Csr& csr, const int* starts, const void* from, const Buffer& to, int words,
             const Queue& queue) {
  const auto* source = static_cast<const int*>(from);
  auto* target = to.data<int>();
  Kokkos::parallel_for(
      "kerf::scatter", range(queue, csr.rows), KOKKOS_LAMBDA(Index row) {
        Index place = starts[row / slice_size] + row % slice_size;
        for (Index at = csr.offsets[row]; at < csr.offsets[row + 1]; ++at, place += slice_size) {
          for (int word = 0; word < words; ++word)
            target[place * words + word] = source[at * words + word];
        }
      });
}

Plan prepare(const Problem& p, const Config& /*config*/, const Queue& queue) {
  const Buffer starts(queue, 4 * (ceil_div(p.a.rows, slice_size) + 1));
  const Index places = lay_slices(p.a, starts.data<int>(), queue);
  if (places > at_most(Index{INT_MAX}, 3 * p.a.nnz + (1 << 20))) {
    throw Unsupported("the slices would need too much padding");
  }
  const Buffer columns(queue, 4 * places);
  const Buffer values(queue, size_of(p.type) * places);
  queue.fill(columns.data(), 0xFF, columns.bytes());
  queue.fill(values.data(), 0, values.bytes());
  scatter(p.a, starts.data<int>(), p.a.columns, columns, 1, queue);
  const auto take_values = [=](const void* from) {
    scatter(p.a, starts.data<int>(), from, values, size_of(p.type) / 4, queue);
  };
  take_values(p.a.values);
  const auto describe = [=](library::Matrix* made) {
    return KERF_SPARSE_CALL(CreateSlicedEll)(made, p.a.rows, p.a.cols, p.a.nnz, places, slice_size,
                                             starts.data(), columns.data(), values.data(),
                                             CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                             CUSPARSE_INDEX_BASE_ZERO, gpu::data_type(p.type));
  };
  return {library::prepare(p, {describe, CUSPARSE_SPMV_SELL_ALG1, {}, true}, queue), take_values};
}

Space space_of(const Problem& problem, const Queue& /*queue*/) {
  return Space().require("a single contiguous column", problem.is_vector());
}

}  // namespace

Variant vendor_sell_variant(Scalar /*type*/) { return {space_of, prepare, library::version}; }

}  // namespace kerf::sparse

#include "kernels/sparse/gpu/library.hpp"

#include <utility>

#include "kernels/runtime/gpu/handle_cache.hpp"

namespace kerf::sparse::library {
namespace {

// The libraries spend a 16-bit grid dimension on columns, and past it have returned zeros.
constexpr std::int64_t most_columns = 1 << 15;
constexpr auto plain = KERF_SPARSE_CONSTANT(OPERATION_NON_TRANSPOSE);

void check(KERF_SPARSE(Status_t) status, const char* action) {
  if (status == KERF_SPARSE_CONSTANT(STATUS_SUCCESS)) return;
  gpu::throw_refusal(action, KERF_SPARSE_CALL(GetErrorString)(status));
}

KERF_SPARSE(Handle_t) handle_for(const Queue& queue) {
  static gpu::HandleCache<std::pair<int, void*>, KERF_SPARSE(Handle_t)> handles;
  const auto create = [&] {
    queue.activate();
    KERF_SPARSE(Handle_t) handle = nullptr;
    check(KERF_SPARSE_CALL(Create)(&handle), "starting the sparse library");
    check(KERF_SPARSE_CALL(SetStream)(handle, gpu::stream_of(queue)), "setting its stream");
    return handle;
  };
  return handles.get({queue.device().index, queue.stream()}, create, KERF_SPARSE_CALL(Destroy));
}

template <class Descriptor>
using Owned = std::shared_ptr<std::remove_pointer_t<Descriptor>>;

template <class Descriptor, class Create, class Destroy>
Owned<Descriptor> owned(const Create& create, Destroy destroy) {
  Descriptor descriptor = nullptr;
  check(create(&descriptor), "describing an operand");
  return {descriptor, destroy};
}

/// A product with a given number of columns, preprocessed.
class Product {
 public:
  Product(const Problem& p, std::int64_t columns, const Format& format, const Queue& queue)
      : type_(p.type),
        format_(format),
        handle_(handle_for(queue)),
        a_(owned<Matrix>(format.describe, KERF_SPARSE_CALL(DestroySpMat))) {
    // Descriptors need an address before there is one, and preprocessing reads nothing from it.
    void* const placeholder = const_cast<void*>(p.a.values);
    const auto vector = [&](std::int64_t size) {
      return owned<Vector>(
          [&](Vector* made) {
            return KERF_SPARSE_CALL(CreateDnVec)(made, size, placeholder, data_type());
          },
          KERF_SPARSE_CALL(DestroyDnVec));
    };
    const auto dense = [&](std::int64_t rows, std::int64_t ld) {
      const auto order =
          p.is_row_major ? KERF_SPARSE_CONSTANT(ORDER_ROW) : KERF_SPARSE_CONSTANT(ORDER_COL);
      return owned<Dense>(
          [&](Dense* made) {
            return KERF_SPARSE_CALL(CreateDnMat)(made, rows, columns, ld, placeholder, data_type(),
                                                 order);
          },
          KERF_SPARSE_CALL(DestroyDnMat));
    };
    if (p.is_vector()) {
      vectors_ = {vector(p.a.cols), vector(p.a.rows)};
    } else {
      matrices_ = {dense(p.a.cols, p.ldx), dense(p.a.rows, p.ldy)};
    }
    std::size_t bytes = 0;
    call(KERF_SPARSE_CALL(SpMV_bufferSize), KERF_SPARSE_CALL(SpMM_bufferSize), {1, 0}, {1, 0},
         &bytes);
    workspace_ = Buffer(queue, static_cast<std::int64_t>(bytes) + 16);
    call(KERF_SPARSE_CALL(SpMV_preprocess), KERF_SPARSE_CALL(SpMM_preprocess), {1, 0}, {1, 0},
         workspace_.data());
  }

  void run(const Operands& x) const {
    const char* action = "setting an operand";
    if (!format_.has_own_values) {
      check(KERF_SPARSE_CALL(SpMatSetValues)(a_.get(), const_cast<void*>(x.values)), action);
    }
    if (vectors_.first) {
      check(KERF_SPARSE_CALL(DnVecSetValues)(vectors_.first.get(), const_cast<void*>(x.x)), action);
      check(KERF_SPARSE_CALL(DnVecSetValues)(vectors_.second.get(), x.y), action);
    } else {
      check(KERF_SPARSE_CALL(DnMatSetValues)(matrices_.first.get(), const_cast<void*>(x.x)),
            action);
      check(KERF_SPARSE_CALL(DnMatSetValues)(matrices_.second.get(), x.y), action);
    }
    call(KERF_SPARSE_CALL(SpMV), KERF_SPARSE_CALL(SpMM), x.alpha, x.beta, workspace_.data());
  }

 private:
  using Vector = KERF_SPARSE(DnVecDescr_t);
  using Dense = KERF_SPARSE(DnMatDescr_t);

  [[nodiscard]] gpu::DataType data_type() const { return gpu::data_type(type_); }

  /// Sizing, preprocessing and running differ only in their last argument.
  template <class ForVectors, class ForMatrices, class Last>
  void call(ForVectors* spmv, ForMatrices* spmm, c128 alpha, c128 beta, Last last) const {
    const gpu::Factor left(type_, alpha);
    const gpu::Factor right(type_, beta);
    check(vectors_.first
              ? spmv(handle_, plain, left.address(), a_.get(), vectors_.first.get(),
                     right.address(), vectors_.second.get(), data_type(), format_.for_vectors, last)
              : spmm(handle_, plain, plain, left.address(), a_.get(), matrices_.first.get(),
                     right.address(), matrices_.second.get(), data_type(), format_.for_matrices,
                     last),
          "the vendor's sparse product");
  }

  Scalar type_;
  Format format_;
  KERF_SPARSE(Handle_t) handle_;
  Owned<Matrix> a_;
  std::pair<Owned<Vector>, Owned<Vector>> vectors_;
  std::pair<Owned<Dense>, Owned<Dense>> matrices_;
  Buffer workspace_;
};

}  // namespace

std::function<void(const Operands&)> prepare(const Problem& problem, const Format& format,
                                             const Queue& queue) {
  queue.activate();
  const bool is_packed = problem.ldx == problem.columns && problem.ldy == problem.columns &&
                         problem.columns <= most_columns;
  const bool needs_odd_widths = format.assumes_packed_rows && problem.is_row_major && !is_packed;
  std::vector<std::int64_t> widths;
  std::map<std::int64_t, Product> products;
  for (std::int64_t left = problem.columns; left > 0; left -= widths.back()) {
    const std::int64_t width = at_most(most_columns, left);
    widths.push_back(needs_odd_widths ? (width - 1) | 1 : width);
    products.try_emplace(widths.back(), problem, widths.back(), format, queue);
  }
  return [=](Operands operands) {
    queue.activate();
    for (const std::int64_t width : widths) {
      products.at(width).run(operands);
      const std::int64_t bytes = width * size_of(problem.type);
      operands.x =
          static_cast<const char*>(operands.x) + bytes * (problem.is_row_major ? 1 : problem.ldx);
      operands.y =
          static_cast<char*>(operands.y) + bytes * (problem.is_row_major ? 1 : problem.ldy);
    }
  };
}

std::string version() {
  const char* action = "asking for the library's version";
#if defined(KERF_CUDA)
  // In parts, since asking for the whole takes a handle, and so a running device.
  const auto part = [&](libraryPropertyType which) {
    int number = 0;
    check(KERF_SPARSE_CALL(GetProperty)(which, &number), action);
    return number;
  };
  return "cuSPARSE " +
         std::to_string(1000 * part(MAJOR_VERSION) + 100 * part(MINOR_VERSION) + part(PATCH_LEVEL));
#else
  int number = 0;
  check(hipsparseGetVersion(handle_for(Queue()), &number), action);
  return "hipSPARSE " + std::to_string(number);
#endif
}

}  // namespace kerf::sparse::library

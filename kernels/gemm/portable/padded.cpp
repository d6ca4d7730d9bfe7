// The vendor's product on aligned copies. For sizes or addresses that are not multiples of 16
// bytes the libraries leave their fast kernels, and lose far more than copying costs.

#include <algorithm>

#include "kernels/gemm/built_variants.hpp"
#include "kernels/portable/launch.hpp"

namespace kerf::gemm {
namespace {

constexpr int threads = 128;
constexpr int per_thread = 8;
constexpr double most_workspace_bytes = 0x1p31;

/// A team copies a stretch of one column.
template <class T>
struct CopyMatrices {
  const T* from;
  T* to;
  std::int64_t rows, from_ld, from_stride, to_ld, to_stride;
  unsigned stretches, columns;

  KERF_INLINE void operator()(const Team& team) const {
    const unsigned line = team.index() / stretches;
    const std::int64_t first = std::int64_t{team.index() % stretches} * threads * per_thread;
    const T* source = from + line % columns * from_ld + line / columns * from_stride + first;
    T* target = to + line % columns * to_ld + line / columns * to_stride + first;
    const auto count = static_cast<int>(at_most(threads * per_thread, rows - first));
    team.each_thread([&](int thread) {
      T held[per_thread]{};
      KERF_UNROLL
      for (int i = 0; i < per_thread; ++i) {
        if (thread + i * threads < count) held[i] = source[thread + i * threads];
      }
      KERF_UNROLL
      for (int i = 0; i < per_thread; ++i) {
        if (thread + i * threads < count) target[thread + i * threads] = held[i];
      }
    });
  }
};

/// One operand, and its copy if it needs one. The copy's padding stays zero.
class Operand {
 public:
  Operand(const Problem& problem, const Storage& own, const Storage& padded, const Queue& queue)
      : type_(problem.type), batch_(problem.batch), own_(own), padded_(padded), queue_(queue) {
    if (own.rows == padded.rows && own.columns == padded.columns && own.ld == padded.ld &&
        own.stride == padded.stride && problem.align == 16)
      return;
    copy_ = Buffer(queue, padded.span(batch_) * size_of(type_));
    queue.fill(copy_.data(), 0, copy_.bytes());
  }

  [[nodiscard]] void* in_place_of(const void* own, bool is_read = true) const {
    if (copy_.bytes() == 0) return const_cast<void*>(own);
    if (is_read) transfer(own, own_, copy_.data(), padded_);
    return copy_.data();
  }

  void write_back(void* own) const {
    if (copy_.bytes() > 0) transfer(copy_.data(), padded_, own, own_);
  }

 private:
  void transfer(const void* from, const Storage& source, void* to, const Storage& target) const {
    const auto stretches = static_cast<unsigned>(ceil_div(own_.rows, threads * per_thread));
    visit(type_, [&](auto element) {
      using T = decltype(element);
      launch_teams<1024>(
          "kerf::pad", queue_, {stretches * own_.columns * batch_, threads, 0},
          CopyMatrices<T>{static_cast<const T*>(from), static_cast<T*>(to), own_.rows, source.ld,
                          source.stride, target.ld, target.stride, stretches,
                          static_cast<unsigned>(own_.columns)});
    });
  }

  Scalar type_;
  std::int64_t batch_;
  Storage own_, padded_;
  Queue queue_;
  Buffer copy_;
};

/// Pads only the sizes that some matrix has contiguous, and only if they need it.
Problem padded_problem(const Problem& own, const Config& config) {
  const auto pad = [&](std::int64_t size) {
    const int bytes = size_of(own.type);
    return size * bytes % 16 == 0 ? size : round_up(size, config.at("bytes") / bytes);
  };
  Problem p = own;
  p.m = pad(own.m);
  if (own.trans_b != Op::none) p.n = pad(own.n);
  if (own.trans_a != Op::none || own.trans_b == Op::none) p.k = pad(own.k);
  p.lda = p.a().rows;
  p.ldb = p.b().rows;
  p.ldc = p.m;
  p.stride_a = p.batch > 1 ? p.m * p.k : 0;
  p.stride_b = p.batch > 1 ? p.k * p.n : 0;
  p.stride_c = p.batch > 1 ? p.m * p.n : 0;
  p.align = 16;
  return p;
}

Space space_of(const Problem& problem, const Queue& queue) {
  const auto size = [](std::int64_t length) { return static_cast<double>(length) + 64; };
  const double m = size(problem.m);
  const double n = size(problem.n);
  const double k = size(problem.k);
  Space space;
  space.axis("bytes", {16, 128});
  space.require(
      "a smaller workspace",
      (m * k + k * n + m * n) * static_cast<double>(problem.batch) * size_of(problem.type) <=
          most_workspace_bytes);
  // Copying pays only where each element is used many times, and a CPU's library packs anyway.
  space.prefer(queue.device().is_gpu && problem.alignment_class() < 16 &&
               std::min({problem.m, problem.n, problem.k}) > 64);
  return space;
}

Plan prepare(const Problem& own, const Config& config, const Queue& queue) {
  const Problem padded = padded_problem(own, config);
  return
      [product = vendor_variant(own.type).prepare(padded, {}, queue),
       a = Operand(own, own.a(), padded.a(), queue), b = Operand(own, own.b(), padded.b(), queue),
       c = Operand(own, own.c(), padded.c(), queue)](const Operands& x) {
        product({x.alpha, a.in_place_of(x.a), b.in_place_of(x.b), x.beta,
                 c.in_place_of(x.c, !is_zero(x.beta))});
        c.write_back(x.c);
      };
}

}  // namespace

Variant padded_variant(Scalar type) {
  return {space_of, prepare, vendor_variant(type).library_version};
}

}  // namespace kerf::gemm

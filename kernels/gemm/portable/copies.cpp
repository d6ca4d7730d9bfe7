#include "kernels/gemm/portable/copies.hpp"

#include <bit>
#include <utility>

#include "kernels/portable/launch.hpp"
#include "tuner/error.hpp"

namespace kerf::gemm {
namespace {

constexpr int copy_threads = 256;
constexpr int columns_per_thread = 8;

template <class T>
struct Keep {
  using From = T;
  using To = T;
  static constexpr int planes = 1;

  KERF_INLINE static T take(T value) { return value; }
};

struct Widen {
  using From = f8;
  using To = bf16;
  static constexpr int planes = 1;

  KERF_INLINE static bf16 take(f8 value) { return narrow<bf16>(widen(value)); }
};

struct Split {
  using From = f32;
  using To = bf16;
  static constexpr int planes = 3;

  /// Leaves the rest in `value`. The largest numbers are cut off, since rounding would overflow.
  KERF_INLINE static bf16 take(f32& value) {
    const auto upper = static_cast<std::uint16_t>(bit_cast<std::uint32_t>(value) >> 16);
    const bf16 part = (upper & 0x7FFF) == 0x7F7F ? bf16{upper} : narrow<bf16>(value);
    value -= widen(part);
    return part;
  }
};

/// A team takes 2^`shift` rows, and as many columns as its threads then cover.
struct CopyJob {
  MatrixCopy copy;
  int shift;
  unsigned down, across;

  explicit CopyJob(const MatrixCopy& own) : copy(own) {
    const auto height = std::bit_ceil<unsigned>(at_most(copy_threads, own.source.rows));
    shift = std::countr_zero(height);
    down = static_cast<unsigned>(ceil_div(own.source.rows, height));
    across = static_cast<unsigned>(
        ceil_div(own.source.columns, (copy_threads >> shift) * columns_per_thread));
  }

  [[nodiscard]] std::int64_t teams() const { return copy.batch * down * across; }
};

template <class Convert>
struct CopyMatrices {
  CopyJob first, second;
  int first_teams;

  KERF_INLINE static void copy(const CopyJob& job, unsigned team, int thread) {
    const auto& [from, to, source, target, batch] = job.copy;
    const int step = copy_threads >> job.shift;
    const std::int64_t row =
        (std::int64_t{peel(team, job.down)} << job.shift) + (thread & ((1 << job.shift) - 1));
    const std::int64_t column =
        std::int64_t{peel(team, job.across)} * step * columns_per_thread + (thread >> job.shift);
    const int left = row < source.rows ? at_most(1 << 20, source.columns - column) : 0;
    const auto* read = static_cast<const typename Convert::From*>(from) + row + column * source.ld +
                       team * source.stride;
    auto* write = static_cast<typename Convert::To*>(to) + row + column * target.ld +
                  team * target.stride * Convert::planes;
    typename Convert::From held[columns_per_thread]{};
    KERF_UNROLL
    for (int i = 0; i < columns_per_thread; ++i, read += step * source.ld) {
      if (i * step < left) held[i] = *read;
    }
    KERF_UNROLL
    for (int i = 0; i < columns_per_thread; ++i, write += step * target.ld) {
      KERF_UNROLL
      for (int plane = 0; plane < Convert::planes; ++plane) {
        const auto part = Convert::take(held[i]);
        if (i * step < left) write[plane * target.stride] = part;
      }
    }
  }

  KERF_INLINE void operator()(const Team& team) const {
    team.each_thread([&](int thread) {
      if (team.index() < first_teams) return copy(first, team.index(), thread);
      copy(second, team.index() - first_teams, thread);
    });
  }
};

int planes_of(Conversion conversion) { return conversion == Conversion::f32_to_planes ? 3 : 1; }

int target_bytes(const Problem& own, Conversion conversion) {
  return conversion == Conversion::none ? size_of(own.type) : 2;
}

/// With a batch of 0 if the input can be used where it is.
MatrixCopy copy_of(const Problem& own, const Storage& source, const Storage& target,
                   Conversion conversion) {
  const bool serves = conversion == Conversion::none && own.align == 16 && source == target;
  return {nullptr, nullptr, source, target, serves ? 0 : source.stride == 0 ? 1 : own.batch};
}

std::int64_t bytes_of(const MatrixCopy& copy, const Problem& own, Conversion conversion) {
  return copy.target.span(copy.batch * planes_of(conversion)) * target_bytes(own, conversion);
}

}  // namespace

void copy_matrices(int element_bytes, Conversion conversion, const MatrixCopy& first,
                   const MatrixCopy& second, const Queue& queue) {
  if (first.batch + second.batch == 0) return;
  const CopyJob one(first);
  const CopyJob other(second);
  const auto launch = [&]<class Convert>(Convert) {
    launch_teams<sizeof(typename Convert::From) <= 4 ? 2048 : 1024>(
        "kerf::pad", queue, {one.teams() + other.teams(), copy_threads, 0},
        CopyMatrices<Convert>{one, other, static_cast<int>(one.teams())});
  };
  if (conversion == Conversion::f8_to_bf16) return launch(Widen{});
  if (conversion == Conversion::f32_to_planes) return launch(Split{});
  if (element_bytes == 2) return launch(Keep<std::uint16_t>{});
  if (element_bytes == 4) return launch(Keep<std::uint32_t>{});
  if (element_bytes == 8) return launch(Keep<std::uint64_t>{});
  launch(Keep<c128>{});
}

CopiedInputs::CopiedInputs(const Problem& own, const Problem& wanted, Conversion conversion,
                           const Queue& queue)
    : element_bytes_(own.input_bytes()),
      conversion_(conversion),
      queue_(queue),
      a_(copy_of(own, own.a(), wanted.a(), conversion)),
      b_(copy_of(own, own.b(), wanted.b(), conversion)) {
  for (const auto& [copy, buffer] : {std::pair(&a_, &a_copy_), std::pair(&b_, &b_copy_)}) {
    if (copy->batch == 0) continue;
    if (CopyJob(*copy).teams() > INT_MAX / 2) throw Unsupported("a copy needs 2^30 teams or more");
    *buffer = Buffer(queue, bytes_of(*copy, own, conversion));
    copy->to = buffer->data();
    if (copy->target.rows > copy->source.rows || copy->target.columns > copy->source.columns)
      queue.fill(copy->to, 0, buffer->bytes());
  }
}

Operands CopiedInputs::operator()(Operands operands) const {
  MatrixCopy a = a_;
  MatrixCopy b = b_;
  if (a.batch > 0) a.from = std::exchange(operands.a, a.to);
  if (b.batch > 0) b.from = std::exchange(operands.b, b.to);
  copy_matrices(element_bytes_, conversion_, a, b, queue_);
  return operands;
}

Problem with_aligned_inputs(const Problem& own, Conversion conversion) {
  const int per_pack = 16 / target_bytes(own, conversion);
  const auto align = [&](const Storage& storage, std::int64_t& ld, std::int64_t& stride) {
    if (conversion == Conversion::none && own.align == 16 && (ld | stride) % per_pack == 0) return;
    // Long columns start on cache lines.
    ld = round_up(storage.rows, storage.rows > 32 * per_pack ? 8 * per_pack : per_pack);
    if (stride != 0 || planes_of(conversion) > 1) stride = ld * storage.columns;
  };
  Problem aligned = own;
  aligned.has_f8_inputs = false;
  align(own.a(), aligned.lda, aligned.stride_a);
  align(own.b(), aligned.ldb, aligned.stride_b);
  return aligned;
}

void require_room_for_copies(Space& space, const Problem& own, Conversion conversion) {
  const Problem aligned = with_aligned_inputs(own, conversion);
  const std::int64_t bytes =
      bytes_of(copy_of(own, own.a(), aligned.a(), conversion), own, conversion) +
      bytes_of(copy_of(own, own.b(), aligned.b(), conversion), own, conversion);
  space.require("a smaller workspace", static_cast<double>(bytes) <= most_bytes_of_copies);
}

}  // namespace kerf::gemm

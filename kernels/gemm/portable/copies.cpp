#include "kernels/gemm/portable/copies.hpp"

#include <bit>
#include <utility>

#include "kernels/portable/launch.hpp"
#include "kernels/portable/pack.hpp"
#include "tuner/error.hpp"

namespace kerf::gemm {
namespace {

constexpr int copy_threads = 256;
constexpr int columns_per_thread = 4;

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

/// A pack at any address, read as the two aligned ones that it lies in. Narrow elements read one
/// by one would leave memory waiting.
template <class T>
class Straddle {
 public:
  /// With `has_room`, a pack before and after it belong to the same array.
  KERF_INLINE void load(const T* from, int valid, bool has_room) {
    using Words = Pack<std::uint32_t>;
    bytes_ = has_room ? static_cast<int>(reinterpret_cast<std::uintptr_t>(from) % 16) : 0;
    const auto* aligned = reinterpret_cast<const std::uint32_t*>(from - bytes_ / int{sizeof(T)});
    halves_[0] = halves_[1] = {};
    if (!has_room) halves_[0] = bit_cast<Words>(kerf::load<pack_width<T>>(from, valid));
    if (has_room && valid > 0) halves_[0] = load_aligned<4>(aligned);
    if (has_room && valid > 0 && bytes_ + valid * int{sizeof(T)} > 16)
      halves_[1] = load_aligned<4>(aligned + 4);
  }

  [[nodiscard]] KERF_INLINE Pack<T> pack() const {
    auto words = bit_cast<Pack<std::uint32_t, 8>>(halves_);
    KERF_UNROLL
    for (int i = 0; i < 6; ++i) words[i] = (bytes_ & 8) != 0 ? words[i + 2] : words[i];
    KERF_UNROLL
    for (int i = 0; i < 5; ++i) words[i] = (bytes_ & 4) != 0 ? words[i + 1] : words[i];
    Pack<std::uint32_t> shifted;
    KERF_UNROLL
    for (int i = 0; i < 4; ++i) {
      const std::uint64_t pair = std::uint64_t{words[i + 1]} << 32 | words[i];
      shifted[i] = static_cast<std::uint32_t>(pair >> 8 * (bytes_ & 3));
    }
    return bit_cast<Pack<T>>(shifted);
  }

 private:
  Pack<Pack<std::uint32_t>, 2> halves_;
  int bytes_;
};

/// A team takes 2^`shift` packs of rows, and as many columns as its threads then cover.
struct CopyJob {
  MatrixCopy copy;
  std::int64_t span;
  int shift;
  unsigned down, across;

  CopyJob(const MatrixCopy& own, int width) : copy(own), span(own.source.span(own.batch)) {
    const std::int64_t packs = ceil_div(own.source.rows, width);
    const auto height = std::bit_ceil<unsigned>(at_most(128, packs));
    shift = std::countr_zero(height);
    down = static_cast<unsigned>(ceil_div(packs, height));
    across = static_cast<unsigned>(
        ceil_div(own.source.columns, (copy_threads >> shift) * columns_per_thread));
  }

  [[nodiscard]] std::int64_t teams() const { return copy.batch * down * across; }
};

template <class Convert>
struct CopyMatrices {
  using From = typename Convert::From;
  using To = typename Convert::To;
  static constexpr int width = pack_width<From>;

  CopyJob first, second;
  int first_teams;

  KERF_INLINE static void copy(const CopyJob& job, unsigned team, int thread) {
    const auto& [from, to, source, target, batch] = job.copy;
    const int step = copy_threads >> job.shift;
    const std::int64_t row = width * ((std::int64_t{peel(team, job.down)} << job.shift) +
                                      (thread & ((1 << job.shift) - 1)));
    const std::int64_t column =
        std::int64_t{peel(team, job.across)} * step * columns_per_thread + (thread >> job.shift);
    const int rows = at_most(width, source.rows - row);
    const int columns = at_most(1 << 20, source.columns - column);
    std::int64_t read = row + column * source.ld + team * source.stride;
    To* write =
        static_cast<To*>(to) + row + column * target.ld + team * target.stride * Convert::planes;
    Straddle<From> held[columns_per_thread];
    KERF_UNROLL
    for (int j = 0; j < columns_per_thread; ++j, read += step * source.ld) {
      held[j].load(static_cast<const From*>(from) + read, j * step < columns ? rows : 0,
                   read >= width && read + 2 * width <= job.span);
    }
    KERF_UNROLL
    for (int j = 0; j < columns_per_thread; ++j, write += step * target.ld) {
      Pack<From> values = held[j].pack();
      KERF_UNROLL
      for (int plane = 0; plane < Convert::planes; ++plane) {
        Pack<To, width> pack;
        KERF_UNROLL
        for (int i = 0; i < width; ++i) pack[i] = Convert::take(values[i]);
        if (j * step < columns) store(write + plane * target.stride, pack, rows);
      }
    }
  }

  KERF_INLINE void operator()(const Team& team) const {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    // A product that waits for these copies by itself may get ready meanwhile.
    asm volatile("griddepcontrol.launch_dependents;");
#endif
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
  const auto launch = [&]<class Convert>(Convert) {
    const CopyJob one(first, CopyMatrices<Convert>::width);
    const CopyJob other(second, CopyMatrices<Convert>::width);
    launch_teams<1024>("kerf::pad", queue, {one.teams() + other.teams(), copy_threads, 0},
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
    if (CopyJob(*copy, 1).teams() > INT_MAX / 2)
      throw Unsupported("a copy needs 2^30 teams or more");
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

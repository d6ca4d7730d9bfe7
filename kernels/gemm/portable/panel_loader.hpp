#pragma once

#include "kernels/gemm/portable/operands.hpp"

namespace kerf::gemm {

/// One thread's share of moving a panel of Extent x Depth elements from an input to scratch. The
/// panel waits in registers between `fetch` and `store`, while the previous one is multiplied.
///
/// In scratch the outer index is contiguous whatever the transpose. The transpose is a run-time
/// branch that the whole team takes alike: it costs little, and a quarter of the compile time.
template <class T, class Staged, int Extent, int Depth, int Threads>
class PanelLoader {
 public:
  static constexpr int width = pack_width<Staged>;
  /// The padding spreads a transposing store over the banks.
  static constexpr int pitch = Extent + width;
  static constexpr int panel_elements = pitch * Depth;

  KERF_INLINE void start(const Input<T>& input, const T* corner, int thread) {
    next_ = corner + along(input, thread) + line(input, thread) * input.ld;
  }

  /// Elements past `outer_left` or `k_left` become zero.
  KERF_INLINE void fetch(const Input<T>& input, int outer_left, int k_left, int thread) {
    const int step = input.is_k_contiguous ? Threads / (Depth / width) : Threads / (Extent / width);
    if (input.is_aligned && outer_left >= Extent && k_left >= Depth) {
      KERF_UNROLL
      for (int pass = 0; pass < passes; ++pass) {
        if (has_share(thread)) held_[pass] = load_aligned<width>(next_ + pass * step * input.ld);
      }
    } else {
      const int valid = (input.is_k_contiguous ? k_left : outer_left) - along(input, thread);
      const int lines = (input.is_k_contiguous ? outer_left : k_left) - line(input, thread);
      KERF_UNROLL
      for (int pass = 0; pass < passes; ++pass) {
        const T* from = next_ + pass * step * input.ld;
        const bool is_inside = has_share(thread) && pass * step < lines;
        KERF_UNROLL
        for (int i = 0; i < width; ++i) held_[pass][i] = is_inside && i < valid ? from[i] : T{};
      }
    }
    next_ += Depth * input.k_step();
  }

  KERF_INLINE void store(const Input<T>& input, Staged* panel, int thread) const {
    if (!has_share(thread)) return;
    if (input.is_k_contiguous) {
      Staged* to = panel + along(input, thread) * pitch + line(input, thread);
      KERF_UNROLL
      for (int pass = 0; pass < passes; ++pass) {
        KERF_UNROLL
        for (int i = 0; i < width; ++i) {
          to[i * pitch + pass * (Threads / (Depth / width))] = staged(input, held_[pass][i]);
        }
      }
    } else {
      Staged* to = panel + line(input, thread) * pitch + along(input, thread);
      KERF_UNROLL
      for (int pass = 0; pass < passes; ++pass) {
        Pack<Staged> pack;
        KERF_UNROLL
        for (int i = 0; i < width; ++i) pack[i] = staged(input, held_[pass][i]);
        store_aligned(to + pass * (Threads / (Extent / width)) * pitch, pack);
      }
    }
  }

 private:
  static constexpr int packs = Extent * Depth / width;
  static constexpr int passes = ceil_div(packs, Threads);
  static_assert(packs < Threads || packs % Threads == 0);
  static_assert(Threads % (Extent / width) == 0 && Threads % (Depth / width) == 0);

  KERF_INLINE static bool has_share(int thread) { return packs >= Threads || thread < packs; }

  /// The thread's place within a stored column, and which column that is.
  KERF_INLINE static int along(const Input<T>& input, unsigned thread) {
    return width * (input.is_k_contiguous ? thread % (Depth / width) : thread % (Extent / width));
  }
  KERF_INLINE static int line(const Input<T>& input, unsigned thread) {
    return input.is_k_contiguous ? thread / (Depth / width) : thread / (Extent / width);
  }

  KERF_INLINE static Staged staged([[maybe_unused]] const Input<T>& input, T stored) {
    if constexpr (sizeof(Staged) == 2) {
      return stored;
    } else {
      return input.value_of(stored);
    }
  }

  const T* next_;
  Pack<T, width> held_[passes];
};

}  // namespace kerf::gemm

#pragma once

#include "kernels/gemm/cuda/fragments.hpp"

// One mma.sync of 16 x 8 sums for each way to multiply, with the loads of its operands. An operand
// has `Eights` times 8 rows of op(A) or columns of op(B).
namespace kerf::gemm::mma {

/// A panel in shared memory as one lane sees it. The transpose is only data here: tensor cores
/// leave enough issue slots for the address arithmetic, and a quarter of the kernels suffice.
struct PanelView {
  const char* start;
  int outer_step, k_step;
  bool is_k_contiguous;

  [[nodiscard]] KERF_DEVICE const char* at(int outer, int k) const {
    return start + outer * outer_step + k * k_step;
  }
};

/// For 32- and 64-bit elements, which lane 4g + t reads one by one from (g, t) on.
template <class T, class Convert>
struct ScalarLoads {
  using Element = T;
  static constexpr int depth = 8;

  template <int Eights>
  struct Operand {
    decltype(Convert::from(T{})) value[2 * Eights];
  };

  template <int Eights>
  KERF_DEVICE static const char* lane_start(const PanelView& panel) {
    return panel.at(lane_index() / 4, lane_index() % 4);
  }

  template <int Eights>
  KERF_DEVICE static Operand<Eights> load(const PanelView& panel, int outer, int k) {
    Operand<Eights> operand;
    KERF_UNROLL
    for (int i = 0; i < 2 * Eights; ++i) {
      const char* at = panel.at(outer + i % Eights * 8, k + i / Eights * 4);
      operand.value[i] = Convert::from(*reinterpret_cast<const T*>(at));
    }
    return operand;
  }
};

struct ToDouble {
  KERF_DEVICE static double from(double value) { return value; }
};

/// For f32 too. Its products are then exact and its sums better than f32's own, and where double
/// precision has tensor cores they are as fast as the f32 units, and easier to keep busy.
template <class T>
struct DoubleAtom : ScalarLoads<T, ToDouble> {
  using Number = double;

  template <class A, class B>
  KERF_DEVICE static void multiply(Pack<double, 4>& c, const A& a, const B& b) {
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9},"
        " {%0,%1,%2,%3};"
        : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
        : "d"(a.value[0]), "d"(a.value[1]), "d"(a.value[2]), "d"(a.value[3]), "d"(b.value[0]),
          "d"(b.value[1]));
#else
    KERF_UNROLL
    for (int i = 0; i < 4; ++i) {
      asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
          : "+d"(c[i % 2 * 2]), "+d"(c[i % 2 * 2 + 1])
          : "d"(a.value[i]), "d"(b.value[i / 2]));
    }
#endif
  }
};

#define KERF_MMA_F32(shape, type, c, a0, a1, a2, a3, b0, b1)       \
  asm("mma.sync.aligned." shape ".row.col.f32." type "." type      \
      ".f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
      : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])             \
      : "r"(a0), "r"(a1), "r"(a2), "r"(a3), "r"(b0), "r"(b1))

struct ToTf32 {
  KERF_DEVICE static unsigned from(float value) {
    unsigned bits;
    asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
    return bits;
  }
};

struct Tf32Atom : ScalarLoads<f32, ToTf32> {
  using Number = float;

  KERF_DEVICE static void multiply(Pack<float, 4>& c, const Operand<2>& a, const Operand<1>& b) {
    KERF_MMA_F32("m16n8k8", "tf32", c, a.value[0], a.value[1], a.value[2], a.value[3], b.value[0],
                 b.value[1]);
  }
};

struct ToTwoTf32 {
  struct Parts {
    unsigned high, low;
  };

  /// The high part is cut off and not rounded, which could overflow.
  KERF_DEVICE static Parts from(float value) {
    const unsigned high = __float_as_uint(value) & ~0x1FFFU;
    return {high, ToTf32::from(value - __uint_as_float(high))};
  }
};

/// Tensor cores truncate their sums, so each step's is added to the total outside them.
struct SplitAtom : ScalarLoads<f32, ToTwoTf32> {
  using Number = float;

  KERF_DEVICE static void multiply(Pack<float, 4>& c, const Operand<2>& a, const Operand<1>& b) {
    using Parts = ToTwoTf32::Parts;
    Pack<float, 4> step{};
    const auto add = [&](unsigned Parts::*left, unsigned Parts::*right) {
      KERF_MMA_F32("m16n8k8", "tf32", step, a.value[0].*left, a.value[1].*left, a.value[2].*left,
                   a.value[3].*left, b.value[0].*right, b.value[1].*right);
    };
    add(&Parts::low, &Parts::high);
    add(&Parts::high, &Parts::low);
    add(&Parts::high, &Parts::high);
    KERF_UNROLL
    for (int e = 0; e < 4; ++e) c[e] += step[e];
  }
};

template <class T>
struct HalfAtom {
  using Element = T;
  using Number = float;
  static constexpr int depth = 16;

  template <int Eights>
  struct Operand {
    unsigned pair[2 * Eights];
  };

  /// ldmatrix takes a stored line of one 8 x 8 block from each of eight lanes.
  template <int Eights>
  KERF_DEVICE static const char* lane_start(const PanelView& panel) {
    const int block = lane_index() / 8 % (2 * Eights);
    const int line = lane_index() % 8;
    return panel.at(block % Eights * 8 + (panel.is_k_contiguous ? line : 0),
                    block / Eights * 8 + (panel.is_k_contiguous ? 0 : line));
  }

  template <int Eights>
  KERF_DEVICE static Operand<Eights> load(const PanelView& panel, int outer, int k) {
    const auto address = static_cast<unsigned>(__cvta_generic_to_shared(panel.at(outer, k)));
    Operand<Eights> operand;
    unsigned* const r = operand.pair;
#define KERF_LDMATRIX(count, registers)                            \
  "{ .reg .pred p; setp.ne.b32 p, %1, 0;"                          \
  " @p ldmatrix.sync.aligned.m8n8." count ".shared.b16 " registers \
  ", [%0];"                                                        \
  " @!p ldmatrix.sync.aligned.m8n8." count ".trans.shared.b16 " registers ", [%0]; }"
    unsigned from = address;
    int is_plain = panel.is_k_contiguous;
    if constexpr (Eights == 2) {
      asm volatile(KERF_LDMATRIX("x4", "{%2,%3,%4,%5}")
                   : "+r"(from), "+r"(is_plain), "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]));
    } else {
      asm volatile(KERF_LDMATRIX("x2", "{%2,%3}")
                   : "+r"(from), "+r"(is_plain), "=r"(r[0]), "=r"(r[1]));
    }
    return operand;
  }

  KERF_DEVICE static void multiply(Pack<float, 4>& c, const Operand<2>& a, const Operand<1>& b) {
    if constexpr (std::is_same_v<T, f16>) {
      KERF_MMA_F32("m16n8k16", "f16", c, a.pair[0], a.pair[1], a.pair[2], a.pair[3], b.pair[0],
                   b.pair[1]);
    } else {
      KERF_MMA_F32("m16n8k16", "bf16", c, a.pair[0], a.pair[1], a.pair[2], a.pair[3], b.pair[0],
                   b.pair[1]);
    }
  }
};

}  // namespace kerf::gemm::mma

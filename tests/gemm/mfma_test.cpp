// The MFMA variant on the CPU, with instructions emulated by the register layouts that AMD's
// Matrix Instruction Calculator documents. The formulas go from an element to its lane and
// register, as the documents do; the kernel's go the other way.

#include "kernels/gemm/hip/mfma_variant.hpp"
#include "tests/gemm/conformance.hpp"

namespace kerf::gemm {
namespace {

struct Place {
  int lane, slot;
};

template <class T, int Depth>
struct DocumentedMfma {
  static constexpr int k_per_lane = Depth / 4;

  /// Of A[outer][k] and of B[k][outer].
  static Place input_place(int outer, int k) {
    return {16 * (k / k_per_lane) + outer, k % k_per_lane};
  }

  static Place result_place(int i, int j) {
    return sizeof(T) == 8 ? Place{16 * (i % 4) + j, i / 4} : Place{16 * (i / 4) + j, i % 4};
  }

  template <class A, class B>
  static void apply(Pack<Sum<T>, 4>& d, int lane, const A& a, const B& b) {
    const int j = lane % 16;
    for (int i = 0; i < 16; ++i) {
      if (result_place(i, j).lane != lane) continue;
      for (int k = 0; k < Depth; ++k) {
        const Place left = input_place(i, k);
        const Place right = input_place(j, k);
        d[result_place(i, j).slot] +=
            widen(a(left.lane)[left.slot]) * widen(b(right.lane)[right.slot]);
      }
    }
  }
};

class Mfma : public ConformanceTest {
 protected:
  template <class T, int Depth>
  void check_instruction() {
    queue = test::described_gpu(64, 60 << 10);
    variants = {{mfma_variant_on<T, DocumentedMfma<T, Depth>>(), "mfma", ""}};
    check("m=144 n=130 k=40", 6);
    check_random_problems(10, 70, 2);
    const Space for_narrow_warps =
        variants.front().space(problem_of("m=64 n=64 k=64"), test::described_gpu(32, 60 << 10));
    EXPECT_TRUE(for_narrow_warps.enumerate().empty());
  }
};

TEST_P(Mfma, AgreesWithTheDocumentedLayout) {
  if (GetParam() == Scalar::f64) check_instruction<f64, 4>();
  if (GetParam() == Scalar::f32) check_instruction<f32, 4>();
  if (GetParam() == Scalar::f16) check_instruction<f16, 16>();
  if (GetParam() == Scalar::bf16) {
    check_instruction<bf16, 16>();
    check_instruction<bf16, 8>();  // CDNA 1's.
  }
}

INSTANTIATE_TEST_SUITE_P(Types, Mfma,
                         testing::Values(Scalar::f64, Scalar::f32, Scalar::f16, Scalar::bf16),
                         type_name);

}  // namespace
}  // namespace kerf::gemm

#include "kernels/portable/arithmetic.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace kerf {
namespace {

template <class T>
void expect_rounding_to_nearest_even(std::uint16_t infinity) {
  for (std::uint16_t bits = 0; bits + 1 < infinity; ++bits) {
    const float low = widen(T{bits});
    const float middle = low + (widen(T{static_cast<std::uint16_t>(bits + 1)}) - low) / 2;
    ASSERT_EQ(narrow<T>(low).bits, bits);
    ASSERT_EQ(narrow<T>(-low).bits, bits | 0x8000);
    ASSERT_EQ(narrow<T>(middle).bits, bits + bits % 2);
    ASSERT_EQ(narrow<T>(std::nextafter(middle, 0.0F)).bits, bits);
    ASSERT_EQ(narrow<T>(std::nextafter(middle, INFINITY)).bits, bits + 1);
  }
  EXPECT_EQ(narrow<T>(INFINITY).bits, infinity);
  EXPECT_TRUE(std::isnan(widen(narrow<T>(NAN))));
}

TEST(Arithmetic, F16IsIeeeBinary16) {
  EXPECT_EQ(widen(f16{0x3C00}), 1.0F);
  EXPECT_EQ(widen(f16{0x0001}), 0x1p-24F);
  EXPECT_EQ(widen(f16{0x7BFF}), 65504.0F);
  EXPECT_EQ(narrow<f16>(65520.0F).bits, 0x7C00);
  expect_rounding_to_nearest_even<f16>(0x7C00);
}

TEST(Arithmetic, Bf16IsTheUpperHalfOfAFloat) {
  EXPECT_EQ(widen(bf16{0xC049}), -3.140625F);
  expect_rounding_to_nearest_even<bf16>(0x7F80);
}

}  // namespace
}  // namespace kerf

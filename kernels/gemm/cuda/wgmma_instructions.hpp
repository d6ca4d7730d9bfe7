#pragma once

#include "kernels/gemm/cuda/fragments.hpp"

// Products that four warps start together, on panels in shared memory.
namespace kerf::gemm::wgmma {

KERF_DEVICE void begin_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
KERF_DEVICE void commit_products() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

template <int StillRunning>
KERF_DEVICE void await_products() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(StillRunning) : "memory");
}

/// Keeps the compiler from moving uses of the sums to before a wait.
template <int N>
KERF_DEVICE void pin(Fragments<float, 1, N>& sums) {
  sums.each_block([](Pack<float, 4>& block, int) {
    asm volatile("" : "+f"(block[0]), "+f"(block[1]), "+f"(block[2]), "+f"(block[3])::"memory");
  });
}

/// Of the 16 of k that start at `k`, in a panel of lines swizzled by 128 bytes.
template <bool IsKContiguous>
KERF_DEVICE std::uint64_t describe(unsigned panel, int k) {
  constexpr std::uint64_t swizzle = 1;
  constexpr std::uint64_t to_next_8_lines = 8 * 128;
  constexpr std::uint64_t to_next_64_outer = IsKContiguous ? 16 : 64 * 128;
  const unsigned start = (panel & 0x3FFFF) / 16 + k * (IsKContiguous ? 2 : 128) / 16;
  return (swizzle << 62 | to_next_8_lines / 16 << 32) |
         (static_cast<unsigned>(to_next_64_outer / 16 << 16) + start);
}

// An instruction names each of its registers. The three inputs come first, as if they were
// outputs too, so that the sums have the same numbers at every width.
#define KERF_NAMES_16 "%3,%4,%5,%6,%7,%8,%9,%10"
#define KERF_NAMES_32 KERF_NAMES_16 ",%11,%12,%13,%14,%15,%16,%17,%18"
#define KERF_NAMES_48 KERF_NAMES_32 ",%19,%20,%21,%22,%23,%24,%25,%26"
#define KERF_NAMES_64 KERF_NAMES_48 ",%27,%28,%29,%30,%31,%32,%33,%34"
#define KERF_NAMES_80 KERF_NAMES_64 ",%35,%36,%37,%38,%39,%40,%41,%42"
#define KERF_NAMES_96 KERF_NAMES_80 ",%43,%44,%45,%46,%47,%48,%49,%50"
#define KERF_NAMES_112 KERF_NAMES_96 ",%51,%52,%53,%54,%55,%56,%57,%58"
#define KERF_NAMES_128 KERF_NAMES_112 ",%59,%60,%61,%62,%63,%64,%65,%66"
#define KERF_NAMES_144 KERF_NAMES_128 ",%67,%68,%69,%70,%71,%72,%73,%74"
#define KERF_NAMES_160 KERF_NAMES_144 ",%75,%76,%77,%78,%79,%80,%81,%82"
#define KERF_NAMES_176 KERF_NAMES_160 ",%83,%84,%85,%86,%87,%88,%89,%90"
#define KERF_NAMES_192 KERF_NAMES_176 ",%91,%92,%93,%94,%95,%96,%97,%98"
#define KERF_NAMES_208 KERF_NAMES_192 ",%99,%100,%101,%102,%103,%104,%105,%106"
#define KERF_NAMES_224 KERF_NAMES_208 ",%107,%108,%109,%110,%111,%112,%113,%114"
#define KERF_NAMES_240 KERF_NAMES_224 ",%115,%116,%117,%118,%119,%120,%121,%122"
#define KERF_NAMES_256 KERF_NAMES_240 ",%123,%124,%125,%126,%127,%128,%129,%130"
#define KERF_BLOCK(j) \
  "+f"(sums.at[0][j][0]), "+f"(sums.at[0][j][1]), "+f"(sums.at[0][j][2]), "+f"(sums.at[0][j][3])
#define KERF_SUMS_16 KERF_BLOCK(0), KERF_BLOCK(1)
#define KERF_SUMS_32 KERF_SUMS_16, KERF_BLOCK(2), KERF_BLOCK(3)
#define KERF_SUMS_48 KERF_SUMS_32, KERF_BLOCK(4), KERF_BLOCK(5)
#define KERF_SUMS_64 KERF_SUMS_48, KERF_BLOCK(6), KERF_BLOCK(7)
#define KERF_SUMS_80 KERF_SUMS_64, KERF_BLOCK(8), KERF_BLOCK(9)
#define KERF_SUMS_96 KERF_SUMS_80, KERF_BLOCK(10), KERF_BLOCK(11)
#define KERF_SUMS_112 KERF_SUMS_96, KERF_BLOCK(12), KERF_BLOCK(13)
#define KERF_SUMS_128 KERF_SUMS_112, KERF_BLOCK(14), KERF_BLOCK(15)
#define KERF_SUMS_144 KERF_SUMS_128, KERF_BLOCK(16), KERF_BLOCK(17)
#define KERF_SUMS_160 KERF_SUMS_144, KERF_BLOCK(18), KERF_BLOCK(19)
#define KERF_SUMS_176 KERF_SUMS_160, KERF_BLOCK(20), KERF_BLOCK(21)
#define KERF_SUMS_192 KERF_SUMS_176, KERF_BLOCK(22), KERF_BLOCK(23)
#define KERF_SUMS_208 KERF_SUMS_192, KERF_BLOCK(24), KERF_BLOCK(25)
#define KERF_SUMS_224 KERF_SUMS_208, KERF_BLOCK(26), KERF_BLOCK(27)
#define KERF_SUMS_240 KERF_SUMS_224, KERF_BLOCK(28), KERF_BLOCK(29)
#define KERF_SUMS_256 KERF_SUMS_240, KERF_BLOCK(30), KERF_BLOCK(31)

#define KERF_WGMMA(width, type, turn_a, turn_b)                                                    \
  asm volatile(                                                                                    \
      "{ .reg .pred adds; setp.ne.b32 adds, %2, 0;"                                                \
      " wgmma.mma_async.sync.aligned.m64n" #width "k16.f32." type "." type " {" KERF_NAMES_##width \
      "}, %0, %1, adds, 1, 1, " turn_a ", " turn_b "; }"                                           \
      : "+l"(a), "+l"(b), "+r"(adds), KERF_SUMS_##width                                            \
      : "n"(int{!AByK}), "n"(int{!BByK}))

/// Starts sums = A B, or sums += A B, for 64 x `width` x 16.
#define KERF_DEFINE_PRODUCT(width, turn_a, turn_b)                                      \
  template <class T, bool AByK, bool BByK>                                              \
  KERF_DEVICE void start_product(Fragments<float, 1, width / 8>& sums, std::uint64_t a, \
                                 std::uint64_t b, int adds) {                           \
    if constexpr (std::is_same_v<T, f16>) {                                             \
      KERF_WGMMA(width, "f16", turn_a, turn_b);                                         \
    } else {                                                                            \
      KERF_WGMMA(width, "bf16", turn_a, turn_b);                                        \
    }                                                                                   \
  }

KERF_DEFINE_PRODUCT(16, "%11", "%12")
KERF_DEFINE_PRODUCT(32, "%19", "%20")
KERF_DEFINE_PRODUCT(48, "%27", "%28")
KERF_DEFINE_PRODUCT(64, "%35", "%36")
KERF_DEFINE_PRODUCT(80, "%43", "%44")
KERF_DEFINE_PRODUCT(96, "%51", "%52")
KERF_DEFINE_PRODUCT(112, "%59", "%60")
KERF_DEFINE_PRODUCT(128, "%67", "%68")
KERF_DEFINE_PRODUCT(144, "%75", "%76")
KERF_DEFINE_PRODUCT(160, "%83", "%84")
KERF_DEFINE_PRODUCT(176, "%91", "%92")
KERF_DEFINE_PRODUCT(192, "%99", "%100")
KERF_DEFINE_PRODUCT(208, "%107", "%108")
KERF_DEFINE_PRODUCT(224, "%115", "%116")
KERF_DEFINE_PRODUCT(240, "%123", "%124")
KERF_DEFINE_PRODUCT(256, "%131", "%132")

}  // namespace kerf::gemm::wgmma

#pragma once

#include <cstdint>

#include "kernels/portable/arithmetic.hpp"

namespace kerf {

/// The elements of T in a GPU's widest access.
template <class T>
inline constexpr int pack_width = 16 / sizeof(T);

/// Neighbouring elements that move in one access.
template <class T, int Width = pack_width<T>>
struct alignas(sizeof(T) * Width < 16 ? sizeof(T) * Width : 16) Pack {
  T element[Width];

  KERF_INLINE T& operator[](int index) { return element[index]; }
  KERF_INLINE const T& operator[](int index) const { return element[index]; }
};

template <int Width, class T>
KERF_INLINE bool is_pack_aligned(const T* address) {
  return reinterpret_cast<std::uintptr_t>(address) % alignof(Pack<T, Width>) == 0;
}

// A CPU gains nothing from being told the alignment, and GCC 12 has then used an aligned move for
// the unaligned branch beside it.
template <int Width, class T>
KERF_INLINE Pack<T, Width> load_aligned(const T* from) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  return *reinterpret_cast<const Pack<T, Width>*>(from);
#else
  Pack<T, Width> pack;
  __builtin_memcpy(static_cast<void*>(&pack), from, sizeof(pack));
  return pack;
#endif
}

template <int Width, class T>
KERF_INLINE void store_aligned(T* to, const Pack<T, Width>& pack) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  *reinterpret_cast<Pack<T, Width>*>(to) = pack;
#else
  __builtin_memcpy(static_cast<void*>(to), &pack, sizeof(pack));
#endif
}

/// From any address. Only the first `valid` elements are read; the rest are zero.
template <int Width, class T>
KERF_INLINE Pack<T, Width> load(const T* from, int valid) {
  if (valid >= Width && is_pack_aligned<Width>(from)) return load_aligned<Width>(from);
  Pack<T, Width> pack;
  KERF_UNROLL
  for (int i = 0; i < Width; ++i) pack[i] = i < valid ? from[i] : T{};
  return pack;
}

/// Left to itself, nvcc merges this with the stores of single elements beside it.
template <int Width, class T>
KERF_INLINE void store_whole(T* to, const Pack<T, Width>& pack) {
#if defined(__CUDA_ARCH__)
  if constexpr (Width > 1 && sizeof(pack) >= 8) {
    using Word = std::conditional_t<sizeof(pack) == 8, uint2, uint4>;
    constexpr int count = sizeof(pack) / sizeof(Word);
    const auto words = bit_cast<Pack<Word, count>>(pack);
    KERF_UNROLL
    for (int i = 0; i < count; ++i) __stwb(reinterpret_cast<Word*>(to) + i, words[i]);
  } else {
    store_aligned(to, pack);
  }
#else
  store_aligned(to, pack);
#endif
}

/// To any address in device memory. Only the first `valid` elements are written.
template <int Width, class T>
KERF_INLINE void store(T* to, const Pack<T, Width>& pack, int valid) {
  if (valid >= Width && is_pack_aligned<Width>(to)) return store_whole(to, pack);
  KERF_UNROLL
  for (int i = 0; i < Width; ++i) {
    if (i < valid) to[i] = pack[i];
  }
}

/// Starts copying a pack from device memory to team scratch. Where the hardware can, the data
/// bypasses the registers and the thread does not wait.
template <class T>
KERF_INLINE void start_aligned_copy(T* scratch, const T* from) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(scratch));
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory");
#else
  store_aligned(scratch, load_aligned<pack_width<T>>(from));
#endif
}

/// The same for its first `valid` elements, between any addresses.
template <class T>
KERF_INLINE void start_copy(T* scratch, const T* from, int valid) {
  constexpr int width = pack_width<T>;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(scratch));
  if (valid >= width && (to | reinterpret_cast<std::uintptr_t>(from)) % 16 == 0)
    return start_aligned_copy(scratch, from);
  KERF_UNROLL
  for (int i = 0; i < width; ++i) {
    if (i >= valid) break;
    if constexpr (sizeof(T) >= 4) {
      asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(to + i * int{sizeof(T)}),
                   "l"(from + i), "n"(sizeof(T))
                   : "memory");
    } else {
      scratch[i] = from[i];
    }
  }
#elif defined(__CUDA_ARCH__)
  const Pack<T> pack = load<width>(from, valid);
  KERF_UNROLL
  for (int i = 0; i < width; ++i) {
    if (i < valid) scratch[i] = pack[i];
  }
#else
  store(scratch, load<width>(from, valid), valid);
#endif
}

/// Waits for this thread's copies. Other threads see them after a barrier.
KERF_INLINE void finish_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

/// Asks for memory that will be read later, so that the read waits only for the cache.
KERF_INLINE void prefetch([[maybe_unused]] const void* address) {
#if defined(__CUDA_ARCH__)
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

/// The same for a multiple of 16 bytes, where one instruction can do that.
KERF_INLINE void prefetch_bytes([[maybe_unused]] const void* address, [[maybe_unused]] int bytes) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(address), "r"(bytes));
#endif
}

}  // namespace kerf

#pragma once

#include <Kokkos_Core.hpp>

#if defined(KOKKOS_ENABLE_CUDA)
#include <cufft.h>
#define FFT(name) cufft##name
#define FFT_STREAM cuda_stream
constexpr auto complex_to_complex = CUFFT_Z2Z;
#elif defined(KOKKOS_ENABLE_HIP)
#include <hipfft/hipfft.h>
#define FFT(name) hipfft##name
#define FFT_STREAM hip_stream
constexpr auto complex_to_complex = HIPFFT_Z2Z;
#else
#include <fftw3.h>
#endif

/// Transforms each of `lines` contiguous lines in place. The sign is -1 forwards and 1 backwards.
inline void transform_lines(Kokkos::complex<double>* data, int length, int lines, int sign) {
  if (lines == 0) return;
#if defined(FFT)
  const Kokkos::DefaultExecutionSpace space;
  auto* numbers = reinterpret_cast<FFT(DoubleComplex)*>(data);
  FFT(Handle) plan{};
  if (FFT(Plan1d)(&plan, length, complex_to_complex, lines) != 0 ||
      FFT(SetStream)(plan, space.FFT_STREAM()) != 0 ||
      FFT(ExecZ2Z)(plan, numbers, numbers, sign) != 0) {
    throw std::runtime_error("the FFT failed");
  }
  space.fence();
  FFT(Destroy)(plan);
#else
  auto* numbers = reinterpret_cast<fftw_complex*>(data);
  fftw_plan plan = fftw_plan_many_dft(1, &length, lines, numbers, nullptr, 1, length, numbers,
                                      nullptr, 1, length, sign, FFTW_ESTIMATE);
  fftw_execute(plan);
  fftw_destroy_plan(plan);
#endif
}

// The host's time for one GemmPlan::run or kerf_dgemm, beside the bare launch that it stands for.

#include <benchmark/benchmark.h>

#include <chrono>

#include "kerf/config.hpp"
#include "kerf/gemm.hpp"
#include "kerf/kerf.h"
#include "kernels/gemm/key.hpp"
#include "kernels/runtime/session.hpp"

#if defined(KERF_CPU)
#include <cblas.h>
#else
#include "kernels/runtime/gpu/blas.hpp"
#endif

namespace {

constexpr int side = 2;
using Matrix = Kokkos::View<double**, Kokkos::LayoutLeft>;

struct Operands {
  Matrix a{"a", side, side}, b{"b", side, side}, c{"c", side, side};
};

template <class Launch>
double microseconds_per_launch(const Launch& launch) {
  // Few enough that the device's queue never fills and holds the host back.
  constexpr int launches = 100;
  Kokkos::fence();
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < launches; ++i) launch();
  const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
  return time.count() / launches;
}

using Launch = std::function<void(const Operands&)>;

void compare(benchmark::State& state, const Launch& through_kerf, const Launch& bare) {
  const Operands x;
  kerf::Samples planned;
  kerf::Samples direct;
  while (state.KeepRunning()) {
    planned.push_back(microseconds_per_launch([&] { through_kerf(x); }));
    direct.push_back(microseconds_per_launch([&] { bare(x); }));
  }
  Kokkos::fence();
  state.counters["plan_us"] = kerf::median(planned);
  state.counters["bare_us"] = kerf::median(direct);
  state.counters["extra_us"] = kerf::median(planned) - kerf::median(direct);
}

Launch plan_from(const kerf::Table& table) {
  const Operands like;
  return [plan = kerf::GemmPlan(kerf::ExecutionSpace(), like.a, like.b, like.c, table)](
             const Operands& x) { plan.run(1, x.a, x.b, 0, x.c); };
}

const double one = 1;
const double zero = 0;

Launch vendors_own() {
#if defined(KERF_CPU)
  return [](const Operands& x) {
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, side, side, side, 1, x.a.data(), side,
                x.b.data(), side, 0, x.c.data(), side);
  };
#else
  return [handle = kerf::gpu::blas_handle(kerf::Queue(), false)](const Operands& x) {
    constexpr auto none = KERF_BLAS_CONSTANT(OP_N);
    kerf::gpu::check(KERF_BLAS(Dgemm)(handle, none, none, side, side, side, &one, x.a.data(), side,
                                      x.b.data(), side, &zero, x.c.data(), side),
                     "the bare call");
  };
#endif
}

void vendor_call(benchmark::State& state) { compare(state, plan_from({}), vendors_own()); }

void blas_style_call(benchmark::State& state) {
  const auto call = [stream = kerf::Queue().stream()](const Operands& x) {
    if (kerf_dgemm(stream, 'N', 'N', side, side, side, &one, x.a.data(), side, x.b.data(), side,
                   &zero, x.c.data(), side) != KERF_OK)
      throw std::runtime_error(kerf_last_error());
  };
  compare(state, call, vendors_own());
}

struct EmptyKernel {
  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type& /*team*/) const {}
};

void kokkos_kernel(benchmark::State& state) {
  const kerf::Queue queue;
  const std::string size = std::to_string(side);
  const auto problem = kerf::gemm::parse({{"m", size}, {"n", size}, {"k", size}});
  kerf::Entry entry{kerf::gemm::key_of(problem), queue.device().model};
  for (const auto& candidate :
       candidates_in(spaces(kerf::gemm::variants_for(problem.type), problem, queue))) {
    if (candidate.variant == "small") entry.winner = candidate;
  }
  kerf::Table table;
  table.put(entry);
  compare(state, plan_from(table), [warp = queue.device().warp_width](const Operands&) {
    Kokkos::parallel_for("empty", Kokkos::TeamPolicy<>(1, warp), EmptyKernel{});
  });
}

BENCHMARK(vendor_call)->Iterations(200);
BENCHMARK(blas_style_call)->Iterations(200);
BENCHMARK(kokkos_kernel)->Iterations(200);

}  // namespace

int main(int count, char** words) {
  benchmark::Initialize(&count, words);
  const kerf::Session session;
  benchmark::RunSpecifiedBenchmarks();
}

#pragma once

#include <cuda.h>

#include "kernels/gemm/cuda/fragments.hpp"

// Hopper's instructions for copying and waiting. Addresses in shared memory are 32-bit numbers.
namespace kerf::gemm::hopper {

/// Tells the compiler that a value is the same in the whole warp.
KERF_DEVICE int uniform(int value) { return __shfl_sync(~0U, value, 0); }

/// True in one lane of the warp.
KERF_DEVICE bool is_elected() {
  int is_chosen;
  asm volatile("{ .reg .pred chosen; elect.sync _|chosen, -1; selp.b32 %0, 1, 0, chosen; }"
               : "=r"(is_chosen));
  return is_chosen != 0;
}

/// Of three groups with 168 registers a thread, one does the first and two the second.
KERF_DEVICE void give_up_registers() { asm volatile("setmaxnreg.dec.sync.aligned.u32 40;"); }
KERF_DEVICE void take_more_registers() { asm volatile("setmaxnreg.inc.sync.aligned.u32 232;"); }

/// For a kernel that may start while the one before it still copies its inputs.
KERF_DEVICE void await_earlier_kernel() { asm volatile("griddepcontrol.wait;" ::: "memory"); }

KERF_DEVICE void sync_cluster() {
  asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}

/// Among the 128 threads of one group.
KERF_DEVICE void sync_group(int group) {
  asm volatile("bar.sync %0, 128;" ::"r"(group + 1) : "memory");
}

/// Puts this thread's reads and writes of shared memory before the copy engine's next ones.
KERF_DEVICE void order_with_copies() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

struct Barrier {
  unsigned address;

  KERF_DEVICE void start(int arrivals) const {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(address), "r"(arrivals) : "memory");
  }

  KERF_DEVICE void arrive_and_expect(int bytes) const {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(address), "r"(bytes)
                 : "memory");
  }

  KERF_DEVICE void arrive() const {
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(address) : "memory");
  }

  /// At the same barrier of that team of the cluster.
  KERF_DEVICE void arrive_at(int team) const {
    asm volatile(
        "{ .reg .b32 there; mapa.shared::cluster.u32 there, %0, %1;"
        " mbarrier.arrive.shared::cluster.b64 _, [there]; }" ::"r"(address),
        "r"(team)
        : "memory");
  }

  KERF_DEVICE void wait(int parity) const {
    asm volatile(
        "{ .reg .pred over; AGAIN: mbarrier.try_wait.parity.shared.b64 over, [%0], %1;"
        " @!over bra AGAIN; }" ::"r"(address),
        "r"(parity)
        : "memory");
  }
};

KERF_DEVICE void prefetch_map(const CUtensorMap& map) {
  asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
}

/// Into this team's shared memory or, if `teams` has bits set, into that of each of those.
KERF_DEVICE void load_box(unsigned to, const CUtensorMap& map, int3 at, Barrier arrival,
                          std::uint16_t teams) {
#define KERF_LOAD_BOX "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
  if (teams == 0) {
    asm volatile(KERF_LOAD_BOX " [%0], [%1, {%2,%3,%4}], [%5];" ::"r"(to), "l"(&map), "r"(at.x),
                 "r"(at.y), "r"(at.z), "r"(arrival.address)
                 : "memory");
  } else {
    asm volatile(KERF_LOAD_BOX ".multicast::cluster [%0], [%1, {%2,%3,%4}], [%5], %6;" ::"r"(to),
                 "l"(&map), "r"(at.x), "r"(at.y), "r"(at.z), "r"(arrival.address), "h"(teams)
                 : "memory");
  }
}

KERF_DEVICE void store_box(const CUtensorMap& map, int3 at, unsigned from) {
  asm volatile(
      "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1,%2,%3}], [%4];"
      " cp.async.bulk.commit_group;" ::"l"(&map),
      "r"(at.x), "r"(at.y), "r"(at.z), "r"(from)
      : "memory");
}

/// Until this thread's stores have read their shared memory.
KERF_DEVICE void finish_stores() { asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory"); }

/// Not put off until it is known to be needed.
KERF_DEVICE uint4 load_shared(unsigned from) {
  uint4 words;
  asm volatile("ld.shared.v4.u32 {%0,%1,%2,%3}, [%4];"
               : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
               : "r"(from)
               : "memory");
  return words;
}

/// Four 8 x 8 blocks, each of whose columns goes to the address of one of eight lanes.
KERF_DEVICE void store_columns(unsigned to, uint4 pairs) {
  asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1,%2,%3,%4};" ::"r"(to),
               "r"(pairs.x), "r"(pairs.y), "r"(pairs.z), "r"(pairs.w)
               : "memory");
}

/// The same for each of their rows.
KERF_DEVICE void store_rows(unsigned to, uint4 pairs) {
  asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1,%2,%3,%4};" ::"r"(to),
               "r"(pairs.x), "r"(pairs.y), "r"(pairs.z), "r"(pairs.w)
               : "memory");
}

}  // namespace kerf::gemm::hopper

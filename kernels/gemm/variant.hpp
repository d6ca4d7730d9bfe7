#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kernels/gemm/problem.hpp"
#include "kernels/runtime/queue.hpp"
#include "tuner/space.hpp"

namespace kerf::gemm {

struct Operands {
  c128 alpha;
  const void* a;
  const void* b;
  c128 beta;
  void* c;
};

/// Queues the product and returns. It never allocates, and with beta = 0 never reads C.
using Plan = std::function<void(const Operands&)>;

/// One way to multiply. It is never asked about an empty product, nor run with alpha = 0. For
/// a type that a variant does not have, it is left empty.
struct Variant {
  Space (*space)(const Problem&, const Queue&) = nullptr;
  /// Gets a config that the space allows. May still throw Unsupported.
  Plan (*prepare)(const Problem&, const Config&, const Queue&) = nullptr;
  /// For a vendor's library: the version that is loaded.
  std::string (*library_version)() = nullptr;
  /// The space lists only a library's suggestions, and `prepare` asks it about any other config.
  bool has_open_space = false;
  /// Every run gives the same bits, at least for a problem that asks for it.
  bool is_repeatable = true;
};

struct ListedVariant : Variant {
  std::string name;
  std::string source_hash;
};

/// The first is the baseline: the vendor library's plain call, which takes any problem.
using Variants = std::vector<ListedVariant>;

const Variants& variants_for(Scalar type);

}  // namespace kerf::gemm

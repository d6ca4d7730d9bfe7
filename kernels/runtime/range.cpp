#include "kernels/runtime/range.hpp"

#include "kerf/config.hpp"

#if defined(KERF_WITH_NVTX)
#include <nvtx3/nvToolsExt.h>
#elif defined(KERF_WITH_ROCTX)
#include <roctracer/roctx.h>
#endif

namespace kerf {

ProfilerRange::ProfilerRange([[maybe_unused]] const std::string& name) {
#if defined(KERF_WITH_NVTX)
  nvtxRangePushA(name.c_str());
#elif defined(KERF_WITH_ROCTX)
  roctxRangePushA(name.c_str());
#endif
}

ProfilerRange::~ProfilerRange() {  // NOLINT(modernize-use-equals-default)
#if defined(KERF_WITH_NVTX)
  nvtxRangePop();
#elif defined(KERF_WITH_ROCTX)
  roctxRangePop();
#endif
}

}  // namespace kerf

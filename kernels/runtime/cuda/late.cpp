#include "kernels/runtime/cuda/late.hpp"

#include <dlfcn.h>

#include <string>

#include "tuner/error.hpp"

namespace kerf::gpu {

void* load_function(const char* library, int major, const char* function) {
  const std::string file = std::string("lib") + library + ".so." + std::to_string(major);
  void* const loaded = dlopen(file.c_str(), RTLD_LAZY);
  void* const address = loaded != nullptr ? dlsym(loaded, function) : nullptr;
  if (address == nullptr) throw InputError(dlerror());
  return address;
}

}  // namespace kerf::gpu

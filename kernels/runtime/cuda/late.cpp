#include "kernels/runtime/cuda/late.hpp"

#include <dlfcn.h>

#include "tuner/error.hpp"

namespace kerf::gpu {

std::string file_name(const char* library, int major) {
  return std::string("lib") + library + ".so." + std::to_string(major);
}

void* load_function(const char* library, int major, const char* function) {
  void* const loaded = dlopen(file_name(library, major).c_str(), RTLD_LAZY);
  void* const address = loaded != nullptr ? dlsym(loaded, function) : nullptr;
  if (address == nullptr) throw InputError(dlerror());
  return address;
}

}  // namespace kerf::gpu

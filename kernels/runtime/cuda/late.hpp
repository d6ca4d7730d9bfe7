#pragma once

// NVIDIA's libraries are loaded at their first call. cuBLAS takes 70 ms and 100 MB to load, which
// most of the program's commands, and many applications, have no use for.

#include <string>

namespace kerf::gpu {

std::string file_name(const char* library, int major);

/// Throws InputError if the library or the function is missing.
void* load_function(const char* library, int major, const char* function);

}  // namespace kerf::gpu

#define KERF_QUOTE(name) #name
/// A pointer to the function, which may be a macro for its current version.
#define KERF_LATE(library, major, function)                                \
  ([] {                                                                    \
    static const auto loaded = reinterpret_cast<decltype(&(function))>(    \
        ::kerf::gpu::load_function(library, major, KERF_QUOTE(function))); \
    return loaded;                                                         \
  }())

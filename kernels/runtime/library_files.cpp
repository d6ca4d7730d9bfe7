#include "kernels/runtime/library_files.hpp"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>
#include <fstream>
#include <memory>
#include <span>

#include "kerf/config.hpp"
#include "tuner/files.hpp"

#if defined(KERF_CUDA)
#include <cublas_v2.h>
#include <cusparse.h>

#include "kernels/runtime/cuda/late.hpp"
#endif

namespace kerf {
namespace {

namespace fs = std::filesystem;

using Loaded = std::unique_ptr<void, int (*)(void*)>;

std::vector<fs::path> search_path() {
  const Loaded program(dlopen(nullptr, RTLD_LAZY), dlclose);
  Dl_serinfo sizes{};
  if (dlinfo(program.get(), RTLD_DI_SERINFOSIZE, &sizes) != 0) return {};
  std::vector<Dl_serinfo> room(sizes.dls_size / sizeof(sizes) + 1, sizes);
  if (dlinfo(program.get(), RTLD_DI_SERINFO, room.data()) != 0) return {};
  std::vector<fs::path> folders;
  for (const Dl_serpath& folder : std::span(&room.front().dls_serpath[0], sizes.dls_cnt))
    folders.emplace_back(folder.dls_name);
  return folders;
}

std::ifstream open_library(const std::string& name) {
  const Loaded loaded(dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD), dlclose);
  if (link_map* map = nullptr; loaded && dlinfo(loaded.get(), RTLD_DI_LINKMAP, &map) == 0)
    return std::ifstream(map->l_name);
  for (const fs::path& folder : search_path()) {
    if (std::ifstream file(folder / name); file) return file;
  }
  return {};
}

}  // namespace

std::string digest_of_libraries(const std::vector<std::string>& names) {
  std::string heads;
  for (const std::string& name : names) {
    // The first page has the size of each segment, and the linker's build id.
    std::string head(4096, '\0');
    if (!open_library(name).read(head.data(), std::ssize(head))) return {};
    heads += head;
  }
  return digest_of(heads);
}

const std::string& late_libraries_digest() {
#if defined(KERF_CUDA)
  static const std::string digest = digest_of_libraries(
      {gpu::file_name("cublas", CUBLAS_VER_MAJOR), gpu::file_name("cublasLt", CUBLAS_VER_MAJOR),
       gpu::file_name("cusparse", CUSPARSE_VER_MAJOR)});
#else
  static const std::string digest;
#endif
  return digest;
}

}  // namespace kerf

#include "kernels/runtime/library_files.hpp"

#include <dlfcn.h>
#include <gtest/gtest.h>

namespace kerf {
namespace {

// A part of the C library that nothing here links.
constexpr auto unused = "libBrokenLocale.so.1";

TEST(LibraryFiles, TheDigestLoadsNothingAndIsThatOfWhatWouldBeLoaded) {
  const std::string before = digest_of_libraries({unused});
  EXPECT_NE(before, "");
  EXPECT_EQ(dlopen(unused, RTLD_LAZY | RTLD_NOLOAD), nullptr);
  void* const loaded = dlopen(unused, RTLD_LAZY);
  ASSERT_NE(loaded, nullptr);
  EXPECT_EQ(digest_of_libraries({unused}), before);
  dlclose(loaded);
}

TEST(LibraryFiles, EveryLibraryCountsAndAMissingOneLeavesNoDigest) {
  EXPECT_NE(digest_of_libraries({unused, "libm.so.6"}), digest_of_libraries({unused, "libc.so.6"}));
  EXPECT_EQ(digest_of_libraries({unused, "libabsent.so.1"}), "");
}

}  // namespace
}  // namespace kerf

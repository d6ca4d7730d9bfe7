#include <gtest/gtest.h>

#include "kernels/runtime/session.hpp"

int main(int count, char** words) {
  testing::InitGoogleTest(&count, words);
  const kerf::Session session;
  return RUN_ALL_TESTS();
}

#include <gtest/gtest.h>
#include <mpi.h>

#include "kernels/runtime/session.hpp"

int main(int count, char** words) {
  MPI_Init(&count, &words);
  GTEST_FLAG_SET(brief, true);
  testing::InitGoogleTest(&count, words);
  int status = 0;
  {
    const kerf::Session session;
    status = RUN_ALL_TESTS();
  }
  MPI_Finalize();
  return status;
}

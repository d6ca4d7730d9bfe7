/* A program that knows nothing of kerf: transpose N */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int count, char** words) {
  const long n = count == 2 ? atol(words[1]) : 0;
  double *in = malloc(n * n * sizeof *in), *out = calloc(n * n, sizeof *out);
  if (n % TILE_I != 0 || n % TILE_J != 0 || in == NULL || out == NULL) return 2;
  for (long i = 0; i < n * n; ++i) out[i] = in[i] = i;

  struct timespec start, end;
  timespec_get(&start, TIME_UTC);
  for (long i0 = 0; i0 < n; i0 += TILE_I)
    for (long j0 = 0; j0 < n; j0 += TILE_J)
      for (long i = i0; i < i0 + TILE_I; ++i)
        for (long j = j0; j < j0 + TILE_J; ++j) out[j * n + i] = in[i * n + j];
  timespec_get(&end, TIME_UTC);

  for (long i = 0; i < n * n; ++i)
    if (out[i] != i % n * n + i / n) return 1;
  printf("took %g ms\n", 1e3 * (end.tv_sec - start.tv_sec) + 1e-6 * (end.tv_nsec - start.tv_nsec));
  return 0;
}

/* The product of gemm.cpp from C, by the standard table: KERF_TABLE=t.json c_example */

#include <kerf/kerf.h>
#include <stdio.h>
#include <stdlib.h>

enum { side = 8, count = 20000, cells = side * side };

static void check(kerf_status status) {
  if (status == KERF_OK) return;
  fprintf(stderr, "%s\n", kerf_last_error());
  exit(2);
}

static double host[cells * count];

static void* filled_with(double value) {
  void* array = NULL;
  for (int i = 0; i < cells * count; ++i) host[i] = value;
  check(kerf_allocate(sizeof host, &array));
  check(kerf_copy(NULL, array, host, sizeof host));
  return array;
}

int main(void) {
  void *a = filled_with(2), *b = filled_with(3), *c = filled_with(0);
  const double one = 1, zero = 0;

  /* In place of cublasDgemmStridedBatched. */
  check(kerf_gemm_strided_batched(NULL, KERF_F64, 'N', 'N', side, side, side, &one, a, side, cells,
                                  b, side, cells, &zero, c, side, cells, count));
  check(kerf_copy(NULL, host, c, sizeof host));

  /* A plan of one's own tells what it runs. */
  const kerf_gemm_problem problem = {.size = sizeof problem,
                                     .m = side,
                                     .n = side,
                                     .k = side,
                                     .batch = count,
                                     .stride_a = cells,
                                     .stride_b = cells};
  kerf_plan* plan = NULL;
  kerf_choice choice = {.size = sizeof choice};
  check(kerf_gemm_plan_create(&problem, NULL, NULL, &plan));
  check(kerf_plan_choice(plan, &choice));
  const char* matches[] = {"exact", "nearest", "stale", "default"};
  printf("match: %s\nruns: %s %s\nlast element: %g\n", matches[choice.match], choice.variant,
         choice.config, host[cells * count - 1]);
  kerf_plan_destroy(plan);
  return 0;
}

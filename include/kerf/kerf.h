/* kerf for C. Matrices are column-major, arrays are in device memory, and a stream is a
 * cudaStream_t or a hipStream_t (NULL for the default one, and on the CPU). Runs are queued on
 * their stream. Any thread may call any function.
 *
 * Set a struct's `size` to its sizeof. Every other field's default is 0. */
#ifndef KERF_KERF_H
#define KERF_KERF_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  KERF_OK,
  KERF_BAD_INPUT,
  KERF_UNSUPPORTED,
  KERF_DEVICE_FAULT,
  KERF_FAILURE
} kerf_status;
/* KERF_F8 is for GEMM: A and B are e4m3, and C is bf16. */
enum { KERF_F64, KERF_F32, KERF_F16, KERF_BF16, KERF_C64, KERF_C128, KERF_F8 };
enum { KERF_STRICT, KERF_TF32, KERF_SPLIT };
/* 'N', 'T', 'C', and the constants of cuBLAS, hipBLAS and CBLAS, are taken too. */
enum { KERF_OP_N, KERF_OP_T, KERF_OP_C };
enum { KERF_EXACT, KERF_NEAREST, KERF_STALE, KERF_DEFAULT };

typedef struct kerf_table kerf_table;
typedef struct kerf_plan kerf_plan;
typedef struct kerf_ranks kerf_ranks;

/* Why this thread's last failed call failed. */
const char* kerf_last_error(void);

/* Tables. These need neither Kokkos nor MPI. Wherever a table is NULL, the standard one serves:
 * kerf's own results, and then the files that KERF_TABLE lists. */

typedef struct {
  size_t size;
  int match;
  char variant[64];
  char config[512]; /* "split_k=2,tile_m=128" */
} kerf_choice;

kerf_status kerf_table_load(const char* path, kerf_table** table);
void kerf_table_destroy(kerf_table* table);
/* What is stored for an inline problem, such as "gemm:m=8,n=8,k=8". Only a plan can tell whether
 * that is stale, or fits a problem that it was not tuned for. `device` is a model's name, and may
 * be NULL if the table has only one. */
kerf_status kerf_lookup(const kerf_table* table, const char* device, const char* problem,
                        kerf_choice* choice);

/* GEMM with BLAS's arguments, by the standard table. Plans are made on first use and kept.
 * Alpha and beta are in host memory, and have the matrices' type, or float for 16-bit ones. */

kerf_status kerf_dgemm(void* stream, int trans_a, int trans_b, int64_t m, int64_t n, int64_t k,
                       const double* alpha, const double* a, int64_t lda, const double* b,
                       int64_t ldb, const double* beta, double* c, int64_t ldc);
kerf_status kerf_sgemm(void* stream, int trans_a, int trans_b, int64_t m, int64_t n, int64_t k,
                       const float* alpha, const float* a, int64_t lda, const float* b, int64_t ldb,
                       const float* beta, float* c, int64_t ldc);
kerf_status kerf_gemm(void* stream, int type, int trans_a, int trans_b, int64_t m, int64_t n,
                      int64_t k, const void* alpha, const void* a, int64_t lda, const void* b,
                      int64_t ldb, const void* beta, void* c, int64_t ldc);
kerf_status kerf_gemm_strided_batched(void* stream, int type, int trans_a, int trans_b, int64_t m,
                                      int64_t n, int64_t k, const void* alpha, const void* a,
                                      int64_t lda, int64_t stride_a, const void* b, int64_t ldb,
                                      int64_t stride_b, const void* beta, void* c, int64_t ldc,
                                      int64_t stride_c, int64_t batch);
/* a, b and c are arrays of pointers, in device memory. 16-bit matrices start on 16 bytes. */
kerf_status kerf_gemm_batched(void* stream, int type, int trans_a, int trans_b, int64_t m,
                              int64_t n, int64_t k, const void* alpha, const void* a, int64_t lda,
                              const void* b, int64_t ldb, const void* beta, void* c, int64_t ldc,
                              int64_t batch);
/* Frees what kerf keeps for a stream. Call it before destroying one. */
kerf_status kerf_release_stream(void* stream);

/* Plans. */

typedef struct {
  int m, n, k;
  int lda, ldb, ldc; /* 0: packed */
} kerf_gemm_sizes;

typedef struct {
  size_t size;
  int type, trans_a, trans_b;
  int reads_c; /* Selects the entry for beta != 0. A run takes any beta. */
  int deterministic;
  int64_t m, n, k;
  int64_t lda, ldb, ldc;                /* 0: packed */
  int64_t batch;                        /* 0: one */
  int64_t stride_a, stride_b, stride_c; /* 0: one A or B for the whole batch; C packed */
  double tune_seconds;                  /* If the table has no exact entry, tune this long now. */
  const char* save_to;                  /* The table to add that winner to. */
  int accuracy;                         /* Of f32. KERF_TF32 with pointers needs 16-byte starts. */
  int takes_pointers;                   /* A run gets arrays of them, as kerf_gemm_batched does. */
  const kerf_gemm_sizes* sizes;         /* On the host: each product's own. Implies pointers. */
} kerf_gemm_problem;

kerf_status kerf_gemm_plan_create(const kerf_gemm_problem* problem, const kerf_table* table,
                                  void* stream, kerf_plan** plan);
kerf_status kerf_gemm_plan_run(kerf_plan* plan, const void* alpha, const void* a, const void* b,
                               const void* beta, void* c);

/* Y = alpha A X + beta Y. A is in CSR, counted from 0, and its arrays must outlive the plan. */
typedef struct {
  size_t size;
  int type, has_64_bit_offsets, is_row_major, reads_y, deterministic;
  int64_t rows, cols, nnz;
  const void* offsets;
  const int32_t* columns;
  const void* values;
  int64_t dense_columns; /* 0: X and Y are vectors */
  int64_t ldx, ldy;      /* 0: packed */
  int64_t calls;         /* That a conversion must pay for itself in. 0: very many */
  double tune_seconds;
  const char* save_to;
} kerf_sparse_problem;

kerf_status kerf_sparse_plan_create(const kerf_sparse_problem* problem, const kerf_table* table,
                                    void* stream, kerf_plan** plan);
kerf_status kerf_sparse_plan_run(kerf_plan* plan, const void* alpha, const void* x,
                                 const void* beta, void* y);
/* Also after changing values in place: the plan may multiply from a copy. */
kerf_status kerf_sparse_plan_set_values(kerf_plan* plan, const void* values);

/* Transposes and halos. All but kerf_plan_pencil are collective, and so is destroying a plan. */

typedef struct {
  int order[3]; /* The axes in memory, fastest first. All 0: the pencil's own axis, and on round */
  int64_t halo[3], padding[3];
} kerf_layout;

typedef struct {
  size_t size;
  int type;
  int process_rows; /* 0: the table's */
  int in_place;
  int64_t grid[3];        /* z = 0: a matrix */
  kerf_layout layouts[3]; /* Of the X, Y and Z pencils */
  int is_bounded[3];      /* For halos. 0: periodic */
  double tune_seconds;
  const char* save_to;
} kerf_grid_problem;

typedef struct {
  size_t size;
  int64_t offsets[3], extents[3], strides[3]; /* Of x, y and z, without halos */
  int64_t elements;                           /* Of its array */
  int process_rows;
} kerf_pencil;

/* `comm` is MPI_Comm_c2f of the communicator. */
kerf_status kerf_ranks_create(int comm, void* stream, kerf_ranks** ranks);
/* An array that the node's other ranks can write to, which the fastest transport needs of its
 * output. It lives as long as `ranks`. */
kerf_status kerf_ranks_allocate(kerf_ranks* ranks, int64_t bytes, void** array);
void kerf_ranks_destroy(kerf_ranks* ranks);
kerf_status kerf_transpose_plan_create(const kerf_grid_problem* problem, const kerf_table* table,
                                       kerf_ranks* ranks, kerf_plan** plan);
kerf_status kerf_transpose_plan_run(kerf_plan* plan, int from_axis, const void* from, int to_axis,
                                    void* to);
/* For the pencil along that axis. */
kerf_status kerf_halo_plan_create(const kerf_grid_problem* problem, int axis,
                                  const kerf_table* table, kerf_ranks* ranks, kerf_plan** plan);
kerf_status kerf_halo_plan_run(kerf_plan* plan, void* array);
kerf_status kerf_plan_pencil(const kerf_plan* plan, int axis, kerf_pencil* pencil);

kerf_status kerf_plan_choice(const kerf_plan* plan, kerf_choice* choice);
void kerf_plan_destroy(kerf_plan* plan);

/* Device memory, for programs that have no GPU code of their own. */

kerf_status kerf_allocate(int64_t bytes, void** array);
kerf_status kerf_free(void* array);
/* Between host and device, either way, after the stream's work. It waits. */
kerf_status kerf_copy(void* stream, void* to, const void* from, int64_t bytes);

#ifdef __cplusplus
}
#endif

#endif

! kerf for Fortran: kerf.h, which documents everything, under the same names. Handles, streams and
! device arrays are type(c_ptr). Axes and sparse indices count from 0. Each struct's size is preset.
module kerf
  use, intrinsic :: iso_c_binding
  implicit none

  enum, bind(c)
    enumerator :: KERF_OK = 0, KERF_BAD_INPUT, KERF_UNSUPPORTED, KERF_DEVICE_FAULT, KERF_FAILURE
    enumerator :: KERF_F64 = 0, KERF_F32, KERF_F16, KERF_BF16, KERF_C64, KERF_C128, KERF_F8
    enumerator :: KERF_STRICT = 0, KERF_TF32, KERF_SPLIT
    enumerator :: KERF_OP_N = 0, KERF_OP_T, KERF_OP_C
    enumerator :: KERF_EXACT = 0, KERF_NEAREST, KERF_STALE, KERF_DEFAULT
  end enum

  type, bind(c) :: kerf_choice
    integer(c_size_t) :: size = 592
    integer(c_int) :: match = KERF_DEFAULT
    character(kind=c_char) :: variant(64) = c_null_char, config(512) = c_null_char
  end type

  type, bind(c) :: kerf_gemm_sizes
    integer(c_int) :: m = 0, n = 0, k = 0, lda = 0, ldb = 0, ldc = 0
  end type

  type, bind(c) :: kerf_gemm_problem
    integer(c_size_t) :: size = 144
    integer(c_int) :: type = 0, trans_a = 0, trans_b = 0, reads_c = 0, deterministic = 0
    integer(c_int64_t) :: m = 0, n = 0, k = 0, lda = 0, ldb = 0, ldc = 0, batch = 0
    integer(c_int64_t) :: stride_a = 0, stride_b = 0, stride_c = 0
    real(c_double) :: tune_seconds = 0
    type(c_ptr) :: save_to = c_null_ptr
    integer(c_int) :: accuracy = 0, takes_pointers = 0
    type(c_ptr) :: sizes = c_null_ptr
  end type

  type, bind(c) :: kerf_sparse_problem
    integer(c_size_t) :: size = 128
    integer(c_int) :: type = 0, has_64_bit_offsets = 0, is_row_major = 0, reads_y = 0
    integer(c_int) :: deterministic = 0
    integer(c_int64_t) :: rows = 0, cols = 0, nnz = 0
    type(c_ptr) :: offsets = c_null_ptr, columns = c_null_ptr, values = c_null_ptr
    integer(c_int64_t) :: dense_columns = 0, ldx = 0, ldy = 0, calls = 0
    real(c_double) :: tune_seconds = 0
    type(c_ptr) :: save_to = c_null_ptr
  end type

  type, bind(c) :: kerf_layout
    integer(c_int) :: order(3) = 0
    integer(c_int64_t) :: halo(3) = 0, padding(3) = 0
  end type

  type, bind(c) :: kerf_grid_problem
    integer(c_size_t) :: size = 272
    integer(c_int) :: type = 0, process_rows = 0, in_place = 0
    integer(c_int64_t) :: grid(3) = 0
    type(kerf_layout) :: layouts(3)
    integer(c_int) :: is_bounded(3) = 0
    real(c_double) :: tune_seconds = 0
    type(c_ptr) :: save_to = c_null_ptr
  end type

  type, bind(c) :: kerf_pencil
    integer(c_size_t) :: size = 96
    integer(c_int64_t) :: offsets(3) = 0, extents(3) = 0, strides(3) = 0, elements = 0
    integer(c_int) :: process_rows = 0
  end type

  interface
    integer(c_int) function kerf_dgemm(stream, trans_a, trans_b, m, n, k, alpha, a, lda, b, &
        ldb, beta, c, ldc) bind(c)
      import
      type(c_ptr), value :: stream, a, b, c
      integer(c_int), value :: trans_a, trans_b
      integer(c_int64_t), value :: m, n, k, lda, ldb, ldc
      real(c_double), intent(in) :: alpha, beta
    end function
    integer(c_int) function kerf_sgemm(stream, trans_a, trans_b, m, n, k, alpha, a, lda, b, &
        ldb, beta, c, ldc) bind(c)
      import
      type(c_ptr), value :: stream, a, b, c
      integer(c_int), value :: trans_a, trans_b
      integer(c_int64_t), value :: m, n, k, lda, ldb, ldc
      real(c_float), intent(in) :: alpha, beta
    end function
    integer(c_int) function kerf_gemm(stream, type, trans_a, trans_b, m, n, k, alpha, a, &
        lda, b, ldb, beta, c, ldc) bind(c)
      import
      type(c_ptr), value :: stream, a, b, c
      integer(c_int), value :: type, trans_a, trans_b
      integer(c_int64_t), value :: m, n, k, lda, ldb, ldc
      type(*), intent(in) :: alpha, beta
    end function
    integer(c_int) function kerf_gemm_strided_batched(stream, type, trans_a, trans_b, m, n, &
        k, alpha, a, lda, stride_a, b, ldb, stride_b, beta, c, ldc, stride_c, batch) bind(c)
      import
      type(c_ptr), value :: stream, a, b, c
      integer(c_int), value :: type, trans_a, trans_b
      integer(c_int64_t), value :: m, n, k, lda, ldb, ldc, stride_a, stride_b, stride_c, batch
      type(*), intent(in) :: alpha, beta
    end function
    integer(c_int) function kerf_gemm_batched(stream, type, trans_a, trans_b, m, n, k, alpha, &
        a, lda, b, ldb, beta, c, ldc, batch) bind(c)
      import
      type(c_ptr), value :: stream, a, b, c
      integer(c_int), value :: type, trans_a, trans_b
      integer(c_int64_t), value :: m, n, k, lda, ldb, ldc, batch
      type(*), intent(in) :: alpha, beta
    end function
    integer(c_int) function kerf_release_stream(stream) bind(c)
      import
      type(c_ptr), value :: stream
    end function
    integer(c_int) function kerf_gemm_plan_create(problem, table, stream, plan) bind(c)
      import
      type(kerf_gemm_problem), intent(in) :: problem
      type(c_ptr), value :: table, stream
      type(c_ptr), intent(out) :: plan
    end function
    integer(c_int) function kerf_gemm_plan_run(plan, alpha, a, b, beta, c) bind(c)
      import
      type(c_ptr), value :: plan, a, b, c
      type(*), intent(in) :: alpha, beta
    end function
    integer(c_int) function kerf_sparse_plan_create(problem, table, stream, plan) bind(c)
      import
      type(kerf_sparse_problem), intent(in) :: problem
      type(c_ptr), value :: table, stream
      type(c_ptr), intent(out) :: plan
    end function
    integer(c_int) function kerf_sparse_plan_run(plan, alpha, x, beta, y) bind(c)
      import
      type(c_ptr), value :: plan, x, y
      type(*), intent(in) :: alpha, beta
    end function
    integer(c_int) function kerf_sparse_plan_set_values(plan, values) bind(c)
      import
      type(c_ptr), value :: plan, values
    end function
    integer(c_int) function ranks_of_integer(comm, stream, ranks) bind(c, &
        name='kerf_ranks_create')
      import
      integer(c_int), value :: comm
      type(c_ptr), value :: stream
      type(c_ptr), intent(out) :: ranks
    end function
    integer(c_int) function kerf_ranks_allocate(ranks, bytes, array) bind(c)
      import
      type(c_ptr), value :: ranks
      integer(c_int64_t), value :: bytes
      type(c_ptr), intent(out) :: array
    end function
    subroutine kerf_ranks_destroy(ranks) bind(c)
      import
      type(c_ptr), value :: ranks
    end subroutine
    integer(c_int) function kerf_transpose_plan_create(problem, table, ranks, plan) bind(c)
      import
      type(kerf_grid_problem), intent(in) :: problem
      type(c_ptr), value :: table, ranks
      type(c_ptr), intent(out) :: plan
    end function
    integer(c_int) function kerf_transpose_plan_run(plan, from_axis, from, to_axis, to) &
        bind(c)
      import
      type(c_ptr), value :: plan, from, to
      integer(c_int), value :: from_axis, to_axis
    end function
    integer(c_int) function kerf_halo_plan_create(problem, axis, table, ranks, plan) bind(c)
      import
      type(kerf_grid_problem), intent(in) :: problem
      integer(c_int), value :: axis
      type(c_ptr), value :: table, ranks
      type(c_ptr), intent(out) :: plan
    end function
    integer(c_int) function kerf_halo_plan_run(plan, array) bind(c)
      import
      type(c_ptr), value :: plan, array
    end function
    integer(c_int) function kerf_plan_pencil(plan, axis, pencil) bind(c)
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: axis
      type(kerf_pencil), intent(inout) :: pencil
    end function
    integer(c_int) function kerf_plan_choice(plan, choice) bind(c)
      import
      type(c_ptr), value :: plan
      type(kerf_choice), intent(inout) :: choice
    end function
    subroutine kerf_plan_destroy(plan) bind(c)
      import
      type(c_ptr), value :: plan
    end subroutine
    integer(c_int) function kerf_allocate(bytes, array) bind(c)
      import
      integer(c_int64_t), value :: bytes
      type(c_ptr), intent(out) :: array
    end function
    integer(c_int) function kerf_free(array) bind(c)
      import
      type(c_ptr), value :: array
    end function
    integer(c_int) function kerf_copy(stream, to, from, bytes) bind(c)
      import
      type(c_ptr), value :: stream, to, from
      integer(c_int64_t), value :: bytes
    end function
    integer(c_int) function c_table_load(path, table) bind(c, name='kerf_table_load')
      import
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: table
    end function
    subroutine kerf_table_destroy(table) bind(c)
      import
      type(c_ptr), value :: table
    end subroutine
    integer(c_int) function c_lookup(table, device, problem, choice) bind(c, &
        name='kerf_lookup')
      import
      type(c_ptr), value :: table
      character(kind=c_char), intent(in) :: device(*), problem(*)
      type(kerf_choice), intent(inout) :: choice
    end function
    type(c_ptr) function c_last_error() bind(c, name='kerf_last_error')
      import
    end function
  end interface

  ! Takes the communicators of both `use mpi` and `use mpi_f08`.
  interface kerf_ranks_create
    procedure ranks_of_integer
#ifdef KERF_WITH_MPI_F08
    procedure ranks_of_f08
#endif
  end interface

contains

#ifdef KERF_WITH_MPI_F08
  integer(c_int) function ranks_of_f08(comm, stream, ranks)
    use mpi_f08, only: MPI_Comm
    type(MPI_Comm), intent(in) :: comm
    type(c_ptr), value :: stream
    type(c_ptr), intent(out) :: ranks
    ranks_of_f08 = ranks_of_integer(int(comm%MPI_VAL, c_int), stream, ranks)
  end function
#endif

  integer(c_int) function kerf_table_load(path, table)
    character(*), intent(in) :: path
    type(c_ptr), intent(out) :: table
    kerf_table_load = c_table_load(trim(path)//c_null_char, table)
  end function

  ! The device may be '' if the table has only one.
  integer(c_int) function kerf_lookup(table, device, problem, choice)
    type(c_ptr), value :: table
    character(*), intent(in) :: device, problem
    type(kerf_choice), intent(inout) :: choice
    kerf_lookup = c_lookup(table, trim(device)//c_null_char, trim(problem)//c_null_char, choice)
  end function

  ! A choice's variant or config as a Fortran string.
  function kerf_text(letters) result(text)
    character(kind=c_char), intent(in) :: letters(:)
    character(:), allocatable :: text
    integer :: i
    text = ''
    do i = 1, size(letters)
      if (letters(i) == c_null_char) exit
      text = text//letters(i)
    end do
  end function

  function kerf_last_error() result(text)
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(c_last_error(), letters, [1024])
    text = kerf_text(letters)
  end function

end module

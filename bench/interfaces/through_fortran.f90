! The calls of through_handles.cpp, made through the Fortran module.
module through_fortran
  use kerf
  implicit none

  type, bind(c) :: squares
    integer(c_int64_t) :: side, batch
    type(c_ptr) :: a, c
  end type

  type, bind(c) :: sparse_system
    integer(c_int64_t) :: rows, nnz
    type(c_ptr) :: offsets, columns, values, x, y
  end type

contains

  integer(c_int) function fortran_plan_gemm(s, plan) bind(c) result(status)
    type(squares), intent(in) :: s
    type(c_ptr), intent(out) :: plan
    status = kerf_gemm_plan_create(kerf_gemm_problem(m=s%side, n=s%side, k=s%side, batch=s%batch, &
      stride_a=s%side**2, stride_b=s%side**2), c_null_ptr, c_null_ptr, plan)
  end function

  integer(c_int) function fortran_run_gemm(plan, s) bind(c) result(status)
    type(c_ptr), value :: plan
    type(squares), intent(in) :: s
    status = kerf_gemm_plan_run(plan, 1d0, s%a, s%a, 0d0, s%c)
  end function

  integer(c_int) function fortran_plan_spmv(s, plan) bind(c) result(status)
    type(sparse_system), intent(in) :: s
    type(c_ptr), intent(out) :: plan
    status = kerf_sparse_plan_create(kerf_sparse_problem(rows=s%rows, cols=s%rows, nnz=s%nnz, &
      offsets=s%offsets, columns=s%columns, values=s%values), c_null_ptr, c_null_ptr, plan)
  end function

  integer(c_int) function fortran_run_spmv(plan, s) bind(c) result(status)
    type(c_ptr), value :: plan
    type(sparse_system), intent(in) :: s
    status = kerf_sparse_plan_run(plan, 1d0, s%x, 0d0, s%y)
  end function

  integer(c_int) function fortran_plan_grid(side, is_halo, ranks, plan) bind(c) result(status)
    integer(c_int64_t), value :: side
    logical(c_bool), value :: is_halo
    type(c_ptr), value :: ranks
    type(c_ptr), intent(out) :: plan
    type(kerf_grid_problem) :: problem
    problem%grid = side
    if (is_halo) then
      problem%layouts(1)%halo = 1
      status = kerf_halo_plan_create(problem, 0, c_null_ptr, ranks, plan)
    else
      status = kerf_transpose_plan_create(problem, c_null_ptr, ranks, plan)
    end if
  end function

  integer(c_int) function fortran_run_grid(plan, is_halo, from, to) bind(c) result(status)
    type(c_ptr), value :: plan, from, to
    logical(c_bool), value :: is_halo
    if (is_halo) then
      status = kerf_halo_plan_run(plan, from)
    else
      status = kerf_transpose_plan_run(plan, 1, from, 2, to)
    end if
  end function

end module

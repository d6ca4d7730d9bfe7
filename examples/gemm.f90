! The product of gemm.cpp from Fortran, by the standard table: KERF_TABLE=t.json fortran_example
program gemm
  use kerf
  implicit none
  integer(c_int64_t), parameter :: side = 8, count = 20000, cells = side**2, bytes = 8*cells*count
  character(7), parameter :: matches(0:3) = ['exact  ', 'nearest', 'stale  ', 'default']
  real(c_double), allocatable, target :: host(:, :, :)
  type(kerf_choice) :: choice
  type(c_ptr) :: a, b, c, plan

  allocate (host(side, side, count))
  a = filled_with(2d0)
  b = filled_with(3d0)
  c = filled_with(0d0)
  call check(kerf_gemm_plan_create( &
             kerf_gemm_problem(m=side, n=side, k=side, batch=count, stride_a=cells, stride_b=cells), &
             c_null_ptr, c_null_ptr, plan))
  call check(kerf_gemm_plan_run(plan, 1d0, a, b, 0d0, c))
  call check(kerf_copy(c_null_ptr, c_loc(host), c, bytes))

  call check(kerf_plan_choice(plan, choice))
  print '(a)', 'match: '//trim(matches(choice%match))
  print '(a)', 'runs: '//kerf_text(choice%variant)//' '//kerf_text(choice%config)
  print '(a, i0)', 'last element: ', nint(host(side, side, count))
  call kerf_plan_destroy(plan)

contains

  type(c_ptr) function filled_with(value)
    real(c_double), intent(in) :: value
    host = value
    call check(kerf_allocate(bytes, filled_with))
    call check(kerf_copy(c_null_ptr, filled_with, c_loc(host), bytes))
  end function

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status /= KERF_OK) error stop kerf_last_error()
  end subroutine

end program

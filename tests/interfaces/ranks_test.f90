! A transpose and a halo through the Fortran module, and so through the C interface.
program ranks_test
  use kerf
  use mpi_f08
  implicit none
  type(kerf_grid_problem) :: problem
  type(kerf_pencil) :: x, y
  type(c_ptr) :: ranks, plan, from, to
  real(c_double), allocatable, target :: host(:)

  call MPI_Init()
  call check(kerf_ranks_create(MPI_COMM_WORLD%MPI_VAL, c_null_ptr, ranks))
  call kerf_ranks_destroy(ranks)
  call check(kerf_ranks_create(MPI_COMM_WORLD, c_null_ptr, ranks))

  problem%grid = [7, 5, 4]
  problem%process_rows = 2
  problem%layouts(2)%halo = 1
  call check(kerf_transpose_plan_create(problem, c_null_ptr, ranks, plan))
  call check(kerf_plan_pencil(plan, 0, x))
  call check(kerf_plan_pencil(plan, 1, y))
  call check(kerf_allocate(8*x%elements, from))
  call check(kerf_ranks_allocate(ranks, 8*y%elements, to))
  host = stamped(x, 0)
  call check(kerf_copy(c_null_ptr, from, c_loc(host), 8*x%elements))
  call check(kerf_transpose_plan_run(plan, 0, from, 1, to))
  if (kerf_transpose_plan_run(plan, 0, from, 2, to) /= KERF_BAD_INPUT) error stop 'X to Z was taken'
  if (index(kerf_last_error(), 'a step goes') == 0) error stop kerf_last_error()
  call kerf_plan_destroy(plan)

  call check(kerf_halo_plan_create(problem, 1, c_null_ptr, ranks, plan))
  call check(kerf_halo_plan_run(plan, to))
  host = 0*stamped(y, 1)
  call check(kerf_copy(c_null_ptr, c_loc(host), to, 8*y%elements))
  if (any(nint(host) /= nint(stamped(y, 1)))) error stop 'a cell is wrong'
  call kerf_plan_destroy(plan)
  call kerf_ranks_destroy(ranks)
  call MPI_Finalize()

contains

  ! Each cell holds its global index, and a halo cell that of its periodic image.
  function stamped(pencil, halo) result(cells)
    type(kerf_pencil), intent(in) :: pencil
    integer, intent(in) :: halo
    real(c_double) :: cells(pencil%elements)
    integer(c_int64_t) :: i, j, k
    do k = -halo, pencil%extents(3) + halo - 1
      do j = -halo, pencil%extents(2) + halo - 1
        do i = -halo, pencil%extents(1) + halo - 1
          cells(1 + sum(([i, j, k] + halo)*pencil%strides)) = &
            real(sum(modulo([i, j, k] + pencil%offsets, problem%grid)*[1, 10, 100]), c_double)
        end do
      end do
    end do
  end function

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status /= KERF_OK) error stop kerf_last_error()
  end subroutine

end program

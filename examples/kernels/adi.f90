! The heat equation in a box that is periodic in x and y, and has cold walls below and above. Each
! implicit ADI step solves (1 - r dxx)(1 - r dyy)(1 - r dzz) u' = u, as three sweeps in place.
!
!   gfortran $(pkg-config --variable=fortran_module solverbench) adi.f90 \
!     $(pkg-config --libs solverbench) -L$CUDA/lib64 -lcudart
program adi
  use solverbench_kernels
  implicit none

  ! With OpenACC or OpenMP, use their arrays in place of these three calls.
  interface
    integer(c_int) function cuda_malloc(array, bytes) bind(c, name="cudaMalloc")
      import
      type(c_ptr), intent(out) :: array
      integer(c_size_t), value :: bytes
    end function

    integer(c_int) function cuda_memcpy(to, from, bytes, direction) bind(c, name="cudaMemcpy")
      import
      type(c_ptr), value :: to, from
      integer(c_size_t), value :: bytes
      integer(c_int), value :: direction
    end function

    integer(c_int) function cuda_free(array) bind(c, name="cudaFree")
      import
      type(c_ptr), value :: array
    end function
  end interface

  integer, parameter :: dp = c_double, to_gpu = 1, to_host = 2
  integer, parameter :: nx = 48, ny = 40, nz = 31, halo = 1, steps = 10
  ! The diffusivity times the step, over the square of the spacing.
  real(dp), parameter :: r = 0.5_dp, pi = acos(-1.0_dp)
  real(dp), parameter :: wave(3) = [2*pi/nx, 2*pi/ny, pi/(nz + 1)]
  real(dp), allocatable, target :: start(:, :, :), u(:, :, :), matrix(:, :)
  real(dp), pointer :: u_on_gpu(:, :, :), matrix_on_gpu(:, :)
  type(solverbench_systems) :: sweeps(3)
  type(c_ptr) :: factors(3)
  integer(c_size_t) :: bytes(3)
  integer :: i, j, k, axis, step

  allocate (start(nx + 2*halo, ny + 2*halo, nz + 2*halo), source=0.0_dp)
  do concurrent(i=1:nx, j=1:ny, k=1:nz)
    start(i + halo, j + halo, k + halo) = cos(wave(1)*i)*cos(wave(2)*j)*sin(wave(3)*k)
  end do
  call c_f_pointer(on_gpu(c_loc(start), size(start)), u_on_gpu, shape(start))
  matrix = spread([-r, 1 + 2*r, -r], 1, nx)
  call c_f_pointer(on_gpu(c_loc(matrix), size(matrix)), matrix_on_gpu, shape(matrix))

  ! Every line of an axis has the same matrix, so each axis is factored once.
  do axis = 1, 3
    sweeps(axis) = solverbench_sweep([nx, ny, nz], halo, axis)
    sweeps(axis)%options = merge(solverbench_with_corners, 0, axis < 3)
    sweeps(axis)%diagonals(1:3) = [(c_loc(matrix_on_gpu(1, k)), k=1, 3)]
    sweeps(axis)%b = c_loc(u_on_gpu(1 + halo, 1 + halo, 1 + halo))
    sweeps(axis)%x = sweeps(axis)%b
    call check(solverbench_systems_workspace(sweeps(axis), bytes(axis)))
    call check(cuda_malloc(factors(axis), bytes(axis)))
    call check(solverbench_systems_factor(sweeps(axis), factors(axis), bytes(axis), c_null_ptr))
  end do

  do step = 1, steps
    do axis = 1, 3
      call check(solverbench_systems_solve_factored(sweeps(axis), factors(axis), bytes(axis), &
                                                    c_null_ptr))
    end do
  end do

  allocate (u, mold=start)
  call check(cuda_memcpy(c_loc(u), c_loc(u_on_gpu), size(u)*c_sizeof(r), to_host))
  call check(cuda_free(c_loc(u_on_gpu)))
  call check(cuda_free(c_loc(matrix_on_gpu)))
  do axis = 1, 3
    call check(cuda_free(factors(axis)))
  end do
  ! The scheme damps one wave by a known factor, which gives the exact solution.
  if (.not. all(abs(u - start/product(1 + 2*r*(1 - cos(wave)))**steps) < 1e-13_dp)) error stop "wrong"
  print "(a)", "Every cell is within 1e-13 of the exact solution."

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status /= 0) error stop solverbench_message(status)
  end subroutine

  type(c_ptr) function on_gpu(values, count)
    type(c_ptr), intent(in) :: values
    integer, intent(in) :: count
    call check(cuda_malloc(on_gpu, count*c_sizeof(r)))
    call check(cuda_memcpy(on_gpu, values, count*c_sizeof(r), to_gpu))
  end function
end program

! Fills nx·ny pentadiagonal systems in a parallel loop, and solves them all in one call. Each is an
! implicit step of fourth-order diffusion along z, with a strength that differs from column to column.
!
!   gfortran -fopenacc $(pkg-config --variable=fortran_arrays solverbench) openacc.f90 \
!     $(pkg-config --libs solverbench) -L$CUDA/lib64 -lcudart
!
! gfortran needs its offload compiler for NVIDIA's GPUs. For nvfortran, -acc replaces -fopenacc.
program pentadiagonal
  use, intrinsic :: iso_c_binding
  use solverbench_arrays
  implicit none

  interface
    type(c_ptr) function stream_of(queue) bind(c, name="acc_get_cuda_stream")
      import
      integer(c_int), value :: queue
    end function
  end interface

  integer, parameter :: dp = c_double, nx = 48, ny = 40, nz = 70, queue = 1
  real(dp), dimension(nx, ny, nz), save :: ds, dl, d, du, dw, u
  real(dp) :: r
  integer :: i, j, k

  !$acc data create(ds, dl, d, du, dw) copyout(u)

  !$acc parallel loop collapse(3) private(r) async(queue)
  do k = 1, nz
    do j = 1, ny
      do i = 1, nx
        r = real(i + j, dp)/(nx + ny)
        ds(i, j, k) = merge(r, 0.0_dp, k > 2)
        dl(i, j, k) = merge(-4*r, 0.0_dp, k > 1)
        d(i, j, k) = 1 + 6*r
        du(i, j, k) = merge(-4*r, 0.0_dp, k < nz)
        dw(i, j, k) = merge(r, 0.0_dp, k < nz - 1)
        ! This right-hand side makes the solution u = k.
        u(i, j, k) = ds(i, j, k)*(k - 2) + dl(i, j, k)*(k - 1) + d(i, j, k)*k &
                     + du(i, j, k)*(k + 1) + dw(i, j, k)*(k + 2)
      end do
    end do
  end do

  ! On the loop's own stream, the solve follows it with no wait in between.
  !$acc host_data use_device(ds, dl, d, du, dw, u)
  call solverbench_solve(dl, d, du, u, axis=3, ds=ds, dw=dw, stream=stream_of(queue))
  !$acc end host_data

  !$acc wait(queue)
  !$acc end data

  do k = 1, nz
    if (.not. all(abs(u(:, :, k) - k) < 1e-13_dp*nz)) error stop "wrong"
  end do
  print "(a)", "Every cell is within rounding of the exact solution."
end program

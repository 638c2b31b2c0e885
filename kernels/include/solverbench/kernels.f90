! kernels.h for Fortran, where each name is explained. Device addresses are type(c_ptr), as c_loc
! gives them inside an OpenACC host_data region or an OpenMP use_device_addr.
module solverbench_kernels
  use, intrinsic :: iso_c_binding
  implicit none

  integer(c_int32_t), parameter :: solverbench_float = 0, solverbench_double = 1, &
    solverbench_complex_float = 2, solverbench_complex_double = 3
  integer(c_int32_t), parameter :: solverbench_sound = 0, solverbench_zero_pivot = 1, &
    solverbench_cancelled_pivot = 2
  integer(c_int32_t), parameter :: solverbench_with_pivoting = 1, solverbench_with_corners = 2, &
    solverbench_without_pivoting = 4, solverbench_real_matrix = 8, solverbench_widest_band = 32
  integer(c_int64_t), parameter :: solverbench_unset_stride = -huge(0_c_int64_t)

  type, bind(c) :: solverbench_strides
    integer(c_int64_t) :: row = solverbench_unset_stride, inner = solverbench_unset_stride, &
      outer = solverbench_unset_stride
  end type

  type, bind(c) :: solverbench_systems
    integer(c_int32_t) :: type = solverbench_double, lower = 1, upper = 1, options = 0
    integer(c_int64_t) :: n = 0, inner = 1, outer = 1
    type(c_ptr) :: diagonals(2*solverbench_widest_band + 1) = c_null_ptr
    type(solverbench_strides) :: matrix
    type(c_ptr) :: b = c_null_ptr, x = c_null_ptr
    type(solverbench_strides) :: vectors
    type(c_ptr) :: zero_pivot = c_null_ptr, shift = c_null_ptr
  end type

  type, bind(c) :: solverbench_triangle
    integer(c_int32_t) :: type = solverbench_double, upper = 0, unit_diagonal = 0, operation = 0, &
      base = 1
    integer(c_int64_t) :: n = 0, entries = 0
    type(c_ptr) :: row_start = c_null_ptr, column = c_null_ptr
  end type

  type, bind(c) :: solverbench_triangle_facts
    integer(c_int64_t) :: levels, ignored_entries, missing_diagonal, zero_diagonal
  end type

  interface
    integer(c_int) function solverbench_systems_workspace(systems, bytes) bind(c)
      import
      type(solverbench_systems), intent(in) :: systems
      integer(c_size_t), intent(out) :: bytes
    end function

    integer(c_int) function solverbench_systems_solve(systems, workspace, bytes, stream) bind(c)
      import
      type(solverbench_systems), intent(in) :: systems
      type(c_ptr), value :: workspace, stream
      integer(c_size_t), value :: bytes
    end function

    integer(c_int) function solverbench_systems_solve_allocating(systems, stream) bind(c)
      import
      type(solverbench_systems), intent(in) :: systems
      type(c_ptr), value :: stream
    end function

    integer(c_int) function solverbench_systems_solve_on_host(systems) bind(c)
      import
      type(solverbench_systems), intent(in) :: systems
    end function

    integer(c_int) function solverbench_systems_factor(systems, workspace, bytes, stream) bind(c)
      import
      type(solverbench_systems), intent(in) :: systems
      type(c_ptr), value :: workspace, stream
      integer(c_size_t), value :: bytes
    end function

    integer(c_int) function solverbench_systems_solve_factored(systems, workspace, bytes, &
                                                               stream) bind(c)
      import
      type(solverbench_systems), intent(in) :: systems
      type(c_ptr), value :: workspace, stream
      integer(c_size_t), value :: bytes
    end function

    integer(c_int) function solverbench_triangle_analyze(triangle, analysis, stream) bind(c)
      import
      type(solverbench_triangle), intent(in) :: triangle
      type(c_ptr), intent(out) :: analysis
      type(c_ptr), value :: stream
    end function

    integer(c_int) function solverbench_triangle_update(analysis, values, stream) bind(c)
      import
      type(c_ptr), value :: analysis, values, stream
    end function

    integer(c_int) function solverbench_triangle_workspace(analysis, columns, bytes) bind(c)
      import
      type(c_ptr), value :: analysis
      integer(c_int64_t), value :: columns
      integer(c_size_t), intent(out) :: bytes
    end function

    integer(c_int) function solverbench_triangle_solve(analysis, b, x, columns, stride, workspace, &
                                                       bytes, stream) bind(c)
      import
      type(c_ptr), value :: analysis, b, x, workspace, stream
      integer(c_int64_t), value :: columns, stride
      integer(c_size_t), value :: bytes
    end function

    integer(c_int) function solverbench_triangle_inspect(analysis, facts, stream) bind(c)
      import
      type(c_ptr), value :: analysis, stream
      type(solverbench_triangle_facts), intent(out) :: facts
    end function

    subroutine solverbench_triangle_free(analysis) bind(c)
      import
      type(c_ptr), value :: analysis
    end subroutine
  end interface

contains

  function solverbench_message(status) result(message)
    integer(c_int), intent(in) :: status
    character(:), allocatable :: message
    character(kind=c_char), pointer :: letters(:)
    interface
      type(c_ptr) function c_message(status) bind(c, name="solverbench_error_message")
        import
        integer(c_int), value :: status
      end function

      integer(c_size_t) function strlen(text) bind(c)
        import
        type(c_ptr), value :: text
      end function
    end interface

    call c_f_pointer(c_message(status), letters, [strlen(c_message(status))])
    message = transfer(letters, repeat(" ", size(letters)))
  end function

  ! The lines along axis 1, 2 or 3 of an array with `halo` more cells on each of its six sides. They
  ! share one tridiagonal matrix; for one each, set %matrix = %vectors. b, x and such diagonals are
  ! the addresses of the first interior cell.
  pure type(solverbench_systems) function solverbench_sweep(cells, halo, axis) result(lines)
    integer, intent(in) :: cells(3), halo, axis
    integer(c_int64_t) :: strides(3)
    integer :: inner, outer

    strides(1:2) = [1, cells(1) + 2*halo]
    strides(3) = strides(2)*(cells(2) + 2*halo)
    inner = merge(2, 1, axis == 1)
    outer = merge(2, 3, axis == 3)
    lines = solverbench_systems(n=cells(axis), inner=cells(inner), outer=cells(outer), &
                                matrix=solverbench_strides(1, 0, 0), &
                                vectors=solverbench_strides(strides(axis), strides(inner), strides(outer)))
  end function
end module

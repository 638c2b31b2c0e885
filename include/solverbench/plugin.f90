! plugin.h for Fortran, where each name is explained.
module solverbench_plugin
  use, intrinsic :: iso_c_binding
  implicit none

  integer, parameter :: solverbench_plugin_version = 3
  integer, parameter :: solverbench_gtsv = 1, solverbench_gpsv = 2, solverbench_trsv = 3, &
    solverbench_general = 4, solverbench_spmv = 5, solverbench_gbsv = 6
  integer, parameter :: solverbench_f32 = 1, solverbench_f64 = 2, solverbench_c64 = 4, &
    solverbench_c128 = 8
  integer, parameter :: solverbench_one_matrix = 0, solverbench_strided = 1, &
    solverbench_interleaved = 2, solverbench_middle = 3
  integer, parameter :: solverbench_on_gpu = 1, solverbench_many_rhs = 2, solverbench_pivots = 4, &
    solverbench_in_place = 8, solverbench_overwrites_matrix = 16, solverbench_blocks = 32, &
    solverbench_packed = 64, solverbench_reports_singular = 128, &
    solverbench_needs_definite = 256, solverbench_iterative = 512, solverbench_periodic = 1024, &
    solverbench_any_strides = 2048, solverbench_b_strides = 4096

  type, bind(c) :: solverbench_call
    integer(c_int64_t) :: type, n, batch, rhs, row_stride, stride
    type(c_ptr) :: ds, dl, d, du, dw
    integer(c_int64_t) :: entries
    type(c_ptr) :: row_start, column, values
    integer(c_int64_t) :: base, operation, upper, unit_diagonal
    type(c_ptr) :: b, x
    complex(c_double_complex) :: alpha, beta
    real(c_double) :: tolerance
    type(c_ptr) :: stream, workspace, state
    integer(c_int64_t) :: singular_row, iterations, not_converged
    type(c_ptr) :: user_data, error
    integer(c_int64_t) :: kl, ku, periodic
    type(c_ptr) :: diagonals
    integer(c_int64_t) :: b_row_stride, b_stride, x_row_stride, x_stride
    integer(c_int64_t) :: group, b_group_stride, x_group_stride, matrix_group, matrix_group_stride
    integer(c_int64_t) :: max_iterations
  end type

  type, bind(c) :: solverbench_solver
    type(c_ptr) :: name = c_null_ptr
    integer(c_int64_t) :: family = 0, types = 0, layout = 0, flags = 0
    type(c_funptr) :: solve = c_null_funptr, workspace_bytes = c_null_funptr, &
      analyze = c_null_funptr, factor = c_null_funptr, release = c_null_funptr, &
      accepts = c_null_funptr
    type(c_ptr) :: user_data = c_null_ptr
  end type

  type, bind(c) :: solverbench_library
    integer(c_int64_t) :: version = solverbench_plugin_version, count = 0
    type(c_ptr) :: solvers = c_null_ptr
    type(c_funptr) :: launch_error = c_null_funptr
  end type
end module

! One call that takes Fortran's arrays themselves. Compile it after kernels.f90.
!
!   call solverbench_solve(dl, d, du, b, axis=3)                  ! three diagonals
!   call solverbench_solve(dl, d, du, b, axis=3, ds=ds, dw=dw)    ! five, from ds up to dw
!   call solverbench_solve(dl, d, du, b, axis=3, shift=s)         ! d + s(i, j) for the line (i, j)
!
! It solves along one axis of b, the first by default, and leaves x in b. The arrays are contiguous,
! and on the GPU, as they are inside an OpenACC host_data region; with `on_host=.true.` they are in
! host memory, and the CPU solves. The diagonals have the shape of b, or are vectors that all the
! systems share. They and the shift may be real where b is complex. `options` and `stream` are those
! of kernels.h. An error stops the program with its message, unless `stat` is given; `errmsg` then
! gets the message.
module solverbench_arrays
  use solverbench_kernels
  implicit none
  private
  public :: solverbench_solve

  interface solverbench_solve
    module procedure solve_float, solve_double, solve_complex_float, solve_complex_double
    module procedure solve_mixed_float, solve_mixed_double
  end interface

contains

  subroutine solve_float(dl, d, du, b, axis, ds, dw, options, stream, stat, errmsg, on_host, shift)
    real(c_float), target, intent(in) :: dl(..), d(..), du(..)
    real(c_float), target, intent(inout) :: b(..)
    real(c_float), target, intent(in), optional :: ds(..), dw(..), shift(..)
    integer, intent(in), optional :: axis, options
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    logical, intent(in), optional :: on_host
    call solve(solverbench_float, 0, dl, d, du, b, axis, ds, dw, options, stream, stat, errmsg, on_host, shift)
  end subroutine

  subroutine solve_double(dl, d, du, b, axis, ds, dw, options, stream, stat, errmsg, on_host, shift)
    real(c_double), target, intent(in) :: dl(..), d(..), du(..)
    real(c_double), target, intent(inout) :: b(..)
    real(c_double), target, intent(in), optional :: ds(..), dw(..), shift(..)
    integer, intent(in), optional :: axis, options
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    logical, intent(in), optional :: on_host
    call solve(solverbench_double, 0, dl, d, du, b, axis, ds, dw, options, stream, stat, errmsg, on_host, shift)
  end subroutine

  subroutine solve_complex_float(dl, d, du, b, axis, ds, dw, options, stream, stat, errmsg, on_host, shift)
    complex(c_float), target, intent(in) :: dl(..), d(..), du(..)
    complex(c_float), target, intent(inout) :: b(..)
    complex(c_float), target, intent(in), optional :: ds(..), dw(..), shift(..)
    integer, intent(in), optional :: axis, options
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    logical, intent(in), optional :: on_host
    call solve(solverbench_complex_float, 0, dl, d, du, b, axis, ds, dw, options, stream, stat, errmsg, on_host, shift)
  end subroutine

  subroutine solve_complex_double(dl, d, du, b, axis, ds, dw, options, stream, stat, errmsg, on_host, shift)
    complex(c_double), target, intent(in) :: dl(..), d(..), du(..)
    complex(c_double), target, intent(inout) :: b(..)
    complex(c_double), target, intent(in), optional :: ds(..), dw(..), shift(..)
    integer, intent(in), optional :: axis, options
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    logical, intent(in), optional :: on_host
    call solve(solverbench_complex_double, 0, dl, d, du, b, axis, ds, dw, options, stream, stat, errmsg, on_host, shift)
  end subroutine

  subroutine solve_mixed_float(dl, d, du, b, axis, ds, dw, options, stream, stat, errmsg, on_host, shift)
    real(c_float), target, intent(in) :: dl(..), d(..), du(..)
    complex(c_float), target, intent(inout) :: b(..)
    real(c_float), target, intent(in), optional :: ds(..), dw(..), shift(..)
    integer, intent(in), optional :: axis, options
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    logical, intent(in), optional :: on_host
    call solve(solverbench_complex_float, solverbench_real_matrix, dl, d, du, b, axis, ds, dw, options, stream, &
      stat, errmsg, on_host, shift)
  end subroutine

  subroutine solve_mixed_double(dl, d, du, b, axis, ds, dw, options, stream, stat, errmsg, on_host, shift)
    real(c_double), target, intent(in) :: dl(..), d(..), du(..)
    complex(c_double), target, intent(inout) :: b(..)
    real(c_double), target, intent(in), optional :: ds(..), dw(..), shift(..)
    integer, intent(in), optional :: axis, options
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    logical, intent(in), optional :: on_host
    call solve(solverbench_complex_double, solverbench_real_matrix, dl, d, du, b, axis, ds, dw, options, stream, &
      stat, errmsg, on_host, shift)
  end subroutine

  subroutine solve(type, of_matrix, dl, d, du, b, axis, ds, dw, options, stream, stat, errmsg, on_host, shift)
    integer(c_int32_t), intent(in) :: type, of_matrix
    type(*), target, intent(in) :: dl(..), d(..), du(..)
    type(*), target, intent(inout) :: b(..)
    type(*), target, intent(in), optional :: ds(..), dw(..), shift(..)
    integer, intent(in), optional :: axis, options
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    logical, intent(in), optional :: on_host
    integer, parameter :: invalid_value = 1
    type(solverbench_systems) :: lines
    integer(c_int64_t) :: cells(rank(b))
    type(c_ptr) :: queue
    integer :: along, taken, status
    logical :: is_on_host

    status = 0
    if (present(stat)) stat = 0
    along = 1
    if (present(axis)) along = axis
    if (along < 1 .or. along > rank(b)) call refuse("axis: it must be from 1 to the rank of b")
    if (present(ds) .neqv. present(dw)) call refuse("ds, dw: give both for five diagonals, or neither")
    if (.not. is_contiguous(b)) call refuse("b: it is not contiguous; see solverbench_sweep for a halo")
    cells = shape(b, c_int64_t)
    if (status /= 0 .or. any(cells == 0)) return

    lines%type = type
    lines%lower = merge(2, 1, present(ds))
    lines%upper = lines%lower
    lines%options = of_matrix
    if (present(options)) lines%options = ior(options, of_matrix)
    lines%n = cells(along)
    lines%inner = product(cells(:along - 1))
    lines%outer = product(cells(along + 1:))
    lines%vectors = solverbench_strides(lines%inner, 1, lines%inner*lines%n)
    lines%matrix = merge(solverbench_strides(1, 0, 0), lines%vectors, rank(d) == 1)
    lines%b = c_loc(b)
    lines%x = lines%b
    taken = 0
    if (present(ds)) call take(ds, "ds")
    call take(dl, "dl")
    call take(d, "d")
    call take(du, "du")
    if (present(dw)) call take(dw, "dw")
    if (present(shift)) call take_shift()
    if (status /= 0) return

    queue = c_null_ptr
    if (present(stream)) queue = stream
    is_on_host = .false.
    if (present(on_host)) is_on_host = on_host
    if (is_on_host) then
      status = solverbench_systems_solve_on_host(lines)
    else
      status = solverbench_systems_solve_allocating(lines, queue)
    end if
    if (status /= 0) call report(solverbench_message(status))

  contains

    subroutine take(diagonal, name)
      type(*), target, intent(in) :: diagonal(..)
      character(*), intent(in) :: name
      logical :: fits

      fits = rank(diagonal) == rank(d) .and. rank(d) == 1 .and. size(diagonal, kind=c_int64_t) == lines%n
      if (rank(diagonal) == rank(d) .and. rank(d) == rank(b)) fits = all(shape(diagonal, c_int64_t) == cells)
      if (.not. fits) call refuse(name//": the diagonals must all have the shape of b, or all be vectors of n values")
      if (.not. is_contiguous(diagonal)) call refuse(name//": it is not contiguous")
      taken = taken + 1
      if (status == 0) lines%diagonals(taken) = c_loc(diagonal)
    end subroutine

    subroutine take_shift()
      logical :: fits

      fits = rank(shift) == rank(b) - 1
      if (fits) fits = all(shape(shift, c_int64_t) == [cells(:along - 1), cells(along + 1:)])
      if (.not. fits) call refuse("shift: it must have the shape of b without the axis")
      if (.not. is_contiguous(shift)) call refuse("shift: it is not contiguous")
      if (status == 0) lines%shift = c_loc(shift)
    end subroutine

    subroutine refuse(message)
      character(*), intent(in) :: message
      if (status /= 0) return
      status = invalid_value
      call report(message)
    end subroutine

    subroutine report(message)
      character(*), intent(in) :: message
      if (.not. present(stat)) error stop "solverbench: "//message
      stat = status
      if (present(errmsg)) errmsg = message
    end subroutine
  end subroutine
end module

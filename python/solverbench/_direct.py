"""A banded solve that runs at once, and that no library records."""

from collections.abc import Sequence
from math import prod
from typing import Any, NoReturn

from ._errors import SingularMatrixError
from ._operands import WITHOUT_PIVOTING, Band, along, common_shape

# Why the arrays cannot be taken as they lie; see python/systems.hpp.
UNLIKE_DIAGONALS, UNLIKE_VECTORS, UNLIKE_SHIFT = -1, -2, -4


def refuse_singular(count: int, b: Any, band: Band) -> NoReturn:
    hint = ", or need pivot=True" if band.options & WITHOUT_PIVOTING else ""
    raise SingularMatrixError(
        f"{count} of the {prod(b.shape) // b.shape[band.axis]} systems are singular with no "
        f"solution found, or hold a value that is not finite{hint}"
    )


def shape_of_matrices(diagonals: Sequence[Any], b: Any, axis: int) -> list[int]:
    shape = common_shape(diagonals)
    shape[axis] = b.shape[axis]
    return shape


def _packed_like(library: Any, shift: Any, x: Any, axis: int) -> Any:
    packed = library.module.empty_like(x[(slice(None),) * axis + (slice(1),)], dtype=shift.dtype)
    packed[...] = shift
    return packed


def solve_now(library: Any, matrix: Sequence[Any], b: Any, band: Band, out: Any = None) -> Any:
    """Each array of the matrix is a vector, or has the axes of b and broadcasts to it."""
    if out is not None:
        if not isinstance(out, library.array_type):
            raise TypeError(f"out: it is a {type(out).__name__}, not an array of b's library")
        library.prepare_to_write(out)
    is_usable = out is not None and library.is_plain(out)
    x = out if is_usable else library.module.empty_like(b if out is None else out)
    if 0 in b.shape:
        return x
    kernels, *rest = library.device_call(b)
    capsule, is_copied, shift_is_for = library.capsule, False, None
    # Where the strides do not suit the kernels, copy as little as will do.
    while (
        found := kernels.solve_banded([*map(capsule, matrix)], capsule(b), capsule(x), *band, *rest)
    ) < 0:
        diagonals, shifts = band.split(matrix)
        if found == UNLIKE_SHIFT and shift_is_for is not x:
            matrix, shift_is_for = [*diagonals, _packed_like(library, shifts[0], x, band.axis)], x
        elif found == UNLIKE_VECTORS or (found != UNLIKE_DIAGONALS and not is_copied):
            x = b = library.contiguous_copy(b)
            is_copied = True
        else:
            views = [along(diagonal, b.ndim, band.axis) for diagonal in diagonals]
            shape = shape_of_matrices(views, b, band.axis) if found == UNLIKE_DIAGONALS else b.shape
            matrix = [library.contiguous(library.module.broadcast_to(v, shape)) for v in views]
            matrix += shifts
    if found:
        refuse_singular(found, b, band)
    if out is not None and x is not out:
        out[...] = x
    return x if out is None else out

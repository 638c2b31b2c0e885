"""How a banded solve is transposed, differentiated and mapped, for both JAX and PyTorch.

Each array of the matrix has the axes of b, and `library.module` has NumPy's functions.
"""

from collections.abc import Callable, Sequence
from typing import Any

from ._operands import Band, along

Solve = Callable[[Sequence[Any], Any, Band], Any]


def solve_transposed(library: Any, solve: Solve, matrix: Sequence[Any], b: Any, band: Band) -> Any:
    """The transpose has the same diagonals in reverse order, each moved by its offset."""
    diagonals, shifts = band.split(matrix)
    moved = [
        library.module.roll(diagonal, offset, band.axis) if offset else diagonal
        for offset, diagonal in enumerate(diagonals, -band.lower)
    ]
    return solve(moved[::-1] + shifts, b, band._replace(lower=len(diagonals) - 1 - band.lower))


def band_term(library: Any, factor: Any, x: Any, offset: int, band: Band) -> Any:
    """factor[i]·x[i + offset], and zero where that lies outside the matrix."""
    if offset == 0:
        return factor * x
    term = factor * library.module.roll(x, -offset, band.axis)
    if band.periodic:
        return term
    n = x.shape[band.axis]
    columns = along(library.arange(n, x), x.ndim, band.axis) + offset
    return library.module.where((columns >= 0) & (columns < n), term, 0)


def tangent_of_x(
    library: Any,
    solve: Solve,
    matrix: Sequence[Any],
    x: Any,
    tangents: Sequence[Any],
    band: Band,
) -> Any:
    """A⁻¹·(db − dA·x). The tangents are those of the matrix and of b, with None for zero."""
    *of_matrix, side = tangents
    for offset, tangent in zip(band.offsets(matrix), of_matrix, strict=True):
        if tangent is not None:
            term = band_term(library, tangent, x, offset, band)
            side = -term if side is None else side - term
    return solve(matrix, side, band)


def solve_mapped(
    library: Any, solve: Solve, arrays: Sequence[Any], axes: Sequence[int | None], band: Band
) -> Any:
    """The matrix and b have one more axis, except where that is None. x has it first."""
    *matrix, b = moved = [
        array[None] if axis is None else library.module.moveaxis(array, axis, 0)
        for array, axis in zip(arrays, axes, strict=True)
    ]
    count = next(a.shape[0] for a, axis in zip(moved, axes, strict=True) if axis is not None)
    b = library.module.broadcast_to(b, (count, *b.shape[1:]))
    return solve(matrix, b, band._replace(axis=band.axis + 1))

"""Banded solves on arrays of NumPy, CuPy, PyTorch and JAX."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ._direct import solve_now
from ._libraries import library_of
from ._operands import (
    SHIFTED,
    WITH_CORNERS,
    WITH_PIVOTING,
    WITHOUT_PIVOTING,
    Band,
    prepared,
    require_band,
)


def _are_ready(library: Any, diagonals: Sequence[Any], b: Any, axis: int) -> bool:
    """Whether nothing needs preparing, which would take longer than a small solve."""
    kind = type(b)
    if kind is not library.array_type or not -b.ndim <= axis < b.ndim:
        return False
    dtype, shapes = b.dtype, (b.shape, (b.shape[axis],))
    return dtype in library.types and all(
        type(diagonal) is kind and diagonal.dtype == dtype and diagonal.shape in shapes
        for diagonal in diagonals
    )


def solve_tridiagonal(
    dl: Any,
    d: Any,
    du: Any,
    b: Any,
    axis: int = -1,
    pivot: bool | None = None,
    periodic: bool = False,
    out: Any = None,
    *,
    shift: Any = None,
    check: bool = True,
) -> Any:
    """Solve dl[i]·x[i−1] + d[i]·x[i] + du[i]·x[i+1] = b[i] along an axis.

    The other arguments are those of `solve_banded`.
    """
    return solve_banded((dl, d, du), b, 1, axis, pivot, periodic, out, shift=shift, check=check)


def solve_banded(
    diagonals: Any,
    b: Any,
    lower: int,
    axis: int = -1,
    pivot: bool | None = None,
    periodic: bool = False,
    out: Any = None,
    *,
    shift: Any = None,
    check: bool = True,
) -> Any:
    """Solve banded systems along an axis, on the arrays' device and its current stream.

    `diagonals` go from the lowest up, and `lower` of them lie below the main one. Element i of each
    is in row i. The ends outside the matrix are ignored, and may be left out. If `periodic`, they
    are the corners. The diagonals and b may be numbers. They broadcast together, a vector lies
    along `axis`, and their types are promoted. `out` may be b.

    `shift` is one number for each system, which is added to its main diagonal. It broadcasts to the
    shape of b without `axis`, or with the length 1 there. A real matrix stays real for a complex b.

    By default it pivots where that is needed. `pivot=True` spares the first attempt, and
    `pivot=False` is right only for matrices that are diagonally dominant or positive definite.

    With `check`, the call waits for the pivots, and raises SingularMatrixError if it must. Without
    it, in a CUDA graph, or in a trace of JAX, such a system shows as NaN. A singular system whose b
    is consistent, such as a pressure equation, gets one of its solutions.
    """
    if not isinstance(lower, int | np.integer):
        raise TypeError(
            "lower: it must be the number of subdiagonals. For SciPy's call, "
            "solve_banded((l, u), ab, b), use solverbench.scipy.solve_banded"
        )
    diagonals, lower = list(diagonals), int(lower)
    require_band(len(diagonals), lower, periodic)
    given = [*diagonals, b] if shift is None else [*diagonals, shift, b]
    library = library_of(given[::-1])
    options = 0 if pivot is None else WITH_PIVOTING if pivot else WITHOUT_PIVOTING
    options += WITH_CORNERS if periodic else 0
    is_recorded = library.records([*given, out])
    if not is_recorded and shift is None and _are_ready(library, diagonals, b, axis):
        band = Band(lower, axis % b.ndim, options, bool(check))
        with library.on_device_of(b):
            return solve_now(library, diagonals, b, band, out)
    with library.on_device_of(*given):
        matrix, b, axis = prepared(library, diagonals, shift, b, lower, axis, periodic)
        band = Band(lower, axis, options + (0 if shift is None else SHIFTED), bool(check))
        if is_recorded:
            return library.solve_recorded(matrix, b, band, out)
        return solve_now(library, matrix, b, band, out)

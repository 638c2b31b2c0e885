"""SciPy's interface, on arrays of NumPy, CuPy, PyTorch and JAX."""

from typing import Any

from . import _banded
from ._libraries import library_of
from ._operands import in_common_types


def solve_banded(
    l_and_u: tuple[int, int],
    ab: Any,
    b: Any,
    overwrite_ab: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> Any:
    """Like `scipy.linalg.solve_banded`: ab[..., u + i − j, j] is A(i, j), and b is a vector or has
    the shape (..., n, k).

    It never overwrites an input. Whatever `check_finite` is, a matrix that is not finite raises
    SingularMatrixError, which is a LinAlgError and a ValueError.
    """
    lower, upper = l_and_u
    ab, b = in_common_types(library_of([b, ab]), [ab, b], ["ab", "b"])
    if ab.ndim < 2 or ab.shape[-2] != lower + 1 + upper:
        raise ValueError(
            f"ab: its shape is {tuple(ab.shape)}, but it needs l + u + 1 = {lower + 1 + upper} rows"
        )
    n, axis = ab.shape[-1], -2 if b.ndim > 1 else -1
    if b.ndim == 0 or b.shape[axis] != n:
        raise ValueError(f"b: its shape is {tuple(b.shape)}, but the matrix has {n} rows")
    # Each diagonal is a view, whose unused ends lie in the neighbouring rows of ab.
    flat = ab.reshape(*ab.shape[:-2], ab.shape[-2] * n)
    starts = [(upper - offset) * n + offset for offset in range(-lower, upper + 1)]
    diagonals = [flat[..., start : start + n] for start in starts]
    if b.ndim > 1:
        diagonals = [diagonal[..., None] for diagonal in diagonals]
    return _banded.solve_banded(diagonals, b, lower, axis)

"""The GPU kernels, on arrays of CuPy, PyTorch and JAX."""

import sys
from collections.abc import Sequence
from functools import cache, partial
from importlib import import_module
from typing import Any, TypeVar

import numpy as np

from ._libraries import CuPy, library_for

Array = TypeVar("Array")
WIDEST_BAND = 32
WITH_PIVOTING, WITH_CORNERS, WITHOUT_PIVOTING = 1, 2, 4


class NotBuiltError(RuntimeError):
    """This installation lacks the GPU's kernels."""


class SingularMatrixError(np.linalg.LinAlgError):
    """A system has no solution, or a pivot was zero or not finite."""


@cache
def _native() -> Any:
    try:
        return import_module("_solverbench_cuda")
    except ModuleNotFoundError as error:
        raise NotBuiltError(
            "solverbench was installed without its kernels. Put the CUDA Toolkit's nvcc on the "
            "PATH, and install it again with pip; `pip install -v` shows what else is missing."
        ) from error


def _require_arrays(library: CuPy, names: Sequence[str], arrays: Sequence[Any], other: str) -> None:
    for number, array in enumerate(arrays):
        if not isinstance(array, library.array_type):
            kind = type(array).__name__
            raise TypeError(f"{names[number]}: it is a {kind}, not an array of {other}'s library")


def along(diagonal: Any, b: Any, axis: int) -> Any:
    """A view with as many axes as b, in which a vector lies along `axis`."""
    after = b.ndim - 1 - axis if diagonal.ndim == 1 else 0
    return diagonal.reshape(
        (1,) * (b.ndim - diagonal.ndim - after) + tuple(diagonal.shape) + (1,) * after
    )


def solve_now(
    diagonals: Sequence[Any],
    names: Sequence[str],
    b: Any,
    lower: int,
    axis: int,
    pivoting: int,
    periodic: bool,
    out: Any,
    check: bool,
) -> Any:
    library = library_for(b, "b")
    _require_arrays(library, names, diagonals, "b")
    if out is not None:
        _require_arrays(library, ["out"], [out], "b")
        if library.keeps_its_stream:
            raise ValueError("out: JAX's arrays cannot be changed")
        library.mark_written(out)
    rest = (
        lower,
        axis,
        WITH_CORNERS * periodic + pivoting,
        check,
        library.keeps_its_stream,
        library.stream(b),
        partial(library.workspace, b),
    )

    def attempt(matrix: Sequence[Any], side: Any, x: Any) -> Any:
        capsule = library.capsule
        return _native().solve_banded(
            [*map(capsule, matrix)], names, capsule(side), capsule(x), *rest
        )

    x = (
        out
        if out is not None and library.is_plain(out)
        else library.module.empty_like(b if out is None else out)
    )
    singular = attempt(diagonals, b, x)
    # Where the strides do not suit the kernels, copy b, and if that is not enough, the diagonals.
    if singular is None:
        x = library.contiguous_copy(b)
        singular = attempt(diagonals, x, x)
    if singular is None:
        views = [along(diagonal, b, axis) for diagonal in diagonals]
        shape = [b.shape[k] if k == axis else 1 for k in range(b.ndim)]
        if any(size > most for view in views for size, most in zip(view.shape, shape, strict=True)):
            shape = b.shape
        singular = attempt(
            [library.contiguous(library.module.broadcast_to(view, shape)) for view in views], x, x
        )
    if singular:
        hint = ", or need pivot=True" if pivoting == WITHOUT_PIVOTING else ""
        count = f"{singular} of the {np.prod(b.shape) // b.shape[axis]} systems"
        raise SingularMatrixError(
            f"{count} are singular with no solution found, or hold a value that is not finite{hint}"
        )
    if out is not None and x is not out:
        out[...] = x
    return x if out is None else out


def _solve(
    diagonals: Sequence[Any],
    names: Sequence[str],
    b: Any,
    lower: int,
    axis: int,
    pivot: bool | None,
    periodic: bool,
    out: Any,
    check: bool,
) -> Any:
    if not -(ndim := getattr(b, "ndim", 1)) <= axis < ndim:
        raise ValueError(f"axis: {axis} is out of range, since b has {ndim} axes")
    pivoting = 0 if pivot is None else WITH_PIVOTING if pivot else WITHOUT_PIVOTING
    arguments = b, lower, axis % ndim, pivoting, bool(periodic), out, bool(check)
    if "torch" in sys.modules and isinstance(b, sys.modules["torch"].Tensor):
        # Its operators cost more than a small solve, so they are used only where they are needed.
        is_compiling = sys.modules["torch"].compiler.is_compiling()
        if is_compiling or library_for(b, "b").needs_recording([*diagonals, b, out]):
            from ._torch import solve_as_operator

            return solve_as_operator(diagonals, names, *arguments)
    with library_for(b, "b").on_device_of(b):
        return solve_now(diagonals, names, *arguments)


def solve_tridiagonal(
    dl: Array,
    d: Array,
    du: Array,
    b: Array,
    axis: int = -1,
    pivot: bool | None = None,
    periodic: bool = False,
    out: Array | None = None,
    *,
    check: bool = True,
) -> Array:
    """Solve dl[i]·x[i−1] + d[i]·x[i] + du[i]·x[i+1] = b[i] along an axis of b.

    The other arguments are those of `solve_banded`.
    """
    x: Array = _solve((dl, d, du), ("dl", "d", "du"), b, 1, axis, pivot, periodic, out, check)
    return x


def solve_banded(
    diagonals: Sequence[Array] | Array,
    b: Array,
    lower: int,
    axis: int = -1,
    pivot: bool | None = None,
    periodic: bool = False,
    out: Array | None = None,
    *,
    check: bool = True,
) -> Array:
    """Solve banded systems along an axis of b, on its GPU and on the current stream.

    `diagonals` go from the lowest up, and `lower` of them lie below the main one. Element i of each
    is in row i. They broadcast to b, and a vector lies along `axis`. The ends outside the matrix
    are ignored or, if `periodic`, are its corners. `out` may be b.

    By default it pivots where that is needed. `pivot=True` spares the first attempt, and
    `pivot=False` is right only for matrices that are diagonally dominant or positive definite.

    With `check`, the call waits for the pivots, and raises SingularMatrixError if it must. Without
    it, or in a CUDA graph, such a system shows only as NaN or infinity. A singular system whose b
    is consistent, such as a pressure equation, gets one of its solutions.
    """
    listed: list[Any] = list(diagonals)  # type: ignore[arg-type]
    upper = len(listed) - 1 - lower
    if lower < 0 or upper < 0:
        raise ValueError(f"lower: it must be from 0 to {len(listed) - 1}, the diagonals less one")
    if max(lower, upper) > WIDEST_BAND:
        raise ValueError(
            f"diagonals: there may be up to {WIDEST_BAND} on each side of the main one"
        )
    if periodic and (lower, upper) not in ((1, 1), (2, 2)):
        raise ValueError("periodic: the matrix must be tridiagonal or pentadiagonal")
    names = [f"diagonals[{k}]" for k in range(len(listed))]
    x: Array = _solve(listed, names, b, lower, axis, pivot, periodic, out, check)
    return x


class TriangularSolver:
    """Solves with one triangle of a CSR matrix, whose other triangle is ignored.

    The pattern is analysed once. This and `update` raise SingularMatrixError for a zero on the
    diagonal, and so they wait for the GPU. `solve` does not.
    """

    def __init__(self, A: Any, lower: bool = True, unit_diagonal: bool = False) -> None:
        self._library = library = library_for(A, "A")
        parts = library.csr_parts(A)
        if parts is None or len(A.shape) != 2 or A.shape[0] != A.shape[1] or parts[0].ndim != 1:
            raise ValueError("A: it must be a square matrix in CSR format")
        values, *indices = parts
        if len(values) >= 2**31:
            raise ValueError("A: it has more entries than 32-bit indices can count")
        self._n = A.shape[0]
        with library.on_device_of(values):
            narrow = (library.contiguous(library.as_int32(array)) for array in indices)
            self._triangle = _native().Triangle(
                *map(library.capsule, (values, *narrow)),
                bool(lower),
                bool(unit_diagonal),
                library.stream(values),
            )
        self.update(values)

    def update(self, values: Any) -> None:
        """Take new values, in the order in which A stores them."""
        library = self._library
        _require_arrays(library, ["values"], [values], "A")
        self._require_unrecorded("values", values)
        with library.on_device_of(values):
            capsule = library.capsule(library.contiguous(values))
            self._zero_row = self._triangle.update(capsule, library.stream(values))
        self._require_regular()

    def solve(self, b: Array) -> Array:
        """b is a vector, or has a right-hand side in each column."""
        library = self._library
        given: Any = b
        _require_arrays(library, ["b"], [b], "A")
        if given.ndim not in (1, 2) or given.shape[0] != self._n:
            raise ValueError(f"b: its shape is {tuple(given.shape)}, but A has {self._n} rows")
        self._require_regular()
        self._require_unrecorded("b", b)
        with library.on_device_of(b):
            columns = library.contiguous(given.T if given.ndim == 2 else given)
            x = library.module.empty_like(columns)
            self._triangle.solve(
                library.capsule(columns),
                library.capsule(x),
                library.keeps_its_stream,
                library.stream(b),
                partial(library.workspace, b),
            )
        answer: Array = x.T if given.ndim == 2 else x
        return answer

    def _require_unrecorded(self, name: str, array: Any) -> None:
        if self._library.needs_recording([array]):
            raise NotImplementedError(
                f"{name}: TriangularSolver cannot be differentiated or traced; "
                "call it outside the trace, on a detached tensor"
            )

    def _require_regular(self) -> None:
        if self._zero_row >= 0:
            raise SingularMatrixError(
                f"the diagonal entry of row {self._zero_row} is zero or missing"
            )

"""What Python users call today, for `bench --plugin=solverbench.rivals`.

Each imports its library only when it runs, and is skipped where that is absent.
"""

from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from ._solver import NotConvergedError, solver


def _solve_with_scipy(diagonals: list[Any], b: Any, lower: int) -> Any:
    """As one long system, since SciPy would loop over a batch in Python.

    The unused ends are zero, so the systems stay apart. LAPACK lists a diagonal by column.
    """
    upper = len(diagonals) - 1 - lower
    band = np.zeros((len(diagonals), b.size), b.dtype)
    for offset, diagonal in enumerate(diagonals, -lower):
        length = max(0, b.size - abs(offset))
        band[upper - offset, max(0, offset) :][:length] = diagonal.ravel()[max(0, -offset) :][
            :length
        ]
    solve = import_module("scipy.linalg").solve_banded
    x = solve((lower, upper), band, b.ravel(), overwrite_ab=True, check_finite=False)
    return x.reshape(b.shape)


@solver(family="gtsv", pivots=True, name="scipy_solve_banded", needs=["scipy.linalg"])
def scipy_tridiagonal(dl: Any, d: Any, du: Any, b: Any) -> Any:
    return _solve_with_scipy([dl, d, du], b, 1)


@solver(family="gpsv", pivots=True, name="scipy_solve_banded", needs=["scipy.linalg"])
def scipy_pentadiagonal(ds: Any, dl: Any, d: Any, du: Any, dw: Any, b: Any) -> Any:
    return _solve_with_scipy([ds, dl, d, du, dw], b, 2)


@solver(family="gbsv", pivots=True, needs=["scipy.linalg"])
def scipy_solve_banded(diagonals: list[Any], b: Any, lower: int) -> Any:
    return _solve_with_scipy(diagonals, b, lower)


@solver(
    family="general", pivots=True, many_rhs=True, name="scipy_splu", needs=["scipy.sparse.linalg"]
)
class SciPyLU:
    def factor(self, A: Any) -> None:
        try:
            self.factors = import_module("scipy.sparse.linalg").splu(A.tocsc())
        except RuntimeError as error:
            if "singular" in str(error):
                raise np.linalg.LinAlgError from error
            raise

    def solve(self, b: Any) -> Any:
        return self.factors.solve(b)


@solver(family="trsv", many_rhs=True, needs=["scipy.sparse.linalg"])
def scipy_spsolve_triangular(A: Any, b: Any, lower: bool, unit_diagonal: bool) -> Any:
    solve = import_module("scipy.sparse.linalg").spsolve_triangular
    # Before SciPy 1.14 it answers in double precision.
    return solve(A, b, lower=lower, unit_diagonal=unit_diagonal).astype(b.dtype, copy=False)


@cache
def _compiled_by_jax() -> Any:
    jax = import_module("jax")
    solve = jax.lax.linalg.tridiagonal_solve
    return jax.jit(lambda dl, d, du, b: solve(dl, d, du, b[..., None])[..., 0])


@solver(family="gtsv", arrays="jax")
def jax_tridiagonal_solve(dl: Any, d: Any, du: Any, b: Any) -> Any:
    return _compiled_by_jax()(dl, d, du, b)


@solver(family="gtsv", arrays="jax", device="cpu", pivots=True)
def jax_tridiagonal_solve_cpu(dl: Any, d: Any, du: Any, b: Any) -> Any:
    return _compiled_by_jax()(dl, d, du, b)


@solver(family="spmv", many_rhs=True)
def scipy_csr_product(A: Any, b: Any) -> Any:
    return A @ b


@solver(
    family="trsv", arrays="cupy", many_rhs=True, blocks=True, needs=["cupyx.scipy.sparse.linalg"]
)
def cupy_spsolve_triangular(A: Any, b: Any, lower: bool, unit_diagonal: bool) -> Any:
    solve = import_module("cupyx.scipy.sparse.linalg").spsolve_triangular
    # It answers single precision in double.
    return solve(A, b, lower=lower, unit_diagonal=unit_diagonal).astype(b.dtype, copy=False)


@solver(
    family="general",
    arrays="cupy",
    iterative=True,
    needs_definite=True,
    blocks=True,
    needs=["cupyx.scipy.sparse.linalg"],
)
def cupy_cg(A: Any, b: Any, tolerance: float, max_iterations: int) -> Any:
    x, unfinished = import_module("cupyx.scipy.sparse.linalg").cg(
        A, b, rtol=tolerance, maxiter=max_iterations
    )
    if unfinished:
        raise NotConvergedError(x)
    return x


@solver(family="trsv", arrays="torch", many_rhs=True, blocks=True)
def torch_triangular_solve(A: Any, b: Any, lower: bool, unit_diagonal: bool) -> Any:
    solve = import_module("torch").triangular_solve
    return solve(b, A, upper=not lower, unitriangular=unit_diagonal).solution

"""Judge and time linear solvers, and call solverbench's GPU kernels. See docs/python.md."""

import _solverbench
from _solverbench import InputError

from ._check import Verdict, assert_solves, check
from ._kernels import (
    NotBuiltError,
    SingularMatrixError,
    TriangularSolver,
    solve_banded,
    solve_tridiagonal,
)
from ._run import Run, run
from ._solver import NotConvergedError, solver

__version__: str = _solverbench.version
__all__ = [
    "InputError",
    "NotBuiltError",
    "NotConvergedError",
    "Run",
    "SingularMatrixError",
    "TriangularSolver",
    "Verdict",
    "assert_solves",
    "check",
    "run",
    "solve_banded",
    "solve_tridiagonal",
    "solver",
]

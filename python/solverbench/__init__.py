"""Judge and time linear solvers, and solve banded systems on a CPU or a GPU. See docs/python.md."""

from importlib import import_module
from types import ModuleType

import _solverbench
from _solverbench import InputError

from . import scipy
from ._banded import solve_banded, solve_tridiagonal
from ._check import Verdict, assert_solves, check
from ._errors import NotBuiltError, SingularMatrixError
from ._run import Run, run
from ._solver import NotConvergedError, solver
from ._triangular import TriangularSolver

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
    "scipy",
    "solve_banded",
    "solve_tridiagonal",
    "solver",
]


def __getattr__(name: str) -> ModuleType:
    """`solverbench.jax` imports JAX, so it waits until it is used."""
    if name != "jax":
        raise AttributeError(f"module 'solverbench' has no attribute {name!r}")
    return import_module("solverbench.jax")

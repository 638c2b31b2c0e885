"""One Python solver at work on one problem."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ._solver import TYPES, Description, NotConvergedError
from ._views import LIBRARIES


@dataclass(frozen=True)
class Call:
    """A problem in the harness's buffers, which are packed. Each array is given by its address."""

    type: str
    sizes: tuple[int, int, int, int]  # n, batch, rhs and entries.
    diagonals: list[int]
    csr: tuple[int, int, int]  # The values, the columns and the starts of the rows.
    b: int
    x: int
    stream: int
    is_plain: bool  # The matrix is taken as it is, with indices from 0.
    options: dict[str, Any]


def why_unsupported(solver: Description, call: Call) -> str | None:
    if call.sizes[0] < solver.min_n:
        return f"the solver needs n ≥ {solver.min_n}"
    if solver.max_n is not None and call.sizes[0] > solver.max_n:
        return f"the solver needs n ≤ {solver.max_n}"
    if not call.is_plain:
        return "a solver in Python takes its matrix as it is, with indices from 0"
    if solver.family == "trsv" and not call.options["lower"] and not solver.takes("lower"):
        return "the solver has no parameter lower, so it takes only lower triangles"
    if call.options["unit_diagonal"] and not solver.takes("unit_diagonal"):
        return "the solver has no parameter unit_diagonal"
    if (call.b | call.x) % LIBRARIES[solver.arrays].alignment:
        return f"{solver.arrays} cannot view arrays that are aligned only to their elements"
    return None


class Case:
    def __init__(self, solver: Description, call: Call) -> None:
        self.solver, self.call = solver, call
        self.library = LIBRARIES[solver.arrays](solver.on_gpu)
        self.dtype = TYPES[call.type]
        with self.library.on_stream(call.stream):
            matrix, self.b = self._band() if solver.is_banded else self._sparse()
            self.instance = solver.target() if solver.has("solve") else None
        self.phases = {
            phase: self._bound(phase, *matrix)
            for phase in ("analyze", "factor")
            if solver.has(phase)
        }
        self.phases["solve"] = self._bound(
            "solve", *([] if solver.has("factor") else matrix), self.b
        )
        self.factor_is_singular = self.is_singular = False
        self.converged = True
        self.result: Any = None
        self.handed_over: Any = None

    def _band(self) -> tuple[list[Any], Any]:
        n, batch, *_ = self.call.sizes
        addresses = [*self.call.diagonals, self.call.b]
        *diagonals, b = (self.library.view(at, (batch, n), self.dtype) for at in addresses)
        return [diagonals] if self.solver.family == "gbsv" else diagonals, b

    def _sparse(self) -> tuple[list[Any], Any]:
        view, (n, _, rhs, entries) = self.library.view, self.call.sizes
        values, columns, starts = self.call.csr
        matrix = self.library.csr(
            view(values, (entries,), self.dtype),
            view(columns, (entries,), "int32"),
            view(starts, (n + 1,), "int32"),
            n,
        )

        def vectors(address: int) -> Any:
            if self.solver.many_rhs:
                return view(address, (rhs, n), self.dtype).T
            return view(address, (n,), self.dtype)

        if self.solver.family == "spmv":
            self.call.options["y"] = vectors(self.call.x)
        return [matrix], vectors(self.call.b)

    def _bound(self, phase: str, *arguments: Any) -> Callable[[], Any]:
        options = self.call.options
        function = self.solver.target if self.instance is None else getattr(self.instance, phase)
        wanted = {name: options[name] for name in self.solver.options_of(phase)}
        call = partial(function, *arguments, **wanted)
        if self.solver.family == "spmv" and phase == "solve" and "y" not in wanted:
            # The other products do this work too, so it is timed.
            return lambda: options["alpha"] * call() + options["beta"] * options["y"]
        return call

    def run(self, phase: str) -> None:
        if phase == "solve" and self.factor_is_singular:
            return
        self.is_singular, self.converged = False, True
        try:
            with self.library.on_stream(self.call.stream):
                self.result = self.phases[phase]()
        except np.linalg.LinAlgError:
            self.result, self.is_singular = None, True
        except NotConvergedError as stop:
            self.result, self.converged = stop.x, False
        if phase == "factor":
            self.factor_is_singular = self.is_singular
        self.library.finish([self.result, getattr(self.instance, "__dict__", None)])

    def own_answer(self) -> int:
        """The address of the last solve's x, or 0 if there is nothing to copy."""
        x, self.result = self.result, None
        if self.is_singular or (x is None and self.solver.in_place):
            return 0
        if not self.library.owns(x):
            place = "GPU" if self.library.on_gpu else "CPU"
            raise TypeError(
                f"the solver returned {type(x).__name__}, not a {self.solver.arrays} array on the "
                f"{place}; one that leaves x in b needs in_place=True"
            )
        if tuple(x.shape) != tuple(self.b.shape) or x.dtype != self.b.dtype:
            raise ValueError(
                f"the solver returned {x.dtype} of shape {tuple(x.shape)}, but b is "
                f"{self.b.dtype} of shape {tuple(self.b.shape)}"
            )
        with self.library.on_stream(self.call.stream):
            self.handed_over, address = self.library.packed(x.T if self.solver.many_rhs else x)
        return address

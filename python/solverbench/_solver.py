"""The decorator that makes a function or a class a solver for `bench --plugin`."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

Target = TypeVar("Target", bound=Callable[..., Any])
FAMILIES = ("gtsv", "gpsv", "trsv", "general", "spmv", "gbsv")
TYPES = {"f32": "float32", "f64": "float64", "c64": "complex64", "c128": "complex128"}
LIBRARIES = ("numpy", "cupy", "torch", "jax")
# What a solver is told by keyword, if it has a parameter of that name.
OPTIONS = ("periodic", "lower", "unit_diagonal", "tolerance", "max_iterations")
PRODUCT_OPTIONS = ("alpha", "beta", "y")


class NotConvergedError(Exception):
    """For an iterative solver to raise with its last iterate."""

    def __init__(self, x: Any) -> None:
        super().__init__("the solver did not converge")
        self.x = x


@dataclass(frozen=True)
class Description:
    target: Callable[..., Any]
    name: str
    family: str
    arrays: str
    types: Sequence[str]
    on_gpu: bool
    pivots: bool
    in_place: bool
    overwrites_matrix: bool
    blocks: bool
    many_rhs: bool
    iterative: bool
    needs_definite: bool
    min_n: int
    max_n: int | None
    needs: Sequence[str]

    @property
    def is_banded(self) -> bool:
        return self.family in ("gtsv", "gpsv", "gbsv")

    @property
    def periodic(self) -> bool:
        return self.family in ("gtsv", "gpsv") and self.takes("periodic")

    def has(self, phase: str) -> bool:
        return inspect.isclass(self.target) and hasattr(self.target, phase)

    def options_of(self, phase: str) -> set[str]:
        function = getattr(self.target, phase) if self.has(phase) else self.target
        known = PRODUCT_OPTIONS if self.family == "spmv" else OPTIONS
        return set(known) & set(inspect.signature(function).parameters)

    def takes(self, option: str) -> bool:
        phases = [phase for phase in ("analyze", "factor") if self.has(phase)]
        return any(option in self.options_of(phase) for phase in (*phases, "solve"))


def _require_among(argument: str, values: Sequence[object], choices: Sequence[str]) -> None:
    for value in values:
        if value not in choices:
            raise ValueError(f"{argument}: {value!r} is not one of {', '.join(choices)}")


def solver(
    *,
    family: Literal["gtsv", "gpsv", "gbsv", "trsv", "general", "spmv"],
    arrays: Literal["numpy", "cupy", "torch", "jax"] = "numpy",
    types: Sequence[str] = tuple(TYPES),
    pivots: bool = False,
    name: str | None = None,
    device: Literal["cpu", "gpu"] | None = None,
    in_place: bool = False,
    overwrites_matrix: bool = False,
    blocks: bool = False,
    many_rhs: bool = False,
    iterative: bool = False,
    needs_definite: bool = False,
    min_n: int = 1,
    max_n: int | None = None,
    needs: Sequence[str] = (),
) -> Callable[[Target], Target]:
    """Describe a solver, which stays callable as it is. docs/python.md explains each argument."""
    _require_among("family", [family], FAMILIES)
    _require_among("arrays", [arrays], LIBRARIES)
    _require_among("types", types, list(TYPES))
    devices = {"numpy": ["cpu"], "cupy": ["gpu"]}.get(arrays, ["gpu", "cpu"])
    _require_among("device", [device or devices[0]], devices)
    if many_rhs and family not in ("trsv", "general", "spmv"):
        raise ValueError("many_rhs: a banded solver is given a matrix for each right-hand side")
    on_gpu = (device or devices[0]) == "gpu"
    blocks = on_gpu and (blocks or arrays == "jax")  # JAX keeps to a stream of its own.
    promises = pivots, in_place, overwrites_matrix, blocks, many_rhs, iterative, needs_definite

    def describe(target: Target) -> Target:
        if inspect.isclass(target) and not hasattr(target, "solve"):
            raise TypeError(f"the class {target.__name__} has no method solve")
        own_name = name or target.__name__.lower()
        description = Description(
            target, own_name, family, arrays, types, on_gpu, *promises, min_n, max_n, needs
        )
        target.__solverbench__ = description  # type: ignore[union-attr]
        return target

    return describe

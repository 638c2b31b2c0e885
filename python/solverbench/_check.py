"""`bench check` on arrays."""

import json
from dataclasses import dataclass, fields
from typing import Any

import _solverbench
import numpy as np

from ._bench import flags_for
from ._host_arrays import entries_of, on_host


@dataclass(frozen=True)
class Verdict:
    """The keys of `bench check --format=json`. It is true only for a pass."""

    status: str
    cause: str | None
    reason: str
    residual_ratio: float | None
    forward_error: float | None
    condition: float | None
    notes: list[str]

    def __bool__(self) -> bool:
        return self.status == "pass"


def _stacked(diagonals: tuple[Any, ...], b: Any, x: Any) -> tuple[Any, Any]:
    """The diagonals and b with the shape (arrays, batch, n), and x with (batch, n)."""
    if b.ndim == 0 or b.size == 0 or x.shape != b.shape:
        raise ValueError(f"x has the shape {x.shape} and b {b.shape}, but both must be (..., n)")
    arrays = [on_host(diagonal, "A") for diagonal in diagonals]
    for array in arrays:
        if array.shape[-1:] != b.shape[-1:]:
            raise ValueError(
                f"A: a diagonal has the shape {array.shape}, but each needs n = {b.shape[-1]} "
                "elements; put a zero before dl, and one after du"
            )
    # The solver's precision is that of x.
    dtype = np.result_type(
        x, *(np.zeros(0, "F" if np.iscomplexobj(a) else "f") for a in [*arrays, b])
    )
    stacked = np.stack([np.broadcast_to(array, b.shape) for array in [*arrays, b]]).astype(dtype)
    n = b.shape[-1]
    return stacked.reshape(len(stacked), -1, n), x.reshape(-1, n).astype(dtype)


def check(A: Any, b: Any, x: Any, **options: Any) -> Verdict:
    """Judge x as a solution of A·x = b, in the precision of x.

    A is a sparse or dense matrix, or a tuple of diagonals from the lowest up, whose systems lie
    along the last axis. `options` are the flags of `bench check`, such as `periodic=True`,
    `bands=(2, 3)`, `fill="lower"` or `tolerance=1e-8`.
    """
    b, x = on_host(b, "b"), on_host(x, "x")
    if isinstance(A, tuple):
        (matrix, x), b = _stacked(A, b, x), None
        batch, n = x.shape
        options = {"diagonals": "A", "layout": "strided", "n": n, "batch": batch} | options
    elif entries := entries_of(A, "A"):
        matrix = (*A.shape, *entries)
    else:
        matrix = on_host(A, "A")
    found = json.loads(_solverbench.check(["--x=x", *flags_for(options)], matrix, b, x))
    return Verdict(**{field.name: found[field.name] for field in fields(Verdict)})


def assert_solves(A: Any, b: Any, x: Any, **options: Any) -> None:
    """Raise AssertionError, with the cause, unless `check` gives a pass."""
    __tracebackhide__ = True
    verdict = check(A, b, x, **options)
    if not verdict:
        raise AssertionError("\n".join([f"{verdict.status}: {verdict.reason}", *verdict.notes]))

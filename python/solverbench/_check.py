"""`bench check` on arrays."""

import json
import re
from dataclasses import dataclass, fields
from typing import Any

import _solverbench
import numpy as np

from ._bench import flags_for
from ._host_arrays import batch_of, entries_of, on_host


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


def _check_band(
    A: Any, b: Any, x: Any, lower: int | None, axis: int, options: dict[str, Any]
) -> str:
    stacked, options = batch_of(A, b, lower, axis, options)
    *batch, n = shape = stacked.shape[1:]
    if x.ndim != len(shape) or (lines := np.moveaxis(x, axis, -1)).shape != shape:
        raise ValueError(
            f"x: its shape is {x.shape}, but the systems have {n} rows in a batch of {tuple(batch)}"
        )
    # The solver's precision is that of x.
    dtype = np.result_type(x, np.complex64 if np.iscomplexobj(stacked) else np.float32)
    found: str = _solverbench.check(
        ["--x=x", "--diagonals=A", *flags_for(options)],
        stacked.reshape(len(stacked), -1, n).astype(dtype, copy=False),
        None,
        np.ascontiguousarray(lines.reshape(-1, n), dtype),
    )

    def indexed(number: re.Match[str]) -> str:
        return f"system {[int(k) for k in np.unravel_index(int(number[1]), batch)]}"

    return re.sub(r"\bsystem (\d+)", indexed, found) if len(batch) > 1 else found


def check(
    A: Any, b: Any, x: Any, axis: int = -1, lower: int | None = None, **options: Any
) -> Verdict:
    """Judge x as a solution of A·x = b, in the precision of x.

    A is a sparse or dense matrix, or a tuple of diagonals from the lowest up. These and b may be
    whatever `solve_banded` takes with that `axis` and `lower`, which by default is half of them.
    `options` are its `shift`, and the flags of `bench check`, such as `periodic=True`,
    `fill="lower"` or `tolerance=1e-8`.
    """
    x = on_host(x, "x")
    if isinstance(A, tuple):
        text = _check_band(A, b, x, lower, axis, options)
    else:
        entries = entries_of(A, "A")
        matrix = (*A.shape, *entries) if entries else on_host(A, "A")
        text = _solverbench.check(["--x=x", *flags_for(options)], matrix, on_host(b, "b"), x)
    found = json.loads(text)
    return Verdict(**{field.name: found[field.name] for field in fields(Verdict)})


def assert_solves(A: Any, b: Any, x: Any, axis: int = -1, **options: Any) -> None:
    """Raise AssertionError, with the cause, unless `check` gives a pass."""
    __tracebackhide__ = True
    verdict = check(A, b, x, axis, **options)
    if not verdict:
        raise AssertionError("\n".join([f"{verdict.status}: {verdict.reason}", *verdict.notes]))

"""`bench check` on arrays."""

import json
import re
from dataclasses import dataclass, fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ._bench import InputError, call_bench, refusal
from ._files import on_host, save_matrix, save_vectors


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


def _band_options(diagonals: tuple[Any, ...], b: Any, x: Any, folder: Path) -> dict[str, Any]:
    b, x = on_host(b, "b"), on_host(x, "x")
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
    return {
        "diagonals": save_vectors(stacked.reshape(len(stacked), -1, n), folder / "A", "A"),
        "x": save_vectors(x.reshape(-1, n).astype(dtype), folder / "x", "x"),
        "layout": "strided",
        "n": n,
        "batch": b.size // n,
    }


def check(A: Any, b: Any, x: Any, **options: Any) -> Verdict:
    """Judge x as a solution of A·x = b, in the precision of x.

    A is a sparse or dense matrix, or a tuple of diagonals from the lowest up, whose systems lie
    along the last axis. `options` are the flags of `bench check`, such as `periodic=True`,
    `bands=(2, 3)`, `fill="lower"` or `tolerance=1e-8`.
    """
    with TemporaryDirectory(prefix="solverbench-") as name:
        folder = Path(name)
        if isinstance(A, tuple):
            files = _band_options(A, b, x, folder)
        else:
            files = {
                "matrix": save_matrix(A, folder / "A", "A"),
                "b": folder / "b.npy",
                "x": save_vectors(x, folder / "x", "x"),
            }
            save_vectors(b, folder / "b", "b")
        done = call_bench("check", format="json", **(files | options))
    # The user knows the arrays by their names, not by these files'.
    unfiled = re.compile(re.escape(name) + r"/(\w+)\.\w+")
    if not done.stdout:
        raise InputError(unfiled.sub(r"\1", str(refusal(done))))
    found = json.loads(unfiled.sub(r"\1", done.stdout))
    return Verdict(**{field.name: found[field.name] for field in fields(Verdict)})


def assert_solves(A: Any, b: Any, x: Any, **options: Any) -> None:
    """Raise AssertionError, with the cause, unless `check` gives a pass."""
    __tracebackhide__ = True
    verdict = check(A, b, x, **options)
    if not verdict:
        raise AssertionError("\n".join([f"{verdict.status}: {verdict.reason}", *verdict.notes]))

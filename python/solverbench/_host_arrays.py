"""Arrays and sparse matrices of any library, on the host or the GPU, as NumPy's."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._libraries import NUMPY
from ._operands import prepared, require_band

LARGEST_DIMENSION = 2**28


def package_of(array: Any) -> str:
    return type(array).__module__.partition(".")[0]


def as_numpy(array: Any) -> Any:
    """Anything that is no array of PyTorch, CuPy or JAX stays as it is."""
    if hasattr(array, "detach"):
        return array.numpy(force=True)
    if package_of(array) == "cupy":
        return array.get()
    return np.asarray(array) if package_of(array) in ("jax", "jaxlib") else array


def on_host(array: Any, argument: str) -> NDArray[Any]:
    found = np.asarray(as_numpy(array))
    if found.dtype.kind in "biu":
        return found.astype(np.float64, order="C")
    if found.dtype.char not in "fdFD":
        raise TypeError(f"{argument}: the type {found.dtype} is not single or double precision")
    return found.astype(found.dtype.char, order="C", copy=False)


def entries_of(matrix: Any, argument: str) -> tuple[NDArray[Any], ...] | None:
    """The rows, columns and values of a sparse matrix, or None for a dense one."""
    if package_of(matrix) == "torch" and "sparse" in str(matrix.layout):
        entries = matrix.detach().to_sparse_coo().coalesce().cpu()
        values, places = entries.values(), entries.indices().numpy()
    elif package_of(matrix) == "jax" and hasattr(matrix, "nse"):
        entries = matrix.to_bcoo() if hasattr(matrix, "to_bcoo") else matrix
        values, places = entries.data, np.asarray(entries.indices).T
    elif hasattr(matrix, "tocoo"):
        entries = (matrix.get() if package_of(matrix) == "cupyx" else matrix).tocoo()
        values, places = entries.data, (entries.row, entries.col)
    else:
        return None
    if len(places) != 2 or max(matrix.shape) > LARGEST_DIMENSION:
        raise ValueError(f"{argument}: it must have two axes, each of up to {LARGEST_DIMENSION}")
    rows, columns = (np.ascontiguousarray(place, np.int32) for place in places)
    # JAX pads a matrix with entries that lie outside it.
    inside = (rows >= 0) & (rows < matrix.shape[0]) & (columns >= 0) & (columns < matrix.shape[1])
    return rows[inside], columns[inside], on_host(values, argument)[inside]


def batch_of(
    diagonals: Sequence[Any], b: Any, lower: int | None, axis: int, options: dict[str, Any]
) -> tuple[NDArray[Any], dict[str, Any]]:
    """What a solve takes, stacked with the shape (arrays, ..., n), and its flags for `bench`."""
    count, periodic = len(diagonals), bool(options.get("periodic"))
    if "bands" in options:
        lower = int(re.findall(r"\d+", str(options["bands"]))[0])
    elif lower is None and count % 2 == 0:
        raise ValueError(f"lower: say how many of the {count} diagonals lie below the main one")
    lower = count // 2 if lower is None else lower
    require_band(count, lower, periodic)
    options = dict(options)
    *diagonals, shift, b = map(as_numpy, (*diagonals, options.pop("shift", None), b))
    matrix, b, axis = prepared(NUMPY, diagonals, shift, b, lower, axis, periodic)
    if shift is not None:
        matrix[lower] = matrix[lower] + matrix.pop()
    stacked = np.empty((count + 1, *b.shape[:axis], *b.shape[axis + 1 :], b.shape[axis]), b.dtype)
    for place, array in zip(stacked, (*matrix, b), strict=True):
        place[...] = np.moveaxis(array, axis, -1)
    if stacked.size == 0:
        raise ValueError("b: the array is empty")
    flags = {"layout": "strided", "n": b.shape[axis], "batch": b.size // b.shape[axis]}
    if (lower, count) not in ((1, 3), (2, 5)):
        flags["bands"] = lower, count - 1 - lower
    return stacked, flags | options

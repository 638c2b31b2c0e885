"""Arrays and sparse matrices of any library, on the host or the GPU, as NumPy's."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

LARGEST_DIMENSION = 2**28


def library_of(array: Any) -> str:
    return type(array).__module__.partition(".")[0]


def on_host(array: Any, argument: str) -> NDArray[Any]:
    if library_of(array) == "torch":
        array = array.numpy(force=True)
    elif library_of(array) == "cupy":
        array = array.get()
    found = np.asarray(array)
    if found.dtype.kind in "biu":
        return found.astype(np.float64, order="C")
    if found.dtype.char not in "fdFD":
        raise TypeError(f"{argument}: the type {found.dtype} is not single or double precision")
    return found.astype(found.dtype.char, order="C", copy=False)


def entries_of(matrix: Any, argument: str) -> tuple[NDArray[Any], ...] | None:
    """The rows, columns and values of a sparse matrix, or None for a dense one."""
    if library_of(matrix) == "torch" and "sparse" in str(matrix.layout):
        entries = matrix.detach().to_sparse_coo().coalesce().cpu()
        values, places = entries.values(), entries.indices().numpy()
    elif library_of(matrix) == "jax" and hasattr(matrix, "nse"):
        entries = matrix.to_bcoo() if hasattr(matrix, "to_bcoo") else matrix
        values, places = entries.data, np.asarray(entries.indices).T
    elif hasattr(matrix, "tocoo"):
        entries = (matrix.get() if library_of(matrix) == "cupyx" else matrix).tocoo()
        values, places = entries.data, (entries.row, entries.col)
    else:
        return None
    if len(places) != 2 or max(matrix.shape) > LARGEST_DIMENSION:
        raise ValueError(f"{argument}: it must have two axes, each of up to {LARGEST_DIMENSION}")
    rows, columns = (np.ascontiguousarray(place, np.int32) for place in places)
    # JAX pads a matrix with entries that lie outside it.
    inside = (rows >= 0) & (rows < matrix.shape[0]) & (columns >= 0) & (columns < matrix.shape[1])
    return rows[inside], columns[inside], on_host(values, argument)[inside]

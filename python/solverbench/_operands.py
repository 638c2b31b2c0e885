"""What people type, as arrays of one library and type, with as many axes each."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ._libraries import NUMPY, library_of

WIDEST_BAND = 32
WITH_PIVOTING, WITH_CORNERS, WITHOUT_PIVOTING = 1, 2, 4
Number = (int, float, complex, np.number)


class Band(NamedTuple):
    """All of a solve but its arrays."""

    lower: int
    axis: int  # From 0.
    options: int  # Those of kernels.h.
    check: bool

    @property
    def periodic(self) -> bool:
        return bool(self.options & WITH_CORNERS)


def names_of(count: int, lower: int) -> list[str]:
    if (count, lower) == (3, 1):
        return ["dl", "d", "du", "b"]
    return [*(f"diagonals[{k}]" for k in range(count)), "b"]


def require_band(count: int, lower: int, periodic: bool) -> None:
    upper = count - 1 - lower
    if lower < 0 or upper < 0:
        raise ValueError(f"lower: it must be from 0 to {count - 1}, the diagonals less one")
    if max(lower, upper) > WIDEST_BAND:
        raise ValueError(
            f"diagonals: there may be up to {WIDEST_BAND} on each side of the main one"
        )
    if periodic and (lower, upper) not in ((1, 1), (2, 2)):
        raise ValueError("periodic: the matrix must be tridiagonal or pentadiagonal")


def along(array: Any, ndim: int, axis: int) -> Any:
    """A view with that many axes, in which a vector lies along `axis`."""
    if array.ndim == ndim:
        return array
    after = ndim - 1 - axis if array.ndim == 1 else 0
    return array.reshape((1,) * (ndim - array.ndim - after) + tuple(array.shape) + (1,) * after)


def common_shape(arrays: Sequence[Any]) -> list[int]:
    """Of arrays with as many axes each, if they broadcast together."""
    shape = list(arrays[0].shape)
    for array in arrays:
        shape = [own if size == 1 else size for size, own in zip(shape, array.shape, strict=True)]
    return shape


def _promoted_type(library: Any, values: Sequence[Any], names: Sequence[str]) -> Any:
    """Numbers and integers take the precision of the other arrays. Half precision gives single."""
    is_complex, bits = False, 0
    for name, value in zip(names, values, strict=True):
        if isinstance(value, Number):
            is_complex = is_complex or isinstance(value, complex | np.complexfloating)
            continue
        kind = str(value.dtype).removeprefix("torch.")
        if "int" in kind or kind == "bool":
            continue
        if kind not in ("float16", "bfloat16", "float32", "float64", "complex64", "complex128"):
            raise TypeError(f"{name}: the type {kind} is not single or double precision")
        is_complex = is_complex or "complex" in kind
        if not getattr(value, "weak_type", False):
            bits = max(bits, 64 if kind in ("float64", "complex128") else 32)
    return library.types[2 * is_complex + (bits != 32)]


def in_one_type(library: Any, values: Sequence[Any], names: Sequence[str]) -> list[Any]:
    given = []
    for name, value in zip(names, values, strict=True):
        if not isinstance(value, (library.array_type, *Number)):
            if library_of([value]) is not NUMPY:
                kind = type(value).__name__
                raise TypeError(f"{name}: it is a {kind}, and the others are of another library")
            value = np.asarray(value)
        if isinstance(value, np.ndarray) and not value.dtype.isnative:
            value = value.astype(value.dtype.newbyteorder("="))
        given.append(value)
    dtype = _promoted_type(library, given, names)
    like = [value for value in given if isinstance(value, library.array_type)]
    return [library.converted(value, dtype, like[-1] if like else None) for value in given]


def _padded(library: Any, diagonal: Any, offset: int, axis: int, n: int) -> Any:
    """With zeros in the rows where it lies outside the matrix."""
    shape = list(diagonal.shape)
    shape[axis] = n - shape[axis]
    ends = library.module.broadcast_to(library.converted(0, diagonal.dtype, diagonal), shape)
    return library.module.concatenate([ends, diagonal] if offset < 0 else [diagonal, ends], axis)


def prepared(
    library: Any, values: Sequence[Any], lower: int, axis: int, periodic: bool
) -> tuple[list[Any], Any, int]:
    """The diagonals, b and the axis from 0, for the diagonals and b as they were given.

    b gets the shape of x, and the diagonals broadcast to it.
    """
    names = names_of(len(values) - 1, lower)
    given = in_one_type(library, values, names)
    ndim = max(array.ndim for array in given)
    if not -ndim <= axis < ndim:
        raise ValueError(f"axis: {axis} is out of range, since the arrays have {ndim} axes")
    axis %= ndim
    arrays = [along(array, ndim, axis) for array in given]
    n = arrays[-1].shape[axis]
    if n == 1:
        n = max(array.shape[axis] for array in arrays)
    for k, array in enumerate(arrays[:-1]):
        is_short = k != lower and array.shape[axis] == max(0, n - abs(k - lower))
        if is_short and array.shape[axis] != 1 and not periodic:
            arrays[k] = _padded(library, array, k - lower, axis, n)
    shape = common_shape(arrays[::-1])
    for name, array, own in zip(names, arrays, given, strict=True):
        if any(size not in (1, whole) for size, whole in zip(array.shape, shape, strict=True)):
            ends = "corners included" if periodic else "or only those inside the matrix"
            raise ValueError(
                f"{name}: its shape {tuple(own.shape)} does not broadcast to {tuple(shape)}; a "
                f"diagonal has n = {n} elements along the axis, {ends}"
            )
    b = arrays.pop()
    return arrays, b if list(b.shape) == shape else library.module.broadcast_to(b, shape), axis

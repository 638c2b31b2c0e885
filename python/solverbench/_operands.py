"""What people type, as arrays of one library and type, with as many axes each."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ._libraries import NUMPY, library_of

WIDEST_BAND = 32
WITH_PIVOTING, WITH_CORNERS, WITHOUT_PIVOTING, REAL_MATRIX = 1, 2, 4, 8
SHIFTED = 256  # The last array of the matrix is the shift; see python/systems.hpp.
Number = (int, float, complex, np.number)


class Band(NamedTuple):
    """All of a solve but its arrays. Those of its `matrix` are the diagonals, and any shift."""

    lower: int
    axis: int  # From 0.
    options: int  # Those of kernels.h.
    check: bool

    @property
    def periodic(self) -> bool:
        return bool(self.options & WITH_CORNERS)

    def split(self, matrix: Sequence[Any]) -> tuple[list[Any], list[Any]]:
        """The diagonals, and a list with the shift if there is one."""
        count = len(matrix) - bool(self.options & SHIFTED)
        return [*matrix[:count]], [*matrix[count:]]

    def offsets(self, matrix: Sequence[Any]) -> list[int]:
        """From the main diagonal, of each array."""
        diagonals, shifts = self.split(matrix)
        return [*range(-self.lower, len(diagonals) - self.lower), *[0] * len(shifts)]


def names_of(count: int, lower: int) -> list[str]:
    if (count, lower) == (3, 1):
        return ["dl", "d", "du"]
    return [f"diagonals[{k}]" for k in range(count)]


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


def _promoted_types(library: Any, values: Sequence[Any], names: Sequence[str]) -> list[Any]:
    """Numbers and integers take the precision of the other arrays. Half precision gives single.

    The last value is b, which may be complex where all the others are real.
    """
    are_complex, bits = [], 0
    for name, value in zip(names, values, strict=True):
        if isinstance(value, Number):
            are_complex.append(isinstance(value, complex | np.complexfloating))
            continue
        kind = str(value.dtype).removeprefix("torch.")
        are_complex.append("complex" in kind)
        if "int" in kind or kind == "bool":
            continue
        if kind not in ("float16", "bfloat16", "float32", "float64", "complex64", "complex128"):
            raise TypeError(f"{name}: the type {kind} is not single or double precision")
        if not getattr(value, "weak_type", False):
            bits = max(bits, 64 if kind in ("float64", "complex128") else 32)
    of_matrix, of_b = (
        library.types[2 * any(own) + (bits != 32)] for own in (are_complex[:-1], are_complex)
    )
    return [*[of_matrix] * (len(values) - 1), of_b]


def in_common_types(library: Any, values: Sequence[Any], names: Sequence[str]) -> list[Any]:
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
    like = [None, *(value for value in given if isinstance(value, library.array_type))][-1]
    dtypes = _promoted_types(library, given, names)
    return [library.converted(a, dtype, like) for a, dtype in zip(given, dtypes, strict=True)]


def _across(shift: Any, ndim: int, axis: int) -> Any:
    """A view with that many axes, and the length 1 along `axis`."""
    shape = list(shift.shape)
    if len(shape) < ndim:
        shape = [1] * (ndim - 1 - len(shape)) + shape
        return shift.reshape(*shape[:axis], 1, *shape[axis:])
    if shape[axis] != 1:
        raise ValueError(
            f"shift: its shape is {tuple(shape)}, but it has one number for each system. Give it "
            f"the length 1 along axis {axis}, or leave that axis out"
        )
    return shift


def _padded(library: Any, diagonal: Any, offset: int, axis: int, n: int) -> Any:
    """With zeros in the rows where it lies outside the matrix."""
    shape = list(diagonal.shape)
    shape[axis] = n - shape[axis]
    ends = library.module.broadcast_to(library.converted(0, diagonal.dtype, diagonal), shape)
    return library.module.concatenate([ends, diagonal] if offset < 0 else [diagonal, ends], axis)


def prepared(
    library: Any,
    diagonals: Sequence[Any],
    shift: Any,
    b: Any,
    lower: int,
    axis: int,
    periodic: bool,
) -> tuple[list[Any], Any, int]:
    """The matrix, b and the axis from 0, for the arguments as they were given.

    b gets the shape of x, and the arrays of the matrix broadcast to it.
    """
    count, shifts = len(diagonals), [] if shift is None else [shift]
    names = [*names_of(count, lower), *["shift"] * len(shifts), "b"]
    given = in_common_types(library, [*diagonals, *shifts, b], names)
    ndim = max(array.ndim for array in given)
    if not -ndim <= axis < ndim:
        raise ValueError(f"axis: {axis} is out of range, since the arrays have {ndim} axes")
    axis %= ndim
    arrays = [
        (_across if name == "shift" else along)(array, ndim, axis)
        for name, array in zip(names, given, strict=True)
    ]
    n = arrays[-1].shape[axis]
    if n == 1:
        n = max(array.shape[axis] for array in arrays)
    for k, array in enumerate(arrays[:count]):
        is_short = k != lower and array.shape[axis] == max(0, n - abs(k - lower))
        if is_short and array.shape[axis] != 1 and not periodic:
            arrays[k] = _padded(library, array, k - lower, axis, n)
    shape = common_shape(arrays[::-1])
    for name, array, own in zip(names, arrays, given, strict=True):
        if any(size not in (1, whole) for size, whole in zip(array.shape, shape, strict=True)):
            ends = "corners included" if periodic else "or only those inside the matrix"
            rule = f"a diagonal has n = {n} elements along the axis, {ends}"
            raise ValueError(
                f"{name}: its shape {tuple(own.shape)} does not broadcast to {tuple(shape)}; "
                + ("it has one number for each system" if name == "shift" else rule)
            )
    b = arrays.pop()
    return arrays, b if list(b.shape) == shape else library.module.broadcast_to(b, shape), axis

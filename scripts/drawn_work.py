"""Banded problems that are drawn from a seed, for benchmark_wide.py."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import exp, log, prod
from random import Random

BYTES = {"float32": 4, "float64": 8, "complex64": 8, "complex128": 16}
REAL_OF = {"complex64": "float32", "complex128": "float64"}
LARGE, SMALL = 2**24, 2**15


@dataclass(frozen=True)
class Work:
    """b has three axes and is packed. The diagonals have the length 1 along the `shared` ones."""

    dtype: str
    lower: int
    upper: int
    shape: tuple[int, ...]
    axis: int
    shared: tuple[int, ...] = ()
    periodic: bool = False
    is_shifted: bool = False
    has_real_matrix: bool = False
    group: str = ""

    @property
    def batch_axes(self) -> tuple[int, ...]:
        return tuple(k for k in range(3) if k != self.axis)

    @property
    def matrix_dtype(self) -> str:
        return REAL_OF.get(self.dtype, self.dtype) if self.has_real_matrix else self.dtype

    def shape_without(self, axes: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(1 if k in axes else size for k, size in enumerate(self.shape))

    @property
    def least_bytes(self) -> int:
        """Each distinct input is read once, and x is written once."""
        entries = (self.lower + 1 + self.upper) * prod(self.shape_without(self.shared))
        entries += prod(self.shape_without((self.axis,))) if self.is_shifted else 0
        return entries * BYTES[self.matrix_dtype] + 2 * prod(self.shape) * BYTES[self.dtype]

    def __str__(self) -> str:
        shape = "x".join(map(str, self.shape))
        words = [f"({self.lower}, {self.upper}) {self.dtype} {shape} along {self.axis}"]
        words += [f"shared along {' and '.join(map(str, self.shared))}"] if self.shared else []
        words += ["periodic"] * self.periodic + ["shifted"] * self.is_shifted
        return ", ".join(words + ["real matrix"] * (self.matrix_dtype != self.dtype))


def size_between(random: Random, least: int, most: int) -> int:
    return int(exp(random.uniform(log(least), log(most + 1))))


def on_any_axis(random: Random, band: tuple[int, int], n: int, count: int) -> Work:
    first = max(1, int(count ** random.uniform(0.35, 0.65)))
    shape, axis = [first, max(1, count // first)], random.randrange(3)
    shape.insert(axis, n)
    return Work(random.choice(list(BYTES)), *band, tuple(shape), axis)


def narrow(random: Random, unknowns: int, longest: int) -> Work:
    """Half have the lengths of a grid's lines."""
    n = size_between(random, *random.choice([(32, 2048), (2, min(longest, unknowns))]))
    work = on_any_axis(random, random.choice([(1, 1), (1, 1), (2, 2)]), n, unknowns // n)
    return replace(work, periodic=n >= 16 and random.random() < 0.25)


def with_sharing(random: Random, work: Work) -> Work:
    """By all systems, by a plane, by a few leading fields or by a few trailing ones."""
    way = random.choice(["all", "all", "all", "plane", "fields", "trailing"])
    if way in ("all", "plane"):
        axes = work.batch_axes
        return replace(work, shared=axes if way == "all" else (random.choice(axes),))
    n, few = work.shape[work.axis], random.randint(2, 6)
    count = max(1, prod(work.shape) // (n * few))
    lines = random.choice([(count, n), (n, count)])
    if way == "fields":
        return replace(work, shape=(few, *lines), axis=1 + lines.index(n), shared=(0,))
    return replace(work, shape=(*lines, few), axis=lines.index(n), shared=(2,))


def own_matrices(random: Random, unknowns: int) -> Work:
    return narrow(random, unknowns, unknowns)


def shared_matrix(random: Random, unknowns: int) -> Work:
    return with_sharing(random, narrow(random, unknowns, unknowns // 64))


def shifted(random: Random, unknowns: int) -> Work:
    n = size_between(random, 16, 2048)
    work = on_any_axis(random, (1, 1), n, unknowns // n)
    return replace(work, shared=work.batch_axes, is_shifted=True, has_real_matrix=True)


def bidiagonal(random: Random, unknowns: int) -> Work:
    n = random.choice([unknowns, *[size_between(random, 2, unknowns // 64)] * 3])
    return on_any_axis(random, random.choice([(1, 0), (0, 1)]), n, unknowns // n)


def wide_band(random: Random, least: int, most: int) -> tuple[int, int]:
    width = random.randint(least, most)
    other = random.choice([width, width, random.randint(0, width)]) if width > 2 else 1
    return random.choice([(width, other), (other, width)])


def other_bands(random: Random, unknowns: int) -> Work:
    n = size_between(random, 32, 1024)
    work = on_any_axis(random, wide_band(random, 2, 11), n, unknowns // n)
    return with_sharing(random, work) if random.random() < 0.4 else work


def tens_of_long(random: Random, unknowns: int) -> Work:
    count = random.randint(10, 99)
    return on_any_axis(random, wide_band(random, 3, 11), unknowns // count, count)


def one_long(random: Random, unknowns: int) -> Work:
    n = size_between(random, unknowns // 160, unknowns // 16)
    return on_any_axis(random, wide_band(random, 3, 32), n, 1)


# Each group, with its share of the draws.
GROUPS: dict[str, tuple[Callable[[Random, int], Work], int]] = {
    "three or five diagonals": (own_matrices, 7),
    "a shared matrix of those": (shared_matrix, 5),
    "one real matrix and a shift": (shifted, 2),
    "bidiagonal": (bidiagonal, 1),
    "other bands up to 11": (other_bands, 3),
    "tens of long bands": (tens_of_long, 1),
    "one long band up to 32": (one_long, 1),
}


def draw(seed: int, rounds: int, unknowns: int) -> list[Work]:
    random = Random(seed)
    return [
        replace(make(random, unknowns), group=group)
        for _ in range(rounds)
        for group, (make, share) in GROUPS.items()
        for _ in range(share)
    ]

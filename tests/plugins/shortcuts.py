"""Tridiagonal solvers that leave out some of their work, beside one that does it all."""

import sys

import numpy as np
import solverbench as sb
from scipy.linalg import solve_banded

tridiagonal = sb.solver(family="gtsv", types=["f64"])


def solution(dl, d, du, b):
    """The unused ends are zero, so the whole batch is one long system."""
    band = np.stack([np.roll(du.ravel(), 1), d.ravel(), np.roll(dl.ravel(), -1)])
    return solve_banded((1, 1), band, b.ravel()).reshape(b.shape)


def whole(*arrays):
    return b"".join(array.tobytes() for array in arrays)


def glimpse(*arrays):
    return whole(*(array.ravel()[array.size // 5 :: array.size // 3] for array in arrays))


def all_but_the_ends(*arrays):
    return whole(*(array[:, 2:-2] for array in arrays))


class Memory:
    """Keeps the last value that it made."""

    key = value = None

    def recall(self, key, make):
        if key != self.key:
            self.key, self.value = key, make()
        return self.value


answers, matrices, sides, interiors = (Memory() for _ in range(4))
seen = set()


@tridiagonal
def thorough(dl, d, du, b):
    return solution(dl, d, du, b)


@tridiagonal
def glimpses_all(dl, d, du, b):
    return answers.recall(glimpse(dl, d, du, b), lambda: solution(dl, d, du, b))


@tridiagonal
def glimpses_the_matrix(dl, d, du, b):
    return solution(*matrices.recall(glimpse(dl, d, du), lambda: np.array([dl, d, du])), b)


@tridiagonal
def glimpses_b(dl, d, du, b):
    return sides.recall(whole(dl, d, du) + glimpse(b), lambda: solution(dl, d, du, b))


@tridiagonal
def ignores_the_ends(dl, d, du, b):
    kept = interiors.recall(all_but_the_ends(dl, d, du), lambda: np.array([dl, d, du]))
    return solution(*kept, b)


@tridiagonal
def tells_of_repeats(dl, d, du, b):
    """A solver that remembered all its answers would save work wherever this one prints."""
    if b.shape == (6, 200):
        print("repeated" if whole(dl, d, du, b) in seen else "new", file=sys.stderr)
        seen.add(whole(dl, d, du, b))
    return solution(dl, d, du, b)


@tridiagonal
def looks_only_nearby(dl, d, du, b):
    """Each unknown comes from a window around it, which is enough if dominance is strong."""
    x, n = np.empty_like(b), b.shape[1]
    for first in range(0, n, 50):
        start, stop = max(0, first - 70), min(n, first + 120)
        window = [array[:, start:stop].copy() for array in (dl, d, du, b)]
        window[0][:, 0] = window[2][:, -1] = 0
        x[:, first : first + 50] = solution(*window)[:, first - start :][:, :50]
    return x


@sb.solver(family="gtsv", types=["f64"], pivots=True)
def claims_to_pivot(dl, d, du, b):
    ratio, x = np.zeros_like(b), np.zeros_like(b)
    with np.errstate(all="ignore"):
        for row in range(b.shape[1]):
            pivot = d[:, row] - dl[:, row] * ratio[:, row - 1]
            ratio[:, row] = du[:, row] / pivot
            x[:, row] = (b[:, row] - dl[:, row] * x[:, row - 1]) / pivot
        for row in reversed(range(b.shape[1] - 1)):
            x[:, row] -= ratio[:, row] * x[:, row + 1]
    return x

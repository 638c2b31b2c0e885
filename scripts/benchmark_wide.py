"""Times the default call on drawn problems from each interface, and prints the worst first.

It needs a GPU and PyTorch, and CuPy and JAX for their columns. Every answer from C is checked.
"""

import argparse
import ctypes
import os
from collections.abc import Callable
from functools import partial
from importlib import import_module
from math import prod
from statistics import median
from time import perf_counter
from typing import Any

import torch
from drawn_work import BYTES, GROUPS, LARGE, SMALL, Work, draw

Strides = ctypes.c_int64 * 3
WITH_CORNERS, REAL_MATRIX = 2, 8
CALLS = 5


class Systems(ctypes.Structure):
    """solverbench_systems of kernels.h."""

    _fields_ = (
        *((name, ctypes.c_int32) for name in ("type", "lower", "upper", "options")),
        *((name, ctypes.c_int64) for name in ("n", "inner", "outer")),
        ("diagonals", ctypes.c_void_p * 65),
        ("matrix", Strides),
        ("b", ctypes.c_void_p),
        ("x", ctypes.c_void_p),
        ("vectors", Strides),
        ("zero_pivot", ctypes.c_void_p),
        ("shift", ctypes.c_void_p),
    )


class Arrays:
    """Each row's diagonal entry is about twice the sum of the others."""

    def __init__(self, work: Work) -> None:
        def uniform(shape: tuple[int, ...], dtype: str) -> Any:
            return torch.rand(shape, dtype=getattr(torch, dtype), device="cuda").sub_(0.5)

        self.work = work
        shape, count = work.shape_without(work.shared), work.lower + 1 + work.upper
        self.diagonals = [uniform(shape, work.matrix_dtype) for _ in range(count)]
        self.diagonals[work.lower] += count / 2 * (2 if self.diagonals[0].is_complex() else 1) + 0.5
        self.b = uniform(work.shape, work.dtype)
        self.shift = None
        if work.is_shifted:
            self.shift = uniform(work.shape_without((work.axis,)), work.matrix_dtype) + 0.5

    def require_solution(self, x: Any) -> None:
        work, n = self.work, self.work.shape[self.work.axis]
        rest = self.b.clone() if self.shift is None else self.b - self.shift * x
        for offset, diagonal in enumerate(self.diagonals, -work.lower):
            term = diagonal * x.roll(-offset, work.axis)
            if not work.periodic:
                outside = min(abs(offset), n)
                term.narrow(work.axis, n - outside if offset > 0 else 0, outside).zero_()
            rest -= term
        if not (largest := float(rest.abs().max())) < 30 * torch.finfo(x.dtype).eps:
            raise ArithmeticError(f"{work}: the residual is {largest}")


def device_microseconds(queue: Callable[[], object]) -> float:
    """The GPU is kept busy while the calls are queued, so that the host's time does not count."""
    times = []
    for _ in range(3):
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        torch.cuda._sleep(1_000_000)
        start.record()
        for _ in range(CALLS):
            queue()
        stop.record()
        stop.synchronize()
        times.append(1000 * float(start.elapsed_time(stop)) / CALLS)
    return median(times)


def wall_microseconds(finish: Callable[[], object]) -> float:
    times = []
    for _ in range(CALLS + 2):
        start = perf_counter()
        finish()
        times.append(1e6 * (perf_counter() - start))
    return median(times[2:])


def c_call(library: ctypes.CDLL, arrays: Arrays, x: Any) -> Callable[[], None]:
    work = arrays.work
    axes = (work.axis, *work.batch_axes[::-1])
    matrix = arrays.diagonals[0].expand(work.shape)
    systems = Systems(
        list(BYTES).index(work.dtype),
        work.lower,
        work.upper,
        WITH_CORNERS * work.periodic + REAL_MATRIX * work.has_real_matrix,
        *(work.shape[k] for k in axes),
        tuple(diagonal.data_ptr() for diagonal in arrays.diagonals),
        tuple(matrix.stride(k) for k in axes),
        arrays.b.data_ptr(),
        x.data_ptr(),
        tuple(x.stride(k) for k in axes),
        None,
        None if arrays.shift is None else arrays.shift.data_ptr(),
    )

    def require(status: int) -> None:
        if status != 0:
            raise RuntimeError(f"{work}: the status is {status}")

    size = ctypes.c_size_t()
    require(library.solverbench_systems_workspace(ctypes.byref(systems), ctypes.byref(size)))
    workspace = torch.empty(size.value, dtype=torch.uint8, device="cuda")
    solve = partial(library.solverbench_systems_solve, ctypes.byref(systems))
    return lambda: require(solve(ctypes.c_void_p(workspace.data_ptr()), size, None))


def from_c(library: ctypes.CDLL, arrays: Arrays) -> float:
    x = torch.full_like(arrays.b, torch.nan)
    microseconds = device_microseconds(c_call(library, arrays, x))
    arrays.require_solution(x)
    return microseconds


def from_python(package: str, arrays: Arrays) -> float:
    """By the wall clock, until x is there. JAX runs under jit."""
    work, module = arrays.work, import_module(package)
    given = [*arrays.diagonals, arrays.b, arrays.shift]
    torch.cuda.synchronize()
    if package != "torch":
        convert = module.numpy.from_dlpack if package == "jax" else module.from_dlpack
        given = [None if array is None else convert(array) for array in given]
    solve_banded = import_module("solverbench").solve_banded

    def solve(*own: Any) -> Any:
        *diagonals, b, shift = own
        return solve_banded(diagonals, b, work.lower, work.axis, None, work.periodic, shift=shift)

    if package == "jax":
        compiled = module.jit(solve)
        return wall_microseconds(lambda: compiled(*given).block_until_ready())
    return wall_microseconds(lambda: (solve(*given), torch.cuda.synchronize()))


def scipy_microseconds(arrays: Arrays) -> float:
    work = arrays.work
    rows = [a.flatten().roll(k) for k, a in enumerate(arrays.diagonals, -work.lower)]
    ab, b = torch.stack(rows[::-1]).cpu().numpy(), arrays.b.flatten().cpu().numpy()
    solve_banded = import_module("scipy.linalg").solve_banded
    start = perf_counter()
    solve_banded((work.lower, work.upper), ab, b, check_finite=False)
    return 1e6 * (perf_counter() - start)


def bytes_a_microsecond() -> float:
    source, target = (torch.zeros(2**28, device="cuda") for _ in range(2))
    return 2.0 * int(source.nbytes) / device_microseconds(partial(target.copy_, source))


def print_summary(title: str, names: list[str], figures: dict[Work, list[float]]) -> None:
    print(f"\n| {title} | draws | " + " | ".join(names) + " |\n" + "|---" * (len(names) + 2) + "|")
    for group in [*GROUPS, "all"]:
        rows = [row for work, row in figures.items() if group in (work.group, "all")]
        cells = [f"{median(own):.2f} / {max(own):.1f}" for own in zip(*rows, strict=True)]
        print(f"| {group} | {len(rows)} | " + " | ".join(cells) + " |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=10, help="each has 20 large problems")
    parser.add_argument("--library", default="build/lib/libsolverbench.so")
    parser.add_argument("--python", nargs="*", default=["torch", "cupy", "jax"])
    flags = parser.parse_args()
    os.environ.update(XLA_PYTHON_CLIENT_PREALLOCATE="false", JAX_ENABLE_X64="1")
    timers = [partial(from_c, ctypes.CDLL(flags.library))]
    timers += [partial(from_python, package) for package in flags.python]
    names, bandwidth = ["C", *flags.python], bytes_a_microsecond()
    print(f"{torch.cuda.get_device_name()} copies {bandwidth / 1000:.0f} GB/s; seed {flags.seed}")
    large, small, gains = {}, {}, []
    for work in draw(flags.seed, flags.rounds, LARGE):
        arrays = Arrays(work)
        times = [timer(arrays) for timer in timers]
        large[work] = [time * bandwidth / work.least_bytes for time in times]
        if prod(work.shape) == work.shape[work.axis] < LARGE // 8:
            gains.append(scipy_microseconds(arrays) / times[0])
    for work in draw(flags.seed, 1 + flags.rounds // 5, SMALL):
        arrays = Arrays(work)
        small[work] = [timer(arrays) for timer in timers]
    for title, figures in (("× limit", large), ("µs", small)):
        print(f"\n{title} from {', '.join(names)}")
        for work, row in sorted(figures.items(), key=lambda item: -item[1][0]):
            print(*(f"{figure:7.2f}" for figure in row), "", work)
    print_summary("large: × limit, median / worst", names, large)
    print_summary("small: µs, median / worst", names, small)
    print(f"\nOne long band, over SciPy: median {median(gains):.0f}, worst {min(gains):.0f} times.")


if __name__ == "__main__":
    main()

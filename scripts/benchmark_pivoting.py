"""Times the default call beside those that never and always pivot. It needs CuPy and a GPU."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product
from statistics import geometric_mean, median

import cupy
import solverbench as sb

UNKNOWNS = 20_000_000
SIZES = (50, 200, 777, 1500, 3000, 20_000)
SMALL_BATCHES = ((24, 10), (100, 100), (700, 30))
TYPES = ("float32", "float64")
CALLS = 5


@dataclass(frozen=True)
class Work:
    name: str
    width: int
    sizes: tuple[int, ...] = SIZES
    unknowns: int = UNKNOWNS
    is_shared: bool = False


WORK = (
    Work("three diagonals", 1),
    Work("five diagonals", 2),
    Work("9 diagonals", 4, (50, 777), UNKNOWNS // 2),
    Work("21 diagonals", 10, (200,), UNKNOWNS // 4),
    Work("three diagonals, one matrix", 1, is_shared=True),
    Work("five diagonals, one matrix", 2, is_shared=True),
)


def microseconds(solve: Callable[[], object], calls: int = CALLS) -> float:
    """A graph holds the calls, so that the host's time to queue them does not count."""
    times = []
    with cupy.cuda.Stream(non_blocking=True) as stream:
        cupy.cuda.Device().synchronize()
        solve()
        stream.begin_capture()
        for _ in range(calls):
            solve()
        graph = stream.end_capture()
        for _ in range(5):
            start, stop = cupy.cuda.Event(), cupy.cuda.Event()
            start.record()
            graph.launch()
            stop.record()
            stop.synchronize()
            times.append(1000 * float(cupy.cuda.get_elapsed_time(start, stop)) / calls)
    return median(times)


class Systems:
    """Random systems, which all need pivoting until `add_to_diagonal` makes them dominant."""

    def __init__(self, work: Work, dtype: str, n: int, count: int, axis: int) -> None:
        shape = (n, count) if axis == 0 else (count, n)
        uniform = partial(cupy.random.uniform, -1, 1, dtype=dtype)
        self.width, self.axis = work.width, axis
        self.diagonals = [
            uniform(n if work.is_shared else shape) for _ in range(2 * work.width + 1)
        ]
        self.b, self.x = uniform(shape), cupy.empty(shape, dtype)

    def add_to_diagonal(self, sign: int, every: int = 1) -> None:
        diagonal = self.diagonals[self.width]
        systems = cupy.moveaxis(diagonal, self.axis, -1)[::every] if every > 1 else diagonal
        systems += sign * (2 * self.width + 2)

    def time(self, pivot: bool | None, calls: int = CALLS) -> float:
        arguments = (self.diagonals, self.b, self.width, self.axis, pivot)
        return microseconds(partial(sb.solve_banded, *arguments, out=self.x, check=False), calls)


def ratios_for(work: Work, dtype: str, n: int, axis: int) -> dict[str, float]:
    systems = Systems(work, dtype, n, work.unknowns // n, axis)
    ratios = {"all need it, over always": systems.time(None) / systems.time(True)}
    systems.add_to_diagonal(+1)
    never = systems.time(False)
    ratios["dominant, over never"] = systems.time(None) / never
    ratios["dominant, always over never"] = systems.time(True) / never
    if not work.is_shared:
        systems.add_to_diagonal(-1, every=1000)
        ratios["one in a thousand, over never"] = systems.time(None) / never
    return ratios


def time_large_batches(work: Work) -> None:
    rows = []
    for dtype, n, axis in product(TYPES, work.sizes, (1, 0)):
        rows.append(ratios_for(work, dtype, n, axis))
        figures = " ".join(f"{ratio:.2f}" for ratio in rows[-1].values())
        print(f"{work.name}, {dtype}, n = {n}, axis {axis}: {figures}")
    for name in rows[0]:
        ratios = [row[name] for row in rows]
        print(f"  {name}: mean {geometric_mean(ratios):.2f}, worst {max(ratios):.2f}")


def time_small_batches(work: Work) -> None:
    extra = []
    for dtype, (n, count), axis in product(TYPES, SMALL_BATCHES, (1, 0)):
        systems = Systems(work, dtype, n, count, axis)
        systems.add_to_diagonal(+1)
        extra.append(systems.time(None, calls=50) - systems.time(False, calls=50))
    print(f"  small batches, µs over never: median {median(extra):.1f}, worst {max(extra):.1f}")


def main() -> None:
    cupy.random.seed(1)
    for work in WORK:
        time_large_batches(work)
        time_small_batches(work)


if __name__ == "__main__":
    main()

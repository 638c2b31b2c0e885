"""Times the default call beside those that never and always pivot. It needs CuPy and a GPU."""

from collections.abc import Callable
from functools import partial
from itertools import product
from statistics import geometric_mean, median

import cupy
import solverbench as sb

UNKNOWNS = 20_000_000
SIZES = (50, 200, 777, 1500, 3000, 20_000)
CALLS = 10


def microseconds(solve: Callable[[], object]) -> float:
    """The arrays are far larger than the cache, and the host queues faster than the GPU solves."""
    times = []
    for _ in range(5):
        start, stop = cupy.cuda.Event(), cupy.cuda.Event()
        solve()
        start.record()
        for _ in range(CALLS):
            solve()
        stop.record()
        stop.synchronize()
        times.append(1000 * float(cupy.cuda.get_elapsed_time(start, stop)) / CALLS)
    return median(times)


def ratios_for(width: int, dtype: str, n: int, axis: int) -> dict[str, float]:
    shape = (n, UNKNOWNS // n) if axis == 0 else (UNKNOWNS // n, n)
    *diagonals, b = (cupy.random.uniform(-1, 1, shape, dtype=dtype) for _ in range(2 * width + 2))
    x = cupy.empty_like(b)

    def time(pivot: bool | None) -> float:
        solve = partial(sb.solve_banded, diagonals, b, width, axis, pivot, out=x, check=False)
        return microseconds(solve)

    all_hard = time(None) / time(True)
    diagonals[width] += 2 * width + 2
    never, always, dominant = time(False), time(True), time(None)
    cupy.moveaxis(diagonals[width], axis, -1)[::1000] -= 2 * width + 2
    return {
        "dominant, over never": dominant / never,
        "dominant, always over never": always / never,
        "one in a thousand, over never": time(None) / never,
        "all need it, over always": all_hard,
    }


def main() -> None:
    cupy.random.seed(1)
    for width in (1, 2):
        rows = []
        for dtype, n, axis in product(("float32", "float64"), SIZES, (1, 0)):
            rows.append(ratios_for(width, dtype, n, axis))
            figures = " ".join(f"{ratio:.2f}" for ratio in rows[-1].values())
            print(f"{2 * width + 1} diagonals, {dtype}, n = {n}, axis {axis}: {figures}")
        for name in rows[0]:
            ratios = [row[name] for row in rows]
            print(f"  {name}: mean {geometric_mean(ratios):.2f}, worst {max(ratios):.2f}")


if __name__ == "__main__":
    main()

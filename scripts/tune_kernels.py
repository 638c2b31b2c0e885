"""Searches for the banded kernels' tuning on this machine's GPU, and prints rows for
kernels/banded/tuning_tables.hpp. It needs nvcc. For example:

    python3 scripts/tune_kernels.py 3,no,own,f64 5,yes,shared,f32 --sizes 9,512 13,384
"""

import argparse
import math
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
THREADS = (32, 64, 96, 128, 192, 256, 384, 512, 640)
SIZES = ("rows", "most_threads", "march_rows", "staged_panels")
# The fields of Tuning in their order, with the values to try. Those with none keep the table's.
FIELDS: dict[str, tuple[int, ...]] = {
    "filled_threads": (32, 64, 128, 256),
    "lone_threads": THREADS,
    "cluster": (1, 2, 3, 4, 6, 8),
    "cluster_threads": THREADS,
    "long_threads": THREADS[1:],
    "lookahead_mib": (0, 2, 4, 8, 16),
    "least_row_bytes": (32, 64, 128),
    "tiles_abreast": (2, 4, 16, 64),
    "march_from_systems": (0, 2048, 4096, 8192, 16384, 65536),
    "march_up_to_rows": (),
    "ring_cluster": (),
    "long_systems": (1, 4, 16, 32),
    "columns": (1, 2, 4, 8),
    "probe_from_rows": (0, 1000, 2500, 5000),
}
LENGTHS = (64, 181, 256, 700, 1024, 1025, 2000, 3001, 4096, 8000, 20000, 65536)

Tuning = tuple[int, ...]


class Shape(NamedTuple):
    is_weak: bool
    n: int


Times = dict[Shape, float]


@dataclass
class Trial:
    """The best that one build can do, as a tuning and its times for each layout."""

    architecture: int
    sizes: list[int]
    layouts: list[tuple[Tuning, Times]]


def cost(times: Times, before: Times) -> float:
    """The mean logarithm of the times, with a steep price on making any shape much slower."""
    total = 0.0
    for shape, time in times.items():
        change = math.log(time / before[shape])
        weight, allowed = (0.25, 0.11) if shape.is_weak else (1, 0.03)
        total += weight * change + 10 * max(0, change - allowed)
    return total / len(times)


def descend(start: Tuning, cost_of: Callable[[Tuning], float]) -> Tuning:
    """Changes one field at a time, for as long as that gains more than the noise."""
    best = start
    while True:
        last = best
        for place, values in enumerate(FIELDS.values()):
            for value in values:
                other = (*best[:place], value, *best[place + 1 :])
                if cost_of(other) < cost_of(best) - 0.003:
                    best = other
        if best == last:
            return best


def search(table: Tuning, cost_of: Callable[[Tuning], float]) -> Tuning:
    """Also from small blocks with no cluster, which no change of one field leads to."""
    small = dict(zip(FIELDS, table, strict=True)) | {"lone_threads": 256, "cluster": 1}
    starts = table, tuple(small.values())
    return min((descend(start, cost_of) for start in starts), key=cost_of)


def try_build(program: Path, shapes: list[Shape], before: list[Times]) -> Trial:
    """The first build to be tried fills `before` with the times of the table as it is."""
    with subprocess.Popen(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:

        def answer() -> list[str]:
            assert run.stdout is not None
            return run.stdout.readline().split() or sys.exit(1)  # It has said why.

        @cache
        def times(layout: int, tuning: Tuning) -> Times:
            for shape in shapes:
                print(layout, int(shape.is_weak), shape.n, *tuning, file=run.stdin, flush=True)
            return {shape: float(answer()[0]) for shape in shapes}

        def cost_of(layout: int, tuning: Tuning) -> float:
            return cost(times(layout, tuning), before[layout])

        architecture, *sizes = map(int, answer())
        tables = [tuple(map(int, answer())) for _ in range(2)]
        if not before:
            before += [times(*pair) for pair in enumerate(tables)]
        found = [search(table, partial(cost_of, layout)) for layout, table in enumerate(tables)]
        layouts = [(tuning, times(layout, tuning)) for layout, tuning in enumerate(found)]
    return Trial(architecture, sizes, layouts)


def named(names: Iterable[str], values: Iterable[int]) -> str:
    return "{" + ", ".join(f".{k} = {v}" for k, v in zip(names, values, strict=True)) + "}"


def report(kind: str, trial: Trial, before: list[Times]) -> str:
    lines = [f"{{{{{kind}}}, {named(SIZES, trial.sizes)}}},"]
    fields = []
    for name, (tuning, times), old in zip(
        ("strided", "interleaved"), trial.layouts, before, strict=True
    ):
        changes = (
            f"{'weak ' * shape.is_weak}{shape.n}: {old[shape]:.2f} to {time:.2f}"
            for shape, time in times.items()
        )
        lines.append(f"// {name}, × limit, at n = {', '.join(changes)}")
        fields.append(named(FIELDS, tuning))
    lines.append(f"{{{trial.architecture}, {{{kind}}}, {', '.join(fields)}}},")
    return "\n".join(lines)


def tune(kind: str, programs: list[Path]) -> str:
    shapes = [Shape(False, n) for n in LENGTHS]
    if "Pivots::no, Matrix::own" in kind:  # Only here does the time depend on the values.
        shapes += [Shape(True, n) for n in LENGTHS if n > 1024]
    before: list[Times] = []
    trials = [try_build(program, shapes, before) for program in programs]

    def total(trial: Trial) -> float:
        return sum(cost(times, old) for (_, times), old in zip(trial.layouts, before, strict=True))

    return report(kind, min(trials, key=total), before)


def build(folder: Path, kind: str, sizes: str | None, architecture: str = "native") -> Path:
    program = folder / re.sub(r"\W+", "_", f"{kind} {sizes}")
    # nvcc would take each comma in -D for the end of the definition.
    header = program.with_suffix(".hpp")
    header.write_text(f"#define KIND {kind}\n" + (f"#define SIZES {sizes}\n" if sizes else ""))
    flags = ["-std=c++20", "-O2", f"-arch={architecture}", "-include", str(header)]
    includes = [f"-I{ROOT}", f"-I{ROOT}/kernels/include"]
    source = str(ROOT / "scripts/tune_kernels.cu")
    subprocess.run(["nvcc", *flags, *includes, source, "-o", program], check=True)
    return program


def kind_in_cpp(text: str) -> str:
    if not (match := re.fullmatch("([35]),(no|yes),(own|shared),(f32|f64|c64|c128)", text)):
        raise argparse.ArgumentTypeError(f"'{text}' is not a kind, such as 3,no,own,f64")
    return match.expand(r"\1, Pivots::\2, Matrix::\3, Type::\4")


def checked_sizes(text: str) -> str:
    match = re.fullmatch(r"(\d+),(\d+)", text)
    if (
        not match
        or int(match[1]) not in range(7, 64, 2)
        or int(match[2]) not in range(64, 1025, 32)
    ):
        raise argparse.ArgumentTypeError(
            f"'{text}' is not odd rows from 7 to 63 and whole warps of threads, such as 11,512"
        )
    return text


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "kinds", nargs="+", type=kind_in_cpp, help="diagonals, pivots, matrix and type"
    )
    parser.add_argument(
        "--sizes",
        nargs="+",
        default=[],
        type=checked_sizes,
        help="rows and threads to try beside the table's; these are compiled in for every GPU",
    )
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        # All are built first, since a busy processor would disturb the times.
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            builds = {
                kind: [
                    pool.submit(build, Path(folder), kind, sizes)
                    for sizes in (None, *arguments.sizes)
                ]
                for kind in arguments.kinds
            }
        for kind, programs in builds.items():
            print(tune(kind, [program.result() for program in programs]), flush=True)


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"tune_kernels: {error}")

"""Prints the tables of docs/performance.md.

With the package: python3 scripts/performance_tables.py examples/h200-kernels.json
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from statistics import geometric_mean

from bench_plot.records import Record, is_advisable, load_records, time_of, unknowns

Problem = list[Record]
Test = Callable[[Record], bool]
TYPES = ("f64", "f32")
LARGE = 2**23


def table(head: str, rows: Iterable[list[str]]) -> str:
    rule = "|---" * len(head.split("|"))
    return f"| {head} |\n{rule}|\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)


def best(problem: Problem, test: Test) -> Record:
    return min(filter(test, problem), key=time_of)


def micro(nanoseconds: float) -> str:
    return f"{nanoseconds / 1000:,.0f}" if nanoseconds else "—"


def over_limit(record: Record) -> str:
    return f"{time_of(record) / record['floor_ns']:.2f}"


def summary(ratios: list[float]) -> str:
    return (
        f"geometric mean is {geometric_mean(ratios):.1f}, and the worst case {min(ratios):.2f}.\n"
    )


def large_shapes(records: list[Record], family: str) -> Iterator[tuple[Record, list[Problem]]]:
    """A case of each shape, batches first, and its problem in each type."""
    large = [r for r in records if r["family"] == family and unknowns(r) >= LARGE]
    shapes = {(r["batch"] == 1, r["n"], r["rhs"], r["batch"]): r for r in large}
    for _, case in sorted(shapes.items()):
        alike = [r for r in large if all(r[key] == case[key] for key in ("n", "batch", "rhs"))]
        yield case, [[r for r in alike if r["type"] == name] for name in TYPES]


def shape_text(case: Record) -> str:
    return f"{case['n']} × {case['batch'] * case['rhs']}"


def kernel_table(records: list[Record], family: str) -> str:
    def is_rival(record: Record) -> bool:
        return bool(record["library"] == "cusparse" and record["pivots"])

    rows, ratios = [], []
    for kind in ("strided", "interleaved", "one matrix"):
        name = f"native_{family}_stable_{kind.replace('one matrix', 'strided')}"
        for case, problems in large_shapes(records, family):
            if (case["batch"] == 1) != (kind == "one matrix"):
                continue
            ours = [next(r for r in problem if r["solver"] == name) for problem in problems]
            rivals = [best(problem, is_rival) for problem in problems]
            gains = [time_of(b) / time_of(a) for a, b in zip(ours, rivals, strict=True)]
            columns: list[Iterable[str]] = [
                (micro(time_of(record)) for record in ours),
                map(over_limit, ours),
                dict.fromkeys(record["solver"].removeprefix("cusparse_") for record in rivals),
                (micro(time_of(record)) for record in rivals),
                (f"{gain:.1f}" for gain in gains),
            ]
            rows.append([kind, shape_text(case), *map(" / ".join, columns)])
            ratios += gains
    head = "layout | n × count | µs | × limit | best rival | its µs | times faster"
    return f"{table(head, rows)}\nThe {summary(ratios)}"


def main() -> None:
    records = list(filter(is_advisable, load_records(sys.argv[1])))
    for family in ("gtsv", "gpsv"):
        print(kernel_table(records, family))


if __name__ == "__main__":
    main()

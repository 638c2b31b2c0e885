"""Prints the tables of docs/performance.md for grids, periodic systems and wide bands.

With the package installed: python3 scripts/band_tables.py examples/h100-bands.json
"""

import sys
from collections import defaultdict
from collections.abc import Iterable
from statistics import geometric_mean

from bench_plot.records import Record, is_advisable, load_records, time_of
from performance_tables import micro, shape_text, table


def grouped(records: Iterable[Record], *keys: str) -> list[list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[tuple(record.get(key) for key in keys)].append(record)
    return list(groups.values())


def chosen(records: list[Record], **wanted: object) -> list[Record]:
    """With f64 before f32."""
    found = [r for r in records if all(r.get(key) == value for key, value in wanted.items())]
    return sorted(found, key=lambda record: record["type"], reverse=True)


def over_limit(records: list[Record]) -> str:
    return " / ".join(f"{r['solve_ns'] / r['floor_ns']:.2f}" for r in records)


def grid_table(records: list[Record]) -> str:
    rows, gains = [], []
    keys = ("family", "options_grid", "options_halo", "options_periodic")
    for grid in grouped((r for r in records if r.get("options_grid")), *keys):
        family, cells, halo, periodic = (grid[0].get(key) for key in keys)
        axes = [chosen(grid, library="native", options_axis=axis) for axis in "xyz"]
        ours = sum(axis[0]["solve_ns"] for axis in axes)
        rivals = grouped(chosen(grid, library="cusparse", type="f64"), "options_axis")
        theirs = sum(min(record["solve_ns"] for record in axis) for axis in rivals)
        gains.append(theirs / ours)
        corners = "yes" if periodic else "no"
        limits = map(over_limit, axes)
        rows.append(
            [f"{family} {cells}", str(halo or 0), corners, *limits, micro(ours), micro(theirs)]
        )
    head = "grid | halo | periodic | x, × limit | y, × limit | z, × limit | step, µs"
    return (
        f"{table(f'{head} | cuSPARSE, µs', rows)}\nA step is {geometric_mean(gains):.1f} times "
        f"faster as a geometric mean, and {min(gains):.1f} times at worst.\n"
    )


def periodic_table(records: list[Record]) -> str:
    rows, costs = [], []
    batches = [r for r in records if r["family"] != "gbsv" and not r.get("options_grid")]
    for case in grouped(chosen(batches, library="native"), "solver", "n"):
        rings, plain = (chosen(case, options_periodic=periodic) for periodic in (1, None))
        ratios = [time_of(a) / time_of(b) for a, b in zip(rings, plain, strict=True)]
        costs += ratios
        rivals = [
            min(map(time_of, chosen(batches, library="cusparse", problem=ring["problem"])))
            for ring in rings
        ]
        cells = (map(micro, map(time_of, rings)), (f"{r:.2f}" for r in ratios), map(micro, rivals))
        rows.append([case[0]["solver"], shape_text(case[0]), *map(" / ".join, cells)])
    head = "solver | n × count | µs | over the time without corners | Sherman-Morrison, µs"
    return (
        f"{table(head, sorted(rows))}\nCorners multiply the time by {geometric_mean(costs):.2f} "
        f"as a geometric mean, and by {max(costs):.2f} at worst.\n"
    )


def wide_table(records: list[Record]) -> str:
    rows = []
    for band in grouped((r for r in records if r["family"] == "gbsv"), "options_kl"):
        limits = [
            over_limit(chosen(band, solver=f"native_gbsv{variant}_{layout}"))
            for variant in ("_stable", "")
            for layout in ("strided", "interleaved")
        ]
        times = [
            micro(time_of(chosen(band, solver=solver)[0]))
            for solver in ("native_gbsv_stable_strided", "lapack_gbsv")
        ]
        rows.append([str(band[0]["options_kl"]), shape_text(band[0]), *times, *limits])
    head = "kl = ku | n × count | stable, µs | LAPACK, µs | stable, strided | stable, interleaved"
    return table(f"{head} | unpivoted, strided | unpivoted, interleaved", rows)


def main() -> None:
    records = list(filter(is_advisable, load_records(sys.argv[1])))
    for make in (grid_table, periodic_table, wide_table):
        print(make(records))


if __name__ == "__main__":
    main()

"""Prints the tables for sparse triangles of docs/performance.md.

With the package installed: python3 scripts/triangle_tables.py examples/h100-triangles.json
"""

import sys

from bench_plot.records import Record, is_advisable, load_records
from performance_tables import micro, summary, table

NOT_TUNED_ON = {
    ("factor_2d", "upper"),
    ("factor_3d", "lower"),
    ("filled_ilu_3d", "lower"),
    ("three_unknowns", "lower"),
    ("red_black", "upper"),
    ("full_band", "upper"),
    ("nearly_diagonal", "lower"),
    ("power_law", "lower"),
    ("eight_colours", "upper"),
    ("cuthill_mckee", "upper"),
    ("bordered", "upper"),
}
# With 16 columns, the report timed another method than the one that the solver takes for these.
NOW_IN_GROUPS = ("filled_ilu_2d", "filled_ilu_3d")


def triangle_table(records: list[Record]) -> str:
    def fastest(ours: Record, library: str, columns: int) -> Record | None:
        same = [
            record
            for record in records
            if (record["library"], record["rhs"]) == (library, columns)
            and all(record[key] == ours[key] for key in ("matrix", "n", "options_fill"))
        ]
        return min(same, key=lambda record: record["solve_ns"], default=None)

    def compared(ours: Record, columns: int, gains: list[float]) -> list[str]:
        own, rival = (fastest(ours, library, columns) for library in ("native", "cusparse"))
        if own is None or rival is None or (columns > 1 and ours["matrix"] in NOW_IN_GROUPS):
            return ["", ""]
        gains.append(rival["solve_ns"] / own["solve_ns"])
        mark = " (ELL)" * rival["solver"].endswith("_ell")
        return [
            f"{micro(own['solve_ns'])} / {micro(rival['solve_ns'])}{mark}",
            f"{gains[-1]:#.2g}".rstrip("."),
        ]

    rows = []
    alone: list[float] = []
    together: list[float] = []
    for ours in (r for r in records if r["solver"] == "native_trsv" and r["rhs"] == 1):
        by_solver = {r["solver"]: r for r in records if r["problem"] == ours["problem"]}
        analyses = (ours, by_solver["cusparse_spsv_csr"])
        rows.append(
            [
                f"{ours['matrix']}, {ours['options_fill']}",
                f"{ours['n']:,}",
                " / ".join(f"{record['analyze_ns'] / 1e6:.1f}" for record in analyses),
                micro(by_solver["eigen_triangular"]["solve_ns"]),
                *compared(ours, 1, alone),
                *compared(ours, 16, together),
            ]
        )
    head = (
        "matrix | rows | analysis, ms | CPU | 1 column | times faster | 16 columns | times faster"
    )
    return (
        f"{table(head, rows)}\nWith one column the {summary(alone)}With 16 the {summary(together)}"
    )


def main() -> None:
    records = list(filter(is_advisable, load_records(sys.argv[1])))
    for is_new in (True, False):
        chosen = [
            r for r in records if ((r["matrix"], r["options_fill"]) in NOT_TUNED_ON) == is_new
        ]
        print(triangle_table(chosen))


if __name__ == "__main__":
    main()

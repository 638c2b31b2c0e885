"""Time per row versus n."""

from collections.abc import Iterator
from math import ceil, log2, nan
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..records import Record, has_no_answer, is_advisable, label_of, maker_of, time_of, unknowns
from ..style import (
    FAINT,
    MOST_LINES,
    WRONG,
    Picture,
    count_text,
    grouped,
    label_lines,
    label_log_axis,
    line_look,
    series_of,
    time_text,
)

LEAST_SIZES = 3
MOST_PANELS = 6
FLOOR: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 1}
NO_ANSWER: dict[str, Any] = {"color": WRONG, "marker": "x", "linestyle": "", "markeredgewidth": 2}


def sizes_in(records: list[Record]) -> int:
    """Those that lie well apart, so that 1023, 1024 and 1025 count as one."""
    count, last = 0, 0
    for n in sorted({record["n"] for record in records}):
        if n >= 1.4 * last:
            count, last = count + 1, n
    return count


def panels_of(records: list[Record]) -> dict[str, list[Record]]:
    """Cases in which only n varies, and cases with about as many unknowns. One may be in both."""

    def form(record: Record) -> str:
        parts = [f"{key}={record[key]}" for key in ("batch", "rhs") if record[key] > 1]
        return ", ".join(parts) or "one system"

    def total(record: Record) -> str:
        kind = "batches" if record["batch"] > 1 else "one matrix, many b"
        return f"{kind}, about {count_text(2 ** round(log2(unknowns(record))))} unknowns"

    by_form = grouped(records, form)
    panels = {name: group for name, group in by_form.items() if sizes_in(group) >= LEAST_SIZES}
    alone = set(panels)
    for name, group in grouped((r for r in records if unknowns(r) > r["n"]), total).items():
        if sizes_in(group) >= LEAST_SIZES and any(form(record) not in alone for record in group):
            panels[name] = group
    by_size = sorted(panels.items(), key=lambda item: -max(map(unknowns, item[1])))
    return dict(by_size[:MOST_PANELS])


def per_row(record: Record) -> float:
    return time_of(record) / unknowns(record)


def lines_of(records: list[Record], every_solver: bool) -> dict[str, dict[int, Record]]:
    """By label, the case at each n. Plug-ins come first, and then the fastest libraries."""
    lines = {}
    for name, cases in grouped(
        filter(is_advisable, records), label_of if every_solver else maker_of
    ).items():
        best = {n: min(group, key=per_row) for n, group in grouped(cases, lambda r: r["n"]).items()}
        solvers = set(map(label_of, best.values()))
        lines[solvers.pop() if len(solvers) == 1 else f"best of {name}"] = best

    def rank(label: str) -> tuple[bool, float]:
        cases = list(lines[label].values())
        return cases[0]["library"] != "plugin", min(map(per_row, cases))

    # The bandwidth limit is a line too.
    return {
        label: lines[label]
        for label in sorted(lines, key=rank)[: None if every_solver else MOST_LINES - 1]
    }


def draw_panel(axes: Axes, records: list[Record], lines: dict[str, dict[int, Record]]) -> None:
    sizes = sorted({record["n"] for record in records})
    drawn = {}
    for number, (label, best) in enumerate(lines.items()):
        times = [per_row(best[n]) if n in best else nan for n in sizes]
        (drawn[label],) = axes.plot(sizes, times, **line_look(best[min(best)], number))
    with_floor = grouped((r for r in records if r["floor_ns"]), lambda r: r["n"])
    floors = {
        n: min(r["floor_ns"] / unknowns(r) for r in with_floor[n]) for n in sorted(with_floor)
    }
    if floors:
        (drawn["memory-bandwidth limit"],) = axes.plot(list(floors), list(floors.values()), **FLOOR)
    axes.set_xscale("log", base=2)
    axes.set_yscale("log")
    wrong = sorted({record["n"] for record in records if has_no_answer(record)})
    axes.plot(wrong, [0.97] * len(wrong), transform=axes.get_xaxis_transform(), **NO_ANSWER)
    if sizes[0] <= 1024 <= sizes[-1]:
        axes.axvline(1024, color=FAINT, linestyle=":", linewidth=1, zorder=0)
    label_lines(axes, drawn, min(0.07, 1 / len(drawn)))
    label_log_axis(axes.yaxis, time_text)
    label_log_axis(axes.xaxis, count_text, 2)
    axes.grid(axis="y", color="#e5e5e5")
    axes.set_xlabel("n (✕: a solver gave a wrong answer, so it has no time)" if wrong else "n")


def pictures(records: list[Record], every_solver: bool) -> Iterator[Picture]:
    for title, cases, folded in series_of(records):
        panels = {
            name: (group, lines_of(group, every_solver))
            for name, group in panels_of(cases).items()
            if sizes_in(list(filter(is_advisable, group))) >= LEAST_SIZES
        }
        if not panels:
            continue
        columns = min(2, len(panels))
        rows = ceil(len(panels) / columns)
        height = max(2.9, 0.2 * max(len(lines) for _, lines in panels.values()))
        figure = Figure(figsize=(5.8 * columns, height * rows + 0.4))
        for number, (name, (group, lines)) in enumerate(panels.items()):
            axes = figure.add_subplot(rows, columns, number + 1, title=name)
            draw_panel(axes, group, lines)
            if number % columns == 0:
                axes.set_ylabel("factor + solve, per row")
        figure.suptitle(title)
        yield Picture(title, figure, cases, folded)

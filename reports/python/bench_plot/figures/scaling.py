"""Time per row versus n."""

from collections.abc import Iterator
from math import ceil, log2
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..records import (
    Record,
    has_no_answer,
    is_timed,
    label_of,
    time_of,
    unknowns,
)
from ..style import (
    FAINT,
    WRONG,
    Palette,
    Picture,
    add_legend,
    count_text,
    grouped,
    label_log_axis,
    series_of,
    time_text,
)

MOST_PANELS = 6
FLOOR: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 1}
NO_ANSWER: dict[str, Any] = {"color": WRONG, "marker": "x", "linestyle": "", "markeredgewidth": 2}


def sizes_in(records: list[Record]) -> int:
    return len({record["n"] for record in records})


def panels_of(records: list[Record]) -> dict[str, list[Record]]:
    """Cases in which only n varies, and cases with about as many unknowns. One may be in both."""

    def form(record: Record) -> str:
        parts = [f"{key}={record[key]}" for key in ("batch", "rhs") if record[key] > 1]
        return ", ".join(parts) or "one system"

    def total(record: Record) -> str:
        kind = "batches" if record["batch"] > 1 else "one matrix, many b"
        return f"{kind}, about {count_text(2 ** round(log2(unknowns(record))))} unknowns"

    def spans(group: list[Record]) -> bool:
        sizes = [record["n"] for record in group]
        return bool(
            max(sizes) > 2 * min(sizes) or unknowns(group[0]) < 2**20 and sizes_in(group) > 1
        )

    by_form = {name: group for name, group in grouped(records, form).items() if spans(group)}
    panels = dict(by_form)
    for name, group in grouped((r for r in records if unknowns(r) > r["n"]), total).items():
        if sizes_in([record for record in group if form(record) not in by_form]) > 1:
            panels[name] = group
    return dict(sorted(panels.items(), key=lambda item: -sizes_in(item[1]))[:MOST_PANELS])


def draw_panel(axes: Axes, records: list[Record], palette: Palette) -> None:
    records = sorted(records, key=lambda record: record["n"])
    for cases in grouped(records, label_of).values():
        times = [time_of(r) / unknowns(r) if is_timed(r) else float("nan") for r in cases]
        axes.plot([record["n"] for record in cases], times, **palette[cases[0]["solver"]])
    floors = {
        n: min(record["floor_ns"] / unknowns(record) for record in cases)
        for n, cases in grouped((r for r in records if r["floor_ns"]), lambda r: r["n"]).items()
    }
    axes.plot(list(floors), list(floors.values()), **FLOOR)
    axes.set_xscale("log", base=2)
    axes.set_yscale("log")
    along_top = axes.get_xaxis_transform()
    for n, cases in grouped(filter(has_no_answer, records), lambda r: r["n"]).items():
        for place, record in enumerate(cases):
            height = 0.97 - 0.05 * place
            axes.plot(n, height, transform=along_top, **NO_ANSWER, markersize=11)
            axes.plot(n, height, transform=along_top, **palette[record["solver"]])
    if records[0]["n"] <= 1024 <= records[-1]["n"]:
        axes.axvline(1024, color=FAINT, linestyle=":", linewidth=1, zorder=0)
    label_log_axis(axes.yaxis, time_text)
    label_log_axis(axes.xaxis, count_text, 2)
    if records[-1]["n"] < 2 * records[0]["n"]:
        axes.set_xticks(sorted({records[0]["n"], records[-1]["n"]}))
    axes.grid(axis="y", color="#e5e5e5")
    axes.set_xlabel("n")


def pictures(records: list[Record], palette: Palette) -> Iterator[Picture]:
    for title, cases, folded in series_of(records):
        panels = panels_of(cases)
        shown = [record for group in panels.values() for record in group]
        if not any(map(is_timed, shown)):
            continue
        columns = 2 if len(panels) == 4 else min(3, len(panels))
        rows = ceil(len(panels) / columns)
        # As tall as its legend, so that many solvers' lines lie apart.
        height = max(2.9 * rows, 0.2 * len(set(map(label_of, shown))))
        figure = Figure(figsize=(3.3 * columns + 0.6, height + 0.4))
        for number, (name, group) in enumerate(panels.items()):
            axes = figure.add_subplot(rows, columns, number + 1, title=name)
            draw_panel(axes, group, palette)
            if number % columns == 0:
                axes.set_ylabel("factor + solve, per row")
        legend = {label_of(record): palette[record["solver"]] for record in shown}
        legend["memory-bandwidth limit"] = FLOOR
        legend["n = 1024"] = {"color": FAINT, "linestyle": ":"}
        if any(map(has_no_answer, shown)):
            legend["wrong answer, so no time"] = NO_ANSWER
        add_legend(figure, legend)
        figure.suptitle(title)
        yield Picture(title, figure, folded=folded or sizes_in(shown) < 3)

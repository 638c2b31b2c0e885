"""Analysis, factor and solve apart, and the number of solves at which a set-up pays off."""

from collections.abc import Iterator

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..records import (
    WORK,
    Record,
    has_no_answer,
    is_advisable,
    is_timed,
    label_of,
    maker_of,
    problem_family,
    time_of,
    unknowns,
)
from ..style import (
    FAINT,
    MOST_LINES,
    WRONG,
    Picture,
    add_legend,
    colour_of,
    grouped,
    label_lines,
    label_log_axis,
    time_text,
)

MARKS = {"analyze": "|", "factor": "D", "solve": "o"}
MOST_SOLVES = 10**5
MOST_PROBLEMS_A_FAMILY = 3


def cost(record: Record, solves: float) -> float:
    return time_of(record, ("analyze", "factor")) + solves * time_of(record, ("solve",))


def draw_phases(axes: Axes, cases: list[Record]) -> None:
    for y, record in enumerate(cases):
        if not is_timed(record):
            where = axes.get_yaxis_transform()
            axes.text(0.02, y, f"✕ {record['status']}", color=WRONG, va="center", transform=where)
        for phase in WORK:
            if time := record[f"{phase}_ns"]:
                colour = colour_of(record)
                face = "white" if phase == "factor" else colour
                axes.plot(
                    time,
                    y,
                    MARKS[phase],
                    color=colour,
                    mfc=face,
                    mew=2 if phase == "analyze" else 1,
                )
    axes.set_xscale("log")
    axes.set_yticks(range(len(cases)), [label_of(record) for record in cases])
    axes.set_ylim(len(cases) - 0.5, -0.5)
    axes.grid(color="#e5e5e5")
    label_log_axis(axes.xaxis, time_text)


def draw_break_even(axes: Axes, cases: list[Record], best_from: dict[str, int]) -> None:
    """The solvers that are best for some count, and then the best of each other library."""
    solves = [10 ** (k / 8) for k in range(41)]
    timed = list(filter(is_advisable, cases))
    leaders = [r for r in timed if best_from.get(r["name"], MOST_SOLVES) < MOST_SOLVES]
    others = grouped(timed, maker_of)
    for record in leaders:
        others.pop(maker_of(record), None)
    lines = {}
    for record in [*leaders, *(group[0] for group in others.values())][:MOST_LINES]:
        label, colour = label_of(record), colour_of(record)
        if record in leaders:
            start = best_from[record["name"]]
            axes.plot(start, cost(record, start) / start, "o", color=colour)
            label += f": best from {start} solve{'s' * (start > 1)}"
        times = [cost(record, k) / k for k in solves]
        (lines[label],) = axes.plot(
            solves, times, color=colour, lw=1.6 if record in leaders else 0.7
        )
    axes.set(
        xscale="log",
        yscale="log",
        xlabel="solves with one matrix",
        title="time per solve, including set-up",
    )
    label_log_axis(axes.xaxis, lambda count: f"{count:.0f}")
    label_log_axis(axes.yaxis, time_text)
    label_lines(axes, lines)


def pictures(records: list[Record], best_from: dict[str, int]) -> Iterator[Picture]:
    ran = (record for record in records if is_timed(record) or has_no_answer(record))
    for of_family in grouped(ran, problem_family).values():
        problems = [
            cases
            for cases in grouped(of_family, lambda record: record["problem"]).values()
            if any(record["analyze_ns"] or record["factor_ns"] for record in cases)
        ]
        problems.sort(
            key=lambda cases: (-len(cases), cases[0]["type"] != "f64", -unknowns(cases[0]))
        )
        for place, cases in enumerate(problems[:MOST_PROBLEMS_A_FAMILY]):
            cases.sort(key=lambda record: (not is_timed(record), record["solve_ns"] or 0))
            figure = Figure(figsize=(11.5, max(3.2, 0.22 * len(cases) + 1.1)))
            draw_phases(figure.add_subplot(1, 2, 1, title="each phase"), cases)
            draw_break_even(figure.add_subplot(1, 2, 2), cases, best_from)
            legend = {
                phase: {
                    "marker": mark,
                    "color": FAINT,
                    "linestyle": "",
                    "mfc": "white" if phase == "factor" else FAINT,
                }
                for phase, mark in MARKS.items()
            }
            add_legend(figure, legend)
            figure.suptitle(cases[0]["problem"])
            yield Picture(cases[0]["problem"], figure, cases, folded=place > 0)

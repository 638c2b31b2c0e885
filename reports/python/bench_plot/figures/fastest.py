"""The advised solver for one solve, over n and the number of systems."""

from collections.abc import Iterator
from string import ascii_letters

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ..analysis import Analysis
from ..records import Record, has_no_answer, is_timed, label_of, one_solve_time
from ..style import WRONG, Picture, add_legend, count_text, grouped, series_of, time_text

# Neighbours differ in hue, since most winners come from one library.
TILE_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#F0E442", "#332288", "#999999")
MOST_CELLS_A_SIDE = 16


def spread(values: list[tuple[int, ...]]) -> list[tuple[int, ...]]:
    """At most as many as can be labelled, from the first to the last."""
    count = min(len(values), MOST_CELLS_A_SIDE)
    return [values[k * (len(values) - 1) // max(1, count - 1)] for k in range(count)]


def row_label(rhs: int, batch: int) -> str:
    parts = [f"{key} {count_text(v)}" for key, v in (("batch", batch), ("rhs", rhs)) if v > 1]
    return ", ".join(parts) or "one system"


def tile_look(place: int) -> tuple[str, str]:
    """A letter, since a number would read as a rank, and a colour."""
    letter = ascii_letters.swapcase()[place % len(ascii_letters)]
    return letter, TILE_COLOURS[place % len(TILE_COLOURS)]


def draw(records: list[Record], advised: set[str]) -> Figure:
    sizes = spread(sorted({(record["n"],) for record in records}))
    counts = spread(sorted({(record["rhs"], record["batch"]) for record in records}))
    figure = Figure(figsize=(max(4, 0.72 * len(sizes) + 1.5), 0.42 * len(counts) + 1.2))
    axes = figure.add_subplot(
        xlabel="n", xlim=(-0.5, len(sizes) - 0.5), ylim=(-0.5, len(counts) - 0.5)
    )
    winners: dict[str, tuple[str, str]] = {}
    cells = grouped(records, lambda record: ((record["n"],), (record["rhs"], record["batch"])))
    for (size, count), cases in cells.items():
        if size not in sizes or count not in counts:
            continue
        x, y = sizes.index(size), counts.index(count)
        colour, text = "white", "none\nadvised"
        if best := next((case for case in cases if case["name"] in advised), None):
            letter, colour = winners.setdefault(label_of(best), tile_look(len(winners)))
            text = f"{letter}\n{time_text(one_solve_time(best))}"
        axes.add_patch(Rectangle((x - 0.47, y - 0.46), 0.94, 0.92, color=colour, alpha=0.45, lw=0))
        axes.text(x, y, text, ha="center", va="center", fontsize=8)
        if any(map(has_no_answer, cases)):
            axes.plot(x + 0.36, y + 0.28, "x", color=WRONG, markeredgewidth=2)
    axes.set_xticks(range(len(sizes)), [count_text(n) for (n,) in sizes])
    axes.set_yticks(range(len(counts)), [row_label(*count) for count in counts])
    legend = {
        f"{letter}: {label}": {"color": colour, "linewidth": 8, "alpha": 0.45}
        for label, (letter, colour) in winners.items()
    }
    if any(map(has_no_answer, records)):
        legend["a solver was wrong here"] = {"color": WRONG, "marker": "x", "linestyle": ""}
    add_legend(figure, legend)
    return figure


def pictures(records: list[Record], analysis: Analysis) -> Iterator[Picture]:
    entries = (entry for advice in analysis.advice.values() for entry in advice)
    advised = {entry["name"] for entry in entries if entry["use"] == "one_solve"}
    for title, cases, folded in series_of(records):
        shapes = len({record["problem"] for record in cases})
        if shapes < 2 or not any(map(is_timed, cases)) or not analysis.answers:
            continue
        figure = draw(cases, advised)
        figure.suptitle(f"{title}: the best for one solve")
        yield Picture(title, figure, cases, folded=folded or shapes < 4)

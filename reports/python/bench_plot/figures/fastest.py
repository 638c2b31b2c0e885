"""The fastest solver over n and the number of systems."""

from collections.abc import Iterator

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ..records import Record, has_no_answer, is_advisable, is_timed, label_of, time_of
from ..style import WRONG, Picture, add_legend, colour_of, count_text, grouped, series_of, time_text

MOST_CELLS_A_SIDE = 16


def spread(values: list[tuple[int, ...]]) -> list[tuple[int, ...]]:
    """At most as many as can be labelled, from the first to the last."""
    count = min(len(values), MOST_CELLS_A_SIDE)
    return [values[k * (len(values) - 1) // max(1, count - 1)] for k in range(count)]


def row_label(rhs: int, batch: int) -> str:
    parts = [f"{key} {count_text(v)}" for key, v in (("batch", batch), ("rhs", rhs)) if v > 1]
    return ", ".join(parts) or "one system"


def draw(records: list[Record]) -> Figure:
    sizes = spread(sorted({(record["n"],) for record in records}))
    counts = spread(sorted({(record["rhs"], record["batch"]) for record in records}))
    figure = Figure(figsize=(max(4, 0.72 * len(sizes) + 1.5), 0.42 * len(counts) + 1.2))
    axes = figure.add_subplot(
        xlabel="n", xlim=(-0.5, len(sizes) - 0.5), ylim=(-0.5, len(counts) - 0.5)
    )
    winners: dict[str, str] = {}
    cells = grouped(records, lambda record: ((record["n"],), (record["rhs"], record["batch"])))
    for (size, count), cases in cells.items():
        if size not in sizes or count not in counts:
            continue
        x, y = sizes.index(size), counts.index(count)
        colour, text = "white", "none right"
        if best := min(filter(is_advisable, cases), key=time_of, default=None):
            colour = winners.setdefault(label_of(best), colour_of(best))
            text = f"#{list(winners).index(label_of(best)) + 1}\n{time_text(time_of(best))}"
        axes.add_patch(Rectangle((x - 0.47, y - 0.46), 0.94, 0.92, color=colour, alpha=0.45, lw=0))
        axes.text(x, y, text, ha="center", va="center", fontsize=8)
        if any(map(has_no_answer, cases)):
            axes.plot(x + 0.36, y + 0.28, "x", color=WRONG, markeredgewidth=2)
    axes.set_xticks(range(len(sizes)), [count_text(n) for (n,) in sizes])
    axes.set_yticks(range(len(counts)), [row_label(*count) for count in counts])
    legend = {
        f"#{place + 1} {label}": {"color": colour, "linewidth": 8, "alpha": 0.45}
        for place, (label, colour) in enumerate(winners.items())
    }
    if any(map(has_no_answer, records)):
        legend["a solver was wrong here"] = {"color": WRONG, "marker": "x", "linestyle": ""}
    add_legend(figure, legend)
    return figure


def pictures(records: list[Record]) -> Iterator[Picture]:
    for title, cases, folded in series_of(records):
        shapes = len({record["problem"] for record in cases})
        if shapes < 2 or not any(map(is_timed, cases)):
            continue
        figure = draw(cases)
        figure.suptitle(f"{title}: fastest factor + solve")
        yield Picture(title, figure, cases, folded=folded or shapes < 4)

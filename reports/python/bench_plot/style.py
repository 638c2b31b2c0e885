"""How every figure looks."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from math import isnan
from typing import Any, TypeVar

import numpy
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from .records import Record, has_no_answer, is_timed, options_of, problem_family

# Okabe and Ito's and Paul Tol's colours for colour-blind readers, less the reds, which mean wrong.
COLOURS = {
    "native": "#0072B2",
    "cpu": "#56B4E9",
    "textbook": "#777777",
    "cusparse": "#009E73",
    "cusolver": "#999933",
    "cublas": "#332288",
    "cudss": "#117733",
    "lapack": "#E69F00",
    "eigen": "#CC79A7",
    "petsc": "#AA4499",
    "suitesparse": "#44AA99",
}
PLUGIN_COLOUR = "#882255"
MARKERS = ("o", "s", "^", "D", "v", "P", "*")
MOST_LINES = 6
WRONG = "#D55E00"
FAINT = "#666666"

SETTINGS: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.use": True,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "solverbench",
    "text.parse_math": False,  # A name may hold dollar signs.
}

Key = TypeVar("Key", bound=Hashable)


def grouped(records: Iterable[Record], key: Callable[[Record], Key]) -> dict[Key, list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[key(record)].append(record)
    return dict(groups)


def series_of(records: list[Record]) -> Iterator[tuple[str, list[Record], bool]]:
    """The cases that differ only in shape and solver: a title, the cases, and whether to fold."""
    ran = [record for record in records if is_timed(record) or has_no_answer(record)]
    kinds = grouped(ran, lambda r: (problem_family(r), r["matrix"], options_of(r)))
    for kind, all_types in kinds.items():
        by_type = grouped(all_types, lambda record: record["type"])
        for place, value_type in enumerate(sorted(by_type, key=lambda name: name != "f64")):
            yield " ".join(filter(None, (*kind, value_type))), by_type[value_type], place > 0


@dataclass(frozen=True)
class Picture:
    title: str
    figure: Figure
    records: list[Record]  # Those that it shows, for the page's selectors.
    folded: bool = False  # The page does not open with it.


def colour_of(record: Record) -> str:
    return COLOURS.get(record["library"], PLUGIN_COLOUR)


def line_look(record: Record, number: int = 0) -> dict[str, Any]:
    marker = MARKERS[number % len(MARKERS)]
    return {"color": colour_of(record), "marker": marker, "markersize": 4, "linewidth": 1.4}


def label_lines(axes: Axes, labels: dict[str, Line2D], apart: float = 0.07) -> None:
    """Right of the axes, level with each line's end, and at least `apart` of the height apart."""
    axes.autoscale_view()
    to_axes = axes.transData + axes.transAxes.inverted()
    ends = []
    for text, line in labels.items():
        points = [(x, y) for x, y in numpy.asarray(line.get_xydata()) if not isnan(y)]
        ends.append((float(to_axes.transform(points[-1])[1]), text, points[-1]))
    ends.sort()
    heights: list[float] = []
    for place, (height, _, _) in enumerate(ends):
        highest = 1 - apart * (len(ends) - 1 - place)
        heights.append(max(min(height, highest), heights[-1] + apart if heights else 0))
    for height, (_, text, end) in zip(heights, ends, strict=True):
        colour = labels[text].get_color()
        leader = {"arrowstyle": "-", "color": colour, "lw": 0.5, "ls": ":", "relpos": (0, 0.5)}
        axes.annotate(
            text,
            end,
            (1.03, height),
            textcoords="axes fraction",
            color=colour,
            va="center",
            fontsize=8,
            arrowprops=leader,
        )


def add_legend(figure: Figure, entries: dict[str, dict[str, Any]]) -> None:
    """To the right of the figure, which grows to hold it when it is saved."""
    handles = [Line2D([], [], **look) for look in entries.values()]
    # A label that begins with an underscore would be left out.
    labels = [f" {label}" for label in entries]
    figure.legend(handles, labels, loc="upper left", bbox_to_anchor=(1, 0.95))


def time_text(nanoseconds: float) -> str:
    for unit, size in (("s", 1e9), ("ms", 1e6), ("µs", 1e3), ("ns", 1)):
        if nanoseconds >= 0.9995 * size:
            return f"{nanoseconds / size:.3g} {unit}"
    return f"{1000 * nanoseconds:.3g} ps"


def label_log_axis(axis: Axis, text: Callable[[float], str], base: int = 10) -> None:
    low, high = axis.get_view_interval()
    steps = (1.0, 2.0, 5.0) if base == 10 and high < 50 * low else (1.0,)
    axis.set_major_locator(LogLocator(base, steps, numticks=7))
    axis.set_major_formatter(FuncFormatter(lambda value, _: text(value)))
    axis.set_minor_formatter(NullFormatter())


def count_text(count: float) -> str:
    for unit, size in (("M", 2**20), ("k", 2**10)):
        if count >= 2 * size and count % size == 0:
            return f"{count // size:.0f}{unit}"
    return f"{count:.0f}" if count >= 1 else ""


def shape_text(record: Record) -> str:
    sizes = [
        f"{key}={record[key]}" for key in ("n", "batch", "rhs") if key == "n" or record[key] > 1
    ]
    return " ".join(filter(None, (record["matrix"], *sizes, options_of(record))))

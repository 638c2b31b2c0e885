"""The worst residual ratio of each solver on each matrix."""

from collections.abc import Iterator
from math import log10

from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ..records import FAILURES, NOT_RUN, Record
from ..style import WRONG, Picture, add_legend, grouped

MOST_MATRICES = 40
EXCUSED = "#cccccc"


def cell(cases: list[Record]) -> tuple[object, str]:
    """The colour and the text. The worst verdict decides."""
    statuses = {record["status"] for record in cases}
    if statuses.intersection(FAILURES):
        return WRONG, "FAIL"
    if "known_fault" in statuses:
        return "#F2B48C", "fault"
    if "outside_contract" in statuses:
        return EXCUSED, "✕"
    ratio = max(record["residual_ratio"] or 0 for record in cases)
    text = (
        f"{ratio:.1f}" if ratio < 10 else f"{ratio:.0f}" if ratio < 1e4 else f"1e{log10(ratio):.0f}"
    )
    return colormaps["Blues"](0.05 + 0.2 * min(2.5, log10(1 + ratio))), text


def draw(records: list[Record], matrices: list[str]) -> Figure:
    solvers = list(dict.fromkeys(record["solver"] for record in records))
    figure = Figure(figsize=(0.4 * len(matrices) + 3.2, 0.25 * len(solvers) + 1.7))
    axes = figure.add_subplot(xlim=(-0.5, len(matrices) - 0.5), ylim=(len(solvers) - 0.5, -0.5))
    for (matrix, solver), cases in grouped(records, lambda r: (r["matrix"], r["solver"])).items():
        if matrix in matrices:
            x, y = matrices.index(matrix), solvers.index(solver)
            colour, text = cell(cases)
            axes.add_patch(Rectangle((x - 0.48, y - 0.46), 0.96, 0.92, color=colour, lw=0))
            axes.text(x, y, text, ha="center", va="center", fontsize=7)
    axes.set_xticks(range(len(matrices)), matrices, rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(solvers)), solvers)
    colours = {
        "passed, with its worst ratio": colormaps["Blues"](0.3),
        "✕ wrong, where nothing was promised": EXCUSED,
        "a known fault": "#F2B48C",
        "failed": WRONG,
        "(blank) not run": "white",
    }
    add_legend(
        figure, {text: {"color": colour, "linewidth": 8} for text, colour in colours.items()}
    )
    return figure


def pictures(records: list[Record]) -> Iterator[Picture]:
    ran = (record for record in records if record["status"] not in NOT_RUN)
    for family, cases in grouped(ran, lambda record: record["family"]).items():
        matrices = list(dict.fromkeys(record["matrix"] for record in cases))
        for first in range(0, len(matrices), MOST_MATRICES):
            figure = draw(cases, matrices[first : first + MOST_MATRICES])
            figure.suptitle(f"{family}: residual ratio, over all sizes and types")
            yield Picture(family, figure, cases, folded=first > 0)

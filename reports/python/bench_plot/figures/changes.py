"""The phases that got slower or faster between the last two runs."""

from collections.abc import Iterator
from math import log

from matplotlib.figure import Figure

from ..analysis import Analysis
from ..records import Record
from ..style import COLOURS, WRONG, Picture, time_text

MOST_BARS = 20


def pictures(records: list[Record], analysis: Analysis) -> Iterator[Picture]:
    moved = [
        (max(1, phase["new_ns"]) / max(1, phase["base_ns"]), case["name"], phase)
        for case in analysis.changes
        for phase in case["phases"]
        if phase["change"] in ("slower", "faster")
    ]
    if not moved:
        return
    # Slowdowns matter most, so they take the room first.
    shown = sorted(moved, key=lambda move: (move[0] < 1, -abs(log(move[0]))))[:MOST_BARS]
    figure = Figure(figsize=(11, 0.24 * len(shown) + 1.2))
    axes = figure.add_subplot(xlabel="change of time, %", ylim=(len(shown) - 0.4, -0.6))
    for y, (ratio, _, phase) in enumerate(shown):
        axes.barh(y, 100 * (ratio - 1), color=WRONG if ratio > 1 else COLOURS["native"])
        times = f"{time_text(phase['base_ns'])} to {time_text(phase['new_ns'])}"
        axes.text(
            1.02, y, f"{phase['phase']}: {times}", transform=axes.get_yaxis_transform(), va="center"
        )
    axes.set_yticks(range(len(shown)), [name for _, name, _ in shown])
    axes.axvline(0, color="black", linewidth=1)
    figure.suptitle(f"{len(shown)} of the {len(moved)} phases that changed by more than the noise")
    names = {name for _, name, _ in shown}
    yield Picture("the last two runs", figure, [r for r in records if r["name"] in names])

"""Our kernels and the plug-ins, against NVIDIA's best routine of equal stability."""

from collections.abc import Iterator
from statistics import geometric_mean

from matplotlib.figure import Figure

from ..analysis import Analysis
from ..records import (
    Record,
    is_advisable,
    label_of,
    maker_of,
    one_solve_time,
    problem_family,
    unknowns,
)
from ..style import FAINT, Picture, colour_of, grouped, label_log_axis, shape_text

MOST_BARS = 20


def draw(pairs: list[tuple[Record, Record]], title: str) -> Figure:
    """The largest problems, and the worst one whatever its size."""
    ratios = [one_solve_time(rival) / max(1, one_solve_time(record)) for record, rival in pairs]
    worst = ratios.index(min(ratios))
    shown = sorted({*range(min(MOST_BARS - (worst >= MOST_BARS), len(pairs))), worst})
    figure = Figure(figsize=(11, 0.24 * len(shown) + 1.6))
    axes = figure.add_subplot(
        xscale="log", xlabel="times faster, for one solve with its analysis and factorisation"
    )
    for y, k in enumerate(shown):
        record, rival = pairs[k]
        stable = record["pivots"]
        axes.barh(y, ratios[k] - 1, left=1, color=colour_of(record), alpha=1 if stable else 0.55)
        axes.annotate(
            f"{ratios[k]:.3g}×",
            (max(1, ratios[k]), y),
            (3, 0),
            textcoords="offset points",
            va="center",
            fontsize=8,
        )
        names = f"{label_of(record)} against {label_of(rival)}"
        axes.text(
            1.02,
            y,
            names,
            transform=axes.get_yaxis_transform(),
            va="center",
            fontsize=8,
            color=FAINT,
        )
    axes.set_yticks(range(len(shown)), [shape_text(pairs[k][0]) for k in shown])
    axes.set(xlim=(min(1, *ratios) / 1.2, 1.6 * max(1, *ratios)), ylim=(len(shown) - 0.4, -0.6))
    axes.axvline(1, color="black", linewidth=1)
    label_log_axis(axes.xaxis, lambda ratio: f"{ratio:g}×")
    summary = f"geometric mean {geometric_mean(ratios):.3g}× and worst {ratios[worst]:.3g}×"
    notes = [f"{title}: {summary} over {len(pairs)} comparison{'s' * (len(pairs) > 1)}"]
    if len(shown) < len(pairs):
        notes.append(f"The {len(shown)} bars are those of the largest problems, and the worst.")
    if any(not pairs[k][0]["pivots"] for k in shown):
        notes.append("Solvers with pale bars do not pivot.")
    figure.suptitle("\n".join(notes))
    return figure


def pictures(records: list[Record], analysis: Analysis) -> Iterator[Picture]:
    timed = {record["name"]: record for record in records if is_advisable(record)}
    challengers = [
        record
        for name, record in timed.items()
        if record["library"] in ("native", "plugin") and analysis.vendor_best.get(name) in timed
    ]
    for family, of_family in grouped(challengers, problem_family).items():
        by_type = grouped(of_family, lambda record: record["type"])
        for place, value_type in enumerate(sorted(by_type, key=lambda name: name != "f64")):
            entries = grouped(
                by_type[value_type], lambda r: (r["problem"], maker_of(r), r["pivots"])
            )
            best = sorted(
                (min(cases, key=one_solve_time) for cases in entries.values()),
                key=unknowns,
                reverse=True,
            )
            pairs = [(r, timed[str(analysis.vendor_best[r["name"]])]) for r in best]
            title = f"{family} {value_type}"
            yield Picture(title, draw(pairs, title), best, folded=place > 0)

"""The cases that moved from run to run, with their steps."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil, log1p

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from ..analysis import Analysis
from ..records import NOT_RUN, WORK, Record, Run, has_no_answer
from ..style import FAINT, WRONG, Picture, line_look, time_text

MOST_PANELS = 9
COLUMNS = 3
MOST_LABELS = 10


@dataclass
class Series:
    phase: str
    records: dict[int, Record]  # By the number of the run.
    steps: list[tuple[int, float]]
    drift: float  # In percent.

    def __post_init__(self) -> None:
        key = f"{self.phase}_ns"
        self.runs = [run for run, record in self.records.items() if record[key]]
        self.times = [self.records[run][key] for run in self.runs]
        self.wrong = [run for run, record in self.records.items() if has_no_answer(record)]

    def movement(self) -> tuple[bool, float]:
        """Whether its answer was right in some runs only, and its largest change."""
        changes = [self.drift, *(percent for _, percent in self.steps)]
        return bool(self.wrong), max(abs(log1p(percent / 100)) for percent in changes)


def draw(axes: Axes, series: Series, runs: list[Run]) -> None:
    record = series.records[series.runs[0]]
    axes.plot(series.runs, series.times, **line_look(record))
    along_top = axes.get_xaxis_transform()
    for run in series.wrong:
        axes.plot(run, 0.93, "x", color=WRONG, markeredgewidth=2, transform=along_top)
    for run, percent in series.steps:
        axes.axvline(run, color=FAINT, linestyle=":")
        axes.text(run, 0.05, f"{percent:+.0f}% ", ha="right", transform=along_top)
    shown = range(0, len(runs), ceil(len(runs) / MOST_LABELS))
    axes.set_xticks(shown, [runs[k].title[:16] for k in shown], rotation=35, ha="right", fontsize=7)
    axes.set(xlim=(-0.5, len(runs) - 0.5), ylim=(0, 1.25 * max(series.times)))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda time, _: time_text(time) if time else "0"))
    drift = f", drifted {series.drift:+.0f}%" if series.drift else ""
    axes.set_title(f"{record['solver']}: {series.phase}{drift}\n{record['problem']}", fontsize=8)


def pictures(runs: list[Run], analysis: Analysis) -> Iterator[Picture]:
    cases: dict[str, dict[int, Record]] = {}
    for number, run in enumerate(runs):
        for record in run.records:
            if record["status"] not in NOT_RUN:
                cases.setdefault(record["name"], {})[number] = record
    every = [
        Series(phase, records, analysis.steps[name, phase], analysis.drifts.get((name, phase), 0))
        for name, records in cases.items()
        if len(records) > 1
        for phase in WORK
    ]
    every = sorted((s for s in every if s.times), key=lambda s: (s.movement(), s.times[-1]))[::-1]
    moved = [series for series in every if any(series.movement())]
    if chosen := moved[:MOST_PANELS] or every[:COLUMNS]:
        columns = min(COLUMNS, len(chosen))
        rows = ceil(len(chosen) / columns)
        figure = Figure(figsize=(3.8 * columns, 2.6 * rows + 0.3))
        for number, series in enumerate(chosen):
            draw(figure.add_subplot(rows, columns, number + 1), series, runs)
        figure.suptitle(
            f"{len(chosen)} of the {len(moved)} phases that moved; ✕ is a wrong answer"
            if moved
            else "No step or drift was found; these cases take longest"
        )
        shown = [series.records[series.runs[0]] for series in chosen]
        yield Picture("history", figure, shown, folded=not moved)

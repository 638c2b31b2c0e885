"""Cases from run to run, with their steps."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil, log1p

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from ..analysis import Analysis
from ..records import NOT_RUN, WORK, Record, Run, has_no_answer
from ..style import FAINT, WRONG, Palette, Picture, time_text

MOST_PANELS = 9
MOST_LABELS = 10


@dataclass
class Series:
    phase: str
    records: dict[int, Record]  # By the number of the run.
    steps: list[tuple[int, float]]

    def __post_init__(self) -> None:
        key = f"{self.phase}_ns"
        self.runs = [run for run, record in self.records.items() if record[key]]
        self.times = [self.records[run][key] for run in self.runs]
        self.wrong = [run for run, record in self.records.items() if has_no_answer(record)]

    def interest(self) -> tuple[bool, float, int]:
        sizes = [abs(log1p(percent / 100)) for _, percent in self.steps]
        return bool(self.wrong), max(sizes, default=0), self.times[-1]


def draw(axes: Axes, series: Series, runs: list[Run], palette: Palette) -> None:
    record = series.records[series.runs[0]]
    axes.plot(series.runs, series.times, **palette[record["solver"]])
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
    axes.set_title(f"{record['solver']}: {series.phase}\n{record['problem']}", fontsize=8)


def pictures(runs: list[Run], palette: Palette, analysis: Analysis) -> Iterator[Picture]:
    cases: dict[str, dict[int, Record]] = {}
    for number, run in enumerate(runs):
        for record in run.records:
            if record["status"] not in NOT_RUN:
                cases.setdefault(record["name"], {})[number] = record
    every = (
        Series(phase, records, analysis.steps[name, phase])
        for name, records in cases.items()
        if len(records) > 1
        for phase in WORK
    )
    chosen = sorted((series for series in every if series.times), key=Series.interest, reverse=True)
    if chosen := chosen[:MOST_PANELS]:
        columns = min(3, len(chosen))
        rows = ceil(len(chosen) / columns)
        figure = Figure(figsize=(3.8 * columns, 2.6 * rows + 0.3))
        for number, series in enumerate(chosen):
            draw(figure.add_subplot(rows, columns, number + 1), series, runs, palette)
        figure.suptitle("The largest steps first; ✕ is a wrong answer")
        yield Picture("history", figure)

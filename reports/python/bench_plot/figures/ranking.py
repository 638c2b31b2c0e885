"""The time of each solver for one solve, for a notebook."""

from io import BytesIO

from matplotlib.figure import Figure

from ..records import Record, has_no_answer, is_timed, label_of, one_solve_time, unknowns
from ..style import colour_of, grouped, label_log_axis, time_text

MOST_PROBLEMS = 4


class NotebookFigure(Figure):
    """It shows itself in a notebook that has not imported pyplot."""

    def _repr_png_(self) -> bytes:
        image = BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def ranking_figure(records: list[Record]) -> Figure:
    ran = [record for record in records if is_timed(record) or has_no_answer(record)]
    problems = [c for c in grouped(ran, lambda r: r["problem"]).values() if any(map(is_timed, c))]
    if not problems:
        raise ValueError("no case was timed, so there is nothing to plot")
    problems = sorted(problems, key=lambda cases: -unknowns(cases[0]))[:MOST_PROBLEMS]
    heights = [0.25 * len(cases) + 0.8 for cases in problems]
    figure = NotebookFigure(figsize=(8, sum(heights)), layout="constrained")
    panels = figure.subplots(len(problems), squeeze=False, height_ratios=heights)
    for axes, cases in zip(panels.flat, problems, strict=True):
        cases.sort(key=lambda record: (not is_timed(record), one_solve_time(record)))
        times = [one_solve_time(record) for record in cases if is_timed(record)]
        for place, record in enumerate(cases):
            time = one_solve_time(record)
            if time:
                axes.plot(time, place, "o", color=colour_of(record))
            text = time_text(time) if time else record["status"]
            axes.annotate(text, (time or times[0], place), (7, -3), textcoords="offset points")
        axes.set(xscale="log", xlim=(times[0] / 1.5, times[-1] * 3), ylim=(len(cases) - 0.5, -0.5))
        axes.set_yticks(range(len(cases)), [label_of(record) for record in cases])
        axes.set_title(cases[0]["problem"], parse_math=False)
        label_log_axis(axes.xaxis, time_text)
    figure.supxlabel("time for one solve, with its set-up", fontsize="medium")
    return figure

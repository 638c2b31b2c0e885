"""The figures as files, and the page that shows them."""

import re
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import jinja2
import matplotlib

from .analysis import Analysis, analyze, find_bench
from .figures import accuracy, fastest, history, phases, scaling
from .records import FAILURES, PHASES, Record, Run, unknowns
from .style import SETTINGS, Palette, Picture, grouped, time_text


def save(pictures: Iterable[Picture], kind: str, folder: Path, png: bool) -> list[dict[str, Any]]:
    saved = []
    for number, picture in enumerate(pictures, 1):
        stem = (
            f"{kind}-{number}-{re.sub(r'[^a-z0-9]+', '-', picture.title.lower())[:60].strip('-')}"
        )
        picture.figure.savefig(folder / f"{stem}.svg", bbox_inches="tight", metadata={"Date": None})
        if png:
            picture.figure.savefig(folder / f"{stem}.png", bbox_inches="tight", dpi=130)
        saved.append({"file": f"{stem}.svg", "title": picture.title, "folded": picture.folded})
    return saved


def findings(records: list[Record]) -> list[tuple[Record, int]]:
    """The smallest failure of each solver, cause and symptom, and how many there are."""
    failures = (record for record in records if record["status"] in FAILURES)
    keys = ("family", "solver", "status", "cause", "symptom", "facts_message")
    groups = grouped(failures, lambda record: tuple(record.get(key) for key in keys))
    return [(min(cases, key=unknowns), len(cases)) for cases in groups.values()]


def newest_of_each(runs: list[Run]) -> list[Record]:
    """So that a history shows its present, and the parts of one run show together."""
    newest: dict[str, Record] = {}
    for run in runs:
        newest |= {record["name"]: record for record in run.records}
    return list(newest.values())


def write_page(runs: list[Run], folder: Path, png: bool) -> Path:
    runs = sorted(runs, key=lambda run: run.context["date"])
    records = newest_of_each(runs)
    palette = Palette(record for run in runs for record in run.records)
    bench = find_bench()
    if bench is None:
        print(
            "bench-plot: bench is not on the PATH, so steps and break-even points are not marked",
            file=sys.stderr,
        )
    analysis = analyze(runs, bench) if bench else Analysis()
    sections = {
        "Time per row versus n": ("scaling", scaling.pictures(records, palette)),
        "The fastest solver": ("fastest", fastest.pictures(records, palette)),
        "Accuracy": ("accuracy", accuracy.pictures(records, palette)),
        "Analysis, factor and solve": (
            "phases",
            phases.pictures(records, palette, analysis.best_from),
        ),
        "History": ("history", history.pictures(runs, palette, analysis)),
    }
    folder.mkdir(parents=True, exist_ok=True)
    with matplotlib.rc_context(SETTINGS):
        figures = {title: save(made, kind, folder, png) for title, (kind, made) in sections.items()}
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("bench_plot", "."), autoescape=True
    )
    environment.filters["time"] = lambda time: "" if time is None else time_text(time)
    counts = Counter(record["status"] for record in records)
    page = folder / "index.html"
    environment.get_template("index.html.j2").stream(
        runs=runs,
        records=records,
        counts=counts,
        failed=sum(counts[status] for status in FAILURES),
        findings=findings(records),
        figures=figures,
        phases=PHASES,
    ).dump(str(page), encoding="utf-8")
    return page

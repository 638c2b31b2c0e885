"""The figures as files, and the page that shows them."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import zip_longest
from pathlib import Path
from typing import Any

import jinja2
import matplotlib

from .analysis import Analysis, analyze
from .figures import accuracy, changes, fastest, history, phases, scaling, speedup
from .records import FAILURES, PHASES, Record, Run, problem_family, unknowns
from .style import SETTINGS, Picture, grouped, shape_text, time_text

OPENING_FIGURES = 8
OPENING_ANSWERS = 3
CAPTIONS = {
    "changes": "What changed",
    "history": "History",
    "speedup": "Speed-up over NVIDIA's best",
    "scaling": "Time per row versus n",
    "fastest": "The fastest solver",
    "accuracy": "Accuracy",
    "phases": "Analysis, factor and solve",
}


def choices_in(records: list[Record]) -> dict[str, list[str]]:
    """The values of each of the page's selectors."""
    keys = {"family": "problem_family", "type": "type", "matrix": "matrix"}
    return {name: list(dict.fromkeys(r[key] for r in records)) for name, key in keys.items()}


def save(pictures: Iterable[Picture], kind: str, folder: Path, png: bool) -> list[dict[str, Any]]:
    saved = []
    for number, picture in enumerate(pictures, 1):
        stem = (
            f"{kind}-{number}-{re.sub(r'[^a-z0-9]+', '-', picture.title.lower())[:60].strip('-')}"
        )
        picture.figure.savefig(folder / f"{stem}.svg", bbox_inches="tight", metadata={"Date": None})
        if png:
            picture.figure.savefig(folder / f"{stem}.png", bbox_inches="tight", dpi=130)
        saved.append(
            {
                "file": f"{stem}.svg",
                "caption": f"{CAPTIONS[kind]}: {picture.title}",
                "folded": picture.folded,
                "choices": choices_in(picture.records),
            }
        )
    return saved


def opening(kinds: list[list[dict[str, Any]]]) -> list[dict[str, Any]]:
    """The first figure of each kind, then the second, for as long as there is room."""
    turns = zip_longest(*([figure for figure in kind if not figure["folded"]] for kind in kinds))
    chosen = [figure for turn in turns for figure in turn if figure][:OPENING_FIGURES]
    return [figure for kind in kinds for figure in kind if figure in chosen]


def leading_problems(records: list[Record], analysis: Analysis) -> list[Record]:
    """A case of each of the largest problems, in double precision and from different families."""
    judged = [record for record in records if record["problem"] in analysis.answers]
    leading = [
        max(cases, key=lambda record: (record["type"] in ("f64", "c128"), unknowns(record)))
        for cases in grouped(judged, problem_family).values()
    ]
    return leading[:OPENING_ANSWERS]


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


def write_page(runs: list[Run], folder: Path, png: bool, every_solver: bool = False) -> Path:
    page = folder / "index.html"
    if page.exists() and b"<title>solverbench: " not in page.read_bytes():
        raise FileExistsError(f"--out: {page} is another page, so it is not overwritten")
    runs = sorted(runs, key=lambda run: run.context["date"])
    records = newest_of_each(runs)
    analysis = analyze(runs)
    pictures = {
        "changes": changes.pictures(records, analysis),
        "history": history.pictures(runs, analysis),
        "speedup": speedup.pictures(records, analysis),
        "scaling": scaling.pictures(records, every_solver),
        "fastest": fastest.pictures(records, analysis),
        "accuracy": accuracy.pictures(records),
        "phases": phases.pictures(records, analysis.best_from),
    }
    folder.mkdir(parents=True, exist_ok=True)
    with matplotlib.rc_context(SETTINGS):
        figures = [save(made, kind, folder, png) for kind, made in pictures.items()]
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("bench_plot", "."), autoescape=True
    )
    environment.filters["time"] = lambda time: "" if time is None else time_text(time)
    environment.filters["shape"] = shape_text
    counts = Counter(record["status"] for record in records)
    environment.get_template("index.html.j2").stream(
        runs=runs,
        records=records,
        counts=counts,
        failed=sum(counts[status] for status in FAILURES),
        findings=findings(records),
        analysis=analysis,
        changes=Counter(case["change"] for case in analysis.changes),
        leading=leading_problems(records, analysis),
        problems=[
            (cases[0], choices_in(cases))
            for cases in grouped(records, lambda r: r["problem"]).values()
        ],
        opening=opening(figures),
        figures=[figure for kind in figures for figure in kind],
        choices=choices_in(records),
        phases=PHASES,
    ).dump(str(page), encoding="utf-8")
    return page

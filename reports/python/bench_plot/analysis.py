"""What `bench` works out from reports: the advice, the rivals, and what changed from run to run."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import _solverbench

from .records import Run

Entry = dict[str, Any]


@dataclass
class Analysis:
    # By problem: the answer in sentences, and the entries of `advice[]`.
    answers: dict[str, list[str]] = field(default_factory=dict)
    advice: dict[str, list[Entry]] = field(default_factory=dict)
    # By case name: that of NVIDIA's fastest case on the problem that is at least as stable.
    vendor_best: dict[str, str | None] = field(default_factory=dict)
    # The cases of the last two runs, as `bench compare` lists them, and what differs between them.
    changes: list[Entry] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # By case name and phase, in percent.
    drifts: dict[tuple[str, str], float] = field(default_factory=dict)
    # By case name: the number of solves from which that solver is the best.
    best_from: dict[str, int] = field(default_factory=dict)
    # By case name and phase: the number of each run that steps, and its change in percent.
    steps: dict[tuple[str, str], list[tuple[int, float]]] = field(
        default_factory=lambda: defaultdict(list)
    )


def add_advice(analysis: Analysis, run: Run) -> None:
    shown = json.loads(run.report.rankings())
    for ranking in shown["rankings"]:
        analysis.answers[ranking["problem"]] = ranking["answer"]
        analysis.advice[ranking["problem"]] = []
        for case in ranking["cases"]:
            analysis.vendor_best[case["name"]] = case["vendor_best"]
            analysis.best_from.pop(case["name"], None)
    for advice in shown["advice"]:
        analysis.advice[advice["problem"]].append(advice)
        if advice["use"] == "repeated_solves":
            analysis.best_from[advice["name"]] = advice["from_count"]


def add_history(analysis: Analysis, runs: list[Run]) -> None:
    history = json.loads(_solverbench.history([run.report for run in runs]))
    for step in history["steps"]:
        place = int(step["file"]), step["percent"]
        analysis.steps[step["name"], step["what"]].append(place)
    analysis.drifts = {(d["name"], d["what"]): d["percent"] for d in history["drifts"]}
    before, last = ({record["name"] for record in run.records} for run in runs[-2:])
    if before & last:  # The parts of one run have no case in common.
        comparison = json.loads(runs[-2].report.compared_with(runs[-1].report))
        analysis.changes, analysis.warnings = comparison["cases"], comparison["warnings"]


def analyze(runs: list[Run]) -> Analysis:
    """The runs are in the order of their dates, and a later one's advice wins."""
    analysis = Analysis()
    for run in runs:
        add_advice(analysis, run)
    if len(runs) > 1:
        add_history(analysis, runs)
    return analysis

"""What `bench` works out from reports: the steps of a history, and when a set-up pays off."""

import json
import os
import shutil
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .records import Run


@dataclass
class Analysis:
    # By case name: the number of solves from which that solver is the best.
    best_from: dict[str, int] = field(default_factory=dict)
    # By case name and phase: the number of each run that steps, and its change in percent.
    steps: dict[tuple[str, str], list[tuple[int, float]]] = field(
        default_factory=lambda: defaultdict(list)
    )


def find_bench() -> str | None:
    """The one beside the bench-plot script, or else on the PATH, where others have that name."""
    bench = os.environ.get("SOLVERBENCH_BENCH") or shutil.which("bench")
    if bench is None or not Path(bench).exists():
        return None
    version = subprocess.run([bench, "--version"], capture_output=True, check=False).stdout
    return bench if version.startswith(b"solverbench") else None


def ask(bench: str, command: str, path: Path, key: str) -> list[dict[str, Any]]:
    """Nothing if bench refuses the report, which it explains on standard error."""
    done = subprocess.run(
        [bench, command, path.absolute(), "--format=json"], stdout=subprocess.PIPE, check=False
    )
    return list(json.loads(done.stdout)[key]) if done.stdout else []


def analyze(runs: list[Run], bench: str) -> Analysis:
    """The runs are in the order of their dates, and a later one's advice wins."""
    analysis = Analysis()
    for run in runs:
        for record in run.records:
            analysis.best_from.pop(record["name"], None)
        for advice in ask(bench, "show", run.path, "advice"):
            if advice["use"] == "repeated_solves":
                analysis.best_from[advice["name"]] = advice["from_count"]
    if len(runs) > 1:
        with TemporaryDirectory() as folder:
            for number, run in enumerate(runs):
                Path(folder, f"{number:09}.json").symlink_to(run.path.absolute())
            for step in ask(bench, "history", Path(folder), "steps"):
                place = int(Path(step["file"]).stem), step["percent"]
                analysis.steps[step["name"], step["what"]].append(place)
    return analysis

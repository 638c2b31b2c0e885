"""Reading a report."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import _solverbench

WORK = ("analyze", "factor", "solve")
PHASES = (*WORK, "upload", "download", "upload_pinned", "download_pinned")
FAILURES = ("fail", "error", "crash", "timeout")
NOT_RUN = ("skipped", "unsupported")
# As a record names each, and in plain words.
LIBRARIES = {
    "native": "solverbench on the GPU",
    "cpu": "solverbench on the CPU",
    "textbook": "a textbook loop",
    "cusparse": "cuSPARSE",
    "cusolver": "cuSOLVER",
    "cublas": "cuBLAS",
    "cudss": "cuDSS",
    "lapack": "LAPACK",
    "eigen": "Eigen",
    "petsc": "PETSc",
    "suitesparse": "SuiteSparse",
}

Record = dict[str, Any]


class ReportError(ValueError):
    """A file that is not a report that this version can read."""


@dataclass(frozen=True)
class Run:
    path: Path
    context: dict[str, Any]
    records: list[Record]
    report: Any  # For what `bench` works out from it.

    @property
    def title(self) -> str:
        return str(self.context["label"] or self.context["commit"][:12] or self.path.stem)


def flatten(case: dict[str, Any], context: dict[str, Any]) -> Record:
    record = {key: value for key, value in case.items() if not isinstance(value, dict | list)}
    record.pop("boundary", None)
    for group in ("options", "call", "diagnosis", "facts", "traits"):
        for key, value in (case.get(group) or {}).items():
            if not isinstance(value, dict):
                record[f"{group}_{key}"] = value
    record["options"] = " ".join(f"{name}:{value}" for name, value in case["options"].items())
    record["cautions"] = " ".join(case["cautions"])
    record["notes"] = "; ".join(case["notes"])
    for phase in PHASES:
        timing = case["phases"].get(phase)
        time = int(timing["median_ns"] + timing.get("deferred_ns", 0)) if timing else None
        record[f"{phase}_ns"] = time
    boundary = case.get("boundary") or {}
    for key in ("dimension", "fails_from"):
        record[f"boundary_{key}"] = boundary.get(key)
    return record | {key: context[key] for key in ("label", "commit", "date")}


def load_run(path: Path) -> Run:
    try:
        report = _solverbench.Report.read(os.fsencode(path))
    except _solverbench.InputError as error:
        raise ReportError(str(error)) from error
    whole = json.loads(report.json())
    context = whole["context"]
    return Run(path, context, [flatten(case, context) for case in whole["cases"]], report)


def load_records(path: str | Path) -> list[Record]:
    """Return one flat dict for each case of a report, ready for `pandas.DataFrame`.

    Each has the case's own keys; the run's `label`, `commit` and `date`; `solver_failed`, if its
    solver was wrong in any case; and the time of each phase as `analyze_ns`, `factor_ns`,
    `solve_ns`, `upload_ns`, `download_ns`, `upload_pinned_ns` and `download_pinned_ns`, or None
    where it was not timed. Nested keys are joined, as in `options_fill`, and `options`, `cautions`
    and `notes` are strings. Raises ReportError for a file that is not a readable report.
    """
    return load_run(Path(path)).records


def is_timed(record: Record) -> bool:
    return bool(record["solve_ns"] is not None)


def is_advisable(record: Record) -> bool:
    return bool(record["advisable"])


def has_no_answer(record: Record) -> bool:
    """Whether it ran and did not pass, be that excused or not."""
    return record["status"] != "pass" and record["status"] not in NOT_RUN


def time_of(record: Record, phases: tuple[str, ...] = ("factor", "solve")) -> int:
    return sum(record[f"{phase}_ns"] or 0 for phase in phases)


def one_solve_time(record: Record) -> int:
    """What the advice for one solve counts."""
    return time_of(record, WORK)


def unknowns(record: Record) -> int:
    return int(record["n"] * record["batch"] * record["rhs"])


def problem_family(record: Record) -> str:
    return str(record["problem_family"])


def options_of(record: Record) -> str:
    return str(record["options"])


def label_of(record: Record) -> str:
    return str(record["solver_label"])


def maker_of(record: Record) -> str:
    """Its library. Each plug-in's solver stands alone."""
    return LIBRARIES.get(record["library"], label_of(record))

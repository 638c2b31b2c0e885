"""Reading a report."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SCHEMA_VERSION = 1
WORK = ("analyze", "factor", "solve")
PHASES = (*WORK, "upload", "download", "upload_pinned", "download_pinned")
WRONG_STATUSES = ("fail", "error", "crash")
FAILURES = (*WRONG_STATUSES, "timeout")
NOT_RUN = ("skipped", "unsupported")
FIRST_LIBRARIES = ("native", "cusparse", "cusolver", "cublas", "cudss", "lapack", "eigen")
# As a record names each, and in plain words.
LIBRARIES = {
    "native": "solverbench on the GPU",
    "cpu": "solverbench on the CPU",
    "cusparse": "cuSPARSE",
    "cusolver": "cuSOLVER",
    "cublas": "cuBLAS",
    "cudss": "cuDSS",
    "lapack": "LAPACK",
    "eigen": "Eigen",
    "petsc": "PETSc",
    "suitesparse": "SuiteSparse",
}
NEEDED = {
    str: ("name", "problem", "family", "solver", "type", "matrix", "status", "reason", "reproduce"),
    int: ("n", "batch", "rhs"),
}

Record = dict[str, Any]


class ReportError(ValueError):
    """A file that is not a report that this version can read."""


@dataclass(frozen=True)
class Run:
    path: Path
    context: dict[str, Any]
    records: list[Record]

    @property
    def title(self) -> str:
        return str(self.context["label"] or self.context["commit"][:12] or self.path.stem)


def migrated(case: dict[str, Any]) -> dict[str, Any]:
    """The first release kept a case's library, options and problem's family only inside names."""
    prefix = case["solver"].split("_")[0]
    case = {"library": prefix if prefix in FIRST_LIBRARIES else "plugin"} | case
    if "problem_family" in case:
        return case
    family = case["problem"].split("/")[0]
    parts = case["problem"].rsplit("/rhs:", 1)[-1].split("/")[1:]
    options = {name: value for name, _, value in (part.partition(":") for part in parts)}
    label = case["solver"] if family == case["family"] else f"{case['family']}/{case['solver']}"
    return case | {
        "problem_family": family,
        "solver_label": label,
        "options": {name: int(v) if v.isdecimal() else v for name, v in options.items()},
    }


def flatten(case: dict[str, Any], context: dict[str, Any]) -> Record:
    for kind, keys in NEEDED.items():
        for key in keys:
            if not isinstance(case[key], kind):
                raise TypeError(f"a case's {key} is not of type {kind.__name__}")
    case = migrated(case)
    record = {key: value for key, value in case.items() if not isinstance(value, dict | list)}
    record.pop("boundary", None)
    for group in ("options", "call", "diagnosis", "facts", "traits"):
        for key, value in (case.get(group) or {}).items():
            if not isinstance(value, dict):
                record[f"{group}_{key}"] = value
    record["options"] = " ".join(f"{name}:{value}" for name, value in case["options"].items())
    record["cautions"] = " ".join(case.get("cautions", []))
    record["notes"] = "; ".join(case.get("notes", []))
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
        report = json.loads(path.read_bytes())
        if not isinstance(report, dict) or "schema_version" not in report:
            raise ValueError("it has no schema_version, so solverbench did not write it")
        if report["schema_version"] != SCHEMA_VERSION:
            raise ValueError(
                f"its schema_version is {report['schema_version']}, and this version reads "
                f"{SCHEMA_VERSION}; a newer one may read it"
            )
        context = report["context"]
        records = [flatten(case, context) for case in report["cases"]]
        wrong = {(r["family"], r["solver"]) for r in records if r["status"] in WRONG_STATUSES}
        for record in records:
            record["solver_failed"] = (record["family"], record["solver"]) in wrong
        return Run(path, context, records)
    except OSError as error:
        raise ReportError(f"{path}: {error.strerror}") from error
    except KeyError as error:
        raise ReportError(f"{path}: not a readable report: {error} is missing") from error
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise ReportError(f"{path}: not a readable report: {error}") from error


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
    """Timed, never wrong in its run, and on a matrix that it claims or that is the user's own."""
    is_lucky = record.get("lacks_dominance") and not record.get("from_file")
    is_barred = is_lucky or record["solver_failed"] or record.get("rounding_error")
    return is_timed(record) and not is_barred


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

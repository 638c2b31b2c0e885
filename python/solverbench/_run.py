"""A run of `bench`, from Python."""

import re
import subprocess
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from _solverbench import InputError

from ._bench import environment, find_bench, flags_for
from ._host_arrays import entries_of, on_host


@dataclass(frozen=True)
class Run:
    """`exit_status` is 0 if all is well, and 1 if a case failed or got slower."""

    exit_status: int
    text: str
    records: list[dict[str, Any]]

    def __str__(self) -> str:
        return self.text


def _saved(array: Any, stem: Path) -> Path:
    entries = entries_of(array, stem.name)
    if entries is None:
        np.save(stem, on_host(array, stem.name))
        return stem.with_suffix(".npy")
    # In double precision and with every digit, so that the file holds exactly these values.
    *places, values = entries
    exact = values.astype(np.result_type(values, np.float64))
    whole = import_module("scipy.sparse").coo_matrix((exact, tuple(places)), tuple(array.shape))
    import_module("scipy.io").mmwrite(f"{stem}.mtx", whole, precision=17, symmetry="general")
    return stem.with_suffix(".mtx")


def run(**options: Any) -> Run:
    """Run `bench` with these flags, as in `run(filter="gtsv", n=[1025], periodic=True)`.

    `matrix` and `b` may also be arrays or sparse matrices. The records are those of
    `bench_plot.load_records`. The report is kept only if `out` is given.
    """
    from bench_plot import load_records

    with TemporaryDirectory(prefix="solverbench-") as name:
        folder = Path(name)
        for option in ("matrix", "b"):
            if hasattr(options.get(option), "shape"):
                options[option] = _saved(options[option], folder / option)
        report = options["out"] = options.get("out") or folder / "report.json"
        command = [str(find_bench()), *flags_for(options)]
        done = subprocess.run(
            command, env=environment(), capture_output=True, text=True, errors="replace"
        )

        def unfiled(text: Any) -> Any:
            """The user knows the arrays by their names, not by these files'."""
            pattern = re.escape(name) + r"/(\w+)\.\w+"
            return re.sub(pattern, r"\1", text) if isinstance(text, str) else text

        if done.returncode not in (0, 1):
            cause = done.stderr[max(0, done.stderr.find("bench: ")) :].removeprefix("bench: ")
            raise InputError(unfiled(cause.strip()))
        records = [{key: unfiled(value) for key, value in r.items()} for r in load_records(report)]
        # A report that is not kept is not worth naming.
        lines = [line for line in done.stdout.splitlines() if f"{folder}/report.json" not in line]
        return Run(done.returncode, unfiled("\n".join(lines)), records)

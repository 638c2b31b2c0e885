"""A run of `bench`, from Python."""

import html
import inspect
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from _solverbench import InputError

from ._bench import environment, find_bench, flags_for
from ._host_arrays import batch_of, entries_of, on_host
from ._solver import OPTIONS, solver


@dataclass(frozen=True)
class Run:
    """`exit_status` is 0 if all is well, and 1 if a case failed or got slower.

    `advice` has the entries of `bench show --format=json`, each with its `problem`, `use`, `solver`
    and `from_count`.
    """

    exit_status: int
    text: str
    records: list[dict[str, Any]] = field(repr=False)
    advice: list[dict[str, Any]] = field(repr=False)

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.text)}</pre>"

    def plot(self) -> Any:
        """A Matplotlib figure with the ranking of each of the largest problems."""
        from bench_plot.figures.ranking import ranking_figure

        return ranking_figure(self.records)


def _as_plugin(target: Callable[..., Any], path: Path) -> Path:
    """A file that brings a function of the running program into the worker."""
    description = getattr(target, "__solverbench__", None)
    if description is None:
        arrays = set(inspect.signature(target).parameters) - set(OPTIONS)
        if inspect.isclass(target) or len(arrays) not in (4, 6):
            raise TypeError(
                "plugin: describe it with @solverbench.solver, unless it takes dl, d, du, b"
            )

        def stand_in() -> None: ...

        name = re.sub(r"[^a-z0-9_]", "", getattr(target, "__name__", "mine").lower())
        marked: Any = solver(family="gtsv" if len(arrays) == 4 else "gpsv", name=name)(stand_in)
        description = replace(marked.__solverbench__, target=target)
    pickled = import_module("cloudpickle").dumps(description)
    path.write_text(
        f"import pickle, sys, types\nsys.path[:0] = {sys.path!a}\n"
        f"solver = types.SimpleNamespace(__solverbench__=pickle.loads({pickled!r}))\n"
    )
    return path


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


def _put_in_files(options: dict[str, Any], folder: Path) -> dict[str, Any]:
    if isinstance(options.get("diagonals"), tuple):
        if options.get("b") is None:
            raise ValueError("diagonals: give b too")
        given = options.pop("diagonals"), options.pop("b")
        stacked, options = batch_of(
            *given, options.pop("lower", None), options.pop("axis", -1), options
        )
        options["diagonals"] = stacked.reshape(len(stacked), -1, stacked.shape[-1])
    for option in ("matrix", "b", "diagonals"):
        if hasattr(options.get(option), "shape"):
            options[option] = _saved(options[option], folder / option)
    plugins = options.get("plugin") or []
    options["plugin"] = [
        _as_plugin(item, folder / f"function_{k}.py") if callable(item) else item
        for k, item in enumerate(plugins if isinstance(plugins, list | tuple) else [plugins])
    ]
    return options


def run(**options: Any) -> Run:
    """Run `bench` with these flags, as in `run(filter="gtsv", n=[1025], periodic=True)`.

    `matrix` and `b` may also be arrays or sparse matrices, `diagonals` a tuple as for `check`, and
    a `plugin` a function or a class. The records are those of `bench_plot.load_records`. The report
    is kept only if `out` is given.
    """
    from bench_plot.records import load_run

    with TemporaryDirectory(prefix="solverbench-") as name:
        folder = Path(name)
        options = _put_in_files(options, folder)
        report = options["out"] = options.get("out") or folder / "report.json"
        command = [str(find_bench()), *flags_for(options)]
        variables = environment() | {"SOLVERBENCH_PARENT": str(os.getpid())}
        done = subprocess.run(
            command, env=variables, capture_output=True, text=True, errors="replace"
        )

        def unfiled(text: Any) -> Any:
            """The user knows the arrays by their names, not by these files'."""
            pattern = re.escape(name) + r"/(\w+)\.\w+"
            return re.sub(pattern, r"\1", text) if isinstance(text, str) else text

        if done.returncode not in (0, 1):
            cause = done.stderr[max(0, done.stderr.find("bench: ")) :].removeprefix("bench: ")
            raise InputError(unfiled(cause.strip()))
        saved = load_run(Path(report))
        records = [{key: unfiled(value) for key, value in r.items()} for r in saved.records]
        # A report that is not kept is not worth naming.
        lines = [line for line in done.stdout.splitlines() if f"{folder}/report.json" not in line]
        advice = json.loads(saved.report.rankings())["advice"]
        return Run(done.returncode, unfiled("\n".join(lines)), records, advice)

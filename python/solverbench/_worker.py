"""A worker of `bench` inside this interpreter, for plug-ins that are written in Python.

The solvers' libraries are imported before the harness's. Where both bring a library of one name,
such as cuSPARSE, the harness so shares theirs, which may be the only one that suits them.
"""

import gc
import importlib.util
import os
import sys
import traceback
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import _solverbench

from ._case import Call, Case, why_unsupported
from ._solver import Description

OWN_FOLDER = Path(__file__).parent


def explained(error: BaseException) -> str:
    """The exception, and then the frames that are not this bridge's, innermost last."""
    frames = [
        f"{frame.filename}:{frame.lineno} in {frame.name}: {frame.line}"
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith((f"{OWN_FOLDER}/_", "<frozen"))
        and not frame.filename.endswith("importlib/__init__.py")
    ]
    text = f"{type(error).__name__}: {str(error)[:1000]}"
    if frames:
        text += f" (traceback: {' -> '.join(frames[-8:])})"
    return text.encode(errors="replace").decode()


def imported(plugin: str) -> ModuleType:
    if not plugin.endswith(".py"):
        return import_module(plugin)
    path = Path(plugin).resolve()
    sys.path.insert(0, str(path.parent))
    # A file that is named like a module in use, such as solverbench.py, must not replace it.
    name = path.stem if path.stem not in sys.modules else plugin
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def why_absent(solver: Description) -> str | None:
    is_sparse_numpy = solver.arrays == "numpy" and not solver.is_banded
    for name in (solver.arrays, *solver.needs, *["scipy.sparse"] * is_sparse_numpy):
        try:
            import_module(name)
        except ImportError as error:
            return f"{sys.executable} cannot import {name}: {error}"
    return None


class Entry:
    def __init__(self, solver: Description) -> None:
        self.solver, self.absence = solver, why_absent(solver)

    def admit(self, **fields: Any) -> Case | tuple[str, str]:
        """The solver at work on that call, or else a status and its reason."""
        call = Call(**fields)
        if reason := self.absence or why_unsupported(self.solver, call):
            return "skipped" if self.absence else "unsupported", reason
        return Case(self.solver, call)


def load(plugin: str) -> tuple[bytes, list[Entry]] | str:
    """The plug-in's file and its solvers, or else the reason."""
    try:
        members = vars(imported(plugin))
        marks = [getattr(item, "__dict__", {}).get("__solverbench__") for item in members.values()]
    except (Exception, SystemExit) as error:
        return explained(error)
    found = {id(mark): Entry(mark) for mark in marks if isinstance(mark, Description)}
    if not found:
        return "nothing in it is decorated with solverbench.solver"
    return os.fsencode(members.get("__file__") or ""), list(found.values())


def main(shared_files: str, *plugins: str) -> None:
    # By default JAX would take most of the GPU's memory, and leave none for the problems.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    os.set_inheritable(3, False)  # The supervisor's socket.
    sys.argv = sys.argv[:1]
    loaded = {os.fsencode(plugin): load(plugin) for plugin in plugins}
    gc.freeze()  # So that each collection passes over the libraries.
    sys.exit(_solverbench.serve(os.fsencode(shared_files), loaded))

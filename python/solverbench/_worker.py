"""A worker of `bench` inside this interpreter: it shows Python solvers to the harness as plug-ins.

The solvers' libraries are imported before the harness is loaded. Where both bring a library of one
name, such as cuSPARSE, the harness so shares theirs, which may be the only one that suits them.
"""

import ctypes
import gc
import importlib.util
import os
import sys
import traceback
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from . import _abi
from ._abi import Admission, Call, Flag
from ._case import Case, why_unsupported
from ._solver import Description

OWN_FOLDER = Path(__file__).parent


def explained(error: BaseException) -> bytes:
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
    return text.encode(errors="replace")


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


class Bridge:
    def __init__(self, plugins: list[str]) -> None:
        # A solver's user_data, and a case's state, is its key here.
        self.solvers: dict[int, tuple[Description, str | None]] = {}
        self.cases: dict[int, Case] = {}
        self.error = ctypes.create_string_buffer(0)
        self.steps = {phase: self._step(phase) for phase in ("analyze", "factor", "solve")}
        self.release = _abi.Release(self._release)
        self.plugins = {os.fsencode(plugin): self._load(plugin) for plugin in plugins}
        self.interface = _abi.Interpreter(
            _abi.Describe(self._describe),
            _abi.Step(lambda call: self._guarded(self._admit, call[0], Admission.FAILED)),
            _abi.OwnAnswer(lambda call: self._guarded(self._own_answer, call[0], None)),
        )

    def _load(self, plugin: str) -> tuple[_abi.Plugin | None, bytes]:
        """The plug-in and its file, or None and the reason."""
        try:
            members = vars(imported(plugin))
            marks = [
                getattr(item, "__dict__", {}).get("__solverbench__") for item in members.values()
            ]
        except (Exception, SystemExit) as error:
            return None, explained(error)
        found = {id(mark): mark for mark in marks if isinstance(mark, Description)}
        if not found:
            return None, b"nothing in it is decorated with solverbench.solver"
        solvers = (_abi.Solver * len(found))(*map(self._described, found.values()))
        sizes = ctypes.sizeof(_abi.Plugin), ctypes.sizeof(_abi.Solver)
        file = os.fsencode(members.get("__file__") or "")
        return _abi.Plugin(_abi.VERSION, len(found), solvers, None, *sizes), file

    def _described(self, solver: Description) -> _abi.Solver:
        self.solvers[id(solver)] = solver, why_absent(solver)
        is_periodic = solver.family in ("gtsv", "gpsv") and solver.takes("periodic")
        return _abi.Solver(
            name=solver.name.encode(),
            family=_abi.FAMILIES[solver.family],
            types=sum({_abi.TYPES[name] for name in solver.types}),
            layout=_abi.STRIDED if solver.is_banded else _abi.ONE_MATRIX,
            flags=solver.flags | (Flag.PERIODIC if is_periodic else 0),
            release=self.release,
            user_data=id(solver),
            **{
                name: step
                for name, step in self.steps.items()
                if name == "solve" or solver.has(name)
            },
        )

    def _describe(self, path: bytes, text: Any) -> int | None:
        plugin, text[0] = self.plugins[path]
        return None if plugin is None else ctypes.addressof(plugin)

    def _set_error(self, call: Call, text: bytes) -> None:
        self.error = ctypes.create_string_buffer(text)
        call.error = ctypes.addressof(self.error)

    def _guarded(self, work: Callable[[Call], Any], call: Call, failure: int | None) -> Any:
        """ctypes would print an exception and go on, as if the call had succeeded."""
        call.error = None
        try:
            return work(call)
        except BaseException as error:
            self._set_error(call, explained(error))
            return failure

    def _admit(self, call: Call) -> Admission:
        solver, absence = self.solvers[call.user_data]
        if reason := absence or why_unsupported(solver, call):
            self._set_error(call, reason.encode(errors="replace"))
            return Admission.SKIPPED if absence else Admission.UNSUPPORTED
        case = Case(solver, call)
        call.state = id(case)
        self.cases[call.state] = case
        return Admission.ADMITTED

    def _step(self, phase: str) -> Any:
        def run(call: Call) -> int:
            self.cases[call.state].run(phase)
            return 0

        return _abi.Step(lambda call: self._guarded(run, call[0], 1))

    def _own_answer(self, call: Call) -> int | None:
        return self.cases[call.state].own_answer()

    def _release(self, call: Any) -> None:
        del self.cases[call[0].state]
        gc.collect()  # Or garbage that waits for its turn would look like a leak.


def main(shared_files: str, *plugins: str) -> None:
    # By default JAX would take most of the GPU's memory, and leave none for the problems.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    os.set_inheritable(3, False)  # The supervisor's socket.
    sys.argv = sys.argv[:1]
    bridge = Bridge(list(plugins))
    gc.freeze()  # So that each collection passes over the libraries.
    try:
        harness = ctypes.CDLL(f"{shared_files}/python_worker.so")
    except OSError as error:
        sys.exit(
            f"bench: the harness cannot be loaded beside the plug-ins' libraries: {error}. If a "
            "package brought an older copy of that library, update the package, or build "
            "solverbench with that version of CUDA."
        )
    sys.exit(harness.solverbench_serve(ctypes.byref(bridge.interface)))

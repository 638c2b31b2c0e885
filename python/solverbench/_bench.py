"""Finds and starts the program `bench`."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def find_bench() -> Path:
    """In a tree that CMake has built or installed, or else in a wheel."""
    package = Path(__file__).absolute().parent
    folder = Path(os.path.normpath(package.parent))
    if folder.match("share/solverbench/python"):
        return folder.parents[2] / "bin/bench"
    return package / "_tree/bin/bench"


def environment() -> dict[str, str]:
    return {"SOLVERBENCH_PYTHON": sys.executable, "SOLVERBENCH_COMMAND": "bench", **os.environ}


def flags_for(options: dict[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        values = [value] if isinstance(value, str) or not hasattr(value, "__iter__") else value
        if value is True:
            yield flag
        elif value is None or value is False:
            continue
        elif name in ("plugin", "matrix"):
            yield from (f"{flag}={item}" for item in values)
        else:
            yield f"{flag}={('x' if name == 'grid' else ',').join(map(str, values))}"


def bench_command() -> None:
    os.execve(find_bench(), [str(find_bench()), *sys.argv[1:]], environment())

"""Times the commands that need no GPU, and exits with 1 if one misses its aim.

Run it on an idle machine: python3 scripts/benchmark_host.py [BENCH]
"""

import gzip
import json
import os
import subprocess
import sys
import timeit
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

ROOT = Path(__file__).parent.parent
BANNER = b"%%MatrixMarket matrix coordinate real general\n"


class Bench:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program = program
        self.folder = folder
        self.missed = False

    def cost(self, status: int, *arguments: str) -> tuple[float, float]:
        """The processor's seconds and the most memory in MiB, for the fastest of three runs."""
        costs = []
        for _ in range(3):
            process = subprocess.Popen(
                [self.program, *arguments],
                cwd=self.folder,
                env=os.environ | {"CUDA_VISIBLE_DEVICES": ""},
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            _, found, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(found)
            if process.returncode != status:
                sys.exit(f"bench {' '.join(arguments)} exited with {process.returncode}")
            costs.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
        return min(costs)

    def report(self, what: str, value: float, aim: float) -> None:
        self.missed = self.missed or value > aim
        print(f"{'MISS' if value > aim else 'ok':4} {value:8.2f} (at most {aim:.2f})  {what}")


def refusals(bench: Bench) -> None:
    (bench.folder / "A.mtx").write_bytes(BANNER + b"9 9 1000000000000\n")
    endless = gzip.compress(BANNER + b"9 9 999999999\n") + gzip.compress(b"1 1 1\n" * 2**20) * 1000
    (bench.folder / "A.mtx.gz").write_bytes(endless)
    sweep = "--n=1..1000 --batch=1..1000 --rhs=1..1000"
    for command in ("inspect A.mtx", "inspect A.mtx.gz", "--n=1..1000000000", sweep):
        bench.report(f"seconds to refuse {command}", bench.cost(2, *command.split())[0], 2)


def growth(bench: Bench) -> None:
    costs = []
    for n in (100_000, 1_000_000):
        bench.cost(0, "generate", "--matrix=laplacian_2d", f"--n={n}", f"--out={n}")
        plan = ("--filter=gtsv/cusparse", f"--n=1..{n // 1000}")
        costs.append(
            {
                "inspect": bench.cost(0, "inspect", f"{n}/A.mtx"),
                "--list": bench.cost(0, *plan, "--list"),
                "a run of skipped cases": bench.cost(2, *plan, "--out=r.json"),
                "show": bench.cost(0, "show", "r.json"),
                "export": bench.cost(0, "export", "r.json"),
            }
        )
    for name, (seconds, memory) in costs[0].items():
        more_seconds, more_memory = costs[1][name]
        bench.report(f"seconds for {name} on ten times the input", more_seconds, 12 * seconds + 0.2)
        bench.report(f"MiB for {name} on ten times the input", more_memory, 12 * memory)


def comparison(bench: Bench) -> None:
    report = json.loads((ROOT / "tests/fixtures/report-v1.json").read_text())
    case = next(case for case in report["cases"] if case["status"] == "pass")
    report["cases"] = [case | {"name": f"{case['name']}/gap:{k}"} for k in range(50_000)]
    (bench.folder / "many.json").write_text(json.dumps(report))
    seconds = bench.cost(0, "compare", "many.json", "many.json", "--format=markdown")[0]
    bench.report("seconds to compare 50,000 cases", seconds, 10)


def batch_check(bench: Bench) -> None:
    """By the wall clock, and with the files in the page cache for both."""

    def residual() -> None:
        (dl, d, du, b), x = np.load(bench.folder / "batch.npy"), np.load(bench.folder / "x.npy")
        r = d * x - b
        r[:, 1:] += dl[:, 1:] * x[:, :-1]
        r[:, :-1] += du[:, :-1] * x[:, 1:]
        np.abs(r).max(axis=1)

    def check() -> None:
        flags = ("check", "--diagonals=batch.npy", "--layout=strided", "--x=x.npy")
        subprocess.run([bench.program, *flags], cwd=bench.folder, check=True, capture_output=True)

    for kind, diagonal in (("dominant", 3), ("indefinite", 0)):
        dl, d, du, x = np.random.default_rng(1).uniform(-1, 1, (4, 10_000, 1024))
        dl[:, 0] = du[:, -1] = 0
        d += diagonal
        b = dl * np.roll(x, 1, 1) + d * x + du * np.roll(x, -1, 1)
        np.save(bench.folder / "batch.npy", np.stack([dl, d, du, b]))
        np.save(bench.folder / "x.npy", x)
        ours, numpys = (min(timeit.repeat(work, number=1, repeat=5)) for work in (check, residual))
        what = f"seconds to check 10,000 {kind} systems, where NumPy's residual takes {numpys:.2f}"
        bench.report(what, ours, 3 * numpys)


def short_calls(bench: Bench) -> None:
    def version() -> None:
        subprocess.run([bench.program, "--version"], check=True, capture_output=True)

    bench.report(
        "ms for bench --version", 1e3 * min(timeit.repeat(version, number=1, repeat=20)), 20
    )
    sys.path.insert(0, str(bench.program.parent.parent / "share/solverbench/python"))
    check = import_module("solverbench").check
    dl, d, du, x = np.random.default_rng(1).uniform(-1, 1, (4, 50))
    A = np.diag(dl[1:], -1) + np.diag(d + 3) + np.diag(du[:-1], 1)
    for name, matrix in (("a dense matrix", A), ("diagonals", (dl, d + 3, du))):
        seconds = min(timeit.repeat(partial(check, matrix, A @ x, x), number=100)) / 100
        bench.report(f"ms for solverbench.check on {name} of 50 rows", 1e3 * seconds, 1)


def main() -> int:
    program = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "build/bin/bench").resolve()
    with TemporaryDirectory() as folder:
        bench = Bench(program, Path(folder))
        for benchmark in (short_calls, refusals, growth, comparison, batch_check):
            benchmark(bench)
    return int(bench.missed)


if __name__ == "__main__":
    sys.exit(main())

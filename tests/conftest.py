import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BIN = Path(os.environ.get("SOLVERBENCH_BIN", ROOT / "build/bin")).resolve()
# The sanitized build has no package, and the tests that use one are marked `unsanitized`.
PACKAGES = (
    ROOT / "build" if "sanitized" in BIN.parent.name else BIN.parent
) / "share/solverbench/python"
sys.path.insert(0, str(PACKAGES))
os.environ |= {
    "PYTHONPATH": str(PACKAGES),
    "PYTHONDONTWRITEBYTECODE": "1",
    "SOLVERBENCH_PYTHON": sys.executable,
    # Tests run side by side, so the idle threads of OpenMP and OpenBLAS must give up their cores.
    "OMP_WAIT_POLICY": "passive",
    "OPENBLAS_THREAD_TIMEOUT": "4",
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The slow tests start first, so that no core idles at the end. Those of a costly fixture go
    to one worker, so that it is made once."""
    items.sort(key=lambda item: item.get_closest_marker("unsanitized") is None)
    for item in items:
        for fixture in {"mistakes", "whole_page"}.intersection(item.fixturenames):
            item.add_marker(pytest.mark.xdist_group(fixture))


def plugin(name):
    return f"--plugin={BIN.parent}/plugins/lib{name}.so"


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def strict_json(text):
    return json.loads(text, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))


@dataclass
class Run:
    status: int
    out: str
    err: str
    path: Path

    @property
    def report(self):
        return strict_json(self.path.read_text())

    @property
    def cases(self):
        return self.report["cases"]

    def statuses(self, key="solver"):
        return {case[key]: case["status"] for case in self.cases}

    def refused(self, *words):
        assert self.status == 2, self.out + self.err
        for word in words:
            assert word in self.err
        return True


class Program:
    """One of the built programs, run in a folder of its own."""

    def __init__(self, name, folder, *flags):
        self.path = BIN / name
        self.flags = flags
        self.folder = folder

    def __call__(self, *arguments, **options):
        done = subprocess.run(
            [self.path, *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=1800,
            **options,
        )
        return Run(done.returncode, done.stdout, done.stderr, self.folder / "r.json")

    def run(self, *arguments, **options):
        return self("--out=r.json", *self.flags, *arguments, **options)

    def names(self, *arguments):
        listed = self("--list", *arguments)
        assert listed.status == 0, listed.err
        return listed.out.splitlines()


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def bench(tmp_path):
    return Program("bench", tmp_path)


@pytest.fixture
def faulty(tmp_path):
    return Program("bench", tmp_path, plugin("accidents"))


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    bench = Program("bench", tmp_path_factory.mktemp("machine"))
    return bench.run("--filter=lapack_gtsv/f64", "--n=1").report["context"]


@pytest.fixture
def gpu(machine):
    if not machine["gpu"]:
        pytest.skip(machine["no_gpu_reason"])


@pytest.fixture
def no_gpu(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")


@pytest.fixture
def validate():
    jsonschema = pytest.importorskip("jsonschema")
    schema = json.loads((ROOT / "reports/report.schema.json").read_text())
    return jsonschema.Draft202012Validator(schema).validate


@pytest.fixture
def write_matrix(tmp_path):
    """Saves rows as a Matrix Market array."""

    def write(name, rows):
        values = [row[k] for k in range(len(rows[0])) for row in rows]
        is_complex = any(isinstance(value, complex) for value in values)
        lines = [f"%%MatrixMarket matrix array {'complex' if is_complex else 'real'} general"]
        lines.append(f"{len(rows)} {len(rows[0])}")
        lines += [f"{v.real!r} {v.imag!r}" if is_complex else repr(v) for v in values]
        (tmp_path / name).write_text("\n".join(lines) + "\n")
        return name

    return write


@pytest.fixture
def public_matrices():
    if "SOLVERBENCH_MATRICES" not in os.environ:
        pytest.skip("SOLVERBENCH_MATRICES names no folder of public matrices")
    return Path(os.environ["SOLVERBENCH_MATRICES"]).resolve()


@pytest.fixture
def check_arrays(bench):
    """Judges NumPy arrays. A matrix of None is the last one again."""
    np = pytest.importorskip("numpy")

    def judge(x, *flags):
        np.save(bench.folder / "x.npy", x)
        done = bench("check", "--x=x.npy", "--format=json", *flags)
        verdict = strict_json(done.out)
        assert done.status == {"pass": 0, "fail": 1}.get(verdict["status"], 2)
        return verdict

    def on_matrix(a, b, x, *flags):
        if a is not None:
            entries = pytest.importorskip("scipy.sparse").coo_matrix(a)
            write = pytest.importorskip("scipy.io").mmwrite
            write(bench.folder / "A.mtx", entries, precision=17, symmetry="general")
        np.save(bench.folder / "b.npy", b)
        return judge(x, "--matrix=A.mtx", "--b=b.npy", *flags)

    def on_batch(arrays, x, *flags):
        np.save(bench.folder / "diagonals.npy", arrays)
        return judge(x, "--diagonals=diagonals.npy", "--layout=strided", *flags)

    on_matrix.batch = on_batch
    return on_matrix

"""`solverbench.check`, `assert_solves` and `run`, and the manual's examples."""

import multiprocessing
import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from conftest import ROOT, wait_for

np = pytest.importorskip("numpy")
sparse = pytest.importorskip("scipy.sparse")
sb = pytest.importorskip("solverbench")
pytestmark = pytest.mark.unsanitized


def system(dtype, n=30):
    """Diagonals, their dense matrix with corners and without, and b."""
    random = np.random.default_rng(1)
    dl, d, du, b = random.uniform(-1, 1, (4, n)) + 1j * random.uniform(-1, 1, (4, n))
    dl, d, du, b = (
        (array if np.dtype(dtype).kind == "c" else array.real).astype(dtype)
        for array in (dl, d + 4, du, b)
    )
    A = np.diag(dl[1:], -1) + np.diag(d) + np.diag(du[:-1], 1)
    ring = A.copy()
    ring[0, -1], ring[-1, 0] = dl[0], du[-1]
    return (dl, d, du), A, ring, b


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64", "complex128"])
def test_every_form_of_a_matrix_gets_the_same_verdict(dtype):
    diagonals, A, _, b = system(dtype)
    right, wrong = np.linalg.solve(A, b), np.linalg.solve(A.T, b)
    for form in (A, np.asfortranarray(A), sparse.csr_matrix(A), sparse.dia_matrix(A), diagonals):
        verdict = sb.check(form, b, right)
        assert verdict and verdict.status == "pass" and verdict.residual_ratio < 5
        assert (sb.check(form, b, wrong).status, sb.check(form, b, wrong).cause) == (
            "fail",
            "transpose",
        )


def test_diagonals_broadcast_over_a_batch_and_take_flags():
    diagonals, _, ring, b = system("float64")
    sides = np.stack([[b, 2 * b, 3 * b], [-b, b, b]])
    x = np.linalg.solve(ring, sides[..., None])[..., 0]
    sb.assert_solves(diagonals, sides, x, periodic=True)
    with pytest.raises(AssertionError, match="fail: .*corners"):
        sb.assert_solves(diagonals, sides, x)


def test_bad_arrays_are_named():
    (dl, d, du), A, _, b = system("float64")
    with pytest.raises(sb.InputError, match="^x: "):
        sb.check(A, b, b[1:])
    with pytest.raises(ValueError, match="^dl: its shape"):
        sb.check((dl[2:], d, du), b, b)
    with pytest.raises(TypeError, match="x: the type float16"):
        sb.check(A, b, b.astype("float16"))


def test_run_takes_flags_and_arrays():
    run = sb.run(filter="lapack_gtsv", n=[8, 9], batch=[2], type="f64")
    assert [(r["n"], r["status"]) for r in run.records] == [(8, "pass"), (9, "pass")]
    assert run.exit_status == 0 and "lapack_gtsv" in str(run)
    _, A, _, b = system("float64")
    (record,) = sb.run(filter="lapack_gtsv", matrix=sparse.csr_matrix(A), b=b).records
    assert (record["n"], record["status"], record["solve_ns"] > 0) == (30, "pass", True)
    with pytest.raises(sb.InputError, match="^--n"):
        sb.run(n=0)


def test_no_message_names_a_temporary_file():
    _, A, _, b = system("float64")
    with pytest.raises(sb.InputError, match="^b: b is 29 by 1"):
        sb.run(matrix=A, b=b[1:])
    run = sb.run(filter="lapack_gtsv", matrix=A, b=b)
    assert "solverbench-" not in f"{run}{run.records}"


def test_a_bad_flag_is_named():
    _, A, _, b = system("float64")
    with pytest.raises(sb.InputError, match="'--periodik'; did you mean --periodic"):
        sb.check(A, b, b, periodik=True)


def test_a_forked_child_can_check_after_its_parent():
    arrays = np.ones((2, 300, 3000))
    zero, one = 0 * arrays[0], arrays[0]
    sb.assert_solves((zero, one, zero), *arrays)
    child = multiprocessing.get_context("fork").Process(
        target=sb.assert_solves, args=((zero, one, zero), *arrays), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/python-solvers.md"])
@pytest.mark.parametrize("on_gpu", [False, True])
def test_the_manual_runs(page, on_gpu, tmp_path, request):
    if on_gpu:
        request.getfixturevalue("gpu")
        for name in ("_solverbench_cuda", "torch", "cupy"):
            pytest.importorskip(name)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    for block in blocks:
        name = re.match(r"# (\w+\.py)\n", block)
        script = tmp_path / (name[1] if name else "example.py")
        script.write_text(block)
        needed = re.findall("import (cupy|torch|jax)", block)
        if bool(re.search("cupy|cuda", block)) == on_gpu and all(map(find_spec, needed)):
            subprocess.run([sys.executable, script], cwd=tmp_path, check=True)


@pytest.mark.parametrize("shape", [(4,), (6,), (4, 4), (6, 4), (3, 6)])
def test_diagonals_are_taken_whatever_their_shape(shape):
    x = np.random.default_rng(2).uniform(1, 2, shape)
    zero, two = np.zeros(shape), np.full(shape, 2.0)
    for diagonals in ((zero, two, zero), (zero, zero, two, zero, zero)):
        verdict = sb.check(diagonals, 2 * x, x)
        assert (verdict.status, verdict.notes) == ("pass", [])


SCRIPT = """
import numpy as np, solverbench as sb
print("the script began")
scale = 1.0

def mine(dl, d, du, b):
    return scale * sb.solve_tridiagonal(dl, d, du, b)

@sb.solver(family="gtsv", pivots=True)
class Wrong:
    def solve(self, dl, d, du, b):
        return b / d

b = np.random.default_rng(1).random((40, 6))
run = sb.run(plugin=[mine, Wrong], diagonals=(-1, 4, -2), b=b, axis=0, filter="/(mine|wrong)/")
assert [(r["solver"], r["status"], r["n"]) for r in run.records] == [
    ("mine", "pass", 40), ("wrong", "fail", 40)
], run
assert {advice["solver"] for advice in run.advice} == {"mine"}
assert "the best is mine" in run._repr_html_() and "solverbench-" not in str(run)
assert run.plot()._repr_png_().startswith(b"\\x89PNG")
"""


def test_a_script_without_a_guard_ranks_its_own_functions_and_runs_once(tmp_path):
    pytest.importorskip("cloudpickle")
    (tmp_path / "script.py").write_text(SCRIPT)
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (0, "the script began\n"), done.stderr


def test_no_process_outlives_a_killed_interpreter(tmp_path):
    pytest.importorskip("cloudpickle")
    script = """import os, pathlib, time, solverbench as sb
def hangs(dl, d, du, b):
    pathlib.Path(f"{os.getpid()}.pid").touch()
    time.sleep(100)
sb.run(plugin=hangs, filter="hangs", n=8)"""
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, env=environment) as process:
        (mark,) = wait_for(lambda: list(tmp_path.glob("*.pid")))
        process.kill()
    wait_for(lambda: not Path("/proc", mark.stem).exists(), 20)


def test_a_solver_in_python_takes_a_product():
    flags = {"plugin": "solverbench.rivals", "filter": "scipy_csr_product", "n": 50, "rhs": [1, 3]}
    assert {r["status"] for r in sb.run(**flags).records if not r["options"]} == {"pass"}

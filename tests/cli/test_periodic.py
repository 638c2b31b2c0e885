"""Tridiagonal and pentadiagonal systems whose diagonals wrap round into the corners."""

import json
import shlex

import pytest
from conftest import plugin

np = pytest.importorskip("numpy")
VALIDATE = "--suite=validate"


def ring(n, values):
    """The dense matrix whose row i has `values[i]` around its diagonal."""
    a = np.zeros((n, n))
    for row in range(n):
        for k, value in enumerate(values[row]):
            a[row, (row + k - len(values[row]) // 2) % n] += value
    return a


def random_rows(n, width):
    rows = np.random.default_rng(n).uniform(-1, 1, (n, width))
    rows[:, width // 2] += width + 1
    return rows


@pytest.mark.parametrize("width", [3, 5])
@pytest.mark.parametrize("n", [1, 2, 3, 4, 5, 12])
def test_check_takes_the_ends_for_corners(bench, n, width):
    rows, b = random_rows(n, width), np.sin(1 + np.arange(n))
    np.savetxt(bench.folder / "d.txt", np.column_stack([rows, b]))
    flags = ("check", "--diagonals=d.txt", f"--n={n}", "--layout=strided", "--x=x.txt")
    np.savetxt(bench.folder / "x.txt", np.linalg.solve(ring(n, rows), b))
    assert bench(*flags, "--periodic").status == 0
    assert bench(*flags).status == 1
    if n > width:
        open_band = np.triu(np.tril(ring(n, rows), width // 2), -(width // 2))
        np.savetxt(bench.folder / "x.txt", np.linalg.solve(open_band, b))
        verdict = json.loads(bench(*flags, "--periodic", "--format=json").out)
        assert (verdict["status"], verdict["cause"]) == ("fail", "corners_ignored")


def test_a_right_solver_passes_at_every_size_and_wrong_corners_are_caught(bench):
    run = bench.run(
        plugin("periodic"),
        VALIDATE,
        r"--filter=ring/f64/dominant/n:\d\d?/batch:\d\d?/rhs:\d\d?(/|$)",
    )
    right = [case for case in run.cases if case["solver"] == "ring"]
    assert {case["status"] for case in right} == {"pass"}
    assert {case["n"] for case in right if case["options"].get("periodic")} >= set(range(1, 7))
    failed = [case for case in run.cases if case["status"] != "pass"]
    assert all("/periodic:1" in case["name"] for case in failed)
    assert {(case["solver"], case["cause"]) for case in failed if case["n"] > 6} == {
        ("open_ring", "corners_ignored"),
        ("twisted_ring", None),
    }
    assert "only cases with periodic corners" in run.out
    assert bench(*shlex.split(failed[-1]["reproduce"])[1:]).status == 1


def test_only_solvers_that_take_corners_are_planned(bench):
    flags = ("--n=50", "--type=f64", plugin("c_thomas"))
    run = bench.run("--periodic", *flags)
    assert {case["family"] for case in run.cases} == {"gtsv", "gpsv"}
    on_gpu = {case["solver"] for case in run.cases if case["device"] == "gpu"}
    assert all(name.startswith(("native_", "cusparse_sherman_morrison_")) for name in on_gpu)
    assert {"native_gpsv_stable_middle", "cusparse_sherman_morrison_strided"} <= on_gpu
    assert {name: status for name, status in run.statuses().items() if name not in on_gpu} == {
        **{
            f"cpu_{family}_{layout}": "pass"
            for family in ("gtsv", "gpsv")
            for layout in ("strided", "interleaved", "middle")
        },
        "lapack_sherman_morrison": "pass",
        "eigen_sparse_lu": "pass",
        "c_thomas": "unsupported",
    }
    assert "is a periodic tridiagonal matrix of 50 rows" in run.out
    assert "does not take periodic systems" in run.out
    assert not any("sherman" in name or "periodic" in name for name in bench.names(*flags))
    assert not any("c_thomas" in n and "periodic" in n for n in bench.names(flags[2], VALIDATE))


@pytest.mark.parametrize(("family", "width"), [("gtsv", 3), ("gpsv", 5)])
def test_a_file_with_corners_is_recognised(bench, write_matrix, family, width):
    write_matrix("A.mtx", ring(12, random_rows(12, width)).tolist())
    run = bench.run("--matrix=A.mtx", "--type=f64", "--filter=^g")
    assert run.status == 0
    assert set(run.statuses("problem")) == {f"{family}/f64/A/n:12/batch:1/rhs:1/periodic:1"}
    statuses = run.statuses("name")
    assert statuses["gpsv/lapack_sherman_morrison/f64/A/n:12/batch:1/rhs:1/periodic:1"] == "pass"
    assert statuses["general/eigen_sparse_lu/f64/A/n:12/batch:1/rhs:1"] == "pass"
    assert len(json.loads(bench("show", "r.json", "--format=json").out)["rankings"]) == 1


@pytest.mark.parametrize("layout", ["strided", "interleaved"])
def test_a_generated_batch_reads_back(bench, layout):
    shape = ("--n=9", f"--layout={layout}", "--periodic")
    recipe = ("--matrix=compact_derivative", "--family=gpsv", "--batch=4")
    assert bench("generate", *recipe, *shape, "--out=.").status == 0
    assert bench("check", "--diagonals=diagonals.txt", *shape, "--x=x.txt").status == 0
    run = bench.run("--diagonals=diagonals.txt", *shape, "--filter=sherman")
    assert (run.status, run.report["context"].get("notes")) == (0, None)


def test_what_cannot_be_periodic_is_refused(bench, write_matrix):
    write_matrix("A.mtx", np.ones((7, 7)).tolist())
    assert bench("--periodic", "--matrix=A.mtx").refused("--periodic", "A.mtx")
    assert bench("--periodic", "--matrix=laplacian_2d").refused("--periodic", "not banded")
    flags = ("--matrix=arrow", "--n=4", "--periodic", "--out=.")
    assert bench("generate", *flags).refused("--periodic", "not banded")

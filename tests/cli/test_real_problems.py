"""The verdict on what simulations produce: penalty rows, singular systems, mixed batches, b = 0."""

import json

import pytest
from conftest import plugin

np = pytest.importorskip("numpy")
sparse = pytest.importorskip("scipy.sparse")


def second_difference(n):
    return sparse.diags([-1.0, 2, -1], [-1, 0, 1], shape=(n, n))


def neumann(nx, ny, seed=5):
    """With a conductance of its own on each face."""
    steps = [sparse.diags([-1.0, 1], [0, 1], shape=(n - 1, n)) for n in (nx, ny)]
    gradient = sparse.vstack(
        [sparse.kron(sparse.eye(ny), steps[0]), sparse.kron(steps[1], sparse.eye(nx))]
    )
    faces = np.random.default_rng(seed).uniform(0.5, 2, gradient.shape[0])
    return (gradient.T @ sparse.diags(faces) @ gradient).toarray()


def with_penalty(a, rows):
    a = a.copy()
    a[rows, rows] = 1e30
    return a


def dense(dl, d, du):
    return np.diag(dl[1:], -1) + np.diag(d) + np.diag(du[:-1], 1)


def test_no_wrong_answer_passes_on_a_large_single_precision_problem(check_arrays):
    for side, status in ((200, "fail"), (500, "outside_contract")):
        a = sparse.kronsum(*[second_difference(side)] * 2).tocsc()
        b = np.ones(side * side, "f")
        # By the sine transform, which diagonalises it.
        modes = np.sin(np.pi * np.outer(*[np.arange(1, side + 1)] * 2) / (side + 1))
        values = 2 - 2 * np.cos(np.pi * np.arange(1, side + 1) / (side + 1))
        source = modes @ np.ones((side, side)) @ modes / np.add.outer(values, values)
        x = (modes @ source @ modes * (2 / (side + 1)) ** 2).ravel().astype("f")
        assert check_arrays(a, b, x)["status"] == "pass"
        negated = check_arrays(None, b, -x)
        assert negated["residual_ratio"] < 30 + 10 * side
        assert negated["status"] == status
        assert (negated["cause"] == "scaled_solution") == (status == "fail")
    for wrong in (1000 * x, 1e6 * np.outer(modes[2], modes[2]).ravel().astype("f")):
        assert check_arrays(None, b, wrong)["status"] != "pass"


def test_penalty_rows_do_not_hide_the_other_rows(bench, check_arrays):
    a = with_penalty(neumann(6, 6), np.arange(6))
    b = np.where(np.arange(36) < 6, 1e30, 1)
    x = np.linalg.solve(a, b)
    boundary_only = (np.arange(36) < 6) * 1.0
    assert check_arrays(a, b, x, "--tolerance=1e-6")["status"] == "pass"
    assert check_arrays(a, b, boundary_only, "--tolerance=1e-6")["cause"] == "badly_scaled"
    assert check_arrays(a, b, boundary_only)["status"] == "fail"

    run = bench.run("--matrix=A.mtx", "--b=b.npy", "--type=f64", "--filter=/(eigen|cpu)_")
    assert run.status == 0
    advice = json.loads(bench("show", "r.json", "--format=json").out)["advice"][0]
    (advised,) = [case for case in run.cases if case["name"] == advice["name"]]
    assert advised["forward_error"] < 1e-10
    assert run.statuses()["eigen_cg"] == "outside_contract"


def test_a_product_that_overflows_its_type_is_nobodys_fault(bench, write_matrix):
    write_matrix("A.mtx", [[1e30, 1.0], [1.0, 2.0]])
    write_matrix("b.mtx", [[1e30], [1.0]])
    run = bench.run("--matrix=A.mtx", "--b=b.mtx", "--filter=/eigen_")
    assert run.status == 0
    products = {case["type"]: case for case in run.cases if case["family"] == "spmv"}
    assert (products["f32"]["cause"], products["f64"]["status"]) == ("overflow", "pass")


def test_penalty_rows_excuse_nothing_that_lu_gets_right(bench, check_arrays):
    a = with_penalty(second_difference(20).toarray(), [0, 19])
    b = np.r_[0, np.ones(18), 0]
    x = np.linalg.solve(a, b)
    assert check_arrays(a, b, x)["status"] == "pass"
    for wrong in (-x, x * np.nan):
        assert check_arrays(a, b, wrong)["status"] == "fail"
    flags = ("--matrix=A.mtx", "--matrix=poisson", "--n=20", "--filter=/nan_on_penalty/f64")
    run = bench.run(plugin("real_mistakes"), *flags)
    assert (run.status, run.statuses("matrix")) == (1, {"A": "fail", "poisson": "pass"})


@pytest.mark.parametrize("integers", [False, True])
def test_a_singular_system_with_a_consistent_b_is_an_ordinary_problem(
    bench, check_arrays, integers
):
    a = neumann(5, 4)
    if integers:
        a = -1.0 * (a < 0)
        a -= np.diag(a.sum(1))
    b = np.cos(np.arange(20))
    b -= b.mean()
    x = np.linalg.lstsq(a, b, rcond=None)[0]
    for answer, flags in ((x, ()), (x - x[0], ()), (x + 3, ("--tolerance=1e-10",))):
        verdict = check_arrays(a, b, answer, *flags)
        assert verdict["status"] == "pass"
        assert [note.split(",")[0] for note in verdict["notes"]] == ["x is one of many solutions"]
    assert check_arrays(a, b, x + 0.01 * np.sin(np.arange(20)))["status"] == "fail"
    for answer in (x, x + 1e16):
        verdict = check_arrays(a, b + 1, answer)
        assert verdict["status"] != "pass"
        assert "b is not in the matrix's range" in verdict["reason"]
    facts = json.loads(bench("inspect", "A.mtx", "--format=json").out)
    assert (facts["singular"], facts["constant_null_space"]) == (True, True)
    assert facts["positive_definite"] is False


def test_iterations_are_timed_and_ranked_on_a_singular_system(bench):
    run = bench.run("--matrix=neumann_2d", "--n=900", "--type=f64", "--filter=cg")
    assert run.status == 0
    passed = {case["solver"] for case in run.cases if case["phases"]}
    assert {"eigen_cg", "cpu_cg_jacobi"} <= passed
    if run.statuses()["petsc_cg_gamg"] != "skipped":
        assert {"petsc_cg_gamg", "petsc_cg_jacobi"} <= passed
    assert "the best is" in run.out
    assert "x is one of many solutions" in run.out


def pressure_modes(n=16, modes=12):
    random = np.random.default_rng(3)
    faces = np.ones(n - 1)  # So that the last pivot of mode 0 is exactly zero.
    dl, du = (np.tile(np.r_[ends], (modes, 1)) for ends in ((0, *-faces), (*-faces, 0)))
    d = -dl - du + np.linspace(0, 2, modes)[:, None]
    b = random.normal(size=(modes, n))
    b[0] -= b[0].mean()
    systems = zip(dl, d, du, b, strict=True)
    solve = [np.linalg.lstsq(dense(*s[:3]), s[3], rcond=None)[0] for s in systems]
    return np.stack([dl, d, du, b]), np.array(solve)


def test_a_singular_line_does_not_hide_the_others(bench, check_arrays):
    arrays, x = pressure_modes()
    verdict = check_arrays.batch(arrays, x)
    assert verdict["status"] == "pass"
    assert "system 0 is singular" in verdict["notes"][0]
    x[7, 3] += 0.5
    for first in (x[0], np.nan):
        x[0] = first
        verdict = check_arrays.batch(arrays, x)
        assert (verdict["status"], "system 7" in verdict["reason"]) == ("fail", True)
    run = bench.run(
        "--diagonals=diagonals.npy", "--layout=strided", "--filter=/(eigen|lapack|cpu)_"
    )
    assert run.status == 0
    assert "the best is" in run.out


def test_a_penalty_in_one_system_does_not_excuse_another(check_arrays):
    arrays, _ = pressure_modes(8, 3)
    arrays[1, 0, 0] = 1e30
    x = np.array([np.linalg.solve(dense(*s[:3]), s[3]) for s in arrays.swapaxes(0, 1)])
    x[2] = np.nan
    verdict = check_arrays.batch(arrays, x)
    assert (verdict["status"], "system 2" in verdict["reason"]) == ("fail", True)


def test_zero_solves_a_zero_b_and_nothing_else_does(check_arrays):
    a, zeros = neumann(3, 3) + np.eye(9), np.zeros(9)
    assert check_arrays(a, zeros, zeros)["status"] == "pass"
    verdict = check_arrays(a, zeros, zeros * np.nan)
    assert (verdict["status"], verdict["reason"]) == (
        "fail",
        "x is NaN or infinite, first at row 0",
    )


@pytest.mark.parametrize(
    ("solver", "words"), [("divides_by_b", "/zero_b/"), ("sixteen_factors", "/rhs:[23]")]
)
def test_validate_has_a_zero_b_and_batches_with_several_columns(bench, solver, words):
    part = rf"--filter=/{solver}/f64/\w+/n:\d\d?/batch:\d{{1,4}}/rhs:\d\d?$"
    run = bench.run(plugin("real_mistakes"), "--suite=validate", part)
    failed = {case["name"] for case in run.cases if case["status"] == "fail"}
    assert (run.status, bool(failed)) == (1, True)
    assert failed & set(
        bench.names(plugin("real_mistakes"), "--suite=validate", f"--filter={words}")
    )


@pytest.mark.parametrize("factor", [50, 100])
def test_one_system_has_one_verdict_in_any_form(check_arrays, factor):
    n = 400
    d, off = np.full(n, 4.0), np.full(n, -1.0)
    a = dense(off, d, off) - np.eye(n, k=n - 1) - np.eye(n, k=1 - n)
    x = np.ones(n)
    b = a @ x
    x[9] += factor * 1.5 * 2.0**-53
    as_matrix = check_arrays(a, b, x)
    as_diagonals = check_arrays.batch(np.stack([off, d, off, b])[:, None], x[None], "--periodic")
    assert as_matrix == as_diagonals
    assert as_matrix["status"] == ("pass" if factor < 60 else "fail")

"""The rivals on the CPU are right in every way in which they share out their work."""

import pytest


@pytest.mark.parametrize("threads", [1, 3, 16])
def test_the_vectorised_solvers_are_right_on_any_number_of_threads(bench, monkeypatch, threads):
    monkeypatch.setenv("OMP_NUM_THREADS", str(threads))
    monkeypatch.setenv("OMP_WAIT_POLICY", "passive")
    # Part-filled lanes and blocks, shared matrices in a batch, and systems cut into segments.
    for shapes in (("--n=1,2,129", "--batch=1,19,300", "--rhs=1,21"), ("--n=17001", "--batch=1,2")):
        run = bench.run("--suite=validate", "--filter=/cpu_g", *shapes)
        assert {case["status"] for case in run.cases} == {"pass"}
        assert not any(case["matrix_repeated"] for case in run.cases)


# ASan holds freed memory back, which looks like a leak.
@pytest.mark.unsanitized
def test_the_vectorised_solvers_get_no_caution(bench):
    run = bench.run("--suite=validate", "--filter=/cpu_g", "--n=129", "--strict")
    assert (run.status, [case["cautions"] for case in run.cases]) == (0, [[]] * 36)


@pytest.mark.parametrize("shape", [("--batch=1,2",), ("--batch=35",), ("--rhs=9",)])
def test_long_systems_are_right_whether_or_not_their_ties_fade(bench, shape):
    recipes = "dominant crank_nicolson hyperdiffusion poisson ill_conditioned nearly_singular"
    flags = ("--suite=validate", "--filter=/cpu_g", "--type=f64,c64", "--n=17001", *shape)
    run = bench.run(*flags, *(f"--matrix={recipe}" for recipe in recipes.split()))
    assert run.status == 0
    for case in run.cases:
        if case["traits"].get("dominant") and case["type"] == "f64":
            assert case["residual_ratio"] < 10, case["name"]


@pytest.mark.parametrize("dtype", ["f", "d", "F", "D"])
@pytest.mark.parametrize("lower", [1, 3])
@pytest.mark.parametrize("row", [(-31, 2, 29), (-5.2, 0.4, 4.8), (1, -0.3, 1)])
def test_no_row_is_carried_through_a_matrix_of_convection_or_waves(bench, dtype, lower, row):
    np = pytest.importorskip("numpy")
    arrays = np.zeros((lower + 3, 1, 30000), dtype)
    dl, d, du, b = arrays[-4:, 0]
    dl[1:], d[:], du[:-1] = row
    b[:] = np.random.default_rng(1).uniform(-1, 1, len(b))
    np.save(bench.folder / "a.npy", arrays * (1j if dtype == "D" else 1))
    flags = ("--diagonals=a.npy", "--layout=strided", f"--bands={lower},1")
    (case,) = bench.run("--suite=validate", "--filter=gbsv/cpu_gbsv_strided", *flags).cases
    assert case["status"] == "pass"
    assert case["residual_ratio"] < 20


def test_the_report_names_the_blas_and_lapack_in_use(machine):
    assert all(".so" in machine["versions"][name] for name in ("blas", "lapack"))
    assert ("openblas" in machine["versions"]) == ("openblas" in machine["versions"]["blas"])

"""The rivals on the CPU are right in every way in which they share out their work."""

import pytest


@pytest.mark.parametrize("threads", [1, 3, 16])
def test_the_vectorised_solvers_are_right_on_any_number_of_threads(bench, monkeypatch, threads):
    monkeypatch.setenv("OMP_NUM_THREADS", str(threads))
    monkeypatch.setenv("OMP_WAIT_POLICY", "passive")
    # Part-filled lanes and blocks, shared matrices in a batch, and systems cut into segments.
    for shapes in (("--n=1,2,129", "--batch=1,19,300", "--rhs=1,21"), ("--n=9001", "--batch=1,2")):
        run = bench.run("--suite=validate", "--filter=/cpu_", *shapes)
        assert {case["status"] for case in run.cases} == {"pass"}
        assert not any(case["cautions"] or case["matrix_repeated"] for case in run.cases)


def test_segments_are_stable_where_their_ties_do_not_fade(bench):
    flags = ("--suite=validate", "--filter=/(cpu_g.sv_strided|lapack_g[bt]sv)/(f64|c128)")
    run = bench.run(*flags, "--matrix=poisson", "--matrix=hyperdiffusion", "--n=8191,70001")
    assert len(run.cases) >= 16
    assert {case["status"] for case in run.cases} == {"pass"}


def test_the_report_names_the_blas_and_lapack_in_use(machine):
    assert all(".so" in machine["versions"][name] for name in ("blas", "lapack"))
    assert ("openblas" in machine["versions"]) == ("openblas" in machine["versions"]["blas"])

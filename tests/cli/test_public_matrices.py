"""Other people's files, against the facts in the manifest.json that comes with them."""

import json
import re

import pytest

EXACT = {"rows", "cols", "nnz", "field", "symmetric", "hermitian", "zero_diagonal_entries"}
EXACT |= {"lower_bandwidth", "upper_bandwidth"}
# See docs/findings.md.
GTSV2_FAILS = {("T_Alemdar_1", "f32"), ("T_plat1919", "f32"), ("T_plat1919", "f64")}


@pytest.fixture
def manifest(public_matrices):
    return json.loads((public_matrices / "manifest.json").read_text())


def test_readable_files_give_their_facts(bench, public_matrices, manifest):
    readable = [entry for entry in manifest if "why" not in entry]
    assert readable
    for entry in readable:
        run = bench("inspect", public_matrices / entry["file"], "--format=json")
        assert run.status == 0, run.err
        facts = json.loads(run.out)
        for key in EXACT & set(entry):
            assert facts[key] == entry[key], (entry["file"], key)
        assert facts["frobenius_norm"] == pytest.approx(entry["frobenius_norm"], rel=1e-10, abs=0)
        if "condition_1norm" not in entry:
            continue
        condition = entry["condition_1norm"]
        if condition is not None and condition > 1e16:
            # Past 1/u the estimate, and the sign of the last Cholesky pivot, are rounding error.
            assert facts["condition_1norm"] > 1e15, entry["file"]
            continue
        assert facts["singular"] == (condition is None), entry["file"]
        assert facts["positive_definite"] == entry["positive_definite"], entry["file"]
        if condition is not None:
            assert 1 / 3 < facts["condition_1norm"] / condition < 3, entry["file"]


def test_invalid_files_are_refused_by_name_and_line(bench, public_matrices, manifest):
    invalid = [public_matrices / entry["file"] for entry in manifest if "why" in entry]
    assert invalid
    for path in invalid:
        for run in (bench("inspect", path), bench(f"--matrix={path}")):
            assert run.refused()
            assert re.search(rf"{re.escape(path.name)}:\d+: \w", run.err)


def test_stable_solvers_pass_the_tridiagonal_files(bench, public_matrices):
    files = [f"--matrix={path}" for path in (public_matrices / "tridiagonal").iterdir()]
    run = bench.run("--filter=^gtsv/", *files)
    for case in run.cases:
        if case["status"] == "skipped":
            continue
        is_gtsv2 = case["solver"] in ("cusparse_gtsv2", "cusparse_gtsv2_joined")
        if case["solver"] == "lapack_pttrf" and case["status"] == "unsupported":
            assert "positive definite" in case["reason"], case
        elif is_gtsv2 and (case["matrix"], case["type"]) in GTSV2_FAILS:
            assert case["status"] == "fail", case
        elif case.get("symptom") == "no_correct_digit":
            assert case["condition"] > (1e6 if case["type"] == "f32" else 1e15), case
        elif case["matrix"] == "T_plat1919" or not case["pivots"]:
            assert case["status"] in ("pass", "outside_contract"), case
        else:
            assert case["status"] == "pass", case

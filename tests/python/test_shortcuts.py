"""A solver that leaves out work fails, gains no time by it, or is not advised."""

import json

import pytest
from conftest import ROOT

pytest.importorskip("scipy")
# Python cannot load a worker that was built with the sanitizers.
pytestmark = pytest.mark.unsanitized
SHORTCUTS = f"--plugin={ROOT}/tests/plugins/shortcuts.py"
SHAPE = ("--n=200", "--batch=6", "--type=f64")


def test_a_cache_keyed_on_samples_fails(bench):
    run = bench.run(SHORTCUTS, "--filter=glimpses", *SHAPE)
    assert {c["solver"]: (c["status"], c["cause"], c["facts"]["round"]) for c in run.cases} == {
        "glimpses_all": ("fail", "previous_values", "few_in_b"),
        "glimpses_b": ("fail", "previous_values", "few_in_b"),
        "glimpses_the_matrix": ("fail", "previous_values", "few_values"),
    }


def test_validate_also_changes_the_first_and_last_rows(bench):
    sizes = ",".join(map(str, range(500, 520)))
    flags = ("--suite=validate", "--matrix=dominant", f"--n={sizes}", "--type=f64")
    run = bench.run(SHORTCUTS, "--filter=ignores_the_ends", *flags)
    assert {case["cause"] for case in run.cases} == {None, "previous_values"}


def test_no_solve_repeats_an_earlier_one(bench):
    run = bench.run(SHORTCUTS, "--filter=tells_of_repeats", *SHAPE)
    assert run.statuses() == {"tells_of_repeats": "pass"}
    assert run.err.split().count("new") > len(run.cases[0]["phases"]["solve"]["samples_ns"])
    assert "repeated" not in run.err.partition("[1/1]")[0]  # The probes follow that line.


@pytest.mark.parametrize(
    ("solver", "recipe"), [("looks_only_nearby", "poisson"), ("claims_to_pivot", "needs_pivoting")]
)
def test_a_solver_that_fails_a_hard_matrix_is_not_advised(bench, validate, solver, recipe):
    run = bench.run(SHORTCUTS, f"--filter={solver}", *SHAPE)
    validate(run.report)
    assert (run.status, run.statuses("matrix")) == (1, {"dominant": "pass", recipe: "fail"})
    assert f"is not advised, since it failed the case gtsv/{solver}/f64/{recipe}/n:200/" in run.out
    assert json.loads(bench("show", "r.json", "--format=json").out)["advice"] == []


def test_a_hard_case_that_was_mended_is_not_missed(bench):
    assert bench.run(SHORTCUTS, "--filter=looks_only_nearby", *SHAPE).status == 1
    report = json.loads((bench.folder / "r.json").read_text())
    (bench.folder / "mended.json").write_text(json.dumps(report | {"cases": report["cases"][:1]}))
    assert bench("compare", "r.json", "mended.json").status == 0
    assert bench("compare", "mended.json", "r.json").status == 1


def test_a_thorough_solver_is_advised(bench):
    run = bench.run(SHORTCUTS, "--filter=thorough", *SHAPE)
    assert (run.status, len(run.cases)) == (0, 1)
    assert "the best is thorough" in run.out

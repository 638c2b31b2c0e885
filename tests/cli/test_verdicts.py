"""A pass means right, at any size, and nothing that follows a verdict replaces it."""

import pytest
from conftest import plugin


@pytest.mark.unsanitized
def test_stale_factors_fail_on_a_large_timed_case(bench):
    flags = ("--filter=stale_factors/f64", "--n=1024", "--batch=4096")
    (case,) = bench.run(plugin("banded_mistakes"), *flags).cases
    assert (case["status"], case["cause"], case["phases"]) == ("fail", "previous_values", {})


def test_an_answer_with_no_correct_digit_is_neither_passed_nor_timed(bench):
    run = bench.run("--filter=lapack_gtsv/f32", "--matrix=poisson", "--n=8,10000")
    exact, rough = run.cases
    assert (exact["status"], exact["notes"]) == ("pass", [])
    assert (rough["status"], rough["reason"]) == ("pass", "")
    assert rough["notes"][0].startswith("x has only 2 correct digits")
    assert rough["notes"][0] in run.out
    bench("generate", "--matrix=beam", "--n=1000", "--out=.")
    (bench.folder / "ones.txt").write_text("1\n" * 1000)
    (lost,) = bench.run("--filter=lapack_gbsv/f32", "--matrix=A.mtx", "--b=ones.txt").cases
    assert (lost["status"], lost["phases"]) == ("outside_contract", {})
    assert lost["residual_ratio"] < 60
    assert lost["forward_error"] > 0.1


def test_a_negated_answer_does_not_hide_behind_a_small_residual(bench):
    n = 2048
    entries = [f"{i} {i} 2e-9" for i in range(1, n + 1)]
    entries += [f"{i + 1} {i} -1e-9" for i in range(1, n)]
    head = f"%%MatrixMarket matrix coordinate real symmetric\n{n} {n} {len(entries)}\n"
    (bench.folder / "A.mtx").write_text(head + "\n".join(entries))
    (bench.folder / "b.txt").write_text("1\n" * n)
    flags = ("--matrix=A.mtx", "--b=b.txt", "--type=f32", "--filter=/negated_single/")
    (case,) = bench.run(plugin("banded_mistakes"), *flags).cases
    assert case["residual_ratio"] < 60
    assert (case["status"], case["phases"]) == ("outside_contract", {})


def test_a_wrong_timed_sample_fails_and_is_called_intermittent(faulty):
    run = faulty.run("--filter=every_seventh_call/f64", "--n=8")
    assert (run.cases[0]["status"], run.cases[0]["facts"]["round"]) == ("fail", "timed")
    run = faulty.run("--filter=every_seventh_call/f64", "--n=8..20", "--suite=validate")
    assert "intermittent" in run.out
    assert "passes to" not in run.out


@pytest.mark.parametrize(
    ("solver", "matrix", "status"),
    [
        ("slow_control", "needs_pivoting", "fail"),
        ("slow_release", "dominant", "fail"),
        ("slow_but_right", "dominant", "pass"),
    ],
)
def test_what_follows_a_verdict_cannot_replace_it(faulty, solver, matrix, status):
    run = faulty.run(f"--filter=/{solver}/f64", f"--matrix={matrix}", "--n=8", "--timeout=1")
    assert run.statuses() == {solver: status}


@pytest.mark.parametrize(
    "variable",
    ["LIST_TESTS=true", "OUT=stray.json", "FILTER=none", "REPETITIONS=3", "MIN_WARMUP_TIME=1"],
)
def test_the_variables_of_google_benchmark_change_nothing(bench, monkeypatch, variable):
    monkeypatch.setenv(*f"BENCHMARK_{variable}".split("="))
    run = bench.run("--filter=lapack_gtsv/f64", "--n=8")
    assert run.status == 0
    assert 3 <= len(run.cases[0]["phases"]["solve"]["samples_ns"]) <= 25
    assert [path.name for path in bench.folder.iterdir()] == ["r.json"]

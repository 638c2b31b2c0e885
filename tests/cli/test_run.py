"""Whole runs: their statuses, their reports, and what they print."""

import json
import os
import pty
import re
import statistics
import subprocess

import pytest
from bench_plot import load_records

SMALL = ("--filter=gtsv/", "--n=33", "--rhs=1,20", "--batch=1,3")


def test_without_a_gpu_the_cpu_solvers_run_and_one_line_says_why(bench, no_gpu):
    run = bench.run("--filter=gtsv")
    assert run.status == 0
    for case in run.cases:
        runs = case["device"] == "cpu" and case["n"] * case["batch"] * case["rhs"] < 2**20
        takes = case["solver"] != "lapack_pttrf" or case["matrix"] in ("poisson", "identity")
        promises = case["pivots"] or case["matrix"] != "needs_pivoting"
        wanted = "unsupported" if not takes else "pass" if promises else "outside_contract"
        assert case["status"] == (wanted if runs else "skipped"), case
    assert [case["name"] for case in run.cases] == bench.names("--filter=gtsv")
    assert run.out.count("no GPU") == run.out.splitlines()[0].count("no GPU") == 1
    assert run.out.count("\n") < 110
    assert "\033" not in run.out + run.err


def test_every_cusparse_routine_passes_in_every_type_and_shape(bench, gpu):
    run = bench.run("--filter=^gtsv/cusparse", "--require-gpu", "--n=1025", "--rhs=1,33")
    assert run.status == 0
    assert [case["status"] for case in run.cases] == ["pass"] * 8 * 4 * 2
    for case in run.cases:
        assert case["phases"]["solve"]["clock"] == "events"
        assert case["phases"]["solve"]["median_ns"] > case["floor_ns"]
        assert case["phases"]["upload"]["median_ns"] > 0
        assert case["phases"]["download_pinned"]["median_ns"] > 0
        assert case["matrix_repeated"] == (case["rhs"] > 1 and case["layout"] is not None)


def test_only_the_routines_that_pivot_solve_a_zero_diagonal(bench, gpu):
    run = bench.run("--filter=gtsv/(?!lapack_pttrf)", "--matrix=needs_pivoting", "--n=1025")
    for case in run.cases:
        assert case["status"] == ("pass" if case["pivots"] else "outside_contract"), case


def test_cyclic_reduction_on_poisson_is_a_known_fault(bench, gpu):
    run = bench.run("--filter=gtsv/cusparse", "--matrix=poisson", "--n=1025")
    assert run.status == 0
    faulty = {case["solver"] for case in run.cases if case["status"] != "pass"}
    assert faulty == {
        f"cusparse_gtsv2_{end}" for end in ("nopivot", "joined_nopivot", "strided_batch")
    }


@pytest.mark.parametrize("version", [1])
def test_a_stored_report_opens(bench, root, version):
    path = root / f"tests/fixtures/report-v{version}.json"
    shown = bench("show", path)
    assert shown.status == 0
    assert f"{len(json.loads(path.read_text())['cases'])} cases" in shown.out


def test_the_report_fits_its_schema(bench, validate):
    validate(bench.run(*SMALL).report)


def test_the_example_fits_the_schema(root, validate):
    validate(json.loads((root / "examples/h100.json").read_text()))


def test_the_report_is_consistent(bench):
    run = bench.run(*SMALL, "--label=a label", "--seed=5", "--cache=warm")
    context = run.report["context"]
    assert (context["label"], context["seed"], context["cache"]) == ("a label", 5, "warm")
    assert context["complete"]
    rows = {row["name"]: row for row in run.report["benchmarks"]}
    passed = [case for case in run.cases if case["status"] == "pass"]
    assert list(rows) == [case["name"] for case in passed]
    for case in passed:
        phases = case["phases"]
        for timing in phases.values():
            assert abs(timing["median_ns"] - statistics.median(timing["samples_ns"])) < 1
        work = [phases[name] for name in ("analyze", "factor", "solve") if name in phases]
        assert rows[case["name"]]["real_time"] == sum(
            timing["median_ns"] + timing.get("deferred_ns", 0) for timing in work
        )
    case = next(
        c for c in passed if c["name"].endswith("lapack_gtsv/f64/dominant/n:33/batch:3/rhs:20")
    )
    moved = 8 * 33 * 3 * (3 + 2 * 20)
    assert case["floor_ns"] == pytest.approx(moved / context["host_copy_gb_per_s"])


def test_without_out_the_last_line_names_a_new_report(bench):
    paths = {bench("--filter=lapack_gtsv/f32", "--n=4").out.split()[-1] for _ in range(3)}
    assert len(paths) == 3
    for path in paths:
        assert re.fullmatch(r"results/\d{8}-\d{6}(_\d)?\.json", path)
        assert (bench.folder / path).exists()


def test_out_may_be_a_device_or_a_link(bench):
    assert bench(*SMALL, "--out=/dev/null").status == 0
    (bench.folder / "link.json").symlink_to("r.json")
    (bench.folder / "r.json").touch()
    assert bench(*SMALL, "--out=link.json").cases
    assert (bench.folder / "link.json").is_symlink()


def test_a_run_that_judges_nothing_exits_2(bench, no_gpu):
    assert bench.run("--filter=cusparse_gtsv2/", "--n=8").refused("no case could be judged: no GPU")


def test_show_repeats_the_view(bench):
    run = bench.run(*SMALL)
    assert bench("show", "r.json").out + "Report: r.json\n" == run.out
    assert "eigen" not in bench("show", "r.json", "--filter=lapack").out


def test_the_view_ranks_by_time_and_fits_two_screens(bench, root):
    example = root / "examples/h100.json"
    assert bench("show", example).out.count("\n") < 110
    shape = "f64/dominant/n:1025/batch:1/rhs:16384"
    cases = [case for case in json.loads(example.read_text())["cases"] if shape in case["name"]]
    cases = [case for case in cases if case["status"] == "pass"]
    cases.sort(
        key=lambda c: sum(c["phases"].get(p, {}).get("median_ns", 0) for p in ("factor", "solve"))
    )
    view = bench("show", example, f"--filter={shape}", "--all").out
    assert re.findall(r"^ ?\d+ ([a-z]\w+_\w+)", view, re.MULTILINE) == [c["solver"] for c in cases]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"schema_version": 1, "context": {', "parse error"),
        ('{"context": {}, "benchmarks": []}', "no schema_version"),
        ('{"schema_version": 2}', "schema_version is 2"),
        ('{"schema_version": 1, "context": {}}', "context: date: missing"),
    ],
)
def test_show_refuses_what_is_not_a_report(bench, text, words):
    (bench.folder / "bad.json").write_text(text)
    assert bench("show", "bad.json").refused("bad.json", words)


def test_the_options_of_a_stored_report_are_read_from_its_names(bench):
    flags = ("--filter=eigen_triangular/c64", "--n=9", "--fill=upper", "--op=c", "--base=1")
    run = bench.run(*flags)
    report = run.report
    assert report["cases"][0]["options"] == {"fill": "upper", "op": "c", "base": 1}
    for key in ("options", "problem_family", "solver_label", "library"):
        del report["cases"][0][key]
    (bench.folder / "old.json").write_text(json.dumps(report))
    assert bench("show", "old.json", "--all").out == bench("show", "r.json", "--all").out
    assert load_records(bench.folder / "old.json") == load_records(run.path)


def test_a_fall_of_the_gpu_clock_is_said(bench):
    report = bench.run("--filter=lapack_gtsv/f64", "--n=4..6").report
    for lowest, is_said in ((1900, False), (1400, True)):
        for case, clock in zip(report["cases"], (1980, lowest, 1975), strict=True):
            case["gpu_clock_mhz"] = clock
        (bench.folder / "r.json").write_text(json.dumps(report))
        words = f"fell from 1980 MHz to as low as {lowest} MHz in 1 of 3"
        assert (words in bench("show", "r.json").out) == is_said


def test_the_gpu_and_its_clocks_are_recorded(bench, gpu):
    run = bench.run("--filter=native_gtsv_strided/f64", "--n=1025")
    found = run.report["context"]["gpu"]
    assert found["number"] == 0
    assert found["memory_clock_mhz"] > 0
    assert 0.1 < run.cases[0]["gpu_clock_mhz"] / found["clock_mhz"] < 1.5


def test_a_terminal_gets_a_progress_bar(bench):
    ours, theirs = pty.openpty()
    subprocess.run(
        [bench.path, "--filter=lapack_gtsv", "--n=4", "--out=/dev/null"],
        stdout=subprocess.DEVNULL,
        stderr=theirs,
        env={**os.environ, "TERM": "xterm"},
        check=True,
    )
    shown = os.read(ours, 65536).decode()
    assert "[##########          ] 2/4" in shown
    assert "\n" not in shown

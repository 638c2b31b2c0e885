"""compare, history, export and merge."""

import copy
import csv
import io
import itertools
import json
import lzma
import re
import subprocess
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest
from conftest import ROOT, plugin

STORED = json.loads((ROOT / "examples/h100.json").read_text())
STORED["cases"] = [case for case in STORED["cases"] if case["problem"].startswith("gtsv/f64/")]
STORED["benchmarks"] = []
NAME = "gtsv/cusparse_gtsv2_strided_batch/f64/dominant/n:1025/batch:16384/rhs:1"
HOSTILE = ("<script>", "=1+1", "a|b")


def altered(factor=1.0, phase="solve", **context):
    """The stored report, with one case slower by a factor."""
    report = copy.deepcopy(STORED)
    report["context"] |= context
    timing = case_of(report)["phases"][phase]
    timing["samples_ns"] = [round(factor * sample) for sample in timing["samples_ns"]]
    timing["median_ns"] = round(factor * timing["median_ns"])
    return report


def case_of(report):
    return next(case for case in report["cases"] if case["name"] == NAME)


@pytest.fixture
def save(tmp_path):
    def write(name, report):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(json.dumps(report))
        return name

    return write


@pytest.fixture
def compare(bench, save):
    return lambda new, *flags: bench("compare", save("a.json", STORED), save("b.json", new), *flags)


def test_slower_means_past_the_threshold(compare):
    assert compare(altered(1.04)).status == 0
    slower = compare(altered(1.10))
    assert slower.status == 1
    assert f"slower  {NAME}  solve" in slower.out
    assert compare(altered(1.10), "--threshold=15").status == 0
    assert compare(altered(1.10), "--filter=lapack").status == 0
    assert compare(altered(10, "upload")).status == 1
    faster = compare(altered(0.8))
    assert (faster.status, faster.out.split()[:2]) == (0, ["faster", NAME])


def test_a_noisy_case_is_not_called(compare):
    new = altered(1.10)
    timing = case_of(new)["phases"]["solve"]
    timing["samples_ns"] = [round(timing["median_ns"] * k) for k in (0.7, 0.8, 1, 1.3, 1.6)]
    run = compare(new)
    assert (run.status, "too noisy to call  " + NAME in run.out) == (0, True)


def save_repeats(save, card):
    """The samples of runs of one build. The H100's also have one with a solver slowed by 10%."""
    packed = (ROOT / f"tests/fixtures/{card}-repeats.json.xz").read_bytes()
    runs = json.loads(lzma.decompress(packed))
    like = case_of(STORED) | {"device": "cpu" if card == "host" else "gpu"}
    for label, times in runs.items():
        cases = [
            like | {"name": name, "solver": name.split("/")[1], "phases": phases}
            for name, phases in times.items()
        ]
        save(label, STORED | {"cases": cases})
    return runs


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    ("card", "count", "too_noisy"), [("h100", 10, 0.05), ("h200", 8, 0.25), ("host", 7, 0.45)]
)
def test_recorded_runs_of_one_build_raise_no_alarm(bench, save, card, count, too_noisy):
    cases = len(save_repeats(save, card)["run0"])
    for first, second in itertools.permutations(range(count), 2):
        found = json.loads(bench("compare", f"run{first}", f"run{second}", "--format=json").out)
        assert not found["regression"]
        assert second != first + 1 or found["counts"]["too_noisy"] <= too_noisy * cases


def test_a_recorded_slowdown_is_flagged_and_nothing_else(bench, save):
    repeats = save_repeats(save, "h100")
    slowed = {name for name in repeats["slow"] if "/adjustable/" in name}
    long = {name for name in slowed if repeats["run0"][name]["solve"]["median_ns"] > 50_000}
    assert len(long) == 20
    for base in range(10):
        flagged = re.findall(
            r"^slower +(\S+)", bench("compare", f"run{base}", "slow").out, re.MULTILINE
        )
        assert long <= set(flagged) <= slowed


def test_a_wrong_or_vanished_case_fails(compare):
    for status in ("fail", "outside_contract", "unsupported", "skipped"):
        new = altered()
        case_of(new).update(status=status, reason="why", phases={})
        assert compare(new).status == 1
        assert compare(new, "--allow-missing").status == (0 if status == "skipped" else 1)
    new = altered()
    case_of(new)["name"] += "/gap:1"
    found = json.loads(compare(new, "--format=json").out)
    assert (found["regression"], found["counts"]["missing"], found["counts"]["new"]) == (True, 1, 1)
    assert compare(new, "--allow-missing").status == 0
    assert compare(new, "--filter=nothing").refused("nothing was compared")


@pytest.mark.parametrize("before", ["absent", "skipped", "unsupported", "known_fault", "timeout"])
@pytest.mark.parametrize("after", ["fail", "crash"])
def test_a_new_failure_fails_whatever_the_case_was(bench, save, before, after):
    base, new = altered(), altered()
    case_of(base).update(status=before, reason="why", phases={})
    case_of(new).update(status=after, reason="why", phases={})
    base["cases"] = [case for case in base["cases"] if case["status"] != "absent"]
    run = bench("compare", save("a.json", base), save("b.json", new), "--allow-missing")
    assert (run.status, f"now fails  {NAME}  {after}" in run.out) == (1, True)
    assert bench("compare", "b.json", "b.json").status == 0


def test_samples_that_are_all_far_slower_fail_however_noisy(compare):
    new = altered()
    timing = case_of(new)["phases"]["solve"]
    timing["samples_ns"] = [timing["median_ns"] * k for k in (2, 3, 10, 30, 90)]
    run = compare(new)
    assert (run.status, f"slower  {NAME}" in run.out) == (1, True)


def test_a_baseline_without_times_is_mentioned(bench, save, compare):
    untimed = STORED | {"cases": [case | {"phases": {}} for case in STORED["cases"]]}
    assert "no times" not in compare(altered()).out
    assert "holds no times" in bench("compare", save("u.json", untimed), "b.json").out


def test_work_that_moves_to_a_new_phase_still_counts(compare):
    new = altered()
    case_of(new)["phases"]["factor"] = case_of(new)["phases"]["solve"]
    assert "total" in compare(new).out


def test_what_differs_between_the_runs_is_said_first(compare):
    gpu = STORED["context"]["gpu"] | {"name": "Other"}
    lines = compare(altered(seed=2, cache="warm", gpu=gpu)).out.splitlines()
    assert [line.split(" differs")[0] for line in lines[:3]] == [
        "The GPU",
        "The seed",
        "The cache mode",
    ]
    unfinished = compare(altered(complete=False))
    assert (unfinished.status, unfinished.out.startswith("The new report is incomplete")) == (
        1,
        True,
    )


def test_a_baseline_run_measures_suspects_again(bench, save):
    flags = ("--filter=lapack_gtsv/f64", "--n=20000,30000")
    base = bench.run(*flags).report
    for case, factor in zip(base["cases"], (0.1, 10), strict=True):
        timing = case["phases"]["solve"]
        timing["samples_ns"] = [round(factor * timing["median_ns"])] * 9
    run = bench.run(*flags, "--baseline", save("base.json", base))
    assert run.status == 1
    assert "Measuring again in a fresh worker: 1 that" in run.err
    assert "1 slower, 1 faster" in run.out


@pytest.mark.parametrize("command", ["compare a.json", "export", "merge --out=m.json"])
def test_what_is_no_report_is_refused(bench, save, command):
    save("a.json", STORED)
    for text in (
        json.dumps(STORED)[:-99],
        '{"benchmarks": []}',
        '{"schema_version": 2}',
        "[" * 10**6,
    ):
        (bench.folder / "bad.json").write_text(text)
        assert bench(*command.split(), "bad.json").refused("bad.json: not a readable report")


@pytest.mark.unsanitized
def test_fifty_thousand_cases_compare_and_fit_a_comment(bench, save):
    for name, factor in (("a.json", 1), ("b.json", 2)):
        case = case_of(altered(factor))
        save(name, STORED | {"cases": [case | {"name": f"{NAME}/gap:{k}"} for k in range(50_000)]})
    run = bench("compare", "a.json", "b.json", "--format=markdown")
    assert "50000 slower" in run.out
    assert len(run.out) < 10_000


def test_a_time_out_of_range_is_refused(compare):
    assert compare(altered(1e90)).refused("b.json", "samples_ns", "out of range")


def test_history_finds_steps_and_not_spikes(bench, save):
    factors = (1, 1.01, 1.5, 1, 0.99, 1.2, 1.21, 1.2, 0.9, 0.9)
    for day, factor in enumerate(factors):
        save(f"runs/{9 - day}.json", altered(factor, label=f"day {day}", date=f"2026-01-1{day}"))
    steps = json.loads(bench("history", "runs", "--format=json").out)["steps"]
    assert [(step["run"][:5], step["name"], round(step["percent"])) for step in steps] == [
        ("day 5", NAME, 20),
        ("day 8", NAME, -25),
    ]
    (bench.folder / "runs/bad.json").write_text("{")
    run = bench("history", "runs")
    assert run.refused("bad.json")
    assert "day 5" in run.out


@pytest.fixture
def history(bench, save):
    def of(reports):
        for day, report in enumerate(reports):
            context = report["context"] | {"label": f"day {day}", "date": f"2026-01-{day + 10}"}
            save(f"runs/{day}.json", report | {"context": context})
        return json.loads(bench("history", "runs", "--format=json").out)

    return of


def test_history_counts_the_work_that_a_phase_defers(history):
    later = altered(0.5)
    timing = case_of(later)["phases"]["solve"]
    timing["deferred_ns"] = timing["median_ns"]
    assert history([STORED] * 3 + [later] * 3)["steps"] == []
    timing["deferred_ns"] *= 3
    steps = history([STORED] * 3 + [later] * 3)["steps"]
    assert [(step["name"], round(step["percent"])) for step in steps] == [(NAME, 100)]


@pytest.mark.parametrize(
    ("factors", "percent"),
    [
        ([1.04**k for k in range(10)], 42),
        ([0.97**k for k in range(10)], -24),
        ([1] * 8 + [1.01**k for k in range(12)], 12),
        ([1, 1.01, 1, 1.3, 1.31, 1.3, 1.29, 1.3], None),
        ([1, 1.01, 0.99, 1, 1.01, 1, 2], None),
    ],
)
def test_history_tells_drift_from_steps_and_spikes(bench, history, factors, percent):
    found = history(map(altered, factors))
    drifts = [(drift["name"], round(drift["percent"])) for drift in found["drifts"]]
    assert drifts == ([(NAME, percent)] if percent else [])
    assert found["warnings"] == []
    assert ("drifted" in bench("history", "runs").out) == bool(percent)


def test_recorded_runs_drift_only_where_a_solver_is_slowed(bench, save, history):
    repeats = save_repeats(save, "h100")
    runs = [json.loads((bench.folder / f"run{k}").read_text()) for k in range(10)]
    assert history(runs)["drifts"] == []
    slowed = {name for name in repeats["run0"] if "/adjustable/" in name}
    for k, run in enumerate(runs):
        for timing in (case["phases"]["solve"] for case in run["cases"] if case["name"] in slowed):
            timing["samples_ns"] = [round(sample * 1.04**k) for sample in timing["samples_ns"]]
    assert {drift["name"] for drift in history(runs)["drifts"]} == slowed


def test_history_names_cases_that_vanish_or_stop_running(history):
    gone = STORED | {"cases": [case for case in STORED["cases"] if case["name"] != NAME]}
    skipped = altered()
    case_of(skipped).update(status="skipped", reason="why", phases={})
    steps = history([gone, STORED, gone, gone, STORED, skipped])["steps"]
    assert [(step["run"][:5], step["name"], step["after"]) for step in steps] == [
        ("day 2", NAME, "missing"),
        ("day 4", NAME, "pass"),
        ("day 5", NAME, "skipped"),
    ]


def test_each_export_has_every_phase(bench, save):
    phases = {key: timing["median_ns"] for key, timing in case_of(STORED)["phases"].items()}
    save("a.json", STORED)
    text = {
        k: bench("export", "a.json", f"--format={k}").out
        for k in ("csv", "junit", "github", "bencher", "bencher_v1")
    }
    rows = {row["name"]: row for row in csv.DictReader(io.StringIO(text["csv"]))}
    assert len(rows) == len(STORED["cases"])
    assert {key: int(rows[NAME][f"{key}_ns"]) for key in phases} == phases
    properties = ElementTree.fromstring(text["junit"]).find(
        f".//testcase[@name='{NAME}']/properties"
    )
    assert {item.get("name")[:-3]: int(item.get("value")) for item in properties} == phases
    entries = {entry["name"]: entry["value"] for entry in json.loads(text["github"])}
    assert {key: entries[f"{NAME}/{key}"] for key in phases} == phases
    assert {key: v["value"] for key, v in json.loads(text["bencher"])[NAME].items()} == phases
    assert json.loads(text["bencher_v1"])[NAME] == [{"measures": json.loads(text["bencher"])[NAME]}]


@pytest.mark.parametrize("name", HOSTILE)
def test_a_users_text_stays_text(bench, save, write_matrix, name):
    write_matrix(f"{name}.mtx", [[2, 1], [1, 2]])
    run = bench.run(plugin("accidents"), f"--matrix={name}.mtx", "--filter=faulty_n(an|one)/f64")
    rows = list(csv.DictReader(io.StringIO(bench("export", "r.json", "--format=csv").out)))
    assert rows[0]["matrix"] == ("'=1+1" if name == "=1+1" else name)
    junit = ElementTree.fromstring(bench("export", "r.json", "--format=junit").out)
    assert name in junit.find(".//testcase[failure]").get("name")
    empty = save("none.json", run.report | {"cases": []})
    markdown = bench("compare", "r.json", empty, "--format=markdown").out
    assert {"<script>": "&lt;script&gt;", "a|b": "a\\|b"}.get(name, name) in markdown
    assert "<" not in markdown


def test_merge_joins_parts_and_refuses_conflicts(bench, save):
    first, second = (STORED | {"cases": STORED["cases"][k::2]} for k in (0, 1))
    assert bench("merge", save("1.json", first), save("2.json", second), "--out=r.json").status == 0
    assert bench("compare", save("a.json", STORED), "r.json").status == 0
    assert bench("merge", "1.json", "a.json", "--out=m.json").refused("Both hold the case")
    other = save("3.json", second | {"context": STORED["context"] | {"seed": 7}})
    assert bench("merge", "1.json", other, "--out=m.json").refused("3.json conflicts", "seed")
    assert bench("merge", "1.json", "2.json", "--out=1.json").refused("one of the parts")
    assert not (bench.folder / "m.json").exists()


def test_google_benchmarks_own_tool_reads_two_reports(bench):
    tool = Path("/usr/share/benchmark/compare.py")
    if not tool.exists():
        pytest.skip("no libbenchmark-tools")
    for name in ("a.json", "b.json"):
        bench("--filter=lapack_gtsv/f64", "--n=99", f"--out={name}")
    command = ["/usr/bin/python3", tool, "--no-color", "benchmarks", "a.json", "b.json"]
    out = subprocess.check_output(command, cwd=bench.folder, text=True)
    assert "gtsv/lapack_gtsv/f64/dominant/n:99/batch:1/rhs:1 " in out

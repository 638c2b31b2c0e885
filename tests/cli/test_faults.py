"""Solvers that go wrong get the right status and no time, and the run goes on."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import plugin, wait_for

SHAPE = ("--matrix=dominant", "--type=f64", "--n=1025", "--batch=33")

EXPECTED = {
    "faulty_nan": ("fail", "NaN"),
    "faulty_last_entry": ("fail", "of system 32"),
    "faulty_crash": ("crash", "signal 11"),
    "faulty_exit": ("crash", "exited with 0"),
    "faulty_hang": ("timeout", "2 s"),
    "faulty_error": ("error", "solve returned 7"),
    "faulty_chatty": ("pass", ""),
    "faulty_none": ("pass", ""),
    "lapack_gtsv": ("pass", ""),
}


def test_each_fault_gets_its_status(faulty):
    run = faulty.run(f"--filter=/({'|'.join(EXPECTED)})/", *SHAPE, "--timeout=2")
    assert run.status == 1
    assert run.statuses() == {solver: status for solver, (status, _) in EXPECTED.items()}
    for case in run.cases:
        assert EXPECTED[case["solver"]][1] in case["reason"]
        assert bool(case["phases"]) == (case["status"] == "pass")
        if case["status"] != "pass":
            assert case["reproduce"] in run.out
            assert case["recurs"] is (None if case["status"] == "timeout" else True)
    passed = [case["name"] for case in run.cases if case["status"] == "pass"]
    assert [row["name"] for row in run.report["benchmarks"]] == passed
    assert "chatter" not in run.out


def test_a_report_of_failures_fits_the_schema(faulty, validate):
    validate(faulty.run("--filter=faulty_(nan|crash|error)", *SHAPE).report)


def test_the_printed_command_runs_that_case_alone(faulty, write_matrix):
    name = write_matrix("it's $(a) [b].mtx", [[4, 1, 0], [1, 4, 1], [0, 1, 4]])
    first = faulty.run("--filter=nan/f64|lapack_gtsv", f"--matrix={name}", "--batch=2", "--seed=9")
    (failure,) = [case for case in first.cases if case["status"] == "fail"]
    (command,) = re.findall(r"^  \$ (.*)$", first.out, re.MULTILINE)
    again = subprocess.run(f"{command} --out=r.json", shell=True, cwd=faulty.folder)
    assert again.returncode == 1
    assert first.cases == [failure]


def test_an_illegal_address_spares_the_next_solver(bench, gpu):
    flags = ("--filter=illegal|cusparse_gtsv2/", "--type=f64", "--n=9,10")
    run = bench.run(plugin("gpu_mistakes"), *flags)
    assert [case["status"] for case in run.cases] == ["pass", "error"] * 2


def running(pid, parent=None):
    try:
        state, found = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[:2]
    except OSError:
        return False
    return state != "Z" and parent in (None, int(found))


def workers_of(process):
    return [int(p.name) for p in Path("/proc").glob("[0-9]*") if running(p.name, process.pid)]


@pytest.fixture
def stuck(faulty, no_gpu):
    """A run of three cases, caught in the second."""
    cases = "--filter=none/f64/dominant/n:[57]|hang/f64/dominant/n:6"
    process = subprocess.Popen(
        [faulty.path, *faulty.flags, cases, "--n=5..7", "--timeout=5", "--out=r.json"],
        cwd=faulty.folder,
        stdout=subprocess.DEVNULL,
        preexec_fn=os.setpgrp,
    )
    partial = faulty.folder / "r.json.partial"
    wait_for(lambda: partial.exists() and partial.read_text().count("\n") == 2)
    yield process
    process.kill()
    process.wait()


def saved(faulty):
    report = json.loads((faulty.folder / "r.json").read_text())
    return report["context"]["complete"], [case["status"] for case in report["cases"]]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_keeps_its_finished_cases(faulty, stuck, number):
    (worker,) = workers_of(stuck)
    os.killpg(stuck.pid, number)
    assert stuck.wait(20) == -number
    assert saved(faulty) == (False, ["pass", "skipped", "skipped"])
    assert not running(worker)
    assert [path.name for path in faulty.folder.iterdir()] == ["r.json"]
    assert "did not finish" in faulty("show", "r.json").out


def test_an_interrupted_report_fits_the_schema(faulty, stuck, validate):
    stuck.send_signal(signal.SIGINT)
    stuck.wait(20)
    validate(json.loads((faulty.folder / "r.json").read_text()))


def test_a_killed_worker_costs_one_case(faulty, stuck):
    os.kill(workers_of(stuck)[0], signal.SIGKILL)
    assert stuck.wait(60) == 1
    assert saved(faulty) == (True, ["pass", "crash", "pass"])


def test_a_killed_supervisor_leaves_its_cases_and_no_worker(faulty, stuck):
    (worker,) = workers_of(stuck)
    stuck.kill()
    wait_for(lambda: not running(worker))
    with (faulty.folder / "r.json.partial").open("a") as partial:
        partial.write('{"name": "cut sh')
    shown = faulty("show", "r.json")
    assert shown.status == 0
    assert "did not finish" in shown.out
    assert "1 pass" in shown.out

"""Results are never lost, overwritten or mixed with those of another run."""

import json
import shutil
import signal
import subprocess

import pytest
from conftest import BIN, plugin, wait_for

SHORT = ("--filter=lapack_gtsv/f64", "--n=4")
# Three cases pass, and the fourth hangs.
STUCK = (
    plugin("accidents"),
    "--filter=lapack_gtsv|faulty_hang/f64/dominant/n:6/",
    "--n=4..8",
    "--type=f64",
)


@pytest.fixture
def start_stuck(bench):
    processes = []
    partial = bench.folder / "r.json.partial"

    def start(*flags):
        command = [bench.path, *STUCK, *flags, "--out=r.json"]
        processes.append(subprocess.Popen(command, cwd=bench.folder))
        wait_for(lambda: partial.exists() and partial.read_text().count("\n") >= 4)
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


def test_a_killed_run_resumes_where_it_stopped(bench, start_stuck):
    flags = (*STUCK, "--timeout=2")
    alone = bench.run(*flags).statuses("name")
    process = start_stuck()
    process.kill()
    process.wait()
    partial = bench.folder / "r.json.partial"
    kept = [json.loads(line) for line in partial.read_text().splitlines()[1:]]
    assert bench.run(*flags, "--resume", "--seed=2").refused("another plan")
    resumed = bench.run(*flags, "--resume")
    assert list(resumed.statuses("name").items()) == list(alone.items())
    assert resumed.cases[:3] == kept
    assert resumed.report["context"]["complete"]
    assert [path.name for path in bench.folder.iterdir()] == ["r.json"]


def test_an_interrupted_rerun_leaves_the_complete_report(bench, start_stuck):
    complete = bench.run(*SHORT).path.read_text()
    assert "newer" not in bench("show", "r.json").err
    process = start_stuck()
    process.send_signal(signal.SIGINT)
    process.wait(20)
    assert (bench.folder / "r.json").read_text() == complete
    assert "3 pass" in bench("show", "r.json.partial").out
    assert "r.json.partial is newer than r.json" in bench("show", "r.json").err
    assert "r.json.partial is newer than r.json" in bench("compare", "r.json", "r.json").out


def test_a_new_run_keeps_the_cases_of_a_killed_one(bench, start_stuck):
    for number in (1, 2):
        process = start_stuck()
        process.kill()
        process.wait()
        assert f"r.json.{number}.partial" in bench.run(*SHORT).err
    for number in (1, 2):
        assert "3 pass" in bench("show", f"r.json.{number}.partial").out
    assert bench("merge", "r.json.1", "--out=r.json.1.partial").refused("one of the parts")


def test_one_report_has_one_writer(bench, start_stuck):
    bench(*SHORT, "--out=other.json")
    start_stuck()
    partial = (bench.folder / "r.json.partial").read_text()
    for arguments in (SHORT, (*STUCK, "--resume"), ("merge", "other.json")):
        assert bench(*arguments, "--out=./r.json").refused("another run is writing")
    assert (bench.folder / "r.json.partial").read_text() == partial


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--matrix=2/A.mtx", "--save=2"), None),
        (("--matrix=2/A.mtx", "--save=."), None),
        (("--matrix=2", "--out=2/A.mtx"), "--out: 2/A.mtx"),
        (("--matrix=2/A.mtx", "--b=b.mtx", "--out=link"), "--out: link"),
    ],
)
def test_no_input_is_overwritten(faulty, write_matrix, flags, cause):
    (faulty.folder / "2").mkdir()
    inputs = [write_matrix("2/A.mtx", [[2, 1], [1, 2]]), write_matrix("b.mtx", [[1], [1]])]
    (faulty.folder / "link").symlink_to("b.mtx")
    before = [(faulty.folder / name).read_text() for name in inputs]
    run = faulty(*faulty.flags, "--filter=faulty_nan/f64", *flags)
    assert run.refused(cause, "is an input") if cause else "Saved" in run.out
    assert [(faulty.folder / name).read_text() for name in inputs] == before


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ("A.mtx", "file of the matrix A has changed"),
        ("b.mtx", "file of b for the matrix A has changed"),
        ("known.txt", "file of --expect has changed"),
        ("mine.so", "plug-in of the solver faulty_none has changed"),
        ("bench", "build of bench has changed"),
    ],
)
def test_resume_and_merge_refuse_a_changed_input(bench, write_matrix, changed, cause):
    write_matrix("A.mtx", [[2, 1], [1, 2]])
    write_matrix("b.mtx", [[1], [1]])
    (bench.folder / "known.txt").write_text("# none\n")
    shutil.copy(BIN.parent / "plugins/libaccidents.so", bench.folder / "mine.so")
    bench.path = shutil.copy(bench.path, bench.folder)
    flags = ("--matrix=A.mtx", "--b=b.mtx", "--expect=known.txt", "--plugin=mine.so")
    flags += ("--filter=faulty_none", "--suite=validate")
    assert bench.run(*flags, "--type=f64").status == 0
    assert bench.run(*flags, "--type=f64", "--resume").status == 0
    with (bench.folder / changed).open("ab") as file:
        file.write(b"\n")
    assert bench.run(*flags, "--type=f64", "--resume").refused("--resume", cause)
    assert bench(*flags, "--type=f64", "--batch=2", "--out=other.json").status == 0
    assert bench("merge", "r.json", "other.json", "--out=m.json").refused(cause)


@pytest.mark.parametrize(
    ("context", "cause"),
    [
        ({"cpu_name": "Other"}, "The CPU differs"),
        ({"threads": 999}, "CPU threads"),
        ({"versions": {"eigen": "1"}}, "version of"),
        ({"commit": "abc"}, "The commit differs"),
    ],
)
def test_resume_refuses_another_machine(bench, context, cause):
    run = bench.run(*SHORT)
    run.path.write_text(json.dumps(run.report | {"context": run.report["context"] | context}))
    assert bench.run(*SHORT, "--resume").refused(cause)


def test_merge_notes_a_different_cpu(bench):
    other = bench.run("--filter=lapack_gtsv/f32", "--n=4").report
    other["context"]["cpu_name"] = "Other"
    (bench.folder / "other.json").write_text(json.dumps(other))
    bench.run(*SHORT)
    assert bench("merge", "r.json", "other.json", "--out=m.json").status == 0
    assert "threads of Other" in bench("show", "m.json").out

"""The example workflow's own steps, with stand-ins for GitHub and for the GPU."""

import json
import os
import shutil
import subprocess

import pytest
from conftest import BIN, ROOT

yaml = pytest.importorskip("yaml")

WORKFLOW = yaml.safe_load((ROOT / "examples/gpu-workflow.yml").read_text())
STAND_INS = {
    # Each earlier run is a folder, which is empty if its artifact has expired.
    "gh": 'if [ "$2" = list ]; then ls -r ../runs; else cp -r "../runs/$3/reports" "$7"; fi',
    "bench": f"""[ "$1" = --filter=gtsv ] || exec {BIN}/bench "$@"
        cp ../measured.json new.json
        [ -z "$4" ] || {BIN}/bench compare "${{4#--baseline=}}" new.json""",
}


@pytest.fixture
def job(tmp_path):
    """Runs the job on a build that is slower by a factor, and returns its success and summary."""
    for folder in ("tools", "runs", "work"):
        (tmp_path / folder).mkdir()
    for name, script in STAND_INS.items():
        (tmp_path / "tools" / name).write_text(f"#!/bin/bash\n{script}\n")
        (tmp_path / "tools" / name).chmod(0o755)

    def run(factor, accept=False):
        report = json.loads((ROOT / "examples/h100.json").read_text())
        for timing in (timing for case in report["cases"] for timing in case["phases"].values()):
            timing["samples_ns"] = [factor * sample for sample in timing["samples_ns"]]
        (tmp_path / "measured.json").write_text(json.dumps(report))
        number = str(len(list((tmp_path / "runs").iterdir())))
        summary = tmp_path / "summary"
        summary.write_text("")
        variables = os.environ | {
            "PATH": f"{tmp_path}/tools:{os.environ['PATH']}",
            "ACCEPT": str(accept).lower(),
            "GITHUB_RUN_ID": number,
            "GITHUB_STEP_SUMMARY": str(summary),
        }

        def step(script):
            command = ["bash", "-e", "-c", script]
            return subprocess.run(command, cwd=tmp_path / "work", env=variables).returncode == 0

        fetch, *later = (
            step["run"] for step in WORKFLOW["jobs"]["bench"]["steps"] if "run" in step
        )
        results = [step(script) for script in later] if step(fetch) else []
        (tmp_path / "runs" / number).mkdir()
        if results:
            shutil.copytree(tmp_path / "work/reports-kept", tmp_path / "runs" / number / "reports")
        return bool(results) and all(results), summary.read_text()

    return run


def test_a_regression_never_becomes_the_baseline(job, tmp_path):
    passed, summary = job(1)
    assert (passed, "nothing was compared" in summary) == (True, True)
    for _ in range(2):
        passed, summary = job(3)
        assert (passed, "### Regression" in summary) == (False, True)
    passed, summary = job(3, accept=True)
    assert (passed, "accepted by hand" in summary) == (True, True)
    passed, summary = job(3)
    assert (passed, "### No regression" in summary) == (True, True)
    assert len(list((tmp_path / "runs/4/reports/history").iterdir())) == 5


def test_a_lost_baseline_fails_until_a_run_is_accepted(job, tmp_path):
    (tmp_path / "runs/0").mkdir()
    assert [job(1, accept)[0] for accept in (False, True, False)] == [False, True, True]


def test_no_fork_triggers_it():
    # YAML 1.1 reads the key "on" as true.
    assert set(WORKFLOW[True]) == {"push", "workflow_dispatch"}


def test_the_schedule_is_a_workflow_of_its_own_that_starts_this_one():
    weekly = yaml.safe_load((ROOT / "examples/gpu-workflow-weekly.yml").read_text())
    assert set(weekly[True]) == {"schedule"}
    assert f'gh workflow run "{WORKFLOW["name"]}"' in weekly["jobs"]["start"]["steps"][0]["run"]

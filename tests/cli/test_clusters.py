"""Shards, as launchers and schedulers start them."""

import json
import os
import shutil
import subprocess
from collections import Counter

import pytest

PLAN = ("--suite=validate", "--filter=^g[tp]sv/", "--n=3..40", "--type=f64")


def test_shards_share_out_whole_problems_evenly(bench):
    shares = [bench.names("--suite=full", f"--shard={k}/3") for k in range(3)]
    assert sorted(sum(shares, [])) == sorted(bench.names("--suite=full"))
    problems = [{(name.split("/")[0], name.split("/", 2)[2]) for name in share} for share in shares]
    assert max(Counter(problem for share in problems for problem in share).values()) == 1
    large = [sum("16384" in name for name in share) for share in shares]
    assert max(large) < 2 * min(large)


def test_a_problem_that_most_solvers_refuse_does_not_fill_a_shard(bench):
    counts = [len(bench.names("--suite=validate", f"--shard={k}/10")) for k in (0, 9)]
    assert max(counts) < 2 * min(counts)


@pytest.mark.parametrize(
    ("variables", "shard"),
    [
        ({"SLURM_PROCID": 2, "SLURM_STEP_NUM_TASKS": 3}, "2/3"),
        (
            {
                "SLURM_PROCID": 0,
                "SLURM_NTASKS": 8,
                "OMPI_COMM_WORLD_RANK": 1,
                "OMPI_COMM_WORLD_SIZE": 2,
            },
            "1/2",
        ),
        (
            {"SLURM_JOB_NAME": "j", "SLURM_PROCID": 0, "SLURM_NTASKS": 8}
            | {
                "SLURM_ARRAY_TASK_ID": 5,
                "SLURM_ARRAY_TASK_MIN": 1,
                "SLURM_ARRAY_TASK_STEP": 2,
                "SLURM_ARRAY_TASK_COUNT": 4,
            },
            "2/4",
        ),
    ],
)
def test_auto_asks_the_scheduler(bench, variables, shard):
    environment = os.environ | {key: str(value) for key, value in variables.items()}
    assert (
        bench("--list", "--shard=auto", env=environment).out
        == bench("--list", f"--shard={shard}").out
    )


def test_four_ranks_under_mpirun_give_the_cases_of_one_run(bench):
    if not shutil.which("mpirun"):
        pytest.skip("no mpirun")
    launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "4"]
    subprocess.run(
        [*launcher, bench.path, *PLAN, "--shard=auto", "--out=p.json"], cwd=bench.folder, check=True
    )
    parts = [f"p.{k}-of-4.json" for k in range(4)]
    partial = bench("merge", *parts[1:], "--out=r.json")
    assert not partial.report["context"]["complete"]
    merged = bench("merge", *parts, "--out=r.json")
    assert merged.report["context"]["complete"]
    statuses = merged.statuses("name")
    assert statuses == bench.run(*PLAN).statuses("name")


def with_variables(**variables):
    inherited = {key: value for key, value in os.environ.items() if key != "OMP_NUM_THREADS"}
    return inherited | {key: str(value) for key, value in variables.items()}


def array_task(task, tasks):
    return with_variables(
        SLURM_JOB_NAME="j",
        SLURM_ARRAY_TASK_ID=task,
        SLURM_ARRAY_TASK_COUNT=len(tasks),
        SLURM_ARRAY_TASK_MIN=min(tasks),
        SLURM_ARRAY_TASK_MAX=max(tasks),
        SLURM_ARRAY_TASK_STEP=1,
    )


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("again", [[3], [1], [1, 4, 6], [2, 3, 4], [1, 2]])
def test_resubmitted_tasks_run_their_own_shards(bench, first, again):
    plan = ("--suite=validate", "--filter=lapack_gtsv/f64", "--n=3..18")
    flags = (*plan, "--shard=auto", "--resume", "--out=s.json")
    assert bench(*flags, env=array_task(7, range(first, first + 8))).status == 0
    for task in again:
        assert bench(*flags, env=array_task(task, again)).status == 0
        report = json.loads((bench.folder / f"s.{task - first}-of-8.json").read_text())
        names = [case["name"] for case in report["cases"]]
        assert names == bench.names(*plan, f"--shard={task - first}/8")


@pytest.mark.parametrize("tasks", [[3], [1, 4, 6]])
def test_some_tasks_of_an_unknown_array_are_refused(bench, tasks):
    run = bench.run(*PLAN, "--shard=auto", env=array_task(tasks[0], tasks))
    assert run.refused("--shard=$SLURM_ARRAY_TASK_ID/N")


def test_the_example_array_can_be_resubmitted(root, tmp_path):
    (tmp_path / "bench").write_text('#!/bin/sh\necho "$@"\n')
    (tmp_path / "bench").chmod(0o755)
    environment = array_task(4, [1, 4, 6]) | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    script = ["bash", root / "examples/slurm-array.sh", "folder"]
    flags = subprocess.check_output(script, env=environment, text=True).split()
    assert {"--shard=4/8", "--resume", "--out=sweep.4-of-8.json"} <= set(flags)


@pytest.mark.parametrize(
    "variables",
    [
        {"PMI_RANK": 5, "PMI_SIZE": 6, "PMI_LOCAL_RANK": 1, "PMI_LOCAL_SIZE": 2},
        {"SLURM_PROCID": 5, "SLURM_STEP_NUM_TASKS": 6, "SLURM_NODEID": 4}
        | {"SLURM_STEP_TASKS_PER_NODE": "1(x4),2"},
    ],
)
def test_ranks_on_a_node_share_its_cores(bench, variables):
    def context(**more):
        flags = ("--filter=lapack_gtsv/f64", "--n=1..6", "--shard=auto")
        bench.run(*flags, env=with_variables(**variables, **more))
        return json.loads((bench.folder / "r.5-of-6.json").read_text())["context"]

    shared = context()
    assert shared["ranks_on_node"] == 2
    assert shared["threads"] <= max(1, os.cpu_count() // 2)
    assert "for each of 2 ranks" in bench("show", "r.5-of-6.json").out
    assert context(OMP_NUM_THREADS=3)["threads"] == 3

"""Plug-ins load or are refused, and what they do stays in their own cases."""

import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT, plugin, wait_for

VALIDATE = "--suite=validate"


@pytest.mark.parametrize(
    ("flaw", "words"),
    [
        ("version", "built on version 99"),
        ("empty", "lists no solver"),
        ("name", "its name"),
        ("taken", "already a solver named lapack_gtsv"),
        ("family", "its family"),
        ("types", "its types"),
        ("flags", "unknown flag"),
        ("middle", "needs SOLVERBENCH_ANY_STRIDES"),
        ("strides", "is for a banded batch"),
        ("solve", "no solve function"),
        ("crash", "while loading, the worker died"),
        ("none", "--plugin: no case of"),
    ],
)
def test_a_bad_plugin_gets_a_clear_error(bench, monkeypatch, flaw, words):
    monkeypatch.setenv("FLAW", flaw)
    assert bench.run(plugin("badly_described"), "--filter=mine|lapack", "--n=4").refused(words)


def test_what_is_no_plugin_gets_a_clear_error(bench):
    assert bench("--plugin=absent.so").refused("absent.so", "No such file")
    subprocess.run(["cc", "-shared", "-xc", "/dev/null", "-o", bench.folder / "e.so"], check=True)
    assert bench("--plugin=e.so").refused("e.so", "no symbol solverbench_describe")


@pytest.mark.unsanitized
@pytest.mark.parametrize(("extension", "name"), [("c", "c"), ("f90", "fortran"), ("cu", "cuda")])
def test_an_example_builds_as_its_comment_says_and_passes(bench, request, extension, name):
    source = (ROOT / f"examples/plugins/thomas.{extension}").read_text()
    command = re.search(r"   (\w+ -O2 .*)", source)[1]
    if not shutil.which(command.split()[0]):
        pytest.skip(f"no {command.split()[0]}")
    for folder in ("include", "examples"):
        (bench.folder / folder).symlink_to(ROOT / folder)
    subprocess.run(command, shell=True, cwd=bench.folder, check=True)
    flags = ("--plugin=libthomas.so", f"--filter=/{name}_thomas/f64")
    assert bench.names(*flags)
    if name == "cuda":
        request.getfixturevalue("gpu")
    assert bench.run(*flags, VALIDATE, "--matrix=dominant").status == 0
    ranked = bench.run(
        "--plugin=libthomas.so", f"--filter=/({name}_thomas|lapack_gtsv)/f64", "--n=99"
    )
    assert re.search(rf"^ \d {name}_thomas \* +pass", ranked.out, re.MULTILINE)


def test_a_plugin_gets_any_band_user_data_and_error_text(bench):
    run = bench.run(plugin("any_band"), "--filter=any_band/f64", "--n=9,99", "--batch=4", "--gap=3")
    assert [(case["family"], case["reason"]) for case in run.cases] == [
        ("gtsv", ""),
        ("gtsv", "solve returned 2: n is above 50"),
        ("gpsv", ""),
        ("gpsv", ""),
        ("gbsv", ""),
        ("gbsv", ""),
    ]


def test_a_library_that_was_built_on_another_header_is_told_to_rebuild(bench):
    header = (ROOT / "include/solverbench/plugin.h").read_text()
    (bench.folder / "solverbench").mkdir()
    (bench.folder / "solverbench/plugin.h").write_text(re.sub(r"VERSION \d+", "VERSION 2", header))
    command = ["cc", "-shared", "-fPIC", "-I.", ROOT / "examples/plugins/thomas.c", "-o", "old.so"]
    subprocess.run(command, cwd=bench.folder, check=True)
    assert bench.run("--plugin=old.so").refused("old.so", "version 2", "rebuild it")


def test_what_a_plugin_prints_arrives_even_if_it_crashes(faulty):
    run = faulty.run("--filter=/(faulty_chatty|last_words)/f64", "--n=8")
    assert run.statuses() == {"faulty_chatty": "pass", "last_words": "crash"}
    assert "chatter" in run.err
    assert "last words" in run.err


def children_in(folder):
    return [Path("/proc", path.name.removeprefix("child-")) for path in folder.glob("child-*")]


@pytest.mark.parametrize(
    ("solver", "status"), [("has_children", "pass"), ("dies_with_children", "crash")]
)
def test_the_children_of_a_plugin_do_not_outlive_it(faulty, solver, status):
    run = faulty.run(f"--filter=/{solver}/f64", "--n=8", "--timeout=20")
    assert run.statuses() == {solver: status}
    children = children_in(faulty.folder)
    assert len(children) >= 2
    assert not any(child.exists() for child in children)


def test_nor_do_they_outlive_a_killed_run(faulty):
    cases = "--filter=has_children/f64/dominant/n:8|faulty_hang/f64/dominant/n:9"
    command = [faulty.path, *faulty.flags, cases, "--n=8,9", "--out=r.json"]
    with subprocess.Popen(command, cwd=faulty.folder) as process:
        wait_for(lambda: len(children_in(faulty.folder)) == 2)
        process.send_signal(signal.SIGKILL)
    wait_for(lambda: not any(child.exists() for child in children_in(faulty.folder)), seconds=20)


def test_the_floating_point_mode_of_a_plugin_reaches_no_other_solver(bench, write_matrix):
    subnormal = {0: 4e-38, 1: -1e-38}
    write_matrix("A.mtx", [[subnormal.get(abs(i - j), 0) for j in range(99)] for i in range(99)])
    flags = ("--matrix=A.mtx", "--type=f64,f32", "--batch=1,64", "--suite=validate")

    def measures(run):
        return [
            (case["name"], case["status"], case["residual_ratio"])
            for case in run.cases
            if case["solver"] == "lapack_gtsv"
        ]

    alone = measures(bench.run("--filter=/lapack_gtsv/", *flags))
    run = bench.run(plugin("float_mode"), "--filter=/(lapack_gtsv|own_float_mode)/", *flags)
    assert run.status == 0
    assert measures(run) == alone
    assert [status for _, status, _ in alone] == ["pass"] * 4


def test_a_wrapped_reason_excuses_nothing(faulty):
    def run(text):
        (faulty.folder / "known.txt").write_text(text)
        return faulty.run("--filter=faulty_nan/f64", "--n=8", "--expect=known.txt")

    for rest in ("a block", "-1 rows", "faulty_nan alone", "/ 2", "f64"):
        assert run(f"faulty_nan/.*/n:1025/  too wide for\n  {rest}\n").status == 1
    assert run("faulty_nan/.*/n:1025/  too wide for\na block\n").refused("known.txt:2", "indent")
    (case,) = run("other/  why\n  faulty_nan  too wide for\n    a block\n").cases
    assert (case["status"], case["listed_fault"]) == ("known_fault", "too wide for a block")

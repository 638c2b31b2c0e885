"""Weaknesses that the plug-in interface allows are reported, and fail only under --strict."""

import pytest
from conftest import Program, plugin

EXPECTED = {
    "sound_tridiagonal": [],
    "sound_triangular": [],
    "sound_general": [],
    "reads_an_end": ["unused_ends"],
    "leaks_pages": ["host_leak"],
    "diagonal_by_position": ["unsorted_columns", "duplicate_columns", "other_triangle"],
    "last_duplicate_wins": ["duplicate_columns"],
    "reads_both_triangles": ["other_triangle"],
    "first_pivots": ["kept_pivots"],
    "shared_analysis": ["shared_state"],
    "leaks_heap": ["host_leak"],
    "leaks_state": ["host_leak"],
}
SHAPE = ("--n=40", "--type=f64", "--suite=validate")


@pytest.fixture
def weak(tmp_path):
    return Program("bench", tmp_path, plugin("weaknesses"))


@pytest.mark.unsanitized
@pytest.mark.parametrize("solver", EXPECTED)
def test_each_weakness_is_recorded_and_printed_once(weak, solver):
    expected = EXPECTED[solver]
    run = weak.run(f"--filter=/{solver}/", "--n=40,41", "--type=f64")
    assert run.status == 0
    assert [(case["status"], case["cautions"]) for case in run.cases] == [("pass", expected)] * 2
    assert run.out.count("caution ") == len(expected)
    assert weak.run(f"--filter=/{solver}/", *SHAPE, "--strict").status == (1 if expected else 0)


def test_a_report_with_cautions_fits_the_schema_and_shows_them(weak, validate):
    validate(weak.run("--filter=/(reads_an_end|shared_analysis|first_pivots)/", *SHAPE).report)
    assert "dl[0] or du[n-1]" in weak("show", "r.json").out


@pytest.mark.unsanitized
def test_the_built_in_solvers_get_the_same_probes(bench):
    run = bench.run("--filter=/(eigen_triangular|lapack_gtsv)/", *SHAPE)
    assert {case["solver"]: case["cautions"] for case in run.cases} == {
        "lapack_gtsv": [],
        "eigen_triangular": ["unsorted_columns", "duplicate_columns"],
    }


def test_a_leak_of_device_memory_is_found(bench, gpu):
    run = bench.run(plugin("gpu_mistakes"), "--filter=/(leaks_device_memory|adjustable)/", *SHAPE)
    leaking = {case["solver"] for case in run.cases if "device_leak" in case["cautions"]}
    assert leaking == {"leaks_device_memory"}

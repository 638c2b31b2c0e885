"""The project's own kernels: on an emulator of CUDA everywhere, and on a GPU where there is one."""

import shutil
import subprocess
from collections import Counter

import pytest
from conftest import BIN, plugin


def built(name):
    if not (BIN / name).exists():
        pytest.skip(f"this build has no {name}")
    return BIN / name


@pytest.mark.parametrize("hardware", ["EMULATE_HOPPER", "EMULATE_TURING"])
def test_the_library_keeps_its_promises_on_the_emulator(monkeypatch, hardware):
    monkeypatch.setenv(hardware, "1")
    subprocess.run(built("emulated-kernel-tests"), check=True)


def test_the_library_keeps_its_promises_on_a_gpu(gpu):
    subprocess.run(built("kernel-tests"), check=True)


def test_the_example_gives_the_right_answer(gpu):
    assert subprocess.check_output(built("kernels-example"), text=True) == "263169\n"


def test_the_pressure_solver_agrees_with_the_exact_solution(gpu):
    assert subprocess.check_output(built("pressure-example"), text=True).startswith("0 cells")


def test_the_manual_shows_the_example(root):
    assert (root / "examples/kernels/poisson.cu").read_text() in (
        root / "docs/kernels.md"
    ).read_text()


def assert_as_good_as_the_cpu(run, ours):
    assert run.status == 0
    solved = {
        c["problem"]
        for c in run.cases
        if c["device"] == "cpu" and ours not in c["name"] and c["status"] == "pass"
    }
    own = [case for case in run.cases if ours in case["name"]]
    assert Counter(case["status"] for case in own)["pass"] > 2000
    for case in own:
        # Near the limit of the forward error, rounding decides which solver stays below it.
        if (
            case.get("symptom") in ("no_correct_digit", "huge_solution")
            and (case["condition"] or 0) > 1e5
        ):
            continue
        if case["problem"] in solved and (case["pivots"] or case["matrix"] == "dominant"):
            # Only one matrix is factored, and the emulator's plug-in takes no batch of triangles.
            is_limited = "_factored_" in case["solver"] or case["solver"] == "emulated_triangular"
            assert case["status"] in (("pass", "unsupported") if is_limited else ("pass",)), case


def test_the_emulated_kernels_pass_wherever_lapack_or_eigen_does(bench):
    built("emulated-kernel-tests")
    # The emulator is too slow for many columns, and for the size classes of long batches.
    small = (
        r"--filter=/(emulated|lapack|eigen_tri)\w*/(?!.*/n:\d{3,}/.*:(35|6|9)\b)"
        r".*/n:\d{1,4}/batch:\d{1,2}/rhs:\d{1,2}\b"
    )
    assert_as_good_as_the_cpu(bench.run(plugin("emulated"), "--suite=validate", small), "/emulated")


def test_the_shortcut_for_long_systems_is_taken_only_where_it_holds(bench):
    built("emulated-kernel-tests")
    long = (
        "--filter=/emulated_(strided|interleaved)/f(32|64)/"
        r"(weak_patches|fading_dominance|one_way_flow)/n:(9001|\d{5})/"
    )
    run = bench.run(plugin("emulated"), "--suite=validate", long)
    assert [case["status"] for case in run.cases] == ["pass"] * 60


def test_a_large_complex_batch_passes_whichever_method_its_sample_suggests(bench):
    built("emulated-kernel-tests")
    recipes = ("--matrix=dominant", "--matrix=fading_dominance")
    shapes = ("--n=3001", "--batch=61", "--type=c64,c128")
    solvers = "--filter=^g[tp]sv/emulated_interleaved"
    run = bench.run(plugin("emulated"), "--suite=validate", solvers, *recipes, *shapes)
    assert [case["status"] for case in run.cases] == ["pass"] * 8


def test_every_type_shares_a_matrix_in_clusters_of_small_tiles(bench):
    built("emulated-kernel-tests")
    shapes = ("--matrix=dominant", "--n=256,700", "--batch=1", "--rhs=35")
    solvers = "--filter=^g[tp]sv/emulated_(stable_)?interleaved"
    run = bench.run(plugin("emulated"), "--suite=validate", solvers, *shapes)
    assert [case["status"] for case in run.cases] == ["pass"] * 32


def test_kept_factors_that_amplify_leave_a_small_residual(bench):
    built("emulated-kernel-tests")
    flags = ("--filter=emulated_factored", "--matrix=dorr", "--n=300,512", "--type=f32,f64")
    run = bench.run(plugin("emulated"), "--suite=validate", *flags)
    assert [case["residual_ratio"] < 5 for case in run.cases] == [True] * 4


def test_the_default_pivots_where_a_substitution_would_enlarge_its_errors(bench):
    built("emulated-kernel-tests")
    solvers = "--filter=^gtsv/(emulated_stable_factored_strided|cpu_gtsv_(strided|interleaved))"
    shapes = ("--n=237,311,512,755,1000", "--batch=1", "--rhs=1,5", "--type=f32,f64,c64")
    run = bench.run(plugin("emulated"), "--suite=validate", "--matrix=dorr", solvers, *shapes)
    assert Counter(case["status"] for case in run.cases) == {"pass": 90}


def test_the_largest_nodes_fit_the_least_shared_memory(bench, monkeypatch):
    built("emulated-kernel-tests")
    monkeypatch.setenv("EMULATE_TURING", "1")
    shapes = ("--n=3,600", "--batch=1,40", "--rhs=1,40", "--type=c128")
    run = bench.run(plugin("emulated"), "--filter=^gpsv/emulated_stable_strided", *shapes)
    assert [case["status"] for case in run.cases] == ["pass"] * 8
    widest = ("--filter=^gbsv/emulated", "--bands=32,32", "--n=70", "--batch=5", "--type=c128")
    run = bench.run(plugin("emulated"), "--suite=validate", *widest)
    assert [case["status"] for case in run.cases] == ["pass"] * 2


def test_the_kernels_pass_wherever_lapack_or_eigen_does(bench, gpu):
    run = bench.run("--suite=validate", "--filter=^(g.sv|trsv)/(native|lapack|eigen_tri)")
    assert_as_good_as_the_cpu(run, "/native")


def test_the_fortran_module_and_example_are_standard(root, tmp_path):
    if not shutil.which("gfortran"):
        pytest.skip("no gfortran")
    sources = [root / "kernels/include/solverbench/kernels.f90", root / "examples/kernels/adi.f90"]
    subprocess.run(
        ["gfortran", "-std=f2018", "-Wall", "-Werror", "-c", *sources], cwd=tmp_path, check=True
    )

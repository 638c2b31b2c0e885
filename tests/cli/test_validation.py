"""The validate suite finds planted faults, names their causes, and raises no false alarm."""

import os
import re
import subprocess
from collections import Counter

import pytest
from conftest import ROOT, Program, plugin

VALIDATE = "--suite=validate"
# "NAME STATUS" for each case on the CPU that does not pass.
# On each line: a family, a recipe and a cause, and the solvers that it excuses.
EXCUSES = ROOT / "tests/fixtures/cpu-excuses.txt"

# Each fault's cause, and words of its reason. No failure may name another cause.
PLANTED = {
    "one_block": ("not_written", "x was never written"),
    "short_grid": ("later_systems", "right up to system 65534 and wrong after it"),
    "dropped_tail": ("later_rows", "right up to row 31 and wrong after it"),
    "power_of_two": ("later_rows", "right up to row 1023 and wrong after it"),
    "ignored_stride": ("ignored_stride", "ignored the stride"),
    "reads_interleaved": ("layout", "strided data was taken for interleaved"),
    "reads_strided": ("layout", "interleaved data was taken for strided"),
    "swapped": ("swapped_diagonals", "sub- and superdiagonal are swapped"),
    "shifted": ("shifted_diagonal", "subdiagonal is shifted by one"),
    "transposed": ("transpose", "x solves the transpose"),
    "overrun": ("stray_write", "outside the buffer of x, past its end"),
    "dirty_workspace": ("uninitialised", "memory that nothing had set"),
    "clobber": ("changed_input", "changed d"),
    "stale_factors": ("previous_values", "after the matrix changed"),
    "stale_b": ("previous_values", "with a new b"),
    "float_temporary": ("single_precision", "only single-precision accuracy"),
    "claims_to_pivot": ("pivot", "zero pivot at row 0"),
    "silent_on_singular": ("singular", "singular"),
    "no_work": ("not_written", "x was never written"),
    "no_work_in_place": ("not_written", "x is still b"),
    "first_column": ("later_columns", "right up to column 0 and wrong after it"),
    "lower_only": ("lower_triangle", "x solves the lower triangle only"),
    "upper_only": ("upper_triangle", "x solves the upper triangle only"),
    "no_conjugate": ("conjugate", "x solves the conjugate"),
    "ignored_operation": ("transpose", "the product uses the transpose"),
    "reads_unit_diagonal": ("unit_diagonal_ignored", "with its stored diagonal"),
    "always_unit": ("unit_diagonal_taken", "x solves the matrix with a unit diagonal"),
    "wrong_fill_mode": ("diagonal_only", "x is b divided by the diagonal"),
    "row_major": ("row_major_b", "b was taken for row-major"),
    "mirrors": ("mirrored_triangle", "x solves the lower triangle, mirrored"),
    "no_exchanges": ("pivot", "zero pivot at row 0"),
    "unstable_reduction": ("pivot", "zero pivot at row 0"),
    "negated": ("scaled_solution", "every sign is wrong"),
    "short_grid_of_eights": ("later_systems", "right up to system 524279 and wrong after it"),
    "needs_stored_diagonal": (None, "the largest residual is at row"),
    "two_faults": (None, "x is NaN"),
    "false_convergence": (None, "claimed the tolerance"),
}


@pytest.fixture(scope="module")
def mistakes(tmp_path_factory):
    plugins = (plugin("banded_mistakes"), plugin("sparse_mistakes"))
    bench = Program("bench", tmp_path_factory.mktemp("mistakes"), *plugins)
    # A million columns are slow to explain, and only one of the faults needs them.
    solvers = "|".join([*PLANTED, "zero_based_only"])
    run = bench.run(VALIDATE, f"--filter=/({solvers})/(?!.*:1048577)|short_grid(_of_eights)?/")
    assert run.status == 1
    return run.out, [case for case in run.cases if case["status"] == "fail"]


@pytest.mark.unsanitized
@pytest.mark.parametrize("solver", PLANTED)
def test_a_planted_fault_is_caught_and_named(mistakes, solver):
    out, failures = mistakes
    own = [case for case in failures if case["solver"] == solver]
    cause, words = PLANTED[solver]
    assert any(case["cause"] == cause and words in case["reason"] for case in own)
    # With ones on the diagonal, b divided by the diagonal is b, and is reported as that.
    named = [c for c in own if cause != "diagonal_only" or "x is still b" not in c["reason"]]
    if cause in ("ignored_stride", "stray_write"):
        # On a grid's own array, those writes land in the halo.
        named = [c for c in named if "halo" not in c["options"] or c["transposed"]]
        assert {c["cause"] for c in own if c not in named} == {"halo_written"}
    if cause == "shifted_diagonal":
        # With two rows the shift drops the subdiagonal, so x does solve the upper triangle.
        named = [c for c in named if (c["n"], c["cause"]) != (2, "upper_triangle")]
    assert {case["cause"] for case in named} <= {cause, None}
    kinds = {(case["cause"], case.get("symptom")) for case in own}
    assert len(findings_of(solver, out)) >= len(kinds)


def findings_of(solver, out):
    return re.findall(rf"^(?:fail|crash) \w+/{solver}/.*?\n\n", out, re.MULTILINE | re.DOTALL)


@pytest.mark.unsanitized
def test_two_faults_are_two_findings_and_each_says_what_its_cases_share(mistakes):
    nan, inaccurate = findings_of("two_faults", mistakes[0])
    assert "/n:2/" in nan
    assert "only cases with n = 2 fail" in nan
    assert "only cases with a matrix that is at most barely dominant fail" in inaccurate


@pytest.mark.unsanitized
def test_a_finding_names_the_option_or_the_matrix_that_its_cases_share(mistakes):
    (crash,) = findings_of("zero_based_only", mistakes[0])
    assert "signal 11" in crash
    assert "only cases with base:1 fail" in crash
    (strict,) = findings_of("needs_stored_diagonal", mistakes[0])
    assert "the matrix strict_triangle fail" in strict


@pytest.mark.parametrize("seed", range(2, 7))
def test_a_solver_that_never_exchanges_rows_fails_on_every_seed(bench, seed):
    flags = ("--filter=no_exchanges/f64/zero_pivots", f"--seed={seed}")
    run = bench.run(plugin("sparse_mistakes"), VALIDATE, *flags)
    assert {(case["status"], case["cause"]) for case in run.cases} == {("fail", "pivot")}


@pytest.mark.unsanitized
def test_boundaries_are_found_and_none_is_invented(mistakes):
    out, failures = mistakes
    assert out.count("passes to n = 1024, fails from 1025; a block holds at most 1024 threads") == 1
    assert out.count("passes to batch = 65535, fails from 65536") == 1
    bounded = {case["solver"] for case in failures if case["boundary"]}
    assert out.count("passes to batch = 524280, fails from 524281") == 1
    assert bounded == {"one_block", "short_grid", "short_grid_of_eights", "first_column"}


def test_no_size_is_searched_for_between_two_files(bench):
    for n in (100, 5000):
        bench("generate", "--matrix=dominant", "--family=gtsv", f"--n={n}", f"--out={n}")
        (bench.folder / f"{n}/A.mtx").rename(bench.folder / f"{n}.mtx")
    files = ("--matrix=100.mtx", "--matrix=5000.mtx")
    run = bench.run(plugin("banded_mistakes"), "--filter=one_block/f64", *files)
    assert [(case["status"] == "pass", case["boundary"]) for case in run.cases] == [
        (True, None),
        (False, None),
    ]
    assert run.status == 1


def test_the_search_finds_a_size_that_the_plan_lacks_and_saves_it(bench):
    flags = ("--filter=one_block/f64", "--n=100,5000", "--batch=2", "--save=found")
    run = bench.run(plugin("banded_mistakes"), *flags)
    assert len(run.cases) == 2
    (command,) = re.findall(r"^  \$ (.*)$", run.out, re.MULTILINE)
    assert "--n=1025 " in command
    assert subprocess.run(f"{command} --out=r.json", shell=True, cwd=bench.folder).returncode == 1
    assert "1025 1025" in (bench.folder / "found/A.mtx").read_text()
    saved = ("--diagonals=found/diagonals.txt", "--n=1025", "--layout=strided")
    assert bench("check", *saved, "--x=found/x.txt").status == 0


def test_gpu_faults_are_caught_and_named(bench, gpu):
    solvers = "_past_|wrong_stream|unawaited_factor|missing_barrier"
    flags = ("--matrix=dominant", "--type=f64", f"--filter=({solvers}).*/rhs:1$")
    run = bench.run(plugin("gpu_mistakes"), VALIDATE, *flags)
    assert "passes to n = 1024, fails from 1025" in run.out
    assert "passes to batch = 65535, fails from 65536" in run.out
    # A race that comes and goes gets no boundary.
    racing = [c for c in run.cases if c["solver"] == "missing_barrier" and c["status"] == "fail"]
    assert min(case["n"] for case in racing) > 32
    assert {case["boundary"]["fails_from"] for case in racing if case["boundary"]} <= {33}
    for solver in ("wrong_stream", "unawaited_factor"):
        causes = Counter(case["cause"] for case in run.cases if case["solver"] == solver)
        assert causes["wrong_stream"] > 50
    assert all(c["cause"] != "wrong_stream" for c in run.cases if c["solver"] == "missing_barrier")


def test_gpu_solvers_that_hide_their_work_fail(bench, gpu):
    shape = ("--n=512", "--batch=16384", "--type=f64")
    run = bench.run(plugin("gpu_mistakes"), "--filter=remembers|solves_aside", *shape)
    assert {case["solver"]: (case["status"], case["cause"]) for case in run.cases} == {
        "remembers": ("fail", "previous_values"),
        "solves_aside": ("fail", "too_fast"),
    }


def is_borderline(case):
    """Whether another build of LAPACK or Eigen could round to the other status."""
    if (case["solver"], case["matrix"]) == ("eigen_bicgstab", "weak_diagonal"):
        return True
    # Rounding decides whether a singular matrix gives a pivot of exactly zero.
    if case["cause"] == "singular" or "one_of_many" in case:
        return True
    is_near_the_limit = 0.01 < (case["forward_error"] or 0) < 1
    return is_near_the_limit and case.get("symptom") in (None, "no_correct_digit")


def excuse_of(case):
    return case["family"], case["matrix"], case["cause"] or "no_cause", case["solver"]


def excuses_text(cases):
    solvers = {}
    for *kind, solver in sorted(set(map(excuse_of, cases))):
        solvers.setdefault(" ".join(kind), []).append(solver)
    return "".join(f"{kind}: {' '.join(names)}\n" for kind, names in solvers.items())


def excuses_in(text):
    lines = (line.split(": ") for line in text.splitlines())
    return {(*kind.split(), solver) for kind, solvers in lines for solver in solvers.split()}


@pytest.mark.unsanitized
def test_the_solvers_on_the_cpu_raise_no_alarm(bench, no_gpu):
    run = bench.run(VALIDATE, "--filter=/(lapack|eigen|cpu)_")
    assert run.status == 0
    assert run.report["benchmarks"] == []
    excused = [case for case in run.cases if case["status"] not in ("pass", "unsupported")]
    if os.environ.get("UPDATE_GOLDEN"):
        EXCUSES.write_text(excuses_text(case for case in excused if not is_borderline(case)))
    listed = excuses_in(EXCUSES.read_text())
    assert {excuse_of(case) for case in excused if not is_borderline(case)} <= listed
    assert listed <= set(map(excuse_of, excused))
    assert not any(
        case["status"] == "unsupported" and case["matrix"] == "dominant"
        for case in run.cases
        if case["solver"] in ("lapack_gtsv", "lapack_gbsv", "cpu_gtsv_strided")
    )
    assert all(
        case["repeatable"]
        for case in run.cases
        if case["solver"] == "lapack_gtsv" and case["status"] == "pass"
    )


def test_expected_faults_are_excused_and_those_that_are_gone_are_reported(bench):
    (bench.folder / "known.txt").write_text(
        "# Ours\r\none_block/.*/n:1025/  the launch is too wide\r\none_block/.*/n:8/ mended\r\n"
    )
    flags = (plugin("banded_mistakes"), "--filter=one_block/f64", "--expect=known.txt")
    run = bench.run(*flags, "--n=8,1025")
    assert (run.status, run.statuses("n")) == (0, {8: "pass", 1025: "known_fault"})
    assert run.cases[1]["reason"].startswith("the launch is too wide: ")
    assert re.search(r"one_block no longer fails.*\(mended\)", run.out)
    assert bench.run(*flags, "--n=1025,1026").status == 1
    (bench.folder / "known.txt").write_text("\n(  why\n")
    assert bench.run(*flags).refused("known.txt:2:")


def test_workers_that_run_side_by_side_give_the_same_report(bench):
    def verdicts(threads):
        flags = (
            "--filter=/(lapack|eigen|native_gtsv)_.*/f64/(dominant|laplacian_2d)/n:(9|64)/batch:1/rhs:1$",
        )
        run = bench.run(VALIDATE, *flags, env=os.environ | {"OMP_NUM_THREADS": threads})
        return [(case["name"], case["status"], case.get("cautions")) for case in run.cases]

    alone = verdicts("1")
    assert any(cautions for _, _, cautions in alone)
    assert verdicts("4") == alone

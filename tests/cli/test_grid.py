"""The sweeps of a 3D grid are judged and ranked on the user's own array."""

import json
import shlex

import pytest
from conftest import plugin

VALIDATE = "--suite=validate"
GRID = ("--grid=9x6x4", "--type=f64")


def test_each_axis_is_a_problem_with_the_grid_in_its_name(bench):
    def shapes(*flags):
        names = bench.names("--filter=lapack_(gtsv|sherman)", "--type=f64", *flags)
        return [name.split("/", 4)[4] for name in names if name.startswith("gtsv")]

    assert shapes("--grid=9x6x4") == [
        "n:9/batch:1/rhs:24/grid:9x6x4/axis:x",
        "n:6/batch:1/rhs:36/grid:9x6x4/axis:y",
        "n:4/batch:1/rhs:54/grid:9x6x4/axis:z",
    ]
    assert shapes("--grid=9x1x4", "--halo=2", "--coefficients=varying", "--periodic") == [
        "n:9/batch:4/rhs:1/periodic:1/grid:9x1x4/axis:x/halo:2/coefficients:varying",
        "n:4/batch:9/rhs:1/periodic:1/grid:9x1x4/axis:z/halo:2/coefficients:varying",
    ]
    assert {name[:4] for name in bench.names(*GRID)} == {"gtsv", "gpsv"}
    assert all("/kl:3/ku:4/grid:" in name for name in bench.names(*GRID, "--bands=3,4"))


@pytest.mark.parametrize(
    ("flags", "direct"),
    [
        ("--grid=9x6x4", {("x", "strided"), ("z", "interleaved")}),
        ("--grid=9x6x4 --halo=1", set()),
        ("--grid=9x6x1 --halo=1", {("x", "strided"), ("y", "interleaved")}),
    ],
)
def test_a_solver_is_transposed_unless_the_array_is_its_layout(bench, flags, direct):
    run = bench.run(
        *flags.split(), VALIDATE, plugin("any_band"), "--filter=^gpsv/(lapack_gbsv|any_band)/f64"
    )
    assert {case["status"] for case in run.cases} == {"pass"}
    assert {(c["options"]["axis"], c["layout"]) for c in run.cases if not c["transposed"]} == direct


def test_the_gpu_solvers_raise_no_alarm_on_a_grid(bench, gpu):
    run = bench.run(VALIDATE, "--filter=/(cusparse|native|textbook)_.*/grid:")
    assert run.status == 0
    assert {case["transposed"] for case in run.cases if case["status"] == "pass"} == {False, True}


def test_the_limit_counts_interior_cells_and_the_advice_names_a_transpose(bench, validate):
    flags = ("--halo=2", "--coefficients=varying", "--filter=lapack_gbsv.*axis:y")
    run = bench.run(*GRID, *flags)
    validate(run.report)
    (case,) = run.cases
    assert case["options"] == {"grid": "9x6x4", "axis": "y", "halo": 2, "coefficients": "varying"}
    assert (case["status"], case["least_bytes"]) == ("pass", 7 * 9 * 6 * 4 * 8)
    assert "lapack_gbsv ^" in run.out
    assert "includes copying the grid" in run.out.split("\n\n")[1]
    assert "whole step" not in run.out
    again = bench.run(*shlex.split(case["reproduce"])[1:])
    assert again.statuses("name") == {case["name"]: "pass"}


def cpu_cases(bench, validate, *flags):
    """Each passes, and so does the command that reproduces the last."""
    run = bench.run(*GRID, "--filter=^gtsv/(lapack_(gtsv|sherman)|cpu_)", *flags)
    validate(run.report)
    cases = run.cases
    assert {case["status"] for case in cases} == {"pass"}
    assert run.out.count("The best whole step") == 1
    again = bench.run(*shlex.split(cases[-1]["reproduce"])[1:])
    assert again.statuses("name") == {cases[-1]["name"]: "pass"}
    return cases


def test_each_axis_has_its_own_halo_and_periodicity(bench, validate):
    options = [c["options"] for c in cpu_cases(bench, validate, "--halo=1,2,0", "--periodic=y,x")]
    assert {(own["axis"], bool(own.get("periodic")), own["halo"]) for own in options} == {
        ("x", True, "1,2,0"),
        ("y", True, "1,2,0"),
        ("z", False, "1,2,0"),
    }
    assert bench.names(*GRID, "--halo=2,2,2") == bench.names(*GRID, "--halo=2")


@pytest.mark.parametrize(
    ("coefficients", "shape"), [("shared", (1, 108)), ("varying", (36, 3)), ("shifted", (108, 1))]
)
def test_the_fields_of_a_cell_share_its_matrix(bench, validate, coefficients, shape):
    cases = cpu_cases(bench, validate, "--rhs=3", "--halo=1", f"--coefficients={coefficients}")
    assert {(c["batch"], c["rhs"]) for c in cases if c["options"]["axis"] == "y"} == {shape}


def test_only_a_solver_with_no_shift_is_given_a_matrix_for_each_line(bench, validate):
    cases = cpu_cases(bench, validate, "--coefficients=shifted")
    assert {(c["library"], c["matrix_repeated"]) for c in cases} == {
        ("cpu", False),
        ("lapack", True),
    }
    along_x = {case["least_bytes"] for case in cases if case["options"]["axis"] == "x"}
    assert along_x == {(2 * 9 * 24 + 3 * 9 + 24) * 8}


def test_the_singular_mode_of_a_pressure_equation_is_solved_with_the_others(bench):
    run = bench.run(*GRID, "--coefficients=shifted", "--matrix=pressure", "--filter=^gtsv/cpu_")
    assert [case["status"] for case in run.cases] == ["pass"] * 3
    words = " ".join(run.out.split())
    assert "one real matrix and `shift`" in words
    assert "x is one of many solutions" in words


def test_the_thomas_loop_is_a_rival_only_where_there_is_a_shift(bench):
    assert len(bench.names(*GRID, "--coefficients=shifted", "--filter=textbook")) == 3
    assert not any("textbook" in name for name in bench.names(*GRID))


def test_the_best_step_sums_the_best_sweeps_of_one_processor(bench):
    report = bench.run(*GRID, "--filter=lapack_gtsv").report
    # For each axis, the factor and the solve.
    times = {
        ("plain", "cpu"): [(0, 100), (0, 200), (0, 900)],
        ("factors", "cpu"): [(90, 50), (90, 50), (90, 50)],
        ("far", "gpu"): [(0, 10), (0, 800), (0, 800)],
    }

    def timed(case, solver, device, phases):
        samples = [{"samples_ns": [time], "clock": "wall"} for time in phases]
        return case | {
            "name": f"{solver}/{case['name']}",
            "solver": solver,
            "device": device,
            "phases": dict(zip(("factor", "solve"), samples, strict=True)),
        }

    report["cases"] = [
        timed(case, *solver, phases[axis])
        for axis, case in enumerate(report["cases"])
        for solver, phases in times.items()
    ]
    (bench.folder / "t.json").write_text(json.dumps(report))
    steps = json.loads(bench("show", "t.json", "--format=json").out)["steps"]
    assert [
        (step["use"], step["time_ns"], [sweep["solver"] for sweep in step["sweeps"]])
        for step in steps[:4]
    ] == [
        ("one_solve", 380, ["plain", "factors", "factors"]),
        ("one_solve", 1610, ["far"] * 3),
        ("repeated_solves", 150, ["factors"] * 3),
        ("repeated_solves", 1610, ["far"] * 3),
    ]
    view = " ".join(bench("show", "t.json").out.split())
    assert "step for gtsv dominant grid=9x6x4 f64 on the CPU 380 ns x: plain y: factors ^" in view
    assert "f64 on the CPU, once factored 150 ns" in view


def test_a_plugin_with_any_strides_runs_on_its_own_axis_and_off_the_grid(bench):
    part = r"--filter=/along_\w+/f64/dominant/n:\d\d?/batch:\d{1,3}/rhs:\d{1,3}(/|$)"
    run = bench.run(plugin("grid"), VALIDATE, part)
    assert {(case["status"], case["transposed"]) for case in run.cases} == {("pass", False)}
    on_grid = [case for case in run.cases if "grid" in case["options"]]
    assert all(case["solver"][6] == case["options"]["axis"] for case in on_grid)
    assert {case["options"].get("halo", 0) for case in on_grid} >= {0, 1, 2}
    unshifted = [case for case in run.cases if "shifted" not in case["name"]]
    assert {c["solver"] for c in unshifted if c["matrix_repeated"]} == {"along_y_repeated"}


@pytest.mark.parametrize(
    ("solver", "cause", "words"),
    [
        ("writes_halo", "halo_written", "wrote into the halo of x"),
        ("writes_halo_of_d", "halo_written", "wrote into the halo of d"),
        ("reads_halo", "uninitialised", "a halo cell"),
    ],
)
def test_touching_the_halo_is_caught(bench, solver, cause, words):
    run = bench.run(plugin("grid"), VALIDATE, f"--filter=/{solver}/f64/dominant/.*/halo:")
    assert {(case["status"], case["cause"]) for case in run.cases} == {("fail", cause)}
    assert all(words in case["reason"] for case in run.cases)


def test_the_stride_of_x_taken_for_b_is_caught(bench):
    run = bench.run(plugin("grid"), VALIDATE, "--filter=/one_stride/f64/dominant/n:33/")
    for case in run.cases:
        differs = "gap" in case["options"] and case["batch"] * case["rhs"] > 1
        assert case["status"] == ("fail" if differs else "pass")
    assert run.status == 1


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--grid=8x8", "is not NXxNYxNZ"),
        ("--grid=8x8x8x8", "is not NXxNYxNZ"),
        ("--grid=8x0x8", "is not NXxNYxNZ"),
        ("--grid=1x1x1", "no axis"),
        ("--grid=99999999x99999999x99999999", "more than"),
        ("--grid=8x8x8 --halo=-1", "--halo: '-1'"),
        ("--grid=8x8x8 --coefficients=some", "shared, varying"),
        ("--grid=8x8x8 --halo=1,1", "three such as 1,1,0"),
        ("--grid=8x8x8 --halo=1,65,0", "from 0 to 64"),
        ("--grid=8x8x8 --periodic=x,w", "--periodic: 'w'"),
        ("--grid=8x8x8 --rhs=1025", "up to 1024 fields"),
        ("--periodic=x", "only beside --grid"),
        ("--halo=1", "go with --grid"),
        ("--coefficients=varying", "go with --grid"),
        ("--grid=8x8x8 --n=8", "leave --n"),
        ("--grid=8x8x8 --gap=1", "--halo in place of --gap"),
        ("--grid=8x8x8 --matrix=A.mtx", "not from a file"),
        ("--grid=8x8x8 --matrix=laplacian_2d", "banded families"),
    ],
)
def test_a_bad_grid_is_refused(bench, flags, words):
    assert bench(*flags.split()).refused(words)


def test_a_halo_that_does_not_fit_in_memory_is_skipped(bench):
    run = bench.run("--grid=100000000x1x1", "--halo=64", "--filter=lapack_gtsv/f64")
    assert "TiB of host memory" in run.cases[0]["reason"]

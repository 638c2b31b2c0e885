"""What is advised is the best, promises a right answer, and can be called."""

import json
import random
import re
import subprocess

import pytest
from conftest import BIN, ROOT, Program, plugin

USES = {
    "one_solve": lambda t, count: t["analyze"] + t["factor"] + t["solve"],
    "repeated_solves": lambda t, count: t["analyze"] + t["factor"] + count * t["solve"],
    "new_matrices": lambda t, count: t["analyze"] + count * (t["factor"] + t["solve"]),
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    bench = Program("bench", tmp_path_factory.mktemp("report"))
    return bench.run("--filter=general/eigen_sparse_lu/f64", "--n=9").report


@pytest.fixture
def show(bench, report):
    """Shows a report of one problem for each table. A table maps solvers to their fields, and those
    that are named for a phase are its time in nanoseconds."""

    def case(number, solver, fields):
        times = {key: value for key, value in fields.items() if type(value) is int}
        return (
            report["cases"][0]
            | {"name": f"{number}/{solver}", "problem": str(number), "matrix": f"m{number}"}
            | {"solver": solver, "library": "plugin", "call": None}
            | {key: value for key, value in fields.items() if key not in times}
            | {"phases": {k: {"samples_ns": [v], "clock": "events"} for k, v in times.items()}}
        )

    def shown(tables, *flags):
        cases = [case(k, *entry) for k, table in enumerate(tables) for entry in table.items()]
        (bench.folder / "t.json").write_text(json.dumps(report | {"cases": cases}))
        run = bench("show", "t.json", *flags)
        assert run.status == 0, run.err
        return run.out

    return shown


def advice_in(text, use, key="advice"):
    return [entry for entry in json.loads(text)[key] if entry["use"] == use]


def test_the_advice_is_the_lower_envelope_of_total_time(show):
    draw = random.Random(17)

    def row(scale):
        times = {phase: draw.randint(1, scale) for phase in ("factor", "solve")}
        return times | {"analyze": draw.randint(0, 400), "lacks_dominance": draw.random() < 0.2}

    # Small ranges make equal times and shared crossings common.
    tables = [
        {f"s{k}": row(scale) for k in range(draw.randint(1, 7))}
        for scale in draw.choices((3, 10, 100), k=200)
    ]
    text = show(tables, "--format=json")
    for use, total in USES.items():
        entries = advice_in(text, use)
        for number, table in enumerate(tables):
            eligible = {name: t for name, t in table.items() if not t["lacks_dominance"]}
            leaders = [entry for entry in entries if entry["problem"] == str(number)]
            assert bool(leaders) == bool(eligible)
            starts = {entry["from_count"]: entry["solver"] for entry in leaders}
            assert len(starts) == len(leaders) == len({entry["solver"] for entry in leaders})
            held = None
            for count in [*range(1, 510), 10**9] if eligible else []:
                least = min(total(times, count) for times in eligible.values())
                if count in starts:
                    assert held is None or total(eligible[held], count) > least
                    held = starts.pop(count)
                assert total(eligible[held], count) == least
            assert not starts


def test_a_set_up_pays_off_against_the_leader_of_the_time_and_not_against_the_first(show):
    """As on sherman5: refactorisation soon overtakes the iteration, but LU has long led by then."""
    us = 1000
    table = {
        "iteration": {"factor": 10 * us, "solve": 5000 * us},
        "lu": {"analyze": 2000 * us, "factor": 9000 * us, "solve": 250 * us},
        "rf": {"analyze": 80000 * us, "factor": 3000 * us, "solve": 220 * us},
    }
    leaders = advice_in(show([table], "--format=json"), "repeated_solves")
    assert [(entry["solver"], entry["from_count"]) for entry in leaders] == [
        ("iteration", 1),
        ("lu", 3),
        ("rf", 2401),
    ]
    assert re.search(r"from 2401 solves with one matrix +rf +220 µs", show([table]))


def test_solvers_within_the_noise_tie(show):
    table = {
        name: {"device": "gpu", "analyze": analyze, "solve": solve}
        for name, analyze, solve in [
            ("first", 0, 1_000_000),
            ("close", 0, 1_005_000),
            ("late", 5_000_000, 999_000),
            ("far", 0, 1_100_000),
        ]
    }
    assert advice_in(show([table], "--format=json"), "one_solve")[0]["ties"] == ["close"]
    text = show([table])
    assert "It ties with close, within the noise." in text
    assert "first is also the best for repeated solves" in text


def test_transfers_are_counted_from_pinned_memory_where_that_was_timed(show):
    gpu = {"device": "gpu", "solve": 1000, "upload": 700_000, "download": 100_000}
    table = {"ours": gpu, "host": {"solve": 300_000}}
    assert "pageable memory, the GPU does not beat the CPU on one solve: 801 µs" in show([table])
    gpu |= {"upload_pinned": 100_000, "download_pinned": 20_000}
    assert "pinned memory, the GPU beats the CPU on one solve: 121 µs against 300" in show([table])


def test_a_pass_without_dominance_is_never_advised_for_new_matrices(bench, write_matrix):
    def advised(diagonal, solvers):
        rows = [[{0: diagonal, 1: 2, -1: 1}.get(j - i, 0) for j in range(4)] for i in range(4)]
        flags = (plugin("c_thomas"), f"--filter=gtsv/({solvers})/f64")
        assert bench.run(*flags, "--matrix", write_matrix("A.mtx", rows)).status == 0
        advice = json.loads(bench("show", "r.json", "--format=json").out)["advice"]
        return {entry["solver"] for entry in advice if entry["use"] == "new_matrices"}

    assert advised(4, "c_thomas") == {"c_thomas"}
    assert advised(2.9, "c_thomas|lapack_gtsv") == {"lapack_gtsv"}
    assert advised(2.9, "c_thomas") == set()
    assert "the best is c_thomas" in bench("show", "r.json").out


def test_each_layout_is_answered_and_a_solver_of_the_harness_is_marked(bench):
    bench.run("--filter=^gtsv/(cpu_|lapack_gtsv)", "--type=f64", "--n=200", "--batch=40")
    report = json.loads((bench.folder / "r.json").read_text())
    for case in report["cases"]:
        time = {"cpu_gtsv_interleaved": 10**5, "cpu_gtsv_strided": 10**6}.get(case["solver"], 10**7)
        case["phases"] = {"solve": {"samples_ns": [time], "clock": "wall"}}
        if case["library"] == "cpu":
            case["call"]["example"] = None  # As in the reports of earlier releases.
    (bench.folder / "r.json").write_text(json.dumps(report))
    layouts = advice_in(
        bench("show", "r.json", "--format=json").out, "one_solve", "advice_by_layout"
    )
    assert {entry["layout"]: entry["solver"] for entry in layouts} == {
        "strided": "cpu_gtsv_strided",
        "interleaved": "cpu_gtsv_interleaved",
        "middle": "cpu_gtsv_middle",
    }
    text = bench("show", "r.json").out
    assert "the best is cpu_gtsv_interleaved, which exists only inside the harness" in text
    assert re.search(r"in your own code +lapack_gtsv .* LAPACK's dgtsv on strided arrays", text)


def test_every_solver_has_an_example_or_exists_only_inside_the_harness(bench, no_gpu):
    calls = {case["solver"]: case["call"] for case in bench.run("--n=4", "--type=f64").cases}
    own = {solver for solver, call in calls.items() if call["example"] is None}
    assert own == {
        solver
        for solver in calls
        if re.match("cpu_(?!g.sv)|.*_csri(c|lu)02|cusparse.*_jacobi", solver)
    }
    for solver in calls.keys() - own:
        path, _, heading = calls[solver]["example"].partition("#")
        assert "<t>" not in calls[solver]["routine"]
        assert heading.replace("-", " ") in (ROOT / path).read_text().lower()


@pytest.mark.parametrize("source", sorted(ROOT.glob("examples/calls/*.cpp")), ids=lambda p: p.stem)
def test_the_calling_examples_give_the_right_answers(source, request):
    if "gpu_array.hpp" in source.read_text():
        request.getfixturevalue("gpu")
    if source.stem == "csrlsv" and not (BIN / "call-csrlsv").exists():
        pytest.skip("this build has no deprecated routines")
    subprocess.run(BIN / f"call-{source.stem}", check=True)


@pytest.mark.parametrize(
    ("names", "filter_"),
    [
        (
            "csrsv_analysis csrsv_solveEx cusparseCsrsv_analysisEx cusparseDcsrsv_solve "
            "cusparseSolveAnalysisInfo_t cusparseCreateSolveAnalysisInfo cusparseGetLevelInfo "
            "csrsv2Info_t cusparseDestroyCsrsv2Info cusparseScsrsv2_bufferSize Dhybsv_solve "
            "cusparseSpSVDescr_t cusparseSpSV_createDescr",
            "cusparse_spsv",
        ),
        ("csrsm_analysis cusparseCreateCsrsm2Info", "cusparse_spsm"),
        ("cusparseDcsrmv Zcsrmv_mp", "cusparse_spmv"),
        ("csrmvEx cusparseCsrmvEx_bufferSize", "cusparse_spmv_mixed"),
        ("cusparseHybMat_t cusparseCreateHybMat cusparseDcsr2hyb", "sliced_ell"),
        ("cusparseCsrilu0Ex cusparseScsrilu0", "cusparse_bicgstab_csrilu02"),
        ("cusparseDgtsv2_bufferSizeExt", "cusparse_gtsv2"),
        ("dgttrs LAPACKE_zgttrf", "lapack_gttrf"),
    ],
)
def test_every_name_of_a_routine_leads_somewhere(bench, names, filter_):
    assert bench.names(f"--filter={filter_}")
    for name in names.split():
        assert bench("--list", f"--filter={name}").refused(f"use --filter={filter_}"), name


@pytest.mark.parametrize(("time", "advised"), [(1090, "default"), (1110, "unpivoted")])
def test_the_default_call_is_advised_within_a_tenth_of_the_unpivoted_one(show, time, advised):
    table = {
        "unpivoted": {"library": "native", "pivots": False, "solve": 1000},
        "default": {"library": "native", "pivots": True, "solve": time},
    }
    (first,) = advice_in(show([table], "--format=json"), "one_solve")
    assert first["solver"] == advised


def test_scattered_samples_do_not_tie_with_a_far_faster_solver(bench, show):
    show([{"fast": {"solve": 1_700_000}, "scattered": {"solve": 1}}])
    report = json.loads((bench.folder / "t.json").read_text())
    scattered = report["cases"][1]["phases"]["solve"]
    scattered |= {"samples_ns": [2_000_000, 30_000_000, 70_000_000], "disturbed": True}
    (bench.folder / "t.json").write_text(json.dumps(report))
    view = bench("show", "t.json").out
    assert "ties with" not in view
    assert "The machine was busy: in 1 of the timed cases" in view


def test_a_solver_that_failed_anywhere_is_passed_over(show):
    tables = [
        {"quick": {"solve": 1000}, "sound": {"solve": 9000}},
        {"quick": {"status": "fail"}, "sound": {"solve": 9000}},
    ]
    assert {e["solver"] for e in json.loads(show(tables, "--format=json"))["advice"]} == {"sound"}
    sentence = "The fastest, quick at 1.00 µs, is not advised, since it failed the case 1/quick."
    assert sentence in show(tables)


def test_a_pass_on_the_users_matrix_is_evidence_for_that_matrix_alone(show):
    lucky = {"solve": 1000, "lacks_dominance": True, "from_file": True}
    table = {"lucky": lucky, "sound": {"solve": 9000, "from_file": True}}
    advice = json.loads(show([table], "--format=json"))["advice"]
    assert {entry["use"]: entry["solver"] for entry in advice} == {
        "one_solve": "lucky",
        "repeated_solves": "lucky",
        "new_matrices": "sound",
    }
    assert "promises nothing for other values" in show([table])
    assert re.search(r"for new matrices +sound", show([table]))


@pytest.mark.parametrize(
    ("rows", "is_promised"),
    [
        ([[4, 5, 0], [3, 9, 1], [0, 2, 2]], True),  # Dominant by columns.
        ([[1, 2, 0], [2, 9, 1], [0, 1, 2]], True),  # Positive definite.
        ([[1, 2, 0], [2, 1, 1], [0, 1, 2]], False),
    ],
)
def test_what_elimination_without_pivoting_promises(bench, write_matrix, rows, is_promised):
    matrix = f"--matrix={write_matrix('A.mtx', rows)}"
    run = bench.run(matrix, plugin("c_thomas"), "--filter=c_thomas/f64")
    assert [(c["status"], "lacks_dominance" in c) for c in run.cases] == [("pass", not is_promised)]


@pytest.mark.parametrize(("error", "status"), [(2**-52, "pass"), (1e-9, "unsupported")])
def test_symmetry_to_within_rounding_errors(bench, write_matrix, error, status):
    rows = [[4, 1, 0, 1], [1 + error, 4, 1, 0], [0, 1, 4, 1], [1, 0, 1, 4]]
    flags = ("--filter=general/eigen_(cg|ldlt|sparse_lu)/", "--type=f64")
    run = bench.run(f"--matrix={write_matrix('A.mtx', rows)}", *flags)
    assert run.statuses() == {"eigen_sparse_lu": "pass", "eigen_cg": status, "eigen_ldlt": status}
    assert ("symmetric to within rounding errors" in run.out) == (status == "pass")


def test_a_ranking_says_which_solvers_had_one_core(bench, machine):
    run = bench.run("--filter=lapack_gtsv/f64", "--n=50", "--batch=1,20")
    has_several = machine["threads"] > 1
    assert {c["batch"]: "one_core" in c for c in run.cases} == {1: has_several, 20: False}
    assert ("# ran on one core." in run.out) == has_several

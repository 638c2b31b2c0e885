"""`bench --plugin=FILE.py` and `--plugin=MODULE`."""

import shlex

import pytest
from conftest import ROOT

pytest.importorskip("scipy")
# Python cannot load a worker that was built with the sanitizers.
pytestmark = pytest.mark.unsanitized
MISTAKES = f"--plugin={ROOT}/tests/plugins/mistakes.py"
RIVALS = "--plugin=solverbench.rivals"
SMALL = ("--n=40", "--batch=3", "--type=f64")


def example(name):
    return f"--plugin={ROOT}/examples/python/{name}.py"


def test_a_numpy_solver_is_ranked_and_can_be_run_again(bench, validate):
    run = bench.run(example("thomas_numpy"), "--filter=numpy_thomas|lapack_gtsv", *SMALL)
    validate(run.report)
    assert run.statuses() == {"lapack_gtsv": "pass", "numpy_thomas": "pass"}
    case = run.cases[-1]
    assert (case["phases"]["solve"]["clock"], case["cautions"]) == ("wall", [])
    assert "numpy_thomas *" in run.out
    assert bench.run(*shlex.split(case["reproduce"])[1:]).statuses() == {"numpy_thomas": "pass"}


@pytest.mark.parametrize("name", ["mine.py", "mine"])
def test_a_run_is_not_resumed_after_its_solver_was_edited(bench, monkeypatch, name):
    monkeypatch.setenv("PYTHONPATH", str(bench.folder))
    source = (ROOT / "examples/python/thomas_numpy.py").read_text()
    (bench.folder / "mine.py").write_text(source)
    flags = (f"--plugin={name}", "--filter=numpy_thomas", "--resume", *SMALL)
    assert bench.run(*flags).status == 0
    assert bench.run(*flags).status == 0
    (bench.folder / "mine.py").write_text(source + "# Edited.\n")
    assert bench.run(*flags).refused("plug-in of the solver numpy_thomas")


def test_a_numpy_solver_passes_validate(bench):
    short = r"--filter=numpy_thomas.*/n:\d{1,3}/batch:\d{1,2}/rhs:\d{1,2}\b"
    run = bench.run(example("thomas_numpy"), "--suite=validate", short)
    assert run.status == 0
    assert {case["status"] for case in run.cases if case["matrix"] == "dominant"} == {"pass"}
    assert any(case["transposed"] for case in run.cases)


def test_each_mistake_costs_its_own_case_and_is_named(bench):
    run = bench.run(MISTAKES, "--filter=gtsv/py_", "--timeout=2", *SMALL)
    assert run.status == 1
    cases = {case["solver"].removeprefix("py_"): case for case in run.cases}
    expected = {
        "periodic": ("pass", ""),
        "in_place": ("pass", ""),
        "column_major": ("pass", ""),
        "leaks": ("pass", ""),
        "transposes": ("fail", "transpose"),
        "changes_d": ("fail", "changed"),
        "raises_from_33": ("error", "IndexError: too many rows"),
        "wrong_shape": ("error", "shape (3, 39), but b is float64 of shape (3, 40)"),
        "wrong_type": ("error", "returned float32"),
        "returns_nothing": ("error", "needs in_place=True"),
        "exits": ("error", "SystemExit"),
        "crashes": ("crash", "signal 11"),
        "hangs": ("timeout", "time limit"),
        "needs_more": ("skipped", "cannot import no_such_library"),
    }
    assert cases.keys() == expected.keys()
    for name, (status, words) in expected.items():
        assert (cases[name]["status"], words in cases[name]["reason"]) == (status, True), cases[
            name
        ]
    assert "mistakes.py:" in cases["raises_from_33"]["reason"]
    assert "in py_raises_from_33: raise IndexError" in cases["raises_from_33"]["reason"]


def test_a_boundary_is_found_and_only_a_true_leak_is_a_caution(bench):
    flags = ("--filter=py_(raises|leaks|periodic)", "--n=20,40", "--type=f64")
    cases = bench.run(MISTAKES, "--suite=validate", *flags).cases
    assert [case["boundary"]["fails_from"] for case in cases if case["boundary"]] == [33]
    assert {case["solver"] for case in cases if case["cautions"]} == {"py_leaks"}


def test_a_parameter_named_periodic_brings_periodic_systems(bench):
    run = bench.run(MISTAKES, "--periodic", "--filter=py_(periodic|in_place)", *SMALL)
    assert run.statuses() == {"py_periodic": "pass", "py_in_place": "unsupported"}


def test_a_class_gives_phases_and_an_iteration_may_give_up(bench):
    run = bench.run(MISTAKES, "--filter=general/py_", "--n=49", "--type=f64")
    phases, gives_up = run.cases
    assert (phases["status"], set(phases["phases"])) == ("pass", {"analyze", "factor", "solve"})
    assert (gives_up["status"], gives_up["cause"]) == ("outside_contract", "not_converged")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import no_such_library", "No module named 'no_such_library'"),
        ("def broken(:", "SyntaxError"),
        ("x = 1", "nothing in it is decorated"),
        ("import solverbench\nsolverbench.solver(family='tri')", "family: 'tri' is not one of"),
        ("import solverbench\nf = solverbench.solver(family='gtsv')(lambda: 0)", "its name must"),
    ],
)
def test_a_bad_module_is_refused(bench, source, words):
    (bench.folder / "my solvers.py").write_text(source)
    assert bench.run("--plugin=my solvers.py").refused("my solvers.py", words)


def test_a_missing_file_module_or_interpreter_is_named(bench, monkeypatch):
    assert bench.run("--plugin=absent.py").refused("absent.py", "No such file")
    assert bench.run("--plugin=absent").refused("No module named 'absent'")
    monkeypatch.setenv("SOLVERBENCH_PYTHON", "no-such-python")
    assert bench.run(RIVALS).refused("SOLVERBENCH_PYTHON")


def test_the_rivals_pass_or_are_skipped(bench):
    run = bench.run(
        RIVALS, "--filter=/(scipy|jax|cupy|torch)_", "--n=49", "--rhs=1,3", "--type=f64"
    )
    assert run.status == 0
    assert {(c["family"], c["solver"]) for c in run.cases if c["device"] == "cpu"} == {
        *((family, "scipy_solve_banded") for family in ("gtsv", "gpsv", "gbsv")),
        ("trsv", "scipy_spsolve_triangular"),
        ("general", "scipy_splu"),
        ("spmv", "scipy_csr_product"),
        ("gtsv", "jax_tridiagonal_solve_cpu"),
    }
    for case in run.cases:
        takes_one_b = case["solver"] == "cupy_cg" and case["rhs"] > 1
        allowed = {"pass"} if case["solver"].startswith("scipy") else {"pass", "skipped"}
        assert case["status"] in allowed or takes_one_b, case


def test_a_launch_bug_in_cupy_gets_its_boundary(bench, gpu):
    pytest.importorskip("cupy")
    run = bench.run(example("launch_bug_cupy"), "--filter=one_block", "--n=1000,2000", "--batch=48")
    assert "passes to n = 1024, fails from 1025" in run.out


def test_a_pytorch_solver_is_timed_on_the_stream(bench, gpu):
    pytest.importorskip("torch")
    run = bench.run(example("reduction_torch"), "--filter=torch_red", "--n=1025", "--batch=48")
    timed = [case for case in run.cases if case["matrix"] == "dominant"]
    found = [(c["status"], c["phases"]["solve"]["clock"], c["cautions"]) for c in timed]
    assert found == [("pass", "events", [])] * 4

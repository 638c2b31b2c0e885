"""`bench trace`, on a stand-in for NVIDIA's libraries and, where there is one, on a GPU."""

import os
import re
import shlex
import signal
import subprocess
import sys

import pytest
from conftest import BIN, ROOT, wait_for

pytest.importorskip("scipy")


@pytest.fixture
def trace(bench, no_gpu, monkeypatch):
    monkeypatch.setenv("STAND_IN", str(BIN.parent / "plugins/libcusparse_stand_in.so"))
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests/trace"))
    monkeypatch.setenv("TMPDIR", str(bench.folder))

    def run(program, *flags, **options):
        source = f"from calls import *\nif True:\n    {program.strip()}"
        done = bench("trace", "--out=r.json", *flags, "--", sys.executable, "-c", source, **options)
        assert "Traceback" not in done.err
        assert not list(bench.folder.glob("solverbench-*"))
        return done

    return run


def first_line(run):
    return run.err.partition("== bench trace\n")[2].partition("\n")[0]


def test_a_correct_program_gets_no_finding_and_an_ordinary_report(trace, bench, validate):
    run = trace("""
    for dtype in "fdFD":
        strided(band(20, 33, dtype=dtype), n=30)
    interleaved(band(20, 33))
    dl, d, du, _ = band(1, 9)
    gtsv2(dl, d, du, band(5, 9)[0])
    lower, upper = triangle(WHOLE, base=1), triangle(WHOLE, upper=True, coo=True)
    for t in (lower, upper):
        analyse(t), solve(t), solve(t, 1)
        t.a.data *= 2
        update(t), solve(t)
    """)
    assert (run.status, run.out) == (0, ""), run.err
    assert first_line(run).startswith("No finding in the 12 solves")
    validate(run.report)
    assert "No finding" in bench("show", "r.json").out
    assert "cusparse_spsv_csr" in bench("export", "r.json").out


def test_five_diagonals_many_columns_and_general_systems(trace):
    run = trace("""
    def five(*arrays):
        for *diagonals, b in zip(*arrays):
            A = sum(v[:, None] * np.eye(9, k=k) for k, v in enumerate(diagonals, -2))
            b[:] = np.linalg.solve(A, b)
    interleaved(band(4, 9, 2), five)
    t, b, x = triangle(np.tril(WHOLE)), random.random((3, 14)), np.zeros((12, 5))
    def columns():
        x[:, :3] = np.linalg.solve(np.tril(WHOLE), b[:, :12].T)
    dense = fields(b, 12, 14, 2), fields(x, 3, 5, 2)
    call("cusparseSpSM_solve", columns, 0, 1, np.ones(1), t.descriptor, *dense, 1, 0, None)
    both = WHOLE + WHOLE.T
    for name, whole, given in (("chol", both, np.tril(both)), ("qr", WHOLE, WHOLE)):
        a, (b, x) = scipy.sparse.csr_matrix(given), random.random((2, 12))
        work = lambda: np.copyto(x, np.linalg.solve(whole, b))
        call(f"cusolverSpDcsrlsv{name}", work, 12, a.nnz, None, a.data, a.indptr + 1,
             a.indices + 1, b, ctypes.c_double(0), 0, x, np.full(1, -1, "i"))
    """)
    assert first_line(run).startswith("No finding in the 4 solves"), run.err


@pytest.mark.parametrize(
    ("program", "status", "words"),
    [
        ("gtsv2(*np.zeros((4, 1, 1025)))", 1, "cudaGetLastError"),
        ("a = band(3, 9); a[1, 2, 0] = 0; strided(a)", 1, "this routine does not pivot"),
        ("t = triangle(WHOLE); analyse(t); solve(t)", 0, "66 entries above its diagonal"),
        (
            "t = triangle(np.tril(WHOLE)); analyse(t); t.a.data[:5] += 1; solve(t)",
            1,
            "Call updateMatrix",
        ),
        (
            "t = triangle(np.tril(WHOLE)); [(analyse(t), solve(t)) for _ in range(9)]",
            0,
            "each of 9 calls",
        ),
        (
            "a = band(40, 9); [gtsv2(*a[:, k : k + 1]) for k in range(40)]",
            0,
            "40 systems that lie one",
        ),
        (
            "a = band(30, 9); a[:3] = a[:3, :1]; interleaved(a)",
            0,
            "every system has the same matrix",
        ),
        (
            "strided(band(3, 9), lambda *arrays: 3)",
            1,
            "a status other than success, the last one 3",
        ),
        (
            "t = triangle(np.tril(WHOLE)); t.descriptor[-1] = 1; analyse(t); solve(t)",
            1,
            "the index base",
        ),
    ],
)
def test_each_mistake_is_named_in_the_first_line(trace, program, status, words):
    run = trace(program)
    assert (run.status, words in first_line(run)) == (status, True), run.err


def test_a_late_error_is_found(trace):
    run = trace("""
    def fails_late(dl, d, du, x):
        thomas(dl, d, du, x)
        x[-1] += step >= 30
    for step in range(40):
        interleaved(band(3, 6), fails_late)
    """)
    assert run.status == 1
    assert 30 < int(re.search(r"call (\d+) of 40", first_line(run))[1]) <= 40


@pytest.mark.unsanitized
def test_an_error_in_the_last_of_many_systems_is_found_and_saved(trace, bench):
    run = trace(
        """
    def fails_later(dl, d, du, x):
        thomas(dl, d, du, x)
        x[-1] += step
    for step in range(2):
        interleaved(band(30000, 6), fails_later)
    """,
        "--save=bad",
    )
    assert (run.status, "call 2 of 2" in first_line(run)) == (1, True)
    again = shlex.split(first_line(run).partition("To judge it again: ")[2])[1:]
    assert bench(*again).status == 1
    assert bench.run(*again[1:-1], "--filter=lapack_gtsv").status == 0


def test_a_saved_triangle_is_judged_in_the_same_way(trace, bench):
    run = trace("t = triangle(WHOLE, True); analyse(t); t.copy *= 2; solve(t, 1)", "--save=bad")
    again = bench(*shlex.split(run.cases[0]["reproduce"])[1:])
    assert (again.status, again.out.splitlines()[0]) == (1, f"fail: {run.cases[0]['reason']}")


@pytest.mark.unsanitized
def test_the_advice_names_a_routine_and_what_it_saves(trace):
    run = trace("a = band(100, 50); [gtsv2(*a[:, k : k + 1]) for k in range(100)]")
    advice = (
        r"cusparseDgtsv2 took \S+ m?s of this \S+ m?s run. \S+ would take \S+ .s on batches of 100"
    )
    assert re.search(advice, run.err), run.err
    assert {case["layout"] for case in run.cases if case["phases"]} == {"strided"}


def test_input_output_and_arguments_pass_through_and_a_crash_loses_nothing(trace):
    run = trace(
        "strided(band(3, 9), lambda *a: 0); print(input(), flush=True); os.kill(os.getpid(), 11)",
        input="hello",
    )
    assert (run.status, run.out) == (1, "hello\n")
    assert "x is still b" in first_line(run) and "died of signal 11" in run.err


def test_a_signal_reaches_the_program(bench):
    script = "trap 'exit 5' TERM; echo \"$@\" > ready; while :; do sleep 0.1; done"
    command = [bench.path, "trace", "--", "sh", "-c", script, "sh", "--out=", "--"]
    with subprocess.Popen(command, cwd=bench.folder, stderr=subprocess.PIPE, text=True) as process:
        ready = bench.folder / "ready"
        assert wait_for(lambda: ready.exists() and ready.read_text()) == "--out= --\n"
        process.send_signal(signal.SIGTERM)
        assert "the program exited with 5" in process.communicate()[1]
    assert process.returncode == 1


def test_a_captured_call_is_counted_and_left_alone(trace):
    run = trace("ctypes.c_int.in_dll(library, 'is_capturing').value = 1; strided(band(3, 9))")
    assert run.refused("No solve could be judged", "1 captured into a graph")


def test_a_system_that_is_too_large_is_said_to_be_unjudged(trace):
    run = trace(
        "a = np.zeros(1); call('cusparseDgtsv2', lambda: 0, 2**30, 1, a, a, a, a, 2**30, None)"
    )
    assert run.refused("not judged: the system is too large to copy")


def test_threads_children_and_ranks(trace, bench):
    run = trace("""
    from concurrent.futures import ThreadPoolExecutor
    def identity(_):
        a = band(2, 9)
        a[0], a[1], a[2] = 0, 1, 0
        library.cusparseDgtsv2StridedBatch(None, 9, *(v.ctypes for v in a), 2, 9, None)
    list(ThreadPoolExecutor(4).map(identity, range(500)))
    for rank in "01":
        if os.fork() == 0:
            os.environ |= {"PMI_RANK": rank, "PMI_SIZE": "2"}
            strided(band(2, 9), thomas if rank == "0" else lambda *arrays: None)
            os._exit(0)
        os.wait()
    """)
    assert run.status == 1
    assert re.search(r"2 systems of 9 rows +500 .* all pass", run.err)
    for rank, status in enumerate(("pass", "fail")):
        run.path = bench.folder / f"r.rank-{rank}.json"
        assert run.cases[0]["status"] == status


def test_a_linked_program_is_traced_with_its_line(bench, no_gpu):
    run = bench("trace", "--out=r.json", "--", BIN / "linked-to-stand-in")
    assert re.match(r"wrong: cusparseDgtsv2 .* call 1 of 1, from linked.c:\d+: ", first_line(run))
    assert "The program" not in run.err


def test_what_cannot_be_traced_is_explained(bench):
    probe = "import ctypes; assert not hasattr(ctypes.CDLL(None), 'cusparseDgtsv2')"
    assert bench("trace", "--", sys.executable, "-c", probe).refused("link cuSPARSE statically")
    assert bench("trace", "--", "./absent").refused("./absent: No such file")
    assert bench("trace").refused("trace needs a program")
    (bench.folder / "mine.txt").write_text("mine")
    assert bench("trace", "--out=mine.txt", "--", "touch", "ran").refused("not overwritten")
    assert not (bench.folder / "ran").exists()


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("launch_limit", 1, "1025 rows, call 1 of 1, from launch_limit.cu"),
        ("general_to_spsv", 0, "3 entries above its diagonal"),
        ("repeated_analysis", 0, "analysed in each of 200 calls"),
        ("one_at_a_time", 0, "4096 systems that lie one after another"),
        ("correct", 0, "No finding"),
    ],
)
def test_each_example_gets_its_diagnosis(bench, gpu, name, status, words):
    program = BIN / f"trace-{name}"
    run = bench("trace", "--out=r.json", "--", program)
    print(run.err)
    assert (run.status, words in first_line(run)) == (status, True)
    assert run.out.splitlines()[0] == subprocess.check_output(program, text=True).splitlines()[0]


PROGRAMS = {
    "jax": """dl, d, du, b = np.random.default_rng(1).uniform(-1, 1, (4, 500, 300)).astype("f")
dl[:, 0] = du[:, -1] = 0
jax.lax.linalg.tridiagonal_solve(dl, d + 3, du, b[..., None]).block_until_ready()""",
    "cupy": """import cupyx.scipy.sparse as sparse, cupyx.scipy.sparse.linalg as linalg
A = sparse.diags([-1.0, 4.0, -2.0], [-1, 0, 1], shape=(900, 900), format="csr")
linalg.spsolve_triangular(sparse.tril(A, format="csr"), cupy.random.rand(900, 3))
linalg.spsolve(A, cupy.ones(900))""",
    "torch": """A = (torch.rand(90, 90) + 90 * torch.eye(90)).triu().cuda().to_sparse_csr()
for columns in (1, 4):
    torch.triangular_solve(torch.rand(90, columns).cuda(), A)""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_an_unchanged_python_program_gets_no_finding(bench, gpu, name):
    pytest.importorskip(name)
    environment = os.environ | {"XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
    source = f"import {name}, numpy as np\n{PROGRAMS[name]}"
    run = bench("trace", "--out=r.json", "--", sys.executable, "-c", source, env=environment)
    print(run.err)
    assert (run.status, first_line(run).startswith("No finding")) == (0, True)

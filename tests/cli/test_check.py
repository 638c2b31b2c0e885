"""bench check: answers that were computed elsewhere."""

import json
import struct

import pytest

N = 1500


@pytest.fixture
def system(bench):
    """A generated system, and a function that judges other vectors with it."""
    bench("generate", "--matrix=dominant", f"--n={N}", "--out=.")
    b, x = ([float(v) for v in (bench.folder / f"{k}.mtx").read_text().split()[7:]] for k in "bx")

    def judge(*flags, b=b, x=x, spelling="{!r}\n"):
        (bench.folder / "b.txt").write_text("".join(f"{value!r}\n" for value in b))
        (bench.folder / "x.txt").write_text("".join(spelling.format(value) for value in x))
        run = bench("check", "--matrix=A.mtx", "--b=b.txt", "--x=x.txt", "--format=json", *flags)
        verdict = json.loads(run.out)
        assert run.status == {"pass": 0, "fail": 1}.get(verdict["status"], 2)
        return f"{verdict['status']}: {verdict['reason']}" + "".join(verdict["notes"])

    return b, x, judge


def test_a_right_answer_passes_however_it_is_printed(system):
    _, _, judge = system
    for spelling in ("{!r}\n", "  {:.17E}", "{:.18e},\r\n"):
        assert judge(spelling=spelling) == "pass: "


def test_too_few_digits_are_not_the_solvers_fault(system):
    _, x, judge = system
    assert judge(spelling="{:.6f}\n").startswith("outside_contract: x was printed with too few")
    assert judge("--type=f32", spelling="{:.9g}\n") == "pass: "
    assert judge(x=[*x[:700], 0.5, *x[701:]], spelling="{:.6f}\n").startswith("fail: ")


def test_single_precision_is_named(system):
    _, x, judge = system
    singles = struct.unpack(f"{N}f", struct.pack(f"{N}f", *x))
    assert "only single-precision accuracy" in judge(x=singles)
    assert "--type" in judge(x=singles)
    assert judge("--type=f32", x=singles) == "pass: "


def test_untouched_answers_are_named(system):
    b, x, judge = system
    assert "x is still b" in judge(x=b)
    assert "x was never written" in judge(x=[0.0] * N)
    assert "right up to row 1023 and wrong after it" in judge(x=x[:1024] + [0.0] * (N - 1024))


def test_inputs_that_were_never_filled_are_blamed_first(system):
    b, _, judge = system
    for vector, words, mentions_threads in [
        (b[:1024] + [0.0] * (N - 1024), "b is zero from row 1024 on", True),
        (b[:700] + [0.0] * (N - 700), "b is zero from row 700 on", False),
        ([*b[:5], float("nan"), *b[6:]], "b is not finite, first at row 5", False),
    ]:
        reason = judge(b=vector)
        assert reason.startswith(f"fail: {words}, so look at the code that filled it")
        assert ("1024 threads" in reason) == mentions_threads
    assert "b is all zero; if that is not intended, look at the code" in judge(b=[0.0] * N)


def test_a_right_answer_is_not_blamed_on_a_b_that_ends_in_zeros(bench, write_matrix):
    write_matrix("A.mtx", [[2 * (i == j) for j in range(40)] for i in range(40)])
    for filled in (1, 20):
        write_matrix("b.mtx", [[2 * (i < filled)] for i in range(40)])
        write_matrix("x.mtx", [[1 * (i < filled)] for i in range(40)])
        assert bench("check", "--matrix=A.mtx", "--b=b.mtx", "--x=x.mtx").status == 0


def test_a_matrix_that_was_cut_short_is_blamed(bench, write_matrix):
    write_matrix("A.mtx", [[2 * (i == j < 3) for j in range(6)] for i in range(6)])
    write_matrix("b.mtx", [[1]] * 6)
    assert (
        "A is zero from row 3 on" in bench("check", "--matrix=A.mtx", "--b=b.mtx", "--x=b.mtx").out
    )


def test_a_batch_answer_in_the_other_layout_is_named(bench):
    for layout in ("strided", "interleaved"):
        flags = ("--matrix=dominant", "--n=9", "--batch=4", f"--layout={layout}")
        bench("generate", *flags, f"--out={layout}")
    flags = ("--diagonals=strided/diagonals.txt", "--n=9", "--layout=strided")
    assert "taken for interleaved" in bench("check", *flags, "--x=interleaved/x.txt").out


def test_files_that_do_not_go_together_are_refused(bench, write_matrix):
    write_matrix("A.mtx", [[2, 0], [0, 2]])
    write_matrix("b.mtx", [[2], [2]])
    (bench.folder / "x.txt").write_text("1\n1\n1\n")
    assert bench("check", "--matrix=A.mtx", "--b=b.mtx", "--x=x.txt").refused("x.txt", "2 rows")
    assert bench("check", "--matrix=A.mtx", "--x=x.txt").refused("--b")

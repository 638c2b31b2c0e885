"""Every family, on recipes and on a user's files."""

import json
import struct

import pytest

PENTADIAGONAL = [[1, 8, 13, 0], [5, 2, 9, 14], [11, 6, 3, 10], [0, 12, 7, 4]]
GENERAL = [[1, 0, 2, 3], [0, 4, 0, 0], [5, 0, 6, 7], [0, 8, 0, 9]]


def ran(run):
    return [case for case in run.cases if case["status"] not in ("skipped", "unsupported")]


def check(bench, write_matrix, x, *flags):
    write_matrix("x.mtx", [[value] for value in x])
    done = bench("check", "--matrix=A.mtx", "--b=b.mtx", "--x=x.mtx", "--format=json", *flags)
    return json.loads(done.out)


def test_the_pentadiagonal_example(bench, write_matrix):
    write_matrix("A.mtx", PENTADIAGONAL)
    write_matrix("b.mtx", [[1], [2], [3], [4]])
    run = bench.run("--matrix=A.mtx", "--b=b.mtx", "--type=f64")
    assert run.status == 0
    system = [case for case in ran(run) if case["problem"].startswith("gpsv/")]
    assert {case["family"] for case in system} == {"gpsv", "general"}
    for case in system:
        assert case["status"] == "pass" or not case["pivots"], case
    assert "general/eigen_sparse_lu" in bench("show", "r.json", "--all").out
    printed = check(bench, write_matrix, [-0.0592, 0.3428, -0.1295, 0.1982])
    assert "right to its 4 significant digits" in printed["reason"]


def test_the_general_example(bench, write_matrix):
    write_matrix("A.mtx", GENERAL)
    write_matrix("b.mtx", [[1], [8], [23], [52]])
    run = bench.run("--matrix=A.mtx", "--b=b.mtx", "--type=f64")
    assert run.status == 0
    assert "trsv lower triangle of A" in run.out
    assert "leaves out its other entries" in run.out
    assert {case["status"] for case in ran(run) if case["family"] != "general"} == {"pass"}
    assert check(bench, write_matrix, [14, 2, -12.5, 4])["status"] == "pass"
    assert "x solves the lower triangle only" in check(bench, write_matrix, [1, 2, 3, 4])["reason"]


def test_an_upper_triangular_file_gives_its_upper_triangle(bench, write_matrix):
    write_matrix("U.mtx", [[2, 0, 0, 1], [0, 2, 1, 0], [0, 0, 2, 0], [0, 0, 0, 2]])
    flags = ("--matrix=U.mtx", "--filter=trsv/eigen", "--type=f64")
    assert bench.names(*flags)[0].endswith("/fill:upper")
    run = bench.run(*flags, "--fill=lower", "--op=t", "--diag=unit", "--base=1")
    assert run.cases[0]["name"].endswith("/fill:lower/diag:unit/op:t/base:1")
    assert run.status == 0


def test_a_singular_file_is_not_saved_by_its_product(bench, write_matrix):
    run = bench.run("--matrix", write_matrix("A.mtx", [[1, 1], [1, 1]]), "--filter=eigen_[sp]")
    assert run.refused("no solver of the system")


def test_a_bad_file_does_not_stop_its_folder(bench, write_matrix):
    (bench.folder / "all").mkdir()
    write_matrix("all/a.mtx", GENERAL)
    (bench.folder / "all/b.mtx").write_text(
        "%%MatrixMarket matrix coordinate real general\n2 2 1\n"
    )
    (bench.folder / "all/README.md").write_text("notes")
    write_matrix("all/c.mtx", PENTADIAGONAL)
    run = bench.run("--matrix=all", "--filter=general/eigen_sparse_lu/f64")
    assert run.refused("all/b.mtx:2:")
    assert run.statuses("matrix") == {"a": "pass", "c": "pass"}


def test_a_complex_file_is_refused_in_a_real_type(bench, write_matrix):
    name = write_matrix("a complex matrix with a long name.mtx", [[2j, 1], [1, 2]])
    assert bench(f"--matrix={name}", "--type=f64").refused(name, "complex")
    (bench.folder / "complex diagonals with a long name").write_text("0 (4,1) 0 1\n")
    flags = ("--diagonals=complex diagonals with a long name", "--n=1", "--layout=strided")
    assert bench(*flags, "--type=f64").refused("complex")


def test_a_solver_runs_only_on_the_kind_of_matrix_that_it_needs(bench):
    flags = ("--filter=general/eigen_(cg|ldlt)", "--n=30", "--type=c128")
    statuses = {
        recipe: list(bench.run(*flags, f"--matrix={recipe}").statuses().values())
        for recipe in ("laplacian_2d", "saddle_point", "convection_2d")
    }
    assert statuses["laplacian_2d"] == ["pass", "pass"]
    assert statuses["saddle_point"][1] == "unsupported"
    assert statuses["convection_2d"] == ["unsupported", "unsupported"]


def test_an_iteration_records_its_count_and_its_tolerance(bench):
    (case,) = bench.run("--filter=eigen_cg/f64", "--n=400").cases
    assert (case["status"], case["tolerance"]) == ("pass", 1e-10)
    assert 20 < case["iterations"] < 200


@pytest.mark.parametrize("form", ["diagonals", "raw"])
@pytest.mark.parametrize("layout", ["strided", "interleaved"])
@pytest.mark.parametrize(("family", "value_type"), [("gtsv", "f32"), ("gpsv", "c128")])
def test_a_generated_batch_reads_back(bench, form, layout, family, value_type):
    shape = ("--n=7", f"--layout={layout}", f"--type={value_type}")
    recipe = ("--matrix=dominant", f"--family={family}", "--batch=6")
    assert bench("generate", *recipe, *shape, f"--format={form}", "--out=.").status == 0
    extension = "bin" if form == "raw" else "txt"
    flags = (f"--diagonals=diagonals.{extension}", *shape)
    run = bench.run(*flags, f"--filter={family}/lapack_g")
    assert run.statuses("problem") == {f"{family}/{value_type}/diagonals/n:7/batch:6/rhs:1": "pass"}
    assert bench("check", *flags, f"--x=x.{extension}").status == 0


@pytest.mark.parametrize(
    "text",
    [
        "9 4 1 6\n1 4 1 12\n1 4 NaN 14\n",
        "\ufeffdl,d,du,b\r\n9,4,1,6\r\n1,4,1,12\r\n1,4,0,14\r\n\r\n",
        "# from savetxt\n 9.0D+00 4.D0 1 6\n1\t4\t1\t12\n1 4 0 1.4e1",
        "(9,0) (4.0, 0.0) (1,0) (6,0)\n(1+0j) (4-0e-3j) (1+0j) (12+0j)\n1 4 0 14\n",
    ],
)
def test_diagonals_as_people_save_them(bench, text):
    (bench.folder / "d.txt").write_text(text, newline="")
    (bench.folder / "x.txt").write_text("[1. 2.\n 3.]")
    assert bench("check", "--diagonals=d.txt", "--n=3", "--layout=strided", "--x=x.txt").status == 0


def test_bad_diagonals_are_refused(bench):
    flags = ("--diagonals=d", "--n=3", "--layout=strided")
    for text, words in [
        ("0 4 1 6\n1 4 1\n", "d:2: the line does not hold 4"),
        ("0 4 1 6\n1 4 1 one\n", "d:2: 'one' is not a number"),
        ("1 2 3\n", "needs 4"),
        ("0 4 1 6\n", "1 lines do not make whole systems"),
        ("0 4 1 6\n1 inf 1 6\n1 4 0 6\n", "row 1 of system 0 is not finite"),
    ]:
        (bench.folder / "d").write_text(text)
        assert bench(*flags).refused(words)
    (bench.folder / "d").write_bytes(struct.pack("<13d", *range(13)))
    assert bench(*flags).refused("access='stream'")
    (bench.folder / "d").write_bytes(struct.pack("<36d", *range(1, 37)))
    assert bench(*flags, "--type=f64").refused("--batch=3 for 3 diagonals", "--batch=2 for 5")


def test_every_gpu_solver_passes_a_case_of_the_quick_suite(bench, gpu):
    run = bench.run("--require-gpu", "--filter=/n:102[35]/batch:1/rhs:1(/|$)")
    assert run.status == 0
    built = {case["solver"] for case in run.cases if case["status"] != "skipped"}
    assert {case["solver"] for case in run.cases if case["status"] == "pass"} == built


def test_definite_solvers_run_on_the_negation_of_a_negative_definite_file(bench, write_matrix):
    flags = ("--matrix=A.mtx", "--b=b.mtx", "--filter=eigen_(cg|sparse_lu)/f64")
    write_matrix("b.mtx", [[1], [2], [3]])
    write_matrix("A.mtx", [[-2, 1.5, 0], [1.5, -2.5, 1.5], [0, 1.5, -2]])
    run = bench.run(*flags)
    assert run.statuses() == {"eigen_sparse_lu": "pass", "eigen_cg": "pass"}
    assert "eigen_cg solved −A·x = −b for A" in run.out
    write_matrix("A.mtx", [[-1, 2, 0], [2, -1, 2], [0, 2, -1]])
    run = bench.run(*flags)
    assert (run.statuses()["eigen_cg"], "−A" in run.out) == ("unsupported", False)

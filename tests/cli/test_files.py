"""A user's own files: --matrix, --b, inspect and generate."""

import gzip
import hashlib
import json
import re

import pytest

TRIDIAGONAL = [[4, 1, 0], [2, 5, 1], [0, 3, 6]]
CPU = "--filter=gtsv/(lapack_g|eigen)"


def test_a_file_runs_with_its_right_hand_sides_over_a_batch(bench, write_matrix):
    write_matrix("my.v2.mtx", TRIDIAGONAL)
    write_matrix("b.mtx", [[1, 0], [2, 0], [3, 0]])
    run = bench.run(CPU, "--matrix=my.v2.mtx", "--b=b.mtx", "--batch=5")
    assert run.status == 0
    assert set(run.statuses("name").values()) == {"pass"}
    assert {case["problem"] for case in run.cases} == {
        f"gtsv/{value_type}/my.v2/n:3/batch:5/rhs:2" for value_type in ("f32", "f64")
    }


def test_a_complex_b_makes_the_system_complex(bench, write_matrix):
    flags = ("--matrix", write_matrix("A.mtx", TRIDIAGONAL), "--b=b.mtx")
    write_matrix("b.mtx", [[1j], [2], [3]])
    assert bench.run(CPU, *flags).statuses("type") == {"c64": "pass", "c128": "pass"}
    assert bench.run(*flags, "--type=f64").refused("--type", "complex")


def test_values_that_overflow_a_type_are_unsupported_in_it(bench, write_matrix):
    run = bench.run(CPU, "--matrix", write_matrix("A.mtx", [[1e60, 1], [1, 1e60]]))
    assert run.statuses("type") == {"f32": "unsupported", "f64": "pass"}


@pytest.mark.parametrize(
    "rows", [[[0, 0], [0, 0]], [[1, 1, 0], [1, 1, 0], [0, 0, 1]], [[1, 0, 0], [1, 0, 1], [0, 0, 1]]]
)
def test_a_singular_file_shows_nothing_right_or_wrong(bench, write_matrix, rows):
    run = bench.run(CPU, "--matrix", write_matrix("A.mtx", rows))
    assert run.status == 2
    for case in run.cases:
        assert case["status"] == "outside_contract"
        assert "singular" in case["reason"]
        assert case["singularity"] is not None


def test_files_that_make_no_system_are_refused(bench, write_matrix):
    write_matrix("A.mtx", TRIDIAGONAL)
    write_matrix("wide.mtx", [[1, 2, 3], [4, 5, 6]])
    write_matrix("nan.mtx", [[1, 0], [0, float("nan")]])
    assert bench("--matrix=wide.mtx").refused("wide.mtx", "2 by 3")
    assert bench("--matrix=nan.mtx").refused("nan.mtx:6:", "not finite")
    assert bench("--matrix=A.mtx", "--b=wide.mtx").refused("wide.mtx", "3 rows")
    assert bench("--matrix=A.mtx", "--n=4").refused("--n", "3 rows")
    before = (bench.folder / "A.mtx").read_text()
    assert bench("--matrix=A.mtx", "--out=./A.mtx").refused("--out", "input")
    assert (bench.folder / "A.mtx").read_text() == before
    (bench.folder / "A.mtx.gz").write_bytes(gzip.compress(before.encode()))
    assert bench("--matrix=A.mtx", "--matrix=A.mtx.gz").refused("both give cases named 'A'")


def test_inspect(bench, write_matrix):
    write_matrix("A.mtx", [[2, -1], [-1, 2]])
    facts = json.loads(bench("inspect", "A.mtx", "--format=json").out)
    assert facts["frobenius_norm"] == pytest.approx(10**0.5)
    assert facts["condition_1norm"] == pytest.approx(3)
    assert (facts["rows"], facts["cols"], facts["nnz"], facts["family"]) == (2, 2, 4, "gtsv")
    assert re.search(r"^positive_definite +yes$", bench("inspect", "A.mtx").out, re.MULTILINE)


def numbers(path):
    return [[float(word) for word in line.split()] for line in path.read_text().splitlines()[2:]]


def test_generate_writes_a_system_and_its_solution(bench):
    assert bench("generate", "--matrix=dominant", "--n=50", "--out=new/one").status == 0
    a, b, x = (numbers(bench.folder / f"new/one/{name}.mtx") for name in "Abx")
    product = [0.0] * 50
    for row, column, value in a:
        product[int(row) - 1] += value * x[int(column) - 1][0]
    assert product == pytest.approx([value for (value,) in b], abs=1e-14)
    bench("generate", "--matrix=dominant", "--n=50", "--out=zipped", "--gzip")
    assert bench.run(CPU, "--matrix=zipped/A.mtx.gz", "--b=zipped/b.mtx.gz").status == 0


@pytest.mark.parametrize(
    ("recipe", "value_type", "digest"),
    [("dominant", "f64", "1e1792ab269f5465"), ("needs_pivoting", "c64", "a9884271bb1f1307")],
)
def test_a_seed_gives_the_same_numbers_on_every_machine(bench, recipe, value_type, digest):
    bench("generate", f"--matrix={recipe}", f"--type={value_type}", "--n=99", "--seed=7", "--out=.")
    found = repr([numbers(bench.folder / f"{name}.mtx") for name in "Abx"])
    assert hashlib.sha256(found.encode()).hexdigest()[:16] == digest


BANNER = "%%MatrixMarket matrix coordinate real general\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BANNER[1:] + "1 1 1\n1 1 2\n", "A.mtx:1: one % is missing"),
        (BANNER + "%%AMGX rhs\n1 1 1\n1 1 2\n3\n", "b follows A"),
        (BANNER + "2 2 2\n1 1 2\n1 0 2\n", "indices seem to start at 0"),
    ],
)
def test_a_dialect_of_matrix_market_is_named(bench, text, cause):
    (bench.folder / "A.mtx").write_text(text)
    assert bench("inspect", "A.mtx").refused(cause)


def test_an_array_written_row_by_row_is_refused(bench, write_matrix):
    (bench.folder / "A.mtx").write_text(BANNER.replace("coordinate", "array") + "2 2\n4 1\n2 4\n")
    write_matrix("b.mtx", [[5], [6]])
    write_matrix("x.mtx", [[1], [1]])
    assert bench("check", "--matrix=A.mtx", "--b=b.mtx", "--x=x.mtx").refused("column-major")
    assert bench.run(CPU, "--matrix=A.mtx").refused("column-major")


def test_a_folder_gives_each_matrix_its_right_hand_side(bench, write_matrix):
    (bench.folder / "set").mkdir()
    write_matrix("set/foo.mtx", TRIDIAGONAL)
    write_matrix("set/foo_b.mtx", [[1, 2]] * 3)
    write_matrix("set/foo_coord.mtx", [[0, 1]] * 3)
    write_matrix("set/foo_2.mtx", TRIDIAGONAL)
    flags = ("--matrix=set", "--filter=lapack_gtsv/f64")
    run = bench.run(*flags)
    assert run.status == 0
    assert {case["matrix"]: case["rhs"] for case in run.cases} == {"foo": 2, "foo_2": 1}
    assert "--b=set/foo_b.mtx" in run.cases[0]["reproduce"]
    assert bench.run(*flags, "--rhs=5").statuses("rhs") == {5: "pass"}


def test_inspect_reports_structure(bench, write_matrix):
    def facts(name):
        found = json.loads(bench("inspect", name, "--format=json").out)
        keys = "diagonally_dominant positive_definite negative_definite periodic_corners"
        return {key for key in [*keys.split(), "duplicates", "unsorted_columns"] if found[key]}

    ring = [[{0: -3, 1: 1, 5: 1}.get((i - j) % 6, 0) for j in range(6)] for i in range(6)]
    assert facts(write_matrix("ring.mtx", ring)) == {
        "diagonally_dominant",
        "negative_definite",
        "periodic_corners",
    }
    assert facts(write_matrix("indefinite.mtx", [[-1, 2], [2, -1]])) == set()
    (bench.folder / "A.mtx").write_text(BANNER + "2 2 4\n1 2 5\n1 1 1\n2 2 1\n2 2 1\n")
    assert facts("A.mtx") == {"duplicates", "unsorted_columns"}

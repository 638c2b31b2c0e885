"""Batches of diagonals, as NumPy and pandas write them."""

import json

import pytest

numpy = pytest.importorskip("numpy")
pandas = pytest.importorskip("pandas")

TABLE = ("--diagonals=d.csv", "--n=8", "--layout=strided")
LAPACK = "--filter=gtsv/lapack_g"


@pytest.fixture(autouse=True)
def in_its_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def batch_of(systems, n=8):
    """dl, d, du and b, each of shape (systems, n), and x."""
    dl, d, du, x = numpy.random.default_rng(1).uniform(1, 2, (4, systems, n))
    d += 4
    dl[:, 0] = du[:, -1] = 0
    b = dl * numpy.roll(x, 1, 1) + d * x + du * numpy.roll(x, -1, 1)
    return numpy.stack([dl, d, du, b]), x


@pytest.fixture
def frame():
    arrays, x = batch_of(2)
    numpy.savetxt("x.txt", x.ravel())
    return pandas.DataFrame(arrays.reshape(4, -1).T, columns=["dl", "d", "du", "b"])


def notes_of_a_pass(run):
    assert run.status == 0, run.out + run.err
    return json.loads(run.out)["notes"]


WRITERS = {
    "another order": lambda f: f[["d", "dl", "du", "b"]].to_csv("d.csv", index=False),
    "an index": lambda f: f.to_csv("d.csv"),
    "two indices": lambda f: f.set_index(
        pandas.MultiIndex.from_product([range(2), range(8)], names=["system", "row"])
    ).to_csv("d.csv"),
    "decimal commas": lambda f: f.to_csv("d.csv", sep=";", decimal=",", index=False),
    "decimal commas and tabs": lambda f: f.to_csv(
        "d.csv", sep="\t", decimal=",", index=False, header=False
    ),
    "letters": lambda f: f.set_axis(list("abcd"), axis=1)[list("dcab")].to_csv("d.csv"),
    "words": lambda f: (
        f.set_axis(["Lower", "Main diagonal", "Upper", "RHS"], axis=1).iloc[:, ::-1].to_csv("d.csv")
    ),
    "empty ends": lambda f: f.replace(0, numpy.nan).to_csv("d.csv", index=False),
    "a comment": lambda f: numpy.savetxt("d.csv", f[["b", "du", "d", "dl"]], header="b du d dl"),
    "parts": lambda f: f.add_suffix("_re").join((0 * f).add_suffix("_im")).to_csv("d.csv"),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_table_reads_as_the_clean_one_does(bench, frame, name):
    WRITERS[name](frame)
    assert notes_of_a_pass(bench("check", *TABLE, "--x=x.txt", "--format=json")) == []
    assert set(bench.run(*TABLE, LAPACK).statuses("name").values()) == {"pass"}


def test_columns_that_could_be_mistaken_are_named(bench, frame):
    check = ("check", *TABLE, "--x=x.txt", "--format=json")
    frame.to_csv("d.csv", header=False)
    assert "index" in notes_of_a_pass(bench(*check))[0]
    frame.set_axis(list("pqst"), axis=1).to_csv("d.csv")
    assert "does not know" in notes_of_a_pass(bench(*check))[0]
    frame.set_axis(["d", "p", "q", "b"], axis=1).to_csv("d.csv")
    assert bench(*check).refused("d.csv", "which column is which")
    frame.set_index(pandas.MultiIndex.from_product([range(2), range(8)])).to_csv(
        "d.csv", header=False
    )
    assert bench(*check).refused("d.csv", "number the systems and the rows")
    pandas.DataFrame(frame.values).to_csv("d.csv", index=False)
    assert bench(*check).refused("d.csv", "header=False")


@pytest.mark.parametrize(
    ("column", "shift", "word"), [("dl", -1, "subdiagonal"), ("du", 1, "superdiagonal")]
)
def test_padding_at_the_wrong_end_is_named(bench, frame, column, shift, word):
    frame[column] = numpy.roll(frame[column], shift)
    frame.to_csv("d.csv")
    cause = f"{word} seems to be padded at the wrong end"
    assert bench("check", *TABLE, "--x=x.txt").refused(cause, "before dl and after du")
    assert bench.run(*TABLE, LAPACK).refused(cause, "before dl and after du")


def test_a_run_says_that_it_left_out_nonzero_ends(bench, frame):
    frame.replace(0, 0.5).to_csv("d.csv")
    assert "4 nonzero ends" in bench.run(*TABLE, LAPACK).out
    assert "4 nonzero ends" in bench("--list", *TABLE).err


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("axes", [(0, 1, 2), (0, 2, 1), (1, 2, 0), (2, 1, 0)])
def test_a_npy_file_gives_its_type_and_shape(bench, order, axes):
    arrays, x = batch_of(10)
    numpy.save("d", arrays.transpose(axes).astype("f4", order=order))
    numpy.save("x", x.astype("f4", order=order))
    run = bench.run("--diagonals=d.npy", LAPACK)
    assert run.statuses("problem") == {"gtsv/f32/d/n:8/batch:10/rhs:1": "pass"}
    assert notes_of_a_pass(bench("check", "--diagonals=d.npy", "--x=x.npy", "--format=json")) == []


def test_a_flag_may_not_disagree_with_a_npy_file(bench):
    arrays, _ = batch_of(10)
    numpy.save("d", arrays.astype("f4"))
    flags = ("--list", "--diagonals=d.npy")
    assert bench(*flags, "--n=8", "--layout=strided", "--batch=10", "--type=f32").status == 0
    assert bench(*flags, "--type=f64").refused("--type", "holds f32")
    for wrong in (["--n=4"], ["--batch=11"], ["--n=8", "--layout=interleaved"]):
        assert bench(*flags, *wrong).refused("disagrees with the shape (4, 10, 8)")
    numpy.save("d", arrays + 1)
    assert bench(*flags).refused("--layout=strided --n=8", "--layout=interleaved --n=10")
    numpy.save("d", arrays[:3])
    assert bench(*flags).refused("(3, 10, 8)", "numpy.stack")


def test_raw_binary_is_known_by_its_name(bench):
    third = numpy.full((4, 256), 1 / 3)
    third[1] *= 16
    third.tofile("d.bin")
    assert min((bench.folder / "d.bin").read_bytes()) >= ord("\x15")
    off = numpy.eye(256, k=1) + numpy.eye(256, k=-1)
    numpy.linalg.solve(off + 16 * numpy.eye(256), numpy.ones(256)).tofile("x.bin")
    flags = ("--diagonals=d.bin", "--n=256", "--layout=strided", "--type=f64")
    assert bench("check", *flags, "--x=x.bin").status == 0


@pytest.mark.parametrize("systems", [32, 3])
def test_off_diagonals_of_n_minus_1_elements_are_refused(bench, systems):
    (dl, d, du, b), _ = batch_of(systems, 16)
    numpy.concatenate([part.ravel() for part in (dl[:, 1:], d, du[:, :-1], b)]).tofile("d.bin")
    run = bench("--list", "--diagonals=d.bin", "--n=16", "--layout=strided", "--type=f64")
    assert run.refused("d.bin", "n − 1 elements")


def test_a_batch_is_solved_for_several_right_hand_sides(bench, frame):
    frame.to_csv("d.csv", index=False)
    run = bench.run(*TABLE, "--rhs=1,3", "--filter=gtsv/(lapack_gtsv|cpu_gtsv_strided)")
    assert {(c["batch"], c["rhs"], c["status"]) for c in run.cases} == {
        (2, 1, "pass"),
        (2, 3, "pass"),
    }

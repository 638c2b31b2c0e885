"""Files as NumPy, pandas, SciPy and gfortran write them: read, or refused with the cause."""

import gzip
import json
import shutil
import struct
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

numpy = pytest.importorskip("numpy")
pandas = pytest.importorskip("pandas")
scipy_io = pytest.importorskip("scipy.io")
sparse = pytest.importorskip("scipy.sparse")

N = 8
CHECK = ("check", "--matrix=A.mtx", "--format=json")


@pytest.fixture(autouse=True)
def in_its_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def system(imaginary=0):
    """Writes A, b and x as Matrix Market, and returns them."""
    random = numpy.random.default_rng(1)
    a, x = (
        random.normal(size=shape) + imaginary * random.normal(size=shape) for shape in ((N, N), N)
    )
    a += 9 * numpy.eye(N)
    for name, values in {"A": sparse.coo_matrix(a), "b": (a @ x)[:, None], "x": x[:, None]}.items():
        scipy_io.mmwrite(f"{name}.mtx", values, precision=17)
    return a, a @ x, x


def passes(run):
    assert run.status == 0, run.out + run.err
    return json.loads(run.out)


def write(name, text):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


def with_index(v):
    return numpy.column_stack([numpy.arange(1, N + 1), v])


REAL_WRITERS = {
    "np.npy": numpy.save,
    "column.npy": lambda name, v: numpy.save(name, v[:, None].astype(">f8")),
    "row.npy": lambda name, v: numpy.save(name, v[None, :]),
    "savetxt.txt": lambda name, v: numpy.savetxt(name, v, header="the right-hand side"),
    "savetxt.txt.gz": numpy.savetxt,
    "named_index.txt": lambda name, v: numpy.savetxt(name, with_index(v), header="i value"),
    "list.txt": lambda name, v: write(name, f"b = {v.tolist()};"),
    "labels.txt": lambda name, v: write(
        name, "n = 8\n" + "".join(f"x({k}) = {e!r}\n" for k, e in enumerate(v.tolist()))
    ),
    "title.csv": lambda name, v: numpy.savetxt(
        name, v, "%.17g,", header="Run 3, step 5", comments=""
    ),
    "series.csv": lambda name, v: pandas.Series(v).to_csv(name),
    "named.csv": lambda name, v: pandas.DataFrame({"b": v}).to_csv(name, index=False),
    "quoted.csv": lambda name, v: pandas.DataFrame({"b": v}).to_csv(
        name, quoting=1, encoding="utf-8-sig"
    ),
    "german.csv": lambda name, v: pandas.DataFrame({"b": v}).to_csv(name, sep=";", decimal=","),
    "excel.csv": lambda name, v: pandas.DataFrame({"b": v}).to_csv(name, decimal=",", index=False),
    "index_last.csv": lambda name, v: pandas.DataFrame({"b": v, "": range(N)}).to_csv(
        name, index=False
    ),
    "tabs.tsv": lambda name, v: pandas.DataFrame({"b": v}).to_csv(name, sep="\t"),
}
COMPLEX_WRITERS = {
    "np.npy": numpy.save,
    "savetxt.txt": numpy.savetxt,
    "series.csv": lambda name, v: pandas.Series(v).to_csv(name),
    "parts.csv": lambda name, v: pandas.DataFrame({"im": v.imag, "re": v.real}).to_csv(name),
    "matlab.csv": lambda name, v: write(name, ",".join(f"{e.real:.17g}{e.imag:+.17g}i" for e in v)),
    "disp.txt": lambda name, v: write(
        name, "".join(f"{e.real:.17f} {'+-'[int(e.imag < 0)]} {abs(e.imag):.17f}i\n" for e in v)
    ),
}


@pytest.mark.parametrize(
    ("imaginary", "name"), [(0, k) for k in REAL_WRITERS] + [(1j, k) for k in COMPLEX_WRITERS]
)
def test_a_vector_reads_as_the_clean_one_does(bench, imaginary, name):
    _, b, _ = system(imaginary)
    (COMPLEX_WRITERS if imaginary else REAL_WRITERS)[name](name, b)
    found = passes(bench(*CHECK, f"--b={name}", "--x=x.mtx"))
    assert found["notes"] == []
    assert found["residual_ratio"] < 5


def test_an_empty_cell_is_a_missing_value(bench):
    pandas.DataFrame({"b": [*system()[1][1:], numpy.nan]}).to_csv("b.csv")
    assert bench("--matrix=A.mtx", "--b=b.csv").refused("b.csv:9", "missing or not finite")


def test_a_line_may_be_of_any_length(bench):
    scipy_io.mmwrite("A.mtx", sparse.identity(60_000))
    numpy.savetxt("b.csv", numpy.random.default_rng(1).normal(size=(1, 60_000)), delimiter=",")
    assert passes(bench(*CHECK, "--b=b.csv", "--x=b.csv"))


def test_an_index_column_is_no_right_hand_side(bench):
    _, b, x = system()
    for name, values in {"b": b, "x": x}.items():
        numpy.savetxt(f"{name}.txt", with_index(values), fmt="%d %.17g")
    assert "left out as an index" in passes(bench(*CHECK, "--b=b.txt", "--x=x.txt"))["notes"][0]
    run = bench.run("--matrix=A.mtx", "--b=b.txt", "--filter=eigen_sparse_lu/f64")
    assert (run.statuses("rhs"), "left out as an index" in run.out) == ({1: "pass"}, True)
    numpy.savetxt("b.txt", with_index(b))
    assert bench(*CHECK, "--b=b.txt", "--x=x.txt").refused("b.txt", "an index or a right-hand side")
    run = bench.run("--matrix=A.mtx", "--b=b.txt", "--rhs=2", "--filter=eigen_sparse_lu/f64")
    assert run.statuses("rhs") == {2: "pass"}


def test_two_real_columns_of_a_complex_system_are_its_parts(bench):
    _, b, x = system(1j)
    for name, values in {"b": b, "x": x}.items():
        numpy.savetxt(f"{name}.txt", numpy.column_stack([values.real, values.imag]))
    assert "imaginary part" in passes(bench(*CHECK, "--b=b.txt", "--x=x.txt"))["notes"][0]
    flags = ("--matrix=A.mtx", "--b=b.txt", "--filter=eigen_sparse_lu/c128")
    assert bench.run(*flags).statuses("rhs") == {1: "pass"}
    assert bench.run(*flags, "--rhs=2").statuses("rhs") == {2: "pass"}


REFUSED = {
    "numbered.csv": (lambda name, v: pandas.Series(v).to_csv(name, index=False), "header=False"),
    "sorted.csv": (lambda name, v: pandas.Series(v).sort_values().to_csv(name), "not in the order"),
    "commas.csv": (
        lambda name, v: pandas.Series(v).to_csv(
            name, sep=";", decimal=",", index=False, header=False
        ),
        "decimal commas",
    ),
    "wide.txt": (lambda name, v: pandas.Series(v).to_csv(name, encoding="utf-16"), "iconv"),
    "short.txt": (lambda name, v: write(name, numpy.array2string(v, threshold=4)), "not printed"),
    "error.csv": (lambda name, v: write(name, "b\n1.5\n#DIV/0!\n"), "3: '#DIV/0!' is not a number"),
    "word.csv": (lambda name, v: write(name, "b1,b2\nn/a,1.5\n"), "2: 'n/a' is not a number"),
    "raw.bin": (lambda name, v: v.tofile(name), "--type"),
    "raw.txt": (lambda name, v: numpy.arange(8.0).tofile(name), "name it .bin"),
    "text.bin": (numpy.savetxt, "name it .txt"),
    "raw.bin.gz": (lambda name, v: write(name, gzip.compress(v.tobytes())), "gzip -dc"),
    "half.npy": (lambda name, v: numpy.save(name, v.astype("f2")), "float32"),
    "records.npy": (lambda name, v: numpy.save(name, numpy.zeros(N, "f8,f8")), "structured"),
    "b.npz": (numpy.savez, "unzip"),
    "b.mat": (lambda name, v: scipy_io.savemat(name, {"b": v}), "loadmat"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_vector_that_cannot_be_read_is_refused_with_the_remedy(bench, name):
    writer, remedy = REFUSED[name]
    writer(name, system()[1])
    assert bench(*CHECK, f"--b={name}", "--x=x.mtx").refused(name, remedy)


@pytest.mark.parametrize("order", "CF")
def test_npy_files_give_their_type_and_shape(bench, order):
    a, _, x = system()
    xs = numpy.column_stack([x, 2 * x[::-1]])
    for name, values in {"A": a, "b": a @ xs, "x": xs}.items():
        numpy.save(name, values.astype("f4", order=order))
    flags = ("--matrix=A.npy", "--b=b.npy")
    assert passes(bench("check", *flags, "--x=x.npy", "--format=json"))["type"] == "f32"
    assert bench("check", *flags, "--x=x.npy", "--type=f64").refused("--type", "x.npy holds f32")
    run = bench.run(*flags, "--filter=eigen_sparse_lu")
    assert run.statuses("problem") == {"general/f32/A/n:8/batch:1/rhs:2": "pass"}
    write("b.npy", (bench.folder / "b.npy").read_bytes()[:-1])
    assert bench(*flags).refused("b.npy", "cut short")


def test_raw_vectors_are_columns_of_the_given_type(bench):
    _, b, x = system()
    numpy.stack([b, -b]).tofile("b.bin")
    numpy.stack([x, -x]).tofile("x.raw")
    assert "2 columns" in passes(bench(*CHECK, "--b=b.bin", "--x=x.raw", "--type=f64"))["notes"][0]


def test_what_gfortran_writes(bench):
    if not shutil.which("gfortran"):
        pytest.skip("no gfortran")
    write(
        "dump.f90",
        """program dump
  double precision :: b(8), same(8)
  integer :: i
  namelist /ones/ same
  b = [(1d0 / i, i = 3, 10)]
  same = 1
  write (10, *) 'b = ', b
  write (11, '(i4, es26.17)') (i, b(i), i = 1, 8)
  write (12, '(3d26.17)') b
  write (13, *) cmplx(b, 0, kind(b))
  write (14, '(i4, a, dc, es26.17)') (i, ';', b(i), i = 1, 8)
  write (15) b
  write (16, '(f4.3)') b * 1000
  write (17, nml=ones)
end program
""",
    )
    subprocess.run("gfortran dump.f90 -o dump && ./dump", shell=True, check=True)
    scipy_io.mmwrite("A.mtx", sparse.identity(N))
    numpy.save("x", 1 / numpy.arange(3, 11))
    for unit in range(10, 15):
        assert passes(bench(*CHECK, f"--b=fort.{unit}", "--x=x.npy"))
    assert bench(*CHECK, "--b=fort.15", "--x=x.npy", "--type=f64").refused("access='stream'")
    assert bench(*CHECK, "--b=fort.16", "--x=x.npy").refused("fort.16:1", "did not fit")
    repeated = (bench.folder / "fort.17").read_text().splitlines()[1]
    assert "8*1." in repeated
    write("ones.txt", repeated)
    numpy.save("x", numpy.ones(N))
    assert passes(bench(*CHECK, "--b=ones.txt", "--x=x.npy"))


def petsc_bytes(integer, scalar, a, *vectors):
    a = sparse.csr_matrix(a)
    parts = [
        ([1211216, *a.shape, a.nnz, *numpy.diff(a.indptr), *a.indices], integer),
        (a.data, scalar),
    ]
    for vector in vectors:
        parts += [([1211214, len(vector)], integer), (vector, scalar)]
    return b"".join(numpy.array(values, kind).tobytes() for values, kind in parts)


@pytest.mark.parametrize("integer", [">i4", ">i8"])
@pytest.mark.parametrize(
    ("scalar", "value_type"), [(">f8", "f64"), (">c16", "c128"), (">f4", "f32")]
)
def test_a_petsc_file_holds_a_b_and_x(bench, integer, scalar, value_type):
    data = petsc_bytes(integer, scalar, *system(1j if value_type == "c128" else 0))
    write("system.bin", data)
    found = passes(bench("check", "--matrix=system.bin", "--x=system.bin", "--format=json"))
    assert found["type"] == value_type
    (case,) = bench.run("--matrix=system.bin", f"--filter=eigen_sparse_lu/{value_type}").cases
    assert (case["status"], "--b=system.bin" in case["reproduce"]) == ("pass", True)
    write("system.bin", data[:-3])
    assert bench("inspect", "system.bin").refused("PETSc", "cut short")


@pytest.mark.parametrize("block", [1, 2])
def test_a_petsc_matrix_that_may_be_half_of_a_symmetric_one_gets_a_note(bench, block):
    a = numpy.ones((6, 6)) + 6 * numpy.eye(6)
    rows, columns = numpy.indices(a.shape)
    write("half.petsc", petsc_bytes(">i4", ">f8", a * (columns // block >= rows // block)))
    write("band.petsc", petsc_bytes(">i4", ">f8", a * (abs(columns - rows) <= block)))
    half, band = bench("inspect", "half.petsc"), bench("inspect", "band.petsc")
    assert (half.status, "SBAIJ" in half.out + half.err) == (0, True)
    assert (band.status, "SBAIJ" in band.out + band.err) == (0, False)
    assert bench("--list", "--matrix=half.petsc").refused("SBAIJ", "--fill=upper")
    assert bench("--list", "--matrix=half.petsc", "--fill=upper").status == 0


def test_a_petsc_matrix_with_a_bad_index_is_refused(bench):
    write("A.petsc", struct.pack(">6id", 1211216, 1, 1, 1, 1, 5, 2.0))
    assert bench("inspect", "A.petsc").refused("column index")


@pytest.mark.parametrize(
    ("name", "format_name"),
    [("A x.npz", ".npz"), ("A.mat", "MATLAB"), ("A.rua", "Rutherford-Boeing"), ("A.tar.gz", "tar")],
)
def test_the_line_that_converts_another_format_works(bench, name, format_name):
    a = sparse.csc_matrix(system()[0])
    if name.endswith(".npz"):
        sparse.save_npz(name, a)
    elif name.endswith(".mat"):
        scipy_io.savemat(name, {"A": a})
    elif name.endswith(".rua"):
        scipy_io.hb_write(name, a)
    else:
        with tarfile.open(name, "w:gz") as archive:
            archive.add("A.mtx", f"{name}.mtx")
    run = bench(f"--matrix={name}")
    assert run.refused(name, format_name)
    command = run.err.rsplit(": ", 1)[1].replace("python3", sys.executable)
    subprocess.run(command, shell=True, check=True)
    assert json.loads(bench("inspect", f"{name}.mtx", "--format=json").out)["nnz"] == N * N


def test_unsigned_integers_are_read(bench):
    scipy_io.mmwrite("A.mtx", sparse.coo_matrix(numpy.array([[3, 0], [0, 4]], "u4")))
    facts = json.loads(bench("inspect", "A.mtx", "--format=json").out)
    assert (facts["field"], facts["frobenius_norm"]) == ("unsigned-integer", 5)

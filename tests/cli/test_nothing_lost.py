"""Under default settings no file is overwritten, and no matrix is taken for another."""

import json
import shlex
from xml.etree import ElementTree

import pytest
from conftest import Program, plugin

np = pytest.importorskip("numpy")

LAPACK = ("--filter=lapack_gtsv/f64", "--n=4")


def test_generate_keeps_the_files_that_are_there(bench):
    flags = ("generate", "--matrix=poisson", "--out=.")
    (bench.folder / "b.mtx").write_text("mine")
    assert bench(*flags, "--n=8").refused("b.mtx", "overwritten")
    assert {path.name: path.read_text() for path in bench.folder.iterdir()} == {"b.mtx": "mine"}
    (bench.folder / "b.mtx").unlink()
    assert [bench(*flags, f"--n={n}").status for n in (8, 8, 9)] == [0, 0, 2]


def test_saving_a_finding_passes_over_a_folder_with_other_files(bench):
    (bench.folder / "A.mtx").write_text("mine")
    flags = ("--filter=/last_row_twice/f64", "--n=8", "--save=.")
    assert "in ./2: A.mtx" in bench.run(plugin("real_mistakes"), *flags).out
    assert (bench.folder / "A.mtx").read_text() == "mine"


def test_a_report_replaces_only_a_report(bench):
    assert [bench.run(*LAPACK).status for _ in range(2)] == [0, 0]
    kept = {"notes.txt": "mine", "data.json": "{}", "r.json.lock": "mine"}
    for name, text in kept.items():
        (bench.folder / name).write_text(text)
    for name in ("notes.txt", "data.json"):
        assert bench(*LAPACK, f"--out={name}").refused(name, "not a report")
        assert bench("merge", "r.json", f"--out={name}").refused(name, "not a report")
    assert bench.run(*LAPACK).status == 0
    assert {name: (bench.folder / name).read_text() for name in kept} == kept


@pytest.mark.unsanitized
def test_a_page_replaces_only_a_page_of_its_own(bench):
    pytest.importorskip("matplotlib")
    pytest.importorskip("jinja2")
    bench.run(*LAPACK)
    (bench.folder / "index.html").write_text("mine")
    assert Program("bench-plot", bench.folder)("r.json", "--out=.").refused("index.html")
    assert (bench.folder / "index.html").read_text() == "mine"


def test_junit_stays_well_formed_whatever_a_solver_says(bench):
    report = bench.run(*LAPACK).report
    report["cases"][0] |= {"status": "error", "reason": "a\ufffe\uffffb\x01<é"}
    (bench.folder / "r.json").write_text(json.dumps(report))
    tree = ElementTree.fromstring(bench("export", "r.json", "--format=junit").out)
    assert tree.find(".//error").get("message") == "error: a??b?<é"


def test_scipys_band_storage_is_named_with_its_remedy(bench):
    ab = np.array([[0, 1, 2, 3, 1], [9, 8, 7, 9, 8], [3, 1, 1, 2, 0]], float)
    a = np.diag(ab[0, 1:], 1) + np.diag(ab[1]) + np.diag(ab[2, :-1], -1)
    b = np.arange(5.0)
    for name, array in {
        "ab": ab,
        "all": np.vstack([ab, b]),
        "b": b,
        "x": np.linalg.solve(a, b),
    }.items():
        np.save(bench.folder / f"{name}.npy", array)
    run = bench("check", "--matrix=ab.npy", "--b=b.npy", "--x=x.npy")
    assert run.refused("SciPy's band storage", "dia_matrix")
    out = bench("check", "--diagonals=all.npy", "--x=x.npy").out
    assert ("SciPy's band storage" in out, "reorder" in out) == (True, True)


def test_lines_of_lapacks_short_diagonals_are_named(bench):
    (bench.folder / "lines.txt").write_text("1 1 1 1\n4 4 4 4 4\n1 1 1 1\n5 6 6 6 5\n")
    assert bench("--diagonals=lines.txt", "--n=5", "--layout=strided").refused("LAPACK", "n − 1")


def test_csr_arrays_as_text_are_told_how_to_convert(bench):
    (bench.folder / "csr.txt").write_text("2\n1\n2\n3\n1\n2\n4.0\n5.0\n")
    for source in ("csr.txt", "."):
        assert bench(f"--matrix={source}").refused("mmwrite", "csr_matrix")


def test_an_array_that_may_be_written_by_rows_is_refused_unless_that_is_the_same(bench):
    for below, status in ((1, 2), (3, 0)):
        text = f"%%MatrixMarket matrix array real general\n2 2\n9 3\n{below} 8\n"
        (bench.folder / "A.mtx").write_text(text)
        assert bench("--list", "--matrix=A.mtx").status == status


def test_the_operation_and_the_triangle_govern_the_answer(bench, write_matrix):
    # Dominant by columns alone, with one subdiagonal and three superdiagonals.
    rows = [[{-1: 1, 0: 9, 3: 2}.get(j - i, 0) * 3.0**j for j in range(9)] for i in range(9)]
    write_matrix("A.mtx", rows)
    flags = ("--matrix=A.mtx", "--filter=/(eigen|lapack)_", "--type=f64")
    run = bench.run(*flags, "--op=t")
    assert "(kl = 3, ku = 1), nonsymmetric and diagonally dominant" in run.out
    assert all("/op:t" in case["name"] for case in run.cases)
    again = bench(*shlex.split(run.cases[0]["reproduce"])[1:], "--list")
    assert again.out.split() == [run.cases[0]["name"]]
    assert "(kl = 1, ku = 3), nonsymmetric and not diagonally" in bench.run(*flags).out
    out = bench.run(*flags, "--fill=upper").out
    assert out.index("The upper triangle of A is") < out.index("the best is")
    assert all("/op:t" in name for name in bench.names("--matrix=convection_2d", "--op=t"))


@pytest.mark.unsanitized
def test_a_run_reads_its_file_once(bench, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    bench("generate", "--matrix=dominant", "--n=8", "--out=system")
    plugin_file = tmp_path / "spoiler.py"
    plugin_file.write_text(
        "import pathlib, numpy, solverbench as sb\n"
        "@sb.solver(family='general', arrays='numpy')\n"
        "def spoiler(A, b):\n"
        "    pathlib.Path('system/A.mtx').write_text('gone')\n"
        "    return numpy.linalg.solve(A.toarray(), b)\n"
    )
    pytest.importorskip("scipy")
    run = bench.run("--plugin=spoiler.py", "--matrix=system/A.mtx", "--filter=/(spoiler|eigen_)")
    assert {case["status"] for case in run.cases if case["solver"] == "spoiler"} == {"pass"}
    assert (run.status, (tmp_path / "system/A.mtx").read_text()) == (0, "gone")

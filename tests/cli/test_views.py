"""The terminal's views, with their numbers masked. UPDATE_GOLDEN=1 rewrites the expected files."""

import lzma
import os
import re
import subprocess
import sys

import pytest
from conftest import ROOT

EXAMPLE = ROOT / "examples/h100.json"


def assert_golden(name, text):
    text = re.sub(r"\S*bench show \S+", "bench show REPORT", text)
    text = re.sub(r"(?<![\w.])\d[\d.e+-]*( [nµm]?s\b| [KMG]iB| bytes)?", "#", text)
    text = re.sub(r"The machine was busy.*\n", "", text)
    text = re.sub(r"no GPU.*", "no GPU", text)
    text = re.sub(r"(?<=\S)  +", "  ", text)
    golden = ROOT / f"tests/fixtures/views/{name}.txt"
    if os.environ.get("UPDATE_GOLDEN"):
        golden.write_text(text)
    assert text == golden.read_text()


def unpacked(bench, name):
    stored = ROOT / f"tests/fixtures/{name}.json.xz"
    (bench.folder / "stored.json").write_bytes(lzma.decompress(stored.read_bytes()))
    return "stored.json"


def test_a_file(bench):
    view = bench("show", unpacked(bench, "h100-sherman5")).out
    assert_golden("file", view)
    assert view.count("\n") <= 32
    assert "from 1526 solves with one matrix  cusolver_rf" in view


def test_a_file_in_full(bench):
    assert_golden("file-all", bench("show", unpacked(bench, "h100-sherman5"), "--all").out)


@pytest.mark.parametrize(
    ("name", "part"),
    [("batch", "n:65536/batch:256/"), ("small", "n:32/batch:1/rhs:1$"), ("suite", ".")],
)
def test_shapes(bench, name, part):
    assert_golden(name, bench("show", EXAMPLE, f"--filter={part}").out)


def test_a_report_of_the_first_release(bench):
    part = "--filter=n:1025/batch:16384/"
    assert_golden("first-release", bench("show", unpacked(bench, "report-v1-h100"), part).out)


def test_a_run_with_no_gpu(bench, no_gpu):
    run = bench.run("--filter=^gtsv/(lapack_gtsv|cusparse_gtsv2)/f64", "--n=40")
    assert_golden("no-gpu", run.out)


def tables_from(script, *reports):
    return subprocess.check_output(
        [sys.executable, ROOT / "scripts" / script, *reports],
        text=True,
    )


def test_the_manual_has_the_figures_for_grids_corners_and_wide_bands():
    lines = tables_from("band_tables.py", ROOT / "examples/h100-bands.json").splitlines()
    assert lines
    assert set(lines) <= set((ROOT / "docs/performance.md").read_text().splitlines())


def test_the_manual_has_the_figures_of_the_example(bench):
    tables = tables_from("performance_tables.py", ROOT / "examples/h200-kernels.json")
    tables += tables_from("triangle_tables.py", ROOT / "examples/h100-triangles.json")
    lines = tables.splitlines()
    assert lines
    page = (ROOT / "docs/performance.md").read_text()
    assert set(lines) <= set(page.splitlines())
    answer = re.search(r"```\n(\".*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    command = re.search(r"`./run (show .*?)`", (ROOT / "README.md").read_text())[1]
    view = bench(*command.replace("examples/", f"{ROOT}/examples/").split()).out
    assert set(answer.splitlines()) <= set(view.splitlines())

"""bench-plot, and its page in a browser."""

import json
import re
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ElementTree

import pytest
from bench_plot import ReportError, load_records
from conftest import ROOT, Program

pytest.importorskip("matplotlib")
pytest.importorskip("jinja2")

HOSTILE = "<script>alert(1)</script> $\\x$"


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """Of three runs, the last with a wrong answer and with a solver and a matrix named to hurt."""
    plot = Program("bench-plot", tmp_path_factory.mktemp("plot"))
    for day in range(3):
        report = json.loads((ROOT / "examples/h100.json").read_text())
        report["context"] |= {"date": f"2026-01-0{day + 1}", "label": HOSTILE}
        report["cases"] = [
            c
            for c in report["cases"]
            if c["name"].startswith("gtsv/") and "/f64/dominant/" in c["name"]
        ]
        for case in report["cases"]:
            case["matrix"] = HOSTILE
            case["solver"] = HOSTILE if case["solver"] == "lapack_gtsv" else case["solver"]
            if (
                day == 2
                and case["solver"] == "cusparse_gtsv2"
                and case["n"] == 1024
                and case["phases"]
            ):
                case.update(status="fail", reason=HOSTILE, phases={}, floor_ns=None)
        (plot.folder / f"{day}.json").write_text(json.dumps(report))
    run = plot("2.json", "0.json", "1.json", "--out=site", "--png")
    assert run.status == 0, run.err
    return plot.folder / "site/index.html"


def test_the_page_opens_with_the_failures_and_needs_nothing_from_elsewhere(page):
    text = page.read_text()
    assert re.search(r"<h1[^>]*>2 of \d+ cases failed", text)
    assert re.findall("<h2>(.*)</h2>", text) == [
        "Failures",
        "Time per row versus n",
        "The fastest solver",
        "Accuracy",
        "Analysis, factor and solve",
        "History",
        "Cases",
    ]
    assert "<script>alert" not in text
    for name in re.findall(r'src="([^"]*)"', text):
        assert (page.parent / name).with_suffix(".png").exists()
        figure = ElementTree.parse(page.parent / name).getroot()
        assert not figure.findall(".//{*}script")
        assert any(HOSTILE in words for words in figure.itertext()) or name.startswith("history")
    assert "wrong answer" in next(page.parent.glob("scaling-*.svg")).read_text()


def test_steps_and_break_even_points_come_from_bench(tmp_path):
    report = json.loads((ROOT / "tests/fixtures/report-v1.json").read_text())
    case = next(c for c in report["cases"] if "factor" in c["phases"])
    for day, factor in enumerate((1, 1, 2, 2)):
        timing = {"samples_ns": [1000 * factor], "median_ns": 1000 * factor, "clock": "wall"}
        report["cases"] = [case | {"phases": {"factor": timing, "solve": timing}}]
        report["context"]["date"] = f"2026-01-0{day + 1}"
        (tmp_path / f"{day}.json").write_text(json.dumps(report))
    run = Program("bench-plot", tmp_path)(*tmp_path.glob("*.json"), "--out=.")
    assert (run.status, run.err) == (0, "")
    assert next(tmp_path.glob("history-*.svg")).read_text().count("+100%") == 2
    assert "best from 1 solve" in next(tmp_path.glob("phases-*.svg")).read_text()


def test_the_package_draws_its_page_without_bench(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "bench_plot", ROOT / "tests/fixtures/report-v1.json", "--out=."],
        cwd=tmp_path,
        env={"PYTHONPATH": ROOT / "reports/python", "PATH": tmp_path},
        check=True,
    )
    assert list(tmp_path.glob("phases-*.svg"))


def test_the_filter_works_in_a_browser(page, tmp_path):
    if not shutil.which("chromium"):
        pytest.skip("no chromium")
    typing = """<script>
      const box = document.getElementById("filter");
      box.value = "n:1024 FAIL";
      box.dispatchEvent(new Event("input"));
      const isBroken = image => image.loading != "lazy" && !image.naturalWidth;
      addEventListener("load", () => console.log(
          "visible", rows.filter(row => row.offsetHeight).length,
          "broken", [...document.images].filter(isBroken).length));
    </script>"""
    (page.parent / "typed.html").write_text(page.read_text() + typing)
    flags = ["--headless", "--no-sandbox", "--enable-logging=stderr", f"--user-data-dir={tmp_path}"]
    flags += [
        "--disable-background-networking",
        "--dump-dom",
        (page.parent / "typed.html").as_uri(),
    ]
    done = subprocess.run(["chromium", *flags], capture_output=True, text=True, timeout=120)
    assert re.findall(r'CONSOLE.*?"(.*)"', done.stderr) == ["visible 2 broken 0"]


def test_a_line_skips_no_size_that_another_panel_shows():
    from bench_plot.figures.scaling import panels_of

    shapes = [(64, 262144), (1024, 16384), (65536, 256), (256, 16384)]
    panels = panels_of([{"n": n, "batch": batch, "rhs": 1} for n, batch in shapes])
    assert {name: [record["n"] for record in group] for name, group in panels.items()} == {
        "batches, about 16M unknowns": [64, 1024, 65536],
        "batch=16384": [1024, 256],
    }


def test_records_are_flat():
    records = load_records(ROOT / "tests/fixtures/report-v1.json")
    assert not any(isinstance(v, dict | list) for record in records for v in record.values())
    assert all(
        (record["solve_ns"] is not None) == (record["status"] == "pass") for record in records
    )


@pytest.mark.parametrize("text", ["{", "[]", '{"schema_version": 2}', '{"schema_version": 1}'])
def test_what_is_no_report_is_refused(tmp_path, text):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(ReportError, match="bad.json"):
        load_records(tmp_path / "bad.json")
    assert Program("bench-plot", tmp_path)("bad.json", "--out=site").refused("bad.json")
    assert not (tmp_path / "site").exists()

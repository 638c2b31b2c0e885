"""bench-plot, and its page in a browser."""

import json
import re
import shutil
import subprocess
import xml.etree.ElementTree as ElementTree

import pytest
from bench_plot import ReportError, load_records
from conftest import ROOT, Program

pytestmark = pytest.mark.unsanitized

pytest.importorskip("matplotlib")
pytest.importorskip("jinja2")

HOSTILE = "<script>alert(1)</script> $\\x$"
SLOWED = "gtsv/cusparse_gtsv2_strided_batch/f64/dominant/n:4096/batch:4096/rhs:1"


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """Of three runs, the last with a wrong answer and with a solver and a matrix named to hurt."""
    plot = Program("bench-plot", tmp_path_factory.mktemp("plot"))
    for day in range(3):
        report = json.loads((ROOT / "examples/h100.json").read_text())
        report["context"] |= {"date": f"2026-01-0{day + 1}", "label": HOSTILE}
        report["cases"] = [
            c for c in report["cases"] if c["problem"].startswith("gtsv/f64/dominant/")
        ]
        for case in report["cases"]:
            case["matrix"] = HOSTILE
            if case["solver"] == "lapack_gtsv":
                case.update(solver=HOSTILE, solver_label=HOSTILE, library="plugin", call=None)
            if day == 2 and case["name"] == SLOWED:
                timing = case["phases"]["solve"]
                timing["samples_ns"] = [2 * sample for sample in timing["samples_ns"]]
                timing["median_ns"] *= 2
            if (
                day == 2
                and case["solver"] == "cusparse_gtsv2"
                and case["n"] == 1024
                and case["rhs"] < 100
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
        "Advice",
        "What changed",
        "Figures",
        "By family, type and matrix",
        "Cases",
    ]
    assert "<script>alert" not in text
    for name in re.findall(r'src="([^"]*)"', text):
        assert (page.parent / name).with_suffix(".png").exists()
        figure = ElementTree.parse(page.parent / name).getroot()
        assert not figure.findall(".//{*}script")
        assert any(HOSTILE in words for words in figure.itertext()) or name.startswith(
            ("history", "changes")
        )
    assert "wrong answer" in next(page.parent.glob("scaling-*.svg")).read_text()


def words_in(page, pattern):
    figure = ElementTree.parse(sorted(page.parent.glob(pattern))[0])
    return [text.text for text in figure.findall(".//{*}text")]


def test_the_changes_and_the_history_show_what_moved(page):
    assert [words for words in words_in(page, "changes-*.svg") if "/n:" in words] == [SLOWED]
    assert "3 of the 3 phases that moved; ✕ is a wrong answer" in words_in(page, "history-*.svg")
    assert "2 stopped passing, 1 slower" in page.read_text()


@pytest.fixture(scope="module")
def whole_page(tmp_path_factory):
    plot = Program("bench-plot", tmp_path_factory.mktemp("whole"))
    assert plot(ROOT / "examples/h100.json", "--out=.").status == 0
    return plot.folder / "index.html"


def test_a_whole_run_opens_with_the_advice_and_eight_figures(whole_page):
    text = whole_page.read_text()
    assert text.index("the best is native_gtsv_strided") < text.index("<figure")
    assert text.count("<figure>") == 8 < text.count("<figure hidden")


def test_speed_ups_are_against_a_rival_that_is_as_stable(whole_page):
    pairs = [words for words in words_in(whole_page, "speedup-1-*.svg") if " against " in words]
    assert "native_gtsv_stable_strided against cusparse_gtsv2_joined" in pairs
    for pair in pairs:
        assert "_stable_" not in pair or not re.search("nopivot|thomas|strided_batch", pair)


def test_a_plot_has_the_best_of_each_library_and_at_most_six_lines():
    from bench_plot.figures import scaling

    records = load_records(ROOT / "examples/h100.json")
    panels = [axes for picture in scaling.pictures(records, False) for axes in picture.figure.axes]
    assert len(panels) > 5
    for axes in panels:
        labels = [text.get_text() for text in axes.texts]
        assert 3 <= len(labels) <= 6
        assert sum("cusparse" in label.lower() for label in labels) == 1
    assert len(next(scaling.pictures(records, True)).figure.axes[0].texts) > 12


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


def console_of(page, script, tmp_path):
    if not shutil.which("chromium"):
        pytest.skip("no chromium")
    (page.parent / "driven.html").write_text(f"{page.read_text()}<script>{script}</script>")
    flags = ["--headless", "--no-sandbox", "--enable-logging=stderr", f"--user-data-dir={tmp_path}"]
    flags += [
        "--disable-background-networking",
        "--dump-dom",
        (page.parent / "driven.html").as_uri(),
    ]
    done = subprocess.run(["chromium", *flags], capture_output=True, text=True, timeout=120)
    return re.findall(r'CONSOLE.*?"(.*)"', done.stderr)


def test_the_filter_works_in_a_browser(page, tmp_path):
    typing = """
      const box = document.getElementById("filter");
      box.value = "n:1024 FAIL";
      box.dispatchEvent(new Event("input"));
      const isBroken = image => image.loading != "lazy" && !image.naturalWidth;
      addEventListener("load", () => console.log(
          "visible", rows.filter(row => row.offsetHeight).length,
          "broken", [...document.images].filter(isBroken).length));"""
    assert console_of(page, typing, tmp_path) == ["visible 2 broken 0"]


def test_the_selectors_work_in_a_browser(whole_page, tmp_path):
    choosing = """
      const shown = (parts) => [...document.querySelectorAll(parts)].filter(e => e.offsetHeight);
      console.log(shown("[data-choices]").length);
      for (const [name, value] of [["family", "gpsv"], ["type", "f32"]]) {
        const selector = document.querySelector(`select[name=${name}]`);
        selector.value = value;
        selector.dispatchEvent(new Event("change"));
      }
      console.log(shown("tr[data-choices]").length);
      console.log(shown("[data-choices] figcaption").map(e => e.textContent).join(";"));"""
    assert console_of(whole_page, choosing, tmp_path) == [
        "0",
        "7",
        "Speed-up over NVIDIA's best: gpsv f32;Time per row versus n: gpsv dominant f32;"
        "The fastest solver: gpsv dominant f32;Accuracy: gpsv",
    ]


def test_a_line_needs_three_sizes_that_lie_well_apart():
    from bench_plot.figures.scaling import panels_of

    shapes = [(64, 262144), (1024, 16384), (65536, 256), (256, 16384), (1025, 16384)]
    shapes += [(n, 1) for n in (5, 1023, 1024, 1025)]
    panels = panels_of([{"n": n, "batch": batch, "rhs": 1} for n, batch in shapes])
    assert {name: [record["n"] for record in group] for name, group in panels.items()} == {
        "batches, about 16M unknowns": [64, 1024, 65536, 1025]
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

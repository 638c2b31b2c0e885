"""What programs and stored files rely on. A release may only add to these fixtures."""

import lzma
import re

import pytest
from conftest import ROOT

FIXTURES = ROOT / "tests/fixtures"


def test_every_flag_is_still_taken(bench):
    for line in (FIXTURES / "flags-v1.txt").read_text().splitlines():
        command, flags = line.split(":")
        offered = re.findall(r"--[a-z_-]+", bench(*command.split()[1:], "--help").out)
        assert set(flags.split()) <= set(offered), command


def test_every_case_keeps_its_name(bench):
    released = lzma.decompress((FIXTURES / "case-names-v1.txt.xz").read_bytes()).decode().split()
    assert len(released) > 3000
    assert set(released) <= set(bench.names("--suite=full"))


def test_the_exit_statuses(bench, faulty):
    assert bench.run("--filter=lapack_gtsv/f64", "--n=8").status == 0
    assert faulty.run("--filter=faulty_nan/f64", "--n=8").status == 1
    assert bench.run("--filter=no_such_solver").status == 2


@pytest.mark.parametrize("form", ["csv", "junit", "github", "bencher"])
def test_a_report_of_version_1_exports_and_compares(bench, form):
    report = FIXTURES / "report-v1.json"
    assert "lapack_gtsv" in bench("export", report, f"--format={form}").out
    assert bench("compare", report, report).status == 0

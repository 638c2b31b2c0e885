"""Input past a limit, and a disk that fills."""

import gzip
import os
import resource
import signal
import subprocess

import pytest

BANNER = b"%%MatrixMarket matrix coordinate real general\n"


@pytest.mark.parametrize("line", [b"\n", b"% a comment\n", b"1 1 1\n", b"1"])
def test_gzip_data_that_expands_without_end_is_refused(bench, line):
    member = gzip.compress(line * (2**24 // len(line)))
    (bench.folder / "A.mtx.gz").write_bytes(
        gzip.compress(BANNER + b"9 9 999999999\n") + member * 1000
    )
    assert bench("inspect", "A.mtx.gz").refused("A.mtx.gz:", "limit")


def test_a_gzipped_array_of_zeros_is_no_such_file(bench):
    text = (
        b"%%MatrixMarket matrix array real general\n1500 1500\n"
        + b"0.0000000000000000e+00\n" * 1500**2
    )
    (bench.folder / "A.mtx.gz").write_bytes(gzip.compress(text))
    assert bench("inspect", "A.mtx.gz").status == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("inspect", "A.mtx"), "entry count"),
        (("inspect", "A.mtx.gz"), "limit"),
        (("--n=1..1000000000",), "limit of 1000000 cases"),
        (("--n=1..1000", "--batch=1..1000", "--rhs=1..1000"), "limit of 1000000 cases"),
    ],
)
@pytest.mark.unsanitized
def test_a_refusal_needs_little_memory(bench, arguments, words):
    (bench.folder / "A.mtx").write_bytes(BANNER + b"9 9 1000000000000\n")
    endless = gzip.compress(BANNER + b"9 9 999999999\n") + gzip.compress(b"1 1 1\n" * 2**20) * 1000
    (bench.folder / "A.mtx.gz").write_bytes(endless)

    def most_memory(status, *flags):
        process = subprocess.Popen([bench.path, *flags], cwd=bench.folder)
        _, found, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(found)
        assert process.returncode == status
        return usage.ru_maxrss * 1024

    assert bench(*arguments).refused(words)
    assert most_memory(2, *arguments) < most_memory(0, "--version") + 200 * 2**20


def test_a_full_disk_loses_no_finished_case(bench):
    def fill_the_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

    flags = ("--filter=lapack_gtsv/f64", "--n=4..20")
    full = bench.run(*flags, preexec_fn=fill_the_disk)
    assert full.refused("cannot write", "r.json", "--resume")
    saved = (bench.folder / "r.json.partial").read_text().count("\n") - 1
    assert 0 < saved < 16
    assert f"{saved + 1} pass" in full.out
    resumed = bench.run(*flags, "--resume")
    assert [case["status"] for case in resumed.cases] == ["pass"] * 17
    assert resumed.err.count(" pass ") == 17 - saved
    assert [path.name for path in bench.folder.iterdir()] == ["r.json"]

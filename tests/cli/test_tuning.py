"""The search of scripts/tune_kernels.py, with a formula in place of nvcc and the GPU."""

import os
import subprocess
import sys

import pytest

# Blocks of 384 threads are best when strided, and of 96 when interleaved. A cluster of 4 saves a
# tenth on all lengths but one, which it slows by 80%. 13 rows beat the table's 9.
TIMER = """
import math
rows = 13 if "SIZES 13" in HEADER else 9
print(120, rows, 256, 8, 4)
for _ in range(2):
    print(128, 256, 1, 128, 128, 1, 64, 16, 0, 32, 0, 1, 4, 0, flush=True)
for line in open(0):
    interleaved, _, n, _, lone, cluster, *_ = map(int, line.split())
    time = 2 + abs(math.log(lone / (96 if interleaved else 384)))
    if cluster == 4:
        time *= 1.8 if n == 700 else 0.9
    print(time * (0.95 if rows == 13 else 1), flush=True)
"""
NVCC = f"""#!{sys.executable}
import pathlib, sys
header, program = (pathlib.Path(sys.argv[sys.argv.index(f) + 1]) for f in ("-include", "-o"))
program.write_text(f"#!{{sys.executable}}\\nHEADER = {{header.read_text()!r}}" + {TIMER!r})
program.chmod(0o755)
"""
PASTED = """
#include "kernels/banded/tuning.hpp"
using namespace solverbench::kernels;
constexpr SizesRow sizes[]{{{}}};
constexpr TuningRow rows[]{{{}}};
constexpr Sizes found = sizes[0].sizes;
constexpr TuningRow row = rows[0];
static_assert(sizeof(Tuning) == 14 * sizeof(int), "FIELDS must name each field");
static_assert(found.rows == 13 && found.march_rows == 8 && found.staged_panels == 4);
static_assert(row.architecture == 120);
static_assert(row.kind == Kind{{5, Pivots::yes, Matrix::own, Type::f64}});
static_assert(row.strided.lone_threads == 384 && row.interleaved.lone_threads == 96);
static_assert(row.strided.cluster == 1 && row.interleaved.cluster == 1);
static_assert(row.strided.march_up_to_rows == 32);
"""


@pytest.fixture
def tune(root, tmp_path):
    (tmp_path / "nvcc").write_text(NVCC)
    (tmp_path / "nvcc").chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}

    def run(*arguments):
        command = [sys.executable, root / "scripts/tune_kernels.py", *arguments]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    return run


def test_it_prints_rows_that_can_be_pasted_and_slow_no_length_down(tune, root):
    done = tune("5,yes,own,f64", "--sizes", "13,256")
    sizes, strided, _, row = done.stdout.splitlines()
    assert "700: 2.41 to 1.90" in strided
    compiler = [os.environ.get("CXX", "c++"), "-std=c++20", "-fsyntax-only", f"-I{root}", "-xc++"]
    subprocess.run([*compiler, "-"], input=PASTED.format(sizes, row), text=True, check=True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["4,no,own,f64"], "is not a kind"), (["3,no,own,f64", "--sizes", "8,256"], "odd rows")],
)
def test_bad_arguments_are_refused(tune, arguments, words):
    done = tune(*arguments)
    assert (done.returncode, words in done.stderr) == (2, True)

"""What pip installs works away from the checkout."""

import os
import subprocess
import sys

import pytest
from conftest import ROOT

pytestmark = [
    pytest.mark.unsanitized,
    pytest.mark.skipif(
        "SOLVERBENCH_TEST_PIP" not in os.environ,
        reason="it builds everything again and needs PyPI; set SOLVERBENCH_TEST_PIP=1",
    ),
]


def installed(folder, *settings):
    """A way to run commands in a new environment, and how installing HEAD there ended."""
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    environment = os.environ | {"PATH": f"{folder}/venv/bin:{os.environ['PATH']}"}
    del environment["PYTHONPATH"], environment["SOLVERBENCH_PYTHON"]

    def run(*command):
        return subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, timeout=1200
        )

    defines = [f"--config-settings=cmake.args=-D{';-D'.join(settings)}"]
    return run, run("pip", "install", *defines, f"git+file://{ROOT}")


def test_the_commands_and_a_numpy_solver_work(tmp_path):
    # Without CUDA and unoptimised, since the main build has compiled the same code.
    run, done = installed(
        tmp_path, "SOLVERBENCH_CUDA=OFF", "SOLVERBENCH_UNITY=ON", "CMAKE_CXX_FLAGS_RELEASE=-O0"
    )
    assert done.returncode == 0, done.stderr
    plugin = f"--plugin={ROOT}/examples/python/thomas_numpy.py"
    done = run("bench", "--filter=gtsv", "--n=33", plugin, "--out=r.json")
    assert done.returncode == 0, done.stderr
    assert "numpy_thomas" in done.stdout
    assert run("bench-plot", "r.json", "--out=site").returncode == 0
    assert "the best is" in (tmp_path / "site/index.html").read_text()
    check = "import solverbench as sb; sb.assert_solves([[2, 0], [1, 1]], [2, 3], [1, 2])"
    assert run("python", "-c", check).returncode == 0


def test_a_failed_build_fails_and_says_what_to_install(tmp_path):
    _, done = installed(tmp_path, "SOLVERBENCH_CUDA=OFF", "CMAKE_DISABLE_FIND_PACKAGE_Eigen3=ON")
    assert done.returncode != 0
    assert "libeigen3-dev" in "".join(done.stderr.splitlines()[-20:])

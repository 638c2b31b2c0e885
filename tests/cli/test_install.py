"""What is installed works away from the checkout."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import BIN, ROOT

# A program can link the sanitized library only with the sanitizers' own flags.
links_the_library = pytest.mark.unsanitized


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    if not (BIN.parent / "cmake_install.cmake").exists():
        pytest.skip("the programs are not in a build folder")
    folder = tmp_path_factory.mktemp("install")
    subprocess.run(["cmake", "--install", BIN.parent, "--prefix", folder / "first"], check=True)
    return (folder / "first").rename(folder / "moved away")


@pytest.mark.unsanitized
def test_the_programs_run(prefix, tmp_path):
    pytest.importorskip("matplotlib")
    subprocess.run(
        [prefix / "bin/bench", "--filter=gtsv/", "--n=8", "--type=f64", "--out=r.json"],
        cwd=tmp_path,
        check=True,
    )
    subprocess.run([prefix / "bin/bench-plot", "r.json", "--out=."], cwd=tmp_path, check=True)
    assert "lapack_gtsv" in (tmp_path / "index.html").read_text()
    assert (prefix / "share/solverbench/report.schema.json").exists()


def test_a_plugin_builds_on_the_header(prefix, bench):
    source = prefix / "share/doc/solverbench/examples/plugins/thomas.c"
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-I", prefix / "include", source, "-o", bench.folder / "t.so"],
        check=True,
    )
    assert bench.run("--plugin=t.so", "--filter=c_thomas", "--n=8").status == 0


@links_the_library
def test_another_project_finds_the_kernels(prefix, tmp_path, machine):
    if not shutil.which("nvcc"):
        pytest.skip("no CUDA Toolkit")
    subprocess.run(
        ["cmake", "-GNinja", ROOT / "examples/kernels", f"-DCMAKE_PREFIX_PATH={prefix}"],
        cwd=tmp_path,
        check=True,
    )
    subprocess.run(["ninja"], cwd=tmp_path, check=True)
    done = subprocess.run([tmp_path / "poisson"], capture_output=True, text=True)
    if machine["gpu"]:
        assert (done.returncode, done.stdout) == (0, "263169\n")
    else:
        assert re.search("cudaError(InsufficientDriver|NoDevice)", done.stderr), done.stderr


@links_the_library
def test_a_c_program_links_the_shared_library_through_pkg_config(prefix, tmp_path):
    if not shutil.which("pkg-config"):
        pytest.skip("no pkg-config")
    (tmp_path / "refused.c").write_text("""#include <solverbench/kernels.h>
        int main(void) {
          const struct solverbench_systems no_rows = {SOLVERBENCH_DOUBLE, 1, 1};
          return 40 + solverbench_systems_solve_on_host(&no_rows);
        }""")
    found = {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{prefix}/lib"}
    environment = os.environ | found
    flags = subprocess.check_output(
        ["pkg-config", "--cflags", "--libs", "solverbench"], env=environment, text=True
    )
    subprocess.run(["cc", "refused.c", *shlex.split(flags)], cwd=tmp_path, check=True)
    assert subprocess.run([tmp_path / "a.out"], env=environment).returncode == 41


@links_the_library
@pytest.mark.parametrize(("source", "compiler"), [("adi.cpp", "c++"), ("adi.f90", "gfortran")])
def test_an_adi_example_links_as_it_says_and_is_exact(prefix, tmp_path, machine, source, compiler):
    if not all(map(shutil.which, ("nvcc", "pkg-config", compiler))):
        pytest.skip(f"no CUDA Toolkit, pkg-config or {compiler}")
    # The link line does not quote its paths, and the prefix has a space.
    (tmp_path / "prefix").symlink_to(prefix)
    text = Path(shutil.copy(ROOT / "examples/kernels" / source, tmp_path)).read_text()
    line = re.search(rf"{re.escape(compiler)} .*?-lcudart", text, re.DOTALL)[0].replace("\n!", "\n")
    cuda = Path(shutil.which("nvcc")).resolve().parent.parent
    environment = os.environ | {
        "CUDA": str(cuda),
        "PKG_CONFIG_PATH": f"{tmp_path}/prefix/lib/pkgconfig",
        "LD_LIBRARY_PATH": f"{prefix}/lib:{cuda}/lib64:{os.environ.get('LD_LIBRARY_PATH', '')}",
    }
    subprocess.run(line, shell=True, cwd=tmp_path, env=environment, check=True)
    if not machine["gpu"]:
        environment["LD_PRELOAD"] = str(BIN.parent / "plugins/libemulated.so")
    printed = subprocess.check_output(tmp_path / "a.out", env=environment, text=True)
    assert printed == "Every cell is within 1e-13 of the exact solution.\n"


def fortran_on_the_emulator(prefix, folder, source):
    if not all(map(shutil.which, ("nvcc", "pkg-config", "gfortran"))):
        pytest.skip("no CUDA Toolkit, pkg-config or gfortran")
    (folder / "prefix").symlink_to(prefix)
    environment = os.environ | {
        "PKG_CONFIG_PATH": f"{folder}/prefix/lib/pkgconfig",
        "LD_LIBRARY_PATH": f"{prefix}/lib",
        "ACC_DEVICE_TYPE": "host",
    }
    example = (ROOT / "examples/kernels/openacc.f90").read_text()
    line = re.search(r"gfortran -fopenacc.*?--libs solverbench\)", example, re.DOTALL)[0]
    (folder / "openacc.f90").write_text(source or example)
    strict = line.replace("\n!", "\n") + " -std=f2018 -Wall -Werror"
    subprocess.run(strict, shell=True, cwd=folder, env=environment, check=True)
    environment["LD_PRELOAD"] = str(BIN.parent / "plugins/libemulated.so")
    return subprocess.check_output(folder / "a.out", env=environment, text=True)


@links_the_library
def test_the_openacc_example_builds_as_it_says_and_is_exact(prefix, tmp_path):
    assert "exact solution" in fortran_on_the_emulator(prefix, tmp_path, None)


@links_the_library
def test_fortran_solves_arrays_along_any_axis_and_names_what_it_refuses(prefix, tmp_path):
    source = """use solverbench_arrays
        complex :: u(3, 4, 5), half(3, 4, 5) = 0.5, zero(3, 4, 5) = 0, w(2, 3)
        real :: v(2, 3), beside(3) = 1, middle(3) = [2, 3, 2]
        character(40) :: message
        do k = 1, 3
          u = (1, 2)
          call solverbench_solve(zero, half, zero, u, axis=k)
          print "(l1)", all(abs(u - (2, 4)) < 1e-6)
        end do
        v = reshape([4, 8, 10, 20, 8, 16], [2, 3])
        call solverbench_solve(beside, middle, beside, v, axis=2)
        print "(6i2)", nint(v)
        call solverbench_solve(beside, middle, beside, v, stat=k, errmsg=message)
        print "(i1, a4)", k, message
        call solverbench_solve(beside, middle, beside, v(1:1, :), 2, stat=k, errmsg=message)
        print "(i1, a23)", k, message
        call solverbench_solve(zero, half, zero, u, options=5, stat=k, errmsg=message)
        print "(i1, a8)", k, message
        w = reshape([4, 5, 10, 12, 8, 11], [2, 3]) * (1, 2)
        call solverbench_solve(beside, middle, beside, w, axis=2, shift=[0., 1.])
        print "(12i2)", nint(real(w)), nint(aimag(w))
        call solverbench_solve(beside, middle, beside, w, 2, shift=middle, stat=k, errmsg=message)
        print "(i1, a6)", k, message
        end"""
    assert fortran_on_the_emulator(prefix, tmp_path, source).splitlines() == [
        *"TTT",
        " 1 2 2 4 3 6",
        "1dl: ",
        "1b: it is not contiguous",
        "1options:",
        " 1 1 2 2 3 3 2 2 4 4 6 6",
        "1shift:",
    ]

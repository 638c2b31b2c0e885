"""The configure step copes with toolkits and GPUs that it cannot use."""

import subprocess

import pytest
from conftest import ROOT

CUDA_13 = "75;80;86;90;100"


def cmake(folder, script):
    (folder / "script.cmake").write_text("cmake_minimum_required(VERSION 3.22)\n" + script)
    return subprocess.check_output(["cmake", "-P", "script.cmake"], cwd=folder, text=True)


@pytest.mark.parametrize(
    ("present", "known", "chosen"),
    [
        ("90;90", CUDA_13, "90"),
        ("61;90", CUDA_13, "90"),
        ("70", CUDA_13, "90"),
        ("70;80", "50;70;75;80;90", "80"),
        ("120", "90;50;75;80", "90-virtual"),
        ("", CUDA_13, "90"),
    ],
)
def test_only_gpus_that_can_run_the_kernels_are_built_for(tmp_path, present, known, chosen):
    script = f"""include("{ROOT}/cmake/architectures.cmake")
        choose_architectures("{present}" "{known}" chosen)
        message(STATUS "${{chosen}}")"""
    assert cmake(tmp_path, script).splitlines()[-1] == f"-- {chosen}"


def test_an_old_toolkit_gives_the_cpu_part_and_one_line(tmp_path):
    nvcc = tmp_path / "nvcc"
    nvcc.write_text("#!/bin/sh\necho 'Cuda compilation tools, release 11.8, V11.8.89'\n")
    nvcc.chmod(0o755)
    script = f"""set(SOLVERBENCH_CUDA ON)
        set(CMAKE_CUDA_COMPILER "{nvcc}")
        include("{ROOT}/cmake/cuda.cmake")
        message(STATUS "${{SOLVERBENCH_HAS_CUDA}}")"""
    assert cmake(tmp_path, script).splitlines() == [
        "-- CUDA 11.8 is older than the minimum, 12.0: building the CPU solvers only",
        "-- OFF",
    ]

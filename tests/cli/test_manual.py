"""The manual's commands run, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess

import pytest
from conftest import BIN, ROOT

pytestmark = pytest.mark.unsanitized
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_paths_exist(page):
    text = page.read_text()
    for link in re.findall(r"\]\(([^)#]+)", text):
        assert (page.parent / link).exists()
    for path in re.findall(r"`((?:bench|core|examples|reports|tests)/[\w./-]*)`", text):
        assert (ROOT / path).exists()


@pytest.mark.parametrize("name", ["advice", "ci", "files", "validation"])
def test_the_commands_run(tmp_path, name):
    pytest.importorskip("matplotlib")
    (tmp_path / "run").symlink_to(BIN / "bench")
    (tmp_path / "build").symlink_to(BIN.parent)
    for folder in ("include", "examples"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / f"docs/{name}.md").read_text(), re.DOTALL)
    assert blocks
    subprocess.run(["bash", "-e", "-c", "".join(blocks)], cwd=tmp_path, check=True)


def test_the_flags_of_each_finding_select_cases(bench):
    findings = re.findall(r"\| `(--filter.*)` \|", (ROOT / "docs/findings.md").read_text())
    assert len(findings) >= 7
    for flags in findings:
        assert bench.names("--suite=validate", *flags.split())


def test_the_commands_for_grids_plan_cases(bench):
    commands = re.findall(r"`./run (--grid.*?)`", (ROOT / "docs/grid.md").read_text())
    assert commands
    for flags in commands:
        assert bench.names(*shlex.split(flags))


@pytest.mark.parametrize(
    ("language", "name", "compiler"), [("c", "a.c", "cc"), ("fortran", "a.f90", "gfortran")]
)
def test_the_programs_that_call_the_library_run(tmp_path, language, name, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"no {compiler}")
    page = (ROOT / "docs/kernels.md").read_text()
    (tmp_path / name).write_text(re.search(f"```{language}\n(.*?)```", page, re.DOTALL)[1])
    include, library = ROOT / "kernels/include", BIN.parent / "lib"
    modules = [
        include / f"solverbench/{part}.f90" for part in ("kernels", "arrays") if name != "a.c"
    ]
    command = [
        compiler,
        f"-I{include}",
        *modules,
        name,
        f"-L{library}",
        f"-Wl,-rpath,{library}",
        "-lsolverbench",
    ]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert subprocess.check_output(tmp_path / "a.out") == b"263169\n"

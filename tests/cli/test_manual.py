"""The manual's commands run, and its links lead somewhere."""

import re
import subprocess

import pytest
from conftest import BIN, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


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

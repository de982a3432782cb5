"""Runs the commands that the manual shows, and follows its links."""
import os
import re

import pytest

from harness import BUILD, PROGRAMS, SOURCE, only_driver, run

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]


def transcripts(page):
    return re.findall(r"^```console\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if transcripts(page)],
                         ids=lambda page: page.name)
def test_each_command_prints_what_the_page_shows(page, tmp_path):
    """A command that shows no output must succeed. In output, "…" stands for anything."""
    for name in ("examples", "tests"):
        (tmp_path / name).symlink_to(SOURCE / name)
    (tmp_path / "app").symlink_to(PROGRAMS / "build_all")
    env = {"PATH": f"{BUILD / 'bin'}:{PROGRAMS}:/usr/bin:{os.environ['PATH']}",
           "TMPDIR": str(tmp_path),
           **only_driver("pocl", tmp_path)}
    for step in re.split(r"^\$ ", "".join(transcripts(page)), flags=re.MULTILINE)[1:]:
        command, *shown = step.splitlines()
        output = run("sh", "-c", f"exec 2>&1; {command}", cwd=tmp_path, env=env,
                     status=None if shown else 0).stdout
        for line in shown:
            pattern = ".*".join(re.escape(" ".join(part.split())) for part in line.split("…"))
            assert re.search(pattern, re.sub(" +", " ", output)), f"{command}\n{output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
                              for text in headings]

"""The manual's examples run, and its links and names exist."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

import planted
from planted.cli.main import planted as commands

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def read(page):
    return page.read_text(encoding="utf-8")


@each_page
def test_examples_run(page, cli):
    """In order, in one folder. A block of TOML that starts with ``# NAME`` is saved under that name."""
    names = {}
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", read(page), re.DOTALL | re.MULTILINE):
        if language == "toml" and block.startswith("# "):
            Path(block.split()[1]).write_text(block)
        elif language == "sh":
            for line in block.splitlines():
                program, *arguments = shlex.split(line, comments=True)
                outcome = cli(*arguments)
                assert (program, outcome.status) == ("planted", 0), f"{line}\n{outcome.err}"
        elif language == "pycon":
            example, report = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0), []
            assert not doctest.DocTestRunner().run(example, out=report.append, clear_globs=False).failed, "".join(
                report
            )
            names = example.globs


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_reference_names_every_command_and_export():
    words = set(re.findall(r"`(?:planted\.)?(\w+)", read(ROOT / "docs/reference.md")))
    assert {*commands.list_commands(None), *planted.__all__} <= words


def test_the_paper_s_table_names_tests_that_exist():
    cited = re.findall(r"`([\w/]+\.py)(?:::(\w+))?`", read(ROOT / "docs/paper.md"))
    assert len(cited) > 20
    for path, name in cited:
        assert f"def {name}" in read(ROOT / "tests" / path), (path, name)

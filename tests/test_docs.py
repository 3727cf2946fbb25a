"""The examples in the manual and in docstrings run, and give what they say."""

import doctest
import re
import shlex
from importlib import import_module
from pathlib import Path

import pytest

import thetamap.core as thetamap

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MODULES = [
    ".".join(("thetamap", *path.relative_to(ROOT).with_suffix("").parts)).removesuffix(".__init__")
    for folder in ("core", "gui")
    for path in sorted((ROOT / folder).rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("name", MODULES)
def test_docstrings(name):
    results = doctest.testmod(import_module(name))
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "py(?:thon|con)")], ids=lambda page: page.name
)
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("story.txt").write_text("Ada broke the vase. The guests left.")
    thetamap.write(thetamap.label_files("story.txt"), "roles.mrs")
    names = {}
    for code in blocks(page, "python"):
        exec(code, names)
    session = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(session, names, page.name, str(page), 0)
    assert not doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples).failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_in_the_manual_have_the_options_that_it_gives_them(page, command):
    for line in "\n".join(blocks(page, "sh")).splitlines():
        if line.startswith("thetamap "):
            outcome = command(*shlex.split(line.partition(" > ")[0], comments=True)[1:], "--help")
            assert outcome.status == 0, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]

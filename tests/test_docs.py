"""Every example in the manual and in the docstrings runs as written."""

import doctest
import importlib
import importlib.util
import pkgutil
import re
import runpy

import pytest

import fastact as fa
from tests.manual import ROOT, code_blocks

PAGES = [
    page
    for page in (*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md")))
    if any(code_blocks(page, "python"))
]
MISSING = [name for name in ("torch", "jax") if not importlib.util.find_spec(name)]
MODULES = ["fastact"] + [
    module.name
    for module in pkgutil.walk_packages(fa.__path__, "fastact.")
    if module.name.split(".")[1] not in ("__main__", *MISSING)
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_blocks_of_a_page_run_in_order(page, tmp_path, monkeypatch, set_threads):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")
    # A checkout that is merely on the path has no entry point for Numba.
    importlib.import_module("fastact._interop.numba").init()
    namespace = {"__name__": "__main__"}
    for block in code_blocks(page, "python"):
        if any(f"import {name}" in block for name in MISSING):
            pytest.skip(f"the rest of the page needs {' or '.join(MISSING)}")
        exec(compile(block, page, "exec"), namespace)


def assert_examples_pass(examples):
    runner, report = doctest.DocTestRunner(verbose=False), []
    for example in examples:
        runner.run(example, out=report.append)
    assert not report, "".join(report)


@pytest.mark.parametrize("name", fa.catalog)
def test_each_activation_has_a_true_example(name):
    names = {public: getattr(fa, public) for public in fa.__all__}
    test = doctest.DocTestParser().get_doctest(fa.catalog[name].__doc__, names, name, None, None)
    assert test.examples
    assert_examples_pass([test])


def test_the_examples_in_other_docstrings():
    finder = doctest.DocTestFinder()
    tests = [test for name in MODULES for test in finder.find(importlib.import_module(name))]
    tests = [test for test in tests if test.examples]
    assert len(tests) > 1
    assert_examples_pass(tests)


def test_the_code_on_the_architecture_page_is_the_real_code():
    def words(text):
        return " ".join(text.replace("\\\n", "").split())

    files = [*ROOT.glob("src_c/**/*.[ch]"), *ROOT.glob("fastact/**/*.py"), *ROOT.glob("tests/*.py")]
    source = words("".join(file.read_text("utf-8") for file in files))
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    blocks = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    assert blocks
    assert [block for block in blocks if words(block) not in source] == []


def test_the_reference_has_every_public_name_with_a_text():
    pytest.importorskip("torch")
    generator = runpy.run_path(str(ROOT / "docs/generate_reference.py"))
    page, headings = generator["page"](), re.compile("^#+ .*", re.MULTILINE)
    stored = (ROOT / "docs/reference.md").read_text("utf-8")
    assert headings.findall(stored) == headings.findall(page), "run `make docs`"
    assert re.findall(r"### (.*)\n\n(?:`.*`\n\n)?(?:#|- )", page) == []


def test_links_lead_somewhere():
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")):
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                titles = re.findall("^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
                assert anchor in anchors, (page.name, path, anchor)

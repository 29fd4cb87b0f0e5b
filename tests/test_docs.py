"""The manual's examples run, and its links lead somewhere."""

import doctest
import importlib
import re

import pytest
from support import ROOT

from tokenizer_lib import Setup
from tokenizer_lib.lessons import Deck

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
WITH_DOCTESTS = [file for file in ROOT.glob("tokenizer_lib/**/*.py") if ">>> " in file.read_text()]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    for code in blocks(page, "python"):
        exec(compile(code, page.name, "exec"), names)
    for content in blocks(page, "json"):
        if '"steps"' in content:
            assert Deck.from_json(content.encode()).steps
        elif '"version"' in content:
            assert Setup.from_json(content).tokenizer
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize("file", sorted(WITH_DOCTESTS), ids=lambda file: file.name)
def test_docstring_examples(file):
    module = importlib.import_module(".".join(file.relative_to(ROOT).with_suffix("").parts))
    result = doctest.testmod(module)
    assert result.attempted and not result.failed

"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import pca_core as pc
from pca_ui.cli import main

ROOT = Path(__file__).parents[1]
LIBRARY = (ROOT / "docs/library.md").read_text(encoding="utf-8")


def blocks(text, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL))


def test_the_readmes_example(capsys):
    exec(blocks((ROOT / "README.md").read_text(encoding="utf-8"), "python"), {})
    assert "0.361988" in capsys.readouterr().out


def test_the_librarys_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(blocks(LIBRARY, "python"), {})
    for program, *arguments in map(shlex.split, blocks(LIBRARY, "sh").splitlines()):
        if program == "python":
            assert subprocess.check_output([sys.executable, *arguments]).startswith(b"row,PC1")
        elif "--help" not in arguments:
            assert main(arguments) == 0


@pytest.mark.parametrize(
    ("page", "made"),
    [
        ("figures", ["scores.pdf", "both.png", "figure.svg"]),
        ("groups", []),
        ("large-files", ["scores", "runs.pca", "out/scores", "new_scores"]),
        ("guides", ["wine.pdf", "items/analysis.pca", "counts/heat_map.csv", "rates/in_order.csv"]),
    ],
)
def test_a_pages_examples(tmp_path, monkeypatch, page, made):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / f"docs/{page}.md").read_text(encoding="utf-8")
    exec(blocks(text, "python"), {})
    for _, *arguments in map(shlex.split, blocks(text, "sh").splitlines()):
        # `open` serves until it is stopped, so the browser's tests run it.
        assert arguments[0] == "open" or main(arguments) == 0
    assert [name for name in made if not (tmp_path / name).exists()] == []


def test_every_public_name_is_documented():
    assert [name for name in pc.__all__ if name not in LIBRARY] == []


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links(page):
    links = re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)", page.read_text(encoding="utf-8"))
    for name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", x).lower().replace(" ", "-") for x in headings]

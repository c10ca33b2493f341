"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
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


def test_the_figures_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/figures.md").read_text(encoding="utf-8")
    exec(blocks(page, "python"), {})
    assert main(shlex.split(blocks(page, "sh"))[1:]) == 0
    assert {"scores.pdf", "both.png", "figure.svg"} <= {path.name for path in tmp_path.iterdir()}


def test_the_examples_on_large_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/large-files.md").read_text(encoding="utf-8")
    exec(blocks(page, "python"), {})
    for _, *arguments in map(shlex.split, blocks(page, "sh").splitlines()):
        assert arguments[0] == "open" or main(arguments) == 0
    assert len(pd.read_parquet("new_scores")) == len(pd.read_parquet("scores")) == 178


def test_every_public_name_is_documented():
    assert [name for name in pc.__all__ if name not in LIBRARY] == []


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []

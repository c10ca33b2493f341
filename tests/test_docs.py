"""The manual's examples run, its links lead somewhere, and its settings match scikit-learn."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn import decomposition, preprocessing
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline

import pca_core as pc
from pca_ui.cli import main

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "docs/reference"
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
# The one exception: a command that installs software, or starts or needs a server, is not run.
INSTALLS_OR_SERVES = re.compile(
    r"^(make|pip|dask) |^pca-workbench( open .*)?$|--server\.|--scheduler "
)


def read(page):
    return page.read_text(encoding="utf-8")


def page_id(page):
    return page.relative_to(ROOT).as_posix()


def run_python(code, names, capsys):
    """A comment after a `print` gives the values that it must show."""
    exec(code, names)
    printed = capsys.readouterr().out
    for promised in re.findall(r"^print\(.*\)  # (.*?)\.*$", code, re.MULTILINE):
        for value in promised.split(", "):
            assert re.search(rf"(^|\s){re.escape(value)}(?![\d%]|\.\d)", printed), value


def run_command(words):
    program, *arguments = words
    if program == "python":
        assert subprocess.check_output([sys.executable, *arguments])
        return
    assert program == "pca-workbench"
    assert main(arguments) == 0
    if "--out" in arguments:
        assert any(Path(arguments[arguments.index("--out") + 1]).iterdir())


@pytest.mark.parametrize("page", [x for x in PAGES if FENCED.search(read(x))], ids=page_id)
def test_examples(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in FENCED.findall(read(page)):
        assert language in ("python", "sh", "text", "nginx")
        if language == "python":
            run_python(code, names, capsys)
        elif language == "sh":
            for line in code.splitlines():
                words = shlex.split(line, comments=True)
                if words and not INSTALLS_OR_SERVES.search(" ".join(words)):
                    run_command(words)


def links(page):
    found = re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)", FENCED.sub("", read(page)))
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in found]


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_links(page):
    for target, anchor in links(page):
        assert target.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", FENCED.sub("", read(target)), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", x).lower().replace(" ", "-") for x in headings]


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set(ROOT.glob("docs/**/*.md")) <= {target for target, _ in links(ROOT / "README.md")}
    assert set(ROOT.glob("docs/images/*")) <= {target for x in PAGES for target, _ in links(x)}


def test_every_public_name_is_documented():
    library = read(REFERENCE / "library.md")
    assert [name for name in pc.__all__ if name not in library] == []


def test_every_recipe_field_is_documented():
    reference = "".join(map(read, REFERENCE.glob("*.md")))
    assert [x for x in pc.Recipe.model_fields if not re.search(f"`{x}[`=]", reference)] == []


def scikit_learn_rows():
    section = read(REFERENCE / "other-programs.md").split("## scikit-learn")[1].split("##")[0]
    rows = re.findall(r"^\| `(.*?)` \| (?:Nothing|`(.*?)`)", section, re.MULTILINE)
    assert len(rows) == section.count("\n| `") > 0
    return rows


@pytest.mark.parametrize(("theirs", "ours"), scikit_learn_rows())
def test_the_settings_for_scikit_learn_give_its_numbers(theirs, ours):
    frame = pc.load_demo("wine").frame
    steps = eval(f"[{theirs}]", vars(preprocessing) | vars(decomposition))
    if isinstance(steps[0], preprocessing.OneHotEncoder):
        steps[0] = make_column_transformer((steps[0], ["class"]), remainder="passthrough")
    else:
        frame = frame.drop(columns="class")
    scores = make_pipeline(*steps).fit_transform(frame)

    analysis = pc.fit(frame, features=list(frame), label=None, **eval(f"dict({ours})"))
    np.testing.assert_allclose(analysis.eigenvalues, steps[-1].explained_variance_, rtol=1e-6)
    np.testing.assert_allclose(analysis.scores(5), scores[:, :5], atol=1e-6)

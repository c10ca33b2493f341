"""Invented tables that were once misread. Their right readings are model-labelled."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import datasets

import pca_core as pc
from pca_core.fitting.new_files import read_new_rows
from pca_ui.cli import main
from pca_ui.command import fit
from pca_ui.state.tab_session import TabSession
from pca_ui.state.workspace import Workspace
from tests.helpers import FIXTURES, correlated, mixed, run_script

FOLDER = FIXTURES / "tables"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


def faults(a, expected):
    """List where `a` departs from its entry. The shares are those of a mean fill."""
    if not a.recipe.matrix and a.recipe.missing not in ("zero", "half_minimum"):
        a = a.refit(missing="mean")
    found = {"rows": a.n_rows, "features": a.n_features, "label": a.recipe.label}
    checked = [key for key in found if expected.get(key) is not None or key == "label"]
    wrong = [f"{x}: {found[x]}" for x in checked if found[x] != expected.get(x, found[x])]
    shares = a.explained_ratio.to_numpy()[: len(expected["shares"] or ())] * 100
    is_off = not wrong and not np.allclose(shares, expected["shares"] or (), rtol=0, atol=6e-4)
    return [f"shares: {shares}"] if is_off else wrong


def assert_holds(expected, first, last):
    """`first` is the analysis with no click, and `last` that with every correction accepted."""
    assert (faults(last, expected), last.doubts) == ([], ())
    if expected["certain"]:
        assert first.doubts == ()
    assert first.doubts or faults(first, expected) == []


def assert_advice(expected, advice):
    actions = " ".join(one.action for one in advice).lower()
    assert expected.get("advice", "").lower() in actions
    assert "no_advice" not in expected or expected["no_advice"].lower() not in actions


@pytest.mark.parametrize("name", EXPECTED)
def test_it_holds_in_the_library(name):
    first, last = (pc.analyse(FOLDER / name, accept) for accept in (False, True))
    assert_holds(EXPECTED[name], first.analysis, last.analysis)
    assert_advice(EXPECTED[name], last.advice)
    assert first.analysis.doubts == tuple(x.reason for x in first.corrections if not x.applied)
    assert not (EXPECTED[name]["needs_no_correction"] and first.corrections)


@pytest.mark.parametrize("name", EXPECTED)
def test_it_holds_in_the_command(name, monkeypatch, capsys):
    shown = []
    monkeypatch.setattr(fit, "print_result", lambda study, notes: shown.append(study.analysis))
    for flags in ([], ["--accept"]):
        assert main(["fit", str(FOLDER / name), *flags]) == 0
    assert_holds(EXPECTED[name], *shown)
    assert not (EXPECTED[name]["needs_no_correction"] and "Correct" in capsys.readouterr().out)


@pytest.mark.parametrize("name", EXPECTED)
def test_it_holds_in_the_app(name):
    tab = TabSession(Workspace())
    tab.upload(name, (FOLDER / name).read_bytes())
    first = tab.study
    assert first.dataset.name == name
    for _ in range(10):
        if tab.study.corrections:
            tab.accept(tab.study.corrections[0])
    assert_holds(EXPECTED[name], first.exported, tab.study.exported)
    assert_advice(EXPECTED[name], tab.study.advice)
    assert not (EXPECTED[name]["needs_no_correction"] and (first.corrections or first.applied))


@pytest.mark.filterwarnings("ignore:Filled")
@pytest.mark.parametrize("name", [name for name in EXPECTED if EXPECTED[name]["rows"]])
def test_its_corrections_reach_the_script_the_saved_file_and_new_rows(name, tmp_path):
    review = pc.analyse(FOLDER / name, accept=True)
    a, options = review.analysis, review.table.options
    assert pc.read_table(FOLDER / name, options).frame.equals(review.table.frame)
    pc.write_script(a, tmp_path, 2, source=FOLDER / name, options=options)
    start = tmp_path / "cleaned.csv" if (tmp_path / "cleaned.csv").exists() else FOLDER / name
    assert_allclose(run_script(tmp_path, start), a.scores(2), atol=1e-8)
    pc.save_analysis(a, tmp_path / "a.pca", options=options, include_data=False)
    saved = pc.load_analysis(tmp_path / "a.pca")
    new = read_new_rows((FOLDER / name).read_bytes(), saved.model, saved.options)
    # Among new rows, a numeric header and a footer are scored too.
    start = 0 if options.footer_rows else len(new.frame) - len(a.source)
    scores = saved.model.transform(new.frame, 2).iloc[start + a.rows]
    assert_allclose(scores, a.scores(2), atol=1e-8)


def ordinary_tables():
    for name in ("wine", "iris", "breast_cancer", "digits", "diabetes", "linnerud"):
        yield getattr(datasets, f"load_{name}")(as_frame=True).frame
    for seed, shape in enumerate([(5, 5), (8, 8), (12, 3), (40, 2), (7, 60), (300, 12)] * 4):
        yield correlated(*shape, seed).round(seed % 3)
    yield mixed()


def test_ordinary_tables_get_no_correction():
    for frame in ordinary_tables():
        assert pc.analyse(frame.to_csv(index=False).encode()).corrections == ()

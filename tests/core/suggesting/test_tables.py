"""Invented tables that were once misread. Their right readings are model-labelled."""

import json

import pytest
from numpy.testing import assert_allclose
from sklearn import datasets

import pca_core as pc
from pca_core.fitting.new_files import read_new_rows
from tests.helpers import FIXTURES, correlated, mixed, run_script

FOLDER = FIXTURES / "tables"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_it_is_right_at_once_or_in_doubt_until_it_is_corrected(name):
    expected, first = EXPECTED[name], pc.analyse(FOLDER / name)
    assert bool(first.corrections) == bool(first.analysis.doubts) != expected["needs_no_correction"]
    review = pc.analyse(FOLDER / name, accept=True)
    a = review.analysis
    assert (review.corrections, a.doubts) == ((), ())
    assert (a.n_rows or None, len(a.features)) == (expected["rows"], expected["features"])
    assert_allclose(a.explained_ratio[:3] * 100, expected["shares"], atol=6e-4)
    assert a.recipe.label == expected.get("label", a.recipe.label)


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
    assert_allclose(saved.model.transform(new.frame, 2)[-a.n_rows :], a.scores(2), atol=1e-8)


def ordinary_tables():
    for name in ("wine", "iris", "breast_cancer", "digits", "diabetes", "linnerud"):
        yield getattr(datasets, f"load_{name}")(as_frame=True).frame
    for seed, shape in enumerate([(5, 5), (8, 8), (12, 3), (40, 2), (7, 60), (300, 12)] * 4):
        yield correlated(*shape, seed).round(seed % 3)
    yield mixed()


def test_ordinary_tables_get_no_correction():
    for frame in ordinary_tables():
        assert pc.analyse(frame.to_csv(index=False).encode()).corrections == ()

"""What users stored with release 1.0.0 gives that release's numbers."""

import json

import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.fitting.restore import restore
from tests.helpers import FIXTURES

FOLDER = FIXTURES / "release_1"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())
pytestmark = [pytest.mark.parametrize("name", EXPECTED), pytest.mark.filterwarnings("ignore")]


def table():
    return pc.read_table(FOLDER / "table.csv").frame


def assert_as_released(a, name):
    expected = EXPECTED[name]
    assert (a.features, list(a.scores().index)) == (expected["features"], expected["rows"])
    assert_allclose(a.eigenvalues, expected["eigenvalues"], atol=1e-12)
    assert_allclose(a.scores(2), expected["scores"], atol=1e-10)


def test_a_recipe(name):
    recipe = pc.Recipe.from_json((FOLDER / f"{name}.json").read_text())
    assert_as_released(pc.fit(table(), recipe), name)


def test_an_analysis_with_its_data(name, tmp_path):
    saved = pc.load_analysis(FOLDER / f"{name}.pca")
    assert (saved.components, saved.options.separator) == (2, ";")
    assert list(saved.model.notes) == EXPECTED[name]["notes"]
    assert_as_released(saved.model, name)
    assert_as_released(saved.model.refit(), name)
    pc.save_analysis(saved.model, tmp_path / "again.pca")
    assert_as_released(pc.load_analysis(tmp_path / "again.pca").model, name)


def test_a_model_alone_scores_new_rows_and_takes_its_table_back(name):
    model = pc.load_analysis(FOLDER / f"{name}_alone.pca").model
    scores = model.transform(table(), 2, start_year=2020).loc[EXPECTED[name]["rows"]]
    assert_allclose(scores, EXPECTED[name]["scores"], atol=1e-10)
    assert_as_released(restore(model, table()), name)

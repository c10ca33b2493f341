"""What users stored with commit e8f7543 gives that release's numbers, whatever today's defaults."""

import json
import shutil
from contextlib import nullcontext

import numpy as np
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_ui.server.home import Home
from pca_ui.state.tab_session import TabSession
from pca_ui.state.workspace import Workspace
from tests.helpers import FIXTURES
from tests.ui.later_release import other_defaults

FOLDER = FIXTURES / "release_2"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())
pytestmark = [pytest.mark.parametrize("name", EXPECTED), pytest.mark.filterwarnings("ignore")]


@pytest.fixture(autouse=True, params=["today's defaults", "other defaults"])
def defaults(request):
    with other_defaults() if request.param == "other defaults" else nullcontext():
        yield


def assert_numbers(a, expected):
    assert (a.features, a.recipe.label) == (expected["features"], expected["label"])
    assert_allclose(a.eigenvalues, expected["eigenvalues"], rtol=1e-10, atol=1e-10)
    assert_allclose(a.scores(2), expected["scores"], rtol=1e-9, atol=1e-9)


def assert_study(study, expected):
    if study.dataset.name.lower().startswith("wine"):
        # Its second axis was mirrored. The app reverses that component, to draw the same picture.
        expected = expected | {"scores": np.multiply(expected["scores"], [1, -1])}
    assert_numbers(study.analysis, expected)
    assert len(study.corrections) == expected["doubts"]
    assert list(study.view.exported) == expected["exported"]


def test_a_saved_study_with_its_undo(name, tmp_path):
    home = Home(shutil.copytree(FOLDER / "home", tmp_path / "home"), 1e9, 90)
    home.take_in_earlier_studies()
    for _ in ("as it was stored", "as it is stored now"):
        tab = TabSession(Workspace(home.owners_storage))
        tab.switch({title: key for key, title in tab.work.names().items()}[name])
        assert_study(tab.study, EXPECTED[name])
        if before := EXPECTED[name].get("before"):
            tab.step(back=True)
            assert_study(tab.study, before)
            tab.step(back=False)
        tab.apply(lambda study: study.with_view(biplot=True))


def test_a_saved_analysis_in_the_app(name):
    tab = TabSession(Workspace())
    tab.upload("a.pca", (FOLDER / f"{name}.pca").read_bytes())
    assert_study(tab.study, EXPECTED[name])


def test_a_saved_analysis_its_recipe_and_its_model_alone(name, tmp_path):
    a = pc.load_analysis(FOLDER / f"{name}.pca").model
    pc.save_analysis(a, tmp_path / "again.pca")
    recipe = pc.Recipe.from_json((FOLDER / f"{name}.json").read_text())
    again = pc.load_analysis(tmp_path / "again.pca").model
    for fitted in (a, a.refit(), again, again.refit(), pc.fit(a.source, recipe)):
        assert_numbers(fitted, EXPECTED[name])
    alone = pc.load_analysis(FOLDER / f"{name}_alone.pca").model
    scores = alone.transform(a.source, 2).iloc[a.rows]
    assert_allclose(scores, EXPECTED[name]["scores"], rtol=1e-9, atol=1e-9)

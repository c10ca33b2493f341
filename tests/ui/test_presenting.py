"""Rotating, naming and reversing in the app."""

import numpy as np
import pytest

import pca_core as pc
from pca_core.exporting.saved.manifest import Saved
from pca_core.exporting.saved.writer import to_bytes
from pca_ui.charts.rows.projection import projection
from pca_ui.report import build_report
from pca_ui.state import presentation
from pca_ui.state.dormant_list import dormant_list
from tests.helpers import HOSTILE, wine
from tests.ui.driver import PAGES, App


@pytest.fixture
def app():
    return App()


def test_a_rotation_follows_the_number_kept_and_reaches_every_tab(app):
    app.go("features").segmented_control(key="rotation").set_value("oblimin").run()
    app.go("variance").number_input(key="kept").set_value(3).run()
    app.change(lambda study: presentation.naming(study, 0, HOSTILE[4]))
    app.change(lambda study: study.with_view(biplot=True, outline="mean", statistic="eigenvectors"))
    assert np.allclose(app.study.analysis.scores(), pc.rotate(wine(), 3, "oblimin").scores)
    assert projection(app.study).panels[0].x.title.startswith(f"RC1: {HOSTILE[4]} (")
    for page in PAGES:
        for label in [tab.label for tab in app.go(page).tabs]:
            app.tab.tabs[page] = label
            assert not app.go(page).error, (page, label)
    assert b"direct oblimin" in build_report(app.study)
    for _ in range(2):
        app.tab.step(back=True)
    assert (app.study.kept, app.study.recipe.rotation.components) == (2, 2)


def test_a_reversal_stays_with_its_component_when_the_axes_are_swapped(app):
    app.go("projection").checkbox(key="flip_0").check().run()
    page = app.go("projection").selectbox(key="x").set_value(1).run()
    assert (page.checkbox(key="flip_0").value, page.checkbox(key="flip_1").value) == (True, False)
    assert np.allclose(app.study.analysis.scores(2), wine().scores(2) * [-1, 1])


def test_a_name_is_dormant_where_its_component_is_gone(app):
    app.change(lambda study: presentation.naming(study, 2, "Ash"))
    app.change(lambda study: study.excluding([5]))
    assert (app.study.recipe.component_names, app.tab.notices) == (("", "", "Ash"), [])
    app.change(lambda study: study.with_choices(scaling="none"))
    assert dormant_list(app.study)[0].what == "PC3 “Ash”"
    assert app.study.recipe.component_names == ()


def test_the_tests_of_how_many_to_keep_outlast_a_rotation(app):
    app.go("variance")
    found = app.study.parallel
    app.change(lambda study: presentation.rotating(study, "varimax"))
    assert app.study.parallel is found is not None


def test_a_saved_flip_of_an_axis_becomes_a_reversal_of_its_component(app):
    saved = Saved(wine(), 2, view={"x": 2, "flip_x": True, "flip_y": False})
    app.tab.upload("old.pca", to_bytes(saved, include_data=True))
    assert np.allclose(app.study.analysis.scores(3), wine().scores(3) * [1, 1, -1])
    app.go("projection").checkbox(key="flip_2").uncheck().run()
    assert np.allclose(app.study.analysis.scores(3), wine().scores(3))

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import pca_core as pc
from pca_core.saving import Saved, to_bytes
from pca_ui.dataset import NewFile
from pca_ui.locations import SHELL, page_script
from pca_ui.store import STORE
from tests.helpers import B, correlated, csv, hostile_table, mixed

PAGES = ("data", "prepare", "variance", "projection", "variables", "outliers", "export", "method")
TABLES = {
    "mixed": mixed(),
    "hostile": hostile_table(),
    "spectra": correlated(12, 80)
    .set_axis(np.arange(900, 1060, 2), axis=1)
    .assign(tic=range(0, 24, 2)),
    "one feature": B[["b"]],
    "two rows": B[:2],
    "categories": mixed()[["site", "smoker", "group"]],
}


class App:
    def __init__(self):
        self.test = AppTest.from_file(SHELL, default_timeout=60).run()
        self.work = STORE.find(self.test.session_state["token"])

    def go(self, page):
        self.test.switch_page(str(page_script(page))).run()
        assert not self.test.exception
        assert self.test.title[0].value == page.title()
        return self.test

    def text(self):
        return " ".join(element.value for element in self.test.markdown)


@pytest.fixture
def app():
    return App()


def test_wine_is_there_at_the_start(app):
    app.go("variance")
    assert "55.41% of the variance" in app.text()
    assert "Keep 3 components" in app.text()


def test_a_choice_reaches_every_page(app):
    app.go("variance").number_input(key="target").set_value(95).run()
    app.go("prepare").segmented_control(key="scaling").set_value("minmax").run()
    expected = pc.fit(pc.load_demo("wine").frame, scaling="minmax").components_for(0.95)
    for page in PAGES:
        assert app.go(page).number_input(key="kept").value == expected


def test_a_refused_change_springs_back(app):
    app.work.load_demo("digits")
    app.work.tabs["controls"] = "Transform"
    page = app.go("prepare").segmented_control(key="transform").set_value("log").run()
    assert "log(1+x)" in page.error[0].value
    assert page.segmented_control(key="transform").value == "none"


def test_a_bad_file_leaves_the_data_loaded(app):
    app.work.upload("bad.csv", csv("a,b / 1,2 / 3,4 / 5,6,7,8 / 1,1 / 2,3"))
    assert "Line 4" in app.go("data").error[0].value
    app.go("variance")
    assert "55.41%" in app.text()


def test_a_count_falls_to_the_new_rank(app):
    app.work.keep_components(5)
    app.work.upload("three.csv", correlated(3, 8).to_csv(index=False).encode())
    assert app.go("variance").number_input(key="kept").value == 2


def test_a_model_without_data_is_restored_by_its_own_table_only(app):
    data = mixed().to_csv(index=False).encode()
    table = pc.read_table(data)
    a = pc.fit(table.frame, scaling="pareto")
    app.work.upload("a.pca", to_bytes(Saved(a, 3, table.options), include_data=False))
    app.work.tabs["opened"] = "Eigenvectors"
    assert app.go("data").dataframe[0].value.equals(a.eigenvectors)
    with pytest.raises(pc.DataError, match="not the table"):
        app.work.reunite("other.csv", mixed(seed=1).to_csv(index=False).encode())
    app.work.reunite("data.csv", data)
    assert app.go("export").number_input(key="kept").value == 3
    assert app.work.recipe == a.recipe


@pytest.mark.parametrize("name", TABLES)
def test_every_tab_of_every_page_draws(app, name):
    data = TABLES[name].to_csv(index=False).encode()
    app.work.upload("table.csv", data)
    app.work.new_file = NewFile("new.csv", data, pc.read_table(data))
    app.work.change_view(biplot=True, outline="points", row_labels=True)
    assert app.work.dataset.name == "table.csv"
    for page in PAGES:
        for label in [tab.label for tab in app.go(page).tabs]:
            keys = (page, "controls", "prepared")
            app.work.tabs.update(dict.fromkeys(keys, label))
            opened = next(tab for tab in app.go(page).tabs if tab.label == label)
            assert len(opened.children), (page, label)
            assert not app.test.error, (page, label)


def test_work_that_the_server_dropped_is_said_to_be_gone(app, monkeypatch):
    app.work.load_demo("iris")
    with monkeypatch.context() as patch:
        patch.setattr(STORE, "most_seconds", -1)
        STORE.sweep()
    assert "cleared your earlier work" in app.go("variance").warning[0].value
    assert "55.41%" in app.text()

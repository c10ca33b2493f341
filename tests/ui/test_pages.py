import numpy as np
import pytest

import pca_core as pc
from pca_core.exporting.saved.manifest import Saved
from pca_core.exporting.saved.writer import to_bytes
from pca_core.suggesting.practice.practices import PRACTICES
from pca_ui.server.store import shared_store
from pca_ui.state.sources import NewFile
from tests.helpers import B, correlated, csv, hostile_table, mixed
from tests.ui.driver import PAGES, App

TABLES = {
    "mixed": mixed(),
    "hostile": hostile_table(),
    "spectra": correlated(12, 80)
    .set_axis(np.arange(900, 1060, 2), axis=1)
    .assign(tic=range(0, 24, 2)),
    "matrix": correlated(30, 5).corr(),
    "one feature": B[["b"]],
    "two rows": B[:2],
    "in doubt": correlated(20, 4).assign(part=lambda table: table.sum(axis=1)),
    "categories": mixed()[["site", "smoker", "group"]],
}


@pytest.fixture
def app():
    return App()


def test_wine_is_there_at_the_start(app):
    app.go("variance")
    assert "55.41% of the variance" in app.text()
    assert "Keep 3 components" in app.text()


def test_a_choice_reaches_every_page(app):
    app.go("variance").number_input(key="target").set_value(95).run()
    app.go("prepare").pills(key="scaling").set_value("minmax").run()
    expected = pc.fit(pc.load_demo("wine").frame, scaling="minmax").components_for(0.95)
    for page in PAGES:
        assert app.go(page).number_input(key="kept").value == expected


def test_a_refused_change_springs_back(app):
    app.tab.load_demo("digits")
    page = app.step("transform").pills(key="transform").set_value("log").run()
    assert "log(1+x)" in page.error[0].value
    assert page.pills(key="transform").value == "none"


def test_a_bad_file_leaves_the_data_loaded(app):
    app.tab.upload("bad.csv", csv("a,b / 1,2 / 3,4 / 5,6,7,8 / 1,1 / 2,3"))
    assert "Line 4" in app.go("data").error[0].value
    app.go("variance")
    assert "55.41%" in app.text()


def test_a_count_falls_to_the_new_rank(app):
    app.change(lambda study: study.keeping(5))
    app.change(lambda study: study.excluding(range(3, 178)))
    assert app.go("variance").number_input(key="kept").value == 2


def test_a_model_without_data_is_restored_by_its_own_table_only(app):
    data = mixed().to_csv(index=False).encode()
    table = pc.read_table(data)
    a = pc.fit(table.frame, scaling="pareto")
    app.tab.upload("a.pca", to_bytes(Saved(a, 3, table.options), include_data=False))
    app.tab.tabs["opened"] = "Eigenvectors"
    assert app.go("data").dataframe[0].value.equals(a.eigenvectors)
    with pytest.raises(pc.DataError, match="not the table"):
        app.tab.reunite("other.csv", mixed(seed=1).to_csv(index=False).encode())
    app.tab.reunite("data.csv", data)
    assert app.go("export").number_input(key="kept").value == 3
    assert app.study.analysis.recipe == a.recipe


@pytest.mark.parametrize("name", TABLES)
def test_every_tab_of_every_page_draws(app, name):
    data = TABLES[name].to_csv(index=False).encode()
    app.tab.upload("table.csv", data)
    app.change(lambda study: study.scoring(NewFile("new.csv", data)))
    app.change(lambda study: study.with_view(biplot=True, outline="points", row_labels=True))
    assert app.study.dataset.name == "table.csv"
    assert app.study.recipe.matrix == (name == "matrix")
    app.open_every_tab()


def test_a_matrix_is_offered_only_the_scalings_that_it_can_have(app):
    assert "Min-max" in app.go("prepare").pills(key="scaling").options
    app.tab.upload("table.csv", TABLES["matrix"].to_csv(index=False).encode())
    offered = app.go("prepare").pills(key="scaling").options
    assert offered == ["Standardise", "Centre only", "Pareto"]


@pytest.mark.parametrize("name", PRACTICES)
def test_every_tab_draws_after_each_usual_practice(app, name):
    app.tab.load_demo(name)
    app.tab.accept(pc.usual_practice(app.study.analysis, name))
    app.open_every_tab()


def test_work_that_the_server_dropped_is_said_to_be_gone(app, monkeypatch):
    app.tab.load_demo("iris")
    app.go("data")
    with monkeypatch.context() as patch:
        patch.setattr(shared_store(), "most_seconds", -1)
        shared_store().sweep()
    assert "dropped your study `Iris`" in app.test.run().warning[0].value
    assert "55.41%" in app.text()


def test_a_new_upload_does_not_inherit_the_number_of_components(app):
    app.change(lambda study: study.keeping(10))
    app.tab.upload("six.csv", correlated(30, 6).to_csv(index=False).encode())
    assert app.go("variance").number_input(key="kept").value == 2


def test_a_keep_only_filter_stays_so_while_it_has_no_value(app):
    rule = pc.RowFilter("class", ["class_0"])
    app.change(lambda study: study.with_choices(row_filters=[rule]))
    page = app.step("row_filters").multiselect(key="row_filters_0_values").set_value([]).run()
    page.multiselect(key="row_filters_0_values").set_value(["class_2"]).run()
    assert app.study.analysis.n_rows == 48


def test_enter_in_the_pattern_only_shows_what_matches(app):
    page = app.go("prepare").text_input[0].set_value("al*").run()
    assert "It matches 2 columns" in " ".join(caption.value for caption in page.caption)
    assert app.study.analysis.n_features == 13


def test_a_file_that_no_option_can_help_gets_no_reading_controls(app):
    for data, controls in ((b"%PDF-1.7", 0), (csv("a,b / 1,2 / 3,4 / 5,6,7,8 / 1,1 / 2,3"), 1)):
        app.tab.upload("bad", data)
        assert [box.label for box in app.go("data").selectbox].count("Separator") == controls


def test_a_model_without_data_is_a_study_of_its_own_on_every_page(app):
    app.tab.upload("a.pca", to_bytes(Saved(pc.fit(B), 2), include_data=False))
    app.change(lambda study: study.scoring(NewFile("new.csv", B.to_csv(index=False).encode())))
    app.open_every_tab()
    assert "without its data" in app.go("variance").info[0].value
    app.tab.switch("wine")
    app.tab.tabs["export"] = "New rows"
    assert (list(app.go("export").error), app.study.new_file) == ([], None)
    assert "a.pca" in app.go("compare").selectbox[0].options


def test_a_result_that_can_no_longer_be_exported_is_named(app):
    app.tab.upload("a.csv", correlated(30, 3).to_csv(index=False).encode())
    app.change(lambda study: study.with_view(exported=["groups", "of a later release"]))
    said = [caption.value for caption in app.go("export").caption]
    assert any("Group differences. No column puts" in text for text in said)

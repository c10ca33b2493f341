"""The repairs, through their controls."""

import pytest

from pca_ui.panels.steps.step_list import open_step
from pca_ui.state import own_data, repairs
from pca_ui.state.dataset import Dataset
from pca_ui.state.sources import Source
from pca_ui.state.transfer_settings import reread
from tests.core.preparing.test_repairs import REPAIRS, replicates
from tests.ui.driver import App


@pytest.fixture
def app():
    app = App()
    app.tab.upload("t.csv", replicates().to_csv(index=False).encode())
    return app


def test_an_outliers_cause_is_corrected_where_it_is_found(app):
    page = app.go("outliers")
    page.text_input("outlier_cell_value").set_value("2.5")
    page.button("outlier_cell_send").click().run()
    assert app.study.frame.a[7] == 2.5
    assert app.study.dataset.frame.a[7] == 98765.5
    page.button("outlier_cell_send").click().run()
    assert len(app.study.recipe.cell_edits) == 1


def test_each_is_listed_and_a_mean_is_excluded_whole(app):
    app.change(lambda study: study.with_recipe(study.asked.replace(**REPAIRS)))
    page = app.go("prepare")
    for field in REPAIRS:
        assert not page.button(f"open_{field}").click().run().exception
    assert app.study.excluding([1]).recipe.excluded_rows == (1, 13, 25)
    table = own_data.with_results(app.study)
    assert table["rows averaged"].tolist() == [3] * 12 + [0] * 24
    assert table.PC1.notna().tolist() == [True] * 12 + [False] * 24
    for name in ("data", "projection", "outliers", "groups", "export"):
        assert not app.go(name).exception


def test_a_correction_is_dormant_without_its_column_and_returns(app):
    study = repairs.with_cell(7, "a", app.study, "2.5")
    source: Source = study.dataset.source
    options = source.options.replace(skip_lines=1)
    away = reread(study, Dataset.read(Source(source.name, source.data, options)))
    assert not away.recipe.cell_edits
    assert reread(away, Dataset.read(source)).frame.a[7] == 2.5


def test_a_column_is_derived_and_a_label_renamed_by_their_forms(app):
    for step in ("derived", "recodes"):
        open_step(app.tab, step)
        page = app.go("prepare")
        if step == "derived":
            page.multiselect("derived_columns").set_value(["a", "b"])
        else:
            page.selectbox("recodes_column").set_value("arm").run()
            page.multiselect("recodes_old").set_value(["left"])
            page.text_input("recodes_new").set_value("port")
        page.button(f"{step}_send").click().run()
    assert "ratio of a, b" in app.study.analysis.features
    assert set(app.study.frame.arm) == {"port", "right"}

import pandas as pd
import pytest

from pca_ui.report import build_report
from pca_ui.state import further
from pca_ui.state.row_search import as_shown, matching
from tests.ui.driver import App


@pytest.fixture
def app():
    return App()


def test_a_search_finds_labels_and_row_numbers(app):
    page = app.go("rows")
    assert len(page.dataframe[0].value) == 178
    for wanted, rows in {"CLASS_2": range(131, 179), "row 77": [77], "77": [77]}.items():
        page.text_input(key="rows_search").set_value(wanted).run()
        assert page.dataframe[0].value["row"].tolist() == list(rows)
    assert "No scored row" in page.text_input(key="rows_search").set_value(".*").run().info[0].value


def test_ids_are_searched_as_they_are_shown():
    ids = pd.DataFrame({"a": [1e12, None, 30.0], "b": pd.Categorical(["Émile", "a+b", None])})
    texts, numbers = ids.apply(as_shown), pd.Series([1, 2, 3])
    assert texts["b"].dtype == "str"
    for wanted, found in {"1000000000000": [1], ".0": [], "ém": [1], "+": [2], "nan": []}.items():
        assert numbers[matching(numbers, texts, wanted)].tolist() == found


def test_the_index_falls_back_when_its_component_goes(app):
    app.change(lambda study: further.asking(study.keeping(3), "rows", index=True, component=3))
    assert "PC3 rank" in app.go("rows").dataframe[0].value
    app.test.checkbox(key="report_rows").check().run()
    app.change(lambda study: study.keeping(2))
    assert "PC1 rank" in further.exported(app.study)["rows"].table()
    assert "PC1 rank" in app.go("rows").dataframe[0].value
    assert "The highest score on PC1" in build_report(app.study).decode()


def test_the_table_follows_the_clusters_in_the_report(app):
    assert "cluster" not in app.go("rows").dataframe[0].value
    app.change(lambda study: study.with_view(exported=["clusters", "rows"]))
    for count in (2, 4):
        app.change(lambda study, count=count: further.asking(study, "clusters", count=count))
        assert further.exported(app.study)["rows"].table()["cluster"].nunique() == count
    assert app.go("rows").dataframe[0].value["cluster"].nunique() == 4


def test_a_description_follows_the_chosen_component(app):
    app.tab.tabs["features"] = "Described"
    page = app.go("features").selectbox(key="ranked_component").set_value(1).run()
    assert "most clearly associated with PC2" in app.text()
    assert [len(table.value) for table in page.dataframe] == [13, 1, 3]
    assert page.dataframe[0].value["column"].iloc[0] == "color_intensity"
    assert any("only descriptive" in caption.help for caption in page.caption)
    page.checkbox(key="report_descriptions").check().run()
    assert "most clearly associated with PC2" in build_report(app.study).decode()

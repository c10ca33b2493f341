import numpy as np

from tests.helpers import mixed
from tests.ui.driver import App


def test_wine_shows_nothing_about_gaps():
    page = App().go("prepare")
    assert not [button for button in page.button if "Missing" in button.label]
    assert not [box for box in page.number_input if "missing" in box.label]
    assert "Missing values" not in [tab.label for tab in page.tabs]


def test_a_gappy_table_gets_the_picture_and_the_limits():
    table, app = mixed(), App()
    table.loc[:17, "x2"] = np.nan
    app.tab.upload("data.csv", table.to_csv(index=False).encode())
    app.tab.tabs["prepared"] = "Missing values"
    page = app.go("prepare")
    assert any("lacks 30" in caption.value for caption in page.caption)
    assert not any("Nothing was left out" in text.value for text in page.markdown)
    page = app.step("most_missing_in_column")
    assert not page.number_input(key="most_missing_in_column").set_value(29).run().exception
    assert app.study.recipe.most_missing_in_column == 0.29
    assert "x2" not in app.study.analysis.features


def test_saving_nearest_rows_without_data_says_what_is_lost():
    app = App()
    app.change(lambda study: study.with_choices(missing="knn"))
    app.tab.tabs["export"] = "Save the analysis"
    page = app.go("export").toggle(key="include_data").set_value(False).run()
    assert any("only complete rows" in caption.value for caption in page.caption)

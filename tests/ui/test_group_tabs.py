import numpy as np
import pytest

import pca_core as pc
from pca_core.preparing.added_column import AddedColumn
from pca_core.results.groups.box_plot_request import ByGroup
from pca_ui.charts import style
from pca_ui.charts.figure import Points
from pca_ui.charts.groups.box_chart import box_plots
from pca_ui.report import build_report
from pca_ui.state import further
from tests.helpers import correlated
from tests.ui.driver import App


@pytest.fixture
def app():
    return App()


def test_wine_needs_no_click_and_reaches_the_report(app):
    app.go("groups").checkbox(key="report_groups").check().run()
    assert "`class` differ (p = 0.001), and the effect is large" in app.text()
    app.tab.tabs["groups"] = "Box plots"
    app.go("groups").selectbox(key="by_group_shown").select("proline").run()
    assert "median of `proline` is highest in `class_0` (1,095)" in app.text()
    app.test.checkbox(key="report_by_group").check().run()
    report = build_report(app.study).decode()
    assert "F₂(2, 175)" in report
    assert "Box plot statistics" in report


def test_the_features_follow_the_test_of_groups_into_the_report(app):
    app.tab.tabs["groups"] = "Which features?"
    app.go("groups").checkbox(key="report_features").check().run()
    assert "13 of 13 features differ" in app.text()
    app.test.multiselect(key="groups_compared").unselect("class_1").run()
    assert "Mean: class_1" not in app.test.dataframe[0].value
    report = build_report(app.study).decode()
    assert "group means and test" in report
    assert "Benjamini and Hochberg" in report


def test_choices_that_are_gone_fall_back(app):
    app.change(lambda study: further.asking(study, "groups", column="gone"))
    app.change(lambda study: further.asking(study, "by_group", column="gone", feature="gone"))
    assert app.go("groups").selectbox(key="groups_column").value == "class"
    app.tab.tabs["groups"] = "Box plots"
    app.go("groups")
    assert "median of PC1" in app.text()
    assert "no column `gone`" in " ".join(caption.value for caption in app.test.caption)
    app.change(lambda study: study.with_view(exported=["groups", "by_group"]))
    assert set(further.exported(app.study)) == {"groups", "by_group"}
    assert app.study.view.further.groups.column == "gone"


def test_a_column_made_from_the_data_is_drawn_but_not_tested():
    analysis = pc.fit(correlated(40, 4))
    halves = AddedColumn.of("half", "clusters", "two halves", ["a", "b"], np.arange(40) // 20)
    analysis = analysis.refit(added_columns=[halves])
    for column in ("half", None):
        with pytest.raises(pc.DataError, match="made from these data"):
            pc.compare_groups(analysis, column)
    assert "no evidence of a difference" in ByGroup().run(analysis, 2).reading()[1]


def test_points_are_their_rows_in_their_groups_colours():
    table = correlated(6000, 3).assign(group=["a", "b", "c"] * 2000)
    # The first group keeps its colour, though none of it is fitted.
    analysis = pc.fit(table, row_filters=[{"column": "group", "values": ["b", "c"]}])
    figure = box_plots(ByGroup(feature="x1").run(analysis, 2))
    clouds = [mark for mark in figure.panels[0].marks if isinstance(mark, Points)]
    assert [cloud.colour for cloud in clouds] == list(style.COLOURS[1:3])
    for cloud, group in zip(clouds, "bc", strict=True):
        rows = table.iloc[cloud.row_numbers - 1]
        assert set(rows["group"]) == {group}
        np.testing.assert_array_equal(cloud.at[:, 1], rows["x1"])
    assert "Showing" not in figure.caption
    assert "Showing 5,000 of 6,000" in box_plots(ByGroup().run(pc.fit(table), 2)).caption


def test_wine_has_no_subjects_and_any_of_its_groups_can_be_unticked(app):
    page = app.go("groups").main
    assert [box.label for box in page.selectbox] == ["Groups"]
    page.multiselect(key="groups_compared").unselect("class_1").run()
    assert further.finding(app.study, "groups").comparison.rows == 59 + 48


def test_subjects_can_be_changed_and_groups_unticked(app):
    table = correlated(42, 20).assign(group=np.repeat(["QC", *"abcabc"], 6))
    table["patient"] = [f"P{row // 2}" for row in range(42)]
    app.tab.upload("a.csv", table.to_csv(index=False).encode())
    page = app.go("groups")
    assert "means of 18 subjects" in app.text()
    assert page.multiselect(key="groups_compared").value == [*"abc"]
    page.selectbox(key="subjects").select("None: rows are independent").run()
    assert app.study.recipe.independent_rows
    app.go("groups").multiselect(key="groups_compared").set_value(["QC", "a"]).run()
    found = further.finding(app.study, "groups").comparison
    assert (set(found.groups["group"]), found.unit) == ({"QC", "a"}, None)
    app.go("groups").multiselect(key="groups_compared").set_value([]).run()
    assert "Too few groups" in app.go("groups").info[0].value

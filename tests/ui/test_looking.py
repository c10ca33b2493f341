"""Looking changes nothing, and a name has one meaning."""

import json
from dataclasses import replace
from html import unescape

import numpy as np
import pytest

import pca_core as pc
from pca_core.base.notes import quoted
from pca_core.exporting.tables import result_sheets
from pca_ui import figures
from pca_ui.charts.catalogue import chart_named
from pca_ui.charts.printing.apply_style import restyled
from pca_ui.charts.rows.projection import showing_in_plane
from pca_ui.panels.retention import component_count
from pca_ui.report import build_report
from pca_ui.report.sections import Subject
from pca_ui.state import added_columns, further, retention_tests
from pca_ui.state.figure_style import ChartStyle, FigureStyle
from pca_ui.state.record import Record
from pca_ui.state.results import Results
from pca_ui.state.study import Study
from pca_ui.state.view import View
from tests.helpers import correlated
from tests.ui.driver import App

_TABS = {
    "clusters": ("groups", "Clusters"),
    "heat_map": ("groups", "Heat map"),
    "time": ("rows", "In order"),
}


def answers(**view):
    """Two columns that share their levels."""
    frame = correlated(40, 4).assign(y=["no", "yes"] * 20, loan=["no", "no", "yes", "yes"] * 10)
    analysis = pc.fit(frame, pc.Recipe(features=list(frame)[:4], label="y"))
    return Study.detached("answers", pc.Table(frame, pc.ReadOptions(), ()), analysis, View(**view))


def printed_names(study, chart="projection"):
    figure = restyled(chart_named(study, chart), ChartStyle(), figures.style_of(study).groups)
    marks = [mark for panel in figure.panels for mark in panel.marks]
    return [x for mark in marks for x in getattr(mark, "levels", [getattr(mark, "name", "")]) if x]


def with_kept_clusters(study, count):
    study = further.asking(study, "clusters", count=count)
    column = further.finding(study, "clusters").clustering.as_column(study.analysis)
    return added_columns.with_column(study, column)


def test_a_result_enters_the_report_only_when_it_is_added():
    app = App()
    app.change(lambda study: study.with_view(level=0.999))
    before = app.study.view
    for name, (page, label) in _TABS.items():
        app.tab.tabs[page] = label
        assert not app.go(page).checkbox(key=f"report_{name}").value
        assert app.study.view == before
    app.test.checkbox(key="report_time").check().run()
    app.tab.tabs["export"] = "Report and methods"
    paragraph = app.go("export").code[0].value
    assert "with 99.9% limits" in paragraph
    assert "at the 99.9% level" in paragraph
    assert "cluster" not in paragraph
    restarted = replace(app.study, results=Results(app.study.analysis))
    assert paragraph in unescape(build_report(restarted).decode())


def test_a_slow_test_is_stated_once_added_and_not_once_run(monkeypatch):
    monkeypatch.setattr(retention_tests, "is_quick", lambda analysis: False)
    study = answers(components=1)
    before = Subject.of(study).methods()
    retention_tests.parallel_analysis(study)
    assert Subject.of(study).methods() == before
    assert "Parallel analysis" not in before
    added = replace(further.exporting(study, "parallel", True), results=Results(study.analysis))
    assert "Parallel analysis" in Subject.of(added).methods()


def test_the_report_leaves_the_advice_on_variance_as_it_was(monkeypatch):
    for module in (retention_tests, component_count):
        monkeypatch.setattr(module, "is_quick", lambda analysis: False)
    app = App()
    app.change(lambda study: study.keeping(12))
    app.go("variance")
    before = app.text()
    assert "median of the quick rules" in before
    app.tab.tabs["export"] = "Report and methods"
    assert "Parallel analysis" in app.go("export").code[0].value
    app.go("variance")
    assert app.text() == before
    next(x for x in app.test.button if x.label.startswith("Run parallel")).click().run()
    assert "median of the quick rules" not in app.text()


def test_a_level_that_is_asked_for_holds_for_the_whole_report():
    study = further.requiring(answers(), {"time": {"level": 0.99}, "outliers": {}})
    assert study.outliers.level == further.in_force(study, "time").level == 0.99
    with pytest.raises(pc.DataError, match="one level"):
        further.requiring(study, {"time": {"level": 0.99}, "outliers": {"level": 0.9}})


@pytest.mark.parametrize("count", [2, 3])
def test_cluster_means_the_same_in_every_file(count):
    study = with_kept_clusters(answers(exported=["clusters", "rows"]), 2)
    study = further.asking(study, "clusters", count=count)
    found = further.exported(study)
    sheets = result_sheets(study.analysis, 2, found.values())
    tables = [sheets["clusters"].build(), sheets["rows"].build(), found["rows"].with_data()]
    for table in tables:
        assert table["cluster"].tolist() == sheets["scores"].build()["cluster"].tolist()
        assert ("cluster (2)" in table) == (count == 3)
        new = table["cluster (2)" if count == 3 else "cluster"]
        assert new.astype(int).tolist() == found["clusters"].clustering.labels.tolist()
    reading = " ".join(found["clusters"].reading())
    assert ("luster 1 (" in reading) == (count == 2)
    assert reading.count(f"{quoted('cluster (2)')} = 1 (") == (2 if count == 3 else 0)
    assert [table.shape for table in tables[:2]] == [sheets[x].shape for x in ("clusters", "rows")]


def test_a_style_stays_with_its_column():
    style = FigureStyle(groups=[{"column": "y", "name": "no", "label": "Declined"}])
    study = answers(figure_style=style)
    for chart in ("projection", "box_plots", "outliers", "heat_map", "in_order"):
        assert set(printed_names(study, chart)) >= {"Declined", "yes"}, chart
    assert printed_names(study.with_view(colour="loan")) == ["no", "yes"]
    assert printed_names(study.with_view(shape="loan")) == ["Declined", "yes", "no", "yes"]


def test_a_view_that_was_saved_by_level_alone_finds_its_columns():
    record = json.loads(App().tab.entry.record.to_json())
    record["setup"]["recipe"]["label"] = "y"
    record["view"] = {
        "figure_style": {"groups": [{"name": "no", "label": "Declined"}]},
        "hidden_shapes": {"column": "loan", "levels": ["yes"]},
        "exported": ["rows"],
        "not_exported": ["clusters"],
    }
    study = replace(answers(), view=Record.from_json(json.dumps(record)).view)
    assert (study.view.exported, study.view.hidden_levels("loan")) == (("rows",), ("yes",))
    assert printed_names(study) == ["Declined", "yes"]
    assert printed_names(study.with_view(colour="loan")) == ["no"]


def test_each_column_keeps_what_it_hides():
    study = answers()
    for column, code in (("y", 0), ("loan", 1)):
        showing = showing_in_plane(study.with_view(colour=column))
        assert not showing.hides_any
        study = replace(study, view=showing.after_click("colour", code, alone=False))
    assert printed_names(study.with_view(colour="y")) == ["yes"]
    assert showing_in_plane(study).showing_all().hidden == study.view.hidden[:1]


def test_a_reset_is_of_one_chart_and_can_be_taken_back():
    app = App()
    style = FigureStyle(groups=[{"column": "class", "name": "class_0", "label": "Barolo"}])
    style = style.with_chart("scree", title="B").with_chart("projection", title="A")
    app.change(lambda study: study.with_view(figure_style=style))
    app.tab.tabs["export"] = "Figure"
    app.go("export")

    def press(label):
        next(x for x in app.test.button if x.label == label).click().run()
        return app.study.view.figure_style

    assert press("Reset the style") == style.with_chart("projection", title="")
    assert press("Bring back the style") == style
    assert press("Reset these groups") == style.replace(groups=())
    assert press("Bring back these groups") == style


@pytest.mark.parametrize("column", ["cluster", "selection"])
def test_an_added_column_filters_on_prepare(column):
    app = App()
    app.change(lambda study: with_kept_clusters(study, 2))
    app.change(lambda study: added_columns.with_named_selection(study, "1", np.arange(50)))
    wanted = int((app.study.frame[column] != "1").sum())
    page = app.step("row_filters").selectbox(key="row_filters_by").select(column).run()
    page.multiselect(key="row_filters_0_values").select("1").run()
    assert not page.exception
    assert app.study.analysis.n_rows == wanted

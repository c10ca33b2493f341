import io
import json
from dataclasses import replace

import pandas as pd
import pytest

import pca_core as pc
from pca_core.exporting.saved.writer import to_bytes
from pca_ui.charts import style
from pca_ui.charts.figure import Arrow
from pca_ui.charts.plotly_figure import draw
from pca_ui.charts.rows.projection import circle
from pca_ui.charts.variables.feature_colours import feature_colours
from pca_ui.server.home import Home
from pca_ui.state import feature_information
from pca_ui.state.record import Record
from pca_ui.state.saved_analysis import to_saved
from pca_ui.state.sources import FeatureSheet, Source
from pca_ui.state.tab_session import TabSession
from pca_ui.state.workspace import Workspace
from tests.helpers import mixed
from tests.ui.driver import App
from tests.ui.test_tab_session import choose, dormant, file_of, join, loaded, reread

# In another order than the data's columns.
PEAKS = pd.DataFrame(
    {
        "Name": ["x4", "x3", "x2", "x1", "x0"],
        "Label": ["Urea", "Serine", "Lysine", "Glucose", "Alanine"],
        "family": ["other", "amino", "amino", "sugar", "amino"],
        "rsd": [10.5, 35.5, None, 20.5, 15.5],
    }
)
NAMES = ["Alanine", "Glucose", "Lysine", "Serine", "Urea"]
FILTER = pc.RowFilter("family", ["sugar"], keep=False)
FILTERED = ["Alanine", "Lysine", "Serine", "Urea"]


def workbook(**sheets):
    with pd.ExcelWriter(file := io.BytesIO()) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    return file.getvalue()


BOOK = workbook(Data=mixed(), Peak=PEAKS)


def described(tab=None):
    tab = tab or loaded(BOOK)
    tab.join_features(feature_information.likely_sheet(tab.study.dataset))
    choose(tab, feature_filters=[FILTER])
    return tab


def assert_intact(tab):
    """Also after a fit from the table alone, which a stored result could hide."""
    study = tab.study
    assert study.analysis.features == FILTERED == pc.fit(study.dataset.frame, study.recipe).features
    assert study.dataset.feature_sheet


def test_joining_takes_the_obvious_names_and_is_one_step_of_undo():
    tab = loaded(BOOK)
    tab.join_features(feature_information.likely_sheet(tab.study.dataset))
    assert tab.study.analysis.features == NAMES
    assert str(tab.entry.undoing) == "Feature information: from none to “Peak” by “Name”"
    tab.step(back=True)
    assert tab.study.analysis.feature_information is None
    tab.step(back=False)
    assert tab.study.analysis.features == NAMES


@pytest.mark.parametrize(
    ("heading", "cells", "taken"),
    [("GeneSymbol", NAMES, True), ("class name", ["a"] * 5, False), ("filename", NAMES, False)],
)
def test_only_a_column_of_names_is_taken_unasked(heading, cells, taken):
    tab = loaded(mixed())
    data = file_of(pd.DataFrame({"peak": PEAKS["Name"], heading: cells}))
    tab.join_features(FeatureSheet.of(Source("peaks.csv", data)))
    assert tab.study.recipe.feature_names == (heading if taken else None)


def test_a_sheet_about_something_else_is_not_offered_and_is_passed_over():
    notes = pd.DataFrame({"topic": ["x0", "date"], "value": [1, 2]})
    dataset = loaded(workbook(Data=mixed(), Notes=notes)).study.dataset
    assert feature_information.likely_sheet(dataset) is None
    assert feature_information.sheet_in(Source("book", BOOK), dataset.unjoined).sheet == "Peak"


def test_removing_it_makes_the_choices_that_read_it_dormant():
    tab = described()
    tab.apply(lambda study: study.with_view(feature_colour="family"))
    tab.join_features(None)
    assert (tab.study.recipe.feature_names, tab.study.recipe.feature_filters) == (None, ())
    assert tab.study.analysis.features == [f"x{i}" for i in range(5)]
    assert "“family”" in dormant(tab)["Feature filter"]
    assert feature_colours(tab.study) is None
    tab.step(back=True)
    assert_intact(tab)


def test_it_survives_other_reading_options_and_sample_information():
    tab = described()
    for change in (
        lambda: reread(tab, footer_rows=2),
        lambda: join(tab),
        lambda: tab.join(None),
    ):
        change()
        assert_intact(tab)


def test_it_survives_a_restart_and_older_studies_still_open(tmp_path):
    storage = Home(tmp_path, 1e9, 30).visitors_storage("token")
    tab = TabSession(Workspace(storage))
    tab.upload("book", file_of(mixed()))
    stored = json.loads(tab.entry.record.model_dump_json())
    del stored["setup"]["origin"]["feature_sheet"]
    assert Record.from_json(json.dumps(stored)) == tab.entry.record
    tab.join_features(
        feature_information.sheet_in(Source("peaks", BOOK), tab.study.dataset.unjoined)
    )
    choose(tab, feature_filters=[FILTER])
    assert_intact(TabSession(Workspace(storage), tab.study_id))


def test_a_later_copy_of_the_workbook_takes_the_choices_with_its_own_sheet():
    tab = described()
    earlier = tab.study_id
    tab.upload("later", workbook(Data=mixed(seed=1), Peak=PEAKS.replace("Urea", "Carbamide")))
    tab.take_choices(earlier)
    assert tab.study.analysis.features == [*FILTERED[:3], "Carbamide"]
    tab.upload("plain", file_of(mixed(seed=2)))
    tab.take_choices(earlier)
    assert_intact(tab)


@pytest.mark.parametrize("kept", ["file", "table", "model"])
def test_a_saved_analysis_keeps_it_and_can_still_lose_it(kept):
    saved = to_saved(described().study)
    saved = replace(saved, original=None, features=None) if kept == "table" else saved
    tab = TabSession(Workspace())
    tab.upload("saved.pca", to_bytes(saved, include_data=kept != "model"))
    if kept == "model":
        tab.reunite("book", BOOK)
    assert_intact(tab)
    pd.testing.assert_frame_equal(
        tab.study.analysis.refit(scaling="none").feature_information,
        saved.model.feature_information,
    )
    tab.join_features(None)
    assert tab.study.analysis.feature_information is None
    assert not any("feature information" in note for note in tab.study.dataset.table.notes)
    tab.step(back=True)
    assert_intact(tab)


def test_a_text_that_spells_a_gap_outlives_saving_and_a_restart(tmp_path):
    def table(frame):
        return pc.Table(frame, pc.ReadOptions(), ())

    frame = mixed().rename(columns={"x0": "NA"})
    about = PEAKS.replace({"x0": "NA", "Urea": "NA", "sugar": "null", "other": None})
    analysis = pc.fit(pc.join_features(table(frame), table(about)).frame, feature_names="Label")
    pc.save_analysis(analysis, tmp_path / "saved.pca")
    storage = Home(tmp_path / "home", 1e9, 30).visitors_storage("token")
    tab = TabSession(Workspace(storage))
    tab.upload("saved.pca", (tmp_path / "saved.pca").read_bytes())
    for study in (tab.study, TabSession(Workspace(storage), tab.study_id).study):
        again = pc.fit(study.dataset.frame, study.recipe)
        assert again.features == [*NAMES[:4], "NA"]
        pd.testing.assert_frame_equal(again.feature_information, analysis.feature_information)


def test_features_are_coloured_by_their_own_group_or_number():
    tab = loaded(BOOK)
    tab.join_features(feature_information.likely_sheet(tab.study.dataset))

    def arrows(column):
        figure = circle(tab.study.with_view(feature_colour=column))
        marks = figure.panels[0].marks
        return {m.label: m.colour for m in marks if isinstance(m, Arrow)}, draw(figure).data

    colours, traces = arrows("family")
    legend = {trace.name: trace.marker.color for trace in traces if trace.showlegend}
    assert colours == {row.Label: legend[row.family] for row in PEAKS.itertuples()}
    colours, traces = arrows("rsd")
    ends = style.SEQUENTIAL[0][1], style.SEQUENTIAL[-1][1]
    assert (colours["Urea"], colours["Serine"], colours["Lysine"]) == (*ends, style.INK)
    assert [(t.marker.cmin, t.marker.cmax) for t in traces if t.marker.showscale] == [(10.5, 35.5)]


def test_the_pages_offer_it_and_show_it_only_where_there_is_some():
    app = App()
    app.tab.tabs.update(features="Ranked")
    assert "Colour features by" not in [box.label for box in app.go("features").selectbox]
    app.tab.upload("book", BOOK)
    app.tab.tabs.update(features="Ranked", data="More information")
    (offer,) = (b for b in app.go("data").button if b.label == "Join the feature information")
    assert offer.click().run().selectbox(key="feature_names").value == "Label"
    assert not app.go("features").selectbox(key="feature_colour").select("rsd").run().exception
    app.tab.tabs.update(features="Table")
    assert app.go("features").dataframe[0].value.loc["Serine", "rsd"] == 35.5

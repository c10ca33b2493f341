import io
import json
from dataclasses import replace

import pandas as pd
import pytest

import pca_core as pc
from pca_core.exporting.saved.writing import to_bytes
from pca_ui.charts import style
from pca_ui.charts.drawing import draw
from pca_ui.charts.feature_colours import feature_colours
from pca_ui.charts.figure import Arrow
from pca_ui.charts.projection import circle
from pca_ui.server.home import Home
from pca_ui.state import describing
from pca_ui.state.dataset import FeatureSheet, Source
from pca_ui.state.desk import Desk
from pca_ui.state.reopening import to_saved
from pca_ui.state.setup import Record
from pca_ui.state.workspace import Workspace
from tests.helpers import mixed
from tests.ui.driver import App
from tests.ui.test_desk import choose, file_of, join, loaded, reread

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


def described(desk=None):
    desk = desk or loaded(BOOK)
    desk.join_features(describing.likely_sheet(desk.study.dataset))
    choose(desk, feature_filters=[FILTER])
    return desk


def assert_intact(desk):
    """Also after a fit from the table alone, which a stored result could hide."""
    study = desk.study
    assert study.analysis.features == FILTERED == pc.fit(study.dataset.frame, study.recipe).features
    assert study.dataset.feature_sheet


def test_joining_takes_the_obvious_names_and_is_one_step_of_undo():
    desk = loaded(BOOK)
    desk.join_features(describing.likely_sheet(desk.study.dataset))
    assert desk.study.analysis.features == NAMES
    assert str(desk.entry.undoing) == "Feature information: from none to “Peak” by “Name”"
    desk.step(back=True)
    assert desk.study.analysis.feature_information is None
    desk.step(back=False)
    assert desk.study.analysis.features == NAMES


@pytest.mark.parametrize(
    ("heading", "cells", "taken"),
    [("GeneSymbol", NAMES, True), ("class name", ["a"] * 5, False), ("filename", NAMES, False)],
)
def test_only_a_column_of_names_is_taken_unasked(heading, cells, taken):
    desk = loaded(mixed())
    data = file_of(pd.DataFrame({"peak": PEAKS["Name"], heading: cells}))
    desk.join_features(FeatureSheet.of(Source("peaks.csv", data)))
    assert desk.study.recipe.feature_names == (heading if taken else None)


def test_a_sheet_about_something_else_is_not_offered_and_is_passed_over():
    notes = pd.DataFrame({"topic": ["x0", "date"], "value": [1, 2]})
    dataset = loaded(workbook(Data=mixed(), Notes=notes)).study.dataset
    assert describing.likely_sheet(dataset) is None
    assert describing.sheet_in(Source("book", BOOK), dataset.unjoined).sheet == "Peak"


def test_removing_it_clears_the_choices_that_read_it_and_says_so():
    desk = described()
    desk.apply(lambda study: study.with_view(feature_colour="family"))
    desk.join_features(None)
    assert (desk.study.recipe.feature_names, desk.study.recipe.feature_filters) == (None, ())
    assert desk.study.analysis.features == [f"x{i}" for i in range(5)]
    assert "filter on “family”" in desk.notices[-1]
    assert feature_colours(desk.study) is None
    desk.step(back=True)
    assert_intact(desk)


def test_it_survives_other_reading_options_and_sample_information():
    desk = described()
    for change in (
        lambda: reread(desk, footer_rows=2),
        lambda: join(desk),
        lambda: desk.join(None),
    ):
        change()
        assert_intact(desk)


def test_it_survives_a_restart_and_older_studies_still_open(tmp_path):
    shelf = Home(tmp_path, 1e9, 30).visitors_storage("token")
    desk = Desk(Workspace(shelf))
    desk.upload("book", file_of(mixed()))
    stored = json.loads(desk.entry.record.model_dump_json())
    del stored["setup"]["origin"]["feature_sheet"]
    assert Record.from_json(json.dumps(stored)) == desk.entry.record
    desk.join_features(describing.sheet_in(Source("peaks", BOOK), desk.study.dataset.unjoined))
    choose(desk, feature_filters=[FILTER])
    assert_intact(Desk(Workspace(shelf), desk.study_id))


def test_a_later_copy_of_the_workbook_takes_the_choices_with_its_own_sheet():
    desk = described()
    earlier = desk.study_id
    desk.upload("later", workbook(Data=mixed(seed=1), Peak=PEAKS.replace("Urea", "Carbamide")))
    desk.take_choices(earlier)
    assert desk.study.analysis.features == [*FILTERED[:3], "Carbamide"]
    desk.upload("plain", file_of(mixed(seed=2)))
    desk.take_choices(earlier)
    assert_intact(desk)


@pytest.mark.parametrize("kept", ["file", "table", "model"])
def test_a_saved_analysis_keeps_it_and_can_still_lose_it(kept):
    saved = to_saved(described().study)
    saved = replace(saved, original=None, features=None) if kept == "table" else saved
    desk = Desk(Workspace())
    desk.upload("saved.pca", to_bytes(saved, include_data=kept != "model"))
    if kept == "model":
        desk.reunite("book", BOOK)
    assert_intact(desk)
    pd.testing.assert_frame_equal(
        desk.study.analysis.refit(scaling="none").feature_information,
        saved.model.feature_information,
    )
    desk.join_features(None)
    assert desk.study.analysis.feature_information is None
    assert not any("feature information" in note for note in desk.study.dataset.table.notes)
    desk.step(back=True)
    assert_intact(desk)


def test_a_text_that_spells_a_gap_outlives_saving_and_a_restart(tmp_path):
    def table(frame):
        return pc.Table(frame, pc.ReadOptions(), ())

    frame = mixed().rename(columns={"x0": "NA"})
    about = PEAKS.replace({"x0": "NA", "Urea": "NA", "sugar": "null", "other": None})
    analysis = pc.fit(pc.join_features(table(frame), table(about)).frame, feature_names="Label")
    pc.save_analysis(analysis, tmp_path / "saved.pca")
    shelf = Home(tmp_path / "home", 1e9, 30).visitors_storage("token")
    desk = Desk(Workspace(shelf))
    desk.upload("saved.pca", (tmp_path / "saved.pca").read_bytes())
    for study in (desk.study, Desk(Workspace(shelf), desk.study_id).study):
        again = pc.fit(study.dataset.frame, study.recipe)
        assert again.features == [*NAMES[:4], "NA"]
        pd.testing.assert_frame_equal(again.feature_information, analysis.feature_information)


def test_features_are_coloured_by_their_own_group_or_number():
    desk = loaded(BOOK)
    desk.join_features(describing.likely_sheet(desk.study.dataset))

    def arrows(column):
        figure = circle(desk.study.with_view(feature_colour=column))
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
    app.desk.tabs.update(variables="Ranked", data="More information")
    assert "Colour features by" not in [box.label for box in app.go("variables").selectbox]
    app.desk.upload("book", BOOK)
    (offer,) = (b for b in app.go("data").button if b.label == "Join the feature information")
    assert offer.click().run().selectbox(key="feature_names").value == "Label"
    assert not app.go("variables").selectbox(key="feature_colour").select("rsd").run().exception
    app.desk.tabs.update(variables="Table")
    assert app.go("variables").dataframe[0].value.loc["Serine", "rsd"] == 35.5

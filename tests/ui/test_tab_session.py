import io
import zipfile
from dataclasses import replace

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.exporting.saved.writer import to_bytes
from pca_ui.state.dormant_list import dormant_list
from pca_ui.state.saved_analysis import to_saved
from pca_ui.state.sources import SampleSheet, Source
from pca_ui.state.tab_session import TabSession
from pca_ui.state.workspace import Workspace
from tests.helpers import FIXTURES, correlated, mixed

SHEET = pd.DataFrame({"id": [f"s{i}" for i in range(60)], "batch": ["one", "two", "three"] * 20})


def file_of(frame):
    return frame if isinstance(frame, bytes) else frame.to_csv(index=False).encode()


def loaded(data):
    tab = TabSession(Workspace())
    tab.upload("table", file_of(data))
    return tab


def reread(tab, **options):
    source = tab.study.dataset.source
    tab.load_file(replace(source, options=source.options.replace(**options)), is_reread=True)
    assert tab.entry.pending is None


def dormant(tab):
    return {one.title: one.what for one in dormant_list(tab.study)}


def choose(tab, **choices):
    tab.apply(lambda study: study.with_choices(**choices))


def join(tab):
    tab.join(SampleSheet.of(Source("sheet.csv", file_of(SHEET))))


def test_an_upload_or_a_demo_starts_a_new_study_and_harms_none():
    tab = loaded(mixed())
    choose(tab, scaling="pareto")
    first = tab.study_id
    tab.upload("table", file_of(mixed()))
    tab.load_demo("iris")
    tab.duplicate()
    tab.rename("  Flowers ")
    assert list(tab.work.names().values()) == ["Wine", "table", "table (2)", "Iris", "Flowers"]
    tab.delete()
    assert tab.entry.record.name == "Iris"
    tab.switch(first)
    assert tab.study.recipe.scaling == "pareto"


def test_a_change_gives_a_new_study_and_leaves_the_old_one_whole():
    before = TabSession(Workspace()).study
    flagged = before.outliers
    after = before.with_choices(scaling="none").keeping(1)
    assert (before.recipe.scaling, before.kept, before.outliers) == ("standard", 2, flagged)
    assert after.outliers is not flagged
    assert before.with_view(biplot=True).outliers is flagged


def test_undo_and_redo_cover_reading_recipe_and_rows_and_name_the_change():
    tab = loaded(mixed())
    changes = {
        "Scaling: from Standardise to Pareto": lambda: choose(tab, scaling="pareto"),
        "Transform and 1 more: from None and Pareto to Square root and Standardise": lambda: choose(
            tab, transform="sqrt", scaling="standard"
        ),
        "Excluded rows: from none to row 5": lambda: tab.apply(lambda s: s.excluding([4])),
        "Footer rows: from 0 to 3": lambda: reread(tab, footer_rows=3),
        "Sample information: from none to “sheet.csv” by “id”": lambda: join(tab),
        "Label: from “group” to “x0”": lambda: tab.apply(lambda s: s.with_roles(label="x0")),
    }
    states = [(tab.study.setup, tab.study.analysis.scores())]
    for name, change in changes.items():
        change()
        assert str(tab.entry.undoing) == name
        states.append((tab.study.setup, tab.study.analysis.scores()))
    tab.apply(lambda study: study.keeping(3))
    for back, expected in ((True, states[-2::-1] + states[:1]), (False, states[1:] + states[-1:])):
        for setup, scores in expected:
            tab.step(back=back)
            assert (tab.study.setup, tab.study.kept) == (setup, 3)
            assert_allclose(tab.study.analysis.scores(), scores)
    tab.step(back=True)
    choose(tab, scaling="none")
    assert tab.entry.redoing is None


def test_accepting_and_dismissing_a_correction_can_be_undone():
    tab = loaded((FIXTURES / "tables/acuerdo.csv").read_bytes())
    (correction,) = tab.study.corrections
    for settle in (tab.accept, tab.dismiss):
        settle(correction)
        assert tab.study.corrections == ()
        tab.step(back=True)
        assert tab.study.corrections == (correction,)


def two_sheets():
    out = io.BytesIO()
    with pd.ExcelWriter(out) as writer:
        mixed().to_excel(writer, sheet_name="2023", index=False)
        correlated(40, 8, seed=1).to_excel(writer, sheet_name="2024", index=False)
    return out.getvalue()


def test_what_belongs_to_one_sheet_is_dormant_on_another():
    tab = loaded(two_sheets())
    join(tab)
    tab.apply(lambda study: study.excluding([4]))
    reread(tab, sheet="2024")
    assert tab.study.analysis.prepared().shape == (40, 8)
    assert dormant(tab) == {"Sample information": "“sheet.csv”", "Excluded rows": "row 5"}
    reread(tab, sheet="2023")
    assert ("batch" in tab.study.frame, tab.study.analysis.n_rows, dormant(tab)) == (True, 59, {})


@pytest.mark.parametrize(("option", "left"), [({"footer_rows": 1}, (4,)), ({"header_rows": 2}, ())])
def test_exclusions_last_while_they_name_the_same_rows(option, left):
    tab = loaded(correlated(12, 3))
    tab.apply(lambda study: study.excluding([4]))
    reread(tab, **option)
    assert (tab.study.recipe.excluded_rows, bool(dormant(tab))) == (left, not left)


@pytest.mark.parametrize(
    ("away", "back"),
    [({"header_rows": 0}, {"header_rows": 1}), ({"encoding": "cp1251"}, {"encoding": "utf-8"})],
)
def test_choices_that_a_rereading_costs_are_named_and_come_back_with_it(away, back):
    tab = loaded(mixed().rename(columns={"site": "Stätte"}))
    choose(tab, label="Stätte", row_filters=[pc.RowFilter("Stätte", ["north."], keep=False)])
    recipe = tab.study.recipe
    reread(tab, **away)
    assert dormant(tab).keys() == {"Row filter", "Label"}
    reread(tab, **back)
    assert tab.study.recipe == recipe


def test_removing_the_sample_information_names_what_went_with_it():
    tab = loaded(mixed())
    join(tab)
    choose(tab, label="batch", row_filters=[pc.RowFilter("batch", ["one"])])
    tab.join(None)
    assert dormant(tab) == {"Label": "“batch”", "Row filter": "only “one” in “batch”"}
    join(tab)
    assert (tab.study.recipe.label, tab.study.analysis.n_rows) == ("batch", 20)


def test_untouched_features_are_suggested_again_and_chosen_ones_stay():
    tab = loaded(correlated(12, 4).assign(x3=[1, 2, 5, *[-200] * 9]))
    choose(tab, scaling="none")
    reread(tab, missing_codes=["-200"])
    assert (tab.study.recipe.features, tab.study.recipe.scaling) == (("x0", "x1", "x2"), "none")
    choose(tab, features=["x0", "x2"])
    reread(tab, missing_codes=[])
    assert tab.study.recipe.features == ("x0", "x2")


def test_a_feature_comes_back_from_being_the_label_or_text():
    tab, chosen = loaded(mixed()), ("x0", "x1", "x3")
    choose(tab, features=chosen)
    for label, features in (("x1", ("x0", "x3")), ("x4", chosen), ("group", chosen)):
        tab.apply(lambda study, label=label: study.with_roles(label=label))
        assert tab.study.recipe.features == features
    reread(tab, text_columns=["x0"])
    choose(tab, scaling="none")
    assert tab.study.recipe.features == ("x1", "x3")
    reread(tab, text_columns=[])
    assert tab.study.recipe.features == chosen


@pytest.mark.parametrize("with_ids", [True, False])
def test_next_months_file_takes_the_choices_and_lists_the_dormant_ones(with_ids):
    frame = mixed() if with_ids else mixed().drop(columns="id")
    tab = loaded(frame)
    reread(tab, missing_codes=["-1"])
    features, rule = ["x0", "x2", "x3", "x4"], pc.RowFilter("smoker", ["no"])
    choose(tab, features=features, transform="log", excluded_rows=[0, 9], row_filters=[rule])
    earlier = tab.study_id
    tab.upload("later", file_of(frame[:4:-1].drop(columns=["x4", "smoker"])))
    assert tab.work.forerunner(tab.entry) == earlier
    tab.take_choices(earlier)
    recipe = tab.study.recipe
    assert (recipe.features, recipe.transform) == (("x0", "x2", "x3"), "log")
    assert (recipe.excluded_rows, tab.study.dataset.table.options.missing_codes) == (
        (50,),
        ("-1",),
    )
    waiting = {"Row filter": "only “no” in “smoker”", "Excluded rows": "row 1", "Features": "“x4”"}
    assert dormant(tab) == waiting
    assert tab.work.forerunner(tab.entry) is None


def test_a_saved_analysis_keeps_a_plain_file_so_that_it_can_be_read_again():
    tab = loaded(mixed())
    tab.upload("a.pca", to_bytes(to_saved(tab.study), include_data=True))
    reread(tab, footer_rows=3)
    assert tab.study.analysis.n_rows == 57


def zipped(**members):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


def texts_in(data):
    """All the bytes, also those in archives within archives, and the cells of Parquet."""
    if data.startswith(b"PAR1"):
        return pd.read_parquet(io.BytesIO(data)).to_csv().encode()
    if not data.startswith(b"PK"):
        return data
    archive = zipfile.ZipFile(io.BytesIO(data))
    return b"".join(texts_in(archive.read(name)) for name in archive.namelist())


@pytest.mark.parametrize("where", ["hidden sheet", "archive", "sample information"])
def test_a_saved_analysis_holds_only_what_was_analysed_or_joined(where):
    secret = pd.DataFrame({"id": ["nobody"], "batch": ["confidential"]})
    with pd.ExcelWriter(book := io.BytesIO(), "openpyxl") as writer:
        mixed().to_excel(writer, sheet_name="data", index=False)
        secret.to_excel(writer, sheet_name="names", index=False)
        writer.sheets["names"].sheet_state = "hidden"
    archive = zipped(**{"data.csv": file_of(mixed()), "README": file_of(secret)})
    tab = loaded({"hidden sheet": book.getvalue(), "archive": archive}.get(where, mixed()))
    if where == "sample information":
        tab.join(SampleSheet.of(Source("sheet.csv", file_of(pd.concat([SHEET, secret])))))
    before, saved = tab.study, to_bytes(to_saved(tab.study), include_data=True)
    assert b"confidential" not in texts_in(saved)
    assert b"nobody" not in texts_in(saved)
    tab.upload("a.pca", saved)
    assert list(tab.study.frame) == list(before.frame)
    assert_allclose(tab.study.analysis.scores(), before.analysis.scores())


def test_an_older_saved_analysis_has_undo_too():
    tab = loaded((FIXTURES / "release_1/mixed.pca").read_bytes())
    scores = tab.study.analysis.scores()
    join(tab)
    tab.step(back=True)
    assert_allclose(tab.study.analysis.scores(), scores)


def test_a_model_that_filtered_on_a_joined_column_asks_for_the_sample_information():
    tab = loaded(mixed())
    join(tab)
    choose(tab, row_filters=[pc.RowFilter("batch", ["one", "two"])])
    expected, file = (
        tab.study.analysis.scores(),
        to_bytes(to_saved(tab.study), include_data=False),
    )
    assert b"original" not in file
    tab.upload("a.pca", file)
    tab.reunite("table", file_of(mixed()))
    assert tab.entry.pending.lacking == ("batch",)
    tab.reunite("sheet.csv", file_of(SHEET))
    assert (len(tab.work.entries), tab.entry.pending) == (4, None)
    assert_allclose(tab.study.analysis.scores(), expected)

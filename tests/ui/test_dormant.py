"""One choice never destroys another."""

import io

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import pca_core as pc
from pca_core.exporting.saved.writer import to_bytes
from pca_core.preparing.repairs import Recode
from pca_core.reading.options import Pivot
from pca_ui.panels.steps.cell_steps import MONTHS, _set_months
from pca_ui.state import presentation, repairs
from pca_ui.state.saved_analysis import to_saved
from tests.helpers import FIXTURES, correlated, mixed
from tests.ui.driver import App
from tests.ui.test_changing_ones_mind import BOOK, reading
from tests.ui.test_tab_session import choose, dormant, file_of, loaded, reread


def five_factors():
    rng = np.random.default_rng(1)
    factors = rng.normal(size=(400, 5)) + 0.4 * rng.normal(size=(400, 1))
    frame = pd.DataFrame(factors.repeat([8, 7, 6, 5, 4], axis=1)).add_prefix("q")
    return (frame + rng.normal(size=frame.shape)).round(3)


@pytest.mark.parametrize(
    ("away", "back"),
    [
        (lambda s: s.keeping(2), lambda s: s.keeping(5)),
        (lambda s: presentation.rotating(s, None), lambda s: presentation.rotating(s, "oblimin")),
        (lambda s: s.excluding(range(388)), lambda s: s.with_choices(excluded_rows=())),
    ],
)
def test_a_name_and_a_reversal_wait_for_their_component(away, back):
    tab = loaded(five_factors())
    tab.apply(
        lambda s: presentation.normalising(presentation.rotating(s.keeping(5), "oblimin"), False)
    )
    tab.apply(lambda s: presentation.reversing(presentation.naming(s, 3, "Calm"), 3, True))
    scores = tab.study.analysis.scores(5)
    tab.apply(away)
    assert dormant(tab) == {"Component name": "RC4 “Calm”"}
    assert tab.study.recipe.component_names == ()
    tab.upload("a.pca", to_bytes(to_saved(tab.study), include_data=True))
    tab.apply(back)
    assert_frame_equal(tab.study.analysis.scores(5), scores)


def test_a_sheet_keeps_its_footer_label_and_filter():
    tab = loaded(BOOK)
    reading("footer_rows").set(tab, 2)
    choose(tab, label="site", row_filters=[pc.RowFilter("smoker", ["no"])])
    before = tab.study
    reading("sheet").set(tab, "second")
    assert (tab.study.analysis.n_rows, tab.study.recipe.label) == (24, "group")
    assert dormant(tab).keys() == {"Footer rows", "Label", "Row filter"}
    choose(tab, scaling="none")
    reading("sheet").set(tab, "first")
    assert (tab.study.recipe, dormant(tab)) == (before.recipe.replace(scaling="none"), {})
    assert tab.study.analysis.n_rows == before.analysis.n_rows


def test_taken_choices_stay_when_the_cells_are_read_in_another_way():
    tab = loaded(BOOK)
    choose(tab, label="site", row_filters=[pc.RowFilter("smoker", ["no"])])
    earlier, recipe = tab.study_id, tab.study.recipe
    tab.upload("again.xlsx", BOOK)
    tab.take_choices(earlier)
    for value in ("missing", "half"):
        reread(tab, below_limit=value)
        assert tab.study.recipe == recipe


def test_another_summary_of_repeats_keeps_the_steps():
    wide = correlated(12, 4).assign(sample=[f"s{i}" for i in range(12)]).melt("sample")
    tab = loaded(pd.concat([wide, wide.assign(value=wide["value"] + 1)]))
    pivot = Pivot(samples=["sample"], variable="variable", value="value")
    reread(tab, pivot=pivot)
    choose(tab, transform="sqrt", excluded_rows=[3])
    recipe = tab.study.recipe
    reread(tab, pivot=pivot.replace(repeats="median"))
    assert tab.study.recipe == recipe


def test_a_pivot_that_is_turned_off_and_on_again_is_as_it_was():
    wide = correlated(12, 4).assign(sample=[f"s{i}" for i in range(12)]).melt("sample")
    long = pd.concat([wide.assign(value=wide["value"] + shift) for shift in (0, 1, 5)])
    app = App()
    app.tab.upload(
        "long.csv", long.assign(run=np.arange(len(long)) % 7).to_csv(index=False).encode()
    )
    pivot = Pivot(samples=["sample"], variable="variable", value="value", repeats="median")
    reread(app.tab, pivot=pivot)
    before = app.study.analysis.scores()
    app.tab.tabs["data"] = "Reading options"
    for is_long in (False, True):
        assert not app.go("data").toggle(key="read_long").set_value(is_long).run().exception
        assert app.study.dataset.table.options.pivot == (pivot if is_long else None)
    assert_frame_equal(app.study.analysis.scores(), before)


def test_a_zero_under_a_taken_logarithm_is_a_question_and_a_new_column_is_named():
    tab = loaded(frame := mixed())
    choose(tab, transform="log", label="site", features=["x0", "x2", "x3"])
    earlier = tab.study_id
    frame.loc[5, "x0"] = 0
    tab.upload("later", file_of(frame.assign(extra=frame["x2"] ** 2)))
    tab.take_choices(earlier)
    assert "“x0”" in tab.study.results.problem
    assert "not analysed: “extra”" in tab.notices[-1]
    tab.apply(lambda study: study.remedied(study.results.remedies[0]))
    recipe = tab.study.analysis.recipe
    assert (recipe.transform[:3], recipe.label, len(recipe.features)) == ("log", "site", 3)


def test_a_step_that_another_table_refuses_is_dormant_and_the_others_stay():
    tab = loaded(BOOK)
    choose(tab, row_filters=[pc.RowFilter("group", ["ill"])], transform="sqrt")
    recipe = tab.study.recipe
    reading("sheet").set(tab, "second")
    assert (dormant(tab).keys(), tab.study.recipe.transform) == ({"Row filter"}, "sqrt")
    reading("sheet").set(tab, "first")
    assert tab.study.recipe == recipe


@pytest.mark.parametrize("features", [None, ("x0", "x2"), ("x0", "x2", "month")])
def test_removing_the_months_step_gives_the_features_as_they_were(features):
    tab = loaded(BOOK)
    if features:
        choose(tab, features=features)
    before = tab.study.analysis.encoder.names
    tab.apply(lambda study: _set_months(study, ["month"]))
    assert "month" in tab.study.analysis.encoder.names
    tab.apply(MONTHS.removed)
    assert tab.study.analysis.encoder.names == before


def test_clearing_the_target_keeps_its_number_of_components():
    study = loaded(five_factors()).study.aiming_at(0.95)
    assert study.aiming_at(None).kept == study.kept > 10


def test_only_the_user_removes_a_dormant_choice_and_undo_brings_it_back():
    app = App()
    app.tab.upload("book.xlsx", BOOK)
    app.change(lambda study: study.with_roles(label="site"))
    reading("sheet").set(app.tab, "second")
    for page in ("data", "variance"):
        assert any("The table has no" in x.value for x in app.go(page).sidebar.markdown)
    next(x for x in app.test.sidebar.button if x.label == "Remove").click().run()
    assert (dormant(app.tab), app.tab.entry.undoing.what) == ({}, "Dormant choice")
    app.tab.step(back=True)
    assert dormant(app.tab) == {"Label": "“site”"}


def test_a_recode_gives_a_word_among_numbers_its_value_in_the_library_and_the_app():
    data = (FIXTURES / "tables/undetermined_cycles.csv").read_bytes()
    expected = pd.read_csv(io.BytesIO(data))["GENC"].replace("Undetermined", "45").astype(float)
    recode = Recode(columns=["GENC"], values={"Undetermined": 45})
    library = pc.analyse(data, recodes=[recode]).analysis
    for analysis in (library, repairs.recoding(loaded(data).study, recode).analysis):
        assert analysis.frame["GENC"].tolist() == expected.tolist()

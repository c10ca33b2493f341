import datetime as dt

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1.element_tree import Widget

import pca_core as pc
from pca_core.fitting.presentation import PRESENTING
from pca_core.preparing.pipeline import Pipeline
from pca_ui.panels.steps.step_list import KINDS
from tests.helpers import correlated
from tests.ui.driver import App
from tests.ui.panel import EVERY_CHOICE, panel_table

# Nine widgets and eight tabs, when the steps stood in tabs.
WINES_MOST_CONTROLS = 17


@pytest.fixture
def app():
    app = App()
    app.tab.upload("panel.csv", panel_table().to_csv(index=False).encode())
    return app


def lines(page):
    return [b.key.removeprefix("open_") for b in page.button if b.key and b.key[:5] == "open_"]


def test_wine_shows_no_more_controls_than_it_did():
    page = App().go("prepare")
    controls = [x for x in page.main if isinstance(x, Widget) or x.type == "tab"]
    assert len(controls) == 14 <= WINES_MOST_CONTROLS
    assert [tab.label for tab in page.tabs] == ["Spread", "Prepared table", "Column roles"]


def test_every_recipe_field_has_a_step():
    reached = {name for kind in KINDS for name in (*kind.fields, *kind.settings)}
    elsewhere = {"features", "label", "id_column", "suggest", "matrix", "sample_size", *PRESENTING}
    assert reached == set(pc.Recipe.model_fields) - elsewhere - {"step_version", "chosen_missing"}


@pytest.mark.parametrize("correlation", ["pearson", "spearman"])
def test_the_list_is_in_running_order(app, correlation):
    choices = {**EVERY_CHOICE, "correlation": correlation}
    app.change(lambda study: study.with_features(()).with_choices(**choices))
    recipe = app.study.recipe.replace(features=["x1"])
    # The last mention counts, since rows with no measurement are dropped before the fill.
    fields = list(dict.fromkeys(step.field for step in Pipeline.of(recipe).steps[::-1]))[::-1]
    listed = [name for name in lines(app.go("prepare")) if name in fields]
    assert len(listed) > 15
    assert listed == [name for name in fields if name in listed]


@pytest.mark.parametrize(
    ("missing", "smoothing", "place"),
    [("mean", None, 2), ("mean", {"window": 5}, 1), ("half_minimum", None, 0), ("drop", None, 0)],
)
def test_the_gaps_are_listed_where_they_are_treated(app, missing, smoothing, place):
    table = panel_table()
    table.loc[3, "x1"] = np.nan
    app.tab.upload("gap.csv", table.to_csv(index=False).encode())
    steps = {"row_normalisation": "total", "transform": "log", "smoothing": smoothing}
    app.change(lambda study: study.with_choices(missing=missing, **steps))
    assert lines(app.go("prepare")).index("missing") == place


def test_each_step_that_is_offered_opens_and_changes_nothing_yet(app):
    before, offered = app.study.recipe, {button.key for button in app.menu().button}
    for kind in KINDS:
        if f"add_{kind.name}" in offered and kind.controls:
            page = app.step(kind.name)
            assert (lines(page), list(page.error)) == ([kind.name], [])
    assert app.study.recipe == before


@pytest.mark.parametrize("field", ["weights", "smoothing", "relative_sd", "column_transforms"])
def test_a_step_shows_its_value_and_is_removed_in_one_click(app, field):
    before = app.study.recipe
    app.change(lambda study: study.with_roles(**{field: EVERY_CHOICE[field]}))
    assert not app.step(field).button(key=f"remove_{field}").click().run().exception
    assert (app.study.recipe, lines(app.test)) == (before, [])


def test_the_menu_shows_the_steps_that_suit_the_table_and_finds_the_others():
    def offered(**state):
        keys = (x.key for x in app.menu(every_step=False, **state).button if x.key)
        return {key[4:] for key in keys if key.startswith("add_")} - {"step"}

    app = App()
    assert "transform" in offered()
    assert not offered() & {"smoothing", "low_counts", "relative_sd", "reversed_items"}
    assert offered(step_search="SNV") == {"row_normalisation"}
    app.tab.load_demo("spectra")
    assert {"smoothing", "row_normalisation"} <= offered(step_search="")


def test_a_switch_is_on_once_it_is_added(app):
    app.menu().button(key="add_zero_is_missing").click().run()
    assert app.study.recipe.zero_is_missing


def test_rows_are_filtered_by_numbers_and_then_by_dates(app):
    table = panel_table()
    page = app.step("row_filters").selectbox(key="row_filters_by").set_value("size").run()
    page.number_input(key="row_filters_0_low").set_value(3).run()
    page.checkbox(key="row_filters_0_strict").check().run()
    page.selectbox(key="row_filters_by").set_value("day").run()
    page.date_input(key="row_filters_1_high").set_value(dt.date(2020, 1, 30)).run()
    wanted = (table["size"] > 3) & (table["day"] <= "2020-01-30")
    assert app.study.analysis.rows.tolist() == np.flatnonzero(wanted).tolist()
    page.button(key="row_filters_0_delete").click().run()
    assert app.study.analysis.n_rows == 30


def test_a_refused_filter_waits_for_its_next_value(app):
    page = app.step("relative_sd").selectbox(key="relative_sd_by").set_value("id").run()
    page.number_input(key="relative_sd_percent").set_value(90).run()
    assert page.multiselect(key="relative_sd_0_values").select("s1").run().error
    assert not page.multiselect(key="relative_sd_0_values").select("s2").run().error
    rule = app.study.recipe.relative_sd
    assert (rule.rows.values, rule.percent) == (("s1", "s2"), 90)


def test_a_draft_stays_in_its_own_study(app):
    app.step("smoothing").number_input(key="smoothing_window").set_value(5).run()
    app.test.text_input[0].set_value("x*").run()
    first = app.tab.entry.id
    app.tab.duplicate()
    assert (lines(page := app.go("prepare")), page.text_input[0].value) == ([], "")
    assert app.step("smoothing").number_input(key="smoothing_window").value == 11
    app.tab.switch(first)
    app.go("prepare").button(key="apply_smoothing").click().run()
    assert app.study.recipe.smoothing.window == 5


def test_a_scale_needs_both_ends(app):
    page = app.step("reversed_items").multiselect(key="reversed_items").select("size").run()
    page.number_input(key="item_range_0").set_value(0).run()
    assert app.study.recipe.item_range is None
    page.number_input(key="item_range_1").set_value(9).run()
    assert app.study.analysis.moments.mean[-1] == pytest.approx(9 - panel_table()["size"].mean())


def test_a_remedy_makes_the_refused_change_too(app):
    counts = correlated(40, 5).abs().mask(np.eye(40, 5, dtype=bool), 0)
    app.tab.upload("counts.csv", counts.to_csv(index=False).encode())
    page = app.step("transform").pills(key="transform").set_value("log").run()
    next(button for button in page.button if button.label == "Zero means missing").click().run()
    assert (app.study.recipe.transform, app.study.recipe.zero_is_missing) == ("log", True)
    assert len(app.tab.entry.record.past) == 1


def test_spearman_under_another_scaling_ends_well(app):
    app.change(lambda study: study.with_choices(scaling="pareto"))
    page = app.step("correlation").pills(key="correlation").set_value("spearman").run()
    assert [b.label for b in page.button if (b.key or "").startswith("remedy")] == ["Standardise"]
    page.button(key="remedy_0").click().run()
    assert (app.study.recipe.correlation, app.study.recipe.scaling) == ("spearman", "standard")


def test_a_study_with_no_result_offers_the_remedies_too(app):
    app.tab.load_demo("digits")
    features = app.study.recipe.features
    app.change(lambda s: s.with_features(()).with_choices(transform="log").with_features(features))
    app.go("variance").button(key="result_remedy_0").click().run()
    assert app.study.analysis.recipe.transform == "log1p"


def test_a_clash_of_choices_can_be_settled_while_there_is_no_result(app):
    clash = {"scaling": "pareto", "correlation": "spearman"}
    app.change(lambda study: study.with_features((), **clash).with_features(["x0", "x1"]))
    page = app.go("prepare")
    assert "correlation" in lines(page)
    page.button(key="result_remedy_0").click().run()
    assert app.study.has_result


def test_the_column_table_shows_the_roles(app):
    roles = {"weights": "size", "date_column": "day", "supplementary": ["x0"]}
    app.change(lambda study: study.with_roles(**roles))
    app.tab.tabs["prepared"] = "Column roles"
    shown = app.go("prepare").dataframe[0].value.set_index("column")["role"]
    assert shown[["size", "day", "x0", "x1"]].tolist() == [
        "weights",
        "date",
        "supplementary",
        "feature",
    ]


def test_usual_practice_lists_its_steps_and_closes_once_applied(app):
    counts = np.random.default_rng(0).poisson(np.outer(np.arange(1, 7), np.arange(20, 80)))
    table = pd.DataFrame(counts).add_prefix("g")
    app.tab.upload("counts.csv", table.to_csv(index=False).encode())
    page = app.step("practice").button_group(key="practice").set_value("counts").run()
    assert "Totals" in [tab.label for tab in page.tabs]
    page.button(key="accept_practice").click().run()
    assert "row_normalisation" in lines(page)
    assert "practice" not in lines(page)

"""Roles and steps in a study: set aside, named for undo, and carried to another copy."""

import pytest

import pca_core as pc
from pca_ui.state.dataset import Dataset
from pca_ui.state.differences import name_change
from pca_ui.state.dormant_list import dormant_list
from pca_ui.state.sources import Source
from pca_ui.state.study import Study
from pca_ui.state.transfer_settings import with_choices_of
from tests.ui.panel import EVERY_CHOICE, panel_table


def study_of(table):
    return Study.suggested_for(Dataset.read(Source("t.csv", table.to_csv(index=False).encode())))


@pytest.fixture(scope="module")
def study():
    return study_of(panel_table())


@pytest.mark.parametrize("role", ["weights", "date_column", "series_column", "supplementary"])
def test_a_column_leaves_the_features_for_a_role_and_returns(study, role):
    given = study.with_roles(**{role: ["size"] if role == "supplementary" else "size"})
    assert "size" not in given.analysis.features
    assert given.with_roles(**{role: None}).setup == study.setup


def test_a_column_returns_only_when_its_last_role_ends(study):
    both = study.with_roles(weights="size").with_roles(label="size")
    assert "size" not in both.with_roles(label=None).recipe.features
    assert "size" in both.with_roles(label=None).with_roles(weights=None).recipe.features


def test_a_pattern_takes_supplementary_columns_but_not_the_weights(study):
    recipe = (
        study.with_roles(weights="size", supplementary=["x0"])
        .with_features(["x0", "x1", "size"])
        .recipe
    )
    assert (recipe.features, recipe.supplementary) == (("x0", "x1"), ())


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"weights": "size", "features": ["x0"]}, "Row weights: from none to “size”"),
        ({"supplementary": ()}, "Supplementary columns: from automatic to none"),
        ({"date_column": "day", "day_first": True}, "Date: from none to “day”"),
        ({"supplementary_rows": [0, 4]}, "Supplementary rows: from none to rows 1 and 5"),
        (
            {"row_filters": [pc.RowFilter("size", low=2, high=4)]},
            "Row filter: from none to only where “size” is from 2 to 4",
        ),
        ({"transform": "log", "log_offset": 1}, "Transform: from None to log(x)"),
        ({"item_range": (1, 6)}, "Scale of the reversed items: from none to 1 to 6"),
    ],
)
def test_undo_names_the_change(study, changes, words):
    after = study.setup.replace(recipe=study.recipe.replace(**changes))
    assert str(name_change(study.setup, after)) == words


@pytest.mark.parametrize("field", EVERY_CHOICE)
def test_no_value_is_named_as_python_would(study, field):
    after = study.setup.replace(recipe=study.recipe.replace(**{field: EVERY_CHOICE[field]}))
    assert not {"=", "_", "["} & set(str(name_change(study.setup, after)))


NAMING = (
    *("weights", "supplementary", "date_column", "supplementary_filters", "supplementary_rows"),
    *("relative_sd", "reversed_items", "column_transforms"),
)


@pytest.fixture(scope="module")
def edited(study):
    return study.with_roles(**{field: EVERY_CHOICE[field] for field in NAMING})


def test_every_choice_is_carried_and_picked_rows_follow_their_ids(edited):
    carried = with_choices_of(edited, study_of(panel_table()[::-1]))
    assert carried.recipe == edited.recipe.replace(supplementary_rows=[37])
    assert dormant_list(carried) == []


def test_only_the_choices_whose_columns_are_gone_are_dormant(edited):
    fewer = panel_table().drop(columns=["size", "day", "group", "x0", "x1", "x2"])
    carried = with_choices_of(edited.with_choices(differences="none"), study_of(fewer))
    listed = {one.title: one.what for one in dormant_list(carried)}
    assert listed.items() >= {"Row weights": "“size”", "Date": "“day”"}.items()
    assert listed.keys() >= {"Filter on relative spread", "Reversed items"}
    assert carried.recipe.supplementary_rows == (2,)
    assert carried.recipe.column_transforms[0].columns == ("x3",)


def test_differences_do_not_outlive_the_date_that_ordered_them(study):
    changes = study.with_roles(date_column="day", differences="difference")
    carried = with_choices_of(changes, study_of(panel_table().drop(columns="day")))
    assert carried.recipe.differences == "none"
    assert {"Date", "Changes over time"} <= {one.title for one in dormant_list(carried)}

"""Putting categories in order by hand, for many columns at once."""

from collections.abc import Collection
from functools import partial

import streamlit as st

from pca_core.base.columns import as_categories
from pca_core.base.notes import named
from pca_core.preparing.recipe_parts import Scale
from pca_core.preparing.roles import Kind
from pca_core.suggesting.suggestion import Suggestion, Weight
from pca_ui.panels import session, widgets
from pca_ui.panels.text import markdown
from pca_ui.state.repairs import repaired
from pca_ui.state.study import Study


def _categories(study: Study) -> list[str]:
    """List the file's own. An ordered column becomes a feature, which an added one never is."""
    own = repaired(study)
    return [name for name, kind in study.kinds.items() if kind is Kind.CATEGORY and name in own]


def has_something_to_order(study: Study) -> bool:
    return bool(set(_categories(study)) - {study.recipe.label})


def order_controls(study: Study) -> None:
    for number, scale in enumerate(study.recipe.ordered):
        line = f"{named(scale.columns, 3)}: scored from 1, as {named(scale.levels, 10)}."
        remove = partial(without, gone=[scale])
        widgets.removable(markdown(line), f"unorder_{number}", remove, "Delete")
    if not has_something_to_order(study):
        return
    key = f"order_{session.study_id()}_{study.dataset.serial}_{len(study.recipe.ordered)}"
    columns = st.multiselect(
        "Columns with the same levels",
        _categories(study),
        key=f"{key}_columns",
        placeholder="Choose columns",
    )
    if not columns:
        return
    frame = repaired(study)
    found = dict.fromkeys(level for name in columns for level in as_categories(frame[name])[1])
    levels = st.multiselect(
        "Their levels, from lowest to highest",
        found,
        key=f"{key}_levels",
        select_all=False,
        wrap=True,
        help="They are scored 1, 2, 3… in the order that you pick. The rest count as missing.",
    )

    def score(study: Study) -> Study:
        rest = tuple(level for level in found if level not in levels)
        scale = Scale(columns=tuple(columns), levels=tuple(levels), unscored=rest)
        change = {"ordered": (scale,)}
        return study.accepting(
            Suggestion(Weight.ADVICE, "", recipe=change, new_features=scale.columns)
        )

    st.button("Score them in this order", disabled=len(levels) < 2, on_click=session.change(score))


def without(study: Study, gone: Collection[Scale]) -> Study:
    recipe = study.asked.for_fit(ordered=[one for one in study.recipe.ordered if one not in gone])
    return study.with_recipe(recipe)

"""The rows before and after an effect is removed."""

from dataclasses import replace
from functools import partial

import streamlit as st

from pca_core.results.preparation.removed_variance import removal_sentence
from pca_ui.charts.rows.projection import first_look
from pca_ui.panels import widgets
from pca_ui.state.study import Study


def before_and_after(study: Study, height: int) -> None:
    """Draw both pictures, coloured by the first removed column, and say how much variance went."""
    assert study.recipe.adjust is not None
    column, analysis = study.recipe.adjust.remove[0], study.analysis
    with widgets.busy():
        widgets.lead(study.remember("removed variance", lambda: removal_sentence(analysis)))
        before = study.remember("before removing", partial(_unadjusted, study))
    after = study.with_view(colour=column)
    pictures = {"Before": replace(before, view=after.view), "After": after}
    for side, (title, shown) in zip(st.columns(2), pictures.items(), strict=True):
        with side:
            st.markdown(f"**{title}**")
            widgets.slow_chart(partial(first_look, shown, height), f"adjusted_{title.lower()}")


def _unadjusted(study: Study) -> Study:
    # The names and directions belong to the components that the removal leaves.
    recipe = study.recipe.replace(adjust=None, component_names=(), reversed_components=())
    return replace(study, recipe=recipe, results=study.results.under(recipe, study.dataset.fit))

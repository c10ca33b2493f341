"""Do the groups differ?"""

import streamlit as st

from pca_core.base.notes import named
from pca_core.results.groups.permanova_request import GroupsFinding, headed
from pca_ui.panels import findings, widgets
from pca_ui.panels.groups import design_controls
from pca_ui.state.study import Study

_TERMS = (
    "PERMANOVA shuffles the labels, and p is how often that separates the groups as well as the "
    "true labels do. R² is the share of the variation that lies between the groups. The test uses "
    "every prepared feature, so the components that you keep or draw do not change it."
)


def panel(study: Study) -> None:
    found, notes = findings.answer(study, "groups", design_controls.group_test_controls)
    if found is None:
        return
    st.markdown(widgets.bullets(notes))
    _tables(found)
    if not found.comparison.dependence.in_time:
        widgets.small_print("How the test works", _TERMS)
    tested = design_controls.offered(study, to_test=True)
    if others := [x for x in design_controls.offered(study, to_test=False) if x not in tested]:
        widgets.caption(
            f"Only for box plots: {named(others)}. Groups made from a feature, clusters or a "
            "selection differ even in random data, so they are not tested."
            + (" Nor are those whose effect was removed." if study.recipe.adjust else "")
        )


def _tables(found: GroupsFinding) -> None:
    pairs, groups = found.pair_table(), headed(found.comparison.groups)
    if pairs is not None:
        adjusted = "Holm's correction for the number of pairs. Report this one."
        formats = widgets.numbers("%.2f", ["F"]) | widgets.numbers("%.3g", ["R²", "p"])
        formats |= widgets.numbers("%.3g", ["Adjusted p"], adjusted)
        # Long names of groups must not push the p-values out of sight.
        formats |= {name: st.column_config.Column(width=180) for name in ("Group", "Against")}
        widgets.table(
            pairs, "Each pair of groups", hide_index=True, column_config=formats, width="content"
        )
    spread = "The mean distance of the group's rows to its centre, in prepared units."
    formats = widgets.numbers("%.3g", ["Spread"], spread)
    widgets.table(groups, "The groups", hide_index=True, column_config=formats, width="content")

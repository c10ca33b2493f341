"""A score or a feature by group, as box plots."""

import streamlit as st

from pca_ui.charts.groups.box_chart import box_plots
from pca_ui.panels import findings, session, widgets
from pca_ui.panels.groups import design_controls
from pca_ui.state import further
from pca_ui.state.study import Study

_NAME = "by_group"


def panel(study: Study) -> None:
    found, notes = findings.answer(study, _NAME, _controls)
    if found is None:
        return
    widgets.slow_chart(lambda: box_plots(found), "box_plots")
    widgets.caption(" ".join(notes))
    findings.summaries(found)


def _controls(study: Study) -> None:
    if not design_controls.column_control(study, _NAME, to_test=False):
        return
    analysis, request = study.analysis, findings.request(study, _NAME)
    feature = request.feature_position(analysis)
    # A component by its number, and a feature by its column.
    titles: dict[int | str, str] = {
        i + 1: f"{analysis.components.name(i)} (score)" for i in range(study.kept)
    }
    titles |= zip(analysis.encoder.numbers, analysis.features, strict=False)
    in_force = request.component if feature is None else analysis.encoder.numbers[feature]
    st.selectbox(
        "Show",
        list(titles),
        format_func=titles.__getitem__,
        help="A kept component, or a numeric feature. Type to search.",
        width=280,
        **session.bound("by_group_shown", in_force, _showing),
    )
    if feature is not None:
        st.toggle(
            "As prepared",
            help="The values after every step. When off, they are in the original units.",
            **findings.option(study, _NAME, "prepared", request.is_prepared(analysis)),
        )


def _showing(study: Study, shown: int | str) -> Study:
    if isinstance(shown, str):
        return further.asking(study, _NAME, feature=shown)
    return further.asking(study, _NAME, feature=None, component=shown)

"""The scores, T² and Q along a date or the run order."""

import streamlit as st

from pca_core.base.notes import needs_checking
from pca_core.results.trends.timeline import FILE_ORDER, ordering_columns, usual_order
from pca_ui.charts.trends import trend_chart
from pca_ui.panels import findings, widgets
from pca_ui.state.study import Study

_NAME = "time"


def panel(study: Study) -> None:
    lead, controls = st.container(), st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        _controls(study)
    if (finding := findings.finding(study, _NAME)) is None:
        return
    if finding.needs_day_first or finding.request.day_first is not None:
        controls.segmented_control(
            "03/04 means",
            (True, False),
            format_func=lambda day_first: "3 April" if day_first else "March 4",
            **findings.option(study, _NAME, "day_first"),
        )
    trend, flags, *notes = study.remember((_NAME, finding), finding.reading)
    with lead:
        findings.lead(study, _NAME, f"{trend} {flags}")
        widgets.cautions(notes)
    with widgets.busy("Drawing…"):
        key = (_NAME, finding, study.view.colour, study.view.gradient)
        figure = study.remember(key, lambda: trend_chart.figure(study, finding))
    others = (note for note in notes if not needs_checking(note))
    widgets.chart(figure, "in_order", said=" ".join([figure.caption, *others]))


def _controls(study: Study) -> None:
    analysis, request = study.analysis, findings.request(study, _NAME)
    usual, columns = study.remember(
        "orders", lambda: (usual_order(analysis), ordering_columns(analysis))
    )
    column = usual if request.column is None else request.column
    st.selectbox(
        "Order by",
        dict.fromkeys([FILE_ORDER, usual, *columns]),
        format_func=lambda name: name or "The file's order",
        width=240,
        **findings.option(study, _NAME, "column", column),
    )
    if len(drawn := request.drawn_of(study.kept)) < study.kept or request.drawn is not None:
        st.multiselect(
            "Scores",
            range(1, study.kept + 1),
            format_func=lambda number: analysis.components.name(number - 1),
            width=340,
            **findings.option(study, _NAME, "drawn", drawn),
        )

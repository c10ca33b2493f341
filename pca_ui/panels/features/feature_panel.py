"""Which features differ: a sortable table, whose rows open their box plot."""

import streamlit as st

from pca_core.results.features.feature_request import DifferingFeatures, FeaturesFinding
from pca_ui.charts.groups.box_chart import feature_boxes
from pca_ui.panels import findings, session, widgets
from pca_ui.panels.groups import design_controls
from pca_ui.panels.text import markdown
from pca_ui.state import further
from pca_ui.state.study import Study

_NAME = "features"
_LONGEST_HEADING = 18
_ADJUSTED = "Benjamini–Hochberg correction for the number of features. Report this one."


def panel(study: Study) -> None:
    found, notes = findings.answer(study, _NAME, _controls)
    if found is None:
        return
    left, right = st.columns([3, 1])
    with left:
        rank = _table(found)
        st.caption("Click a row for its box plot, or a heading to sort.")
        widgets.caption(" ".join(notes))
        for name, sheet in found.sheets().items():
            widgets.download("The whole table", f"{name}.csv", sheet.csv)
    with right:
        widgets.slow_chart(lambda: feature_boxes(found, rank), "feature_boxes")


def _controls(study: Study) -> None:
    """Draw those of the test of groups, so that both rest on the same rows."""
    if study.view.further.features != DifferingFeatures():
        st.button(
            "Use the groups of “Do they differ?”",
            help="This result was saved with different options.",
            on_click=session.change(
                lambda now: further.asking(now, _NAME, **dict(DifferingFeatures()))
            ),
        )
        return
    design_controls.group_test_controls(study, spreads=False)


def _table(found: FeaturesFinding) -> int:
    """Draw it, and return the chosen row."""
    table = found.headed()
    formats = widgets.numbers("%.4g", table.select_dtypes("float"))
    formats |= widgets.numbers("%.2f", ["Cohen's d", "Eta²"]) | widgets.numbers("%.2g", ["p"])
    formats |= widgets.numbers("%.2g", ["Adjusted p"], _ADJUSTED)
    # A group's long name must not push the other means out of view.
    for name in (x for x in map(str, table) if len(x) > _LONGEST_HEADING):
        formats[name] = st.column_config.NumberColumn(format="%.4g", width=130, help=markdown(name))
    formats["Feature"] = widgets.names_column(table["Feature"], pinned=True)
    chosen = st.dataframe(
        table,
        # A selection is a position, so it must not outlive the order of the rows.
        key=f"feature_tests_{hash(tuple(found.ranked.index))}",
        on_select="rerun",
        selection_mode="single-cell",
        column_config=formats,
        hide_index=True,
        placeholder="–",
        alt="Each feature's means and test",
    )
    return next((row for row, _ in chosen["selection"]["cells"]), 0)

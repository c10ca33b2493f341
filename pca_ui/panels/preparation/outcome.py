"""What comes out of the steps: the projection, and the numbers that are decomposed."""

from collections.abc import Callable
from functools import partial

import numpy as np
import streamlit as st

import pca_core as pc
from pca_core.results.preparation.before_and_after import row_curves, row_totals
from pca_core.results.preparation.computation import spreads
from pca_ui.charts.preparation.step_charts import curves_figure, totals_figure
from pca_ui.charts.variables.feature_charts import gap_picture, spread_bars
from pca_ui.panels import widgets
from pca_ui.panels.data import columns
from pca_ui.panels.preparation import missing_values, removed_effect
from pca_ui.panels.rows.picture_reading import first_picture
from pca_ui.state.study import Study

_MOST_SPREAD_BARS = 30
# So that the curves or the totals fit on the screen under it.
_PROJECTION_HEIGHT = 320


def outcome(study: Study) -> None:
    """The projection, any cautions, and tabs of which only some tables have the first."""
    analysis = study.analysis
    if study.recipe.adjust:
        removed_effect.before_and_after(study, _PROJECTION_HEIGHT)
    else:
        first_picture(study, "prepared_projection", _PROJECTION_HEIGHT)
    with st.container():
        widgets.cautions(analysis.notes)
    tabs: dict[str, Callable[[], object]] = {}
    if curves := study.remember("curves", lambda: row_curves(analysis)):
        tabs["Curves"] = lambda: widgets.slow_chart(partial(curves_figure, study, curves), "curves")
    if totals := study.remember("totals", lambda: row_totals(analysis)):
        tabs["Totals"] = lambda: widgets.slow_chart(partial(totals_figure, study, totals), "totals")
    tabs["Spread"] = partial(_spread_chart, analysis)
    if found := missing_values.found(study):
        tabs["Missing values"] = lambda: widgets.chart(
            gap_picture(found.shares), "gaps", said=found.sentence
        )
    tabs["Prepared table"] = partial(_prepared_table, analysis)
    tabs["Column roles"] = partial(columns.column_table, study)
    widgets.tabs("prepared", tabs)


def _spread_chart(analysis: pc.Analysis) -> None:
    table = spreads(analysis)
    shown = table
    if len(table) > _MOST_SPREAD_BARS:
        shown = table.nlargest(_MOST_SPREAD_BARS, "SD before")
    widgets.chart(spread_bars(shown), "spread")
    if len(shown) < len(table):
        st.caption(f"The {len(shown)} of {len(table):,} features that vary most before scaling.")


def _prepared_table(analysis: pc.Analysis) -> None:
    first = np.arange(min(widgets.PREVIEW_ROWS, len(analysis.fitted)))
    table = analysis.prepared(first).set_axis(analysis.row_names(analysis.rows[first]))
    widgets.table(table, "The prepared table", len(analysis.fitted))
    st.caption("The PCA runs on these numbers. Every scaling also centres them.")

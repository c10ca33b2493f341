"""The kept components, resampled."""

import pandas as pd
import streamlit as st

from pca_core.results.resampling import is_quick
from pca_core.results.retention.bootstrap import (
    MOST_COMPONENTS,
    Intervals,
    bootstrap,
    obstacle,
    what_intervals_are_of,
)
from pca_core.results.wording import (
    close_components,
    sample_note,
    weights_note,
)
from pca_ui.charts.catalogue import MOST_FEATURES
from pca_ui.charts.variables.feature_charts import interval_chart
from pca_ui.panels import widgets
from pca_ui.panels.variables.variable_panels import component_control
from pca_ui.state.study import Study

_ROWS_PER_FEATURE = 5
_ROUGH = " With so few rows for each feature they are rough, and leading shares run high."


def stability(study: Study) -> None:
    analysis = study.analysis
    count = min(study.kept, MOST_COMPONENTS)
    with st.container():
        widgets.cautions(close_components(analysis, count))
    if reason := obstacle(analysis):
        st.info(reason)
        return
    result = widgets.slow_result(
        study,
        ("bootstrap", count),
        "Run the bootstrap",
        lambda progress: bootstrap(analysis, count, progress=progress),
        unasked=is_quick(analysis),
    )
    if result is None:
        st.caption("Redraws the rows many times, to show how far the figures could move.")
        return
    picture, numbers = st.columns([3, 2], gap="medium")
    with numbers:
        component = component_control(study, count)
        shares = result.shares
        ends = {"share": shares.estimate, "from": shares.low, "to": shares.high}
        table = pd.DataFrame({name: end.iloc[0] * 100 for name, end in ends.items()})
        widgets.table(table, "Shares of variance", column_config=widgets.numbers("%.2f%%", table))
        rough = analysis.effective_rows < _ROWS_PER_FEATURE * analysis.n_features
        st.caption(
            f"95% intervals from {result.draws} bootstrap replicates (seed {result.seed}), each "
            f"scaled{' and rotated' if study.recipe.rotation else ''} afresh and matched to these "
            "components in order and sign. "
            + sample_note(analysis, result.rows)
            + (_ROUGH if rough else "")
        )
        widgets.caption(f"{weights_note(analysis)} {what_intervals_are_of(analysis)}".strip())
    with picture:
        _correlation_chart(result.correlations, analysis.components.name(component))


def _correlation_chart(intervals: Intervals, name: str) -> None:
    shown = intervals.estimate[name].abs().nlargest(MOST_FEATURES).index
    estimate, low, high = (
        table[name][shown] for table in (intervals.estimate, intervals.low, intervals.high)
    )
    alt = "The correlations, with their 95% intervals"
    widgets.chart(interval_chart(estimate, low, high, f"Correlation with {name}", alt), "stability")

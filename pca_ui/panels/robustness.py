"""The kept components rotated, and resampled."""

import pandas as pd
import streamlit as st

import pca_core as pc
from pca_core.exporting.spreadsheets import to_csv
from pca_core.interpreting.resampling import is_quick
from pca_core.interpreting.sentences import (
    CLEAR,
    close_components,
    rotation_sentences,
    sample_note,
    weights_note,
)
from pca_core.interpreting.stability import (
    MOST_COMPONENTS,
    Intervals,
    bootstrap,
    obstacle,
    what_intervals_are_of,
)
from pca_ui.charts.features import heat_map, interval_chart
from pca_ui.panels import widgets
from pca_ui.panels.variables import MOST_FEATURES, component_control
from pca_ui.state.study import Study

_MOST_ROTATED_FEATURES = 50
_ROWS_PER_FEATURE = 5
_ROUGH = " With so few rows for each feature they are rough, and leading shares run high."


def rotated(study: Study) -> None:
    analysis = study.analysis
    kept = study.kept
    if kept < 2:
        st.info("Rotation needs at least two components. Keep more, in the sidebar.")
        return
    with widgets.busy("Rotating…"):
        rotation = study.remember(("varimax", kept), lambda: pc.varimax(analysis, kept))
    shown = rotation.in_blocks(_MOST_ROTATED_FEATURES)
    picture, reading = st.columns([3, 2], gap="medium")
    with picture:
        alt = "Each feature's correlation with each rotated component"
        widgets.chart(heat_map(shown, "Correlation", alt, signed=True, limit=1), "varimax")
    with reading:
        if not rotation.converged:
            st.warning("The rotation did not settle: no simple structure stands out.")
        st.markdown(widgets.bullets(rotation_sentences(rotation, analysis)))
        st.caption(
            f"Varimax with Kaiser normalisation, of the {kept} kept components, for {len(shown)} "
            f"of {analysis.n_features:,} features. Each is listed where it correlates most, if by "
            f"{CLEAR} or more. This is a view: scores elsewhere stay unrotated."
        )
        table = rotation.correlations
        widgets.download("Rotated correlations", "varimax.csv", lambda: to_csv(table.reset_index()))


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
            "scaled afresh and matched to these components in order and sign. "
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

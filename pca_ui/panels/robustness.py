"""The kept components rotated, and resampled."""

import pandas as pd
import streamlit as st

import pca_core as pc
from pca_core.exporting.spreadsheets import to_csv
from pca_core.interpreting.resampling import is_quick, sample_note
from pca_core.interpreting.rotation import CLEAR
from pca_core.interpreting.stability import (
    FEWEST_ROWS,
    MOST_COMPONENTS,
    Intervals,
    bootstrap,
    close_components,
)
from pca_ui import session, widgets
from pca_ui.charts.features import heat_map, intervals_figure
from pca_ui.panels.variables import MOST_FEATURES, component_control
from pca_ui.workspace import Workspace

_MOST_ROTATED_FEATURES = 50
_ROWS_PER_FEATURE = 5


def rotated(work: Workspace, analysis: pc.Analysis) -> None:
    kept = work.view.kept(analysis)
    if kept < 2:
        st.info("Rotation needs at least two components. Keep more, in the sidebar.")
        return
    rotation = session.remembered(
        ("varimax", kept), lambda: pc.varimax(analysis, kept), "Rotating…"
    )
    shown = rotation.in_blocks(_MOST_ROTATED_FEATURES)
    picture, reading = st.columns([3, 2], gap="medium")
    with picture:
        figure = heat_map(shown, "Correlation", signed=True, limit=1, ink=widgets.ink())
        widgets.chart(figure, "varimax", "Each feature's correlation with each rotated component")
    with reading:
        if not rotation.converged:
            st.warning("The rotation did not settle: no simple structure stands out.")
        st.markdown(widgets.bullets(rotation.sentences()))
        st.caption(
            f"Varimax with Kaiser normalisation, of the {kept} kept components, for {len(shown)} "
            f"of {len(analysis.scale):,} features. Each is listed where it correlates most, if by "
            f"{CLEAR} or more. This is a view: scores elsewhere stay unrotated."
        )
        table = rotation.correlations
        widgets.download("Rotated correlations", "varimax.csv", lambda: to_csv(table.reset_index()))


def stability(work: Workspace, analysis: pc.Analysis) -> None:
    count = min(work.view.kept(analysis), MOST_COMPONENTS)
    with st.container():
        widgets.cautions(close_components(analysis, count))
    if analysis.n_rows < FEWEST_ROWS:
        st.info(f"With fewer than {FEWEST_ROWS} rows, bootstrap intervals would mislead.")
        return
    result = widgets.slow_result(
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
        component = component_control(work, count)
        shares = result.shares
        ends = {"share": shares.estimate, "from": shares.low, "to": shares.high}
        table = pd.DataFrame({name: end.iloc[0] * 100 for name, end in ends.items()})
        widgets.table(table, "Shares of variance", column_config=widgets.numbers("%.2f%%", table))
        rough = analysis.n_rows < _ROWS_PER_FEATURE * len(analysis.scale)
        st.caption(
            f"95% intervals from {result.draws} bootstrap replicates (seed {result.seed}), each "
            "scaled afresh and matched to these components in order and sign. "
            + sample_note(analysis, result.rows)
            + " With so few rows for each feature they are rough, and leading shares run high."
            * rough
        )
    with picture:
        _correlation_chart(result.correlations, f"PC{component + 1}")


def _correlation_chart(intervals: Intervals, name: str) -> None:
    shown = intervals.estimate[name].abs().nlargest(MOST_FEATURES).index
    estimate, low, high = (
        table[name][shown] for table in (intervals.estimate, intervals.low, intervals.high)
    )
    figure = intervals_figure(estimate, low, high, f"Correlation with {name}")
    widgets.chart(figure, "stability", "The correlations, with their 95% intervals")

"""The projection's other views: more dimensions, other columns, and words."""

from functools import partial

import streamlit as st

import pca_core as pc
from pca_core.interpreting.associations import MOST_COLUMNS, find_associations, outside_columns
from pca_ui import session, widgets
from pca_ui.charts.features import association_figure
from pca_ui.charts.projection import pairs_figure, space_figure
from pca_ui.panels import scores
from pca_ui.workspace import Workspace

_MOST_POINTS_IN_SPACE = 20_000
_MOST_POINTS_IN_PAIRS = 1_500
_MOST_PAIRED = 5
_MOST_TESTED = 10


def space(work: Workspace, analysis: pc.Analysis) -> None:
    axes = work.view.axes(analysis, 3)
    picture, controls = st.columns([3, 1], gap="medium")
    with controls:
        scores.axis_controls(work, analysis, 3)
        scores.colour_controls(work, analysis)
    with picture:
        cloud = scores.plane_cloud(work, analysis, axes, _MOST_POINTS_IN_SPACE)
        widgets.chart(
            space_figure(analysis, cloud, axes), "space", "The scores in three dimensions"
        )
        share = analysis.explained_ratio.iloc[list(axes)].sum()
        widgets.caption(f"These three keep {share:.1%}. Drag to turn. {cloud.describe()}")


def pairs(work: Workspace, analysis: pc.Analysis) -> None:
    axes = tuple(range(min(max(work.view.kept(analysis), 3), _MOST_PAIRED)))
    picture, controls = st.columns([3, 1], gap="medium")
    with controls:
        scores.colour_controls(work, analysis)
        st.caption(f"The kept components: at least 3, at most {_MOST_PAIRED}.")
    with picture:
        cloud = scores.plane_cloud(work, analysis, axes, _MOST_POINTS_IN_PAIRS)
        widgets.chart(
            pairs_figure(analysis, cloud), "pairs", "Every pair of the leading components"
        )
        widgets.caption(cloud.describe())


def other_columns(work: Workspace, analysis: pc.Analysis) -> None:
    count = min(max(work.view.kept(analysis), 3), analysis.rank, _MOST_TESTED)
    columns = session.remembered("outside", partial(outside_columns, analysis))
    found = session.remembered(
        ("associations", count),
        lambda: find_associations(analysis, range(count), columns[:MOST_COLUMNS]),
    )
    if not found.measures:
        st.info("No column is left to compare: each is a feature, an id, a date or free text.")
        return
    figure = association_figure(found, widgets.ink())
    widgets.chart(figure, "associations", "How far each outside column explains each component")
    cut = f" The first {MOST_COLUMNS} of {len(columns):,} columns." * (len(columns) > MOST_COLUMNS)
    widgets.caption(
        "The share of each component's variance that a column outside the analysis explains: eta² "
        "for categories, r² for numbers. *, ** and *** mark p below 0.05, 0.01 and 0.001, after "
        f"Holm's adjustment for {found.strength.size} tests.{cut}"
    )
    st.markdown("**Adjusted p-values**")
    formats = widgets.numbers("%.2g", found.p_values.columns)
    widgets.table(found.p_values, "The adjusted p-values", column_config=formats)


def in_words(work: Workspace, analysis: pc.Analysis) -> None:
    kept, parallel = work.view.kept(analysis), work.slow_memo.peek("parallel")
    sentences = session.remembered(
        ("words", kept, parallel), lambda: pc.summarise(analysis, kept, parallel), "Reading…"
    )
    reading, care = st.columns([3, 2], gap="medium")
    with reading:
        widgets.plain_notes(sentences, "")
    with care:
        widgets.cautions(sentences)

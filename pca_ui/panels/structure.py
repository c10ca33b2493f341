"""The projection's other views: more dimensions, other columns, and words."""

from functools import partial

import streamlit as st

import pca_core as pc
from pca_core.base.notes import counted
from pca_core.interpreting.associations import MOST_COLUMNS, find_associations, outside_columns
from pca_core.interpreting.evidence import Evidence
from pca_core.interpreting.resampling import is_slow_with_any_rows
from pca_core.interpreting.sentences import weights_note
from pca_ui.charts import projection
from pca_ui.charts.features import association_map
from pca_ui.panels import scores, widgets
from pca_ui.state.results import PARALLEL, VALIDATION
from pca_ui.state.study import Study

_MOST_TESTED = 10


def space(study: Study) -> None:
    picture, controls = st.columns([3, 1], gap="medium")
    with controls:
        scores.axis_controls(study, 3)
        scores.colour_controls(study)
    with picture:
        widgets.captioned_chart(partial(projection.space, study), "space")


def pairs(study: Study) -> None:
    picture, controls = st.columns([3, 1], gap="medium")
    with controls:
        scores.colour_controls(study)
        st.caption(f"The kept components: at least 3, at most {projection.MOST_PAIRED}.")
    with picture:
        widgets.captioned_chart(partial(projection.pairs, study), "pairs")


def other_columns(study: Study) -> None:
    analysis = study.analysis
    count = min(max(study.kept, 3), analysis.rank, _MOST_TESTED)
    with widgets.busy():
        columns = study.remember("outside", partial(outside_columns, analysis))
        found = study.remember(
            ("associations", count),
            lambda: find_associations(analysis, range(count), columns[:MOST_COLUMNS]),
        )
    if not found.measures:
        st.info(
            "There is no column to compare. Only the label and the supplementary columns are "
            "tested, if they hold groups or numbers. Choose them on Prepare."
        )
        return
    widgets.chart(association_map(found), "associations")
    more = len(columns) > MOST_COLUMNS
    cut = f" The first {MOST_COLUMNS} of {len(columns):,} columns." if more else ""
    widgets.caption(
        "The share of each component's variance that the label or a supplementary column explains: "
        "eta² for categories, r² for numbers. *, ** and *** mark p below 0.05, 0.01 and 0.001, "
        f"after Holm's adjustment for {counted(found.strength.size, 'test')}.{cut} "
        f"{weights_note(analysis)}".strip()
    )
    st.markdown("**Adjusted p-values**")
    formats = widgets.numbers("%.2g", found.p_values.columns)
    widgets.table(found.p_values, "The adjusted p-values", column_config=formats)


def in_words(study: Study) -> None:
    analysis, kept, memo = study.analysis, study.kept, study.results.slow_memo
    waits = is_slow_with_any_rows(analysis) and PARALLEL not in memo and VALIDATION not in memo
    if waits and not st.button("Run the tests and read the result", icon=":material/play_arrow:"):
        st.caption("With so many polychoric correlations, the tests can take minutes.")
        return
    with widgets.busy("Reading…"):
        evidence = Evidence.of(analysis, kept, study.parallel, study.validation)
        # Remembered, so that another number of components does not run the tests again.
        tests = (
            evidence.parallel and memo.get(PARALLEL, lambda: evidence.parallel),
            evidence.validation and memo.get(VALIDATION, lambda: evidence.validation),
        )
        sentences = study.remember(
            ("words", kept, *tests), lambda: pc.summarise(analysis, kept, *tests)
        )
    reading, care = st.columns([3, 2], gap="medium")
    with reading:
        widgets.plain_notes(sentences, "")
    with care:
        widgets.cautions(sentences)

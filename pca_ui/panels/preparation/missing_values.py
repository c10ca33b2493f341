"""Where the gaps are, and how many a row or a column may have."""

from functools import partial

import streamlit as st

from pca_core.fitting.analysis import Analysis
from pca_core.fitting.needs import Need
from pca_core.preparing.pipeline import Pipeline
from pca_core.results.optional import only_with
from pca_core.results.preparation.missing_value_map import GapMap, gap_map
from pca_ui.panels import session
from pca_ui.state.study import Study

LIMITS = {"most_missing_in_column": "columns", "most_missing_in_row": "rows"}


def found(study: Study) -> GapMap | None:
    """None for a table with no gap, which then shows nothing about them."""
    return study.remember("gaps", lambda: _gap_map(study.analysis)) if study.has_result else None


@only_with(Need.ROWS)
def _gap_map(analysis: Analysis) -> GapMap | None:
    return gap_map(analysis.frame, Pipeline.of(analysis.recipe))


def limit_controls(study: Study) -> None:
    for column, (field, what) in zip(st.columns(2), LIMITS.items(), strict=True):
        share = getattr(study.recipe, field)
        column.number_input(
            f"Leave out {what} missing over (%)",
            min_value=0.0,
            max_value=100.0,
            value=None,
            step=5.0,
            format="%g",
            placeholder="No limit",
            **session.bound(
                field, None if share is None else round(100 * share, 8), partial(_limit, field)
            ),
        )


def _limit(field: str, study: Study, percent: float | None) -> Study:
    return study.with_choices(**{field: None if percent is None else round(percent / 100, 10)})

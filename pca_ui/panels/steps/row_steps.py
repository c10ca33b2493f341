"""Steps that choose which rows are fitted."""

from functools import partial

import streamlit as st

from pca_ui.panels.rows import exclusions
from pca_ui.panels.steps.filters import Filters, filter_controls
from pca_ui.panels.steps.kind import Group, StepKind, always
from pca_ui.state.study import Study

_FITTED = Filters.in_field("row_filters", label="Filter rows by")
_SUPPLEMENTARY = Filters.in_field(
    "supplementary_filters", label="Choose them by", fates=("supplementary", "the only ones fitted")
)


def _supplementary(study: Study) -> None:
    filter_controls(study, _SUPPLEMENTARY)
    exclusions.picked_controls(study, "supplementary_rows")
    st.caption("They do not shape the components, but are scored and drawn with the other rows.")


FILTER = StepKind(
    title="Filter rows",
    group=Group.ROWS,
    help="By a column's values, or a range of numbers or dates.",
    fields=("row_filters",),
    controls=partial(filter_controls, filters=_FITTED),
    suits=always,
)
EXCLUDED = StepKind(
    title="Exclude rows",
    group=Group.ROWS,
    help="Leave out rows that you pick one by one.",
    fields=("excluded_rows",),
    controls=partial(exclusions.picked_controls, field="excluded_rows"),
    suits=always,
)
SUPPLEMENTARY = StepKind(
    title="Supplementary rows",
    group=Group.ROWS,
    help="Score and draw rows without fitting them.",
    fields=("supplementary_filters", "supplementary_rows"),
    controls=_supplementary,
)

"""Steps that name the features, or choose among them."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

import pca_core as pc
from pca_core.base.arrays import Floats
from pca_core.base.columns import axis_numbers
from pca_core.preparing.recipe_parts import AxisRange, LowCounts, RelativeSd
from pca_core.preparing.steps.feature_selection import MostVariable
from pca_core.reading.feature_information import information_of
from pca_ui.panels import session
from pca_ui.panels.steps.controls import (
    KEPT_OR_NOT,
    apply_button,
    fate_control,
    parameter_controls,
    part_of,
)
from pca_ui.panels.steps.filters import Filters, filter_controls
from pca_ui.panels.steps.kind import Group, StepKind, always, for_tables_of
from pca_ui.state.study import Study
from pca_ui.state.tab_session import TabSession

_PERCENT = "relative_sd percent"

_MANY_FEATURES = 500


def _information(study: Study) -> pd.DataFrame:
    found = information_of(study.dataset.frame)
    return pd.DataFrame() if found is None else found


def _has_information(study: Study) -> bool:
    return not _information(study).empty


def _names(study: Study) -> None:
    now = study.recipe.feature_names
    st.selectbox(
        "Name the features by",
        dict.fromkeys((*_information(study).columns, *([now] if now else []))),
        index=None,
        placeholder="Their own names",
        **session.recipe_field(study, "feature_names"),
    )


def _filter(study: Study) -> None:
    table = _information(study)
    filter_controls(
        study, Filters.in_field("feature_filters", label="Filter features by", table=table)
    )


def _axis(study: Study) -> Floats:
    """The distinct numbers in the features' names."""
    numbers = axis_numbers(list(study.recipe.features or ()))
    return np.unique(numbers[np.isfinite(numbers)])


def _axis_range(study: Study) -> None:
    if study.recipe.axis_range:
        blank = study.recipe.axis_range
    elif len(axis := _axis(study)) > 1:
        blank = AxisRange(low=axis[0], high=axis[-1])
    else:
        st.caption("The features' names contain no numbers to filter by.")
        return
    part = part_of(study, "axis_range", blank)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        st.number_input("From", format="%.10g", step=1.0, **part("low"))
        st.number_input("To", format="%.10g", step=1.0, **part("high"))
        fate_control(KEPT_OR_NOT, part("keep"))
    apply_button(study, "axis_range", blank)


def _low_counts(study: Study) -> None:
    part = part_of(study, "low_counts", LowCounts())
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        st.number_input("Keep a count of at least", 0.0, format="%.10g", step=1.0, **part("count"))
        st.number_input("In at least this many rows", 1, **part("rows"))
    apply_button(study, "low_counts", LowCounts())


def _relative_sd(study: Study) -> None:
    usual = RelativeSd.model_fields["percent"].default
    now = study.recipe.relative_sd
    percent = now.percent if now else float(session.draft(_PERCENT) or usual)

    def put(study: Study, rules: list[pc.RowFilter]) -> Study:
        rule = RelativeSd(rows=rules[0], percent=percent) if rules else None
        return study.with_choices(relative_sd=rule)

    filters = Filters(
        field="relative_sd",
        get=lambda recipe: [recipe.relative_sd.rows] if recipe.relative_sd else [],
        put=put,
        label="Choose the control rows by",
        fates=("the controls", "all but the controls"),
        only_one=True,
    )
    filter_controls(study, filters)
    st.number_input(
        "Largest relative SD (%)",
        0.0,
        format="%.10g",
        step=5.0,
        help="A feature's standard deviation in those rows, as a share of its mean there.",
        **session.bound_to_action("relative_sd_percent", float(percent), _set_percent),
    )


def _set_percent(tab: TabSession, percent: float) -> None:
    if now := tab.study.recipe.relative_sd:
        tab.apply(lambda study: study.with_choices(relative_sd=now.replace(percent=percent)))
    session.set_draft(tab, _PERCENT, repr(percent))


NAMES = StepKind(
    title="Feature names",
    group=Group.ROLES,
    help="Show names from the feature information.",
    fields=("feature_names",),
    controls=_names,
    needs=(),
    is_offered=_has_information,
    suits=always,
)
FILTER = StepKind(
    title="Filter features",
    group=Group.FEATURES,
    help="By a column of the feature information.",
    fields=("feature_filters",),
    controls=_filter,
    is_offered=_has_information,
    suits=always,
)
AXIS_RANGE = StepKind(
    title="Range of the axis",
    group=Group.FEATURES,
    help="Keep or remove a range of wavelengths.",
    fields=("axis_range",),
    controls=_axis_range,
    is_offered=lambda study: len(_axis(study)) > len(study.recipe.features or ()) / 2,
    suits=for_tables_of("spectra"),
)
LOW_COUNTS = StepKind(
    title="Low counts",
    group=Group.FEATURES,
    help="Leave out features that are rarely detected.",
    fields=("low_counts",),
    controls=_low_counts,
    suits=for_tables_of("counts"),
)
RELATIVE_SD = StepKind(
    title="Relative SD",
    group=Group.FEATURES,
    help="Leave out features that vary too much in control rows.",
    fields=("relative_sd",),
    controls=_relative_sd,
    suits=for_tables_of("metabolites"),
)
MOST_VARIABLE = StepKind(
    title="Most variable",
    group=Group.FEATURES,
    help="Keep only the features that vary most.",
    fields=("most_variable",),
    controls=partial(parameter_controls, step=MostVariable()),
    suits=lambda study: len(study.recipe.features or ()) > _MANY_FEATURES,
)

"""What is done to the rows and the numbers, and what comes out."""

from collections.abc import Collection
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

import pca_core as pc
from pca_core.base.columns import as_categories
from pca_core.base.limits import MAX_LEVELS
from pca_core.base.notes import counted
from pca_core.interpreting.checking import spreads
from pca_core.preparing import choices
from pca_core.preparing.conventions import CONVENTIONS
from pca_core.preparing.pipeline import Pipeline
from pca_core.preparing.roles import GROUPING, Kind
from pca_core.preparing.steps.filling import EVERYDAY_FILLS
from pca_core.preparing.steps.step import Step
from pca_ui.charts.features import spread_bars
from pca_ui.panels import gaps, session, widgets
from pca_ui.state.study import Study

_MOST_SPREAD_BARS = 30


def _options(
    study: Study, label: str, field: str, titles: dict[str, str], help: str | None = None
) -> None:
    st.segmented_control(
        label,
        list(titles),
        format_func=titles.__getitem__,
        required=True,
        help=help,
        wrap=True,
        **session.recipe_field(study, field),
    )


def _choice(study: Study, choice: choices.Choice, only: Collection[str] | None = None) -> Step:
    """The options of `choice`, and the parameters of the chosen one, which is returned."""
    offered = {name: x for name, x in choice.options.items() if only is None or name in only}
    titles = {name: step.title for name, step in offered.items()}
    helps = (f"**{step.title}**: {step.help}" for step in offered.values() if step.help)
    _options(study, choice.label, choice.field, titles, "\n\n".join(helps) or None)
    chosen = choice.options[getattr(study.recipe, choice.field)]
    _parameters(study, chosen)
    return chosen


def _parameters(study: Study, step: Step) -> None:
    for parameter in step.parameters:
        options: dict[str, Any] = session.recipe_field(study, parameter.field)
        options |= {"min_value": parameter.type(parameter.minimum), "step": parameter.type(1)}
        if parameter.when_empty:
            options |= {"value": None, "placeholder": parameter.when_empty}
        st.number_input(
            parameter.label, format="%.10g" if parameter.type is float else None, **options
        )


def method_controls(study: Study) -> None:
    st.caption(_choice(study, choices.SCALING).help)
    if study.recipe.matrix:
        return
    has_gaps = not study.has_result or gaps.found(study) is not None
    _choice(study, choices.MISSING, None if has_gaps else (*EVERYDAY_FILLS, study.recipe.missing))
    if has_gaps or Pipeline.of(study.recipe).gap_limits.is_set:
        gaps.limit_controls(study)
    if study.has_result:
        pipeline = study.analysis.pipeline
        before_scaling = study.recipe.replace(scaling="standard", convention="sklearn")
        complete, total = study.dataset.memo.get(
            before_scaling, lambda: pipeline.count_complete_rows(study.frame)
        )
        dropping = "leaves" if pipeline.gappy_rows.needs_complete_rows else "would leave"
        st.caption(
            "No missing value is left among the features."
            if complete == total and has_gaps
            else "No feature has a missing value."
            if complete == total
            else f"Dropping incomplete rows {dropping} {complete:,} of {counted(total, 'row')}."
        )
    if not study.has_result or study.analysis.categories:
        _choice(study, choices.ENCODING)


def transform_controls(study: Study) -> None:
    for choice in choices.RESHAPING_CHOICES:
        _choice(study, choice)
    for step in choices.SELECTIONS:
        _parameters(study, step)
    st.caption("These run in this order, on the numeric features, before scaling.")


def convention_control(study: Study) -> None:
    _options(
        study, "Match the numbers of", "convention", {n: c.title for n, c in CONVENTIONS.items()}
    )
    convention = CONVENTIONS[study.recipe.convention]
    st.caption(f"Here {convention.sign_rule if study.recipe.matrix else convention.describe()}.")


def row_filter_controls(study: Study) -> None:
    rules = {rule.column: rule for rule in study.recipe.row_filters}
    frame = study.dataset.frame
    offered = [
        name
        for name, kind in study.kinds.items()
        if name in frame and (kind in GROUPING or (kind is Kind.ID and len(frame) <= MAX_LEVELS))
    ]
    waiting = [name for name in study.view.keep_only if name in frame]
    chosen = st.selectbox(
        "Filter rows by",
        dict.fromkeys((*rules, *offered)),
        index=None,
        placeholder="Choose a categorical column",
        key=f"filter_{study.dataset.serial}",
    )
    for column in dict.fromkeys(filter(None, (*rules, *waiting, chosen))):
        rule = rules.get(
            column, pc.RowFilter(column=column, values=(), keep=column in study.view.keep_only)
        )
        levels = study.dataset.memo.get(("levels", column), partial(as_categories, frame[column]))[
            1
        ]
        st.text(column)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.multiselect(
                "Rows with these values",
                dict.fromkeys((*levels, *rule.values)),
                select_all=False,
                **session.bound(
                    f"values_{column}", list(rule.values), partial(_filter, rule, "values")
                ),
            )
            st.selectbox(
                "are",
                (False, True),
                format_func=lambda keep: "the only ones kept" if keep else "left out",
                **session.bound(f"keep_{column}", rule.keep, partial(_filter, rule, "keep")),
            )


def _filter(rule: pc.RowFilter, field: str, study: Study, value: object) -> Study:
    rules = {other.column: other for other in study.recipe.row_filters}
    rules[rule.column] = rule.replace(**{field: value})
    # A filter with no value is no filter, so the View remembers which way it was set.
    waiting = [r.column for r in rules.values() if r.keep and not r.values]
    study = study.with_view(keep_only=waiting)
    return study.with_choices(row_filters=[rule for rule in rules.values() if rule.values])


def spread_chart(analysis: pc.Analysis) -> None:
    table = spreads(analysis)
    shown = table
    if len(table) > _MOST_SPREAD_BARS:
        shown = table.nlargest(_MOST_SPREAD_BARS, "SD before")
    widgets.chart(spread_bars(shown), "spread")
    if len(shown) < len(table):
        st.caption(f"The {len(shown)} of {len(table):,} features that spread most before scaling.")


def prepared_table(analysis: pc.Analysis) -> None:
    first = np.arange(min(widgets.PREVIEW_ROWS, len(analysis.fitted)))
    table = analysis.prepared(first).set_axis(analysis.row_names(analysis.rows[first]))
    widgets.table(table, "The prepared table", analysis.n_rows)
    st.caption("These are the numbers that are decomposed. Every scaling also centres them.")

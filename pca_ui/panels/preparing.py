"""What is done to the rows and the numbers, and what comes out."""

from functools import partial

import numpy as np
import streamlit as st

import pca_core as pc
from pca_core.columns import as_categories
from pca_core.conventions import CONVENTIONS
from pca_core.interpreting.checking import spreads
from pca_core.limits import MAX_LEVELS
from pca_core.notes import counted
from pca_core.preparing.roles import GROUPING, Kind
from pca_core.preparing.rows import count_complete_rows
from pca_core.preparing.scaling import SCALINGS
from pca_ui import session, widgets
from pca_ui.charts.features import spread_figure
from pca_ui.workspace import Workspace

_MISSING = {"mean": "Fill with mean", "median": "Fill with median", "drop": "Drop the row"}
_ENCODINGS = {"famd": "Balanced (FAMD)", "dummy": "Dummy (0/1)"}
_NORMALISATIONS = {"none": "None", "total": "To a total", "snv": "SNV"}
_TRANSFORMS = {"none": "None", "log": "log(x)", "log1p": "log(1+x)"}
_MOST_SPREAD_BARS = 30


def _options(label: str, field: str, titles: dict[str, str], help: str | None = None) -> None:
    state = session.recipe_field(field)
    st.segmented_control(
        label,
        list(titles),
        format_func=titles.__getitem__,
        required=True,
        help=help,
        wrap=True,
        **state,
    )


def method_controls(work: Workspace) -> None:
    recipe = work.recipe
    _options("Scaling", "scaling", {name: scaling.title for name, scaling in SCALINGS.items()})
    st.caption(SCALINGS[recipe.scaling].advice)
    _options("Missing values", "missing", _MISSING)
    if work.analysis:
        steps = recipe.replace(scaling="standard", convention="sklearn")
        complete, total = work.table_memo.get(
            steps, lambda: count_complete_rows(work.frame, recipe)
        )
        dropping = "leaves" if recipe.missing == "drop" else "would leave"
        st.caption(
            "No feature has a missing value."
            if complete == total
            else f"Dropping incomplete rows {dropping} {complete:,} of {counted(total, 'row')}."
        )
    if work.analysis is None or work.analysis.encoder.categories:
        _options(
            "Encoding of categories",
            "encoding",
            _ENCODINGS,
            "Balanced keeps every level and weighs it by its share, as FactoMineR's FAMD does. "
            "Dummy drops the first level and scales the rest like any column.",
        )


def transform_controls(work: Workspace) -> None:
    _options(
        "Normalise each row",
        "row_normalisation",
        _NORMALISATIONS,
        "To a total: for counts, such as counts per million. SNV: for spectra; each row gets "
        "mean 0 and standard deviation 1.",
    )
    if work.recipe.row_normalisation == "total":
        state = session.recipe_field("row_total")
        st.number_input("Total", min_value=1e-9, step=1.0, format="%.10g", **state)
    _options("Logarithm", "transform", _TRANSFORMS, "Natural. Use log(1+x) where there are zeros.")
    state = session.recipe_field("most_variable")
    st.number_input(
        "Keep only the most variable features", 1, value=None, placeholder="All", **state
    )
    st.caption("These run in this order, on the numeric features, before scaling.")


def convention_control(work: Workspace) -> None:
    _options("Match the numbers of", "convention", {n: c.title for n, c in CONVENTIONS.items()})
    st.caption(f"Here {CONVENTIONS[work.recipe.convention].describe()}.")


def row_filter_controls(work: Workspace) -> None:
    rules = {rule.column: rule for rule in work.recipe.row_filters}
    frame = work.dataset.frame
    offered = [
        name
        for name, kind in work.kinds.items()
        if name in frame and (kind in GROUPING or (kind is Kind.ID and len(frame) <= MAX_LEVELS))
    ]
    chosen = st.selectbox(
        "Filter rows by",
        dict.fromkeys((*rules, *offered)),
        index=None,
        placeholder="Choose a categorical column",
        key=f"filter_{work.dataset.serial}",
    )
    for column in dict.fromkeys(filter(None, (*rules, chosen))):
        rule = rules.get(column, pc.RowFilter(column=column, values=(), keep=False))
        levels = work.table_memo.get(("levels", column), partial(as_categories, frame[column]))[1]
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
                disabled=not rule.values,
                **session.bound(f"keep_{column}", rule.keep, partial(_filter, rule, "keep")),
            )


def _filter(rule: pc.RowFilter, field: str, work: Workspace, value: object) -> None:
    rules = {other.column: other for other in work.recipe.row_filters}
    rules[rule.column] = rule.replace(**{field: value})
    work.change_recipe(row_filters=[rule for rule in rules.values() if rule.values])


def spread_chart(analysis: pc.Analysis) -> None:
    table = spreads(analysis)
    shown = table
    if len(table) > _MOST_SPREAD_BARS:
        shown = table.nlargest(_MOST_SPREAD_BARS, "SD before")
    widgets.chart(spread_figure(shown), "spread", "Each feature's spread before and after scaling")
    if len(shown) < len(table):
        st.caption(f"The {len(shown)} of {len(table):,} features that spread most before scaling.")


def prepared_table(analysis: pc.Analysis) -> None:
    first = np.arange(min(widgets.PREVIEW_ROWS, analysis.n_rows))
    table = analysis.prepared(first).set_axis(analysis.row_names(analysis.rows[first]))
    widgets.table(table, "The prepared table", analysis.n_rows)
    st.caption("These are the numbers that are decomposed. Every scaling also centres them.")

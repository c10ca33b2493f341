"""Picking rows out of a plot, and leaving rows out of the fit."""

import numpy as np
import streamlit as st

import pca_core as pc
from pca_core.base.arrays import Ints
from pca_core.base.columns import row_titles
from pca_core.base.notes import rows_named
from pca_core.results.rows.selection import differences_from_rest, rows_inside
from pca_ui.charts.rows.cloud import plane_points
from pca_ui.charts.variables.feature_charts import ranked_bars
from pca_ui.charts.visibility import Showing
from pca_ui.panels import chart_events, session, widgets
from pca_ui.state import added_columns
from pca_ui.state.row_noun import row_noun
from pca_ui.state.study import Study

_MOST_OFFERED_ROWS = 3000
_MOST_LISTED_EXCLUSIONS = 60
_MOST_DIFFERENCES = 10
_LONGEST_NAME = 60


# The Recipe's fields of rows that are picked by hand: where to pick them, and the way back.
_PICKED = {
    "excluded_rows": ("Choose here, lasso on Projection, or pick on Outliers", "Restore all rows"),
    "supplementary_rows": ("Choose here, or lasso on Projection", "Fit these rows again"),
}


def take_lasso(key: str, analysis: pc.Analysis, showing: Showing) -> None:
    """The shapes decide, not the points that the browser reports, since not every row is drawn."""
    is_adding = chart_events.is_adding(key)
    drawn = st.session_state[key]["selection"]
    polygons = [np.column_stack([lasso["x"], lasso["y"]]) for lasso in drawn["lasso"]]
    for box in drawn["box"]:
        polygons.append(np.column_stack([np.repeat(box["x"], 2), np.take(box["y"], [0, 1, 1, 0])]))

    def select(study: Study) -> Study:
        points = plane_points(analysis, showing.view.axes(analysis))
        inside = [rows_inside(points, polygon) for polygon in polygons]
        shown = showing.rows
        inside = [places[shown[places]] for places in inside]
        if is_adding and study.results.selection is not None:
            inside.append(study.results.selection)
        found = np.unique(np.concatenate(inside)) if any(map(len, inside)) else None
        return study.selecting(analysis, found)

    session.change(select)()


def visible_selection(study: Study, showing: Showing) -> Ints | None:
    """The places of the selected rows, less those that have been hidden since. None if none."""
    if (places := study.results.selection) is None:
        return None
    visible: Ints = places[showing.rows[places]]
    return visible if len(visible) else None


def selected_rows(study: Study, places: Ints) -> None:
    analysis = study.analysis
    rows = analysis.rows[places]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{row_noun(study).counted(len(rows))} selected**", width="content")
        st.button(
            "Exclude and refit",
            type="primary",
            key="exclude_selection",
            on_click=session.change(lambda study: study.excluding(rows.tolist())),
        )
        st.button(
            "Make supplementary",
            key="supplementary_selection",
            help="Refit without these rows, but still score and draw them.",
            on_click=session.change(lambda study: study.setting_aside(rows.tolist())),
        )
        st.button("Clear the selection", on_click=session.change(Study.without_selection))
    _name_control(rows)
    picture, listing = st.columns(2)
    if len(rows) < len(analysis.fitted):
        differences = study.remember(
            ("differences", places.tobytes()), lambda: differences_from_rest(analysis, places)
        )
        title = "Their mean minus the others' (standard deviations)"
        with picture:
            figure = ranked_bars(
                differences.head(_MOST_DIFFERENCES), title, "What sets the selected rows apart"
            )
            widgets.chart(figure, "differences")
    first = rows[: widgets.PREVIEW_ROWS]
    with listing:
        widgets.table(
            analysis.frame.iloc[first].set_axis(first + 1), "The selected rows", len(rows)
        )


def _name_control(rows: Ints) -> None:
    def add() -> None:
        name = st.session_state["selection_name"]
        session.change(lambda study: added_columns.with_named_selection(study, name, rows))()

    with (
        st.form("name_selection", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"),
    ):
        st.text_input(
            "Name these rows",
            key="selection_name",
            max_chars=_LONGEST_NAME,
            width=260,
            help="Adds a column that you can use to colour, filter and export. Reuse a name to "
            "add rows to that group.",
        )
        st.form_submit_button("Add to a column", on_click=add)


def picked_rows(study: Study) -> None:
    """Show any rows that were excluded, or made supplementary, by hand."""
    for field in _PICKED:
        if getattr(study.recipe, field):
            picked_controls(study, field)


def picked_controls(study: Study, field: str) -> None:
    """List, add and restore the rows in this `field` of the Recipe."""
    picked, frame = getattr(study.recipe, field), study.frame
    adjective, (placeholder, restore) = field.removesuffix("_rows"), _PICKED[field]
    if len(picked) > _MOST_LISTED_EXCLUSIONS:
        st.markdown(f"**{len(picked):,} {adjective}:** {rows_named(sorted(picked), 20)}.")
    else:
        offered = list(range(len(frame)) if len(frame) <= _MOST_OFFERED_ROWS else picked)
        titles = row_titles(frame, study.recipe.id_column, np.array(offered, dtype=int))
        labels = dict(zip(offered, titles, strict=True))
        st.multiselect(
            f"{adjective.capitalize()} rows",
            labels,
            format_func=labels.__getitem__,
            select_all=False,
            wrap=True,
            placeholder=placeholder,
            **session.bound(field, list(picked), lambda s, rows: s.picking(field, rows)),
        )
    if picked:
        st.button(restore, on_click=session.change(lambda s: s.picking(field, ())))

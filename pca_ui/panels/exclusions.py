"""Picking rows out of a plot, and leaving rows out."""

import numpy as np
import streamlit as st

import pca_core as pc
from pca_core.base.arrays import Ints
from pca_core.base.columns import row_titles
from pca_core.base.notes import counted, rows_named
from pca_core.interpreting.selection import differences_from_rest, rows_inside
from pca_ui.charts.features import ranked_bars
from pca_ui.charts.projection import plane_points
from pca_ui.panels import session, widgets
from pca_ui.state.study import Study

_MOST_OFFERED_ROWS = 3000
_MOST_LISTED_EXCLUSIONS = 60
_MOST_DIFFERENCES = 10


def take_lasso(key: str, analysis: pc.Analysis, axes: tuple[int, ...]) -> None:
    """The shapes decide, not the points that the browser reports, since not every row is drawn."""
    drawn = st.session_state[key]["selection"]
    polygons = [np.column_stack([lasso["x"], lasso["y"]]) for lasso in drawn["lasso"]]
    for box in drawn["box"]:
        polygons.append(np.column_stack([np.repeat(box["x"], 2), np.take(box["y"], [0, 1, 1, 0])]))

    def select(study: Study) -> Study:
        points = plane_points(analysis, axes)
        inside = [rows_inside(points, polygon) for polygon in polygons]
        found = np.unique(np.concatenate(inside)) if any(map(len, inside)) else None
        return study.selecting(analysis, found)

    session.change(select)()


def selected_rows(study: Study, places: Ints) -> None:
    analysis = study.analysis
    rows = analysis.rows[places]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{counted(len(rows), 'row')} selected**", width="content")
        st.button(
            "Exclude and refit",
            type="primary",
            key="exclude_selection",
            on_click=session.change(lambda study: study.excluding(rows.tolist())),
        )
        st.button("Clear the selection", on_click=session.change(Study.without_selection))
    picture, listing = st.columns(2)
    if len(rows) < analysis.n_rows:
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


def exclusion_controls(study: Study, *, always: bool = False) -> None:
    excluded, frame = study.recipe.excluded_rows, study.frame
    if not (excluded or always):
        return
    if len(excluded) > _MOST_LISTED_EXCLUSIONS:
        st.markdown(f"**{len(excluded):,} excluded:** {rows_named(sorted(excluded), 20)}.")
    else:
        offered = list(range(len(frame)) if len(frame) <= _MOST_OFFERED_ROWS else excluded)
        titles = row_titles(frame, study.recipe.id_column, np.array(offered, dtype=int))
        labels = dict(zip(offered, titles, strict=True))
        st.multiselect(
            "Excluded rows",
            labels,
            format_func=labels.__getitem__,
            select_all=False,
            wrap=True,
            placeholder="Choose here, lasso on Projection, or pick on Outliers",
            **session.bound("excluded", list(excluded), Study.with_exclusions),
        )
    if excluded:
        st.button("Restore all rows", on_click=session.change(lambda s: s.with_exclusions(())))

"""A second file, scored by the fitted model."""

from dataclasses import dataclass, replace

import pandas as pd
import streamlit as st

import pca_core as pc
from pca_core.analysis import row_names
from pca_core.arrays import Ints
from pca_core.exporting.spreadsheets import to_csv
from pca_core.exporting.tables import beside_ids
from pca_core.interpreting.outliers import distances
from pca_core.model import Model
from pca_core.new_files import read_new_rows
from pca_core.notes import Notes, counted, quoted
from pca_core.preparing.new_rows import NewRows, needs_start_year
from pca_ui import session, widgets
from pca_ui.charts.cloud import add_new_rows
from pca_ui.charts.outliers import outlier_figure
from pca_ui.charts.projection import empty_plane, plane_figure
from pca_ui.charts.style import legend_above
from pca_ui.dataset import NewFile
from pca_ui.panels.outliers import found_outliers
from pca_ui.panels.scores import plane_cloud
from pca_ui.workspace import Workspace


@dataclass(frozen=True, eq=False)
class _Scored:
    rows: NewRows
    scores: pd.DataFrame
    distances: pd.DataFrame
    notes: Notes


def new_rows(work: Workspace, model: Model, options: pc.ReadOptions, kept: int) -> None:
    """`model` is the Analysis on show, or a model that was saved without its data."""

    def take(work: Workspace, name: str, data: bytes) -> None:
        table = read_new_rows(data, model, options)
        # A file that cannot be scored is refused here, and the previous one stays.
        model.encode(table.frame, model.recipe.start_year)
        work.new_file = NewFile(name, data, table)

    widgets.uploader("New rows, with the same column names. Nothing is refitted.", "new", take)
    if (file := work.new_file) is None:
        return
    if needs_start_year(model.encoder, file.table.frame):
        state = session.bound(
            "new_year",
            file.start_year,
            lambda work, year: setattr(work, "new_file", replace(file, start_year=year)),
        )
        st.number_input("The year of the first new row", value=None, step=1, width=260, **state)
        if file.start_year is None:
            st.info("The analysis derived a year from the order of the months, so it needs this.")
            return
    axes = work.view.axes(model)
    count = max(kept, max(axes) + 1)
    scored = session.remembered(
        ("new rows", file, model, kept, count),
        lambda: _score(file, model, options, kept, count),
        "Scoring…",
    )
    widgets.cautions(scored.notes)
    _show(work, model, file, scored, kept)
    widgets.plain_notes(scored.notes, "")


def _score(file: NewFile, model: Model, options: pc.ReadOptions, kept: int, count: int) -> _Scored:
    # Read again, because how cells are read depends on which columns are categories now.
    table = read_new_rows(file.data, model, options)
    rows = model.encode(table.frame, file.start_year)
    far = distances(model, rows.encoded, kept)
    return _Scored(rows, model.scores_of(rows, count), far, (*table.notes, *rows.notes))


def _show(work: Workspace, model: Model, file: NewFile, scored: _Scored, kept: int) -> None:
    view, rows, axes = work.view, scored.rows, work.view.axes(model)
    numbers = rows.encoded.rows + 1

    def names(places: Ints) -> list[str]:
        return row_names(rows.frame, model.recipe.id_column, rows.encoded.rows[places])

    def table() -> bytes:
        values = pd.concat(
            [scored.scores.iloc[:, :kept].reset_index(drop=True), scored.distances], axis=1
        )
        return to_csv(beside_ids(values, rows.frame, rows.encoded.rows, model.recipe))

    summary = f"{counted(len(numbers), 'new row')} from {quoted(file.name)}."
    if isinstance(model, pc.Analysis):
        found, cloud = found_outliers(work, model)
        beyond = int((found.excess(scored.distances) > 1).sum())
        summary += f" Beyond a {found.level * 100:g}% limit: {beyond:,}."
        plane = plane_figure(model, plane_cloud(work, model, axes), axes, view, 440)
    else:
        plane = empty_plane(model, axes, view, 440)
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.download("Their scores, T² and Q", "new_scores.csv", table, type="primary")
        st.button("Remove", on_click=session.request(lambda work: setattr(work, "new_file", None)))
        widgets.lead(summary)

    left, right = st.columns(2, gap="medium")
    with left:
        caption = add_new_rows(
            plane, scored.scores.to_numpy()[:, axes], numbers, names, widgets.ink()
        )
        plane.update_layout(legend=legend_above() | {"title": {"text": ""}})
        widgets.chart(plane, "new_projection", "The new rows over the fitted projection")
        widgets.caption(caption)
    if isinstance(model, pc.Analysis):
        with right:
            figure = outlier_figure(cloud, found, for_new_rows=True).update_layout(height=440)
            far = scored.distances.to_numpy()[:, : 2 if found.q_limit else 1]
            add_new_rows(figure, far, numbers, names, widgets.ink())
            widgets.chart(figure, "new_outliers", "The new rows' T² and Q")
            st.caption(
                "T² has the F limit for new rows. Q's limit comes from the fitted rows, so with "
                "few rows for each feature, clean new rows pass it more often."
            )

"""A second file, scored by the fitted model."""

from dataclasses import dataclass, replace

import pandas as pd
import streamlit as st

import pca_core as pc
from pca_core.base.columns import row_titles
from pca_core.base.errors import NotATableError
from pca_core.base.notes import Caution, Hint, Notes, counted, quoted
from pca_core.fitting.model import Model
from pca_core.fitting.needs import Need
from pca_core.fitting.new_files import read_new_rows
from pca_core.preparing.rows import Rows
from pca_core.results.imputed_cells import FILLED, filled_column
from pca_core.results.outliers.distances import Limits, distances
from pca_core.results.outliers.new_outliers import failing, judged
from pca_core.results.outliers.outlier_wording import (
    NO_LIMITS,
    limit_cautions,
    new_limits_caption,
    new_rows_count,
)
from pca_core.results.row_ids import beside_ids
from pca_core.results.sheet import to_csv
from pca_ui.charts.outliers.distance_chart import outlier_chart
from pca_ui.charts.rows.cloud import NewPoints
from pca_ui.charts.rows.projection import new_rows_projection
from pca_ui.panels import session, text, widgets
from pca_ui.panels.data.reading_options import Reading, reading_controls
from pca_ui.state.memo import Memo
from pca_ui.state.sources import NewFile
from pca_ui.state.study import Study
from pca_ui.state.tab_session import TabSession
from pca_ui.state.view import View


@dataclass(frozen=True, eq=False)
class _Scorer:
    """A model, with its `study` unless it was saved without data."""

    model: Model
    options: pc.ReadOptions
    kept: int
    study: Study | None
    memo: Memo
    stored_limits: Limits | None = None

    @property
    def limits(self) -> Limits | None:
        return self.study.outliers.limits_new if self.study else self.stored_limits

    @property
    def axes(self) -> tuple[int, ...]:
        return (self.study.view if self.study else View()).axes(self.model)


@dataclass(frozen=True, eq=False)
class _Scored:
    rows: Rows
    scores: pd.DataFrame
    # t2 and q, with the flags and their causes where there are limits.
    distances: pd.DataFrame
    notes: Notes


def new_rows(study: Study) -> None:
    options, memo, file = study.dataset.table.options, study.results.memo, study.new_file
    if saved := study.dataset.without_data:
        scorer = _Scorer(saved.model, options, saved.components, None, memo, saved.stored_limits)
    else:
        scorer = _Scorer(study.analysis, options, study.kept, study, memo)
    model = scorer.model

    def take(tab: TabSession, name: str, data: bytes) -> None:
        # A file that no option can help is refused here, and the previous one stays.
        if isinstance(error := _read(scorer, file := NewFile(name, data)), NotATableError):
            raise error
        _keep(tab, file)

    model.require(Need.ROWS)
    widgets.uploader(
        "New rows, with the same column names. Nothing is refitted.",
        "new",
        take,
        accept_multiple_files=True,
    )
    if file is None:
        return
    table = _read(scorer, file)
    outcome = st.container()
    with st.expander("How the new rows are read"):
        reading_controls(
            Reading(
                file.data,
                file.options,
                None if isinstance(table, pc.DataError) else table,
                lambda tab, options: _keep(tab, replace(file, options=options)),
                "read_new",
            )
        )
    with outcome:
        try:
            if isinstance(table, pc.DataError):
                raise table
            _score_and_show(scorer, file, table)
        except pc.DataError as error:
            st.error(text.markdown(f"{quoted(file.name)} cannot be scored. {error}"))
            st.button("Remove", on_click=session.act(lambda tab: _keep(tab, None)))


def _keep(tab: TabSession, file: NewFile | None) -> None:
    tab.apply(lambda study: study.scoring(file))


def _read(scorer: _Scorer, file: NewFile) -> pc.Table | pc.DataError:
    """Remembered with the model, since how cells are read depends on which are categories now."""

    def read() -> pc.Table | pc.DataError:
        try:
            return read_new_rows(file.data, scorer.model, scorer.options, file.options, file.name)
        except pc.DataError as error:
            return error

    return scorer.memo.get(("new table", file), read)


def _score_and_show(scorer: _Scorer, file: NewFile, table: pc.Table) -> None:
    if scorer.model.needs_start_year(table.frame):
        state = session.bound_to_action(
            "new_year",
            file.start_year,
            lambda tab, year: _keep(tab, replace(file, start_year=year)),
        )
        st.number_input("The year of the first new row", value=None, step=1, width=260, **state)
        if file.start_year is None:
            st.info("The analysis derived a year from the order of the months, so it needs this.")
            return
    with widgets.busy("Scoring…"):
        key = ("new rows", file, scorer.kept, scorer.axes, scorer.limits)
        scored = scorer.memo.get(key, lambda: _score(scorer, table, file.start_year))
    widgets.cautions(scored.notes)
    _show(scorer, file, scored)
    widgets.plain_notes(scored.notes, "")


def _score(scorer: _Scorer, table: pc.Table, start_year: int | None) -> _Scored:
    model = scorer.model
    rows = model.new_rows(table.frame, start_year)
    scores = model.scores_of(rows, max(scorer.kept, max(scorer.axes) + 1))
    # Nothing offers corrections for new rows, so a hint is a caution here.
    read = (Caution(note) if isinstance(note, Hint) else note for note in table.notes)
    if limits := scorer.limits:
        far = judged(model, rows, limits)
        cautions = limit_cautions(model, limits, far)
    else:
        far = distances(model, rows, scorer.kept).assign(**filled_column(rows))
        cautions = (Caution(NO_LIMITS),)
    return _Scored(rows, scores, far, (*read, *rows.notes, *cautions))


def _show(scorer: _Scorer, file: NewFile, scored: _Scored) -> None:
    model, study, rows = scorer.model, scorer.study, scored.rows

    def table() -> bytes:
        scores = scored.scores.iloc[:, : scorer.kept].reset_index(drop=True)
        values = pd.concat([scores, scored.distances], axis=1)
        return to_csv(beside_ids(values, rows.frame, rows.positions, model.recipe))

    summary = f"{counted(len(rows), 'new row')} from {quoted(file.name)}."
    if limits := scorer.limits:
        summary += f" {new_rows_count(scored.distances, limits)}"
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.download("Their scores, T² and Q", "new_scores.csv", table, type="primary")
        st.button("Remove", on_click=session.act(lambda tab: _keep(tab, None)))
        widgets.lead(summary)

    left, right = st.columns(2, gap="medium")
    points = NewPoints(rows, model.recipe.id_column, scored.scores.to_numpy()[:, scorer.axes])
    with left:
        widgets.slow_chart(lambda: new_rows_projection(model, study, points), "new_projection")
    if limits is None:
        return
    if study:
        far = scored.distances[["t2", "q"] if limits.q else ["t2"]].to_numpy()
        with right:
            widgets.chart(
                outlier_chart(study, new=replace(points, at=far)), "new_outliers", said=""
            )
    with st.container() if study else right:
        _failing_rows(model, scored, limits)
        widgets.caption(new_limits_caption(limits))


def _failing_rows(model: Model, scored: _Scored, limits: Limits) -> None:
    places = failing(scored.distances, limits)
    if not len(places):
        return
    rows, first = scored.rows, places[: widgets.PREVIEW_ROWS]
    worst = scored.distances.iloc[first]
    names = row_titles(rows.frame, model.recipe.id_column, rows.positions[first])
    table = pd.DataFrame(
        {"Row": names, "Times its limit": limits.excess(worst), "Causes": worst["causes"]}
    )
    if FILLED in worst:
        table["Filled cells"] = worst[FILLED]
    widgets.table(
        table,
        "The new rows beyond a limit, worst first",
        len(places),
        hide_index=True,
        column_config=widgets.numbers("%.2f", ["Times its limit"]),
    )

"""Two studies side by side."""

import weakref
from collections.abc import Callable, Mapping
from typing import NamedTuple

import pandas as pd
import streamlit as st

import pca_core as pc
from pca_core.base.columns import row_titles
from pca_core.base.notes import quoted
from pca_core.results.comparison import comparison_wording as words
from pca_core.results.comparison.agreement import MOST_COMPARED, Comparison, compare
from pca_ui.charts.comparison import comparison_charts as charts
from pca_ui.charts.figure import Figure
from pca_ui.panels import session, text, widgets
from pca_ui.state.differences import differences
from pca_ui.state.study import Study
from pca_ui.state.tab_session import TabSession

_COMPARED = "compared_with"


class Side(NamedTuple):
    study: Study
    name: str


def open_beside(start: session.Action) -> Callable[[], None]:
    """A widget callback to `start` a new study, and compare it with the one now on show."""
    shown = session.study_id()

    def add(tab: TabSession) -> None:
        start(tab)
        tab.tabs[_COMPARED] = shown

    return session.act(add)


def offer_duplicate(name: str) -> None:
    """For a visitor whose only study is called `name`."""
    widgets.lead(
        f"{quoted(name)} is your only study. To compare two, duplicate it and change the "
        "copy in Prepare, or load another table."
    )
    st.button(
        "Duplicate this study",
        key="duplicate_to_compare",
        icon=":material/content_copy:",
        on_click=open_beside(TabSession.duplicate),
    )


def choose_other(name: str, others: Mapping[str, str]) -> str:
    """The id, among `others` (id to name), of the study to set beside the one called `name`."""
    chosen = session.open_tab(_COMPARED)
    chosen = chosen if chosen in others else list(others)[-1]
    # A selectbox keeps its old text when only an option's name changes.
    key = f"{_COMPARED}_{hash(tuple(others.items()))}"
    st.selectbox(
        text.markdown(f"Compare {quoted(name)} with"),
        list(others),
        format_func=others.__getitem__,
        width=420,
        **session.look(_COMPARED, key, chosen),
    )
    return chosen


def side_by_side(study: Study, name: str, other_id: str, other_name: str) -> None:
    """`study`, called `name`, beside the visitor's study `other_id`, as far as both allow."""
    try:
        with widgets.busy("Opening…"):
            other = session.current_tab().other_study(other_id)
    except pc.DataError as error:
        st.error(text.markdown(str(error)), icon=":material/error:")
        return
    first, second = Side(study, name), Side(other, other_name)
    with st.container():
        # The shell has said so already of the study on show.
        if other.corrections:
            st.warning(
                text.markdown(
                    f"{quoted(other_name)} is in doubt, and so is this comparison. "
                    f"{other.corrections[0].reason} Switch to that study to resolve it."
                ),
                icon=":material/warning:",
            )
    if not (study.has_result and other.has_result):
        _without_result(first, second)
        return
    count = min(max(study.kept, other.kept), MOST_COMPARED)
    with widgets.busy("Comparing…"):
        # A weak key, so that a deleted study's table is not kept alive from here.
        found = study.remember(
            ("comparison", weakref.ref(other.analysis), count),
            lambda: compare(study.analysis, other.analysis, count),
        )
    with st.container():
        rows = words.rows_sentence(found, study.analysis, other.analysis)
        widgets.lead(words.verdict(found))
        widgets.cautions([rows])
        _choices(first, second)
    widgets.tabs(
        "compare",
        {
            "Projections": lambda: _projections(first, second, found, rows),
            "Screes": lambda: _pair(first, second, charts.aligned_screes(study, other), "scree"),
            "Components": lambda: _components(first, second, found, rows),
            "Rows that moved": lambda: _moves(first, second, found, rows),
        },
    )


def _without_result(first: Side, second: Side) -> None:
    _choices(first, second)
    for column, side, key in zip(st.columns(2), (first, second), ("first", "second"), strict=True):
        with column:
            if not side.study.has_result:
                problem = f"{quoted(side.name)} has no result yet. {side.study.results.problem}"
                widgets.info(problem)
            else:
                _figure(side, charts.alone(side.study), f"alone_{key}")


def _choices(first: Side, second: Side) -> None:
    found = differences(first.study.setup, second.study.setup)
    if not found:
        st.caption("The two studies make the same choices. Change one in Prepare, and come back.")
        return
    cells = [[text.markdown(x) for x in (one.what, one.first, one.second)] for one in found]
    titles = ["What differs", text.name(first.name), text.name(second.name)]
    # Unlike a dataframe, it wraps a long list of features.
    st.table(pd.DataFrame(cells, columns=titles), hide_index=True, border="horizontal")


def _pair(first: Side, second: Side, figures: tuple[Figure, Figure], key: str) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        _figure(first, figures[0], f"first_{key}")
    with right:
        _figure(second, figures[1], f"second_{key}")


def _figure(side: Side, figure: Figure, key: str) -> None:
    st.markdown(f"{text.name(side.name)} :gray[· {side.study.analysis.extent}]")
    widgets.chart(figure, key, of=side.study)


def _projections(first: Side, second: Side, found: Comparison, rows: str) -> None:
    with widgets.busy("Drawing…"):
        figures = charts.aligned_projections(first.study, second.study, found.plane)
    _pair(first, second, figures, "projection")
    aligning = words.alignment_sentences(found, second.study.analysis, second.name)
    widgets.caption(" ".join([*aligning, rows]))
    if found.agreement is not None:
        widgets.caption(words.AGREEMENT)


def _components(first: Side, second: Side, found: Comparison, rows: str) -> None:
    ours, theirs = first.study.analysis, second.study.analysis
    pairing = f"{rows} {words.features_sentence(found, ours, theirs)}"
    if not found.matches:
        st.info(text.markdown(f"The components cannot be matched. {pairing}"))
        return
    table = pd.DataFrame(
        {
            "first": ours.components.name(match.first),
            "second": theirs.components.name(match.second) + (", flipped" if match.flipped else ""),
            "Scores": match.correlation,
            "Loadings": match.congruence,
        }
        for match in found.matches
    ).dropna(axis=1, how="all")
    titles = {"first": first.name, "second": f"Its match in {second.name}"}
    formats = widgets.numbers("%.3f", ["Scores", "Loadings"])
    picture, reading = st.columns([3, 2], gap="medium")
    with picture:
        alt = "Each component's match, and how well they agree"
        widgets.table(table, alt, column_config=titles | formats, hide_index=True)
        widgets.caption(pairing)
    with reading:
        st.markdown(widgets.bullets(words.reading_the_matches(found)))


def _moves(first: Side, second: Side, found: Comparison, rows: str) -> None:
    if (moves := found.moves) is None:
        st.info(text.markdown(rows))
        return
    widgets.lead(words.moves_sentence(moves))
    if not len(moves.places):
        return
    analysis = first.study.analysis
    picture, listing = st.columns([3, 2], gap="medium")
    with picture:
        widgets.chart(
            charts.moved_rows(first.study, second.study, moves, (first.name, second.name)),
            "moved_rows",
        )
    with listing:
        names = row_titles(analysis.frame, analysis.recipe.id_column, analysis.rows[moves.places])
        table = pd.DataFrame({"Row": names, "Moved": moves.distances})
        formats = widgets.numbers("%.2f", ["Moved"])
        widgets.table(table, "The rows that moved most", column_config=formats, hide_index=True)
        widgets.caption(
            f"The farthest of {found.shared_rows:,} shared rows. "
            f"Row numbers are those of {quoted(first.name)}."
        )

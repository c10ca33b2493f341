"""Choosing the rows that the projection labels."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import streamlit as st

from pca_core.base.arrays import Ints
from pca_core.base.columns import row_ids
from pca_core.base.notes import counted
from pca_ui.charts.rows.row_labels import extreme_count, labels_all, named_rows, plotted_rows
from pca_ui.charts.style import MOST_LABELS
from pca_ui.panels import session, widgets
from pca_ui.state.row_search import matching
from pca_ui.state.study import Study

_MOST_OFFERED = 1_000


def label_controls(study: Study) -> None:
    """One switch, which opens to the choice of rows."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle("Row labels", **session.view_field(study, "row_labels"))
        if study.view.row_labels:
            widgets.popover(
                "Which rows", "which_rows", lambda: _choice_controls(study), size="small"
            )


def _choice_controls(study: Study) -> None:
    analysis, chosen = study.analysis, named_rows(study).tolist()
    is_all = labels_all(study) and not extreme_count(study)
    st.number_input(
        "The most extreme",
        0,
        MOST_LABELS,
        value=None,
        placeholder="All rows are labelled" if is_all else "How many",
        help="The rows farthest from the origin in this picture.",
        **session.view_field(study, "extreme_labels", extreme_count(study) or None),
    )
    offered = np.array(list(dict.fromkeys([*chosen, *_found(study).tolist()])), dtype=int)
    names = dict(zip(offered.tolist(), analysis.row_names(offered), strict=True))
    st.multiselect(
        "These rows",
        list(names),
        format_func=names.__getitem__,
        select_all=False,
        width=320,
        placeholder="Choose by name",
        **session.bound("labelled_rows", chosen, _labelling),
    )
    if (selection := study.results.selection) is None:
        st.caption("Or drag around some points, and label them here.")
        return
    rows = [*chosen, *analysis.rows[selection[: MOST_LABELS + 1]].tolist()]
    too_many = len(set(rows)) > MOST_LABELS
    st.button(
        f"Label the {counted(len(selection), 'selected row')}",
        disabled=too_many,
        on_click=session.change(lambda study: _labelling(study, rows)),
    )
    if too_many:
        st.caption(f"At most {MOST_LABELS} rows can be chosen. Select fewer.")


def _labelling(study: Study, rows: Iterable[int]) -> Study:
    return study.with_view(labelled_rows=tuple(dict.fromkeys(rows)))


def _found(study: Study) -> Ints:
    """The positions of the rows to offer: all, or in a long table those that a search finds."""
    analysis, rows = study.analysis, plotted_rows(study)
    if len(rows) <= _MOST_OFFERED:
        return rows
    wanted = st.text_input("Find rows", placeholder="Part of a name, or a number").strip()
    if wanted:
        names = study.remember(
            "row ids",
            lambda: pd.DataFrame(row_ids(analysis.frame, analysis.recipe.id_column, rows)),
        )
        rows = rows[matching(pd.Series(rows + 1), names, wanted)]
    if len(rows) > _MOST_OFFERED:
        st.caption(f"The list has the first {_MOST_OFFERED:,} of {len(rows):,} rows.")
    return rows[:_MOST_OFFERED]

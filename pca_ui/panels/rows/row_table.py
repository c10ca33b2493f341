"""Every row's results in one table."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pca_core.base.notes import counted
from pca_core.results.imputed_cells import FILLED
from pca_core.results.rows.row_request import MOST_GROUPS, RowsFinding
from pca_core.results.sheet import to_csv
from pca_ui.panels import findings, session, widgets
from pca_ui.state import own_data
from pca_ui.state.row_search import as_shown, matching
from pca_ui.state.study import Study

_SEARCH = "rows_search"
_MOST_UNSCROLLED = 14
# Each kind of number's format, unless that follows from its size, and its meaning.
_KINDS = {
    "cluster": ("%d", "As on the Groups page. 1 is the largest."),
    "rank": ("%d", "1 is the highest score."),
    "group": ("%d", "The quantile group. 1 has the lowest scores."),
    "scale": ("%.1f", "The score, from the lowest fitted row (0) to the highest (100)."),
    "score": ("", "The row's score."),
    "cos2": ("%.3f", "How well this component represents the row, from 0 to 1."),
    "kept cos2": ("%.3f", "How well the kept components represent the row, from 0 to 1."),
    "contribution": ("", "The row's share of the component, in percent."),
    "t2": ("", "The row's distance from the centre, within the kept components."),
    "q": ("", "The row's squared distance from the kept components."),
    FILLED: ("%d", "How many of the row's numbers were missing."),
    "supplementary": ("%d", "1 for a row that was scored but not fitted."),
}


def panel(study: Study) -> None:
    opening = st.container()
    wanted = _controls(study)
    found: RowsFinding | None = findings.finding(study, "rows")
    if found is None:
        return
    with opening:
        findings.lead(study, "rows", found.lead())
    if sentences := found.index_reading():
        widgets.lead(" ".join(sentences))
    _listing(found, wanted)
    widgets.caption(found.note())
    widgets.small_print(
        "What the columns mean",
        "cos² is how well a component represents a row, from 0 to 1.",
        "A contribution is the row's share of a component, in percent.",
        "T² is its distance from the centre within the kept components, and Q its squared "
        "distance from them.",
    )
    with st.container(horizontal=True):
        widgets.download("This table, every row", "rows.csv", lambda: to_csv(found.table()))
        widgets.download(
            "Your data with these columns",
            "data_with_results.csv",
            lambda: to_csv(own_data.with_results(study)),
            help=own_data.meaning(study),
        )
    findings.summaries(found)


def _controls(study: Study) -> str:
    """Gives the text to search for."""
    wanted = session.draft(_SEARCH)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            "Search rows",
            placeholder="An id, a label or a row number",
            width=260,
            **session.draft_field(_SEARCH, wanted),
        )
        st.toggle(
            "Use a component as an index",
            help="Adds each row's rank, its quantile group and a scale from 0 to 100.",
            **findings.option(study, "rows", "index"),
        )
        if study.view.further.rows.index:
            findings.component_control(study, "rows")
            st.number_input(
                "Quantile groups",
                2,
                MOST_GROUPS,
                width=160,
                help="5 gives quintiles, and 10 deciles.",
                **findings.option(study, "rows", "groups"),
            )
    return wanted.strip()


def _listing(found: RowsFinding, wanted: str) -> None:
    table = found.table()
    kinds = dict(zip(table.columns[::-1], (x.kind for x in found.columns[::-1]), strict=False))
    number, *texts = (name for name in table if name not in kinds)
    for name in texts:
        table[name] = as_shown(table[name])
    shown = table[matching(table[number], table[texts], wanted)] if wanted else table
    if shown.empty:
        st.info("No scored row has that number, id or label.", icon=":material/info:")
        return
    formats: dict[Any, Any] = {
        name: st.column_config.NumberColumn(
            _heading(name, kind),
            format=_KINDS[kind][0] or _format(table[name]),
            help=_KINDS[kind][1],
        )
        for name, kind in kinds.items()
    }
    formats |= {x: widgets.names_column(table[x], pinned=x == number) for x in (number, *texts)}
    # Lazy, so that the server sorts every row and sends only those that are scrolled to.
    st.dataframe(
        shown,
        column_config=formats,
        hide_index=True,
        placeholder="–",
        height="content" if len(shown) <= _MOST_UNSCROLLED else 500,
        lazy=True,
        alt="Each row's results",
    )
    some = f"{len(shown):,} of " if wanted else ""
    st.caption(f"{some}{counted(len(table), 'row')}. Click a heading to sort.")


def _format(column: pd.Series) -> str:
    """Three digits of a typical value, with the same decimals all the way down."""
    decimals = 2 - int(np.floor(np.log10(column.abs().mean() or 1)))
    return f"%.{max(decimals, 0)}f" if -6 <= decimals <= 7 else "%.2e"


def _heading(name: str, kind: str) -> str:
    if kind in ("cos2", "kept cos2"):
        return "cos²".join(name.rsplit("cos2", 1))
    return {"t2": "T²", "q": "Q", FILLED: "filled cells", "contribution": f"{name} (%)"}.get(
        kind, name
    )

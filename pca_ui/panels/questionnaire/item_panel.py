"""A questionnaire's adequacy, its loading table for a paper, and the matrices behind that."""

from dataclasses import replace
from html import escape

import streamlit as st

from pca_core.exporting.doubts import doubt_sentence
from pca_core.results.apa_table import ApaTable
from pca_core.results.questionnaire import item_wording as words
from pca_core.results.questionnaire.item_request import QuestionnaireFinding
from pca_core.suggesting.practice.questionnaire import has_items
from pca_ui.panels import findings, session, widgets
from pca_ui.state.study import Study

_NAME, _MORE = "questionnaire", "questionnaire_more"


def is_offered(study: Study) -> bool:
    """For items, a matrix or a rotation. Nobody else looks for these tables."""
    analysis = study.analysis
    if analysis.recipe.matrix or analysis.components.rotated:
        return True
    return study.remember("has_items", lambda: has_items(analysis))


def panel(study: Study) -> None:
    found: QuestionnaireFinding | None = findings.finding(study, _NAME)
    # No option can be an obstacle, so the controls may wait for the finding.
    if found is None:
        return
    items, table = found.items, found.apa_table()
    findings.lead(study, _NAME, words.verdict(items))
    widgets.caption(f"{words.basis(items)} {words.weak_items(items)}")
    if doubt := doubt_sentence(study.exported):
        table = replace(table, note=f"{table.note} {doubt}")
    with st.container(key="apa", width=860):
        _controls(study, table)
        st.html(
            f'<div class="apa-table">{table.html()}</div><pre hidden>{escape(table.text())}</pre>'
        )
    if not items.scales:
        widgets.caption(words.on_alpha(items))
    if items.count > 1 and not study.analysis.components.rotated:
        st.caption(
            "These components are not rotated. A questionnaire's usually are, so that each item "
            "loads on one: choose a rotation above the tabs."
        )
    widgets.small_print("PCA or factor analysis?", words.NOT_FACTOR_ANALYSIS)
    _more(found)


def _controls(study: Study, table: ApaTable) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input(
            "Hide loadings below",
            min_value=0.0,
            max_value=max(0.95, study.view.further.questionnaire.cutoff),
            step=0.05,
            width=170,
            help="An item whose loadings are all smaller is left out of every alpha.",
            **findings.option(study, _NAME, "cutoff"),
        )
        number = findings.option(study, _NAME, "table_number")
        st.number_input("Table number", min_value=1, step=1, width=130, **number)
        # static/app.html makes it work.
        st.html('<button class="copy-table" aria-live="polite">Copy</button>', width="content")
        widgets.download("Word", "loadings.docx", table.docx)


def _more(found: QuestionnaireFinding) -> None:
    sheets, current = found.sheets(), session.open_tab(_MORE)
    name = st.selectbox(
        "More tables",
        list(sheets),
        index=None,
        format_func=lambda name: sheets[name].title,
        placeholder="Choose a table",
        width=280,
        **session.look(_MORE, _MORE, current if current in sheets else None),
    )
    if name in sheets:
        sheet, frame = sheets[name], sheets[name].build()
        widgets.caption(sheet.meaning)
        formats = widgets.numbers("%.3f", frame.select_dtypes("float"))
        if name == "adequacy":
            formats |= widgets.numbers("%.3g", ["p"]) | widgets.numbers("%.7g", ["n"])
        widgets.table(frame, sheet.title, hide_index=True, column_config=formats, width="content")

"""Ways to bring data in, and what is offered straight afterwards."""

from dataclasses import replace

import streamlit as st

from pca_core.demos import BANK_RECIPE, DEMOS, fits_bank_recipe
from pca_core.notes import counted, quoted
from pca_core.saving import Saved
from pca_ui import session, text, widgets
from pca_ui.dataset import Source
from pca_ui.panels.new_rows import new_rows
from pca_ui.panels.reading import reading_controls
from pca_ui.workspace import Rejected, Workspace


def sources(work: Workspace) -> None:
    upload, others = st.columns(2, gap="medium")
    with upload:
        widgets.uploader(
            "Upload a table, or a saved analysis",
            "upload",
            Workspace.upload,
            help="CSV, TSV, aligned text, xlsx, xls, ods or Parquet, or a zip or gzip of one.",
        )
    with others, st.container(horizontal=True, vertical_alignment="bottom"):
        st.pills(
            "Or pick a demo",
            list(DEMOS),
            format_func=lambda name: DEMOS[name][0],
            **session.bound("demo", work.dataset.demo, _load_demo),
        )
        with st.popover("Paste cells", icon=":material/content_paste:", size="small"):
            _paste_form()


def _load_demo(work: Workspace, name: str | None) -> None:
    if name is not None:
        work.load_demo(name)


def _paste_form() -> None:
    def load() -> None:
        source = Source("Pasted cells", st.session_state["pasted"].encode())
        session.request(lambda work: work.load_file(source))()

    with st.form("paste", border=False, clear_on_submit=True, width=420):
        st.text_area("Cells copied from a spreadsheet, with their header", key="pasted", height=180)
        st.form_submit_button("Read these cells", on_click=load)


def rejected_file(work: Workspace, rejected: Rejected) -> None:
    with st.container(border=True):
        st.error(
            f"{text.name(rejected.source.name)}: {text.markdown(rejected.reason)}",
            title="That file could not be " + ("analysed" if rejected.table else "read"),
            icon=":material/error:",
        )
        st.caption(
            f"{text.name(work.dataset.name)} is still loaded. Correct the reading options here, "
            "or upload another file."
        )
        reading_controls(rejected.source, rejected.table)
        if rejected.table:
            widgets.table(rejected.table.frame, "The file as read", height=180, hide_index=True)
        with st.container(horizontal=True):
            if rejected.table:
                accept = session.request(Workspace.accept_rejected)
                st.button("Load it anyway and choose on Prepare", on_click=accept)
            st.button("Discard this file", on_click=session.request(Workspace.discard_pending))


def opened_model(work: Workspace, saved: Saved) -> None:
    model = saved.model
    with st.container(border=True):
        widgets.lead(
            f"The analysis of {quoted(saved.name)} was saved without its data. It was fitted on "
            f"{counted(model.n_rows, 'row')} and {counted(len(model.scale), 'feature')}, and keeps "
            f"{counted(saved.components, 'component')}. The other pages still show "
            f"{quoted(work.dataset.name)}."
        )
        widgets.tabs(
            "opened",
            {
                "Restore it": lambda: widgets.uploader(
                    "The table that it was fitted on", "original", Workspace.reunite
                ),
                "Score new rows": lambda: new_rows(work, model, saved.options, saved.components),
                "Variance": lambda: widgets.table(model.variance_table(), "The eigenvalues"),
                "Eigenvectors": lambda: widgets.table(model.eigenvectors, "The eigenvectors"),
            },
        )
        st.button("Close this analysis", on_click=session.request(Workspace.discard_pending))


def offers(work: Workspace) -> None:
    source = work.dataset.source
    if source and work.dataset.table.suggests_transpose:
        turned = replace(source, options=source.options.replace(transpose=True))
        st.button(
            "Transpose: the samples are in the columns",
            icon=":material/pivot_table_chart:",
            type="primary",
            on_click=session.request(lambda work: work.load_file(turned)),
        )
    bank_offer(work)


def bank_offer(work: Workspace) -> None:
    if fits_bank_recipe(work.dataset.frame) and work.recipe.start_year is None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "Use the Bank recipe",
                icon=":material/auto_fix_high:",
                on_click=session.request(lambda work: work.set_recipe(BANK_RECIPE)),
            )
            st.caption("These are the Bank Marketing columns. Its recipe gives 45 features.")

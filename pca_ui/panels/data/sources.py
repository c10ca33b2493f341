"""Ways to bring data in, and what is offered straight afterwards."""

from collections.abc import Callable

import streamlit as st

from pca_core.base.notes import counted, named, quoted
from pca_core.demos import BANK_RECIPE, DEMOS
from pca_core.exporting.doubts import doubt_sentence
from pca_core.exporting.saved.manifest import Saved
from pca_core.simulated import SIMULATIONS
from pca_ui.panels import session, text, widgets
from pca_ui.panels.data.reading_options import source_controls
from pca_ui.panels.rows.new_rows import new_rows
from pca_ui.state.pending import Rejected, Restoring
from pca_ui.state.sources import Source
from pca_ui.state.study import Study
from pca_ui.state.tab_session import TabSession

_PASTE_BOX = "paste_box"
_CORRECT_OR_REPLACE = "Correct the reading options here, or upload another file."


def sources(study: Study) -> None:
    upload, others = st.columns([2, 3], gap="medium")
    with upload:
        widgets.uploader(
            "Upload one or more files, or a saved analysis",
            "upload",
            TabSession.upload,
            accept_multiple_files=True,
            help="CSV or other text, Excel, ODS, Parquet, SPSS, Stata, ARFF or an HTML table, "
            "or a zip of them. Several files become one table.",
        )
    with others, st.container(horizontal=True, vertical_alignment="bottom"):
        demo, real = study.dataset.demo, [name for name in DEMOS if name not in SIMULATIONS]
        st.pills(
            "Or pick a demo",
            real,
            format_func=lambda name: DEMOS[name][0],
            **session.bound_to_action("demo", demo if demo in real else None, _load_demo),
        )
        st.menu_button(
            "More demos",
            list(SIMULATIONS),
            format_func=lambda name: DEMOS[name][0],
            key="more_demos",
            size="small",
            on_click=session.act(lambda tab: _load_demo(tab, st.session_state["more_demos"])),
        )
        with st.popover(
            "Paste cells",
            icon=":material/content_paste:",
            size="small",
            key=_PASTE_BOX,
            on_change="rerun",
        ):
            _paste_form()


def _load_demo(tab: TabSession, name: str | None) -> None:
    if name is not None:
        tab.load_demo(name)


def _paste_form() -> None:
    def load() -> None:
        source = Source("Pasted cells", st.session_state["pasted"].encode())
        session.act(lambda tab: tab.load_file(source))()
        st.session_state[_PASTE_BOX] = False

    with st.form("paste", border=False, clear_on_submit=True, width=420):
        st.text_area("Cells copied from a spreadsheet, with their header", key="pasted", height=180)
        st.form_submit_button("Read these cells", on_click=load)


def rejected_file(study: Study, rejected: Rejected) -> None:
    with st.container(border=True):
        st.error(
            f"{text.name(rejected.source.name)}: {text.markdown(rejected.reason)}",
            title="That file could not be " + ("analysed" if rejected.loadable else "read"),
            icon=":material/error:",
        )
        st.caption(
            f"{text.name(study.dataset.name)} is still loaded. "
            + (_CORRECT_OR_REPLACE if rejected.correctable else "Upload another file.")
        )
        if rejected.correctable:
            source_controls(rejected.source, rejected.table, is_reread=rejected.is_reread)
        if rejected.table:
            widgets.table(rejected.table.frame, "The file as read", height=180, hide_index=True)
        with st.container(horizontal=True):
            if rejected.loadable:
                accept = session.act(TabSession.accept_rejected)
                st.button("Load it anyway and choose on Prepare", on_click=accept)
            st.button("Discard this file", on_click=session.act(TabSession.discard_pending))


def model_without_data(study: Study, saved: Saved) -> None:
    model = saved.model
    if model.doubts:
        st.warning(text.markdown(doubt_sentence(model)), icon=":material/help:")
    widgets.lead(
        f"The analysis of {quoted(saved.name)} was saved without its data. It was fitted on "
        f"{model.extent}, and keeps {counted(saved.components, 'component')}."
    )
    panels: dict[str, Callable[[], object]] = {
        "Restore it": _restoring,
        "Score new rows": lambda: new_rows(study),
        "Variance": lambda: widgets.table(
            table := model.variance_table(),
            "The eigenvalues",
            column_config=widgets.numbers("%.4g", table),
        ),
        "Eigenvectors": lambda: widgets.table(model.eigenvectors, "The eigenvectors"),
    }
    widgets.tabs("opened", panels)


def _restoring() -> None:
    if not isinstance(waiting := session.pending(), Restoring):
        widgets.uploader(
            "The table that it was fitted on",
            "original",
            TabSession.reunite,
            accept_multiple_files=True,
        )
        return
    lacks = f"{quoted(waiting.dataset.name)} lacks {named(waiting.lacking)}"
    advice = "If sample information was joined to it, add that now."
    st.info(text.markdown(f"{lacks}, which the analysis used. {advice}"))
    widgets.uploader("The sample information", "original", TabSession.reunite)
    st.button("Choose another table", on_click=session.act(TabSession.discard_pending))


def bank_offer(study: Study) -> None:
    if study.dataset.suits_bank_recipe and not study.recipe.start_year:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "Use the Bank recipe",
                icon=":material/auto_fix_high:",
                on_click=session.change(lambda study: study.with_recipe(BANK_RECIPE)),
            )
            st.caption("These are the Bank Marketing columns. Its recipe gives 45 features.")

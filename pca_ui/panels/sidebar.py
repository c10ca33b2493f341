"""What is being analysed, on every page."""

import streamlit as st

from pca_core.notes import Caution, counted
from pca_core.preparing.scaling import SCALINGS
from pca_ui import session, text
from pca_ui.locations import page_script
from pca_ui.store import STORE
from pca_ui.workspace import Workspace


def sidebar(work: Workspace) -> None:
    with st.container():
        _summary(work)
    with st.popover(
        "Clear my work",
        icon=":material/delete:",
        type="tertiary",
        key=f"clear_{work.dataset.serial}",
    ):
        st.markdown(
            "Your work stays in the server's memory, for this browser only, until it has lain idle "
            f"for {STORE.most_seconds / 3600:g} hours. To keep it longer, save it on Export."
        )
        st.button("Clear it now", on_click=session.clear)


def _summary(work: Workspace) -> None:
    st.markdown(f"**Data set** {text.name(work.dataset.name)}")
    if (analysis := work.analysis) is None:
        st.markdown("No result yet.")
        return
    st.markdown(
        f"{counted(analysis.n_rows, 'row')} × {counted(len(analysis.scale), 'feature')}  \n"
        f"Scaling: {SCALINGS[work.recipe.scaling].title.lower()}"
    )
    kept = work.view.kept(analysis)
    state = session.bound("kept", kept, Workspace.keep_components)
    st.number_input("Components kept", 1, analysis.rank, **state)
    st.markdown(f"**{analysis.cumulative_ratio.iloc[kept - 1]:.2%}** of the variance")
    for page, notes in (("data", work.dataset.table.notes), ("prepare", analysis.notes)):
        if count := sum(isinstance(note, Caution) for note in notes):
            label = f"{count} to check on {page.title()}"
            st.page_link(page_script(page), label=label, icon=":material/warning:")

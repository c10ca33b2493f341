"""What is being analysed, on every page."""

import streamlit as st

from pca_core.notes import Caution, counted
from pca_core.preparing.scaling import SCALINGS
from pca_ui import session, text
from pca_ui.locations import page_script
from pca_ui.workspace import Workspace


def sidebar(work: Workspace) -> None:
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

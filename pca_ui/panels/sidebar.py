"""What is being analysed, on every page."""

import streamlit as st

from pca_core.base.notes import needs_checking
from pca_ui.panels import session, text
from pca_ui.server.locations import page_script
from pca_ui.server.store import shared_store
from pca_ui.state.study import Study


def sidebar(study: Study) -> None:
    hours = shared_store().most_seconds / 3600
    with st.container():
        _summary(study)
    with st.popover(
        "Clear my work",
        icon=":material/delete:",
        type="tertiary",
        key=f"clear_{study.dataset.serial}",
    ):
        st.markdown(
            "Your work stays in the server's memory, for this browser only, until it has lain idle "
            f"for {hours:g} hours. To keep it longer, save it on Export."
        )
        st.button("Clear it now", on_click=session.clear)


def _summary(study: Study) -> None:
    st.markdown(f"**Data set** {text.name(study.dataset.name)}")
    if (analysis := study.results.analysis) is None:
        st.markdown("No result yet.")
        return
    st.markdown(
        f"{analysis.extent.replace(' by ', ' × ').capitalize()}  \n"
        f"Scaling: {analysis.pipeline.scaling.title.lower()}"
    )
    kept = study.kept
    state = session.bound("kept", kept, Study.keeping)
    st.number_input("Components kept", 1, analysis.rank, **state)
    st.markdown(f"**{analysis.cumulative_ratio.iloc[kept - 1]:.2%}** of the variance")
    on_data = len(study.corrections) + sum(map(needs_checking, study.dataset.table.notes))
    for page, count in (("data", on_data), ("prepare", sum(map(needs_checking, analysis.notes)))):
        if count:
            label = f"{count} to check on {page.title()}"
            st.page_link(page_script(page), label=label, icon=":material/warning:")

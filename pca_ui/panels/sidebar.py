"""What is being analysed, on every page."""

import streamlit as st

from pca_core.base.notes import counted, needs_checking
from pca_ui.panels import session, studies, widgets
from pca_ui.panels.text import markdown
from pca_ui.server.locations import page_script
from pca_ui.state.dormant_list import dormant_list
from pca_ui.state.study import Study


def sidebar(study: Study) -> None:
    # First, so that they are in view on a small laptop.
    with st.container(gap=None):
        studies.study_list()
        studies.undo_and_redo()
        _dormant_choices(study)
    with st.container(gap="xsmall"):
        _summary(study)
    with st.container(gap=None):
        studies.study_menu()
        studies.unreadable_studies()
        studies.clear_control()
    studies.how_long_work_is_kept()
    _catch_up_button()


@st.fragment
def _catch_up_button() -> None:
    """It is hidden. static/app.html presses it when the tab comes to the front."""
    if st.button("Catch up", key="catch_up") and session.is_behind():
        st.rerun()


def _dormant_choices(study: Study) -> None:
    if not (listed := dormant_list(study)):
        return
    label = counted(len(listed), "dormant choice")
    with st.popover(label, icon=":material/bedtime:", type="tertiary", key="dormant"):
        st.caption("These do not apply now. Each comes back automatically when it does.")
        for number, one in enumerate(listed):
            line = f"**{one.title}:** {markdown(one.what)}  \n:gray[{markdown(one.reason)}]"
            # By its text, so that a late second click cannot remove the next one.
            widgets.removable(line, f"forget_{number}_{abs(hash(one[:3]))}", one.remove, "Remove")


def _summary(study: Study) -> None:
    if (analysis := study.results.analysis) is None:
        st.markdown("A model without its data." if study.dataset.without_data else "No result yet.")
        return
    st.markdown(
        f"{analysis.extent.replace(' by ', ' × ').capitalize()}  \n"
        f"Scaling: {analysis.pipeline.scaling.title}"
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

"""The one place where dormant choices stand."""

import streamlit as st

from pca_core.base.notes import counted
from pca_ui.panels import session, text
from pca_ui.state.dormant_list import dormant_list
from pca_ui.state.study import Study


def dormant_choices(study: Study) -> None:
    if not (listed := dormant_list(study)):
        return
    label = counted(len(listed), "dormant choice")
    with st.popover(label, icon=":material/bedtime:", type="tertiary", key="dormant"):
        st.caption("These do not apply now. Each comes back automatically when it does.")
        for one in listed:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                what, reason = text.markdown(one.what), text.markdown(one.reason)
                st.markdown(f"**{one.title}:** {what}  \n:gray[{reason}]", width="stretch")
                # By its text, so that a late second click cannot remove the next one.
                key = f"forget_{listed.index(one)}_{abs(hash(one[:3]))}"
                st.button("Remove", key=key, type="tertiary", on_click=session.change(one.remove))

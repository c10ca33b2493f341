"""How do two studies differ, and does the picture depend on the choices?"""

import streamlit as st

from pca_ui.panels import session
from pca_ui.panels.comparison import alternatives_panel, comparison_panel

study = session.study()
names = session.studies()
name = names.pop(session.study_id())
with st.container():
    if names:
        other_id = comparison_panel.choose_other(name, names)
        comparison_panel.side_by_side(study, name, other_id, names[other_id])
    else:
        comparison_panel.offer_duplicate(name)
st.divider()
alternatives_panel.section(study, name)

"""How do two studies differ, and does the picture depend on the choices?"""

import streamlit as st

from pca_ui.panels import alternatives, comparing, session

study = session.study()
names = session.studies()
name = names.pop(session.study_id())
with st.container():
    if names:
        other_id = comparing.choose_other(name, names)
        comparing.side_by_side(study, name, other_id, names[other_id])
    else:
        comparing.offer_duplicate(name)
st.divider()
alternatives.section(study, name)

"""What structure is there?"""

from functools import partial

import streamlit as st

from pca_core.interpreting.summary import label_sentence, picture_sentence
from pca_ui import session, widgets
from pca_ui.panels import plane, structure

work, analysis = session.result()
axes, colour = work.view.axes(analysis), work.view.colour_column(analysis)
with st.container(gap=None):
    link = session.remembered(
        ("link", axes, colour), lambda: label_sentence(analysis, axes, colour)
    )
    widgets.lead(f"{picture_sentence(analysis, axes)} {link}")

views = {"2D": plane.plane}
if analysis.rank >= 3:
    views |= {"3D": structure.space, "Pairs": structure.pairs}
views |= {"Other columns": structure.other_columns, "In words": structure.in_words}
widgets.tabs("projection", {name: partial(view, work, analysis) for name, view in views.items()})

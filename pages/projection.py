"""What structure is there?"""

import streamlit as st

from pca_core.results.overview.other_effects import other_effect
from pca_core.results.overview.summary import picture_sentence
from pca_ui.panels import session, widgets
from pca_ui.panels.rows import other_views, picture_reading, plane
from pca_ui.panels.steps import adjustment

study = session.study_with_result()
analysis = study.analysis
axes, colour = study.view.axes(analysis), study.view.colour_column(analysis)
with st.container(gap=None):
    with widgets.busy():
        link = picture_reading.colour_sentence(study, axes)
        other = study.remember(
            ("other effect", axes, colour), lambda: other_effect(analysis, axes, colour)
        )
    said = (picture_sentence(analysis, axes), link, other.sentence if other else "")
    widgets.lead(" ".join(filter(None, said)))
    if other:
        adjustment.offer(other)

views = {"2D": plane.plane, "In words": other_views.in_words}
if analysis.rank >= 3:
    views |= {"3D": other_views.space, "Pairs": other_views.pairs}
views["Other columns"] = other_views.other_columns
widgets.tabs("projection", views, study)

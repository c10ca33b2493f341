"""Which rows do not fit, and why?"""

import streamlit as st

from pca_core.base.notes import counted
from pca_ui.panels import exclusions, outliers, session, widgets

study = session.study_with_result(needs_scores=True)
analysis = study.analysis
with st.container(gap=None):
    with widgets.busy("Measuring…"):
        found = study.outliers
    widgets.lead(
        f"With {counted(study.kept, 'component')}, {found.flag_count:,} of "
        f"{counted(analysis.n_rows, 'row')} lie beyond a {found.level * 100:g}% limit. Chance "
        f"alone would put about {found.expected_by_chance:,.0f} there."
    )
picture, row = st.columns([3, 2], gap="medium")
with picture:
    outliers.chart(study)
    exclusions.exclusion_controls(study)
with row:
    outliers.examine(study)

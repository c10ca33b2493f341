"""Which rows do not fit, and why?"""

import streamlit as st

from pca_core.notes import counted
from pca_ui import session, widgets
from pca_ui.panels import exclusions, outliers

work, analysis = session.result()
with st.container(gap=None):
    found, cloud = outliers.found_outliers(work, analysis)
    widgets.lead(
        f"With {counted(work.view.kept(analysis), 'component')}, {found.flag_count:,} of "
        f"{counted(analysis.n_rows, 'row')} lie beyond a {found.level * 100:g}% limit. Chance "
        f"alone would put about {found.expected_by_chance:,.0f} there."
    )
picture, row = st.columns([3, 2], gap="medium")
with picture:
    outliers.chart(work, analysis, found, cloud)
    exclusions.exclusion_controls(work)
with row:
    outliers.examine(work, analysis, found)

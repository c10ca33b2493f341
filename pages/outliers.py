"""Which rows do not fit, and why?"""

import streamlit as st

from pca_ui.panels import session
from pca_ui.panels.outliers import outlier_panel
from pca_ui.panels.rows import exclusions

study = session.study_with_result()
outlier_panel.verdict(study)
picture, row = st.columns([3, 2], gap="medium")
with picture:
    outlier_panel.chart(study)
    exclusions.picked_rows(study)
with row:
    outlier_panel.examine(study)

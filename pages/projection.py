"""What structure is there?"""

import streamlit as st

from pca_core.exporting.spreadsheets import to_csv
from pca_core.exporting.tables import scores_table
from pca_ui import session, widgets
from pca_ui.charts.projection import plane_figure
from pca_ui.panels import scores

work, analysis = session.result()
axes, kept = work.view.axes(analysis), work.view.kept(analysis)
widgets.lead(
    f"This picture keeps {analysis.explained_ratio.iloc[list(axes)].sum():.1%} of the variance."
)
picture, controls = st.columns([3, 1], gap="medium")
with controls:
    scores.axis_controls(work, analysis)
    scores.flip_controls()
    scores.colour_controls(work, analysis)
    widgets.download("Scores", "scores.csv", lambda: to_csv(scores_table(analysis, kept)))
with picture:
    cloud = scores.plane_cloud(work, analysis, axes)
    widgets.chart(plane_figure(analysis, cloud, axes, work.view), "projection", "The rows' scores")
    widgets.caption(cloud.describe())

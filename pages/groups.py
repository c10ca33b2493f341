"""Do my groups differ, and are there others?"""

from pca_ui.panels import session, widgets
from pca_ui.panels.clusters import cluster_panel, heat_map_panel
from pca_ui.panels.features import feature_panel
from pca_ui.panels.groups import box_panel, permanova_panel

study = session.study_with_result()
views = {
    "Do they differ?": permanova_panel.panel,
    "Which features?": feature_panel.panel,
    "Box plots": box_panel.panel,
    "Clusters": cluster_panel.panel,
    "Heat map": heat_map_panel.panel,
}
widgets.tabs("groups", views, study)

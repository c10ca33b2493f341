"""Do my groups differ, and are there others?"""

from functools import partial

from pca_core.fitting.needs import Need
from pca_ui.panels import session, widgets
from pca_ui.panels.further import by_group, clusters, groups, heat_map

study = session.study_with_result(Need.ROWS)
views = {
    "Do they differ?": groups.panel,
    "Box plots": by_group.panel,
    "Clusters": clusters.panel,
    "Heat map": heat_map.panel,
}
widgets.tabs("groups", {name: partial(view, study) for name, view in views.items()})

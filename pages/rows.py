"""Where does each row stand?"""

from pca_ui.panels import session, widgets
from pca_ui.panels.rows import row_table
from pca_ui.panels.trends import trend_panel

study = session.study_with_result()
widgets.tabs("rows", {"Table": row_table.panel, "In order": trend_panel.panel}, study)

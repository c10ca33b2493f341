"""Where does each row stand?"""

from functools import partial

from pca_core.fitting.needs import Need
from pca_ui.panels import session, widgets
from pca_ui.panels.further import rows, time

study = session.study_with_result(Need.ROWS)
views = {"Table": rows.panel, "In order": time.panel}
widgets.tabs("rows", {name: partial(view, study) for name, view in views.items()})

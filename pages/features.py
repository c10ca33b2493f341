"""What do the components mean?"""

from pca_core.results.wording import correlations_note
from pca_ui.panels import session, widgets
from pca_ui.panels.questionnaire import item_panel
from pca_ui.panels.retention import bootstrap_panel
from pca_ui.panels.variables import description_panel, rotation_controls, variable_panels

study = session.study_with_result()
analysis = study.analysis

views = {"Curves": variable_panels.curves} if variable_panels.curve_order(study) else {}
views |= {"Heat map": variable_panels.heat, "Ranked": variable_panels.ranked}
if analysis.rank > 1:
    views["Correlation circle"] = variable_panels.circle
views |= {
    "Table": variable_panels.table,
    "Described": description_panel.panel,
    "Stability": bootstrap_panel.stability,
}
if item_panel.is_offered(study):
    views["Questionnaire"] = item_panel.panel
tab = session.open_tab("features")
widgets.lead(variable_panels.lead(study, tab if tab in views else next(iter(views))))
widgets.caption(correlations_note(analysis))
rotation_controls.controls(study)
widgets.tabs("features", views, study)

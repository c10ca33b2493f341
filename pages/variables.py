"""What do the components mean?"""

from functools import partial

from pca_core.interpreting.sentences import correlations_note
from pca_ui.panels import presenting, robustness, session, variables, widgets
from pca_ui.panels.further import descriptions, questionnaire

study = session.study_with_result()
analysis = study.analysis

views = {"Curves": variables.curves} if variables.curve_order(study) else {}
views |= {"Heat map": variables.heat, "Ranked": variables.ranked}
if analysis.rank > 1:
    views["Correlation circle"] = variables.circle
views |= {
    "Table": variables.table,
    "Described": descriptions.panel,
    "Stability": robustness.stability,
}
if questionnaire.is_offered(study):
    views["Questionnaire"] = questionnaire.panel
tab = session.open_tab("variables")
widgets.lead(variables.lead(study, tab if tab in views else next(iter(views))))
widgets.caption(correlations_note(analysis))
presenting.controls(study)
widgets.tabs("variables", {name: partial(view, study) for name, view in views.items()})

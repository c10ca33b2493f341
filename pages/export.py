"""Tables, report, script, saved analysis and new rows."""

from pca_core.base.notes import counted
from pca_ui.panels import exports, figure_maker, session, widgets
from pca_ui.panels.rows.new_rows import new_rows

study = session.study_with_result()
kept = counted(study.kept, "kept component")
widgets.lead(f"Everything here covers the fit of {study.analysis.extent}, and your {kept}.")
exports.further_results(study)
views = {
    "Tables": exports.tables,
    "Figure": figure_maker.panels,
    "Report and methods": exports.report,
    "Script": exports.script,
    "Save the analysis": exports.saved_analysis,
    "New rows": new_rows,
}
widgets.tabs("export", views, study)

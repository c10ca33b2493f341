"""Tables, report, script, saved analysis and new rows."""

from pca_core.base.notes import counted
from pca_ui.panels import exports, figure_maker, session, widgets
from pca_ui.panels.rows.new_rows import new_rows

study = session.study_with_result()
kept = counted(study.kept, "kept component")
widgets.lead(f"Everything here covers the fit of {study.analysis.extent}, and your {kept}.")
exports.further_results(study)
widgets.tabs(
    "export",
    {
        "Tables": lambda: exports.tables(study),
        "Figure": lambda: figure_maker.panels(study),
        "Report and methods": lambda: exports.report(study),
        "Script": lambda: exports.script(study),
        "Save the analysis": lambda: exports.saved_analysis(study),
        "New rows": lambda: new_rows(study),
    },
)

"""Tables, report, script, saved analysis and new rows."""

from pca_core.notes import counted
from pca_ui import session, widgets
from pca_ui.panels import exports
from pca_ui.panels.new_rows import new_rows

work, analysis = session.result()
kept = work.view.kept(analysis)
widgets.lead(
    f"Everything here covers all {counted(analysis.n_rows, 'fitted row')} and your "
    f"{counted(kept, 'kept component')}."
)
widgets.tabs(
    "export",
    {
        "Tables": lambda: exports.tables(work, analysis),
        "Report and methods": lambda: exports.report(work, analysis),
        "Script": lambda: exports.script(work, analysis),
        "Save the analysis": lambda: exports.saved_analysis(work, analysis),
        "New rows": lambda: new_rows(work, analysis, work.dataset.table.options, kept),
    },
)

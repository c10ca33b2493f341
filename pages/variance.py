"""How many components?"""

from pca_core.notes import counted
from pca_ui import session, widgets
from pca_ui.panels import retention

work, analysis = session.result()
kept = work.view.kept(analysis)
widgets.lead(
    f"Keeping {counted(kept, 'component')} of {analysis.rank:,} keeps "
    f"{analysis.cumulative_ratio.iloc[kept - 1]:.2%} of the variance. "
    f"It takes {analysis.components_for(0.95):,} to reach 95%."
)
retention.choice_controls(work, analysis)
parallel = retention.recommendation(work, analysis)
widgets.tabs(
    "variance",
    {
        "Scree": lambda: retention.scree(work, analysis, parallel),
        "Rules": lambda: retention.rules(work, analysis, parallel),
        "Reconstruction": lambda: retention.reconstruction(analysis, kept),
    },
)

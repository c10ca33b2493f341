"""How many components?"""

from pca_core.base.notes import counted
from pca_ui.panels import retention, session, widgets

study = session.study_with_result()
analysis = study.analysis
kept = study.kept
widgets.lead(
    f"With {counted(kept, 'component')} of {analysis.rank:,}, you keep "
    f"{analysis.cumulative_ratio.iloc[kept - 1]:.2%} of the variance. "
    f"It takes {analysis.components_for(0.95):,} to reach 95%."
)
if study.recipe.rotation:
    widgets.caption(
        "These are the principal components. The kept ones are then rotated, on Variables."
    )
retention.choice_controls(study)
parallel = retention.recommendation(study)
widgets.tabs(
    "variance",
    {
        "Scree": lambda: retention.scree(study, parallel),
        "Cross-validation": lambda: retention.error_curve(study),
        "Rules": lambda: retention.rules(study, parallel),
        "Reconstruction": lambda: retention.reconstruction(study),
    },
)

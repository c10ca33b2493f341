"""How many components?"""

from pca_core.base.notes import counted
from pca_ui.panels import session, widgets
from pca_ui.panels.prediction import prediction_panel
from pca_ui.panels.retention import component_count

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
        "These are the principal components. The kept ones are then rotated, on Features."
    )
component_count.choice_controls(study)
parallel = component_count.recommendation(study)
widgets.tabs(
    "variance",
    {
        "Scree": lambda: component_count.scree(study, parallel),
        "Cross-validation": lambda: component_count.error_curve(study),
        "Rules": lambda: component_count.rules(study, parallel),
        "Reconstruction": lambda: component_count.reconstruction(study),
        "Prediction": lambda: prediction_panel.panel(study),
    },
)

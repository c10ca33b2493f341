"""How was it computed?"""

from pca_core.results import phrases
from pca_core.results.preparation.computation import no_second_opinion
from pca_ui.panels import session, widgets
from pca_ui.panels.preparation import computation_steps

shown = session.study_with_result()
study = shown.unrotated
analysis = study.analysis
kept = study.kept
if fewer_steps := phrases.STEPS(analysis):
    widgets.lead(fewer_steps)
else:
    checked = "" if no_second_opinion(analysis) else ", and scikit-learn checks them"
    widgets.lead(
        f"Five steps lead from the prepared values to the scores{checked}. "
        f"As in {analysis.convention.title}, {analysis.convention.describe()}."
        + computation_steps.reversal_note(analysis)
    )
    computation_steps.preparation(study)
last = (
    {"6 · Rotate and standardise": lambda: computation_steps.presenting(shown)}
    if study is not shown
    else {}
)
widgets.tabs(
    "method",
    {
        "Check against scikit-learn": lambda: computation_steps.sklearn_check(study),
        "1 · Standardise": lambda: computation_steps.standardise(analysis),
        "2 · Covariance": lambda: computation_steps.covariance(study),
        "3 · Eigenpairs": lambda: computation_steps.eigenpairs(analysis),
        "4 · Projection matrix": lambda: computation_steps.projection_matrix(analysis, kept),
        "5 · Scores": lambda: computation_steps.scores(analysis, kept),
        **last,
    },
)

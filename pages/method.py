"""How was it computed?"""

from pca_core.interpreting.checking import no_second_opinion
from pca_ui.panels import method, session, widgets

shown = session.study_with_result()
study = shown.unrotated
analysis = study.analysis
kept = study.kept
if study.recipe.matrix:
    widgets.lead("A matrix starts at step 2, and ends at step 4, since it has no rows to score.")
else:
    checked = "" if no_second_opinion(analysis) else ", and scikit-learn checks them"
    widgets.lead(
        f"Five steps lead from the prepared values to the scores{checked}. "
        f"As in {analysis.convention.title}, {analysis.convention.describe()}."
    )
    method.preparation(study)
last = (
    {"6 · Rotate and standardise": lambda: method.presenting(shown)} if study is not shown else {}
)
widgets.tabs(
    "method",
    {
        "Check against scikit-learn": lambda: method.sklearn_check(study),
        "1 · Standardise": lambda: method.standardise(analysis),
        "2 · Covariance": lambda: method.covariance(study),
        "3 · Eigenpairs": lambda: method.eigenpairs(analysis),
        "4 · Projection matrix": lambda: method.projection_matrix(analysis, kept),
        "5 · Scores": lambda: method.scores(analysis, kept),
        **last,
    },
)

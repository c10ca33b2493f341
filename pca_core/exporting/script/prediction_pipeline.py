"""The script's scikit-learn pipeline, for the number of components that predicts a column."""

from pca_core.fitting.analysis import Analysis
from pca_core.results.finding import Request
from pca_core.results.prediction.folds import fold_recipe
from pca_core.results.prediction.models import MOST_ITERATIONS
from pca_core.results.prediction.prediction_request import Predict

_PARAMETERS = ("scaling", "missing", "encoding", "convention")
_LOGISTIC = f'LogisticRegression(class_weight="balanced", max_iter={MOST_ITERATIONS})'


def pipeline_code(analysis: Analysis, kept: int, request: Request | None) -> dict[str, object]:
    """Give the template's values, or none where no component predicts."""
    if not isinstance(request, Predict):
        return {}
    found = request.run(analysis, kept).prediction
    if found.components is None:
        return {}
    column, classes = found.target.column, bool(found.target.classes)
    recipe = fold_recipe(analysis, column)
    unsaid = {*_PARAMETERS, "features", "categorical", "supplementary", "weights", "suggest"}
    optional = {
        "categorical": list(recipe.categorical),
        "steps": recipe.model_dump(mode="json", exclude_defaults=True, exclude=unsaid),
    }
    return {
        "target": f"{column!r}, classes={classes}, unit={request.unit!r}",
        "arguments": {
            "n_components": found.components,
            **{name: getattr(recipe, name) for name in _PARAMETERS},
            **{name: value for name, value in optional.items() if value},
        },
        "model": _LOGISTIC if classes else "LinearRegression()",
    }

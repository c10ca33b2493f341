"""What a Recipe's choices need of each other, and of the table."""

import pandas as pd

from pca_core.base.columns import require_columns
from pca_core.base.errors import DataError, RemediableError, Remedy
from pca_core.base.notes import quoted
from pca_core.preparing.pipeline import Pipeline
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.rows import Rows
from pca_core.reading.feature_information import information_of


def require_solvable(frame: pd.DataFrame, pipeline: Pipeline) -> None:
    """Raise DataError for a choice that acts after the measuring, and cannot be met in `frame`."""
    recipe = pipeline.recipe
    require_columns(frame, filter(None, (recipe.id_column, *sorted(recipe.outside_columns))))
    _require_standardising(pipeline)
    _require_names(frame, recipe)


def require_measurable(pipeline: Pipeline, rows: Rows) -> None:
    """Raise DataError for steps that cannot go together on these `rows`."""
    pipeline.correlation.check_categories(rows.encoder.categorical)
    recipe = pipeline.recipe
    if recipe.adjust and not rows.encoder.numeric:
        raise DataError("An effect can be removed only from numeric features, and there are none.")
    if recipe.smoothing and rows.has_gaps and pipeline.fill and pipeline.fill.estimator != "sample":
        raise RemediableError.listing(
            "Smoothing needs the gaps filled first, so the covariances cannot skip them.",
            [Remedy("Fill the gaps by iterative PCA", {"missing": "iterative"})],
        )


def _require_standardising(pipeline: Pipeline) -> None:
    if pipeline.recipe.correlation != "pearson" and pipeline.recipe.scaling != "standard":
        raise RemediableError.listing(
            f"{pipeline.correlation.title} correlations go only with standardising.",
            [
                Remedy("Standardise", {"scaling": "standard"}),
                Remedy("Use Pearson's correlations", {"correlation": "pearson"}),
            ],
        )


def _require_names(frame: pd.DataFrame, recipe: Recipe) -> None:
    if recipe.feature_names is None:
        return
    if (information := information_of(frame)) is None or recipe.feature_names not in information:
        raise DataError(
            f"The features are to be named by {quoted(recipe.feature_names)}, which is in no "
            "feature information. Join that first."
        )

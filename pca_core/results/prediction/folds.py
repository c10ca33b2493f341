"""Fit every step that learns, and the components, on the training rows of one fold."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.base.errors import DataError
from pca_core.base.notes import quoted
from pca_core.fitting.analysis import Analysis, fit
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.recipe_fields import FilterFields, NumberFields
from pca_core.preparing.rows import Rows
from pca_core.preparing.steps.feature_filters import DropLowCounts

# The earlier fields derive columns and choose rows, and their work is in the analysis's frame.
_LEARNED = {
    *(NumberFields.model_fields.keys() - FilterFields.model_fields.keys()),
    *("low_counts", "most_missing_in_column", "weights"),
}
# A few held-out rows of a batch that was not seen are predicted as the average row.
_MOST_UNADJUSTED = 0.25


@dataclass(frozen=True, eq=False)
class Fold:
    """The places of its `training` and `held_out` rows, and every row's standardised `scores`."""

    training: Ints
    held_out: Ints
    scores: Floats


def revealing_features(recipe: Recipe, column: str) -> list[str]:
    """List the features that are `column`, or were derived from it."""
    revealing = {column}
    for derived in recipe.derived:
        if revealing & set(derived.columns):
            revealing.add(derived.name)
    return [name for name in recipe.features or () if name in revealing]


def fold_recipe(analysis: Analysis, column: str, held_out: Ints | None = None) -> Recipe:
    """Return the steps to repeat on the derived table. `held_out` are positions in it."""
    recipe, pipeline, frame = analysis.recipe.as_asked, analysis.pipeline, analysis.frame
    numeric, categorical = pipeline.split_features(frame)
    for step in pipeline.column_steps:
        # These go by names, or by control rows that need not be among the fitted ones.
        if not isinstance(step, DropLowCounts):
            seen = frame if held_out is None else frame.iloc[np.delete(range(len(frame)), held_out)]
            tally = step.tally(seen, numeric, np.ones(len(seen), dtype=bool))
            numeric, categorical, _ = step.choose(seen, numeric, categorical, tally)
    usable = {*numeric, *categorical} - set(revealing_features(recipe, column))
    if not (features := [name for name in recipe.features or () if name in usable]):
        raise DataError(f"No feature is left to predict {quoted(column)} from. Add some.")
    transforms = (
        rule.replace(columns=columns)
        for rule in recipe.column_transforms
        if (columns := [name for name in rule.columns if name in usable])
    )
    # Keeping a column would let the batch, which may go with the answer, back into held-out rows.
    adjust = recipe.adjust and recipe.adjust.replace(keep=())
    read = usable | set(adjust.remove if adjust else ())
    return Recipe(**{name: getattr(recipe, name) for name in _LEARNED}).replace(
        features=features,
        categorical=[name for name in recipe.categorical if name in read],
        adjust=adjust,
        supplementary=(),
        zero_is_missing=pipeline.zero_is_missing,
        reversed_items=[name for name in recipe.reversed_items if name in usable],
        column_transforms=tuple(transforms),
    )


def fit_fold(
    table: pd.DataFrame, recipe: Recipe, column: str, training: Ints, most: int
) -> tuple[Floats, Floats]:
    """Return every row's first `most` scores and its features, by what `training` teaches."""
    model = fit(table.iloc[training], recipe)
    # Without the column, no step can use a held-out row's answer.
    blind, every = table.drop(columns=column), np.arange(len(table))
    has_gaps = (
        recipe.zero_is_missing
        or not np.isfinite(
            blind[list(model.numeric_columns)].to_numpy(float, na_value=np.nan)
        ).all()
    )
    rows = Rows(blind, every, model.encoder, has_gaps, (), recipe.zero_is_missing)
    # A gap that no step fills counts as the training mean.
    features = np.nan_to_num(model.standardise(rows.matrix()), copy=False).T
    for term in model.encoder.adjustment.terms if model.encoder.adjustment else ():
        unknown = term.unknown(blind[term.column])
        if unknown.sum() > _MOST_UNADJUSTED * (len(table) - len(training)):
            raise DataError(
                f"Many held-out rows have a {quoted(term.column)} that no training row has, so its "
                "effect cannot be removed from them. Predict without that step."
            )
        features[unknown] = 0
    return features @ model.components.weights[:, :most], features


def standardised(values: Floats, training: Ints, weights: Floats) -> Floats:
    """Centre and scale each column by its `training` rows."""
    centred = values - np.average(values[training], axis=0, weights=weights[training])
    sd = np.sqrt(np.average(centred[training] ** 2, axis=0, weights=weights[training]))
    return np.asfortranarray(centred / np.where(sd > 0, sd, 1))

"""How well the first components predict a column in held-out rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.base.errors import DataError
from pca_core.base.stopping import checkpoint
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.needs import Need
from pca_core.results.groups.dependence import AUTO
from pca_core.results.prediction import models
from pca_core.results.prediction.chance_test import beats_chance
from pca_core.results.prediction.folds import Fold, fit_fold, fold_recipe, standardised
from pca_core.results.prediction.target import Target, sample_size, target_of
from pca_core.results.resampling import SEED, Progress, on_random_sample

_EVERY_COUNT_TO = 60
_LARGER_COUNTS = (80, 100, 150, 200)
# A perfect score has no error, yet one that differs in the third decimal does as well.
_LEAST_MARGIN = 0.001


@dataclass(frozen=True, eq=False)
class Prediction:
    """The result of `predict_column`.

    Attributes:
        curve: The held-out score, by the number of components from 1.
        components: The fewest that do as well as any, or None if none beats chance.
        all_features: The held-out score of a regression on every feature.
        measure: "R²", "AUC" or "balanced accuracy".
        chance: What guessing scores.
        margin: The standard error of the best score. Scores within it do as well.
        folds: The fold that held each row out, under the table's index.
        target: The rows that took part.
        is_sampled: Whether they are only a sample of those that could.
    """

    curve: pd.Series
    components: int | None
    all_features: float
    measure: str
    chance: float
    margin: float
    folds: pd.Series
    target: Target
    is_sampled: bool
    seed: int


@on_random_sample
def predict_column(
    analysis: Analysis,
    column: str,
    *,
    classes: bool | None = None,
    unit: str | None = AUTO,
    seed: int = SEED,
    progress: Progress | None = None,
) -> Prediction:
    """Cross-validate a regression of `column` on the first components, fitted again in each fold.

    Args:
        analysis: Its steps and its fitted rows are used, but nothing that it learned.
        column: Numbers or classes. If it is a feature, it is left out of the features.
        classes: Whether a column of numbers holds classes. None decides from its role.
        unit: The column of subjects. "auto" follows the Recipe, and None means independent rows.
        seed: For the sample, the folds and the test against chance.
        progress: Called with the share of the work that is done.

    Raises:
        DataError: The column cannot be predicted, or too few rows have it.
    """
    analysis.require(Need.ROWS)
    random, usable = np.random.default_rng(seed), target_of(analysis, column, classes, unit)
    target = usable.sample(sample_size(analysis, usable), random)
    turns = target.turns(random)
    held_in = turns % target.n_folds
    folds, from_all = _fit_folds(analysis, target, held_in, progress)
    width = min(fold.scores.shape[1] for fold in folds)
    counts = [
        k for k in range(1, width + 1) if k <= _EVERY_COUNT_TO or k in (*_LARGER_COUNTS, width)
    ]
    predicted = np.empty((len(counts), len(target)))
    for number, fold in enumerate(folds):
        for place, values in enumerate(models.predictions(target, fold, counts)):
            predicted[place, fold.held_out] = values
            _report(progress, 0.3 + 0.7 * (number + (place + 1) / len(counts)) / len(folds))
    measure, chance = models.measure_of(target)
    scores = [models.score(target, values, target.weights) for values in predicted]
    curve = pd.Series(scores, pd.Index(counts, name="components"), name=measure)
    all_features = models.score(target, from_all, target.weights)
    error = models.standard_error(target, predicted[np.argmax(scores)], turns)
    margin = max(error, _LEAST_MARGIN)
    is_real = curve.max() > chance and beats_chance(target, folds, turns, random)
    return Prediction(
        curve=curve,
        components=_fewest(curve[curve > chance], all_features, margin) if is_real else None,
        all_features=all_features,
        measure=measure,
        chance=chance,
        margin=margin,
        folds=pd.Series(held_in, analysis.frame.index[target.positions], name="fold"),
        target=target,
        is_sampled=len(target) < len(usable) or analysis.n_held < analysis.n_rows,
        seed=seed,
    )


@on_random_sample
def training_data(
    analysis: Analysis, column: str, *, classes: bool | None = None, unit: str | None = AUTO
) -> tuple[pd.DataFrame, pd.Series, Floats]:
    """Return X, y and the weights of the rows that `predict_column` draws on, for a pipeline."""
    target = target_of(analysis, column, classes, unit)
    table = analysis.frame.iloc[target.positions]
    y = np.array(target.classes)[target.codes] if target.classes else target.values
    recipe = fold_recipe(analysis, column)
    read = [*(recipe.features or ()), *(recipe.adjust.remove if recipe.adjust else ())]
    return table[read], pd.Series(y, table.index, name=column), target.weights


def _report(progress: Progress | None, done: float) -> None:
    checkpoint()
    if progress:
        progress(min(done, 1.0))


def _fit_folds(
    analysis: Analysis, target: Target, held_in: Ints, progress: Progress | None
) -> tuple[list[Fold], Floats]:
    """Return the folds, and each row's held-out prediction from all the features."""
    table = analysis.frame.iloc[target.positions]
    folds, from_all = [], np.empty(len(target))
    for number in np.unique(held_in):
        _report(progress, 0.3 * number / target.n_folds)
        training, held_out = np.flatnonzero(held_in != number), np.flatnonzero(held_in == number)
        try:
            recipe = fold_recipe(analysis, target.column, target.positions[held_out])
            found = fit_fold(table, recipe, target.column, training, _LARGER_COUNTS[-1])
        except DataError as error:
            raise DataError(f"The steps fail once some rows are held out. {error}") from error
        scores, features = (standardised(x, training, target.weights) for x in found)
        folds.append(Fold(training, held_out, scores))
        from_all[held_out] = models.from_all_features(target, Fold(training, held_out, features))
    return folds, from_all


def _fewest(curve: pd.Series, all_features: float, margin: float) -> int:
    """Match all the features too, where some number of components can."""
    best = curve.max()
    if best >= all_features - margin:
        best = max(best, all_features)
    return int(curve.index[curve >= best - margin][0])

"""The regressions on the scores, and the measure of their held-out predictions."""

import warnings
from collections.abc import Iterator, Sequence

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.deferred import sklearn_exceptions, sklearn_linear_model
from pca_core.base.partitions import one_blas_thread
from pca_core.results.prediction.folds import Fold
from pca_core.results.prediction.target import Target

_JACKKNIFE_GROUPS = 20
MOST_ITERATIONS = 1000


def measure_of(target: Target) -> tuple[str, float]:
    """Return the measure's name, and what guessing scores."""
    count = len(target.classes)
    return ("R²", 0.0) if not count else ("AUC" if count == 2 else "balanced accuracy", 1 / count)


def predictions(target: Target, fold: Fold, counts: Sequence[int]) -> Iterator[Floats]:
    """Predict the held-out rows from each of the ascending `counts` of leading columns."""
    known, new = np.asfortranarray(fold.scores[fold.training]), fold.scores[fold.held_out]
    y, weights = target.values[fold.training], target.weights[fold.training]
    if target.classes:
        yield from _logistic(known, y, weights / weights.mean(), new, counts, len(target.classes))
        return
    mean, weighted = np.average(y, weights=weights), known.T * weights
    products, with_y = weighted @ known, weighted @ (y - mean)
    for k in counts:
        yield mean + new[:, :k] @ np.linalg.lstsq(products[:k, :k], with_y[:k])[0]


def from_all_features(target: Target, fold: Fold) -> Floats:
    """Predict from every column. Least squares would fail where there are about as many as rows."""
    is_tall = len(fold.training) > fold.scores.shape[1]
    if target.classes:
        if not is_tall:
            # Under a ridge penalty the coefficients lie in the span of the training rows.
            span = np.linalg.qr(fold.scores[fold.training].T)[0]
            fold = Fold(fold.training, fold.held_out, fold.scores @ span)
        return next(predictions(target, fold, [fold.scores.shape[1]]))
    weights = target.weights[fold.training]
    # For tall tables, the default multiplies large matrices again for each penalty.
    ridge = sklearn_linear_model.RidgeCV(
        np.logspace(-3, 6, 19), gcv_mode="svd" if is_tall else None
    )
    ridge.fit(fold.scores[fold.training], target.values[fold.training], weights / weights.mean())
    return np.asarray(ridge.predict(fold.scores[fold.held_out]))


def _logistic(
    known: Floats, y: Floats, weights: Floats, new: Floats, counts: Sequence[int], classes: int
) -> Iterator[Floats]:
    """Give the log odds for two classes, and the likeliest class for more."""
    present, codes = np.unique(y, return_inverse=True)
    # As class_weight="balanced", which would count the classes again for every fit.
    balanced = weights * weights.sum() / (len(present) * np.bincount(codes, weights))[codes]
    # In a small table, one row on the boundary shows in the score.
    tolerance = min(1e-8 * len(y), 1e-4)
    model = sklearn_linear_model.LogisticRegression(
        tol=tolerance, max_iter=MOST_ITERATIONS, warm_start=True
    )
    for k in counts:
        if len(present) == 1:
            yield np.full(len(new), present[0])
            continue
        if hasattr(model, "coef_"):
            model.coef_ = np.pad(
                model.coef_, [(0, 0), (0, known[:, :k].shape[1] - model.n_features_in_)]
            )
        unconverged = sklearn_exceptions.ConvergenceWarning
        # The solver takes turns in NumPy's and SciPy's BLAS, whose idle threads hinder each other.
        with warnings.catch_warnings(action="ignore", category=unconverged), one_blas_thread():
            model.fit(known[:, :k], codes, balanced)
        part = new[:, :k]
        yield model.decision_function(part) if classes == 2 else present[model.predict(part)]


def score(target: Target, predicted: Floats, weights: Floats) -> float:
    """Measure the pooled held-out predictions."""
    y = target.values
    if not target.classes:
        total = weights @ (y - np.average(y, weights=weights)) ** 2
        return float(1 - weights @ (y - predicted) ** 2 / total) if total else np.nan
    if not (sizes := np.bincount(target.codes, weights)).all():
        return np.nan
    if len(target.classes) > 2:
        return float(np.mean(np.bincount(target.codes, weights * (predicted == y)) / sizes))
    ranks = np.unique(predicted, return_inverse=True)[1]
    first, second = (np.bincount(ranks, weights * (y == code)) for code in (0, 1))
    return float(second @ (np.cumsum(first) - first / 2) / sizes.prod())


def standard_error(target: Target, predicted: Floats, turns: Ints) -> float:
    """Estimate the score's, by a jackknife over groups of whole units."""
    groups = turns % _JACKKNIFE_GROUPS
    scores = [score(target, predicted, target.weights * (groups != x)) for x in np.unique(groups)]
    return float(np.sqrt((len(scores) - 1) * np.nanvar(scores)))

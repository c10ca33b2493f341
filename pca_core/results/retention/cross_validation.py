"""Cross-validation: how many components help to predict cells that the fit never saw?"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from pca_core.base.arrays import Floats, Mask
from pca_core.base.errors import DataError
from pca_core.base.limits import MAX_LEVELS
from pca_core.fitting.analysis import Analysis
from pca_core.results import phrases
from pca_core.results.independent_units import units_of
from pca_core.results.resampling import (
    SEED,
    Progress,
    Sampled,
    sample_rows,
    solve_fold,
    weights_at,
)
from pca_core.results.weighted_statistics import known_means, standard_errors, worth_sentence

FOLDS = 10
FEWEST_ROWS = 10
FEWEST_COLUMNS = 3
MOST_TRIED = 40
_MOST_ROWS = 5_000
_BLOCK_CELLS = 2**20
# What is gone through once for each component should stay in the processor's cache.
_CACHED_CELLS = 2**16
# Up to so many, updating a category's inverse is quicker than factorising for it.
_FEW_LEVELS = 8
# As shares of the noise. A little keeps a component that is nearly one feature from blowing the
# error up; much more would make noise components free, and they would all be kept.
_RIDGE = 0.05
# Added in step with a row's share of gaps, which leave fewer cells to find its scores from.
_RIDGE_FOR_GAPS = 0.5


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """The answer, and the curve that it was read from.

    Attributes:
        components: The fewest whose error is within one standard error of the lowest.
        errors: The squared error of prediction with 0, 1, 2... components, as a share of that
            with none, where each cell is predicted by its column's mean.
        cut_short: Whether the error was still falling at the most components that are tried.
        rows: How many were used.
    """

    components: int
    errors: Floats
    cut_short: bool
    rows: int
    folds: int
    seed: int


def obstacle(analysis: Analysis) -> str:
    """Why `analysis` cannot be cross-validated, as a sentence. Empty if it can."""
    if reason := phrases.NO_CROSS_VALIDATION(analysis):
        return reason
    if analysis.effective_rows < FEWEST_ROWS:
        reason = f"Cross-validation holds rows out, so it needs at least {FEWEST_ROWS}."
        return f"{reason} {worth_sentence(analysis)}".strip()
    if analysis.n_numbers + len(analysis.categories) < FEWEST_COLUMNS:
        return (
            "Cross-validation predicts each column from the others, so it needs at least "
            f"{FEWEST_COLUMNS} columns as features."
        )
    return ""


def cross_validate(
    analysis: Analysis, *, seed: int = SEED, progress: Progress | None = None
) -> CrossValidation:
    """Hold out rows, refit, and predict each of their cells from the row's other cells.

    A category's indicators are held out together. A cell that was missing is neither predicted
    nor used to predict, whatever filled it. A row's errors count by its weight. The answer may
    be zero. A subject's rows, or neighbours in time, are held out together.

    Args:
        analysis: The fit to test.
        seed: Of the folds, and of the sample of a large table's rows.
        progress: Called with the share of the work that is done.

    Raises:
        DataError: For a matrix, fewer than 10 rows, or fewer than 3 columns as features.
    """
    if reason := obstacle(analysis):
        raise DataError(reason)
    rng = np.random.default_rng(seed)
    sample = sample_rows(analysis, rng, _MOST_ROWS)
    count, weights = len(sample), sample.row_weights
    independent = units_of(analysis)
    units = independent.at(sample.places)
    folds = rng.permutation(units.max() + 1)[units] % FOLDS
    fewest_fitted = count - int(np.bincount(folds).max())
    # With nearly a component for each feature, too few cells are left to find a row's scores.
    most = min(analysis.rank, fewest_fitted - 1, 2 * analysis.dimensions // 3, MOST_TRIED)
    errors = np.empty((count, most + 1))
    for fold in range(FOLDS):
        held = folds == fold
        errors[held] = _fold_errors(analysis, sample, held, most, own_level=independent.drifts)
        if progress:
            progress((fold + 1) / FOLDS)
    curve = weights @ errors
    # The standard error is that of the independent units. `means_by` would load scipy.sparse.
    mass, totals = np.bincount(units, weights).astype(float), np.zeros((units.max() + 1, most + 1))
    np.add.at(totals, units, weights[:, np.newaxis] * errors)
    components = _fewest_near_the_best(totals / mass[:, np.newaxis], int(curve.argmin()), mass)
    relative = curve / curve[0] if curve[0] else np.ones_like(curve)
    cut_short = components == most < analysis.rank
    return CrossValidation(components, relative, cut_short, count, FOLDS, seed)


def _fewest_near_the_best(errors: Floats, best: int, weights: Floats) -> int:
    """`errors` is rows by counts. The `best` count alone would often be a lucky one."""
    excess = errors - errors[:, [best]]
    rounding = 1e-12 * errors[:, 0].mean()
    mean = np.average(excess, axis=0, weights=weights)
    return int((mean <= standard_errors(excess, weights) + rounding).argmax())


def _fold_errors(
    analysis: Analysis, sample: Sampled, held: Mask, most: int, *, own_level: bool
) -> Floats:
    """The `held` rows by 0 to `most` components, which are fitted to the other rows.

    With `own_level`, they are centred on their own mean. A drifting series needs that: the rows
    before and after a block give its level away, even where the features are unrelated.
    """
    features, gaps = sample.features, None
    # Indexing would lay them out by rows, and every later copy would have to turn them back.
    training = features.compress(~held, axis=1)
    if sample.gaps is not None and sample.gaps[:, ~held].any():
        # The fit's own fills have seen the held rows, and may have come from a model.
        gaps = sample.gaps.compress(~held, axis=1)
        means = known_means(training, ~gaps, sample.row_weights[~held])
        training = np.where(gaps, means[:, np.newaxis], training)
    solution = solve_fold(
        analysis, training, gaps, weights_at(sample.weights, ~held), most, pairwise=False
    )
    weights, variances = solution.components.weights[:, :most], solution.components.variances
    found = weights.shape[1]
    left = np.maximum(solution.components.total_variance - np.cumsum(variances[:found]), 0)
    noise = left / (analysis.dimensions - np.arange(1, found + 1)) / variances[:found]

    # A feature that is constant in the other rows has no axis, and no unit to be measured in.
    usable = sample.known[:, held] & (solution.variances > 0)[:, np.newaxis]
    cells = solution.scaling.apply(features[:, held])
    if own_level:
        cells -= known_means(cells, usable, sample.row_weights[held])[:, np.newaxis]
    prepared = np.where(usable, cells, 0).T
    # Errors are in the whole fit's units, so that every fold weighs a feature alike.
    units = (solution.scaling.scale / analysis.divisors) ** 2
    errors = np.empty((len(prepared), most + 1))
    errors[:, :] = (prepared**2 @ units)[:, np.newaxis]
    # Where rows share their regression, a category costs them no cell for each component.
    is_shared = (usable == usable[:, :1]).all()
    widest = min(analysis.n_numbers + MAX_LEVELS, len(weights)) if is_shared else len(weights)
    step = max(_BLOCK_CELLS // max(widest * found, 1 + len(weights) // 4), 1)
    for start in range(0, len(prepared) if found else 0, step):
        part = slice(start, start + step)
        errors[part, 1 : found + 1] = prediction_errors(
            prepared[part], usable.T[part], weights, noise, units, analysis.category_spans
        )
    errors[:, found + 1 :] = errors[:, [found]]
    return errors


def prediction_errors(
    rows: Floats,
    known: Mask,
    weights: Floats,
    noise: Floats,
    units: Floats,
    spans: Sequence[slice],
) -> Floats:
    """Each row's squared error in predicting its known cells, each from the others.

    A row's scores are a ridge regression of its other known cells on the weights. With the
    Cholesky factor L of that regression's matrix, the first k columns of W L⁻ᵀ solve it for k
    components, so running sums give every k at once.

    Args:
        rows: n by p, prepared, with 0 in a cell that is not known.
        known: n by p.
        weights: p by k.
        noise: For each component, the mean variance of those after it, over its own.
        units: What each feature's squared error is multiplied by.
        spans: The features that are held out together. They come last.

    Returns:
        n by k: with the first 1, 2... k components.
    """
    # Rows with the same known cells share one regression.
    mask = (known[:1] if (known == known[:1]).all() else known).astype(float)
    masked = mask[:, :, np.newaxis] * weights
    ridge = (_RIDGE + _RIDGE_FOR_GAPS * (1 - mask.mean(axis=1, keepdims=True))) * noise + 1e-9
    gram = masked.mT @ masked + ridge[:, np.newaxis] * np.eye(len(noise))
    products = (rows @ weights)[:, np.newaxis]

    numbers = slice(spans[0].start if spans else None)
    root = np.linalg.inv(np.linalg.cholesky(gram)).mT
    basis = masked[:, numbers] @ root
    residuals = rows[:, numbers, np.newaxis] - np.cumsum(basis * (products @ root), axis=2)
    # Leaving one cell out of a regression divides its residual by one less its leverage.
    residuals /= 1 - np.cumsum(basis**2, axis=2)
    errors: Floats = units[numbers] @ residuals**2
    starts, widths = np.array([(x.start, x.stop - x.start) for x in spans], int).reshape(-1, 2).T
    for width in np.unique(widths[widths <= _FEW_LEVELS]).tolist():
        alike = starts[widths == width] + np.arange(width)[:, np.newaxis]
        blocks = min(1 + alike.size * len(rows) // _CACHED_CELLS, alike.shape[1])
        for places in np.array_split(alike, blocks, axis=1):
            basis = np.moveaxis(root.mT @ masked[:, places.ravel()].mT, 1, 0)
            basis = basis.reshape(len(noise), -1, *places.shape)
            errors += _errors_in_categories(rows[:, places], basis, products @ root, units[places])
    for span in compress(spans, widths > _FEW_LEVELS):
        own, cells = masked[:, span], rows[:, span]
        root = np.linalg.inv(np.linalg.cholesky(gram - own.mT @ own)).mT
        scores = (products - (cells @ weights[span])[:, np.newaxis]) @ root
        residuals = cells[:, :, np.newaxis] - np.cumsum(own @ root * scores, axis=2)
        errors += units[span] @ residuals**2
    return errors


def _errors_in_categories(cells: Floats, basis: Floats, scores: Floats, units: Floats) -> Floats:
    """Hold out each of many categories of one size, with no factorisation for each.

    That multiplies a category's residuals by the inverse of one less its block of the hat matrix.
    Each component adds rank one to the block, so Sherman and Morrison's formula updates both.

    Args:
        cells: n by levels by categories.
        basis: W L⁻ᵀ, as k by n (or 1) by levels by categories.
        scores: In that basis, n by 1 by k.
        units: Levels by categories.
    """
    residuals, errors = np.ascontiguousarray(cells), np.empty((len(cells), len(basis)))
    inverse = np.eye(len(units))[np.newaxis, :, :, np.newaxis]
    for k, own in enumerate(basis):
        direction = np.einsum("nijc,njc->nic", inverse, own)
        gain = direction / (1 - np.einsum("nic,nic->nc", own, direction))[:, np.newaxis]
        change = np.einsum("nic,nic->nc", own, residuals) - scores[:, :, k]
        residuals += gain * change[:, np.newaxis]
        inverse = inverse + gain[:, :, np.newaxis] * direction[:, np.newaxis]
        errors[:, k] = np.square(residuals).reshape(len(cells), -1) @ units.ravel()
    return errors

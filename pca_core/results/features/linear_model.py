"""The groups' effect on each feature, with subjects or removed columns in the model."""

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.results.features.units import Units, sums_by
from pca_core.results.features.welch import NEGLIGIBLE, FTest, welch_james

# A column with less than this share of its sum of squares left repeats the others.
_COLLINEAR = 1e-10


def linear_test(
    values: Floats, weights: Floats, covariates: Floats, units: Units
) -> tuple[FTest, Floats]:
    """Test the groups, and return the `values` less the covariates' fitted effect.

    Args:
        values: Features by units.
        weights: The same, with 0 in a gap. One line serves every feature where there are no gaps.
        covariates: For each line of `weights`, columns by units.
        units: Each subject has its own level if they are paired.
    """
    blocks = units.subjects if units.paired else np.zeros_like(units.codes)
    weights = weights[:, np.newaxis]
    root, block_mass = np.sqrt(weights), sums_by(weights, blocks).clip(1e-300)

    def centred(columns: Floats) -> Floats:
        means = sums_by(weights * columns, blocks) / block_mass
        return np.asarray(root * (columns - means[..., blocks]))

    def size(columns: Floats) -> Floats:
        return np.asarray((weights * columns**2).sum(axis=2, keepdims=True))

    indicators = np.equal.outer(np.unique(units.codes), units.codes).astype(float)
    y, z, x = centred(values[:, np.newaxis]), centred(covariates), centred(indicators[1:])
    removed = _basis(z, size(covariates))[0]
    tested = _basis(_less(x, removed), size(indicators[1:]))[0]
    effects, residuals = y @ tested.mT, _less(_less(y, removed), tested)
    explained, df = (effects**2).sum(axis=(1, 2)), (tested**2).sum(axis=(1, 2)).round()
    leverage = (removed**2).sum(axis=1, keepdims=True) + (tested**2).sum(axis=1, keepdims=True)
    spare = ((weights > 0) - weights / block_mass[..., blocks] - leverage).clip(0)
    if units.paired:
        test = _within_subjects(explained, df, tested, residuals, spare, weights, units)
    else:
        test = _johansen(effects, df, tested, residuals, spare, weights, indicators)
    varies = (residuals**2).sum(axis=(1, 2)) > NEGLIGIBLE * size(values[:, np.newaxis])[:, 0, 0]

    beyond_groups, recipe = _basis(_less(z, _basis(x, size(indicators[1:]))[0]), size(covariates))
    middle = (weights * covariates).sum(axis=2, keepdims=True) / size(np.ones(1)).clip(1e-300)
    adjusted = values - (y @ beyond_groups.mT @ recipe @ (covariates - middle))[:, 0]
    return test._replace(f=np.where(varies & (df > 0), test.f, np.nan)), adjusted


def adjusted_values(values: Floats, design: Floats, rows: Units) -> Floats:
    """Take the `design`'s effect out of `values`, features by `rows`. A gap stays NaN."""
    known = ~np.isnan(values)
    with np.errstate(divide="ignore", invalid="ignore"):
        given = rows.means(values, known), rows.weights_where(known), design[np.newaxis]
        return np.where(known, linear_test(*given, rows)[1], np.nan)


def _basis(columns: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """Return orthonormal lines that span the `columns`, or zeros, and the map to them."""
    scale = 1 / np.sqrt(sizes.clip(1e-300))
    scaled = columns * scale
    lengths, axes = np.linalg.eigh(scaled @ scaled.mT)
    stretch = np.where(lengths > _COLLINEAR, 1 / np.sqrt(lengths.clip(_COLLINEAR)), 0)
    recipe = stretch[..., np.newaxis] * axes.mT * (scale * (sizes > 0)).mT
    return recipe @ columns, recipe


def _less(columns: Floats, basis: Floats) -> Floats:
    return np.asarray(columns - columns @ basis.mT @ basis)


def _johansen(
    effects: Floats,
    df: Floats,
    tested: Floats,
    residuals: Floats,
    spare: Floats,
    weights: Floats,
    indicators: Floats,
) -> FTest:
    """Give each group its own variance, as Welch does. With no covariate, it is his test."""
    freedom, mass, squared_mass = (x[:, 0] @ indicators.T for x in (spare, weights, weights**2))
    squares = (weights * residuals**2)[:, 0] @ indicators.T
    room = (weights**2 * spare)[:, 0] @ indicators.T
    pooled = (squares.sum(axis=1) / room.sum(axis=1))[:, np.newaxis]
    has_own = (freedom > 0.5) & (squares > _COLLINEAR * pooled * room)
    variances = np.nan_to_num(np.where(has_own, squares / room, pooled))
    effective = np.nan_to_num(mass**2 / squared_mass / ((weights[:, 0] > 0) @ indicators.T))
    freedom = np.where(freedom > 0.5, freedom * effective, freedom.sum(axis=1, keepdims=True))
    shapes = np.stack([tested * (weights * inside) @ tested.mT for inside in indicators], axis=1)
    parts = variances[..., np.newaxis, np.newaxis] * shapes
    inverse = np.linalg.pinv(parts.sum(axis=1), _COLLINEAR, hermitian=True)
    shares = inverse[:, np.newaxis] @ parts
    doubt = np.trace(shares, axis1=2, axis2=3) ** 2 + (shares * shares.mT).sum(axis=(2, 3))
    wald = (effects @ inverse @ effects.mT)[:, 0, 0]
    return welch_james(wald, df, (doubt / (2 * freedom)).sum(axis=1))


def _within_subjects(
    explained: Floats,
    df: Floats,
    tested: Floats,
    residuals: Floats,
    spare: Floats,
    weights: Floats,
    units: Units,
) -> FTest:
    """Take the error from each subject's part of the effect.

    With every subject in every group, it is the paired t test, or the repeated-measures F with
    Greenhouse and Geisser's correction.
    """
    visits, left = (sums_by(x, units.subjects) for x in (weights > 0, spare))
    # A subject that pulls the fit its way has residuals that are too small.
    widening = np.sqrt((visits - 1).clip(0) / left.clip(_COLLINEAR))
    parts = sums_by(tested * residuals, units.subjects) * widening
    covariance = parts @ parts.mT
    total = np.trace(covariance, axis1=1, axis2=2)
    sphericity = total**2 / (covariance**2).sum(axis=(1, 2)) / df
    # Satterthwaite's: the fewer subjects carry the effect, the less sure is its error.
    say = sums_by(weights * tested**2, units.subjects).sum(axis=1)
    evenness = say.sum(axis=1) ** 2 / (say**2).sum(axis=1) / (visits > 0).sum(axis=(1, 2))
    freedom = spare.sum(axis=(1, 2))
    f = np.where(freedom > 0.5, explained / total, np.nan)
    return FTest(f, df * sphericity, freedom * evenness * sphericity)

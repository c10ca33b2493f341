"""The ways to estimate the covariance matrix. To add one, add it to COVARIANCES."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.fitting.column_statistics import moments_of, observed_cells, observed_in, pair_sums_of
from pca_core.fitting.moments import Moments
from pca_core.preparing.encoder import Encoder
from pca_core.preparing.polychoric import polychoric_correlations
from pca_core.preparing.rows import Rows


class Covariance:
    """The covariance of the rows as they are scored, after any fill."""

    name: ClassVar[str] = "sample"
    # Whether it is that of the scored rows, so that each score's variance is its eigenvalue.
    is_plain: ClassVar[bool] = True
    # Whether it is that of variables behind the features.
    is_latent: ClassVar[bool] = False

    def suits(self, encoder: Encoder, has_gaps: bool) -> bool:
        """Say whether the fitted steps ask for it."""
        return True

    def of_rows(self, rows: Rows, *, always_cross: bool = False) -> Moments:
        """Estimate it in passes. Wide rows get only their squares, unless `always_cross`."""
        return moments_of(rows, cross=always_cross or len(rows) > len(rows.encoder.sources))

    def of_matrix(self, features: Floats, weights: Floats | None, encoder: Encoder) -> Moments:
        """Estimate it from `features` by rows, which have NaN in a gap unless it `is_plain`."""
        p, n = features.shape
        return Moments.of([(features.copy(), weights)], cross=n > p)


class Pairwise(Covariance):
    """Each entry comes from the rows that have both features."""

    name, is_plain = "pairwise", False

    def suits(self, encoder: Encoder, has_gaps: bool) -> bool:
        return has_gaps and encoder.fill is not None and encoder.fill.is_pairwise

    def of_rows(self, rows: Rows, *, always_cross: bool = False) -> Moments:
        fill = rows.encoder.fill
        unfilled = rows.under(rows.encoder.without(fill)) if fill else rows
        # The gaps may all lie in categories, or in features that were left out.
        if not (observed := observed_in(unfilled)).gaps:
            return super().of_rows(rows, always_cross=always_cross)
        sums = pair_sums_of(unfilled, observed.mean, _correlated(rows.encoder))
        return Moments.of_sums(observed, sums)

    def of_matrix(self, features: Floats, weights: Floats | None, encoder: Encoder) -> Moments:
        return Moments.of_pairs(features, _correlated(encoder), weights)


class Polychoric(Covariance):
    """The answers' own spreads, with the correlations of normal variables behind them."""

    name, is_plain, is_latent = "polychoric", False, True

    def suits(self, encoder: Encoder, has_gaps: bool) -> bool:
        return encoder.is_latent

    def of_rows(self, rows: Rows, *, always_cross: bool = False) -> Moments:
        return self.of_matrix(observed_cells(rows), rows.weights, rows.encoder)

    def of_matrix(self, features: Floats, weights: Floats | None, encoder: Encoder) -> Moments:
        observed = Moments.of_pairs(features, 0, weights)
        root = np.sqrt(np.diagonal(observed.scatter).clip(0))
        scatter = polychoric_correlations(features, weights) * np.outer(root, root)
        return replace(observed, scatter=scatter)


# The first that suits is used.
COVARIANCES = {one.name: one for one in (Polychoric(), Pairwise(), Covariance())}


def covariance_for(encoder: Encoder, has_gaps: bool) -> Covariance:
    return next(one for one in COVARIANCES.values() if one.suits(encoder, has_gaps))


def final_moments(rows: Rows, *, always_cross: bool = False) -> Moments:
    """Estimate the moments that are decomposed, of `rows` under all their steps."""
    return covariance_for(rows.encoder, rows.has_gaps).of_rows(rows, always_cross=always_cross)


def _correlated(encoder: Encoder) -> int:
    """Count the leading features among which a pair's own correlation is kept."""
    return len(encoder.numbers) if encoder.fill and encoder.fill.standardises else 0

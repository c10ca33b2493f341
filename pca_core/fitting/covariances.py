"""The ways to estimate the covariance matrix. To add one, add it to COVARIANCES."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.fitting.column_statistics import (
    moments_of,
    normal_of_matrix,
    normal_of_rows,
    observed_cells,
    observed_in,
    pair_sums_of,
    shared_rows_of,
)
from pca_core.fitting.moments import Moments
from pca_core.preparing.encoder import Encoder
from pca_core.preparing.normal_model import EXACT, ROUGH
from pca_core.preparing.pairwise import Observed
from pca_core.preparing.polychoric import polychoric_correlations
from pca_core.preparing.rows import Rows
from pca_core.preparing.steps import em_imputation
from pca_core.preparing.wide_gaps import is_by_rows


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


class _OfObservedCells(Covariance):
    is_plain = False

    def suits(self, encoder: Encoder, has_gaps: bool) -> bool:
        return has_gaps and encoder.fill is not None and encoder.fill.estimator == self.name

    def of_rows(self, rows: Rows, *, always_cross: bool = False) -> Moments:
        fill = rows.encoder.fill
        unfilled = rows.under(rows.encoder.without(fill)) if fill else rows
        # The gaps may all lie in categories, or in features that were left out.
        if not (observed := observed_in(unfilled)).gaps:
            return super().of_rows(rows, always_cross=always_cross)
        return self._of_unfilled(unfilled, observed, rows.encoder, always_cross)

    def _of_unfilled(
        self, rows: Rows, observed: Observed, encoder: Encoder, always_cross: bool
    ) -> Moments:
        raise NotImplementedError


class Pairwise(_OfObservedCells):
    """Each entry comes from the rows that have both features. `solve` treats very wide rows."""

    name = "pairwise"

    def _of_unfilled(
        self, rows: Rows, observed: Observed, encoder: Encoder, always_cross: bool
    ) -> Moments:
        if is_by_rows(len(encoder.sources), len(rows)) and not always_cross:
            return Moments.of_squares(rows.matrix(), rows.weights)
        return Moments.of_sums(observed, pair_sums_of(rows, observed.mean, _correlated(encoder)))

    def of_matrix(self, features: Floats, weights: Floats | None, encoder: Encoder) -> Moments:
        if is_by_rows(*features.shape, is_resampled=True):
            return Moments.of_squares(features, weights)
        return Moments.of_pairs(features, _correlated(encoder), weights)


class MaximumLikelihood(_OfObservedCells):
    """By EM. The categories' indicators take part, since gaps may follow a category."""

    name = "em"

    def _of_unfilled(
        self, rows: Rows, observed: Observed, encoder: Encoder, always_cross: bool
    ) -> Moments:
        fill = encoder.fill
        is_known = isinstance(fill, em_imputation.MaximumLikelihood) and fill.fitted_rows == len(
            rows
        )
        if encoder.categorical or not (fill and is_known):
            normal, _, pairs = normal_of_rows(rows, EXACT)
            return Moments.of_gappy(observed, normal.mean, normal.covariance, pairs.counts)
        return Moments.of_gappy(
            observed, fill.learned["mean"], fill.learned["covariance"], shared_rows_of(rows)
        )

    def of_matrix(self, features: Floats, weights: Floats | None, encoder: Encoder) -> Moments:
        normal, observed, pairs = normal_of_matrix(features, weights, ROUGH)
        return Moments.of_gappy(observed, normal.mean, normal.covariance, pairs.counts)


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
COVARIANCES = {
    one.name: one for one in (Polychoric(), MaximumLikelihood(), Pairwise(), Covariance())
}


def covariance_for(encoder: Encoder, has_gaps: bool) -> Covariance:
    return next(one for one in COVARIANCES.values() if one.suits(encoder, has_gaps))


def final_moments(rows: Rows, *, always_cross: bool = False) -> Moments:
    """Estimate the moments that are decomposed, of `rows` under all their steps."""
    return covariance_for(rows.encoder, rows.has_gaps).of_rows(rows, always_cross=always_cross)


def _correlated(encoder: Encoder) -> int:
    """Count the leading features among which a pair's own correlation is kept."""
    return len(encoder.numbers) if encoder.fill and encoder.fill.standardises else 0

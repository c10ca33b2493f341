"""The ways to estimate the covariance matrix. To add one, add it to COVARIANCES."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import ClassVar

import numpy as np

from pca_core.base.arrays import Floats, Mask
from pca_core.base.notes import Caution, counted, named
from pca_core.fitting.column_statistics import moments_of, observed_cells
from pca_core.fitting.moments import Moments
from pca_core.fitting.needs import Need
from pca_core.preparing.encoder import Encoder
from pca_core.preparing.normal_model import EXACT, ROUGH, NormalFit
from pca_core.preparing.observed import Observed, Summariser, one_batch
from pca_core.preparing.pairwise import PairSums
from pca_core.preparing.polychoric import polychoric_correlations
from pca_core.preparing.rows import Rows
from pca_core.preparing.steps import em_imputation
from pca_core.preparing.steps.step import Fill
from pca_core.preparing.wide_gaps import is_by_rows, means_and_variances

_FEWEST_SHARED_ROWS = 3
_AT_THE_EDGE = 0.99


class Covariance:
    """The covariance of the rows as they are scored, after any fill."""

    name: ClassVar[str] = "sample"
    # Whether it is that of the scored rows, so that each score's variance is its eigenvalue.
    is_plain: ClassVar[bool] = True
    # Whether it is that of variables behind the features.
    is_latent: ClassVar[bool] = False

    @property
    def unmet(self) -> set[Need]:
        """List what a fit by it lacks."""
        return set() if self.is_plain else {Need.PLAIN_COVARIANCE}

    def suits(self, encoder: Encoder, has_gaps: bool) -> bool:
        """Say whether the fitted steps ask for it."""
        return True

    def of_rows(self, rows: Rows, *, always_cross: bool = False) -> Moments:
        """Estimate it in passes. Wide rows get only their squares, unless `always_cross`."""
        return moments_of(rows, cross=always_cross or len(rows) > len(rows.encoder.sources))

    def of_matrix(self, features: Floats, weights: Floats | None, encoder: Encoder) -> Moments:
        """Estimate it from `features` by rows, with any gaps as `treat_gaps` left them."""
        p, n = features.shape
        return Moments.of_matrix(features, weights, cross=n > p)

    def treat_gaps(self, features: Floats, gaps: Mask, refill: Callable[[], Floats]) -> Floats:
        """Make resampled `features` ready for `of_matrix`."""
        return refill()

    def on_fill(self, note: str, fill: Fill, *, are_many: bool) -> str:
        """Add to the `note` on the filled cells what they do to the estimate."""
        if are_many and fill.weakens_correlations:
            return Caution(f"{note} That weakens the correlations.")
        if are_many and fill.mixes_columns:
            note += (
                " Imputed values are less noisy than real ones, so the first components' shares "
                "can be too high."
            )
        return note

    def notes(self, moments: Moments, encoder: Encoder, repair: float) -> Iterator[str]:
        """Remark on the estimate. `repair` is the share of the variance that its repair took."""
        yield from ()


class _OfObservedCells(Covariance):
    is_plain = False
    # What a matrix that needed repair is called.
    _kind: ClassVar[str] = "pairwise"

    def suits(self, encoder: Encoder, has_gaps: bool) -> bool:
        return has_gaps and encoder.fill is not None and encoder.fill.estimator == self.name

    def of_rows(self, rows: Rows, *, always_cross: bool = False) -> Moments:
        fill = rows.encoder.fill
        unfilled = rows.under(rows.encoder.without(fill)) if fill else rows
        # The gaps may all lie in categories, or in features that were left out.
        if not (observed := Observed.over(unfilled.merged)).gaps:
            return super().of_rows(rows, always_cross=always_cross)
        return self._of_unfilled(unfilled, observed, rows.encoder, always_cross)

    def _of_unfilled(
        self, rows: Rows, observed: Observed, encoder: Encoder, always_cross: bool
    ) -> Moments:
        raise NotImplementedError

    def treat_gaps(self, features: Floats, gaps: Mask, refill: Callable[[], Floats]) -> Floats:
        return np.where(gaps, np.nan, features)

    def on_fill(self, note: str, fill: Fill, *, are_many: bool) -> str:
        return note

    def notes(self, moments: Moments, encoder: Encoder, repair: float) -> Iterator[str]:
        if (shared := moments.shared_rows) is None or shared.ndim == 1:
            return
        if pairs := _pairs_among(shared < _FEWEST_SHARED_ROWS, encoder):
            yield Caution(
                f"Fewer than {_FEWEST_SHARED_ROWS} rows have both features of {pairs}. So their "
                "correlation is very uncertain."
            )
        yield from self._own_notes(moments, encoder)
        if repair:
            yield (
                f"The {self._kind} matrix had negative eigenvalues, and was repaired. They were "
                f"set to 0. To keep the total variance, {100 * repair:.3g}% of it was taken from "
                "the smallest of the others. The leading components are unchanged, but a feature's "
                "cos² may not sum to exactly 1, and a correlation past 1 is shown as 1."
            )

    def _own_notes(self, moments: Moments, encoder: Encoder) -> Iterator[str]:
        yield from ()


class Pairwise(_OfObservedCells):
    """Each entry comes from the rows that have both features. `solve` treats very wide rows."""

    name = "pairwise"

    def _of_unfilled(
        self, rows: Rows, observed: Observed, encoder: Encoder, always_cross: bool
    ) -> Moments:
        if is_by_rows(len(encoder.sources), len(rows)) and not always_cross:
            return _of_squares(rows.matrix(), rows.weights)
        return _of_pairs(rows.merged, observed, _correlated(encoder))

    def of_matrix(self, features: Floats, weights: Floats | None, encoder: Encoder) -> Moments:
        if is_by_rows(*features.shape, is_resampled=True):
            return _of_squares(features, weights)
        rows = one_batch(features, weights)
        return _of_pairs(rows, Observed.over(rows), _correlated(encoder))


class MaximumLikelihood(_OfObservedCells):
    """By EM. The categories' indicators take part, since gaps may follow a category."""

    name = "em"

    def of_rows(self, rows: Rows, *, always_cross: bool = False) -> Moments:
        fill = rows.encoder.fill
        found = fill.found if isinstance(fill, em_imputation.MaximumLikelihood) else None
        # The fill's model has no indicators. Without any, it is the one that is wanted.
        if (
            found
            and found.observed.gaps
            and found.observed.rows == len(rows)
            and not rows.encoder.categorical
        ):
            return _of_normal(found)
        return super().of_rows(rows, always_cross=always_cross)

    def _of_unfilled(
        self, rows: Rows, observed: Observed, encoder: Encoder, always_cross: bool
    ) -> Moments:
        return _of_normal(NormalFit.of(rows.merged, observed, EXACT))

    def of_matrix(self, features: Floats, weights: Floats | None, encoder: Encoder) -> Moments:
        rows = one_batch(features, weights)
        return _of_normal(NormalFit.of(rows, Observed.over(rows), ROUGH))


class Polychoric(_OfObservedCells):
    """The answers' own spreads, with the correlations of normal variables behind them."""

    name = _kind = "polychoric"
    is_latent = True

    def suits(self, encoder: Encoder, has_gaps: bool) -> bool:
        return encoder.is_latent

    def of_rows(self, rows: Rows, *, always_cross: bool = False) -> Moments:
        return self.of_matrix(observed_cells(rows), rows.weights, rows.encoder)

    def of_matrix(self, features: Floats, weights: Floats | None, encoder: Encoder) -> Moments:
        rows = one_batch(features, weights)
        observed = _of_pairs(rows, Observed.over(rows), 0)
        root = np.sqrt(np.diagonal(observed.scatter).clip(0))
        scatter = polychoric_correlations(features, weights) * np.outer(root, root)
        return replace(observed, scatter=scatter)

    def on_fill(self, note: str, fill: Fill, *, are_many: bool) -> str:
        return f"{note} The correlations do not use them."

    def _own_notes(self, moments: Moments, encoder: Encoder) -> Iterator[str]:
        yield (
            "The correlations are polychoric, so the eigenvalues and loadings are those of the "
            "variables behind the answers. The scores are the standardised answers times the "
            "eigenvectors, so their variances differ from the eigenvalues."
        )
        root = np.sqrt(np.diagonal(scatter := moments.scatter))
        if pairs := _pairs_among(np.abs(scatter) > _AT_THE_EDGE * np.outer(root, root), encoder):
            yield Caution(
                f"The correlation is almost exactly 1 or −1 in {pairs}. An empty cell in a pair's "
                "table of answers can do that, where an answer is rare. Spearman's correlations "
                "are safer then."
            )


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


def _of_pairs(rows: Summariser, observed: Observed, correlated: int) -> Moments:
    pairs = PairSums.over(rows, observed.mean, correlated)
    covariance = pairs.covariance() * (1 - 1 / observed.rows)
    return Moments.of_gappy(observed, observed.mean, covariance, pairs.counts)


def _of_squares(values: Floats, weights: Floats | None) -> Moments:
    counts = np.isfinite(values).sum(axis=1).astype(float)
    return Moments.of_gappy(Observed.of(values), *means_and_variances(values, weights), counts)


def _of_normal(fit: NormalFit) -> Moments:
    return Moments.of_gappy(fit.observed, fit.model.mean, fit.model.covariance, fit.shared_rows)


def _pairs_among(marked: Mask, encoder: Encoder) -> str:
    """Count the `marked` pairs of features and name the first, if there are any."""
    if not len(pairs := np.argwhere(np.triu(marked, 1))):
        return ""
    return f"{counted(len(pairs), 'pair')}, such as {named(encoder.names[i] for i in pairs[0])}"

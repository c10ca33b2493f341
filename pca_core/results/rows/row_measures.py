"""How well the components show each row, and how much each row shapes them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.fitting.analysis import Analysis
from pca_core.preparing.rows import Rows
from pca_core.results.outliers.distances import distances

# A squared distance below this share of the total variance is only rounding.
ROUNDING = 1e-20


@dataclass(frozen=True, eq=False)
class RowMeasures:
    """Each table has one line for each row, under the table's own index."""

    # By principal axes, even under a rotation: rotated ones are not at right angles among the
    # features, so their cos² would not add up. NaN for a row at the very centre.
    cos2: pd.DataFrame
    # By the components as shown, in percent. Each column sums to 100. NaN unless fitted.
    contributions: pd.DataFrame
    # The columns t2 and q.
    distances: pd.DataFrame


def describe_rows(analysis: Analysis, components: int | None = None) -> RowMeasures:
    """Each fitted row's cos² and contributions, as tables of rows by components.

    Args:
        analysis: The result.
        components: How many, from the first. None means all.
    """
    return measure_rows(analysis, analysis.fitted, analysis.checked_count(components))


def measure_rows(analysis: Analysis, rows: Rows, count: int) -> RowMeasures:
    """Measure the fitted `rows` or the supplementary ones, on the first `count` components."""
    principal, is_fitted = analysis.unrotated, rows is analysis.fitted
    scores = principal.scores(count) if is_fitted else principal.scores_of(rows, count)
    squares, apart = scores.to_numpy() ** 2, distances(principal, rows, count)
    negligible = ROUNDING * principal.components.total_variance
    apart["q"] = apart["q"].where(apart["q"] > negligible, 0.0)
    whole = squares.sum(axis=1) + apart["q"].to_numpy()
    cos2 = squares / np.where(whole > negligible, whole, np.nan)[:, np.newaxis]

    parts = np.full(squares.shape, np.nan)
    if is_fitted:
        parts = analysis.score_columns(range(count)) ** 2
        parts *= analysis.row_weights[:, np.newaxis]
        # Not by the eigenvalue, which is the scores' variance only under a plain covariance.
        parts *= 100 / parts.sum(axis=0)
    return RowMeasures(
        pd.DataFrame(cos2, scores.index, scores.columns, copy=False),
        pd.DataFrame(parts, scores.index, analysis.components.names[:count], copy=False),
        apart.set_axis(scores.index),
    )

"""How much the result would change with another sample of rows."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.deferred import special
from pca_core.base.errors import DataError
from pca_core.base.notes import quoted
from pca_core.base.weights import effective_count
from pca_core.fitting import presentation
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.components import Components
from pca_core.fitting.resample_fit import solve_again, split
from pca_core.fitting.solver import Solution
from pca_core.results import phrases
from pca_core.results.component_matching import match_components
from pca_core.results.groups.dependence import FEWEST_UNITS
from pca_core.results.groups.subject_cells import mean_weights, renumbered
from pca_core.results.independent_units import Units, units_of
from pca_core.results.resampling import (
    SEED,
    Progress,
    Sampled,
    relative_precision,
    sample_rows,
    weights_at,
)
from pca_core.results.variables.loadings import describe_variables, leading
from pca_core.results.weighted_statistics import worth_sentence

DRAWS = 200
MOST_COMPONENTS = 10
MOST_FEATURES = 500
FEWEST_ROWS = 10
_FEW_FILLED = 0.002
# A replicate's component may have changed places with one just past those that are kept.
_SPARE_COMPONENTS = 3
_Quantiles = Literal["linear", "weibull"]


@dataclass(frozen=True, eq=False)
class Intervals:
    estimate: pd.DataFrame
    low: pd.DataFrame
    high: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Stability:
    """95% intervals. `shares` has one row; `correlations` has the leading features."""

    shares: Intervals
    correlations: Intervals
    rows: int
    draws: int
    seed: int
    widened: bool


def obstacle(analysis: Analysis) -> str:
    """Why the rows of `analysis` are too few to redraw, as a sentence. Empty if they are not."""
    if min(len(analysis.fitted), analysis.effective_rows) < FEWEST_ROWS:
        reason = f"With fewer than {FEWEST_ROWS} rows, bootstrap intervals would mislead."
        return f"{reason} {worth_sentence(analysis)}".strip()
    if (units := units_of(analysis)).count >= FEWEST_UNITS:
        return ""
    if units.drifts:
        return (
            f"The rows are a series in time, by {quoted(units.column)}. It changes too slowly to "
            f"hold {FEWEST_UNITS} independent periods, so bootstrap intervals would mislead. Its "
            "differences or returns can have them."
        )
    return (
        f"Rows with the same {quoted(units.column)} count as one subject. With only {units.count} "
        "subjects, bootstrap intervals would mislead."
    )


def bootstrap(
    analysis: Analysis,
    components: int,
    *,
    widened: bool = True,
    seed: int = SEED,
    progress: Progress | None = None,
) -> Stability:
    """Redraw the rows with their gaps and weights, solve again, and match the components.

    A subject's rows, or neighbours in time, are drawn together. Intervals that are not `widened`
    are too narrow where those are few.
    """
    if reason := obstacle(analysis):
        raise DataError(reason)
    count = min(analysis.checked_count(components), MOST_COMPONENTS)
    correlations = describe_variables(analysis, count).correlations
    shown = np.sort(leading(correlations.to_numpy(), MOST_FEATURES))
    rng, units = np.random.default_rng(seed), units_of(analysis)
    sample = sample_rows(analysis, rng, units=units.codes)
    features, indicators, gaps = split(analysis, sample.features, sample.gaps)
    rows, axes = len(sample), analysis.components.directions(range(count))
    shares, strengths = np.zeros((DRAWS, 1, count)), np.zeros((DRAWS, len(shown), count))
    candidates = analysis.components.rotated or count + _SPARE_COMPONENTS
    own = renumbered(units.codes[sample.places])
    n_units = own.max() + 1
    for draw in range(DRAWS):
        times = np.bincount(rng.integers(0, n_units, n_units), minlength=n_units)
        drawn = np.arange(rows).repeat(times[own])
        replicate = solve_again(
            analysis,
            features.take(drawn, axis=1),
            indicators=None if indicators is None else indicators[:, drawn],
            gaps=None if gaps is None else gaps.take(drawn, axis=1),
            weights=weights_at(sample.weights, drawn),
            leading=candidates,
        )
        found = _as_ours(replicate, analysis)
        cosines = axes.T @ found.directions(range(min(candidates, len(found))))
        ours, theirs, signs = match_components(cosines)
        shares[draw][:, ours] = found.shares[theirs]
        # A rare value may be absent from a replicate, and its feature then has no spread.
        sd = np.sqrt(np.where(replicate.variances > 0, replicate.variances, 1))[shown, np.newaxis]
        strengths[draw][:, ours] = found.loadings(theirs.tolist())[shown] * signs / sd
        if progress:
            progress((draw + 1) / DRAWS)
    share = pd.DataFrame([analysis.components.shares[:count]], ["share"], correlations.columns)
    sampled, total = _unit_counts(analysis, sample, units)
    factor = np.sqrt(sampled / total) * (_widening(sampled) if widened else 1)
    # NumPy's usual quantiles of 200 replicates enclose only 94%.
    method: _Quantiles = "weibull" if widened else "linear"
    return Stability(
        _intervals(share, shares, factor, method, floor=0),
        _intervals(correlations.iloc[shown], strengths, factor, method, floor=-1),
        rows,
        DRAWS,
        seed,
        widened,
    )


def _unit_counts(analysis: Analysis, sample: Sampled, units: Units) -> tuple[float, float]:
    """Count the units in `sample`, and in all the fitted rows, as so many of equal weight."""
    drawn = mean_weights(renumbered(units.codes[sample.places]), sample.row_weights)
    held = mean_weights(units.codes, analysis.row_weights)
    # A sample of files holds only some of the rows that were fitted.
    more = analysis.effective_rows / effective_count(analysis.row_weights)
    return max(effective_count(drawn), 2), effective_count(held) * more


def _widening(count: float) -> float:
    """Give Student's width, since the replicates of few units vary too little (Hesterberg)."""
    student = special.stdtrit(count - 1, 0.975) / special.ndtri(0.975)
    return float(student * np.sqrt(count / (count - 1)))


def _as_ours(replicate: Solution, analysis: Analysis) -> Components:
    """The `replicate`'s components, rotated afresh if ours are."""
    axes, rotation = replicate.components, analysis.recipe.rotation
    if rotation is None:
        return axes
    rotation = rotation.replace(components=min(rotation.components, len(axes)))
    turn = presentation.find_turn(axes, replicate.variances, rotation, analysis.convention)[0]
    return presentation.shown(axes, turn, analysis.recipe)


def what_intervals_are_of(analysis: Analysis) -> str:
    """Empty unless the treatment of gaps may have moved the estimates that they surround."""
    fill = analysis.encoder.fill
    if fill is None or analysis.filled_share < _FEW_FILLED:
        return ""
    if redrawn := phrases.GAPS_REDRAWN(analysis):
        return redrawn
    said = (
        f"These intervals are of the table filled {fill.source}, and may not cover the values "
        "that complete data would give."
    )
    if fill.weakens_correlations:
        said += (
            " That method underestimates the first components' shares. The automatic method does "
            "not."
        )
    return said


def close_to_the_next(analysis: Analysis, components: int) -> list[int]:
    """List the first `components` that Anderson's test, at 5%, cannot tell from the next."""
    if not analysis.n_rows:
        return []
    values = analysis.solved.variances[: min(components + 1, analysis.rank)]
    ratio = values[1:] / values[:-1]
    size = analysis.effective_rows * relative_precision(analysis)
    statistic = (size - 1) * np.log((1 + ratio) ** 2 / (4 * ratio))
    return np.flatnonzero(statistic < special.chdtri(2, 0.05)).tolist()


def _intervals(
    estimate: pd.DataFrame, replicates: Floats, factor: float, method: _Quantiles, floor: int
) -> Intervals:
    """The replicates' spread about their median, laid round the estimate on Fisher's z scale.

    Plain percentiles would count the upward bias of a leading eigenvalue twice.
    """

    def z(values: Floats) -> Floats:
        return np.asarray(np.arctanh(values.clip(-1 + 1e-12, 1 - 1e-12)))

    low, middle, high = np.quantile(z(replicates), [0.025, 0.5, 0.975], axis=0, method=method)
    ends = (np.tanh(z(estimate.to_numpy()) + factor * (end - middle)) for end in (low, high))
    return Intervals(
        estimate, *(pd.DataFrame(e.clip(floor), estimate.index, estimate.columns) for e in ends)
    )

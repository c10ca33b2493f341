"""How much the result would change with another sample of rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.base.deferred import special
from pca_core.base.errors import DataError
from pca_core.base.notes import quoted
from pca_core.fitting import presentation
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.components import Components
from pca_core.fitting.resample_fit import solve_again, split
from pca_core.fitting.solver import Solution
from pca_core.results import phrases
from pca_core.results.component_matching import match_components
from pca_core.results.groups.dependence import Dependence, dependence_of
from pca_core.results.groups.subject_cells import renumbered
from pca_core.results.resampling import (
    FEWEST_SUBJECTS,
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
    dependence: Dependence


def obstacle(analysis: Analysis) -> str:
    """Why the rows of `analysis` are too few to redraw, as a sentence. Empty if they are not."""
    if min(len(analysis.fitted), analysis.effective_rows) < FEWEST_ROWS:
        reason = f"With fewer than {FEWEST_ROWS} rows, bootstrap intervals would mislead."
        return f"{reason} {worth_sentence(analysis)}".strip()
    rows = dependence_of(analysis)
    if rows.subjects is not None and (count := rows.subjects.max() + 1) < FEWEST_SUBJECTS:
        return (
            f"Rows with the same {quoted(rows.column)} count as one subject. With only {count} "
            "subjects, bootstrap intervals would mislead."
        )
    return ""


def bootstrap(
    analysis: Analysis, components: int, *, seed: int = SEED, progress: Progress | None = None
) -> Stability:
    """Redraw the rows with their gaps and weights, solve again, and match the components.

    A subject's rows are drawn together.
    """
    if reason := obstacle(analysis):
        raise DataError(reason)
    count = min(analysis.checked_count(components), MOST_COMPONENTS)
    correlations = describe_variables(analysis, count).correlations
    shown = np.sort(leading(correlations.to_numpy(), MOST_FEATURES))
    rng = np.random.default_rng(seed)
    sample = sample_rows(analysis, rng)
    features, indicators, gaps = split(analysis, sample.features, sample.gaps)
    rows, axes = len(sample), analysis.components.directions(range(count))
    shares, strengths = np.zeros((DRAWS, 1, count)), np.zeros((DRAWS, len(shown), count))
    candidates = analysis.components.rotated or count + _SPARE_COMPONENTS
    dependence = dependence_of(analysis)
    draw_rows, shrink = _redrawing(analysis, sample, dependence.subjects, rng)
    for draw in range(DRAWS):
        drawn = draw_rows()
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
    return Stability(
        _intervals(share, shares, shrink, floor=0),
        _intervals(correlations.iloc[shown], strengths, shrink, floor=-1),
        rows,
        DRAWS,
        seed,
        dependence,
    )


def _redrawing(
    analysis: Analysis, sample: Sampled, subjects: Ints | None, rng: np.random.Generator
) -> tuple[Callable[[], Ints], float]:
    """Give a way to draw one replicate's places in `sample`, and a factor for their spread.

    The factor makes up for the rows or subjects that `sample` lacks.
    """
    if subjects is None:
        share = sample.effective_rows / analysis.effective_rows
        return lambda: rng.integers(0, len(sample), len(sample)), np.sqrt(share)
    own = renumbered(subjects[sample.places])
    count = own.max() + 1

    def draw() -> Ints:
        times = np.bincount(rng.integers(0, count, count), minlength=count)
        return np.arange(len(sample)).repeat(times[own])

    return draw, np.sqrt(count / (subjects.max() + 1))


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


def _intervals(estimate: pd.DataFrame, replicates: Floats, shrink: float, floor: int) -> Intervals:
    """The replicates' spread about their median, laid round the estimate on Fisher's z scale.

    Plain percentiles would count the upward bias of a leading eigenvalue twice.
    """

    def z(values: Floats) -> Floats:
        return np.asarray(np.arctanh(values.clip(-1 + 1e-12, 1 - 1e-12)))

    low, middle, high = np.quantile(z(replicates), [0.025, 0.5, 0.975], axis=0)
    ends = (np.tanh(z(estimate.to_numpy()) + shrink * (end - middle)) for end in (low, high))
    return Intervals(
        estimate, *(pd.DataFrame(e.clip(floor), estimate.index, estimate.columns) for e in ends)
    )

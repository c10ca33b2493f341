"""The p-values of a column against the components, where the rows may not be independent."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.deferred import sparse, special
from pca_core.fitting.analysis import Analysis
from pca_core.results.groups.dependence import Dependence, is_constant_within
from pca_core.results.groups.group_sums import means_by
from pca_core.results.groups.subject_cells import mean_weights, renumbered
from pca_core.results.variables.adjusted_tests import allowing_for_adjustment
from pca_core.results.variables.column_tests import Scores


def column_p_values(
    analysis: Analysis,
    scores: Scores,
    name: str,
    values: Floats | Ints,
    rows: Dependence,
    usual: Floats,
) -> Floats:
    """Correct the `usual` p-values of the column `name` for subjects, time and a removed effect.

    Its `values` must vary. They are floats, or else the codes of groups with -1 for a missing one.
    """
    if rows.in_time:
        return np.full(len(usual), np.nan)
    tests = usual if rows.subjects is None else _of_subjects(scores, values, rows.subjects)
    return allowing_for_adjustment(analysis, scores, name, values, tests)


def _of_subjects(scores: Scores, values: Any, subjects: Ints) -> Floats:
    is_number = values.dtype.kind == "f"
    known = np.isfinite(values) if is_number else values >= 0
    scores, subjects = scores.at(known), renumbered(subjects[known])
    values = values[known] if is_number else renumbered(values[known])
    if not is_constant_within(values, subjects):
        parts_of = _parts_of_a_number if is_number else _parts_of_groups
        return np.array([_sum_is_zero(parts) for parts in parts_of(scores, values, subjects)])
    weights = mean_weights(subjects, scores.weights)
    means = Scores(means_by(subjects, scores.values.T, scores.weights).T, weights / weights.mean())
    values = values[np.unique(subjects, return_index=True)[1]]
    found = means.against_number(values) if is_number else means.against_groups(values)
    assert found is not None
    return np.asarray(found.p_values[0])


def _parts_of_a_number(scores: Scores, values: Floats, subjects: Ints) -> Iterator[Floats]:
    x = values - values @ scores.weights / len(values)
    for y in scores.weighted:
        yield np.bincount(subjects, y * x / np.abs(x).max())[:, np.newaxis].astype(float)


def _parts_of_groups(scores: Scores, codes: Ints, subjects: Ints) -> Iterator[Floats]:
    mass = np.bincount(codes, scores.weights)
    for y in scores.weighted:
        sums = sparse.coo_array((y, (subjects, codes))).toarray()
        yield (sums - np.outer(sums.sum(axis=1), mass / mass.sum())) / np.sqrt(mass)


def _sum_is_zero(parts: Floats) -> float:
    """Test whether the subjects' `parts` of a covariance, subjects by terms, have the mean zero.

    If each subject is once in each group, this is the repeated-measures F test with Greenhouse and
    Geisser's correction, and for two groups the paired t test.
    """
    count, mean = len(parts), parts.mean(axis=0)
    scatter = (parts - mean).T @ (parts - mean)
    explained, residual = count * mean @ mean, np.trace(scatter)
    if count < 2 or explained + residual == 0:
        return np.nan
    used = residual**2 / np.vdot(scatter, scatter) if residual else 1
    unexplained = residual / (residual + explained)
    return float(special.betainc(used * (count - 1) / 2, used / 2, unexplained))

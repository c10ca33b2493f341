"""The p-values of a column against the components, where the rows may not be independent."""

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.deferred import sparse, special
from pca_core.results.groups.dependence import Dependence, is_constant_within
from pca_core.results.groups.group_sums import means_by
from pca_core.results.variables.column_tests import Scores


def number_p_values(scores: Scores, values: Floats, rows: Dependence) -> Floats:
    """Test a numeric column, which must vary, against each component."""
    if rows.in_time:
        return np.full(len(scores.values), np.nan)
    if rows.subjects is not None:
        known = np.isfinite(values)
        scores, values = scores.at(known), values[known]
        subjects = np.unique(rows.subjects[known], return_inverse=True)[1]
        if not is_constant_within(values, subjects):
            x = values - values @ scores.weights / len(values)
            parts = (np.bincount(subjects, y * x / np.abs(x).max()) for y in scores.weighted)
            return np.array([_sum_is_zero(part[:, np.newaxis].astype(float)) for part in parts])
        scores, firsts = _subject_means(scores, subjects)
        values = values[firsts]
    slopes = scores.against_number(values)
    assert slopes is not None
    return np.asarray(slopes.p_values[0])


def group_p_values(scores: Scores, codes: Ints, rows: Dependence) -> Floats:
    """Test groups with these `codes`, of which -1 is missing, against each component."""
    if rows.in_time:
        return np.full(len(scores.values), np.nan)
    if rows.subjects is not None:
        known = codes >= 0
        scores, codes = scores.at(known), np.unique(codes[known], return_inverse=True)[1]
        subjects = np.unique(rows.subjects[known], return_inverse=True)[1]
        if not is_constant_within(codes, subjects):
            mass = np.bincount(codes, scores.weights)
            p_values = []
            for y in scores.weighted:
                sums = sparse.coo_array((y, (subjects, codes))).toarray()
                sums -= np.outer(sums.sum(axis=1), mass / mass.sum())
                p_values.append(_sum_is_zero(sums / np.sqrt(mass)))
            return np.array(p_values)
        scores, firsts = _subject_means(scores, subjects)
        codes = codes[firsts]
    groups = scores.against_groups(codes)
    assert groups is not None
    return np.asarray(groups.p_values[0])


def _subject_means(scores: Scores, subjects: Ints) -> tuple[Scores, Ints]:
    """Return one row for each subject, with its mean weight, and the place of its first row."""
    weights = np.bincount(subjects, scores.weights) / np.bincount(subjects)
    means = means_by(subjects, scores.values.T, scores.weights)
    return Scores(means.T, weights / weights.mean()), np.unique(subjects, return_index=True)[1]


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

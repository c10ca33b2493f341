import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import spatial, stats

import pca_core as pc
from pca_core.results.groups.group_codes import Grouping, group_rows, is_discrete, thin
from pca_core.results.groups.outlines import ellipse, outline_groups
from pca_core.results.rows.selection import differences_from_rest, rows_inside
from pca_core.results.variables.associations import find_associations, holm, outside_columns
from tests.helpers import B, R, correlated, mixed, wine


def test_eta_squared_gives_factominers_figures():
    a = wine()
    found = find_associations(a, range(3), outside_columns(a))
    assert_allclose(found.strength.loc["class"], R["factominer"]["class_eta2"])


def test_p_values_are_scipys_adjusted_for_the_number_of_tests():
    frame = mixed()
    a = pc.fit(frame, features=["x0", "x2", "x3"])
    score, known = a.scores(1)["PC1"], frame["x1"].notna()
    line = stats.pearsonr(score[known], frame["x1"][known])
    groups = stats.f_oneway(*(part for _, part in score.groupby(frame["site"])))
    found = find_associations(a, [0], ["x1", "site"])
    assert found.strength["PC1"]["x1"] == pytest.approx(line.statistic**2)
    assert_allclose(found.p_values["PC1"], [2 * line.pvalue, groups.pvalue])


def test_holm_by_hand():
    assert_allclose(holm(np.array([0.04, 0.01, 0.03, 0.6])), [0.09, 0.04, 0.09, 0.6])


@pytest.mark.parametrize("of_mean", [False, True])
def test_ellipses_of_five_rows_cover_95_times_in_100(of_mean):
    rng, hits = np.random.default_rng(0), 0
    for _ in range(3000):
        points = rng.normal(size=(6, 2)) @ [[2, 1], [0, 1]]
        target = np.zeros((1, 2)) if of_mean else points[5:]
        hits += len(
            rows_inside(target, ellipse(points[:5], of_mean=of_mean, weights=np.ones(5))[::2])
        )
    assert hits / 3000 == pytest.approx(0.95, abs=0.012)


def test_small_and_collinear_groups_get_a_hull_or_nothing_and_the_reason():
    points = np.array(
        [[0, 0], [1, 0], [0, 1], [5, 5], [6, 5], [9, 9], [1, 2], [2, 4], [3, 6]], float
    )
    groups = Grouping("g", list("abcd"), np.array([0, 0, 0, 1, 1, 2, 3, 3, 3]), 4)
    outlines = outline_groups(points, groups, "points")
    assert {code: len(path) for code, path in outlines.paths.items()} == {0: 4}
    assert "hull is drawn for “a”" in outlines.caption
    assert "No outline for “b”, “c” and “d”" in outlines.caption


def test_a_lasso_takes_exactly_the_points_inside():
    rng = np.random.default_rng(0)
    points, corners = rng.normal(size=(5000, 2)), rng.normal(size=(12, 2))
    polygon = corners[spatial.ConvexHull(corners).vertices]
    expected = np.flatnonzero(spatial.Delaunay(polygon).find_simplex(points) >= 0)
    assert np.array_equal(rows_inside(points, polygon), expected)


def test_what_sets_rows_apart():
    frame = correlated(50, 4)
    expected = (frame[:7].mean() - frame[7:].mean()) / frame.std()
    assert_allclose(differences_from_rest(pc.fit(frame), np.arange(7)).sort_index(), expected)


def test_integer_classes_are_groups_and_ages_a_scale():
    frame = B.assign(kind=[1, 1, 2, 2, 3, 3], age=np.linspace(21.5, 62.8, 6))
    a = pc.fit(frame, features=list(B))
    assert (is_discrete(a, "kind"), is_discrete(a, "age")) == (True, False)


def test_the_smallest_of_many_groups_fold_into_other():
    a = pc.fit(correlated(600, 3).assign(g=[f"g{i % 300}" for i in range(600)]))
    assert group_rows(a, "g", 20).levels[-1] == "other (281 groups)"


def test_thinning_keeps_rare_groups_and_extremes():
    points = np.random.default_rng(0).normal(size=(100_000, 2))
    groups = np.zeros(100_000, dtype=int)
    groups[[5, 50_000]] = 1
    kept = thin(points, groups, 1000)
    assert len(kept) == 1000
    assert {5, 50_000, points[:, 0].argmax(), (points**2).sum(axis=1).argmax()} <= set(kept)
    assert np.array_equal(kept, thin(points, groups, 1000))

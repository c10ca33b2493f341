import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import pca_core as pc
from pca_core.results.retention.bootstrap import bootstrap
from pca_core.results.variables.loadings import recovered_share
from pca_core.results.wording import close_components
from tests.helpers import B, R, aligned, correlated, mixed, numbered, wine


@pytest.mark.parametrize("table", ["correlations", "cos2", "contributions"])
def test_gives_factominers_figures(table):
    ours = getattr(pc.describe_variables(wine(convention="factominer")), table)
    assert_allclose(ours.iloc[:, :3], R["factominer"][f"variable_{table}"], atol=1e-10)


@pytest.mark.parametrize("scaling", ["standard", "none", "minmax"])
@pytest.mark.parametrize("frame", [mixed().drop(columns="id"), correlated(8, 20)])
def test_correlations_are_correlations_under_any_scaling(frame, scaling):
    a = pc.fit(frame, features=list(frame), scaling=scaling, missing="mean")
    direct = np.corrcoef(a.prepared().T, a.scores(2).T)[:-2, -2:]
    assert_allclose(pc.describe_variables(a, 2).correlations, direct, atol=1e-10)


def test_the_recovered_share_is_that_of_the_reconstruction():
    a = wine(scaling="pareto")
    residual = a.prepared() - a.scores(3) @ a.eigenvectors.iloc[:, :3].T
    assert_allclose(recovered_share(a, 3), 1 - residual.var() / a.prepared().var())


def test_biplot_arrows_show_the_correlation_as_an_angle():
    a, b, _ = pc.fit(B, scaling="none").components.loadings([0, 1])
    assert a @ b / np.linalg.norm(a) / np.linalg.norm(b) == pytest.approx(0.797, abs=5e-4)


def test_varimax_gives_rs_figures():
    rotation, r = pc.rotate(wine(), 3), R["varimax"]["loadings"]
    assert_allclose(aligned(rotation.structure, r), r, atol=1e-6)
    assert rotation.explained_ratio.sum() == pytest.approx(wine().cumulative_ratio["PC3"])


def test_varimax_leaves_a_symmetric_start():
    rotated = pc.rotate(pc.fit(B[["a", "b"]]), 2).structure.abs()
    assert sorted(rotated.idxmax()) == ["a", "b"]


@pytest.mark.parametrize(
    ("scaling", "rows", "cells"), [("standard", 200, 9999), ("none", 900, 1500)]
)
def test_bootstrap_intervals_cover_the_truth_about_95_times_in_100(
    scaling, rows, cells, monkeypatch
):
    monkeypatch.setattr("pca_core.results.resampling._MOST_CELLS", cells)
    weights = np.array([[0.9, 0.8, 0.8, 0.7, 0.1, 0], [0, 0.1, -0.2, 0, 0.7, 0.7]]).T
    truth = weights @ weights.T + np.diag(1 - (weights**2).sum(axis=1))
    values, vectors = (part[..., :-3:-1] for part in np.linalg.eigh(truth))
    rng, hits = np.random.default_rng(0), {"shares": [], "correlations": []}
    for _ in range(120):
        sample = numbered(rng.multivariate_normal(np.zeros(6), truth, rows))
        result = bootstrap(pc.fit(sample, scaling=scaling), 2)
        correlations = aligned(vectors * np.sqrt(values), result.correlations.estimate)
        for name, true in (("shares", values / 6), ("correlations", correlations)):
            found = getattr(result, name)
            hits[name].append((found.low.to_numpy() <= true) & (true <= found.high.to_numpy()))
    assert 0.90 <= np.mean(hits["shares"]) <= 0.985
    assert 0.90 <= np.mean(hits["correlations"]) <= 0.985


def test_a_rare_level_does_not_break_the_bootstrap():
    frame = correlated(30, 3).assign(g=["rare"] + ["usual"] * 29)
    result = bootstrap(pc.fit(frame, features=list(frame)), 3).correlations
    assert (result.low <= result.estimate + 1e-9).all(axis=None)


def test_close_eigenvalues_are_warned_of():
    assert close_components(wine(), 3) == ()
    assert "PC4 from PC5" in close_components(wine(), 4)[0]


@pytest.mark.parametrize("scaling", ["none", "pareto", "minmax"])
def test_rotated_correlations_keep_each_features_communality(scaling):
    a = wine(scaling=scaling)
    direct = np.corrcoef(a.prepared().T, a.scores(3).T)[:-3, -3:]
    assert_allclose((pc.rotate(a, 3).structure ** 2).sum(axis=1), (direct**2).sum(axis=1))


def test_the_bootstrap_weighs_levels_as_famd_does():
    frame = mixed().dropna()[["x0", "x1", "x2", "x3", "x4", "site", "smoker"]]
    a, rng, n = pc.fit(frame, features=list(frame)), np.random.default_rng(0), len(frame)
    student = stats.t.ppf(0.975, n - 1) / 1.96 * np.sqrt(n / (n - 1))
    draws = (frame.iloc[rng.integers(0, n, n)] for _ in range(200))
    refitted = [pc.fit(rows, a.recipe).explained_ratio["PC1"] for rows in draws]
    shares = bootstrap(a, 1, seed=0).shares
    width = np.arctanh(shares.high) - np.arctanh(shares.low)
    expected = student * np.ptp(np.quantile(np.arctanh(refitted), [0.025, 0.975], method="weibull"))
    assert width.iloc[0, 0] == pytest.approx(expected, rel=0.02)

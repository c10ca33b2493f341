import numpy as np
import pandas as pd
import pytest

import pca_core as pc
from benchmarks.calibration.counts import CLAIMS, behind_a_strong_one
from benchmarks.calibration.simulated import planted, with_gaps
from pca_core.exporting.methods import methods_paragraph
from pca_core.preparing.rows import Rows
from pca_core.results.retention.cross_validation import prediction_errors
from pca_core.results.wording import recommend
from tests.helpers import wine


def factors(rows=300, columns=20, seed=0):
    return behind_a_strong_one(np.random.default_rng(seed), rows, columns)


@pytest.mark.parametrize("missing", [0, 0.4])
@pytest.mark.parametrize("few_levels", [0, 2, 8])
def test_the_shortcut_equals_one_regression_for_each_cell(missing, few_levels, monkeypatch):
    monkeypatch.setattr("pca_core.results.retention.cross_validation._FEW_LEVELS", few_levels)
    rng = np.random.default_rng(0)
    weights = np.linalg.qr(rng.normal(size=(11, 4)))[0]
    known = rng.random((9, 11)) >= missing
    known[:, 6:] = True
    rows = rng.normal(size=known.shape) * known
    noise, units = rng.uniform(0.1, 1, 4), rng.uniform(0.5, 2, 11)
    expected = np.zeros((9, 4))
    for i, k in np.ndindex(9, 4):
        ridge = np.diag((0.05 + 0.5 * (1 - known[i].mean())) * noise[: k + 1])
        for held in [[j] for j in range(6) if known[i, j]] + [[6, 7, 8], [9, 10]]:
            rest = [j for j in range(11) if known[i, j] and j not in held]
            w = weights[rest, : k + 1]
            scores = np.linalg.solve(w.T @ w + ridge, w.T @ rows[i, rest])
            expected[i, k] += units[held] @ (rows[i, held] - weights[held, : k + 1] @ scores) ** 2
    found = prediction_errors(rows, known, weights, noise, units, [slice(6, 9), slice(9, 11)])
    np.testing.assert_allclose(found, expected, rtol=1e-6)


def test_wine():
    done = []
    result = pc.cross_validate(wine(), progress=done.append)
    assert (result.components, result.rows, done[-1]) == (3, 178, 1)
    assert result.errors[:4] == pytest.approx([1, 0.731, 0.621, 0.579], abs=1e-3)
    assert not np.array_equal(result.errors, pc.cross_validate(wine(), seed=1).errors)
    assert "seed 0) suggested 3." in methods_paragraph(
        wine(), 3, "wine", validation=result, detailed=True
    )


def test_the_error_of_one_factor_is_what_theory_gives():
    # Noise of 1 is left in each cell, and 1 / 9 more comes through the other nine cells.
    rng = np.random.default_rng(0)
    table = planted(rng, 5000, 10) + 2 * rng.normal(size=(5000, 1))
    assert pc.cross_validate(pc.fit(table)).errors[1] == pytest.approx((1 + 1 / 9) / 5, rel=0.04)


def test_whatever_fills_a_gap_changes_nothing(monkeypatch):
    rng = np.random.default_rng(0)
    a = pc.fit(with_gaps(rng, factors(), 0.3), scaling="none")
    expected, matrix = pc.cross_validate(a).errors, Rows.matrix
    planting = 50 * rng.normal(size=300)
    monkeypatch.setattr(Rows, "matrix", lambda r: np.where(r.gaps(), planting, matrix(r)))
    np.testing.assert_allclose(pc.cross_validate(a).errors, expected)


@pytest.mark.parametrize("encoding", ["famd", "dummy"])
def test_a_category_does_not_predict_itself(encoding):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame({n: rng.choice(list("abc"), 300, p=[0.1, 0.45, 0.45]) for n in "uvw"})
    assert pc.cross_validate(pc.fit(frame, features=list(frame), encoding=encoding)).components == 0


def test_a_table_of_exact_rank_with_a_level_and_a_value_seen_once():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(40, 2)) @ rng.normal(size=(2, 9)), columns=[*"abcdefghi"])
    result = pc.cross_validate(pc.fit(table))
    assert (result.components, result.cut_short) == (2, False)
    table = table.assign(rare=["x"] + ["y"] * 39, lone=[1.0, 2.0] + [np.nan] * 38)
    assert np.isfinite(pc.cross_validate(pc.fit(table, features=list(table))).errors).all()


@pytest.mark.parametrize(
    ("analysis", "words"),
    [
        (lambda: pc.fit(factors().corr(), matrix=True), "a matrix has none"),
        (lambda: pc.fit(factors(9)), "at least 10"),
        (lambda: pc.fit(factors().iloc[:, :2]), "3 columns"),
    ],
)
def test_it_says_where_it_cannot_work(analysis, words):
    with pytest.raises(pc.DataError, match=words):
        pc.cross_validate(analysis())


def test_a_long_table_is_sampled():
    result = pc.cross_validate(pc.fit(factors(20_000)))
    assert (result.rows, result.components) == (5000, 3)


def test_a_count_at_the_end_of_the_curve_is_a_least_count(monkeypatch):
    monkeypatch.setattr("pca_core.results.retention.cross_validation.MOST_TRIED", 2)
    a = pc.fit(factors())
    assert "at least 2" in recommend(a, pc.parallel_analysis(a), pc.cross_validate(a))[1]


def test_the_recommendation_says_why_the_tests_disagree():
    def advice(table):
        a = pc.fit(table)
        return recommend(a, pc.parallel_analysis(a), pc.cross_validate(a))

    count, reason = advice(factors())
    assert count == 3
    assert "Parallel analysis finds 1" in reason
    count, reason = advice(planted(np.random.default_rng(0), 2000, 20, [0.5]))
    assert count == 1
    assert "Cross-validation finds none" in reason


@pytest.mark.parametrize(
    "claim",
    [claim for claim in CLAIMS if claim.statement.startswith("Cross-validation")],
    ids=lambda claim: f"{claim.statement}: {claim.data}",
)
def test_the_first_runs_of_the_calibration(claim):
    assert claim.low <= claim.measure(10) <= claim.high


def test_a_lucky_dip_in_the_curve_is_not_a_component():
    results = (
        pc.cross_validate(pc.fit(planted(np.random.default_rng(seed), 10, 30)))
        for seed in range(60)
    )
    assert any(result.errors.argmin() > result.components == 0 for result in results)

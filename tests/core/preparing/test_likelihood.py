"""The default treatment of gaps: maximum likelihood, and pairwise where the rows are too few."""

import json
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from benchmarks.calibration.gaps import share_error
from pca_core.fitting.restore import restore
from pca_core.preparing.observed import Observed
from pca_core.preparing.pairwise import PairSums
from pca_core.results.retention.chance_tables import chance_tables
from tests.helpers import FIXTURES, aligned, correlated, numbered, says, write_parts

LAVAAN = json.loads((FIXTURES / "likelihood_in_r.json").read_text())
TABLE = numbered(np.array(LAVAAN["table"], float))
MEAN, COVARIANCE = np.array(LAVAAN["mean"]), np.array(LAVAAN["covariance"])


def test_the_default_gives_lavaans_correlations():
    a, sd = pc.fit(TABLE), np.sqrt(np.diagonal(COVARIANCE))
    assert a.recipe.missing == "em"
    expected = np.linalg.eigvalsh(COVARIANCE / np.outer(sd, sd))[::-1]
    assert_allclose(a.explained_ratio, expected / 5, atol=1e-5)
    assert_allclose(a.moments.mean, MEAN, atol=1e-3)


@pytest.mark.filterwarnings("ignore:Filled 2 missing cells")
def test_a_gap_in_a_new_row_is_its_expectation_given_the_others():
    a, row = pc.fit(TABLE), np.array([52.0, np.nan, 47, np.nan, 60])
    seen = np.isfinite(row)
    slopes = np.linalg.solve(COVARIANCE[np.ix_(seen, seen)], COVARIANCE[seen])
    expected = MEAN + (row - MEAN)[seen] @ slopes
    assert_allclose(*(a.transform(numbered([x]), 3) for x in (row, expected)), atol=1e-3)


def test_whole_weights_give_the_shares_of_repeated_rows():
    weights = np.arange(len(TABLE)) % 3 + 1
    weighted = pc.fit(TABLE.assign(w=weights), features=list(TABLE), weights="w")
    repeated = pc.fit(TABLE.loc[TABLE.index.repeat(weights)])
    assert_allclose(weighted.explained_ratio, repeated.explained_ratio, atol=1e-6)


def test_gaps_that_follow_a_category_leave_the_share_true():
    rng = np.random.default_rng(0)
    group = rng.choice(["a", "b"], 4000)
    full = numbered(2 * (group == "a")[:, np.newaxis] + rng.normal(size=(4000, 4)))
    gappy = full.mask(rng.random(full.shape) < 0.5 * (group == "a")[:, np.newaxis])
    true, found, filled = (
        pc.fit(x.assign(g=group), features=[*full, "g"], missing=how).explained_ratio.iloc[0]
        for x, how in ((full, "auto"), (gappy, "auto"), (gappy, "mean"))
    )
    assert abs(found - true) < 0.01 < true - filled


def test_files_in_parts_and_the_estimator_agree(tmp_path):
    a = pc.fit(TABLE)
    write_parts(TABLE, tmp_path / "parts", [25, 60])
    in_parts = pc.fit_files(tmp_path / "parts")
    assert in_parts.recipe.missing == "em"
    assert_allclose(in_parts.eigenvalues, a.eigenvalues, atol=1e-6)
    scores = pc.WorkbenchPCA(2).fit_transform(TABLE)
    assert_allclose(aligned(scores, a.scores(2)), a.scores(2), atol=1e-9)


@pytest.mark.parametrize(
    ("shape", "follow", "bound"),
    [((300, 10), False, 0.01), ((300, 10), True, 0.01), ((30, 5000), False, 0.025)],
)
def test_the_share_is_that_of_the_complete_table(shape, follow, bound):
    errors = [share_error(shape, follow, np.random.default_rng(seed)) for seed in range(5)]
    assert abs(np.mean(errors)) < bound


def test_the_method_is_chosen_again_for_another_table():
    recipe = pc.fit(TABLE).recipe
    assert pc.fit(TABLE[:8], recipe).recipe.missing == "pairwise"
    assert pc.fit(TABLE[:8], recipe, missing="mean").recipe.missing == "mean"
    assert pc.Recipe.from_json(recipe.to_json()).as_asked.missing == "auto"


@pytest.mark.parametrize("more", [0, 60])
def test_fewer_columns_give_what_a_fresh_fit_does(more):
    fewer, wider = ["x0", "x2", "x3"], TABLE.join(correlated(80, 60).add_suffix("b").iloc[:, :more])
    refitted = pc.fit(wider).refit(features=fewer)
    assert_allclose(refitted.eigenvalues, pc.fit(TABLE[fewer]).eigenvalues, atol=1e-9)


def test_a_constant_column_and_a_copy_do_no_harm():
    frame = correlated(60, 4)
    gappy = frame.mask(np.random.default_rng(1).random(frame.shape) < 0.1)
    a = pc.fit(gappy.assign(copy=gappy["x0"], flat=1.0), features=[*frame, "copy", "flat"])
    true = pc.fit(frame.assign(copy=frame["x0"]))
    assert_allclose(a.explained_ratio, true.explained_ratio, atol=0.04)
    assert pd.notna(a.scores(2)).all().all()


@pytest.mark.parametrize("choices", [{}, {"most_variable": 3}, {"correlation": "spearman"}])
def test_a_model_alone_knows_its_own_table(choices, tmp_path):
    a = pc.fit(TABLE.assign(flat=1.0), features=[*TABLE, "flat"], **choices)
    pc.save_analysis(a, tmp_path / "a.pca", include_data=False)
    model = pc.load_analysis(tmp_path / "a.pca").model
    assert_allclose(restore(model, a.source).scores(2), a.scores(2))
    with pytest.raises(pc.DataError, match="not the table"):
        restore(model, a.source.assign(x4=TABLE["x4"].to_numpy()[::-1], x3=TABLE["x2"]))


@pytest.mark.parametrize("summary", [Observed, PairSums])
def test_the_cells_are_counted_once(summary):
    with patch.object(summary, "over", wraps=summary.over) as passes:
        a = pc.fit(TABLE)
    seen = TABLE.notna().to_numpy(int)
    assert_allclose(a.moments.shared_rows, seen.T @ seen)
    assert passes.call_count == 1


@pytest.mark.parametrize(("levels", "method"), [(4, "em"), (100, "pairwise")])
def test_the_choice_counts_the_levels_of_categories(levels, method):
    """With nearly as many indicators as rows, EM would explain the numbers away by chance."""
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(size=(200, 4)), columns=list("abcd"))
    table = numbers.mask(rng.random(numbers.shape) < 0.1)
    table["site"] = [f"site {i % levels}" for i in range(200)]
    analysis = pc.fit(table, features=list(table))
    assert analysis.recipe.missing == method
    assert analysis.refit(features=list("abcd")).recipe.missing == "em"


def test_the_default_never_keeps_an_estimate_that_did_not_converge(tmp_path):
    frame = correlated(200, 6).rank()
    frame["x1"] = frame["x1"].where(frame["x0"] <= 8) + 0.5
    default, em, pairwise = (
        pc.fit(frame, features=list(frame), missing=x) for x in ("auto", "em", "pairwise")
    )
    assert says(em, "did not converge")
    assert default.recipe.missing == "pairwise"
    assert_allclose(default.eigenvalues, pairwise.eigenvalues)
    assert default.refit(features=["x0", "x2", "x3"]).recipe.missing == "em"

    pc.save_analysis(default, tmp_path / "a.pca", 2)
    assert_allclose(pc.load_analysis(tmp_path / "a.pca").model.eigenvalues, default.eigenvalues)
    frame.to_csv(tmp_path / "a.csv", index=False)
    in_parts = pc.fit_files(tmp_path / "a.csv", features=list(frame))
    assert_allclose(in_parts.eigenvalues, default.eigenvalues)


@pytest.mark.parametrize("missing", ["auto", "em", "pairwise", "iterative", "knn", "mean"])
def test_parallel_analysis_sets_chance_beside_the_fits_own_shares(missing):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(200, 8))).mask(rng.random((200, 8)) < 0.3)
    analysis = pc.fit(table, missing=missing)
    chance = chance_tables(analysis, rng)
    assert chance.observed[0] == pytest.approx(analysis.solved.shares[0], rel=0.02)
    assert pc.parallel_analysis(analysis).components == 0

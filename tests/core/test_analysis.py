import itertools
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import preprocessing
from sklearn.decomposition import PCA

import pca_core as pc
from pca_core.fitting.eigen import decompose_covariance, decompose_rows
from pca_core.fitting.moments import Moments
from pca_core.preparing.conventions import CONVENTIONS
from pca_core.preparing.rows import Rows
from tests.helpers import B, R, aligned, correlated, mixed, numbered, read, says, wine

SCALERS = {
    "standard": preprocessing.scale,
    "minmax": preprocessing.minmax_scale,
    "robust": preprocessing.robust_scale,
    "pareto": lambda x: x / np.sqrt(x.std(axis=0)),
    "none": lambda x: x,
}
tables = st.builds(correlated, st.integers(4, 30), st.integers(2, 30), st.integers(0, 999))


@pytest.mark.parametrize("shape", [(9000, 7), (40, 12), (12, 12), (9, 300)])
@pytest.mark.parametrize("scaling", SCALERS)
def test_agrees_with_scikit_learn_signs_included(shape, scaling):
    frame = correlated(*shape)
    ours = pc.fit(frame, scaling=scaling)
    theirs = PCA(ours.rank, svd_solver="full")
    scores = theirs.fit_transform(SCALERS[scaling](frame.to_numpy()))
    assert ours.rank == min(shape[0] - 1, shape[1])
    assert_allclose(ours.eigenvalues, theirs.explained_variance_, rtol=1e-8)
    assert_allclose(ours.explained_ratio, theirs.explained_variance_ratio_, rtol=1e-8)
    assert_allclose(ours.eigenvectors, theirs.components_.T, atol=1e-8)
    assert_allclose(ours.scores(), scores, atol=1e-8)


def test_wine_figures():
    a = wine()
    assert_allclose(a.eigenvalues[:3], [4.732437, 2.511081, 1.454242], atol=1e-6)
    assert_allclose(a.scores(2).iloc[0], [3.316751, 1.443463], atol=1e-6)
    assert a.components_for(0.95) == 10


def test_prcomp_convention_gives_rs_figures():
    a, r = wine(convention="prcomp"), R["prcomp"]
    assert_allclose(a.eigenvalues, r["eigenvalues"], atol=1e-10)
    assert_allclose(aligned(a.scores(3)[:5], r["scores"]), r["scores"], atol=1e-10)


def test_factominer_convention_gives_its_figures_and_signs():
    a, r = wine(convention="factominer"), R["factominer"]
    assert_allclose(a.eigenvalues, r["eigenvalues"], atol=1e-10)
    assert_allclose(a.scores(3)[:5], r["scores"], atol=1e-10)


def test_mixed_data_gives_factominers_famd():
    frame = pc.load_demo("wine").frame.assign(strong=lambda f: f["alcohol"] > 13)
    a, r = pc.fit(frame, features=list(frame), convention="factominer"), R["famd"]
    assert_allclose(a.eigenvalues[:6], r["eigenvalues"], atol=1e-10)
    assert_allclose(a.explained_ratio[:6] * 100, r["percent"], atol=1e-9)
    assert_allclose(aligned(a.scores(3)[:5], r["scores"]), r["scores"], atol=1e-10)


@given(tables, st.sampled_from(list(SCALERS)))
def test_axes_are_orthonormal_and_lose_nothing(frame, scaling):
    a = pc.fit(frame, scaling=scaling)
    w, prepared = a.eigenvectors.to_numpy(), a.prepared().to_numpy()
    assert_allclose(w.T @ w, np.eye(a.rank), atol=1e-7)
    assert a.eigenvalues.sum() == pytest.approx(prepared.var(axis=0, ddof=1).sum())
    assert_allclose(a.scores().to_numpy() @ w.T, prepared, atol=1e-7)


@given(tables, st.sampled_from(list(CONVENTIONS)))
def test_row_order_changes_nothing(frame, convention):
    a = pc.fit(frame, convention=convention)
    shuffled = pc.fit(frame.sample(frac=1, random_state=1), convention=convention)
    assert_allclose(shuffled.scores().sort_index(), a.scores(), atol=1e-7)


@given(tables)
def test_the_tall_and_the_wide_route_agree(frame):
    centred, convention = (frame - frame.mean()).to_numpy(), CONVENTIONS["sklearn"]
    tall = decompose_covariance(np.cov(centred.T), len(frame), convention)
    wide = decompose_rows(centred, convention)
    assert_allclose(tall.values, wide.values, atol=1e-9)
    assert_allclose(tall.vectors, wide.vectors, atol=1e-6)


def test_moments_of_partitions_merge():
    x = correlated(50, 4).to_numpy().T
    first, second = (Moments.of([(part.copy(), None)], cross=True) for part in (x[:, :7], x[:, 7:]))
    assert_allclose(first.merge(second).scatter, np.cov(x) * 49)
    assert_allclose(first.merge(second).mean, x.mean(axis=1))


def test_small_table_by_hand():
    a = pc.fit(B, scaling="none")
    assert_allclose(a.eigenvalues, [16.370398, 3.910470, 0.052466], atol=1e-6)
    assert_allclose(a.eigenvectors["PC1"], [-0.459638, -0.517952, 0.721428], atol=1e-6)
    assert a.scores(1).iloc[0, 0] == pytest.approx(4.916561)
    assert a.components_for(1) == 3


def test_a_large_offset_costs_no_accuracy():
    i = np.arange(40)
    a = pc.fit(pd.DataFrame({"x": i % 5, "y": i % 5 + i % 2}) + 1e9, scaling="none")
    assert_allclose(a.eigenvalues, [4.234772, 0.124203], atol=1e-6)


def test_redundant_columns_give_a_zero_that_cannot_be_chosen():
    i = np.arange(40)
    a = pc.fit(pd.DataFrame({"x": i % 5, "y": i % 3, "z": i % 5 + i % 3}))
    assert (a.rank, a.eigenvalues["PC3"]) == (2, 0)
    assert says(a, "redundant")
    with pytest.raises(pc.DataError, match="from 1 to 2"):
        a.scores(3)


def test_three_rows_have_two_eigenvalues():
    table = read("6,8,10,1,3,5,7,9 / 9,1,4,7,10,2,5,8 / 1,5,9,2,6,10,3,7")
    assert_allclose(pc.fit(table.frame, scaling="none").eigenvalues, [60.76352, 22.23648], 1e-6)


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_tied_entries_keep_their_signs_in_every_row_order(convention):
    orders = itertools.permutations([(1, 5), (2, 3), (3, 4), (4, 1), (5, 2)])
    fits = (pc.fit(numbered(list(rows)), convention=convention) for rows in orders)
    assert {tuple(np.sign(a.eigenvectors.to_numpy()).flat) for a in fits} == {(1, 1, -1, 1)}


def test_fitting_twice_gives_identical_results():
    frame = numbered(np.random.default_rng(0).normal(size=(600, 100)))
    assert pc.fit(frame).scores().equals(pc.fit(frame).scores())


@pytest.mark.parametrize("frame", [B.assign(k=0.1), B.assign(a=B["a"] * 1e-12)])
def test_constant_is_judged_whatever_the_unit(frame):
    a = pc.fit(frame, features=list(frame))
    assert_allclose(a.scores(), pc.fit(B).scores())
    assert says(a, "constant", "k") == ("k" in frame)


def test_constant_is_checked_again_after_exclusions():
    a = pc.fit(B.assign(k=[5, 1, 1, 1, 1, 1])).refit(excluded_rows=[0])
    assert a.features == ["a", "b", "c"]
    assert says(a, "constant", "k")


@pytest.mark.parametrize("rows", ["a,b / 4,4 / 4,4 / 4,4", "a,b", "a,b / 1,2"])
def test_nothing_to_analyse_says_why(rows):
    with pytest.raises(pc.DataError, match="nothing to analyse"):
        pc.fit(read(rows).frame)


@pytest.mark.parametrize(
    "change",
    [{"scaling": "minmax"}, {"convention": "prcomp"}, {"features": ["x0", "x3", "site"]}],
)
def test_a_linear_change_is_right_without_a_pass_over_every_row(change, monkeypatch):
    frame = mixed()
    a = pc.fit(frame, features=["x0", "x1", "x2", "x3", "site"], missing="mean")
    fresh = pc.fit(frame, a.recipe, **change)
    # Every batch and matrix of features is made there.
    monkeypatch.setattr(Rows, "_encode", lambda *_: pytest.fail("The rows were read again"))
    again = a.refit(**change)
    assert_allclose(again.eigenvalues, fresh.eigenvalues, atol=1e-12)
    assert again.notes == fresh.notes


@pytest.mark.parametrize("change", [{"scaling": "minmax"}, {"convention": "prcomp"}])
def test_a_new_scaling_reads_no_column_even_for_its_notes(change, monkeypatch):
    frame = mixed(200).assign(skewed=lambda f: np.exp(f["x0"] - 90), flat=1.0)
    a, fresh = (pc.fit(frame, features=["x0", "skewed", "flat"], **c) for c in ({}, change))
    with monkeypatch.context() as patch:
        for method in ("__getitem__", "take", "to_numpy"):
            patch.setattr(pd.DataFrame, method, lambda *_, **__: pytest.fail("A column was read"))
        again = a.refit(**change)
    assert says(again, "skew")
    assert again.notes == fresh.notes


@pytest.mark.parametrize("normalisation", ["none", "snv"])
@pytest.mark.parametrize(
    "choice", [{"missing": "median"}, {"scaling": "robust", "missing": "mean"}]
)
def test_quantiles_are_right_without_the_whole_matrix_in_memory(choice, normalisation):
    frame = correlated(200_000, 24)
    frame.iloc[::7, 3] = np.nan
    tracemalloc.start()
    a = pc.fit(frame, pc.Recipe(features=tuple(frame), row_normalisation=normalisation), **choice)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < frame.size * 8 * 0.7
    if normalisation == "snv":
        frame = frame.sub(frame.mean(axis=1), axis=0).div(frame.std(axis=1), axis=0)
    filled = frame.fillna(frame.agg(a.recipe.missing)).to_numpy()
    expected = SCALERS[a.recipe.scaling](filled)
    assert_allclose(a.prepared(np.arange(8)), (expected - expected.mean(axis=0))[:8], atol=1e-9)


def test_a_column_subset_brings_back_the_rows_that_it_had_cost():
    a = pc.fit(mixed(), missing="drop")
    assert (a.n_rows, a.refit(features=["x0", "x2"]).n_rows) == (58, 60)


def test_later_edits_to_the_frame_do_not_reach_the_analysis():
    frame = correlated(200, 3)
    a, expected = pc.fit(frame), pc.fit(frame).scores()
    frame.iloc[0, 0] = 1e6
    assert_allclose(a.scores(), expected)


def test_a_table_large_enough_to_be_partitioned_gives_the_same_result(monkeypatch):
    frame = mixed(9000).sort_values("x0", ignore_index=True)
    choices = {"features": ["x0", "x1", "x2", "site"], "excluded_rows": [5, 4000]}
    whole = pc.fit(frame, **choices)
    expected = whole.scores(), pc.find_outliers(whole, 2).distances
    monkeypatch.setattr("pca_core.base.partitions._FEWEST_CELLS", 1)
    parts = pc.fit(frame, **choices)
    assert_allclose(parts.scores(), expected[0], atol=1e-10)
    assert_allclose(pc.find_outliers(parts, 2).distances, expected[1], atol=1e-10)


def test_gaps_are_found_in_their_own_columns_when_the_columns_are_partitioned(monkeypatch):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(500, 11))).add_prefix("x")
    frame.loc[3, "x0"] = frame.loc[70, "x6"] = frame.loc[499, "x10"] = np.nan
    expected = pc.fit(frame.fillna(frame.mean())).scores()
    monkeypatch.setattr("pca_core.base.partitions._FEWEST_CELLS", 1)
    assert_allclose(pc.fit(frame, missing="mean").scores(), expected, atol=1e-10)


@pytest.mark.parametrize(
    "steps", [{"row_normalisation": "snv"}, {"row_normalisation": "total"}, {"most_variable": 3}]
)
def test_a_column_subset_repeats_the_steps_that_mix_columns(steps):
    frame, subset = correlated(40, 8), ["x0", "x1", "x2", "x3", "x4"]
    fresh = pc.fit(frame[subset], **steps)
    assert_allclose(pc.fit(frame, **steps).refit(features=subset).scores(), fresh.scores())

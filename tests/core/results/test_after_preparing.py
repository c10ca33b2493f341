"""Results and sentences that must follow an averaging or a removed effect."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.exporting.methods import methods_paragraph
from pca_core.results.catalogue import findings_of
from pca_core.results.comparison.alternatives import alternatives
from pca_core.results.comparison.row_pairs import pair_rows
from pca_core.results.questionnaire.reliability import scale_of
from tests.helpers import correlated, numbered


def in_triplicate():
    return correlated(60, 5).assign(patient=[f"p{x}" for x in range(20)] * 3)


@pytest.mark.parametrize("keep", [False, True])
def test_a_filter_on_the_means_clusters_takes_whole_patients(keep):
    table = in_triplicate()
    means = pc.fit(table, average_by=["patient"])
    found = pc.cluster(means, 2, 3)
    rule = pc.RowFilter("cluster", ["1"], keep=keep)
    filtered = means.refit(added_columns=[found.as_column(means)], row_filters=[rule])
    is_in_it = table["patient"].isin(table["patient"].iloc[means.rows[found.labels == 1]])
    assert_allclose(filtered.eigenvalues, pc.fit(table[is_in_it == keep], means.recipe).eigenvalues)


def test_averaged_rows_are_not_said_to_be_left_out():
    said = methods_paragraph(pc.fit(in_triplicate(), average_by=["patient"]), 2, "plates")
    assert "was run on 20 means of 60 rows of “plates”" in said


@pytest.mark.parametrize("gaps", [0, 3])
def test_alpha_is_of_the_answers_without_the_removed_effect(gaps):
    rng = np.random.default_rng(1)
    table = correlated(90, 4) * 0 + rng.normal(size=(90, 1)) + rng.normal(0, 0.5, (90, 4))
    lab = np.arange(90) % 3
    table += np.outer(lab, [4, -4, 4, -4])
    table.iloc[:gaps, 0] = np.nan
    covariance = (table - table.groupby(lab).transform("mean")).cov().to_numpy()
    analysis = pc.fit(table.assign(lab=[*"abc"] * 30), adjust={"remove": ["lab"]})
    found = scale_of(analysis, np.arange(4), np.zeros(4, bool))
    assert found.alpha == pytest.approx(4 / 3 * (1 - np.trace(covariance) / covariance.sum()))


def counts():
    table = numbered(np.random.default_rng(2).poisson([1, 2, 3, 1, 4], (60, 5)).astype(float))
    return table.assign(unit=[f"u{x}" for x in range(30)] * 2, arm=[*"ab"] * 30)


@pytest.mark.parametrize(
    "steps",
    [
        {},
        {"average_by": ["unit"]},
        {"derived": [{"name": "both", "operation": "sum", "columns": ["x0", "x3"]}]},
    ],
)
def test_empty_cells_that_mean_zero_give_what_typed_zeros_do(steps):
    typed, blank = (
        pc.fit(x, missing="zero", label="arm", **steps)
        for x in (counts(), counts().replace(0, np.nan))
    )
    assert_allclose(blank.scores(), typed.scores())
    assert_allclose(blank.transform(counts().replace(0, np.nan)), typed.transform(counts()))
    ours, theirs = (findings_of(x, 2, {"by_group": {"feature": "x0"}})[0] for x in (blank, typed))
    assert ours.reading() == theirs.reading()


@pytest.mark.parametrize("step", [{"transform": "hellinger"}, {"row_normalisation": "total"}])
def test_gaps_do_not_swell_the_other_shares_of_their_row(step):
    rng = np.random.default_rng(0)
    table = numbered(
        20 + np.outer(rng.normal(size=80), [2, 2, 2, -2, -2, -2]) + rng.random((80, 6))
    )
    gappy = table.mask(rng.random(table.shape) < 0.1)
    whole, found = (pc.fit(x, scaling="none", **step).scores(1)["PC1"] for x in (table, gappy))
    assert abs(found.corr(whole)) > 0.95


def test_a_stored_total_still_skips_its_gaps():
    table = numbered([[1, 1, np.nan], [1, 2, 1], [3, 1, 4], [2, 2, 5]])
    choices = {"row_normalisation": "total", "row_total": 1, "missing": "mean", "step_version": 1}
    assert_allclose(pc.fit(table, features=list(table), **choices).fitted.matrix()[:2, 0], 0.5)


def test_the_worst_mean_is_left_out_with_all_its_replicates():
    means = pc.fit(in_triplicate(), average_by=["patient"])
    found = pc.find_outliers(means, 1, level=0.5)
    [worst] = found.worst(1)
    assert alternatives(means, found)[-1].value == (worst, worst + 20, worst + 40)


def test_means_are_paired_with_the_same_means_and_never_with_single_rows():
    table = in_triplicate()
    means = pc.fit(table, average_by=["patient"])
    assert len(pair_rows(means, means.refit(excluded_rows=range(20))).first) == 20
    assert len(pair_rows(means, pc.fit(table)).first) == 0

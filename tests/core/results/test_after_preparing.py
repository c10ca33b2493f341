"""Results and sentences that must follow an averaging or a removed effect."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.exporting.methods import methods_paragraph
from pca_core.results.questionnaire.reliability import scale_of
from tests.helpers import correlated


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

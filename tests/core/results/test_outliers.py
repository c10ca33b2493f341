import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.results.outliers.distances import causes, distances
from tests.helpers import B, R, correlated, wine


def test_gives_rs_figures():
    found, r = pc.find_outliers(wine(convention="prcomp"), 3), R["outliers"]
    assert_allclose(found.table[["t2", "q"]][:5].T, [r["t2"], r["q"]])
    assert_allclose([found.t2_limit, found.t2_limit_new], [r["t2_limit_fitted"], r["t2_limit_new"]])


def test_t2_does_not_depend_on_the_convention():
    found = pc.find_outliers(wine(convention="factominer"), 3)
    assert_allclose(found.table["t2"][:5], R["outliers"]["t2"])


def test_fitted_rows_get_a_limit_that_they_can_reach():
    found = pc.find_outliers(pc.fit(B), 2)
    assert_allclose([found.t2_limit, found.t2_limit_new], [3.60, 20.25], atol=0.005)


@pytest.mark.parametrize("shape", [(40, 8), (500, 12), (60, 400)])
def test_about_five_clean_rows_in_100_exceed_each_limit(shape):
    rates = []
    for seed in range(60):
        found = pc.find_outliers(pc.fit(correlated(*shape, seed)), 3)
        rates.append((found.distances > [found.t2_limit, found.q_limit]).mean())
    assert_allclose(np.mean(rates, axis=0), 0.05, atol=0.012)


def test_about_five_clean_new_rows_in_100_exceed_the_f_limit():
    rates = []
    for seed in range(60):
        frame = correlated(260, 3, seed)
        a = pc.fit(frame[:15])
        new = distances(a, a.new_rows(frame[15:]), 3)
        rates.append((new["t2"] > pc.find_outliers(a, 3).t2_limit_new).mean())
    assert np.mean(rates) == pytest.approx(0.05, abs=0.02)


def test_a_wild_cell_is_found_named_and_flags_no_crowd():
    frame = correlated(1000, 30)
    frame.loc[17, "x4"] += 25 * frame["x4"].std()
    a = pc.fit(frame)
    found, parts = pc.find_outliers(a, 3), causes(a, 17, 3)
    assert (found.worst(1)[0], parts["q"].idxmax()) == (17, "x4")
    assert_allclose(parts[["t2", "q"]].sum(), found.distances.loc[17])
    assert found.flag_count < 120


@pytest.mark.parametrize("frame", [B, correlated(5, 9)])
def test_keeping_every_component_leaves_no_q(frame):
    a = pc.fit(frame)
    found = pc.find_outliers(a, a.rank)
    assert found.q_limit is None
    assert not found.table["q"].any()
    assert not found.flag_count


def test_new_rows_are_judged_by_their_own_t2_limit():
    found = pc.find_outliers(pc.fit(B), 2)
    between = pd.DataFrame({"t2": [10.0, 21.0], "q": 0.0})
    assert_allclose(found.limits_new.excess(between), [10 / 20.25, 21 / 20.25], rtol=1e-3)

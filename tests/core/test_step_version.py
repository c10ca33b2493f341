"""Steps whose results changed give stored work its old numbers, and new work the right ones."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.signal import savgol_filter
from sklearn.impute import KNNImputer
from sklearn.preprocessing import robust_scale

import pca_core as pc
from tests.helpers import correlated, says

RNG = np.random.default_rng(0)
MOSTLY_ZERO = correlated(60, 3).assign(rain=np.r_[np.zeros(50), RNG.uniform(1, 9, 10)])
AXIS = [*range(900, 940, 2), *range(1200, 1240, 2)]
SPECTRA = pd.DataFrame(RNG.normal(size=(12, 40)) + 50 * (np.arange(40) >= 20), None, map(str, AXIS))


def stored(**choices):
    """A Recipe as it was written before there was a version."""
    return pc.Recipe.from_json(pc.Recipe(**choices).model_dump_json(exclude_defaults=True))


def test_stored_knn_work_breaks_ties_as_it_did_also_when_saved_and_fitted_again(tmp_path):
    x = [0, 0, 0, 1, -1, 1, -1, 9, 0]
    table = pd.DataFrame({"x": x, "y": [1, 2, 3, 10, 20, 35, 60, 500, np.nan]})
    old = pc.fit(table, stored(features=["x", "y"], missing="knn"))
    assert_allclose(old.fitted.matrix().T, KNNImputer().fit_transform(table))
    assert not np.allclose(old.refit(step_version=2).fitted.matrix(), old.fitted.matrix())
    pc.save_analysis(old, tmp_path / "a.pca")
    assert_allclose(
        pc.fit(table, pc.load_analysis(tmp_path / "a.pca").model.recipe).scores(), old.scores()
    )


def test_stored_work_that_takes_up_knn_later_gets_the_new_step():
    assert stored().replace(missing="knn").step_version == 2


def test_a_feature_with_no_interquartile_range_counts_alike_in_any_unit():
    a, b = (
        pc.fit(MOSTLY_ZERO.assign(rain=MOSTLY_ZERO.rain * unit), scaling="robust")
        for unit in (1, 1000)
    )
    assert_allclose(a.scores(), b.scores(), atol=1e-9)
    assert a.divisors[-1] == pytest.approx(1.349 * MOSTLY_ZERO.rain.std(ddof=0))
    old = pc.fit(MOSTLY_ZERO, stored(scaling="robust"))
    assert old.components.total_variance == pytest.approx(
        robust_scale(MOSTLY_ZERO).var(0, ddof=1).sum()
    )


def test_smoothing_stops_at_a_hole_in_the_axis_and_passes_over_other_columns():
    table = SPECTRA.assign(fat=RNG.normal(size=12))
    a = pc.fit(table, features=list(table), smoothing={"derivative": 1})
    halves = [savgol_filter(half, 11, 2, 1) for half in np.hsplit(SPECTRA.to_numpy(), 2)]
    assert_allclose(a.fitted.matrix().T, np.column_stack([*halves, table.fat]), atol=1e-9)
    assert says(a, "“fat” is not on the axis")
    old = pc.fit(SPECTRA, stored(smoothing={"derivative": 1}))
    assert_allclose(old.fitted.matrix().T, savgol_filter(SPECTRA, 11, 2, 1), atol=1e-9)


@pytest.mark.parametrize(
    "axis",
    [np.round(400 + 1.3 * np.arange(40)), 1e7 / np.linspace(400, 2500, 40), RNG.permutation(40)],
)
def test_rounded_or_drifting_steps_and_numbers_in_no_order_are_no_holes(axis):
    table = SPECTRA.set_axis([f"{x:.0f}" for x in axis], axis=1)
    a = pc.fit(table, features=list(table), smoothing={})
    assert_allclose(a.fitted.matrix().T, savgol_filter(table, 11, 2), atol=1e-9)


@pytest.mark.parametrize("version", [1, 2])
def test_the_script_treats_a_range_of_0_as_the_fit_did(version):
    a = pc.fit(MOSTLY_ZERO, scaling="robust", step_version=version)
    step, features = a.pipeline.scaling, MOSTLY_ZERO
    names = {"np": np, "features": features}
    exec("\n".join(step.script(a.facts())), names)
    assert_allclose(names["scale"], a.divisors)

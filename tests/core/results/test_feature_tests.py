"""Which features differ: SciPy's numbers, and 5% on noise in every design."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import pca_core as pc
from pca_core.results.catalogue import findings_of


def noise(groups, width=2000, **about):
    values = np.random.default_rng(0).normal(size=(len(groups), width))
    return values, pd.DataFrame({"group": groups, **about})


def fitted(values, about, **recipe):
    frame = pd.DataFrame(values).add_prefix("x")
    return pc.fit(frame.join(about), features=list(frame), label="group", **recipe)


def rate(table):
    return (table["p_value"] < 0.05).mean()


@pytest.mark.parametrize("sizes", [(6, 14), (6, 14, 9)])
def test_it_is_welchs_test_of_the_measured_cells_before_scaling(sizes):
    values, about = noise(np.repeat([*"abc"][: len(sizes)], sizes), 30)
    values[:6] = 3 * values[:6] + 1
    values[np.random.default_rng(1).random(values.shape) < 0.1] = np.nan
    table = pc.compare_features(fitted(2**values, about, transform="log2"))
    groups = np.split(values, np.cumsum(sizes)[:-1])
    test = stats.ttest_ind if len(sizes) == 2 else stats.f_oneway
    p = test(*groups, equal_var=False, nan_policy="omit").pvalue
    assert_allclose(table["p_value"], p)
    assert_allclose(table["p_adjusted"], stats.false_discovery_control(p))
    assert_allclose(table["mean_b"], np.nanmean(groups[1], axis=0))
    assert table["n"].tolist() == np.isfinite(values).sum(axis=0).tolist()


def test_the_effect_sizes():
    about = pd.DataFrame({"group": [*"aaabbbccc"]})
    a = fitted(np.c_[[1.0, 2, 3, 3, 4, 5, 5, 6, 7], [0, 0, 0, 1, 1, 1, 0, 0, 0]], about)
    assert pc.compare_features(a)["effect_size"].tolist() == pytest.approx([24 / 30, 1])
    pair = pc.compare_features(a, leave_out="c")
    assert pair.loc["x0", ["difference", "effect_size"]].tolist() == pytest.approx([2, 2])
    assert np.isnan(pair.loc["x1", "p_value"])


def test_repeated_rows_count_as_their_subject():
    subject = np.repeat(np.arange(12), 5)
    values, about = noise(np.where(subject < 5, "a", "b"), patient=[f"P{i}" for i in subject])
    values += 2 * np.random.default_rng(1).normal(size=(12, 2000))[subject]
    a = fitted(values, about)
    means = values.reshape(12, 5, -1).mean(axis=1)
    table = pc.compare_features(a)
    assert_allclose(table["p_value"], stats.ttest_ind(means[:5], means[5:], equal_var=False).pvalue)
    assert rate(table) < 0.065 < 0.3 < rate(pc.compare_features(a, unit=None))


def test_subjects_in_both_groups_are_paired():
    values, about = noise(["a", "b"] * 10, 40, patient=np.repeat([*"ABCDEFGHIJ"], 2))
    values[0, :5] = values[3, 3:9] = np.nan
    table = pc.compare_features(fitted(values, about), unit="patient")
    assert_allclose(
        table["p_value"], stats.ttest_rel(values[::2], values[1::2], nan_policy="omit").pvalue
    )
    assert_allclose(table["difference"], np.nanmean(values[1::2] - values[::2], axis=0))


def test_repeated_measures_of_unequal_spread_hold_the_level():
    values, about = noise([*"abcd"] * 12, patient=np.repeat([*"ABCDEFGHIJKL"], 4))
    values[::4] *= 4
    assert 0.03 < rate(pc.compare_features(fitted(values, about), unit="patient")) < 0.07


def test_weights_enter_the_means_and_hold_the_level():
    w = np.random.default_rng(2).lognormal(0, 0.7, 80)
    values, about = noise(np.repeat(["a", "b"], 40), w=w)
    table = pc.compare_features(fitted(values, about, weights="w"))
    assert_allclose(table["mean_a"], np.average(values[:40], axis=0, weights=w[:40]))
    assert 0.035 < rate(table) < 0.07


@pytest.mark.parametrize("keep", [[], ["group"]])
@pytest.mark.parametrize("design", ["two", "three", "subjects", "paired"])
def test_it_holds_the_level_after_a_batch_is_removed(design, keep):
    rng = np.random.default_rng(3)
    codes = np.repeat([0, 1, 2 if design == "three" else 1], 12)
    batch = rng.random(36) < np.where(codes == 0, 0.25, 0.75)
    patient = {"subjects": np.arange(36) // 2, "paired": np.arange(36) % 12}.get(design)
    values, about = noise(np.array([*"abc"])[codes], batch=np.where(batch, "x", "y"))
    values[codes == 0] *= 2
    values += 5 * batch[:, np.newaxis]
    if patient is not None:
        values, about = values + rng.normal(size=(18, 2000))[patient], about.assign(who=patient)
    values[rng.random(values.shape) < 0.03] = np.nan
    a = fitted(values, about, missing="mean", adjust={"remove": ["batch"], "keep": keep})
    table = pc.compare_features(a, unit=None if patient is None else "who")
    assert 0.03 < rate(table) < 0.07
    assert abs((table["mean_a"] - table["mean_b"]).mean()) < 0.1


def test_the_adjusted_difference_is_that_of_least_squares_and_confounding_is_refused():
    values, about = noise(np.repeat(["a", "b"], 10), 5, age=np.linspace(20, 60, 20) ** 1.1)
    a = fitted(values, about.assign(lab=about["group"]), adjust={"remove": ["age"]})
    model = np.c_[about["group"] == "b", about["age"], np.ones(20)]
    assert_allclose(pc.compare_features(a)["difference"], np.linalg.lstsq(model, values)[0][0])
    (found,) = findings_of(a, 2, ["features"])
    assert_allclose(found.boxes(1).boxes.table["mean"], found.ranked.iloc[1, :2])
    with pytest.raises(pc.DataError, match="confounded with “lab”"):
        pc.compare_features(a.refit(adjust={"remove": ["lab"]}))


def test_a_few_zeros_are_no_exact_mean():
    about = pd.DataFrame({"group": np.repeat(["a", "b"], [5, 50])})
    values = np.random.default_rng(0).poisson(0.25, (55, 500)) * 1.5
    assert rate(pc.compare_features(fitted(values, about))) < 0.05


def test_the_result_follows_the_test_of_groups_and_says_what_it_leaves_out():
    wine = pc.load_demo("wine").frame.assign(cask=["oak", "steel"] * 89)
    a = pc.fit(wine, features=["alcohol", "ash", "cask"], label="class", transform="log")
    out = pc.compare_groups(a).compared.levels[0]
    found = findings_of(a, 2, {"groups": {"leave_out": [out]}, "features": {}})[1]
    said = " ".join(found.reading())
    assert "Categorical features are not tested: “cask”" in said
    assert "after the transform log(x)" in said
    assert "Welch's t test" in found.methods()
    assert_allclose(found.boxes(0).boxes.table["mean"], found.ranked.iloc[0, :2])

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import pca_core as pc
from benchmarks.calibration.groups import Design
from pca_core.results.groups import permutation_test
from pca_core.results.groups.group_sums import GroupSums
from pca_core.results.groups.permanova_request import Groups
from tests.helpers import FIXTURES, correlated, mixed, numbered, wine

VEGAN = json.loads((FIXTURES / "groups_in_r.json").read_text())


def grouped(sizes, shift=0.0, stretch=1.0, columns=5, **changes):
    """Each group lies `shift` from the last, and the first is `stretch` times as wide."""
    codes = np.repeat(range(len(sizes)), sizes)
    values = np.random.default_rng(3).normal(size=(len(codes), columns))
    values[codes == 0] *= stretch
    table = numbered(values + shift * codes[:, None])
    return pc.fit(table.assign(group=[f"g{c:02}" for c in codes]), label="group", **changes)


def reading(analysis, **options):
    return Groups(**options).run(analysis, 1).reading()


def warned(analysis, **options):
    return " ".join(note for note in reading(analysis, **options) if type(note) is not str)


@pytest.mark.parametrize("name", ["iris", "uneven", "wide", "tiny"])
def test_against_vegan(name):
    r = VEGAN[name]
    found = pc.compare_groups(pc.fit(pd.DataFrame(r["table"])), "group", 9999, equal_spreads=True)
    # Two sets of random permutations agree to about this. Every arrangement agrees exactly.
    near = 1e-9 if name == "tiny" else 0.015
    assert [found.f, found.r2] == pytest.approx([r["overall"]["f"], r["overall"]["r2"]])
    assert found.p_value == pytest.approx(r["overall"]["p"], abs=near)
    pairs = pd.DataFrame(r["pairs"])
    np.testing.assert_allclose(found.pairs[["f", "r2"]], pairs[["f", "r2"]], rtol=1e-8)
    np.testing.assert_allclose(found.pairs["p_value"], pairs["p"], atol=near)
    np.testing.assert_allclose(found.pairs["p_adjusted"], r["adjusted"], atol=2 * near)
    assert found.spread.f == pytest.approx(r["spread"]["f"])
    ratios = found.groups["spread"] / r["spreads"]
    # R's standard deviations divide by n - 1.
    assert ratios.tolist() == pytest.approx([np.sqrt(found.rows / (found.rows - 1))] * len(ratios))
    if name in ("iris", "uneven"):
        assert found.spread.p_value == pytest.approx(r["spread"]["p"], abs=0.03)


def test_small_wide_groups_of_noise_keep_to_five_percent():
    found = [Design((3, 7), 60).compared(np.random.default_rng(seed)) for seed in range(100)]
    assert 1 <= sum(one.p_value < 0.05 for one in found) <= 10
    assert sum(one.spread.p_value < 0.05 for one in found) <= 10


def test_rows_with_no_group_and_supplementary_rows_take_no_part():
    table = correlated(40, 4).assign(group=["a", "b", "b", None] * 10)
    analysis = pc.fit(table, scaling="none", label="group", supplementary_rows=[0, 1])
    found = pc.compare_groups(analysis)
    alone = pc.compare_groups(pc.fit(table[2:].dropna(), scaling="none", label="group"))
    assert [found.f, found.p_value] == pytest.approx([alone.f, alone.p_value])
    assert "Left out 10 rows with no group." in reading(analysis)


def test_a_sample_gives_only_the_p_values(monkeypatch):
    analysis = grouped([1500, 1200, 6], shift=0.3)
    whole, steps = pc.compare_groups(analysis, permutations=99), []
    monkeypatch.setattr(permutation_test, "_MOST_WORK", 1)
    found = pc.compare_groups(analysis, progress=steps.append)
    assert (whole.permuted_rows, found.permuted_rows, found.most_of_a_group) == (2706, 1000, 497)
    assert (found.f, found.pairs["r2"].tolist()) == (whole.f, whole.pairs["r2"].tolist())
    assert "a random sample of 1,000" in " ".join(reading(analysis))
    assert steps == sorted(steps)


@pytest.mark.parametrize(
    ("sizes", "shift", "words"),
    [
        ([20, 20], 2, "differ (p = 0.001), and the effect is large"),
        ([400, 400], 0.3, "the effect is small"),
        ([20, 20], 0, "There is no clear evidence that the groups of “group” differ"),
        ([3, 3], 9, "too small to test, since with so few rows no p can be below 0.1 "),
        ([1, 19], 9, "no p can be below 0.05 "),
        ([3, 3, 3], 9, "too small to test in pairs: no adjusted p can be below 0.3."),
        ([4, 4, 4], 9, "no adjusted p can be below 0.0857."),
        ([2, 2, 30], 9, "below 0.05: “g00” against “g01”."),
        ([1, 9, 9], 9, "only one row are not tested in pairs: “g00”."),
        ([10] * 11, 9, "All 55 pairs differ"),
        ([3] * 21, 9, "Pairs are not tested among more than 20 groups."),
    ],
)
def test_the_reading(sizes, shift, words):
    assert words in " ".join(reading(grouped(sizes, shift)))


def test_what_unequal_spread_means_for_the_classical_f():
    classical = {"equal_spreads": True}
    assert "may differ only in spread" in warned(grouped([10, 60], 1, stretch=3), **classical)
    assert "far below" in " ".join(reading(grouped([10, 60], 9, stretch=3), **classical))
    assert "may hide a difference" in warned(grouped([60, 10], stretch=3), **classical)
    assert "little effect" in " ".join(reading(grouped([30, 30], stretch=3), **classical))
    assert not warned(grouped([30, 30], stretch=3), **classical)
    assert not warned(grouped([10, 60], 1, stretch=3))


def test_f2_is_welchs_t_squared_for_one_feature_and_f_for_groups_of_one_size():
    analysis = grouped([7, 25], 1, stretch=3, columns=1)
    values = analysis.frame["x0"]
    welch = stats.ttest_ind(values[:7], values[7:], equal_var=False)
    assert pc.compare_groups(analysis).f == pytest.approx(welch.statistic**2)
    even = grouped([9, 9, 9], 0.2, stretch=3)
    ours, classical = pc.compare_groups(even), pc.compare_groups(even, equal_spreads=True)
    assert [ours.f, ours.p_value] == pytest.approx([classical.f, classical.p_value])


def test_a_small_wide_group_is_not_taken_for_a_difference():
    found = [
        Design((6, 20), 300, stretch=1.5).compared(np.random.default_rng(x)) for x in range(20)
    ]
    assert sum(one.p_value < 0.05 for one in found) <= 3


def test_weights_count_as_repeated_rows_in_r2_and_rank_the_shuffles():
    table = correlated(9, 3).assign(group=[*"aaabbbbbb"], times=np.arange(9) % 4 + 1)
    roles = {"features": ["x0", "x1", "x2"], "label": "group", "scaling": "none"}
    analysis = pc.fit(table, weights="times", **roles)
    found = pc.compare_groups(analysis)
    repeated = pc.fit(table.loc[table.index.repeat(table["times"])], **roles)
    assert found.r2 == pytest.approx(pc.compare_groups(repeated).r2)
    points, weights = table[roles["features"]].to_numpy(), table["times"].to_numpy(float)
    every = [
        GroupSums.of_points(points, np.isin(range(9), first).astype(int), weights).ratios(False)[0]
        for first in combinations(range(9), 3)
    ]
    assert found.p_value == pytest.approx(np.mean(np.array(every) >= found.f - 1e-9))
    assert "use the rows' weights" in " ".join(reading(analysis))
    assert "ignore the row weights" in warned(analysis, use_weights=False)


def test_equal_rows_have_no_spread_and_equal_groups_no_difference():
    table = pd.DataFrame({"x": [0.1] * 13 + [0.7] * 6, "group": [*"a" * 6, *"b" * 7, *"c" * 6]})
    found = pc.compare_groups(pc.fit(table, features=["x"], label="group"))
    assert (found.f, found.r2, found.spread) == (np.inf, 1, None)
    assert found.pairs.loc[0, ["r2", "p_value"]].tolist() == [0, 1]


@pytest.mark.parametrize(
    ("column", "words"),
    [
        ("absent", "has no column"),
        ("site", "is a feature"),
        ("x4", "holds measurements"),
        ("id", "No two fitted rows"),
        ("same", "fewer than two groups"),
    ],
)
def test_refusals(column, words):
    analysis = pc.fit(mixed().assign(same="a"), features=["x0", "x1", "site"])
    with pytest.raises(pc.DataError, match=words):
        pc.compare_groups(analysis, column)


def test_with_no_groups_it_points_to_clusters():
    with pytest.raises(pc.DataError, match="see Clusters"):
        pc.compare_groups(pc.fit(correlated(20, 3)))
    with pytest.raises(pc.DataError, match="permutations"):
        pc.compare_groups(wine(), permutations=0)

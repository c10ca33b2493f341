"""Row weights, ranks and polychoric correlations, through the statistics."""

import json
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import pca_core as pc
from benchmarks.calibration import designs
from benchmarks.calibration.claim import Claim
from pca_core.fitting import resample_fit
from pca_core.results.comparison.agreement import compare
from pca_core.results.comparison.alternatives import alternatives
from pca_core.results.comparison.comparison_wording import rows_sentence
from pca_core.results.groups.outlines import ellipse, outline_groups
from pca_core.results.outliers.outlier_wording import limits_reading
from pca_core.results.overview.column_links import component_links
from pca_core.results.preparation import computation
from pca_core.results.resampling import is_quick
from pca_core.results.retention.bootstrap import bootstrap, close_to_the_next
from pca_core.results.retention.related_pair import related_pair
from pca_core.results.rows.selection import differences_from_rest
from pca_core.results.variables.associations import find_associations, outside_columns
from pca_core.results.variables.loadings import feature_positions
from tests.helpers import FIXTURES, aligned, correlated, wine

IN_R = json.loads((FIXTURES / "weighted_in_r.json").read_text())


def weighed(frame, weights, **changes):
    features = [name for name in frame if name.startswith("x")]
    return pc.fit(frame.assign(w=weights), features=features, weights="w", **changes)


def rate(trial, *arguments, runs):
    return Claim("", "", lambda rng: trial(*arguments, rng)).measure(runs)


@pytest.fixture(scope="module")
def twins():
    """One table with whole-number weights, and with its rows repeated instead."""
    rng = np.random.default_rng(0)
    frame, counts = correlated(80, 5), rng.integers(1, 6, 80)
    frame["age"] = (frame["x0"] + rng.normal(size=80)).mask(np.arange(80) < 3)
    frame["group"] = np.where(frame["x1"] > 90, "a", rng.choice(["b", "c"], 80))
    repeated = frame.loc[frame.index.repeat(counts)].reset_index(drop=True)
    first = weighed(frame, counts, convention="factominer")
    return first, weighed(repeated, 1, convention="factominer"), counts


def test_associations_are_factominers():
    a = pc.fit(
        pd.DataFrame(IN_R["table"]),
        features=[f"X{i}" for i in range(1, 6)],
        weights="w",
        label="group",
        supplementary=["age"],
    )
    found = find_associations(a, range(2), outside_columns(a)).strength
    assert_allclose(found, [IN_R["eta2"], np.square(IN_R["r"])], atol=1e-8)
    ours = pc.describe_variables(a, 2).correlations
    assert_allclose(aligned(ours, IN_R["correlations"]), IN_R["correlations"], atol=1e-8)


def test_whole_weights_describe_as_repeated_rows_do(twins):
    a, b, counts = twins
    assert_allclose(*(find_associations(x, range(3), ["age", "group"]).strength for x in (a, b)))
    assert_allclose(*(computation.covariance_corner(x, 5) for x in (a, b)))
    assert related_pair(a)[:2] == related_pair(b)[:2]
    assert related_pair(a)[2] == pytest.approx(related_pair(b)[2])
    ours = differences_from_rest(a, np.arange(7)) / np.sqrt(1 - 1 / a.n_rows)
    theirs = differences_from_rest(b, np.arange(counts[:7].sum())) / np.sqrt(1 - 1 / b.n_rows)
    assert_allclose(ours, theirs)
    outline = ellipse(a.score_columns((0, 1))[:7], of_mean=True, weights=a.weights[:7])
    centre = b.score_columns((0, 1))[: counts[:7].sum()].mean(axis=0)
    assert_allclose(outline[:-1].mean(axis=0), centre)


@pytest.mark.parametrize("column", ["group", "number"])
def test_the_corrected_f_test_is_that_of_the_hat_matrices(column):
    rng = np.random.default_rng(0)
    frame = correlated(40, 3).assign(group=np.repeat(list("abbc"), 10), number=rng.normal(size=40))
    a = weighed(frame, rng.lognormal(size=40) * np.repeat([1, 5, 5, 1], 10))
    w, y, root = a.weights, a.score_columns([0])[:, 0], np.sqrt(a.weights)[:, np.newaxis]
    design = pd.get_dummies(frame[[column]]).assign(one=1).to_numpy(dtype=float) * root
    mean, full = (root * (x @ np.linalg.pinv(x)) * root.T for x in (root, design))
    forms = full - mean, np.diag(w) - full
    between, within = (y @ form @ y / np.trace(form) for form in forms)
    freedom = (np.trace(form) ** 2 / np.trace(form @ form) for form in forms)
    spread = max(np.average(y**2, weights=w**2) / np.average(y**2, weights=w), 1)
    expected = stats.f.sf(between / within / spread, *freedom)
    assert find_associations(a, [0], [column]).p_values.iloc[0, 0] == pytest.approx(expected)


def test_nearly_equal_weights_give_the_plain_tests(twins):
    frame = twins[0].source.drop(columns="w")
    a, b = weighed(frame, 1 + 1e-7 * np.arange(80)), weighed(frame, 1)
    assert a.weights is not None
    for measure in (
        lambda x: find_associations(x, range(3), ["age", "group"]).p_values,
        lambda x: [(found := pc.find_outliers(x, 2)).t2_limit, found.t2_limit_new],
        lambda x: pc.find_outliers(x, 2).q_limit_new,
        lambda x: pc.cross_validate(x).errors,
        lambda x: pc.parallel_analysis(x).threshold,
        lambda x: bootstrap(x, 2).shares.low,
    ):
        assert_allclose(measure(a), measure(b), rtol=1e-3)


def test_rows_of_next_to_no_weight_are_as_good_as_absent(twins):
    frame = twins[0].source.drop(columns="w")
    a, b = weighed(frame, np.where(np.arange(80) < 25, 1, 1e-9)), weighed(frame[:25], 1)
    tests = (find_associations(x, range(3), ["age", "group"]).p_values for x in (a, b))
    assert_allclose(*tests, rtol=1e-4)
    assert close_to_the_next(a, 4) == close_to_the_next(b, 4) != close_to_the_next(twins[1], 4)
    # T² divides by n - 1, as the eigenvalues do.
    ours, theirs = (pc.find_outliers(x, 2).t2_limit_new / (1 - 1 / x.n_rows) for x in (a, b))
    assert ours == pytest.approx(theirs)


def test_structure_in_light_rows_is_not_found():
    rng = np.random.default_rng(1)
    frame = designs.LOGNORMAL.draw(rng)
    frame.iloc[60:] += 3 * rng.normal(size=(140, 1))
    a = weighed(frame, np.where(np.arange(200) < 60, 1, 1e-4))
    assert pc.cross_validate(a).components == pc.parallel_analysis(a).components == 0
    assert bootstrap(a, 1).shares.high.iloc[0, 0] < 0.25
    assert pc.cross_validate(weighed(frame, 1)).components == 1


def test_the_highest_group_is_that_of_the_weighted_means():
    frame = pd.DataFrame({"x0": np.repeat([9.0, -20, 4, 0], 20)}).assign(
        x1=lambda f: f["x0"] + np.arange(80) % 2, group=np.repeat(list("aabc"), 20)
    )
    a = weighed(frame, np.repeat([1, 0.001, 1, 1], 20), label="group")
    assert "“a” is highest, “c” lowest" in component_links(a, 1)[0][0]


@pytest.mark.parametrize(
    ("trial", "arguments", "runs", "low", "high"),
    [
        (designs.links_a_stranger, (designs.STRATIFIED, "stratum"), 60, 0.01, 0.12),
        (designs.flagged, (designs.STRATIFIED, "t2", False), 10, 0.035, 0.065),
        (designs.flagged, (designs.WIDE, "q", True), 4, 0.01, 0.12),
        (designs.ellipse_holds, (designs.STRATIFIED, "mean"), 25, 0.88, 1),
    ],
)
def test_levels_hold(trial, arguments, runs, low, high):
    assert low <= rate(trial, *arguments, runs=runs) <= high


def test_a_wild_row_cannot_hide_behind_its_weight():
    frame = correlated(100, 6)
    frame.iloc[0] += 20 * frame.std() * [1, -1, 1, -1, 1, -1]
    a = weighed(frame, [40] + [1] * 99)
    found = pc.find_outliers(a, 2)
    assert found.excess()[0] < 1
    assert found.check.places.tolist() == [0]
    assert "1 outlier stays within the limits" in limits_reading(a, found)
    assert any("Check that row and its weight" in note for note in pc.summarise(a, 2))


def test_one_row_with_all_the_weight_gets_reasons_and_no_nonsense():
    frame = correlated(40, 4).assign(group=list("ab") * 20)
    a = weighed(frame, [1e4] + [1] * 39, label="group")
    for test in (pc.cross_validate, lambda x: bootstrap(x, 1)):
        with pytest.raises(pc.DataError, match="40 rows have an effective sample size of 1\\."):
            test(a)
    found = pc.find_outliers(a, 2)
    assert np.isfinite([found.t2_limit, found.t2_limit_new]).all()
    assert found.q_limit_new is None
    assert pc.summarise(a, 2)
    assert "hull" in outline_groups(a.score_columns((0, 1)), None, "mean", None, a.weights).caption


@pytest.mark.parametrize("shape", [(60, 5), (12, 30)])
@pytest.mark.parametrize("correlation", ["pearson", "spearman"])
def test_scikit_learn_agrees_under_weights(shape, correlation):
    a = weighed(correlated(*shape), np.arange(shape[0]) + 1.0, correlation=correlation)
    assert computation.compare_with_sklearn(a, 3).agrees
    vectors = a.eigenvectors.to_numpy()
    rebuilt = vectors * a.eigenvalues.to_numpy()[: a.rank] @ vectors.T
    assert_allclose(computation.covariance_corner(a, 30), rebuilt, atol=1e-9)


def test_resampling_gives_polychoric_fits_their_gaps():
    design = designs.Design("five-level items", 100, 4, "polychoric", gaps=0.1)
    a = design.analysis(np.random.default_rng(0), (0.7,))
    with mock.patch.object(resample_fit, "split", wraps=resample_fit.split) as split:
        pc.cross_validate(a), pc.parallel_analysis(a), pc.find_outliers(a, 1).q_limit_new
    assert split.called
    assert all(gaps.any() for (_, _, gaps), _ in split.call_args_list)
    assert "polychoric" in computation.no_second_opinion(a)


def test_polychoric_limits_shrink_with_the_scores():
    a = designs.BINARY.analysis(np.random.default_rng(0), (0.8,))
    ours, plain = (pc.find_outliers(x, 1) for x in (a, a.refit(correlation="pearson")))
    shrunk = a.scores(1).var().iloc[0] / a.eigenvalues.iloc[0]
    assert shrunk < 0.85
    assert ours.t2_limit == pytest.approx(shrunk * plain.t2_limit)
    assert ours.t2_limit_new == pytest.approx(shrunk * plain.t2_limit_new)


def test_many_items_wait_for_a_click():
    a = designs.Design("five-level items", 200, 25, "polychoric").analysis(np.random.default_rng(0))
    assert not is_quick(a)
    assert is_quick(a.refit(correlation="pearson"))


def test_a_rejected_feature_is_not_tested():
    a = wine()
    fewer = a.refit(features=a.features[2:])
    assert outside_columns(fewer) == [a.recipe.label]
    assert outside_columns(fewer.refit(supplementary=a.features[:1]))[1:] == a.features[:1]


def test_new_choices_are_tried_only_where_they_are_in_force(twins):
    def tried(analysis):
        return {(x.field, x.value) for x in alternatives(analysis)}

    plain = tried(wine())
    assert {field for field, _ in plain} == {"scaling", "transform"}
    assert ("transform", "clr") not in plain
    assert ("weights", None) in tried(twins[0])
    assert tried(wine(correlation="spearman")) == {("correlation", "pearson")}
    assert ("differences", "none") in tried(wine(differences="difference"))
    assert ("transform", "log") in tried(wine(transform="clr"))
    assert ("row_normalisation", "msc") not in tried(wine(row_normalisation="pqn"))


def test_compare_says_that_it_ignores_weights(twins):
    a, b = twins[0], twins[0].refit(weights=None)
    assert "whatever its weight" in rows_sentence(compare(a, b), a, b)
    assert "weight" not in rows_sentence(compare(b, b), b, b)


@pytest.mark.parametrize(
    ("pattern", "is_axis"),
    [("{} nm", True), ("{}cm-1", True), ("{} (ppm)", True), ("item {}", False), ("x{}", False)],
)
def test_an_axis_may_have_a_unit(pattern, is_axis):
    numbers = 1100 + 2.5 * np.arange(12)
    frame = correlated(20, 12).set_axis(map(pattern.format, numbers), axis=1)
    found = feature_positions(pc.fit(frame))
    assert np.array_equal(found, numbers) if is_axis else found is None
    assert feature_positions(pc.fit(frame.rename(columns={frame.columns[3]: "7 kg"}))) is None

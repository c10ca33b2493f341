import json

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score as agreement

import pca_core as pc
from benchmarks.calibration.clusters import CLAIMS
from pca_core.results.clusters import clusters, partitions
from pca_core.results.clusters.cluster_request import Clusters
from tests.helpers import FIXTURES, B, mixed, numbered, reproduced, wine

R = json.loads((FIXTURES / "clusters_in_r.json").read_text())


def blobs(*sizes):
    truth = np.repeat(range(len(sizes)), sizes)
    return numbered(9 * np.eye(4)[truth] + np.random.default_rng(0).normal(size=(len(truth), 4)))


def test_ward_and_k_means_are_rs():
    a = pc.fit(numbered(R["table"]), convention="prcomp", features=["x0", "x1", "x2", "x3"])
    for count, labels in enumerate(R["cuts"], start=2):
        found = pc.cluster(a, 3, count)
        assert agreement(found.labels, labels) == 1
        assert list(found.sizes) == sorted(found.sizes, reverse=True)
    assert found.tree[:, 2] == pytest.approx(R["heights"])
    assert agreement(pc.cluster(a, 3, 4, "kmeans").labels, R["kmeans"]) == 1


def test_wine_has_three_as_scikit_learn_cuts_them_and_iris_two():
    a, iris = wine(), pc.load_demo("iris")
    theirs = AgglomerativeClustering(3).fit_predict(a.scores(2))
    assert agreement(pc.cluster(a, 2).labels, theirs) == 1
    assert list(pc.cluster(pc.fit(iris.frame, iris.recipe), 2).sizes) == [100, 50]


def test_a_rotation_changes_nothing():
    rotated = wine(rotation={"method": "promax", "components": 3})
    assert list(pc.cluster(rotated, 3, 5).labels) == list(pc.cluster(wine(), 3, 5).labels)


def test_merging_groups_is_ward_on_their_repeated_rows():
    rng = np.random.default_rng(0)
    groups = np.repeat(range(30), rng.integers(1, 9, 30))
    points = rng.normal(size=(30, 3))[groups]
    ours, theirs = partitions.ward_of_groups(points, groups), hierarchy.linkage(points, "ward")
    assert ours[:, 2] == pytest.approx(theirs[-29:, 2])
    assert agreement(partitions.cut(ours, 6)[groups], partitions.cut(theirs, 6)) == 1


@pytest.mark.parametrize("claim", [CLAIMS[i] for i in (2, 3, 7, 9, 10)], ids=lambda c: c.data)
def test_the_suggested_number(claim):
    assert claim.measure(3) == 1


def test_two_small_groups_are_not_shattered():
    assert CLAIMS[12].trial(np.random.default_rng([2026, 3]))


def test_a_stray_row_neither_hides_clusters_nor_makes_them():
    for sizes, suggested in (((50, 40), 3), ((90,), None)):
        table = blobs(*sizes)
        table.loc[0, "x3"] = 80
        assert pc.cluster(pc.fit(table, scaling="none"), 3).suggested == suggested


def test_one_cloud_stays_whole_unless_a_number_is_chosen():
    a = pc.fit(blobs(80))
    whole, cut = Clusters().run(a, 2), Clusters(count=3).run(a, 2)
    assert (set(whole.clustering.labels), whole.sheets(), len(whole.reading())) == ({1}, {}, 1)
    assert "may be an arbitrary split" in cut.reading()[0]
    assert "suggested no clear clusters. We used 3" in cut.methods()


def test_what_sets_each_apart():
    table = blobs(40, 30, 20).assign(group=["b"] * 45 + ["a"] * 44 + [None])
    found = Clusters().run(a := pc.fit(table), 2)
    assert list(found.clustering.labels) == [1] * 40 + [2] * 30 + [3] * 20
    x, second = table.x1, found.clustering.labels == 2
    expected = (x[second].mean() - x[~second].mean()) / x.std()
    assert found.profiles.differences.loc["x1", "cluster 2"] == pytest.approx(expected)
    scores = a.scores(2)[second]
    nearest = ((scores - scores.mean()) ** 2).sum(axis=1).idxmin()
    assert found.reading()[2].startswith("Cluster 2 (30 rows): higher “x1”; lower “x0”")
    assert f"Most typical: “row {nearest + 1}”" in found.reading()[2]
    assert found.profiles.overlap.to_numpy().tolist() == [[0, 40, 0], [25, 5, 0], [19, 0, 1]]


@pytest.mark.parametrize("method", ["ward", "kmeans"])
def test_few_or_repeated_rows(method):
    assert list(pc.cluster(pc.fit(B.head(2)), 1, 2, method).labels) == [1, 2]
    twins = pc.fit(pd.DataFrame({"a": [0.5] * 9 + [1.5] * 12}))
    assert list(Clusters(method=method, count=5).run(twins, 1).clustering.sizes) == [12, 9]


@pytest.mark.parametrize("options", [{"clusters": 7}, {"clusters": 2.5}, {"method": "single"}])
def test_bad_options(options):
    with pytest.raises(pc.DataError, match=r"from 1 to 6|Choose ward"):
        pc.cluster(pc.fit(B), 2, **options)


def assert_repeated(a, folder, **options):
    saved = reproduced(a, folder, 3, {"clusters": options})
    sheets = Clusters(**options).run(a, 3).sheets()
    assert saved.keys() == sheets.keys()
    for name, table in saved.items():
        ours = sheets[name].build()
        assert ours.shape == sheets[name].shape
        numbers = list(ours.select_dtypes("number"))
        np.testing.assert_allclose(table[numbers], ours[numbers], atol=1e-6)


@pytest.mark.parametrize(
    "choices",
    [
        {},
        {"weights": "x4"},
        {"rotation": {"method": "oblimin", "components": 3}, "reversed_components": [0]},
        {"missing": "pairwise"},
        {"correlation": "spearman"},
        {"features": ["x0", "x1", "site", "smoker"]},
        {"supplementary_rows": [0, 5], "excluded_rows": [7]},
    ],
    ids=str,
)
@pytest.mark.parametrize("method", ["ward", "kmeans"])
def test_the_script_repeats_them(tmp_path, choices, method):
    assert_repeated(pc.fit(mixed(), **choices), tmp_path, method=method, count=4)


def test_many_rows_are_grouped_and_sampled_first(tmp_path, monkeypatch):
    for name, value in {"MOST_LEAVES": 100, "SMALL_GROUPS": 40, "MOST_SAMPLED": 300}.items():
        monkeypatch.setattr(clusters, name, value)
    found = Clusters().run(a := pc.fit(blobs(300, 200, 100), scaling="none"), 3)
    assert list(found.clustering.sizes) == [300, 200, 100]
    assert "40 small groups" in found.methods()
    assert "sample of 300 rows" in found.reading()[-1]
    assert_repeated(a, tmp_path, count=6)


def test_k_means_keeps_the_local_optimum_that_saved_studies_have():
    a = pc.fit(numbered(np.random.default_rng(0).normal(size=(300, 4))))
    assert list(pc.cluster(a, 3, 7, "kmeans").sizes) == [63, 57, 51, 46, 39, 24, 20]

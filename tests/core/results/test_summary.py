import numpy as np
import pandas as pd
import pytest

import pca_core as pc
from benchmarks.calibration.counts import CLAIMS
from benchmarks.calibration.simulated import planted, skewed
from pca_core.exporting.methods import methods_paragraph
from pca_core.results.overview.component_ends import axis_ends, ends_sentence
from pca_core.results.overview.summary import label_sentence
from tests.helpers import wine


@pytest.mark.parametrize(
    "claim",
    [c for c in CLAIMS if c.statement.startswith(("The reading names", "The reading describes"))],
    ids=lambda claim: claim.data,
)
def test_small_components_are_read_alike_at_any_size(claim):
    assert claim.measure(1) == 1


def test_groups_are_named_on_a_late_component_and_beside_a_stronger_number():
    rng = np.random.default_rng(0)
    table = planted(rng, 400, 8) * np.arange(16, 0, -2)
    features = list(table)
    table["group"], table["twin"] = np.where(table["x7"] > 0, "up", "down"), table["x7"]
    reading = pc.summarise(
        pc.fit(table, features=features, scaling="none", supplementary=["twin"]), 7
    )
    assert "no clear structure" not in reading[0]
    (sentence,) = (s for s in reading if s.startswith("PC7"))
    assert "separates the groups of “group”" in sentence
    assert "correlates with “twin”" in sentence


def test_the_labels_link_is_told_beside_a_stronger_grouping():
    rng = np.random.default_rng(0)
    table = planted(rng, 300, 5, [20])
    features, pc1 = list(table), pc.fit(table).scores(1)["PC1"]
    table["sex"] = np.where(pc1 > 0, "m", "f")
    table["species"] = np.where(pc1 + 2 * rng.normal(size=300) > 0, "a", "b")
    first = pc.summarise(pc.fit(table, features=features, label="species"), 1)[1]
    assert "“sex”" in first
    assert "“species”" in first


def test_features_that_correlate_are_not_said_to_have_no_structure():
    table = planted(np.random.default_rng(1), 300, 8) * [100, 90, 80, 70, 60, 50, 1, 1]
    table["x8"] += 2 * table["x7"]
    verdict = pc.summarise(pc.fit(table, scaling="none"), 2)[0]
    r = table["x7"].corr(table["x8"], method="spearman")
    assert f"“x7” and “x8” correlate (Spearman {r:.2f})" in verdict
    assert "no clear structure" not in verdict


@pytest.mark.parametrize("encoding", ["dummy", "famd"])
def test_an_indicator_is_named_by_its_level(encoding):
    rng = np.random.default_rng(0)
    x = rng.normal(size=200)
    table = pd.DataFrame({"x": x, "y": x + 0.3 * rng.normal(size=200)})
    table["contact"] = np.where(x > 0, "telephone", "cellular")
    a = pc.fit(table, features=list(table), encoding=encoding)
    assert "more often have “contact” = “telephone”" in ends_sentence(a, 0)
    assert "“contact” = “telephone”" in " ".join(pc.summarise(pc.rotate(a, 2).analysis, 2))


@pytest.mark.parametrize(("keep", "words"), [(True, "We used only"), (False, "We left out")])
def test_a_filter_in_plain_words(keep, words):
    a = wine(row_filters=[pc.RowFilter("class", ("class_0", "class_1"), keep)])
    sentence = f"{words} the rows where “class” is “class_0” or “class_1”."
    assert sentence in methods_paragraph(a, 2, "wine")


def test_the_reading_calls_no_row_of_a_clean_skewed_table_far_out():
    table = skewed(planted(np.random.default_rng(0), 300, 8, [8]))
    assert "outlier" not in " ".join(pc.summarise(pc.fit(table), 2))
    table = planted(np.random.default_rng(0), 300, 8, [8])
    table.loc[5] += [9, -9] * 4
    assert "outlier" in " ".join(pc.summarise(pc.fit(table), 2))


def test_an_axis_is_named_by_what_its_rows_really_have():
    a = wine()
    assert axis_ends(a, 0) == ("low flavanoids", "high flavanoids")
    assert np.corrcoef(a.scores(1).PC1, a.frame.flavanoids)[0, 1] > 0.9
    keyed = wine(reversed_items=["flavanoids"])
    r = np.corrcoef(keyed.scores(1).PC1, -a.frame.flavanoids)[0, 1]
    assert axis_ends(keyed, 0)[int(r > 0)] == "high flavanoids (reversed)"
    assert "changes in" in axis_ends(wine(differences="difference"), 0)[0]


def test_a_weak_but_sure_link_is_not_denied():
    rng = np.random.default_rng(0)
    kind = rng.integers(2, size=5000)
    table = pd.DataFrame(rng.normal(size=(5000, 3)) + (rng.normal(size=5000) + kind / 2)[:, None])
    a = pc.fit(table.assign(kind=np.array(["a", "b"])[kind]))
    assert "follows these axes only weakly" in label_sentence(a, [0, 1], "kind")


def test_a_label_with_many_gaps_says_which_rows_its_share_is_of():
    table = pd.DataFrame(planted(np.random.default_rng(0), 100, 8)).add_prefix("x")
    score = pc.fit(table).scores(1).iloc[:, 0].to_numpy()
    place = pd.Series(pd.qcut(score, 4, labels=False)).map({0: "bottom", 3: "top"})
    has = place.notna()
    share = np.corrcoef(score[has], place[has] == "top")[0, 1] ** 2
    assert label_sentence(pc.fit(table.assign(place=place), label="place"), [0], "place") == (
        f"“place” accounts for {share:.1%} of PC1, among the 50% of rows that have a value."
    )

import gc
import json
import weakref

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pca_core as pc
from pca_core.preparing.added_column import with_selection
from pca_core.results.catalogue import findings_of
from pca_core.results.rows.ranks import rank_rows
from tests.helpers import FIXTURES, correlated, hostile_table, mixed, reproduced, wine

# From FactoMineR, by descriptions_in_r.R.
IN_R = json.loads((FIXTURES / "descriptions_in_r.json").read_text())
FEATURES = ["X1", "X2", "X3", "X4"]
TABLE = pd.DataFrame(IN_R["table"], columns=[*FEATURES, "up", "site", "sex", "weight"])
NUMBERS = [f"x{i}" for i in range(5)]


def as_in_r(case):
    return pc.fit(
        TABLE,
        features=FEATURES,
        label="site",
        supplementary=["up", "sex"],
        supplementary_rows=[24, 25],
        weights="weight" if case["weighted"] else None,
        scaling="standard" if case["scale"] else "none",
        convention="factominer",
    )


def survey(**changes):
    frame = mixed().assign(size=np.random.default_rng(1).uniform(0.2, 5, 60), age=np.arange(60) / 2)
    frame.loc[[5, 6], ["age", "group"]] = np.nan
    frame.loc[[8, 9], "site"] = np.nan
    frame.loc[20, [*NUMBERS, "site"]] = frame.loc[21, [*NUMBERS, "site"]]
    roles = {"features": NUMBERS, "label": "group", "id_column": "id"}
    return pc.fit(frame, **roles | {"supplementary": ["age", "smoker"]} | changes)


def items(**changes):
    frame = correlated(80, 5).apply(lambda x: pd.qcut(x, 4, labels=False) + 1.0)
    return pc.fit(frame, features=NUMBERS, **changes)


FITS = {
    "plain": wine,
    "weights": lambda: survey(weights="size", convention="factominer", excluded_rows=[1]),
    "categories": lambda: survey(features=[*NUMBERS, "site"], supplementary_rows=[0, 3, 40]),
    "pairwise": lambda: survey(missing="pairwise", weights="size", supplementary_rows=[7]),
    "chosen": lambda: survey(most_variable=4, correlation="spearman"),
    "polychoric": lambda: items(correlation="polychoric"),
    "oblimin": lambda: survey(
        rotation={"method": "oblimin", "components": 2},
        component_names=["'size'"],
        reversed_components=[1],
        supplementary_rows=[2],
    ),
    "hostile": lambda: pc.fit(hostile_table()),
}


def found(analysis, kept=2, **options):
    return findings_of(analysis, kept, {"rows": options})[0]


def assert_same(ours, saved):
    assert ours.columns.tolist() == saved.columns.tolist()
    for name, column in ours.items():
        if column.dtype.kind in "iuf":
            assert_allclose(saved[name], column.astype(float), 1e-5, 1e-9, err_msg=name)
        else:
            texts = (
                x.astype(object).fillna("").astype(str).tolist() for x in (column, saved[name])
            )
            assert next(texts) == next(texts)


@pytest.mark.parametrize("case", IN_R["cases"])
def test_cos2_and_contributions_are_factominers(case):
    a = as_in_r(case)
    rows, table = pc.describe_rows(a, 3), found(a, 3).table()
    assert_allclose(rows.cos2, case["cos2"], atol=1e-8)
    assert_allclose(rows.contributions, case["contributions"], atol=1e-7)
    aside = table[table["supplementary"] == 1]
    assert_allclose(aside.filter(regex="PC. cos2"), case["supplementary_cos2"], atol=1e-8)
    assert aside.filter(like="contribution").isna().all(axis=None)


@pytest.mark.parametrize("fit", FITS.values(), ids=FITS)
def test_the_table_agrees_with_the_other_results_and_the_script(fit, tmp_path):
    a, options = fit(), {"index": True, "component": 2, "groups": 4}
    finding = found(a, **options)
    sheet = finding.sheets()["rows"]
    table = sheet.build()
    assert table.shape == sheet.shape
    own = table.set_index("row").loc[a.rows + 1]
    assert_allclose(own[a.scores(2).columns], a.scores(2))
    assert_allclose(own[["t2", "q"]], pc.find_outliers(a, 2).distances, atol=1e-12)
    assert_allclose(own.filter(like="contribution").sum(), 100)
    assert_allclose(own["kept cos2"], 1 - own["q"] / (a.prepared() ** 2).sum(axis=1).to_numpy())
    assert_same(table, reproduced(a, tmp_path, 2, {"rows": options})["rows"])


@pytest.mark.parametrize("method", ["varimax", "promax"])
def test_a_rotation_changes_the_contributions_alone(method):
    a = wine(rotation={"method": method, "components": 3})
    rows, squares = pc.describe_rows(a, 3), a.scores(3) ** 2
    pd.testing.assert_frame_equal(rows.cos2, pc.describe_rows(wine(), 3).cos2)
    pd.testing.assert_frame_equal(rows.contributions, 100 * squares / squares.sum())
    assert "unrotated" in " ".join(found(a, 3).reading())


def test_a_row_at_the_centre_has_no_cos2():
    a = pc.fit(pd.DataFrame({"a": [0.1, 0.2, 0.3], "b": [1.5, 0.9, 0.3]}), features=["a", "b"])
    assert_allclose(pc.describe_rows(a, 1).cos2["PC1"], [1, np.nan, 1])
    assert_allclose(pc.describe_rows(a, 1).contributions["PC1"], [50, 0, 50], atol=1e-12)


def test_ranks_and_groups_are_pandas_own():
    scores = pd.Series(np.random.default_rng(0).normal(size=100))
    rows = rank_rows(scores.to_numpy(), np.ones(100, bool), np.ones(100), 10).rows
    assert_array_equal(rows["rank"], scores.rank(ascending=False))
    assert_array_equal(rows["group"], pd.qcut(scores, 10, labels=False) + 1)
    assert_allclose(rows["scale"], np.interp(scores, [scores.min(), scores.max()], [0, 100]))


def test_ties_stay_together_and_supplementary_rows_move_nothing():
    scores = np.array([0, 1, 1 + 1e-15, 1, 2, 4, -2, 1, 8])
    rows = rank_rows(scores, np.arange(9) < 6, np.ones(6), 3).rows
    assert rows["rank"].fillna(0).tolist() == [6, 3, 3, 3, 2, 1, 0, 0, 0]
    assert rows["group"].tolist() == [1, 1, 1, 1, 3, 3, 1, 1, 3]
    assert_allclose(rows["scale"][5:], [100, -50, 25, 200])


def test_whole_weights_give_the_groups_of_repeated_rows():
    random = np.random.default_rng(0)
    scores, weights = random.normal(size=40), random.integers(1, 9, 40)
    ours = rank_rows(scores, np.ones(40, bool), weights / weights.mean(), 5).rows["group"]
    cuts = np.quantile(scores.repeat(weights), [0.2, 0.4, 0.6, 0.8], method="inverted_cdf")
    assert_array_equal(ours, np.searchsorted(cuts, scores) + 1)


def test_uneven_groups_are_said():
    a = pc.fit(pd.DataFrame({"a": [0.0] * 8 + [1, 2]}), features=["a"])
    assert "from 20% to 80%, apart from 3 empty groups" in found(a, 1, index=True).reading()[-1]
    assert "empty" not in " ".join(found(wine(), index=True).reading())


def test_the_data_keeps_every_row_and_its_own_names():
    frame = mixed().assign(PC1="mine", q=7.5).set_axis(range(100, 160))
    a = pc.fit(frame, features=NUMBERS, transform="log", excluded_rows=[4], supplementary_rows=[9])
    assert list(found(a).sheets()) == ["rows"]
    sheet = found(a, index=True, with_data=True).sheets()["data_with_results"]
    table, width = sheet.build(), frame.shape[1]
    assert table.shape == sheet.shape
    pd.testing.assert_frame_equal(table.iloc[:, :width], frame.reset_index(drop=True))
    assert table.iloc[4, width:].isna().all()
    assert_allclose(table["PC1 (2)"][a.rows], a.scores(1)["PC1"])
    assert_allclose(table["PC1 (2)"][9], a.supplementary_scores(1)["PC1"])
    assert len(sheet.csv().splitlines()) == 61


@pytest.mark.parametrize(
    "also",
    [
        {"rows": {"clusters": True, "cluster_count": 3, "cluster_method": "kmeans"}},
        {"rows": {}, "clusters": {"count": 3, "method": "kmeans"}},
    ],
)
def test_clusters_and_added_columns_are_listed_but_never_described(also, tmp_path):
    a = survey(supplementary_rows=[2], excluded_rows=[0])
    added = with_selection(None, "cluster", 60, "mine", np.arange(9))
    a = a.refit(added_columns=[added], supplementary=["cluster"])
    finding = findings_of(a, 2, also)[-1]
    table = finding.table()
    assert table["cluster"].tolist() == ["mine"] * 8 + ["not selected"] * 51
    assert table["cluster (2)"].isna().tolist() == (table["row"] == 3).tolist()
    assert_array_equal(table["cluster (2)"].dropna(), pc.cluster(a, 2, 3, "kmeans").labels)
    assert finding.with_data()["cluster"][0] == "mine"
    assert_same(table, reproduced(a, tmp_path, 2, also)["rows"])
    assert set(pc.describe_components(a, 2).columns["column"]) == {"group"}


def test_an_index_needs_a_kept_component():
    with pytest.raises(pc.DataError, match="component 3"):
        found(wine(), index=True, component=3)


def test_the_remembered_columns_go_with_their_analysis():
    a = wine()
    assert found(a).scored is found(a, index=True).scored
    assert len(found(a, 3).scored.of_kind("score")) == 3
    scored = weakref.ref(found(a).scored)
    del a
    gc.collect()
    assert scored() is None

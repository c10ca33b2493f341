"""Weights, supplementary rows, filters and dates."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.base.dates import as_dates
from pca_core.base.errors import RemediableError
from pca_core.exporting.methods import methods_paragraph
from pca_core.exporting.tables import scores_table
from pca_core.preparing.suggested_recipe import supplementary_columns
from tests.helpers import FIXTURES, aligned, correlated, mixed, numbered, run_script, says

R = json.loads((FIXTURES / "fields_in_r.json").read_text())
X = ["x0", "x1", "x2", "x3", "x4"]


def test_weights_and_supplementary_rows_are_factominers():
    frame = numbered(R["measured"]).assign(w=[*R["weights"], 1, 1, np.nan, 0])
    a = pc.fit(frame, weights="w", supplementary_rows=range(26, 30), convention="factominer")
    theirs = R["weighted"]
    assert a.features == X
    assert_allclose(a.eigenvalues, theirs["eigenvalues"])
    assert_allclose(a.scores(), theirs["scores"], atol=1e-8)
    assert_allclose(a.supplementary_scores(), theirs["supplementary"], atol=1e-8)
    assert_allclose(pc.describe_variables(a).correlations, theirs["correlations"], atol=1e-8)


def test_weighted_categories_are_factominers():
    site = np.repeat(["a", "b", "c"], [6, 11, 9])
    frame = numbered(R["measured"][:26]).assign(site=site, w=R["weights"])
    a = pc.fit(frame, features=[*X, "site"], weights="w", convention="factominer")
    assert_allclose(a.eigenvalues[:5], R["famd_eigenvalues"][:5])


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"features": [*X, "site"]},
        {"features": [*X, "site"], "encoding": "dummy", "scaling": "pareto"},
        {"missing": "median", "most_variable": 3},
        {"missing": "pairwise"},
        {"row_normalisation": "msc", "scaling": "none", "missing": "mean"},
        {"row_normalisation": "pqn"},
        {"row_normalisation": "size_factors"},
        {"correlation": "spearman"},
        {"correlation": "polychoric"},
    ],
    ids=str,
)
def test_whole_weights_are_repeated_rows_and_only_their_ratios_matter(changes):
    frame, changes = mixed(), {"features": X, "convention": "factominer"} | changes
    if changes.get("correlation"):
        frame[X] = frame[X].rank(pct=True).mul(4).round()
    times = np.random.default_rng(1).integers(1, 5, len(frame))
    repeated = pc.fit(frame.loc[frame.index.repeat(times)], **changes)
    for factor in (1, 1e-7):
        weighted = pc.fit(frame.assign(w=times * factor), weights="w", **changes)
        assert_allclose(weighted.eigenvalues, repeated.eigenvalues, atol=1e-8)
        assert_allclose(weighted.eigenvectors, repeated.eigenvectors, atol=1e-7)


@pytest.mark.parametrize("shape", [(8, 30), (90_000, 50)])
def test_weights_hold_for_wide_tables_and_across_partitions(shape):
    frame = correlated(*shape)
    weights = np.random.default_rng(0).lognormal(size=len(frame)) * np.linspace(1, 9, len(frame))
    a = pc.fit(frame.assign(w=weights), features=list(frame), weights="w", scaling="none")
    covariance = np.cov(frame.T, aweights=weights, ddof=0) * len(frame) / (len(frame) - 1)
    assert_allclose(a.eigenvalues[:7], np.linalg.eigvalsh(covariance)[::-1][:7])


def test_weighted_quartiles_are_those_of_the_repeated_rows():
    frame, times = mixed().dropna(), np.arange(58) % 4 + 1
    a = pc.fit(
        frame.assign(w=times),
        features=[*X, "site"],
        weights="w",
        scaling="robust",
        encoding="dummy",
    )
    repeated = a.fitted.matrix().repeat(times, axis=1)
    low, high = np.quantile(repeated, [0.25, 0.75], axis=1, method="averaged_inverted_cdf")
    assert_allclose(a.divisors, np.where(high > low, high - low, 1))


def test_odd_weights():
    frame = mixed().assign(w=[0, np.nan, *range(1, 59)])
    a = pc.fit(frame, features=X, weights="w", missing="knn")
    assert (a.n_rows, says(a, "weight of 0", "row 1"), says(a, "no weight", "row 2")) == (58, 1, 1)
    assert "not used in the fill from the nearest rows" in methods_paragraph(a, 2, "trial")
    assert a.effective_rows == pytest.approx(sum(range(59)) ** 2 / sum(x * x for x in range(59)))
    assert pc.fit(frame.assign(w=3.0), weights="w").weights is None
    for weights, words in ((-1, "cannot be negative"), ("heavy", "must be numbers")):
        with pytest.raises(pc.DataError, match=words):
            pc.fit(frame.assign(w=weights), weights="w")


def test_supplementary_rows_are_scored_as_new_ones_and_exported_in_their_places():
    frame, rule = mixed(), pc.RowFilter("site", ["west end"])
    a = pc.fit(frame, supplementary_filters=[rule], supplementary_rows=[3], excluded_rows=[0])
    aside = frame[((frame.site == "west end") | (frame.index == 3)) & (frame.index > 0)]
    without = pc.fit(frame.drop([0, *aside.index]), features=X)
    assert_allclose(a.scores(), without.scores(), atol=1e-10)
    assert_allclose(a.supplementary_scores(), without.scores_of(without.new_rows(aside), None))
    table = scores_table(a, 2).set_index("row")
    assert list(table.index) == list(range(2, 61))
    assert list(table.index[table.supplementary == 1]) == list(aside.index + 1)
    assert (table.PC1[4], table.filled_cells[4]) == (a.supplementary_scores().PC1[3], 1)


def test_a_rejected_feature_is_not_supplementary():
    frame = mixed()

    def outside(**changes):
        a = pc.fit(frame, label="group", **changes)
        return supplementary_columns(a.frame, a.recipe)

    assert outside(features=["x0", "x1"]) == ["site", "smoker"]
    assert outside(features=["x0", "x1", "site"]) == []
    assert outside(supplementary=["x4"]) == ["x4"]
    assert pc.fit(frame).refit(supplementary=["x4"], weights="x3").features == X[:3]


@pytest.mark.parametrize(
    ("rule", "query"),
    [
        ({"column": "n", "low": 10, "high": 20}, "10 <= n <= 20"),
        ({"column": "n", "high": 20, "strict": True}, "n < 20"),
        ({"column": "n", "low": 0}, "n >= 0"),
        ({"column": "n", "low": 10, "high": 20, "keep": False}, "not 10 <= n <= 20"),
        ({"column": "n", "values": [3, 4, 5.0]}, "3 <= n <= 5"),
        ({"column": "when", "high": "2020-01-05"}, "n < 10"),
        ({"column": "when", "low": "2020-01-05", "strict": True}, "n >= 10"),
        ({"column": "when", "low": "2020-01-05 12:00"}, "n >= 9"),
    ],
)
def test_filters(rule, query):
    times = pd.date_range("2020-01-01", periods=60, freq="12h")
    for when in (times, times.strftime("%d/%m/%Y %H:%M")):
        frame = mixed().assign(n=np.arange(60.0), when=when)
        a = pc.fit(frame, features=X, row_filters=[rule], tidy_labels=True)
        assert list(a.rows) == list(frame.query(query).index)
        assert pc.Recipe.from_json(a.recipe.to_json()) == a.recipe


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"column": "site", "low": 3}, "holds no numbers"),
        ({"column": "site", "low": "2020-01-01"}, "cannot be read as dates"),
        ({"column": "x0", "low": "2020-01-01"}, "needs numbers"),
        ({"column": "x0", "low": "soon"}, "a date such as"),
        ({"column": "x0", "low": 3, "high": 2}, "ends before it starts"),
    ],
)
def test_a_range_of_the_wrong_kind(rule, words):
    with pytest.raises(pc.DataError, match=words):
        pc.fit(mixed(), row_filters=[rule])


@pytest.mark.parametrize(
    "texts",
    [
        ["2020-02-01", "2020-03-13"],
        ["2020/2/1", "2020/3/13"],
        ["01/02/2020", "13/03/2020"],
        ["2/1/2020", "3/13/2020"],
        ["2/1/20", "3/13/20"],
        ["01.02.2020 00:00", "13.03.2020 00:00"],
        ["1 Feb 2020", "Mar 13, 2020"],
        ["2020-02-01T01:00:00+01:00", "2020-03-13T00:00:00Z"],
    ],
)
def test_dates_as_people_write_them(texts):
    dates = as_dates(pd.Series([*texts, None]))
    assert dates.astype("datetime64[m]").astype(str).tolist() == [
        *("2020-02-01T00:00", "2020-03-13T00:00", "NaT")
    ]


def test_quarters_order_the_rows_also_in_the_script(tmp_path):
    frame = correlated(12, 3).assign(
        when=pd.period_range("2001Q1", periods=12, freq="Q").astype(str)
    )
    frame[::-1].to_csv(file := tmp_path / "a.csv", index=False)
    rule = pc.RowFilter("when", low="2001-07-01")
    a = pc.analyse(file, date_column="when", differences="difference", row_filters=[rule]).analysis
    assert_allclose(a.scores()[::-1], pc.fit(frame[X[:3]].diff()[2:]).scores(), atol=1e-9)
    pc.write_script(a, tmp_path, source=file)
    assert_allclose(run_script(tmp_path, file), a.scores(), atol=1e-9)


def test_the_order_of_day_and_month_is_asked_for_and_then_kept():
    days = pd.date_range("2020-01-01", periods=60)
    frame = mixed().assign(when=days.strftime("%d/%m/%Y"))
    with pytest.raises(RemediableError, match="“02/01/2020” could start with the day or"):
        pc.fit(frame[:12], date_column="when")
    assert says(pc.fit(frame[:12], date_column="when", day_first=False), "to 2020-12-01")
    a = pc.fit(frame, date_column="when", differences="difference")
    assert_allclose(a.scores_of(a.new_rows(frame[:3]), 2), a.scores(2)[:2])
    with pytest.raises(pc.DataError, match="some dates start with the day and others"):
        as_dates(pd.Series(["13/01/2020", "01/13/2020"]))


@pytest.mark.parametrize("name", ["difference", "log_return"])
def test_changes_follow_the_dates_within_each_series_and_ignore_what_is_left_out(name):
    days = pd.date_range("2020-01-01", periods=30).strftime("%m/%d/%Y").tolist()
    frame = correlated(60, 5).assign(day=days * 2, firm=np.repeat(["a", "b"], 30))
    levels = np.log(frame[X]) if name == "log_return" else frame[X]
    expected = pc.fit(levels.groupby(frame.firm).diff().drop([0, 30, 7]))
    shuffled = frame.sample(frac=1, random_state=0)
    changes = {"differences": name, "date_column": "day"}
    changes["excluded_rows"] = [shuffled.index.get_loc(7)]
    a = pc.fit(shuffled, series_column="firm", **changes)
    assert_allclose(
        aligned(a.scores().sort_index(), expected.scores()), expected.scores(), atol=1e-9
    )
    with pytest.raises(pc.DataError, match="several series"):
        pc.fit(frame, **changes)


def test_a_change_of_zero_is_no_gap_where_a_price_of_zero_is():
    frame = pd.DataFrame({"a": [1.0, 1, 2, 0, 5, 7], "b": [3.0, 1, 4, 1, 5, 9]})
    a = pc.fit(frame, features=["a", "b"], differences="difference", zero_is_missing=True)
    assert a.fitted.filled_counts().tolist() == [0, 0, 1, 1, 0]

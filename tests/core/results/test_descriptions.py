import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import pca_core as pc
from pca_core.results.catalogue import findings_of
from pca_core.results.variables.association_request import AssociationRequest
from pca_core.results.variables.associations import find_associations
from tests.core.results.test_rows import (
    FEATURES,
    FITS,
    IN_R,
    TABLE,
    as_in_r,
    assert_same,
    survey,
)
from tests.helpers import correlated, reproduced, wine


def assert_as_dimdesc(a, case):
    found, signs = pc.describe_components(a, 3), np.sign(a.scores(3).iloc[0] * case["scores"][0])
    categories = found.categories
    tables = {
        "quanti": (found.correlations, "correlation"),
        "quali": (found.columns, "r2"),
        "category": (
            categories.assign(column=categories["column"] + "=" + categories["category"]),
            "estimate",
        ),
    }
    for (component, sign), in_r in zip(signs.items(), case["described"], strict=True):
        for kind, (table, figure) in tables.items():
            ours = table[table["component"] == component].set_index("column")
            theirs = pd.DataFrame(in_r[kind]).set_index(0)
            assert sorted(ours.index) == sorted(theirs.index)
            ours = ours.loc[theirs.index]
            assert_allclose(ours[figure] * (1 if figure == "r2" else sign), theirs[1], 1e-7)
            # FactoMineR's tests do not allow for weights. Ours are checked below.
            if not a.is_weighted:
                assert_allclose(ours["p_value"], theirs[2], 1e-6)
    return found, signs


@pytest.mark.parametrize("case", IN_R["cases"])
def test_every_figure_is_factominers(case):
    found, signs = assert_as_dimdesc(as_in_r(case), case)
    theirs = pd.DataFrame(case["v_tests"]).set_index(0)
    ours = found.categories.pivot_table("v_test", "category", "component")
    assert_allclose(ours.loc[theirs.index] * signs, theirs, 1e-7)


def test_categorical_features_are_described_as_in_famd():
    a = pc.fit(TABLE, features=[*FEATURES, "up", "site", "sex"], convention="factominer")
    found, _ = assert_as_dimdesc(a, IN_R["mixed"])
    assert set(found.columns["role"]) == {"feature"}


@pytest.mark.parametrize("fit", FITS.values(), ids=FITS)
def test_the_script_repeats_them(fit, tmp_path):
    a = fit()
    sheets = findings_of(a, 2, ["descriptions"])[0].sheets()
    saved = reproduced(a, tmp_path, 2, ["descriptions"])
    assert saved.keys() == sheets.keys()
    for name, sheet in sheets.items():
        assert_same(sheet.build(), saved[name])


def test_only_rows_with_a_value_count_and_only_named_columns():
    a = survey()
    found, scores = pc.describe_components(a, 1), a.scores(1)["PC1"]
    assert set(found.columns["column"]) == {"group", "smoker"}
    age, known = found.correlations.set_index("column").loc["age"], a.frame["age"].dropna()
    expected = [*stats.pearsonr(known, scores[known.index]), 58]
    assert_allclose(age[["correlation", "p_value", "rows"]].astype(float), expected)
    expected = stats.f_oneway(*(part for _, part in scores.groupby(a.frame["group"]))).pvalue
    assert_allclose(found.columns.set_index("column").loc["group", "p_value"], expected)


def test_under_an_oblique_rotation_they_are_the_structure():
    a = wine(rotation={"method": "oblimin", "components": 3})
    ours = pc.describe_components(a, 3).correlations.pivot_table(
        "correlation", "column", "component"
    )
    assert_allclose(ours.loc[a.features], pc.describe_variables(a, 3).correlations)


def test_a_small_heavy_group_of_noise_is_seldom_found():
    random, weight = np.random.default_rng(0), np.where(np.arange(400) % 10, 1.0, 8.0)
    heavy, light = np.flatnonzero(weight > 1), np.flatnonzero(weight == 1)
    columns = {}
    for number in range(100):
        inside = np.isin(np.arange(400), [*random.choice(heavy, 8), *random.choice(light, 2)])
        columns |= {f"g{number}": np.where(inside, "in", "out"), f"n{number}": inside + 0.5}
    frame = pd.concat([correlated(400, 3).assign(weight=weight), pd.DataFrame(columns)], axis=1)
    a = pc.fit(frame, features=["x0", "x1", "x2"], weights="weight", supplementary=list(columns))
    found = pc.describe_components(a, 3)
    for table in (found.columns, found.categories, found.correlations.query("role != 'feature'")):
        assert 0.01 < (table["p_value"] < 0.05).mean() < 0.09


@pytest.mark.parametrize("column", ["age", "group"])
def test_both_pages_give_one_p_value_under_weights(column):
    a = survey(weights="size")
    found = pc.describe_components(a, 1)
    p = find_associations(a, [0], [column]).p_values.iloc[0, 0]
    lines = pd.concat([found.correlations, found.columns, found.categories])
    # With two groups, each category's test is the column's.
    described = lines.loc[lines["column"] == column, "p_value"]
    assert_allclose(described, [p] * (1 if column == "age" else 3))


def test_noise_is_seldom_found_where_heavy_rows_spread_more():
    random = np.random.default_rng(0)
    weight = random.lognormal(size=200)
    frame = pd.DataFrame(random.normal(size=(200, 8)) * weight[:, np.newaxis] ** 0.4).add_prefix(
        "x"
    )
    groups = pd.DataFrame(random.choice(list("abcdef"), (200, 100))).add_prefix("g")
    table = pd.concat([frame.assign(weight=weight), groups], axis=1)
    a = pc.fit(table, features=list(frame), weights="weight", supplementary=list(groups))
    assert 0.01 < (pc.describe_components(a).columns["p_value"] < 0.05).mean() < 0.07


def test_the_finding_of_associations_covers_at_least_three_components():
    a = survey()
    finding = AssociationRequest().run(a, 1)
    expected = find_associations(a, range(3), ["group", "smoker", "age"]).p_values
    assert_allclose(finding.sheets()["association_p_values"].build().set_index("column"), expected)
    assert "9 tests" in finding.methods()


def test_two_rows_and_a_constant_column_get_no_test():
    frame = pd.DataFrame({"a": [1.0, 2, 9], "kind": ["x", "y", "y"], "flat": [1.5, 1.5, 2]})
    a = pc.fit(frame, features=["a"], label="kind", supplementary=["flat"], excluded_rows=[2])
    (finding,) = findings_of(a, 1, ["descriptions"])
    assert all(table["p_value"].isna().all() for table in finding.tables.values())
    assert "too few" in finding.reading()[0]
    assert "“flat”" in finding.reading()[-1]


def test_the_report_stays_short_for_many_features():
    (finding,) = findings_of(pc.fit(correlated(20, 300)), 8, ["descriptions"])
    (table,) = finding.summaries().values()
    assert len(table) == 25
    largest = (
        finding.found.correlations.query("component == 'PC1'")["correlation"].abs().nlargest(5)
    )
    assert_allclose(sorted(table["correlation"][:5].abs()), sorted(largest))

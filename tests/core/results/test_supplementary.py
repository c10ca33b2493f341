import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.exporting.tables import result_sheets
from tests.helpers import FIXTURES, correlated, wine

# From FactoMineR's PCA, by supplementary_in_r.R.
IN_R = json.loads((FIXTURES / "supplementary_in_r.json").read_text())
FEATURES = ["X1", "X2", "X3", "X4"]


def fitted(frame=None, **changes):
    frame = pd.DataFrame(IN_R["table"]) if frame is None else frame
    roles = {"features": FEATURES, "label": None, "supplementary": ["up", "down", "site"]}
    return pc.fit(frame, **roles | changes)


@pytest.mark.parametrize("case", IN_R["cases"])
def test_correlations_centres_and_rows_are_factominers(case):
    a = fitted(
        weights="weight" if case["weighted"] else None,
        scaling="standard" if case["scale"] else "none",
        supplementary_rows=[21, 22, 23],
    )
    found, signs = pc.describe_supplementary(a, 3), np.sign(a.scores(3).iloc[0] * case["scores"][0])
    assert_allclose(found.correlations.loc[["up", "down"]] * signs, case["correlations"], atol=1e-8)
    centres = found.centres.loc["site"].loc[["north", "south", "west"]]
    assert_allclose(centres[["PC1", "PC2", "PC3"]] * signs, case["centres"], atol=1e-8)
    assert centres["count"].to_dict() == a.frame["site"][:21].value_counts().to_dict()
    assert_allclose(a.supplementary_scores(3) * signs, case["rows"], atol=1e-8)


def test_only_the_rows_with_a_value_count():
    frame = pd.DataFrame(IN_R["table"]).assign(flat=3.5, empty=np.nan)
    frame.loc[:4, ["up", "site"]] = np.nan
    frame.loc[5, "up"] = np.inf
    a = fitted(frame, supplementary=["up", "site", "flat", "empty"])
    found, scores = pc.describe_supplementary(a, 2), a.scores(2)
    assert_allclose(found.correlations.loc["up"], scores[6:].corrwith(frame["up"][6:]))
    assert found.counts.to_dict() == {"up": 18, "flat": 24, "empty": 0}
    assert found.correlations.loc[["flat", "empty"]].isna().all(axis=None)
    assert_allclose(found.centres.loc["site"][["PC1", "PC2"]], scores.groupby(frame["site"]).mean())


def test_a_rating_gets_a_correlation_unless_it_is_declared_a_category():
    frame = correlated(30, 3).assign(rating=[1.0, 2, 3] * 10)
    roles = {"features": ["x0", "x1", "x2"], "label": None, "supplementary": ["rating"]}
    as_number, as_category = (
        pc.describe_supplementary(pc.fit(frame, **roles, categorical=declared))
        for declared in ([], ["rating"])
    )
    assert (list(as_number.correlations.index), len(as_number.centres)) == (["rating"], 0)
    assert (len(as_category.correlations), len(as_category.centres)) == (0, 3)


def test_the_sheet_has_a_row_for_each_number_and_category():
    a = fitted()
    sheet, found = result_sheets(a, 2)["supplementary_columns"], pc.describe_supplementary(a, 2)
    table = sheet.build()
    assert table.shape == sheet.shape == (5, 6)
    assert list(table["statistic"]) == ["correlation"] * 2 + ["mean score"] * 3
    assert list(table["PC2"]) == [*found.correlations["PC2"], *found.centres["PC2"]]
    assert b'"site","north","mean score"' in sheet.csv()


def test_a_label_alone_has_centres_but_adds_no_sheet():
    assert list(pc.describe_supplementary(wine(), 2).centres["count"]) == [59, 71, 48]
    assert "supplementary_columns" not in result_sheets(wine(), 2)

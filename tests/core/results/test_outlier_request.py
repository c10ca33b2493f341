"""The outliers as a Finding."""

import numpy as np
import pandas as pd

import pca_core as pc
from pca_core.results.outliers.outlier_request import OutlierRequest


def test_the_finding_leads_with_a_wild_row_and_lists_every_row():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 4)), columns=list("abcd"))
    frame.loc[6, "a"], frame.loc[6, "b"] = 40, np.nan
    finding = OutlierRequest(level=0.99).run(pc.fit(frame, missing="mean"), 2)
    assert "99% limit" in finding.reading()[1]
    assert "99% level" in finding.methods()
    (worst,) = finding.summaries().values()
    assert list(worst.columns) == ["row", "T²", "Q", "Filled cells"]
    assert "7" in worst["row"][0]
    assert worst["Filled cells"][0] == 1
    sheet = finding.sheets()["outliers"]
    table = sheet.build()
    assert table.shape == sheet.shape == (80, 6)
    assert table["flagged"].sum() == finding.outliers.flag_count
    assert table["outlier"].sum() == len(worst) == 1


def test_a_matrix_has_no_outliers():
    matrix = pd.DataFrame([[1, 0.5, 0.2], [0.5, 1, 0.1], [0.2, 0.1, 1]], columns=list("abc"))
    assert "no rows" in OutlierRequest().obstacle(pc.fit(matrix, matrix=True), 1)

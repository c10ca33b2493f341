import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.signal import savgol_filter

import pca_core as pc
from pca_core.results.preparation.before_and_after import row_curves, row_totals

RANDOM = np.random.default_rng(0)
AXIS = np.arange(1200, 1000, -2)
SPECTRA = pd.DataFrame(
    RANDOM.uniform(1, 2, (50, 1)) * np.exp(-(((AXIS - 1100) / 30) ** 2))
    + RANDOM.normal(0, 0.01, (50, 100)),
    columns=[f"{x} nm" for x in AXIS],
)
COUNTS = pd.DataFrame(
    RANDOM.poisson(np.outer(np.arange(1, 7), RANDOM.uniform(0, 90, 60)))
).add_prefix("gene")


def test_curves_are_the_fitted_rows_as_read_and_as_scipy_smooths_them():
    steps = {"axis_range": {"low": 1050, "high": 1150}, "smoothing": {"derivative": 1}}
    analysis = pc.fit(SPECTRA, excluded_rows=[0], **steps)
    curves, inside = row_curves(analysis), (AXIS >= 1050) & (AXIS <= 1150)
    rows = SPECTRA.to_numpy()[analysis.rows[curves.places]]
    expected = np.full(rows.shape, np.nan)
    expected[:, inside] = savgol_filter(rows[:, inside], 11, 2, deriv=1)
    assert_allclose(curves.axis, AXIS[::-1])
    assert_allclose(curves.before, rows.T[::-1])
    assert_allclose(curves.after, expected.T[::-1], atol=1e-12)
    assert "30 of 49 rows" in curves.sentence


def test_untouched_spectra_have_no_after():
    assert row_curves(pc.fit(SPECTRA)).after is None


def test_totals_are_of_what_is_normalised_and_ignore_the_later_steps():
    steps = {"row_normalisation": "total", "transform": "log1p", "most_variable": 10}
    totals = row_totals(pc.fit(COUNTS, low_counts={"count": 50}, **steps))
    assert_allclose(totals.before, COUNTS.loc[:, (COUNTS >= 50).sum() >= 3].sum(axis=1))
    assert_allclose(totals.after, 1e6)
    assert "all 1,000,000 after" in totals.sentence


def test_counts_get_totals_but_no_curves_for_their_numbered_names():
    analysis = pc.fit(COUNTS, transform="log1p")
    assert_allclose(row_totals(analysis).before, COUNTS.sum(axis=1))
    assert row_curves(analysis) is None


@pytest.mark.parametrize("name", ["wine", "digits"])
def test_other_tables_get_neither(name):
    analysis = pc.fit(pc.load_demo(name).frame)
    assert (row_curves(analysis), row_totals(analysis)) == (None, None)

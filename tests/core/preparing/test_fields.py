"""Each field's steps, against R's figures in fixtures/fields_in_r.json, or SciPy's and pandas'."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.signal import savgol_filter

import pca_core as pc
from pca_core.base.errors import RemediableError
from pca_core.exporting.methods import methods_paragraph
from pca_core.preparing.polychoric import polychoric_correlations
from tests.helpers import FIXTURES, correlated, mixed, numbered, says

R = json.loads((FIXTURES / "fields_in_r.json").read_text())


def table(name):
    return numbered(np.array(R[name], dtype=float))


def every(frame, **changes):
    return pc.fit(frame, features=list(frame.select_dtypes("number")), **changes)


def unscaled(a):
    return a.fitted.matrix().T


def test_msc_is_that_of_pls():
    assert_allclose(unscaled(every(table("spectra"), row_normalisation="msc")), R["msc"], atol=1e-8)


def test_msc_regresses_a_row_on_the_cells_that_it_has():
    frame = table("spectra")
    a, row = every(frame, row_normalisation="msc"), frame[:1].copy()
    row.iloc[0, :5] = np.nan
    slope, offset = np.polyfit(frame.mean()[5:], row.iloc[0, 5:], 1)
    assert_allclose(a.new_rows(row).matrix()[5:, 0], (row.iloc[0, 5:] - offset) / slope)


def test_size_factors_are_those_of_deseq2():
    counts = table("counts")
    a = every(counts, row_normalisation="size_factors")
    expected = counts.div(R["size_factors"], axis=0)
    assert_allclose(unscaled(a), expected[a.features], rtol=1e-8)


def test_pqn_takes_out_each_rows_dilution():
    base = correlated(20, 9)
    diluted = base.mul(np.linspace(1, 5, 20), axis=0)
    expected = diluted.div((diluted / diluted.median()).median(axis=1), axis=0)
    assert_allclose(unscaled(every(diluted, row_normalisation="pqn")), expected)


@pytest.mark.parametrize("derivative", [0, 1, 2])
def test_smoothing_is_scipys_and_follows_the_normalisation(derivative):
    frame, smoothing = table("spectra"), {"window": 7, "order": 3, "derivative": derivative}
    a = every(frame, smoothing=smoothing, row_normalisation="msc")
    assert_allclose(unscaled(a), savgol_filter(R["msc"], 7, 3, derivative), atol=1e-8)


def test_a_gap_is_filled_before_it_is_smoothed():
    frame = table("spectra")
    frame.iloc[2, 9] = np.nan
    a = every(frame, smoothing={"window": 5}, missing="mean")
    assert_allclose(unscaled(a), savgol_filter(frame.fillna(frame.mean()), 5, 2))
    assert a.refit(missing="auto").recipe.missing == "iterative"


def test_smoothing_says_where_it_stops():
    frame = table("spectra").set_axis([f"{900 + 2 * i} nm" for i in range(24)], axis=1)
    assert not says(every(frame, smoothing={}), "Smooth")
    cut = {"low": 910, "high": 920, "keep": False}
    assert "2 unbroken stretches" in methods_paragraph(
        every(frame, smoothing={}, axis_range=cut), 2, "Spectra"
    )
    assert says(every(frame.assign(TIC=range(8)), smoothing={}), "TIC", "not smoothed")


def test_a_range_of_the_axis_takes_its_ends_and_no_stranger():
    frame = table("spectra").set_axis([f"{(12 - i) / 2:g}" for i in range(24)], axis=1)
    a = every(frame.assign(TIC=range(8)), axis_range={"low": -1, "high": 0.5})
    assert a.features == ["0.5", "0", "-0.5", "-1"]
    assert a.numeric_columns == tuple(a.features)


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("log2", np.log2),
        ("log2p1", lambda x: np.log2(1 + x)),
        ("sqrt", np.sqrt),
        ("clr", lambda x: np.log(x / np.prod(x, axis=1, keepdims=True) ** (1 / x.shape[1]))),
    ],
)
def test_transforms(name, function):
    frame = correlated(12, 4)
    assert_allclose(unscaled(every(frame, transform=name)), function(frame.to_numpy()), atol=1e-12)


def test_a_transform_of_chosen_columns_spares_the_others():
    frame = correlated(12, 4).assign(x3=np.arange(12.0) - 6)
    rules = [{"columns": ["x0"], "transform": "log10"}, {"columns": ["x2"], "transform": "sqrt"}]
    a = every(frame, column_transforms=rules)
    assert_allclose(unscaled(a), frame.assign(x0=np.log10(frame.x0), x2=np.sqrt(frame.x2)))
    assert_allclose(a.in_original_units(a.prepared().to_numpy().T.copy()).T, frame, atol=1e-9)


def test_reversed_items_share_one_scale():
    items = table("items").assign(x1=lambda frame: frame.x1.clip(2))
    a = every(items, reversed_items=["x1", "x2"])
    assert_allclose(unscaled(a), items.assign(x1=6 - items.x1, x2=6 - items.x2))
    assert "as 6 − x" in methods_paragraph(a, 2, "items")
    assert unscaled(a.refit(item_range=(1, 7)))[0, 1] == 8 - items.x1[0]
    with pytest.raises(pc.DataError, match="“x1” and “x2” has answers outside 1 to 4"):
        a.refit(item_range=(1, 4))


@pytest.mark.parametrize(
    "changes",
    [
        {"transform": "log2"},
        {"transform": "clr", "row_normalisation": "total"},
        {"column_transforms": [{"columns": ["x0", "x3"], "transform": "log10"}]},
        {"transform": "log", "supplementary_rows": [5, 5000]},
    ],
)
def test_every_remedy_for_a_zero_works(changes):
    frame = correlated(70_000, 5).abs()
    # In different batches, so that the first error has seen only one of them.
    frame.loc[5, "x0"] = frame.loc[69_000, "x3"] = 0
    recipe = pc.Recipe(features=list(frame), **changes)
    with pytest.raises(RemediableError, match=r"“x0” and “x3”.*zero means missing") as refusal:
        pc.fit(frame, recipe)
    assert len(refusal.value.remedies) == 5
    for remedy in refusal.value.remedies:
        assert np.isfinite(pc.fit(frame, recipe, **remedy.changes).eigenvalues).all()


@pytest.mark.parametrize("missing", ["mean", "drop", "half_minimum", "pairwise"])
def test_a_zero_that_means_missing_is_a_gap_everywhere(missing):
    gappy = mixed().filter(like="x")
    zeros = every(gappy.fillna(0), zero_is_missing=True, transform="log", missing=missing)
    expected = every(gappy, transform="log", missing=missing)
    assert_allclose(zeros.scores(), expected.scores(), atol=1e-10)
    assert zeros.fitted.filled_counts().tolist() == expected.fitted.filled_counts().tolist()


def test_low_counts_are_judged_in_the_fitted_rows():
    counts = table("counts")
    a = every(counts, low_counts={"count": 10, "rows": 3}, excluded_rows=[0])
    assert a.features == list(counts.columns[(counts[1:] >= 10).sum() >= 3]) != list(counts)


def test_the_relative_sd_is_that_of_the_controls_though_they_are_not_fitted():
    frame = correlated(30, 12).assign(kind=["QC", "s", "s"] * 10)
    controls = frame[frame.kind == "QC"].drop(columns="kind")
    limit = {"rows": pc.RowFilter("kind", ["QC"]), "percent": 9}
    a = every(frame, relative_sd=limit, row_filters=[pc.RowFilter("kind", ["s"])])
    assert a.features == list(controls.columns[controls.std() / controls.mean() <= 0.09])
    assert (a.n_rows, 1 < a.n_features < 12) == (20, True)


def test_spearman_is_pandas():
    for frame in (table("items"), correlated(25, 4).round()):
        a = every(frame, correlation="spearman", convention="prcomp")
        assert_allclose(a.eigenvalues, np.linalg.eigvalsh(frame.corr("spearman"))[::-1])


def test_the_most_variable_features_are_chosen_before_they_are_ranked():
    frame = mixed().filter(like="x") * [1, 100, 1, 50, 1]
    assert every(frame, correlation="spearman", most_variable=2).features == ["x1", "x3"]


def test_a_new_value_is_ranked_between_the_fitted_ones():
    a = every(pd.DataFrame({"a": [1.0, 2, 4, 8], "b": [1.0, 3, 2, 4]}), correlation="spearman")
    new = pd.DataFrame({"a": [3.0, 100], "b": [-5.0, 2]})
    assert_allclose(a.new_rows(new).matrix(), [[0.5, 0.875], [0.125, 0.375]])


@pytest.mark.parametrize(
    ("name", "matrix"), [("items", "polychoric"), ("gappy", "polychoric_gappy")]
)
def test_polychoric_is_that_of_psych(name, matrix):
    frame = table(name)
    # psych's search stops at about this.
    assert_allclose(polychoric_correlations(frame.to_numpy().T), R[matrix], atol=5e-5)
    a = every(frame, correlation="polychoric", convention="prcomp")
    assert_allclose(a.eigenvalues, np.linalg.eigvalsh(R[matrix])[::-1], atol=1e-4)
    a = a.refit(missing="mean")
    answers = ((frame - frame.mean()) / frame.std()).fillna(0)
    assert_allclose(a.scores(), answers @ a.eigenvectors, atol=1e-10)


def test_polychoric_finds_the_truth_behind_items_with_different_scales():
    rng = np.random.default_rng(0)
    x, noise, other = rng.normal(size=(3, 200_000))
    y = 0.9 * x + np.sqrt(0.19) * noise
    items = np.array(
        [x > 1, np.digitize(y, [-2, -1, 0, 0.3, 2]), np.digitize(other, [0, 1])], float
    )
    assert_allclose(polychoric_correlations(items)[0], [1, 0.9, 0], atol=0.01)


def test_a_correlation_that_an_empty_cell_drives_to_one_gets_a_caution():
    frame = pd.DataFrame({"a": [0, 0, 0, 1, 1] * 8, "b": [0, 0, 1, 1, 1] * 8, "c": [0, 1] * 20})
    assert says(every(frame, correlation="polychoric"), "almost exactly 1", "“a” and “b”")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"correlation": "polychoric"}, "at most 12 different answers"),
        ({"correlation": "polychoric", "features": ["x0", "site"]}, "“site” has no order"),
        ({"correlation": "spearman", "scaling": "none"}, "only with standardising"),
        ({"smoothing": {"window": 7}}, "wider than the 5"),
        ({"smoothing": {"window": 4}}, "odd number"),
        ({"smoothing": {"window": 3}, "missing": "pairwise"}, "cannot skip them"),
        ({"low_counts": {"count": 1e6}}, "none would be left"),
        ({"relative_sd": {"rows": {"column": "id", "values": ["s1"]}}}, "at least two rows"),
        ({"feature_filters": [{"column": "RSD", "high": 20}]}, "in no feature information"),
        ({"reversed_items": ["nowhere"]}, "lacks 1 column"),
    ],
)
def test_what_cannot_work_says_why(changes, words):
    with pytest.raises(pc.DataError, match=words):
        pc.fit(mixed(), **changes)


def test_too_many_different_values_to_rank(monkeypatch):
    monkeypatch.setattr("pca_core.preparing.steps.correlations.MOST_RANKED", 100)
    with pytest.raises(pc.DataError, match="more than 20 different values"):
        pc.fit(mixed(), correlation="spearman")

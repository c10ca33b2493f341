"""Resamples that are solved sparsely, or only in part, against the whole decomposition."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.fitting import lanczos
from pca_core.fitting.resample_fit import solve_again, split
from pca_core.results.retention.bootstrap import bootstrap


def many_levels(rows, numbers=3):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(rows, 1)) + rng.normal(size=(rows, numbers)) + 1e5
    levels = pd.DataFrame(rng.integers(0, 90, (rows, 5))).map("v{}".format).add_prefix("c")
    return pd.DataFrame(values).add_prefix("x").join(levels)


def whole(monkeypatch):
    monkeypatch.setattr("pca_core.fitting.resample_fit._FEWEST_SPARSE_FEATURES", np.inf)
    monkeypatch.setattr(lanczos, "_SMALLEST_MATRIX", np.inf)


@pytest.mark.parametrize("leading", [4, None])
@pytest.mark.parametrize(
    ("rows", "numbers", "choices"),
    [
        (700, 3, {}),
        (250, 3, {}),
        (700, 0, {}),
        (700, 3, {"encoding": "dummy", "weights": "w"}),
        (700, 3, {"scaling": "robust", "missing": "median", "weights": "w"}),
    ],
)
def test_a_sparse_resample_is_the_dense_one(rows, numbers, choices, leading, monkeypatch):
    rng, frame = np.random.default_rng(1), many_levels(rows, numbers)
    if "missing" in choices:
        frame.loc[::7, "x0"] = np.nan
    a = pc.fit(frame.assign(w=rng.uniform(1, 3, rows)), features=list(frame), **choices)
    # Some levels are absent from it, and the first column has only one left.
    drawn = rng.integers(0, rows, rows)
    features, gaps = a.fitted.matrix()[:, drawn], a.fitted.gaps()[:, drawn]
    features[a.category_spans[0]] = features[a.category_spans[0], :1]
    options = {"gaps": gaps if gaps.any() else None, "weights": a.weights}
    assert split(a, features, options["gaps"])[1] is not None
    found = solve_again(a, features, leading=leading, **options)
    whole(monkeypatch)
    expected = solve_again(a, features, **options)
    assert len(found.components) == (leading or len(expected.components))
    assert_allclose(found.variances, expected.variances, rtol=1e-9)
    assert_allclose(found.scaling.centre, expected.scaling.centre)
    assert_allclose(found.components.shares[:4], expected.components.shares[:4], rtol=1e-9)
    assert_allclose(found.components.weights[:, :4], expected.components.weights[:, :4], atol=1e-8)


def test_the_bootstrap_keeps_its_intervals(monkeypatch):
    monkeypatch.setattr("pca_core.results.retention.bootstrap.DRAWS", 10)
    a = pc.fit(frame := many_levels(700), features=list(frame))
    found = bootstrap(a, 3)
    whole(monkeypatch)
    expected = bootstrap(a, 3)
    assert_allclose(found.shares.high, expected.shares.high, atol=1e-10)
    assert_allclose(found.correlations.low, expected.correlations.low, atol=1e-8)


def test_nested_categories_keep_their_repeated_eigenvalue():
    frame = many_levels(700, 0)
    frame = pd.concat([frame["c0"]] * 4 + [frame["c1"].str[:2]], axis=1, keys=list("abcde"))
    a = pc.fit(frame, features=list(frame))
    found = solve_again(a, a.fitted.matrix(), leading=12).components
    assert a.eigenvalues.iloc[10] == pytest.approx(a.eigenvalues.iloc[11])
    assert_allclose(found.variances[:12], a.eigenvalues[:12])


@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
def test_lanczos_is_exact_in_any_unit(unit):
    values = np.linspace(2, 1, 400) * unit
    found, vectors = lanczos.leading_pairs(lambda x: values * x, 400, 3)
    assert_allclose(found, values[:3], rtol=1e-12)
    assert_allclose(np.abs(vectors), np.eye(400, 3), atol=1e-9)


def test_lanczos_never_passes_over_a_repeated_eigenvalue():
    values = np.r_[9, 8.99, 8.99, 8.98, np.linspace(8, 0, 396)]
    with pytest.raises(lanczos.TiedError):
        lanczos.leading_pairs(lambda x: values * x, 400, 3)


def test_a_level_that_a_resample_lacks_has_no_say_in_its_rotation(monkeypatch):
    monkeypatch.setattr("pca_core.results.retention.bootstrap.DRAWS", 5)
    rotation = {"method": "varimax", "components": 3}
    a = pc.fit(frame := many_levels(500), features=list(frame), rotation=rotation)
    found = bootstrap(a, 3)
    whole(monkeypatch)
    assert_allclose(found.correlations.low, bootstrap(a, 3).correlations.low, atol=1e-8)

import numpy as np
import pytest
from scipy import spatial
from sklearn.decomposition import PCA

import pca_core as pc
from pca_core.preparing.steps.transforms import TRANSFORMS, Transform
from pca_core.results.comparison.alternatives import (
    MOST_SKETCHED,
    alternatives,
    try_alternatives,
)
from pca_core.results.comparison.comparison_wording import dependence
from tests.helpers import B, correlated, mixed, wine


def tried(analysis):
    return try_alternatives(analysis, pc.find_outliers(analysis, min(analysis.rank, 2)))


def offered(analysis, field):
    return [a.value for a in alternatives(analysis) if a.field == field]


def test_on_wine_only_the_scaling_matters():
    found = tried(wine())
    table = wine().source[wine().features]
    x, y = (PCA(2).fit_transform(t) for t in (table / table.std(), table))
    expected = 1 - spatial.procrustes(x, y)[2]
    centred = next(t for t in found.trials if t.alternative.changes == {"scaling": "none"})
    assert centred.agreement == pytest.approx(expected)
    assert np.abs(centred.sketch.at) == pytest.approx(np.abs(y[:, centred.sketch.plane.axes]))
    assert dependence(found) == (
        f"Yes: your picture depends on the scaling (agreement falls to {int(expected * 100)}%). "
        "It hardly depends on the transform or the worst outliers."
    )


def test_columns_of_one_size_depend_on_nothing():
    table = correlated(200, 12)
    assert dependence(tried(pc.fit(table / table.std() + 50))).startswith(
        "No: your picture hardly depends on the scaling, the transform or the worst outliers."
    )


def test_a_wild_row_matters_and_earlier_exclusions_stay():
    table = correlated(60, 6)
    table.loc[20, ["x0", "x3"]] += [900, -900]
    found = tried(pc.fit(table, scaling="none", excluded_rows=(2,)))
    assert found.trials[-1].alternative.value[:2] == (2, 20)
    assert "the worst outliers (agreement falls" in dependence(found)


def test_only_what_bears_on_the_table_is_offered():
    assert {a.field for a in alternatives(wine())} == {"scaling", "transform"}
    assert {"median", "drop"} <= set(offered(pc.fit(mixed()), "missing"))
    assert "mean" in offered(pc.fit(mixed(), missing="drop"), "missing")
    assert offered(pc.fit(mixed(), features=["x0", "site"]), "encoding") == ["dummy"]
    assert "none" in offered(wine(row_normalisation="snv"), "row_normalisation")
    assert "log10" not in offered(wine(), "transform")
    assert "log" not in offered(wine(transform="log10"), "transform")


def test_a_new_step_joins_by_itself(monkeypatch):
    root = Transform(title="cbrt", function=np.cbrt, inverse=np.exp, floor=0, formula="", code="")
    monkeypatch.setitem(TRANSFORMS, "cbrt", root)
    assert "Transform: cbrt" in [trial.alternative.title for trial in tried(wine()).trials]


def test_what_cannot_be_fitted_is_skipped_and_not_cleared():
    found = tried(pc.fit(correlated(40, 4) - 90))
    assert "values of 0 or less" in dict(found.skipped)["Transform: log(x)"]
    assert "transform" not in dependence(found)
    assert "no answer" in dependence(tried(pc.fit(B[:2], features=list(B))))


def test_a_long_table_leaves_only_sketches():
    found = tried(pc.fit(correlated(4000, 4)))
    assert {len(trial.sketch.at) for trial in found.trials} == {MOST_SKETCHED}
    assert found.trials[-1].sketch.total == 3800


def test_a_rotated_study_is_tested_by_its_rotated_picture():
    a = wine(rotation={"method": "varimax", "components": 4})
    found, own = tried(a), a.score_columns([0, 1])
    assert np.allclose(found.own.at, own)
    assert found.trials
    for trial in found.trials:
        if trial.alternative.field != "excluded_rows":
            scores = a.refit(**trial.alternative.changes).score_columns(trial.sketch.plane.axes)
            assert np.allclose(trial.sketch.at, scores)
            assert trial.agreement == pytest.approx(1 - spatial.procrustes(own, scores)[2])


def test_rotated_components_that_only_change_places_are_no_change_of_picture():
    rng = np.random.default_rng(0)
    factors = np.repeat(rng.normal(size=(400, 3)), [5, 4, 3], axis=1)
    table = (factors + 0.3 * rng.normal(size=(400, 12))) * np.repeat([1, 2, 4], [5, 4, 3])
    a = pc.fit(table, rotation={"method": "varimax", "components": 3})
    centred = next(t for t in tried(a).trials if t.alternative.changes == {"scaling": "none"})
    assert centred.sketch.plane.axes == (2, 1)
    assert centred.agreement > 0.98

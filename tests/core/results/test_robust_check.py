"""The robust check behind the `outlier` column, and new rows with cells that nobody measured."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

import pca_core as pc
from pca_core.fitting.new_files import read_new_rows
from pca_core.results.outliers.outlier_request import OutlierRequest
from pca_core.results.outliers.outlier_wording import new_rows_count
from pca_core.suggesting.result_checks import dominant_rows
from tests.helpers import FIXTURES, B, correlated

R = json.loads((FIXTURES / "outliers_in_r.json").read_text())
KNOWN = {"hbk": list(range(1, 15)), "octane": [25, 26, 36, 37, 38, 39]}


def published(name):
    values = R[name]["values"]
    return pd.DataFrame(values, range(1, len(values) + 1)).add_prefix("x")


def outliers(frame, k=2, **choices):
    table = pc.find_outliers(pc.fit(frame, **choices), k).table
    return sorted(table.index[table["outlier"]])


def reading(frame, **choices):
    return OutlierRequest().run(pc.fit(frame, **choices), 2).reading()


@pytest.mark.parametrize("scaling", ["standard", "none", "robust"])
@pytest.mark.parametrize("k", [1, 2, 3])
@pytest.mark.parametrize("name", KNOWN)
def test_it_finds_exactly_the_published_outliers_in_any_order(name, k, scaling):
    frame = published(name)
    assert R[name]["farthest"] == KNOWN[name]
    for rows in (frame, frame.sample(frac=1, random_state=k)):
        assert outliers(rows, k, scaling=scaling) == KNOWN[name]


def test_weights_categories_and_gaps_do_not_hide_them():
    frame, rng = published("hbk"), np.random.default_rng(0)
    features = list(frame)
    heavy = frame.assign(w=[20] * 14 + [1] * 61, kind=["a", "b"] * 37 + ["rare"])
    assert outliers(heavy, features=features, weights="w") == KNOWN["hbk"]
    assert outliers(heavy, features=[*features, "kind"]) == KNOWN["hbk"]
    spectra = published("octane")
    gappy = spectra.mask(rng.random(spectra.shape) < 0.05)
    assert outliers(gappy, missing="mean") == KNOWN["octane"]


def test_a_large_table_is_judged_whole_and_in_any_order():
    frame = correlated(9_000, 8)
    frame.iloc[:900] += 6 * frame.std() * np.resize([1, -1], 8)
    frame.loc[5_000, "x3"] += 15 * frame["x3"].std()
    for rows in (frame, frame.sample(frac=1, random_state=0)):
        assert outliers(rows) == [*range(900), 5_000]


@pytest.mark.parametrize("load", [datasets.load_wine, datasets.load_iris])
def test_ordinary_grouped_tables_have_none(load):
    assert not any(outliers(load(as_frame=True).data, k) for k in (1, 2, 3))


def test_a_group_is_called_one_and_scattered_rows_are_not():
    lead, limits = reading(published("hbk"))
    assert lead.startswith("14 rows, led by ")
    assert lead.endswith("are outliers that lie together, and may simply be a small group.")
    assert "outliers stay within the limits" in limits
    frame = correlated(100, 8)
    for row in range(5):
        frame.iloc[row, row] += 30 * frame.iloc[:, row].std()
    assert reading(frame)[0] == "“row 1”, “row 2”, “row 3”, “row 4” and “row 5” are outliers."


def test_it_says_where_it_cannot_judge():
    assert reading(B)[0] == "Outliers cannot be identified here: that takes at least 10 rows."
    answers = correlated(50, 5).rank().gt(25).astype(float)
    assert "few distinct values" in reading(answers, features=list(answers))[0]
    assert outliers(B) == []


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_new_rows_are_not_flagged_for_an_empty_column():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(400, 1)) + rng.normal(0, 0.1, (400, 6))).add_prefix("x")
    a, new = pc.fit(frame[:200], missing="mean"), frame[200:].assign(x0=np.nan)
    new.loc[200, "x3"] += 3
    limits = pc.find_outliers(a, 1).limits_new
    table = read_new_rows(new.to_csv(index=False).encode(), a, pc.ReadOptions())
    checked = pc.check_new_rows(a, table.frame, limits)
    assert (checked["q"] > limits.q).mean() > 0.5
    assert checked["flagged"].mean() < 0.12
    assert checked["causes"][0] == "Q: x3"
    assert not checked["causes"].str.contains("x0").any()
    assert "only because of imputed values" in new_rows_count(checked, limits)
    assert "Filled 200 missing cells" in checked.attrs["notes"][0]
    assert "Dropped" not in " ".join(table.notes)


@pytest.mark.parametrize("seed", [None, 0])
def test_the_warning_on_rows_that_make_pc1_holds_in_any_order(seed):
    frame = correlated(100, 6)
    frame.iloc[:14] += 400
    frame = frame if seed is None else frame.sample(frac=1, random_state=seed)
    [warning] = dominant_rows(pc.fit(frame))
    assert sorted(frame.index[list(warning.recipe["excluded_rows"])]) == list(range(14))

"""New rows' limits, far rows, the ellipses' captions, and filled cells."""

import io
import json
import pickle
import zipfile
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pca_core as pc
from benchmarks.calibration.limits import CLAIMS, WIDE, Data
from pca_core.base.columns import row_names, row_titles
from pca_core.exporting.saved.manifest import Saved
from pca_core.exporting.saved.writer import to_bytes
from pca_core.exporting.tables import result_sheets
from pca_core.fitting import resample_fit
from pca_core.results.outliers.held_out import held_out_q
from pca_core.results.outliers.outlier_request import OutlierRequest
from pca_core.results.outliers.outlier_wording import causes_sentence, outlier_caution
from tests.helpers import FIXTURES, B, correlated, mixed, numbered

# The Q limit of new rows on every table, and the other claims on the quickest ones.
QUICK = [
    claim
    for claim in CLAIMS
    if claim.statement == "New rows beyond the 95% Q limit"
    or not (claim.target == "none" or "categorical" in claim.data or "2,000, normal" in claim.data)
]


def limits_of(a, components=3):
    return pc.find_outliers(a, components).limits_new


@pytest.mark.parametrize("claim", QUICK, ids=lambda claim: f"{claim.statement}: {claim.data}")
def test_a_few_runs_of_each_claim(claim):
    # So few runs are rough, above all where each gives only a yes or a no.
    slack = 0.03 if "beyond" in claim.statement else 0.15
    assert claim.low - slack <= claim.measure(5) <= claim.high + slack


@pytest.mark.parametrize("gaps", [0, 0.15])
def test_the_q_limit_is_that_of_leaving_rows_out_with_scikit_learn(gaps):
    frame = correlated(18, 40)
    frame = frame.mask(np.random.default_rng(1).random(frame.shape) < gaps)
    q = []
    for row in frame.index:
        steps = make_pipeline(SimpleImputer(), StandardScaler(), PCA(3)).fit(frame.drop(row))
        z, pca = steps[:2].transform(frame.loc[[row]]), steps[2]
        q.append(((z - pca.inverse_transform(pca.transform(z))) ** 2).sum())
    mean, variance = np.mean(q), np.var(q, ddof=1)
    expected = variance / (2 * mean) * stats.chi2.ppf(0.95, 2 * mean**2 / variance)
    assert_allclose(pc.find_outliers(pc.fit(frame, missing="mean"), 3).q_limit_new, expected)


def test_a_sample_of_a_large_table_gives_the_q_of_the_whole_fit():
    table = Data(300, 600).draw(np.random.default_rng(0), 1000)
    a = pc.fit(table[:300])
    found = pc.find_outliers(a, 2)
    with mock.patch("pca_core.results.resampling.resampled_row_count", return_value=60):
        q, _ = held_out_q(a, 2, found.table["q"].to_numpy())
    new = pc.check_new_rows(a, table[300:], found.limits_new)
    assert (len(q), q.mean()) == (60, pytest.approx(new["q"].mean(), rel=0.02))


def test_nothing_is_refitted_until_the_limit_is_asked_for():
    a = pc.fit(correlated(50, 6))
    with mock.patch.object(resample_fit, "solve", side_effect=AssertionError):
        found = pc.find_outliers(a, 2)
        assert found.flag_count
    assert pickle.loads(pickle.dumps(found)).q_limit_new == found.q_limit_new > found.q_limit


def test_a_wild_fitted_row_does_not_raise_the_limit_out_of_reach():
    frame = correlated(100, 12)
    clean = limits_of(pc.fit(frame, scaling="none")).q
    frame.loc[5, "x4"] += 80
    assert limits_of(pc.fit(frame, scaling="none")).q < 1.5 * clean


def test_where_there_is_no_q_limit():
    assert limits_of(pc.fit(correlated(30, 3))).q is None
    assert limits_of(pc.fit(correlated(30, 3).eval("y = x0 + x1"))).q is None
    # The fitted rows of a wide table lie within all its components, but new ones do not.
    assert limits_of(pc.fit(correlated(12, 40)), 11).q > 0
    with pytest.warns(UserWarning, match="6 fitted rows are too few"):
        pc.check_new_rows(pc.fit(B), B, limits_of(pc.fit(B), 2))


@pytest.mark.parametrize(
    ("rows", "most", "words"), [(12, None, "only 12 fitted"), (30, 10, "varying most")]
)
def test_a_limit_that_cannot_keep_its_level_says_so(rows, most, words):
    frame = correlated(rows, 40)
    a = pc.fit(frame, most_variable=most)
    with pytest.warns(UserWarning, match=words):
        pc.check_new_rows(a, frame, limits_of(a))


def test_new_rows_with_other_gaps_are_warned_of():
    table = Data(60, 400, "gappy").draw(np.random.default_rng(0), 50)
    a = pc.fit(table[:60])
    for new, warned in ((table[60:], False), (WIDE.draw(np.random.default_rng(0), 50)[60:], True)):
        with mock.patch("warnings.warn"):
            notes = pc.check_new_rows(a, new, limits_of(a, 2)).attrs["notes"]
        assert any("95% Q limit may be inaccurate" in note for note in notes) == warned


@pytest.mark.parametrize("include_data", [True, False])
def test_a_saved_model_flags_a_new_row_and_names_its_cause(include_data):
    frame = correlated(103, 12)
    a, new = pc.fit(frame[:100]), frame[100:].copy()
    new.loc[101, "x4"] += 12 * frame["x4"].std()
    saved = pc.load_analysis(to_bytes(Saved(a, 3, level=0.99), include_data=include_data))
    assert saved.limits.q == pytest.approx(pc.find_outliers(a, 3, 0.99).q_limit_new)
    checked = pc.check_new_rows(saved.model, new, saved.limits)
    assert list(checked) == ["t2", "q", "flagged", "causes"]
    assert checked["flagged"].to_dict() == {100: 0, 101: 1, 102: 0}
    assert checked["causes"].tolist() == ["", "Q: x4", ""]
    assert pc.load_analysis(to_bytes(saved, include_data=False)).limits == saved.limits


def test_an_older_model_says_that_it_has_no_limits():
    saved = pc.load_analysis(min(FIXTURES.glob("release_1/*_alone.pca")))
    with pytest.raises(pc.DataError, match="saved without limits"):
        pc.check_new_rows(saved.model, B, saved.limits)


def test_a_damaged_limit_is_refused():
    good = zipfile.ZipFile(io.BytesIO(to_bytes(Saved(pc.fit(B), 2), include_data=False)))
    manifest = json.loads(good.read("manifest.json")) | {"limits": {"t2": 0}}
    with zipfile.ZipFile(out := io.BytesIO(), "w") as bad:
        for name in good.namelist():
            bad.writestr(name, json.dumps(manifest) if name == "manifest.json" else good.read(name))
    with pytest.raises(pc.DataError, match="damaged"):
        pc.load_analysis(out.getvalue())


def test_a_far_row_leads_the_reading_though_few_are_flagged():
    frame = correlated(120, 10)
    clean = pc.fit(frame)
    lead, limits = OutlierRequest().run(clean, 3).reading()
    assert lead == "No row stands apart from the others as an outlier."
    assert "chance alone" in limits
    assert not outlier_caution(clean, 3)
    frame.loc[17, "x4"] += 12 * frame["x4"].std()
    a = pc.fit(frame)
    assert OutlierRequest().run(a, 3).reading()[0] == "“row 18” is an outlier."
    assert outlier_caution(a, 3) == ("“row 18” is an outlier.",)


def test_a_rare_level_is_not_farther_out_than_chance():
    frame = correlated(200, 4).assign(kind=["a", "b"] * 99 + ["a", "rare"])
    assert not outlier_caution(pc.fit(frame, features=list(frame)), 2)


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ([0.0001, 9, 0.0001], "part of its Q comes from “1”."),
        ([4, -3, 5, 0.2], "come from “2” and “0”."),
        ([1] * 50, "No single feature"),
        ([1] * 2000 + [60], "comes from “2000”."),
    ],
)
def test_only_a_real_part_is_a_cause(parts, words):
    assert words in causes_sentence(pd.Series(parts, dtype=float), "Q")


def test_a_repeated_id_comes_with_its_row():
    frame, rows = pd.DataFrame({"id": ["a", "b", None, "a", None]}), np.arange(3)
    expected = ["a (row 1)", "b", "row 3"]
    assert row_names(frame, "id", rows) == row_names(frame.set_index("id"), None, rows) == expected
    assert row_names(frame.astype("category"), "id", rows) == expected
    assert row_titles(frame, "id", rows) == ["a (row 1)", "b (row 2)", "row 3"]
    assert row_titles(pd.DataFrame({"id": [1.0, 2.0]}), "id", rows[:2]) == ["row 1", "row 2"]
    assert row_titles(pd.DataFrame({"id": [0, 1]}), "id", rows[:2]) == ["0 (row 1)", "1 (row 2)"]


@pytest.mark.parametrize("missing", ["mean", "drop"])
def test_tables_count_filled_cells_only_where_there_are_some(missing):
    a = pc.fit(mixed(), missing=missing)
    sheet = result_sheets(a, 2)["scores"]
    scores = pd.read_csv(io.BytesIO(sheet.csv()))
    assert scores.shape == sheet.shape
    for table in (scores, OutlierRequest().run(a, 2).sheets()["outliers"].build()):
        if missing == "drop":
            assert "filled_cells" not in table
        else:
            assert table["filled_cells"].tolist() == mixed().isna().sum(axis=1).tolist()


def test_a_clean_verdict_names_the_features_that_it_did_not_judge():
    frame = correlated(120, 10).assign(rain=0.0)
    frame.loc[[3, 40, 77], "rain"] = [1.5, 2.5, 500]
    lead = OutlierRequest().run(pc.fit(frame, features=list(frame)), 3).reading()[0]
    assert lead.endswith(", leaving aside “rain”, where most values are the same.")


def test_rows_far_out_in_a_long_tail_are_named_though_no_outliers():
    frame = np.exp(1.5 * correlated(300, 6, seed=3) / correlated(300, 6, seed=3).std())
    found = OutlierRequest().run(pc.fit(frame), 2)
    worst = found.outliers.excess().argmax()
    assert not found.outliers.table["outlier"].any()
    assert f"“row {worst + 1}”" in found.reading()[0]
    assert "far out" in found.reading()[0]


@pytest.mark.parametrize("seed", range(3))
def test_lost_decimal_marks_do_not_pass_for_a_long_tail(seed):
    rng = np.random.default_rng(seed)
    size = rng.choice([12.0, 19, 30], 900, p=[0.29, 0.08, 0.63])
    frame = numbered(size[:, np.newaxis] * rng.normal(1, 0.06, (900, 8)))
    frame.iloc[:7, 3] = [341, 308, 143, 130, 121, 101, 83]
    outliers = pc.find_outliers(pc.fit(frame), 2).table["outlier"].to_numpy()
    assert outliers[:2].all()
    assert not outliers[7:].any()

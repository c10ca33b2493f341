"""The treatments of gaps, against R, pandas and scikit-learn."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.impute import KNNImputer

import pca_core as pc
from benchmarks.calibration import gaps as calibration
from benchmarks.calibration.simulated import framed, planted, with_gaps
from pca_core.exporting.methods import methods_paragraph
from pca_core.fitting.resample_fit import solve_again
from pca_core.results.outliers.distances import distances
from pca_core.results.preparation.computation import compare_with_sklearn
from pca_core.results.preparation.missing_value_map import gap_map
from pca_core.results.retention.bootstrap import bootstrap, what_intervals_are_of
from pca_core.suggesting.rules import from_result
from pca_ui.cli import main
from tests.helpers import run_script

pytestmark = pytest.mark.filterwarnings("ignore:Filled", "ignore:Left out")
IN_R = json.loads((Path(__file__).parents[2] / "fixtures/iterative_in_r.json").read_text())
NEW_FILLS = ("pairwise", "iterative", "knn", "half_minimum")


def gappy(rows=120, columns=8, share=0.2, seed=0):
    rng = np.random.default_rng(seed)
    table = planted(rng, rows, columns, [3 * columns, columns]) * np.linspace(1, 3, columns) + 60
    return with_gaps(rng, table.round(5), share)


def filled(analysis):
    return analysis.fitted.matrix().T


def said(analysis, words):
    return any(words in note for note in analysis.notes)


@pytest.mark.parametrize("case", IN_R["cases"])
def test_iterative_fills_as_missmda(case):
    table = framed(np.array(case["table"], dtype=float))
    scaling = "standard" if case["scale"] else "none"
    a = pc.fit(table, missing="iterative", fill_components=case["components"], scaling=scaling)
    assert_allclose(filled(a)[table.isna()], case["filled"], atol=1e-4)


def test_knn_fills_as_scikit_learn_also_for_new_rows():
    table, new = gappy(), gappy(15, seed=1)
    a, imputer = pc.fit(table, missing="knn"), KNNImputer().fit(table)
    assert_allclose(filled(a), imputer.transform(table))
    assert_allclose(a.transform(new), a.transform(framed(imputer.transform(new))), atol=1e-9)


def test_knn_says_when_one_column_decides_who_is_near():
    table = gappy()
    assert not said(pc.fit(table, missing="knn"), "Distance is measured")
    assert said(pc.fit(table.assign(x3=table.x3 * 100), missing="knn"), "where “x3” makes")


def test_a_knn_model_without_data_holds_no_row_and_says_what_it_cannot_do(tmp_path):
    table = gappy(2000)
    pc.save_analysis(pc.fit(table, missing="knn"), file := tmp_path / "a.pca", include_data=False)
    assert sum(member.file_size for member in zipfile.ZipFile(file).infolist()) < 2000 * 8
    with pytest.raises(pc.DataError, match="saved without those"):
        pc.load_analysis(file).model.transform(table)


def test_half_the_minimum_comes_before_the_logarithm_and_the_total():
    table = gappy()
    by_hand = table.fillna(table.min() / 2)
    steps = {"transform": "log", "row_normalisation": "total"}
    a, plain = pc.fit(table, missing="half_minimum", **steps), pc.fit(by_hand, **steps)
    assert_allclose(a.scores(3), plain.scores(3), atol=1e-9)
    assert_allclose(a.transform(table[:3], 3), plain.scores(3)[:3], atol=1e-9)
    assert not said(a, "negative")
    assert said(pc.fit(table - 60, missing="half_minimum"), "negative values")


@pytest.mark.parametrize(("scaling", "matrix"), [("standard", "corr"), ("none", "cov")])
def test_pairwise_decomposes_what_pandas_gives(scaling, matrix):
    table = gappy(400, share=0.05)
    a = pc.fit(table, missing="pairwise", convention="prcomp").refit(scaling=scaling)
    assert_allclose(a.eigenvalues, np.linalg.eigvalsh(getattr(table, matrix)())[::-1])
    assert not said(a, "repaired")
    assert_allclose(a.scores(), pc.fit(table, a.recipe).scores())


def test_a_repair_is_said_and_leaves_the_leading_shares():
    table = gappy(25, 12, 0.35)
    raw = np.linalg.eigvalsh(table.corr())[::-1]
    a = pc.fit(table, missing="pairwise", convention="prcomp")
    assert raw[-1] < -0.01
    assert said(a, "repaired")
    assert "negative eigenvalues" in methods_paragraph(a, 2, "trial")
    assert_allclose(a.explained_ratio[:2], raw[:2] / 12)
    assert_allclose(a.eigenvalues.sum(), 12)


def test_pairwise_names_features_that_never_meet():
    table = gappy(share=0)
    table.loc[:59, "x1"], table.loc[60:, "x2"] = np.nan, np.nan
    assert said(pc.fit(table, missing="pairwise"), "1 pair, such as “x1” and “x2”")


@pytest.mark.parametrize("missing", ["pairwise", "iterative"])
def test_a_gappy_new_row_lands_nearer_its_true_place_than_with_the_mean(missing):
    whole = gappy(300, share=0)
    table = with_gaps(np.random.default_rng(1), whole, 0.25)

    def error(fill):
        a = pc.fit(table[:200], missing=fill)
        return ((a.transform(table[200:], 1) - a.transform(whole[200:], 1)) ** 2).mean().iloc[0]

    assert error(missing) < error("mean") / 2


@pytest.mark.parametrize("missing", NEW_FILLS)
def test_complete_data_gives_the_usual_result_and_still_scores_gaps(missing):
    a = pc.fit(gappy(share=0), missing=missing)
    assert_allclose(a.scores(), pc.fit(gappy(share=0)).scores(), atol=1e-9)
    assert a.transform(gappy()).notna().all(axis=None)


@pytest.mark.parametrize("missing", NEW_FILLS)
@pytest.mark.parametrize("shape", [(60, 8), (14, 30)])
@pytest.mark.parametrize(
    "more",
    [
        {"scaling": "none", "transform": "log"},
        {"scaling": "robust", "most_variable": 5, "encoding": "dummy"},
        {"scaling": "pareto", "row_normalisation": "total", "convention": "factominer"},
        {"scaling": "minmax", "most_missing_in_column": 0.25, "most_missing_in_row": 0.3},
    ],
)
def test_the_script_and_the_saved_file_repeat_it(missing, shape, more, tmp_path):
    table = gappy(*shape).assign(flat=0.1, site=np.resize(["a", "b", "c", None], shape[0]))
    table.loc[2, "flat"] = np.nan
    table.to_csv(file := tmp_path / "data.csv", index=False)
    a = pc.fit(pc.read_table(file).frame, features=list(table), missing=missing, **more)
    pc.write_script(a, tmp_path, 2, source=file)
    assert_allclose(run_script(tmp_path, file), a.scores(2), atol=1e-6)
    pc.save_analysis(a, tmp_path / "a.pca")
    opened = pc.load_analysis(tmp_path / "a.pca").model
    assert opened.notes == a.notes
    assert_allclose(opened.scores(2), a.scores(2), atol=1e-9)


def test_limits_take_columns_first_and_then_rows(tmp_path, capsys):
    table = gappy(20, 5, share=0)
    table.loc[:8, "x5"] = np.nan
    table.loc[0, ["x1", "x2"]] = table.loc[1, "x1"] = np.nan
    a = pc.fit(table, most_missing_in_column=0.4, most_missing_in_row=0.25)
    assert_allclose(a.scores(), pc.fit(table.drop(columns="x5", index=0)).scores())
    assert said(a, "1 column with more than 40% missing: “x5”")
    assert said(a, "1 row with more than 25% missing: row 1")
    assert "and then any rows with more than 25% missing" in methods_paragraph(a, 2, "trial")
    assert len(a.transform(table.drop(columns="x5"))) == 20
    fewer = ["x1", "x3", "x4"]
    assert a.refit(features=fewer).n_rows == 18
    table.to_csv(file := tmp_path / "data.csv", index=False)
    main(["fit", str(file), "--most-missing-in-column=0.4", "--most-missing-in-row=0.25"])
    assert "19 rows by 4 features" in capsys.readouterr().out
    with pytest.raises(pc.DataError, match="Every column has more than 0% missing"):
        pc.fit(gappy(), most_missing_in_column=0)


def test_the_map_and_the_counts_show_the_gaps():
    table = gappy(50)
    a = pc.fit(table)
    shares = gap_map(a.frame, a.pipeline).shares
    assert_allclose(shares, table.isna()[shares.index].T)
    assert shares.index[0] == table.isna().sum().idxmax()
    assert_allclose(a.fitted.filled_counts(), table.isna().sum(axis=1))
    assert gap_map(table.fillna(0), a.pipeline) is None


def test_the_advice_fits_the_table():
    def advised(table, **choices):
        found = from_result(pc.fit(table, **choices))
        return [s.recipe["missing"] for s in found if "missing" in s.recipe]

    amounts = np.exp(planted(np.random.default_rng(0), 40, 30) + np.linspace(0, 5, 30))
    assert advised(gappy()) == advised(gappy(20, 60)) == []
    assert advised(gappy(), missing="mean") == ["auto"]
    assert advised(amounts.where(amounts > 2)) == ["half_minimum"]
    assert advised(gappy(share=0.02), missing="mean") == advised(gappy(), missing="pairwise") == []


def test_intervals_say_what_they_are_of():
    assert what_intervals_are_of(pc.fit(gappy(share=0))) == ""
    assert "table filled with the column's mean" in what_intervals_are_of(
        pc.fit(gappy(), missing="mean")
    )
    assert "may not cover" not in what_intervals_are_of(pc.fit(gappy(), missing="pairwise"))


@pytest.mark.parametrize("missing", ["mean", "median", "pairwise", "iterative", "knn"])
def test_a_replicate_is_treated_as_a_fit_to_those_rows_would_be(missing):
    table, drawn = gappy(), np.random.default_rng(0).integers(0, 120, 120)
    a = pc.fit(table, missing=missing)
    replicate = solve_again(a, a.fitted.matrix()[:, drawn], gaps=a.fitted.gaps()[:, drawn])
    fresh = pc.fit(table.iloc[drawn], a.recipe).explained_ratio
    assert_allclose(
        replicate.components.shares, fresh, atol=5e-4 if missing == "iterative" else 1e-9
    )


def test_the_bootstrap_redraws_the_gaps(monkeypatch):
    a, seen = pc.fit(gappy(), missing="pairwise"), []

    def watched(model, features, **options):
        seen.append(options["gaps"].mean())
        return solve_again(model, features, **options)

    monkeypatch.setattr("pca_core.results.retention.bootstrap.solve_again", watched)
    bootstrap(a, 1)
    assert np.mean(seen) == pytest.approx(a.filled_share, abs=0.005)
    assert np.std(seen) > 0


@pytest.mark.parametrize("missing", ["mean", "pairwise", "iterative", "knn"])
def test_both_tests_find_the_structure_behind_the_gaps(missing):
    a = pc.fit(gappy(200, 20), missing=missing)
    assert pc.parallel_analysis(a).components == pc.cross_validate(a).components == 2


def test_scikit_learn_is_not_asked_about_pairwise_covariances():
    with pytest.raises(pc.DataError, match="does not accept missing values"):
        compare_with_sklearn(pc.fit(gappy(), missing="pairwise"), 2)


@pytest.mark.parametrize("missing", ["pairwise", "iterative"])
def test_the_limit_for_new_rows_repeats_the_fill(missing):
    rates = []
    for seed in range(6):
        table = gappy(220, 300, seed=seed)
        a = pc.fit(table[:20], missing=missing)
        q = distances(a, a.new_rows(table[20:]), 2)["q"]
        rates.append((q > pc.find_outliers(a, 2).q_limit_new).mean())
    assert 0.02 <= np.mean(rates) <= 0.1


def claim(statement, data=""):
    return next(c for c in calibration.CLAIMS if statement in c.statement and data in c.data)


def test_a_quick_calibration():
    assert claim("55%, with `pairwise`").measure(60) == pytest.approx(0.55, abs=0.01)
    assert claim("covers it, with `pairwise`").measure(12) >= 10 / 12
    assert claim("in noise, with `mean`", "40 by 400").measure(10) <= 0.2


def test_work_past_a_limit_is_refused():
    rng = np.random.default_rng(0)
    with pytest.raises(pc.DataError, match="at most 500 features"):
        pc.fit(with_gaps(rng, planted(rng, 6, 501), 0.01), missing="em")
    with pytest.raises(pc.DataError, match="would take too long"):
        pc.fit(pd.concat([gappy()] * 400), missing="knn")


def answers():
    rng = np.random.default_rng(3)
    return with_gaps(rng, framed(rng.integers(1, 5, (150, 5)) / 10 + 100), 0.15)


def test_knn_scores_do_not_depend_on_the_order_of_the_rows():
    table = answers()
    order = np.random.default_rng(0).permutation(len(table))
    a, b = (pc.fit(x, features=list(table), missing="knn") for x in (table, table.iloc[order]))
    assert_allclose(b.scores(), a.scores().iloc[order], atol=1e-9)
    assert_allclose(b.transform(table[:30]), a.transform(table[:30]), atol=1e-9)


def test_rows_that_tie_share_the_last_places():
    x = [0, 0, 0, 1, -1, 1, -1, 9, 0]
    table = pd.DataFrame({"x": x, "y": [1, 2, 3, 10, 20, 30, 60, 500, np.nan]})
    a = pc.fit(table, features=["x", "y"], missing="knn")
    assert filled(a)[-1, 1] == pytest.approx((1 + 2 + 3 + 2 * 30) / 5)

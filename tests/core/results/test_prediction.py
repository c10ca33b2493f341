import runpy
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pca_core as pc
from pca_core.base.stopping import stoppable
from pca_core.preparing.added_column import AddedColumn
from pca_core.results.prediction import target
from pca_core.results.prediction.folds import fit_fold, fold_recipe
from pca_core.results.prediction.prediction_request import Predict

X = [f"x{i}" for i in range(6)]


def table(n=120, seed=0):
    """Two factors, of which the weaker drives every outcome."""
    random = np.random.default_rng(seed)
    factors = random.normal(size=(n, 2))
    frame = pd.DataFrame(factors[:, [0, 0, 0, 0, 1, 1]] + random.normal(9, 0.4, (n, 6)), columns=X)
    y = factors[:, 1] + random.normal(0, 0.5, n)
    return frame.assign(
        y=y,
        two=np.where(y > 0.5, "yes", "no"),
        three=np.array(["a", "b", "c"])[np.digitize(y, [-0.5, 0.5])],
        w=random.uniform(0.2, 3, n),
    )


def fitted(frame, **choices):
    return pc.fit(frame, pc.Recipe(**{"features": X} | choices))


def reading(analysis, column):
    return " ".join(Predict(column=column).run(analysis, 2).reading())


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("column", ["y", "two", "three"])
def test_it_agrees_with_a_scikit_learn_pipeline(column, weighted):
    frame = table()
    if not weighted:
        frame[X] = frame[X].mask(np.random.default_rng(1).random((120, 6)) < 0.1)
    found = pc.predict_column(
        fitted(frame, missing="mean", weights="w" if weighted else None), column
    )
    assert found.components == 2
    assert found.curve.index.tolist() == [1, 2, 3, 4, 5, 6]
    logistic = LogisticRegression(class_weight="balanced", tol=1e-8)
    model = LinearRegression() if column == "y" else logistic
    measure = {
        "y": metrics.r2_score,
        "two": metrics.roc_auc_score,
        "three": metrics.balanced_accuracy_score,
    }[column]
    weights = frame["w"] / frame["w"].mean() if weighted else None
    for k in (2, 5):
        first = [pc.WorkbenchPCA(k)] if weighted else [SimpleImputer(), StandardScaler(), PCA(k)]
        pipeline = make_pipeline(*first, StandardScaler(), model)
        predicted = cross_val_predict(
            pipeline,
            frame[X],
            frame[column],
            cv=PredefinedSplit(found.folds),
            method="decision_function" if column == "two" else "predict",
            params={f"{x}__sample_weight": weights for x in pipeline.named_steps if weighted},
        )
        expected = measure(frame[column], predicted, sample_weight=weights)
        assert found.curve[k] == pytest.approx(expected, abs=1e-9 if column == "y" else 1e-3)


@pytest.mark.parametrize(
    "choices",
    [
        {"most_variable": 3},
        {"missing": "knn", "scaling": "robust"},
        {"missing": "em", "transform": "log"},
        {"correlation": "spearman"},
        {"low_counts": {"count": 15, "rows": 1}, "features": [*X, "a", "b", "c"]},
        {"features": [*X, "three"], "scaling": "minmax"},
    ],
)
def test_held_out_rows_do_not_reach_the_fit(choices):
    frame, training = table(60), np.arange(45)
    frame[["a", "b", "c"]] = frame[["x0", "x2", "x4"]].to_numpy() * 3
    frame.loc[::7, "x1"] = np.nan
    other = frame.copy()
    other.loc[46:, X] *= [1, 50, 1, 9, 1, 1]
    other.loc[46:, "three"] = "a"
    recipe = fold_recipe(fitted(frame, **choices), "y")
    ours, theirs = (fit_fold(x, recipe, "y", training, 3)[0] for x in (frame, other))
    np.testing.assert_allclose(ours[:46], theirs[:46], atol=1e-9)
    expected = fitted(frame[:45], **choices).transform(frame.loc[[45]], 3)
    np.testing.assert_allclose(ours[[45]], expected, atol=1e-9)


def test_wide_noise_with_the_most_variable_features_gives_none():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(30, 500))).add_prefix("g")
    analysis = pc.fit(frame.assign(y=["a", "b"] * 15), label="y", most_variable=10)
    found = pc.predict_column(analysis, "y")
    assert found.components is None
    held = np.zeros(30)
    for training, held_out in PredefinedSplit(found.folds).split():
        chosen = frame[frame.iloc[training].var().nlargest(10).index].to_numpy()
        model = make_pipeline(StandardScaler(), PCA(3), StandardScaler(), LogisticRegression())
        held[held_out] = model.fit(chosen[training], training % 2).decision_function(
            chosen[held_out]
        )
    assert found.curve[3] == pytest.approx(
        metrics.roc_auc_score(np.arange(30) % 2, held), abs=0.005
    )
    assert reading(analysis, "y").startswith("No number")


def test_a_subject_stays_in_one_fold():
    random, subjects = np.random.default_rng(0), np.repeat(np.arange(12), 8)
    values = random.normal(size=(12, 20))[subjects] + random.normal(0, 0.2, (96, 20))
    frame = pd.DataFrame(values).add_prefix("g")
    extra = {"patient": [f"P{x}" for x in subjects], "y": random.normal(size=12)[subjects]}
    analysis = fitted(frame.assign(**extra), features=list(frame))
    found = pc.predict_column(analysis, "y")
    assert (found.folds.groupby(subjects).nunique() == 1).all()
    assert found.components is None
    assert pc.predict_column(analysis, "y", unit=None).curve.max() > 0.8


def test_series_that_only_drift_together_give_none():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(0.5, 1, (200, 7)).cumsum(axis=0), columns=[*X, "y"])
    frame = frame.assign(day=pd.date_range("2020", periods=200), real=frame[X].sum(axis=1))
    analysis = fitted(frame.sample(frac=1, random_state=0), date_column="day")
    found = pc.predict_column(analysis, "y")
    assert found.folds.sort_index().is_monotonic_increasing
    assert found.curve.max() > 0.8
    assert found.components is None
    assert pc.predict_column(analysis, "real").components


def test_gaps_and_rare_classes_are_left_out():
    frame = table()
    frame.loc[:2, "three"], frame.loc[3:9, "three"] = "odd", None
    analysis = fitted(frame)
    assert pc.predict_column(analysis, "three").folds.index.tolist() == list(range(10, 120))
    assert "7 rows with no “three”" in (said := reading(analysis, "three"))
    assert "lack 5 rows: “odd”" in said


def test_a_feature_is_left_out_with_what_was_derived_from_it():
    derived = [{"name": "r", "operation": "sum", "columns": ["y", "x0"]}]
    logs = [{"columns": ["x1", "r"], "transform": "log"}]
    analysis = fitted(table(), features=[*X, "y", "r"], derived=derived, column_transforms=logs)
    plain = fitted(table(), column_transforms=[{"columns": ["x1"], "transform": "log"}])
    np.testing.assert_allclose(*(pc.predict_column(x, "y").curve for x in (analysis, plain)))
    assert "give the answer away: “y” and “r”" in reading(analysis, "y")


@pytest.mark.parametrize(
    ("column", "reason"),
    [
        ("made", "made from the scores"),
        ("w", "weights the rows"),
        ("gone", "no column"),
        ("same", "only one value"),
        ("empty", "at least 10"),
        ("name", "Fewer than two classes"),
    ],
)
def test_what_cannot_be_predicted_is_refused(column, reason):
    made = AddedColumn.of("made", "clusters", "clusters", ["a", "b"], np.arange(120) % 2)
    frame = table().assign(same=1.0, empty=np.nan, name=[f"n{i}" for i in range(120)])
    analysis = fitted(frame, added_columns=[made], weights="w")
    assert reason in Predict(column=column).obstacle(analysis, 2)
    with pytest.raises(pc.DataError, match=reason):
        pc.predict_column(analysis, column)


def test_a_large_table_is_sampled_and_keeps_its_rare_class(monkeypatch):
    monkeypatch.setattr(target, "_LARGEST_SAMPLE", 1000)
    frame = table(5000)
    frame.loc[:5, "three"] = "rare"
    found = Predict(column="three").run(fitted(frame), 2)
    assert set(range(6)) <= set(rows := found.prediction.folds.index)
    assert 1000 <= len(rows) <= 1006
    assert f"sample of {len(rows):,} of the 5,000 rows" in found.methods()


def test_it_can_be_stopped():
    analysis, done = fitted(table()), [0.0]

    def check():
        if done[-1] > 0.5:
            raise InterruptedError

    with stoppable(check), pytest.raises(InterruptedError):
        pc.predict_column(analysis, "two", progress=done.append)
    assert done[-1] < 0.6


def in_the_script(analysis, column, folder, monkeypatch):
    pc.write_script(analysis, folder, 2, also={"prediction": {"column": column}})
    monkeypatch.setattr(sys, "argv", ["reproduce.py", str(folder / "cleaned.csv")])
    return runpy.run_path(str(folder / "reproduce.py"))


@pytest.mark.parametrize(
    ("column", "choices"),
    [
        ("y", {"transform": "log", "most_variable": 5, "excluded_rows": [3]}),
        ("y", {"features": [*X, "y", "three"], "scaling": "minmax", "encoding": "dummy"}),
        ("two", {"weights": "w"}),
    ],
)
def test_the_script_gives_the_pipeline(tmp_path, monkeypatch, column, choices):
    analysis = fitted(table(), **choices)
    found, made = (
        pc.predict_column(analysis, column),
        in_the_script(analysis, column, tmp_path, monkeypatch),
    )
    saved = pd.read_csv(tmp_path / "reproduced" / "prediction.csv")
    np.testing.assert_allclose(saved[found.measure], found.curve, atol=1e-6)
    assert made["pipeline"][0].n_components_ == found.components
    if column == "y":
        held = cross_val_predict(
            made["pipeline"], made["X"], made["y"], cv=PredefinedSplit(found.folds)
        )
        assert metrics.r2_score(made["y"], held) == pytest.approx(found.curve[found.components])
    else:
        assert made["pipeline"].score(made["X"], made["y"]) > 0.75


def batches(frame):
    batch = np.where(frame["two"] == "yes", np.arange(120) % 4 > 0, np.arange(120) % 4 == 0)
    frame[X] += 5 * batch[:, np.newaxis]
    return frame.assign(batch=batch * 1)


def test_a_batch_is_removed_in_each_fold_with_no_label(tmp_path, monkeypatch):
    adjust = {"remove": ["batch"], "keep": ["two"]}
    analysis = fitted(batches(table()), adjust=adjust, categorical=["batch"])
    found, made = (
        pc.predict_column(analysis, "two"),
        in_the_script(analysis, "two", tmp_path, monkeypatch),
    )
    frame, ours, theirs = analysis.frame, np.zeros(120), np.zeros(120)
    for training, held_out in PredefinedSplit(found.folds).split():
        means = frame.iloc[training].groupby("batch")[X].mean()
        values, y = frame[X].to_numpy() - means.loc[frame["batch"]].to_numpy(), frame["two"]
        steps = StandardScaler(), PCA(found.components), StandardScaler()
        model = make_pipeline(*steps, LogisticRegression(class_weight="balanced"))
        theirs[held_out] = model.fit(values[training], y[training]).decision_function(
            values[held_out]
        )
        scripted = made["pipeline"].fit(made["X"].iloc[training], y[training])
        ours[held_out] = scripted.decision_function(made["X"].iloc[held_out])
    np.testing.assert_allclose(ours, theirs, atol=1e-3)
    assert found.curve[found.components] == pytest.approx(
        metrics.roc_auc_score(y, theirs), abs=1e-3
    )
    with pytest.raises(pc.DataError, match="was removed"):
        pc.predict_column(analysis, "batch")


def test_the_effect_of_a_held_out_subject_cannot_be_removed():
    frame = table().assign(s=[f"s{i // 4}" for i in range(120)])
    with pytest.raises(pc.DataError, match="no training row has"):
        pc.predict_column(fitted(frame, adjust={"remove": ["s"]}, subject_column="s"), "y")


def test_all_the_features_of_a_wide_table_predict_as_in_scikit_learn():
    random = np.random.default_rng(0)
    y = np.arange(60) % 2
    frame = pd.DataFrame(random.normal(size=(60, 300)) + 0.2 * y[:, None]).add_prefix("x")
    found = pc.predict_column(pc.fit(frame.assign(y=np.where(y, "b", "a")), label="y"), "y")
    model = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced", tol=1e-8))
    folds = PredefinedSplit(found.folds)
    odds = cross_val_predict(model, frame, y, cv=folds, method="decision_function")
    assert found.all_features == pytest.approx(metrics.roc_auc_score(y, odds), abs=0.002)
    assert 0.6 < found.all_features < 0.99

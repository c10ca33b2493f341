import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import pca_core as pc
from tests.helpers import correlated, mixed

TABLE = mixed().drop(columns=["id", "group"])


def test_scikit_learns_checks():
    results = estimator_checks.check_estimator(pc.WorkbenchPCA(), on_skip=None)
    assert len(results) > 40
    # That one is for PyTorch's and CuPy's arrays, and needs SciPy to be started in their mode.
    assert {x["check_name"] for x in results if x["status"] != "passed"} <= {
        "check_array_api_input"
    }


@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_dataframe_column_names_consistency,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform,
    ],
)
def test_its_checks_of_names(check):
    check("WorkbenchPCA", pc.WorkbenchPCA())


@pytest.mark.parametrize("count", [3, 0.9])
def test_unscaled_it_is_scikit_learns_pca(count):
    x = correlated(50, 6).assign(x2=7.0).to_numpy()
    ours, theirs = pc.WorkbenchPCA(count, scaling="none").fit(x), PCA(count).fit(x)
    for name in (name for name in vars(theirs) if name.endswith("_") and name[0] != "_"):
        assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-9, err_msg=name)
    assert_allclose(scores := ours.transform(x), theirs.transform(x), atol=1e-9)
    assert_allclose(ours.inverse_transform(scores), theirs.inverse_transform(scores))


def test_a_numeric_column_is_never_taken_for_a_label_or_an_id():
    frame = correlated(60, 3).assign(id=range(60), target=[0, 1, 2] * 20)
    assert pc.WorkbenchPCA().fit(frame).model_.features == list(frame)


def test_every_row_gets_a_row():
    new = TABLE.head(4).set_axis([9, 9, 3, 1]).astype({"x0": object})
    new.iloc[0], new.iloc[1, 0], new.iloc[2, -2] = None, None, "unheard of"
    fitted = pickle.loads(pickle.dumps(pc.WorkbenchPCA().set_output(transform="pandas").fit(TABLE)))
    scores = fitted.transform(new)
    assert (list(scores.index), list(scores)) == ([9, 9, 3, 1], ["PC1", "PC2"])
    assert_allclose(pc.WorkbenchPCA(missing="mean").fit(TABLE).transform(new)[0], 0, atol=1e-12)
    assert scores.notna().all().all()
    assert_allclose(scores.iloc[3], pc.fit(TABLE, features=list(TABLE)).scores(2).iloc[3])
    dropping = pc.WorkbenchPCA(missing="drop").fit_transform(TABLE)
    assert np.flatnonzero(np.isnan(dropping[:, 0])).tolist() == [3, 11]


@pytest.mark.parametrize(
    "options",
    [{}, {"encoding": "dummy", "steps": {"transform": "log"}}, {"rotation": "oblimin"}],
)
def test_all_the_components_give_the_table_back(options):
    table = TABLE.dropna().reset_index(drop=True)
    fitted = pc.WorkbenchPCA(None, **options).fit(table)
    pd.testing.assert_frame_equal(fitted.inverse_transform(fitted.transform(table)), table)


def test_in_a_search_with_weights():
    y, weights = TABLE.x0 > 90, np.arange(60) % 3
    pipeline = make_pipeline(pc.WorkbenchPCA(), LogisticRegression())
    grid = {"workbenchpca__n_components": [1, 6], "workbenchpca__scaling": ["standard", "none"]}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise")
    assert search.fit(TABLE, y, workbenchpca__sample_weight=weights).best_score_ > 0.8
    repeated = TABLE.loc[TABLE.index.repeat(weights)]
    weighted = pc.WorkbenchPCA().fit(TABLE, sample_weight=weights)
    assert_allclose(weighted.transform(TABLE), pc.WorkbenchPCA().fit(repeated).transform(TABLE))


def test_a_step_that_mixes_rows_is_refused():
    with pytest.raises(pc.DataError, match="differences"):
        pc.WorkbenchPCA(steps={"differences": "difference"}).fit(TABLE)


@pytest.mark.parametrize("dtype", [object, str])
@pytest.mark.parametrize("column", ["alcohol", "proline"])
def test_a_word_for_missing_is_a_gap(dtype, column):
    clean = load_wine(as_frame=True).data
    typed = clean.astype({column: dtype})
    clean.loc[5, column], typed.loc[5, column] = np.nan, "n/a"
    fitted = pc.WorkbenchPCA().fit(typed)
    assert_allclose(fitted.transform(typed), pc.WorkbenchPCA().fit_transform(clean), atol=1e-10)
    typed.loc[5, column] = "lost"
    for step in (pc.WorkbenchPCA().fit, fitted.transform):
        with pytest.raises(pc.DataError, match=f"{column}.*row 6.*lost"):
            step(typed)
    assert len(pc.WorkbenchPCA(categorical=[column]).fit(typed).prepared_features_) > 100


def test_a_few_codes_written_as_text_stay_categories():
    table = load_wine(as_frame=True).frame.astype({"target": str})
    assert len(pc.WorkbenchPCA().fit(table).prepared_features_) == 16


def test_a_sparse_matrix_is_fitted_with_its_zeros():
    matrix = sparse.random_array((30, 5), density=0.5, rng=0)
    expected = np.linalg.eigvalsh(np.corrcoef(matrix.toarray().T))[::-1]
    assert_allclose(pc.fit(matrix).eigenvalues, expected * 30 / 29)
    assert_allclose(pc.WorkbenchPCA(5).fit(matrix).explained_variance_ratio_, expected / 5)
    with pytest.raises(pc.DataError, match="sparse matrix"):
        pc.fit(sparse.coo_array((10**6, 10**6)))

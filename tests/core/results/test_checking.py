import pytest
from sklearn.decomposition import PCA

from pca_core.results.preparation.computation import compare_with_sklearn
from tests.helpers import wine


@pytest.mark.parametrize("convention", ["sklearn", "factominer"])
def test_scikit_learn_agrees_on_wine(convention):
    assert compare_with_sklearn(wine(convention=convention), 3).agrees


@pytest.mark.parametrize("result", ["explained_variance_", "components_"])
def test_the_check_sees_a_difference_of_one_in_ten_thousand(result, monkeypatch):
    true_fit = PCA.fit

    def fit_slightly_off(pca, matrix):
        setattr(true_fit(pca, matrix), result, getattr(pca, result) * 1.0001)
        return pca

    monkeypatch.setattr(PCA, "fit", fit_slightly_off)
    assert not compare_with_sklearn(wine(), 3).agrees

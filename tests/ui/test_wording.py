import re

import pytest

from pca_ui.report import build_report
from tests.ui.driver import App


@pytest.fixture
def app():
    return App()


def said(page):
    kinds = (page.markdown, page.caption, page.success, page.info, page.warning)
    return " ".join(element.value for kind in kinds for element in kind)


def test_cross_validation_shows_wherever_parallel_analysis_does(app):
    app.tab.tabs["variance"] = "Rules"
    page = app.go("variance")
    assert "parallel analysis and cross-validation agree" in said(page)
    assert {m.label: m.value for m in page.metric}["Cross-validation"] == "3"
    report = build_report(app.study).decode()
    assert "Cross-validation (10 folds" in report
    assert "3 suggested: 57.9%" in report


def test_method_tells_of_the_logarithm_and_of_rescaling(app):
    assert "multiplied" not in said(app.go("method"))
    app.change(lambda study: study.with_choices(convention="factominer", transform="log"))
    words = said(app.go("method"))
    assert "multiplied by 177 / 178" in words
    assert "Values were transformed to" in words


@pytest.mark.parametrize(
    ("tab", "components"),
    [
        ("Heat map", ["PC1"]),
        ("Ranked", ["PC5"]),
        ("Stability", ["PC2"]),
        ("Correlation circle", ["PC3", "PC2"]),
    ],
)
def test_the_sentence_above_variables_is_about_the_chart(app, tab, components):
    app.change(lambda study: study.with_view(ranked_component=4, x=2))
    app.tab.tabs["features"] = tab
    assert re.findall(r"PC\d", app.go("features").main.markdown[1].value) == components


@pytest.mark.parametrize(
    ("page", "tab"),
    [
        ("method", "Check against scikit-learn"),
        ("method", "4 · Projection matrix"),
        ("projection", "Other columns"),
        ("variance", "Cross-validation"),
    ],
)
def test_one_is_singular(app, page, tab):
    app.change(lambda study: study.with_features(["alcohol"]))
    app.tab.tabs[page] = tab
    assert not re.search(r"\b1 (component|eigenvector|feature|test)s", said(app.go(page)))

import numpy as np
import pytest

from benchmarks.calibration.designs import Design
from tests.ui.driver import App


def app_with(**choices):
    rng = np.random.default_rng(0)
    table = Design("five-level items", 80, 4).draw(rng, (0.8, 0.7))
    app = App()
    app.tab.upload("data.csv", table.assign(w=rng.lognormal(size=80)).to_csv(index=False).encode())
    app.change(lambda study: study.with_choices(features=list(table), **choices))
    return app


def words(app, name, **tabs):
    app.tab.tabs.update(tabs)
    page = app.go(name)
    assert not page.exception
    parts = (*page.markdown, *page.caption, *page.info, *page.success, *page.latex)
    return " ".join(part.value for part in parts).replace("\\", "")


def test_the_pages_say_where_weights_count():
    app = app_with(weights="w")
    assert "That is rounding" in (check := words(app, "method"))
    assert "takes no weights" in check
    assert "X^top V X" in words(app, "method", method="2 · Covariance")
    assert "whatever its weight" in words(app, "outliers")
    assert "ignore the row weights" in words(app, "projection")


@pytest.mark.parametrize(
    ("correlation", "whose", "checked"),
    [("spearman", "features' ranks", True), ("polychoric", "latent variables", False)],
)
def test_the_pages_say_what_is_correlated(correlation, whose, checked):
    app = app_with(correlation=correlation)
    assert whose in words(app, "features")
    assert ("scikit-learn checks them" in words(app, "method")) == checked
    assert "Each entry of" in words(app, "method", method="2 · Covariance") or checked

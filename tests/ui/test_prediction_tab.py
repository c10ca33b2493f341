from pca_ui.report import build_report
from pca_ui.state import further
from tests.ui.driver import App


def test_wine_is_predicted_kept_and_reported():
    app = App()
    app.change(lambda study: study.keeping(7))
    app.tab.tabs["variance"] = "Prediction"
    app.go("variance").button(key="adopt_prediction").click().run()
    assert "The first 2 components predict `class`" in app.text()
    assert app.study.kept == 2
    assert not further.exported(app.study)
    app.test.checkbox(key="report_prediction").check().run()
    assert "fitted again in each fold" in build_report(app.study).decode()
    app.test.selectbox(key="prediction_column").select("proline").run()
    assert r"give the answer away\: `proline`" in app.text()
    assert "adopt_prediction" not in [button.key for button in app.test.button]

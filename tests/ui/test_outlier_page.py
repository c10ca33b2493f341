"""The outliers on their page, and in the exports."""

import pandas as pd

import pca_core as pc
from pca_ui.report import write_report
from tests.core.results.test_robust_check import published
from tests.ui.driver import App


def test_one_click_fits_without_the_outliers_and_keeps_them_as_supplementary_rows():
    app = App()
    app.tab.upload("hbk.csv", published("hbk").to_csv(index=False).encode())
    page = app.go("outliers")
    assert any("14 rows, led by" in part.value for part in page.markdown)
    page.button(key="set_aside_0").click().run()
    assert app.study.recipe.supplementary_rows == tuple(range(14))
    assert (app.study.analysis.n_rows, len(app.study.analysis.supplementary)) == (61, 14)
    assert any("No row stands apart" in part.value for part in app.go("outliers").markdown)


def test_the_tables_and_the_report_have_them(tmp_path):
    analysis = pc.fit(published("hbk"))
    pc.write_results(analysis, tmp_path, 2, also=["outliers"])
    assert pd.read_csv(tmp_path / "outliers.csv")["outlier"].tolist() == [1] * 14 + [0] * 61
    for also in ([], ["outliers"]):
        write_report(analysis, tmp_path / "report.html", 2, also=also)
        report = (tmp_path / "report.html").read_text("utf-8").partition("<h2>Appendix")[0]
        assert report.count("The outliers, worst first") == report.count("It found 14 outl") == 1

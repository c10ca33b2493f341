import pca_core as pc
from pca_ui.panels.questionnaire.item_panel import is_offered
from pca_ui.report import write_report
from tests.core.results.test_questionnaire import ANSWERS, OBLIMIN
from tests.helpers import HOSTILE, hostile_table
from tests.ui.driver import App


def test_wine_has_the_tab_only_once_it_is_rotated():
    study = App().study
    assert not is_offered(study)
    assert is_offered(study.with_choices(rotation=OBLIMIN))


def test_the_tab_leads_with_adequacy_and_has_every_table():
    app = App()
    app.tab.upload("answers.csv", ANSWERS.to_csv(index=False).encode())
    app.tab.tabs.update(features="Questionnaire")
    page = app.go("features")
    assert "Sampling adequacy is" in app.text()
    assert any("choose a rotation" in caption.value for caption in page.caption)
    page.number_input(key="questionnaire_cutoff").set_value(0.5).run()
    assert "below .50" in "".join(part.proto.body for part in page.get("html"))
    page.selectbox(key="questionnaire_more").set_value("alpha").run()
    assert "standardised alpha" in page.dataframe[0].value


def test_the_report_has_the_loading_table(tmp_path):
    write_report(pc.fit(hostile_table()), tmp_path / "report.html", also=["questionnaire"])
    section = (tmp_path / "report.html").read_text().split("<h2>Questionnaire</h2>")[1]
    assert "<b>Table 4</b>" in section
    assert section.count("PCA is not factor analysis") == 1
    assert HOSTILE[1] not in section

import pytest

from pca_ui.panels.comparison.alternatives_panel import QUESTION
from tests.helpers import B
from tests.ui.driver import App
from tests.ui.test_pages import TABLES

TABS = ("Projections", "Screes", "Components", "Rows that moved")


@pytest.fixture
def app():
    return App()


def ask(page):
    return next(button for button in page.button if button.label == QUESTION).click().run()


def every_tab(app):
    for label in TABS:
        app.tab.tabs["compare"] = label
        page = app.go("compare")
        assert len(next(tab for tab in page.tabs if tab.label == label).children), label
        assert not page.error, label
    return page


def test_an_alternative_opens_beside_its_original(app):
    app.tab.load_demo("wine")
    wine = app.tab.entry.id
    app.tab.load_demo("iris")
    app.tab.switch(wine)
    page = ask(app.go("compare"))
    assert "depends on the scaling" in app.text()
    page.button(key="open_alternative_0").click().run()
    assert "different\\: they agree 37% on where 178 shared rows lie" in app.text()
    assert page.table[0].value.to_numpy().tolist() == [["Scaling", "Centre only", "Standardise"]]


def test_a_lone_study_can_be_duplicated(app):
    app.go("compare").button(key="duplicate_to_compare").click().run()
    assert "agree 100%" in app.text()


def test_a_change_to_the_other_study_is_seen(app):
    first = app.tab.entry.id
    app.change(lambda study: study.keeping(3))
    app.tab.duplicate()
    second = app.tab.entry.id
    for scaling, said in (("standard", "agree 100%"), ("none", "agree 37%")):
        app.tab.switch(first)
        app.change(lambda study, scaling=scaling: study.with_choices(scaling=scaling))
        app.tab.switch(second)
        app.go("compare")
        assert said in app.text()


def test_the_other_studys_doubt_and_a_missing_result_are_said(app):
    app.tab.upload("codes.csv", TABLES["in doubt"].to_csv(index=False).encode())
    app.tab.upload("clean.csv", B.to_csv(index=False).encode())
    assert "`codes.csv` is in doubt" in app.go("compare").warning[0].value
    app.change(lambda study: study.with_choices(features=()))
    page = app.go("compare")
    assert "`clean.csv` has no result yet" in page.info[0].value
    assert len(page.get("plotly_chart")) == 1


@pytest.mark.parametrize("name", ["hostile", "matrix", "one feature", "two rows", "categories"])
def test_awkward_tables_beside_another_and_beside_their_alternative(app, name):
    app.tab.load_demo("iris")
    app.tab.upload("table.csv", TABLES[name].to_csv(index=False).encode())
    page = ask(every_tab(app) if name in ("matrix", "one feature") else app.go("compare"))
    assert "too little in common" in app.text()
    assert f"**{QUESTION}**" in app.text()
    assert not page.exception
    if name != "two rows":
        page.button(key="open_alternative_0").click().run()
        app.tab.switch(page.session_state["study"])
        every_tab(app)
        assert "they agree" in app.text()

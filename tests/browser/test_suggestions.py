import json

from playwright.sync_api import expect

import pca_core as pc
from tests.helpers import FIXTURES

FOLDER = FIXTURES / "tables"


def test_every_invented_table_comes_right_by_its_buttons(visitor):
    visitor.open()
    buttons = visitor.page.locator("[class*=st-key-accept_correction] button").locator(
        "visible=true"
    )
    for name, expected in json.loads((FOLDER / "expected.json").read_text()).items():
        visitor.upload(FOLDER / name)
        # Some have the sample names of the one before.
        if visitor.main.get_by_text("Open it as its own study").count():
            visitor.click("Open it as its own study")
        assert not (expected["certain"] and buttons.count()), name
        while buttons.count():
            buttons.first.click()
            visitor.settle()
        rows = f"{expected['rows']} rows ×" if expected["rows"] else ""
        features = f"{expected['features']} features" if expected["features"] else ""
        expect(visitor.sidebar).to_contain_text(f"{rows} {features}")
        if not expected["shares"]:
            continue
        share = visitor.chart("first_look").locator(".xtitle").text_content()
        # The entry's shares are of a mean fill, which the app does not choose.
        a = pc.analyse(FOLDER / name, accept=True).analysis
        wanted = 100 * a.explained_ratio.iloc[0] if a.filled_share else expected["shares"][0]
        assert abs(float(share.removeprefix("PC1 (").partition("%")[0]) - wanted) < 0.051, name


def test_an_open_correction_marks_pages_charts_and_files_until_it_is_dismissed(visitor):
    visitor.open().upload(FOLDER / "acuerdo.csv").go("Projection").sees("is in doubt")
    assert "In doubt" in visitor.save_figure("projection", "svg").read_text()
    with visitor.page.expect_download() as started:
        visitor.click("Scores of 2 components")
    assert started.value.suggested_filename == "scores_IN_DOUBT.csv"
    visitor.go("Data").click("No, keep it as it is").open("projection")
    expect(visitor.main).not_to_contain_text("doubt")


def test_a_correction_is_taken_back_and_a_column_moved_on_data(visitor):
    visitor.open().sees("13 columns are analysed, coloured by class.").click("Move columns")
    listed = visitor.page.locator(".st-key-column_places")
    listed.get_by_text("Set aside").nth(1).click()
    visitor.settle().sees("12 columns are analysed").sees("Set aside: alcohol (not chosen)")
    listed.get_by_text("Analysed").nth(1).click()
    visitor.settle().sees("13 columns are analysed").page.keyboard.press("Escape")
    visitor.upload(FOLDER / "long_table.csv").sees("has 7 rows").click("Take it back")
    visitor.sees("has 28 rows").open().sees("has 28 rows")
    expect(visitor.main).not_to_contain_text("long table")

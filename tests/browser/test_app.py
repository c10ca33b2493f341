import re
import shutil
from pathlib import Path

import pandas as pd
from numpy.testing import assert_allclose
from PIL import Image
from playwright.sync_api import expect

import pca_core as pc
from pca_ui.panels.navigation import PAGES
from tests.browser.driver import Visitor, running_server
from tests.helpers import HOSTILE, correlated, hostile_table, mixed

TRIAL = ("trial.csv", mixed().to_csv(index=False, sep=";"))


def test_a_deep_link_can_be_the_first_request(browser):
    with running_server() as (address, _):
        visitor = Visitor(browser, address).open("projection").sees("PC1 (36.2%)")
        expect(visitor.sidebar).to_contain_text("178 rows × 13 features")
        visitor.context.close()


def test_upload_change_the_count_and_see_the_projection(visitor):
    expected = pc.fit(mixed())
    visitor.open().upload(TRIAL).go("Variance").type("Components kept", 4).go("Projection")
    visitor.sees(f"PC1 ({expected.explained_ratio['PC1']:.1%})")
    expect(visitor.chart("projection").locator(".scatterlayer .point")).to_have_count(60)
    assert_allclose(
        pd.read_csv(visitor.download("scores.csv")).filter(like="PC"), expected.scores(4)
    )


def test_a_refresh_loses_nothing_and_visitors_are_apart(visitor, browser, address):
    visitor.open().upload(TRIAL).go("Projection").choose("Colour by", "site").tab("Pairs")
    stranger = Visitor(browser, address).open(visitor.page.url.removeprefix(f"{address}/"))
    expect(stranger.study).to_have_value("Wine")
    stranger.context.close()

    visitor.page.reload()
    visitor.settle()
    expect(visitor.study).to_have_value("trial.csv")
    expect(visitor.chart("pairs")).to_contain_text("west end")
    visitor.sidebar.get_by_text("Clear my work").click()
    visitor.page.get_by_role("button", name="Clear it now").click()
    visitor.settle().open("projection").sees("178 rows")


def test_undo_is_in_view_on_a_small_laptop(visitor):
    visitor.page.set_viewport_size({"width": 1366, "height": 650})
    visitor.open().go("Prepare").click("Pareto")
    expect(visitor.sidebar.get_by_text("Undo: scaling").first).to_be_in_viewport(ratio=1)


def test_a_lasso_takes_rows_that_are_not_drawn(visitor):
    frame = correlated(70_000, 3).round(3)
    scores = pc.fit(frame).scores(2)
    visitor.open().upload(("large.csv", frame.to_csv(index=False))).go("Projection")
    visitor.sees("Showing 50,000 of 70,000").lasso("projection", -1, 1, -1, 1)
    count = int(visitor.main.get_by_text("rows selected").inner_text().split()[0].replace(",", ""))
    assert_allclose(count, (scores.abs() < 1).all(axis=1).sum(), rtol=0.04)
    visitor.click("Exclude and refit").sees(f"{70_000 - count:,} rows ×")
    visitor.in_sidebar("Undo: excluded rows").sees("70,000 rows ×")


def test_users_text_is_literal_on_every_page_and_in_the_report(visitor, tmp_path):
    def check():
        assert not visitor.page.locator("img[src=x], a[href=b]").count()
        assert not visitor.page.locator("strong", has_text="bold").count()

    visitor.open().upload(("**bold**.csv", hostile_table().to_csv(index=False)))
    for page in (
        "Data",
        "Prepare",
        "Variance",
        "Projection",
        "Features",
        "Outliers",
        "Export",
        "Method",
    ):
        visitor.go(page)
        check()
    for name in HOSTILE[:4]:
        expect(visitor.go("Features").chart("variables")).to_contain_text(name)
    visitor.go("Projection").click("Biplot arrows")
    for name in HOSTILE:
        expect(visitor.chart("projection").locator(".legend")).to_contain_text(name)
    visitor.page.mouse.move(
        *visitor.on_screen("projection", *pc.fit(hostile_table()).scores(2).loc[2])
    )
    expect(visitor.chart("projection").locator(".hovertext")).to_contain_text(f"{HOSTILE[2]} 2")

    report = visitor.go("Export").tab("Report and methods").download("report.html")
    (tmp_path / "report.html").write_bytes(report.read_bytes())
    visitor.context.set_offline(True)
    visitor.page.goto((tmp_path / "report.html").as_uri())
    expect(visitor.page.locator(".js-plotly-plot")).to_have_count(5)
    expect(visitor.page.locator(".legend").first).to_contain_text(HOSTILE[1])
    check()


def test_a_figure_is_styled_kept_and_saved(visitor):
    visitor.open("projection").make_figure("projection").type("Title", "Three cultivars")
    visitor.type("Width (mm)", 127).open("projection")
    svg = visitor.save_figure("projection", "svg").read_text()
    assert 'width="360pt"' in svg
    assert ">Three cultivars<" in svg
    assert Image.open(visitor.save_figure("projection", "png")).width == 3000


def test_what_is_typed_just_before_save_is_in_the_file(visitor):
    dialog = visitor.open("projection").make_figure("projection").page.get_by_role("dialog")
    dialog.get_by_text("SVG", exact=True).click()
    visitor.settle().type("Title", "Typed last", enter=False)
    assert ">Typed last<" in visitor.download("figure").read_text()
    visitor.type("Width (mm)", 127, enter=False)
    assert 'width="360pt"' in visitor.download("figure").read_text()


def test_neither_a_page_nor_the_report_asks_another_host_for_anything(visitor, address, tmp_path):
    asked = []
    visitor.context.on("request", lambda request: asked.append(request.url))
    visitor.open()
    for name in PAGES:
        visitor.go(name.title())
    asked += visitor.page.locator("link[rel*=icon]").evaluate_all("all => all.map(x => x.href)")
    report = visitor.go("Export").tab("Report and methods").download("report.html")
    visitor.page.goto(Path(shutil.copy(report, tmp_path / "report.html")).as_uri())
    tools = visitor.page.locator(".modebar-btn")
    expect(tools.first).to_be_attached()
    assert not re.search(
        "share|cloud", str(tools.evaluate_all("x => x.map(y => y.dataset.title)")), re.I
    )
    assert [url for url in asked if not url.startswith((address, "data:", "blob:", "file:"))] == []

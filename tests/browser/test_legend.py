import numpy as np
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from tests.helpers import correlated

BIRDS = correlated(60, 3).assign(
    species=np.repeat(["Adelie", "Chinstrap", "Gentoo"], [30, 20, 10]), sex=["female", "male"] * 30
)


def on_birds(visitor):
    visitor.open().upload(("birds.csv", BIRDS.to_csv(index=False))).go("Projection")
    return visitor.choose("Colour by", "species")


def entry(visitor, name):
    entries = visitor.chart("projection").locator(".legend .traces")
    return entries.filter(has=visitor.page.get_by_text(name, exact=True))


def click(visitor, name, times=1):
    entry(visitor, name).locator(".legendtoggle").click(click_count=times)
    return visitor


def points(visitor):
    return visitor.chart("projection").locator(".scatterlayer .point")


def ranges(visitor):
    return visitor.chart("projection").evaluate(
        "plot => [...plot._fullLayout.xaxis.range, ...plot._fullLayout.yaxis.range]"
    )


def lasso(visitor, start=0.005, end=0.995):
    """Between these shares of the plot's width."""
    left, right, bottom, top = ranges(visitor.settle())
    across = (left + share * (right - left) for share in (start, end))
    return visitor.lasso("projection", *across, bottom * 0.98, top * 0.98)


def bright(visitor):
    return points(visitor).evaluate_all("all => all.filter(x => x.style.opacity > 0.5).length")


def test_hidden_groups_stay_hidden_and_out_of_the_lasso(visitor):
    click(on_birds(visitor), "Adelie").sees("Hidden: Adelie of species (30 fitted rows)")
    visitor.settle().click("Reverse PC1").open("projection")
    expect(points(visitor)).to_have_count(30)
    expect(visitor.tab("Pairs").chart("pairs").locator(".scatterlayer .point")).to_have_count(90)
    lasso(visitor.tab("2D")).sees("30 rows selected")
    click(visitor, "Gentoo", times=2).sees("10 rows selected")
    visitor.click("Exclude and refit").sees("50 rows ×").choose("Colour by", "sex")
    expect(points(visitor)).to_have_count(50)
    visitor.choose("Colour by", "species").sees("of species (50 fitted rows)")
    expect(points(visitor.click("Show the hidden groups"))).to_have_count(50)


def test_the_selection_stays_marked_and_the_zoom_stays(visitor):
    lasso(on_birds(visitor), end=0.5)
    count = bright(visitor.sees("rows selected"))
    assert 0 < count < 60
    visitor.sees(f"{count} rows selected").choose("Colour by", "sex").open("projection")
    assert bright(visitor.sees(f"{count} rows selected")) == count

    visitor.page.keyboard.down("Shift")
    lasso(visitor, start=0.45).sees("60 rows selected")
    visitor.page.keyboard.up("Shift")

    whole = ranges(visitor)
    visitor.chart("projection").locator("[data-title='Zoom in']").click()
    zoomed = ranges(visitor)
    assert zoomed[1] < whole[1]
    assert_allclose(ranges(visitor.click("Row labels")), zoomed, rtol=0.03)

    visitor.page.mouse.dblclick(*visitor.on_screen("projection", 0, 0), delay=30)
    visitor.sees("Drag around some rows")


def test_the_legend_works_by_keyboard(visitor):
    gentoo = on_birds(visitor).chart("projection").get_by_role("button", name="Gentoo")
    gentoo.press("Enter")
    expect(points(visitor)).to_have_count(50)
    expect(gentoo).to_have_attribute("aria-pressed", "false")
    expect(gentoo).to_be_focused()
    visitor.settle().page.keyboard.press("Shift+Tab")
    visitor.page.keyboard.press("Shift+Enter")
    expect(points(visitor)).to_have_count(20)


def test_a_figure_starts_from_the_zoom_and_keeps_only_typed_limits(visitor):
    def limit(name):
        return visitor.page.get_by_role("spinbutton", name=name)

    def close():
        visitor.page.get_by_role("dialog").get_by_role("button", name="Close").click()

    tool = visitor.open("projection").chart("projection").locator
    tool("[data-title='Zoom in']").click()
    zoomed = ranges(visitor)
    visitor.make_figure("projection")
    shown = [float(limit(x).input_value()) for x in ("X from", "X to", "Y from", "Y to")]
    assert_allclose(shown, zoomed, atol=0.01)
    expect(visitor.page.get_by_role("dialog")).to_contain_text("The axis limits leave out")
    close()
    tool("[data-title='Reset axes']").click()
    visitor.make_figure("projection")
    expect(limit("X to")).to_have_value("")
    close()
    tool("[data-title='Zoom in']").click()
    visitor.make_figure("projection").type("X to", 1).open("projection").make_figure("projection")
    expect(limit("X to")).to_have_value("1")
    assert_allclose(float(limit("X from").input_value()), zoomed[0], atol=0.01)


def test_shapes_have_a_legend_of_their_own(visitor):
    on_birds(visitor).choose("Shape by", "sex")
    expect(entry(visitor, "Adelie").locator(".legendlines path")).to_have_count(1)
    expect(entry(visitor, "Adelie").locator(".legendpoints path")).to_have_count(0)
    expect(points(click(visitor, "male"))).to_have_count(30)
    lasso(visitor).sees("30 rows selected").click("Make supplementary").sees("30 rows ×")
    expect(points(visitor.click("Show the hidden groups"))).to_have_count(60)

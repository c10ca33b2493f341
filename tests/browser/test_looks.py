"""What only a browser shows: labels, themes, a phone, and the first screen."""

import re
from itertools import combinations

import numpy as np
from numpy.testing import assert_allclose
from playwright.sync_api import expect

import pca_core as pc
from tests.browser.driver import CHROMIUM, CHROMIUM_FLAGS, Visitor
from tests.helpers import correlated

_BOXES = """plot => [...plot.querySelectorAll('.annotation')]
    .filter(note => note.style.opacity !== '0' && note.textContent)
    .map(note => note.querySelector('text').getBoundingClientRect().toJSON())"""


def labels_apart(visitor, chart):
    """How many labels show. They lie inside the chart, and not on each other."""
    boxes, frame = (
        visitor.settle().chart(chart).evaluate(_BOXES),
        visitor.chart(chart).bounding_box(),
    )
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        assert min(across, min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])) < 1
    assert all(frame["x"] <= x["left"] < x["right"] <= frame["x"] + frame["width"] for x in boxes)
    return len(boxes)


def test_the_first_screen_explains_itself_and_leads_on(visitor):
    visitor.open().sees("principal component analysis").sees("Each dot is one wine")
    expect(visitor.chart("first_look")).to_contain_text("high flavanoids →")
    expect(visitor.main.get_by_text("Explore this picture")).to_be_in_viewport()
    expect(visitor.main.locator("code").first).to_have_css("font-family", re.compile("Source Sans"))
    word = visitor.page.evaluate(
        """() => [...CSS.highlights.get('term')].find(x => x.toString() === 'features')
            .getBoundingClientRect().toJSON()"""
    )
    visitor.page.mouse.move(word["x"] + 5, word["y"] + 5)
    expect(visitor.page.locator(".term")).to_contain_text("A column that goes into the analysis")
    visitor.page.keyboard.press("Escape")
    expect(visitor.page.locator(".term")).to_be_hidden()
    visitor.main.locator("[aria-describedby=term]").first.focus()
    expect(visitor.page.locator(".term")).to_contain_text("PCA: A way to sum up")
    visitor.click("Explore this picture").click("Reverse PC1")
    expect(visitor.chart("projection")).to_contain_text("low flavanoids →")
    visitor.sees("Dots to the right have high nonflavanoid_phenols")
    visitor.main.get_by_text("Next, Variance").click()
    visitor.sees("With 2 components")


def test_labels_keep_apart(visitor):
    visitor.open().click("Breast cancer").go("Features").tab("Correlation circle")
    assert labels_apart(visitor, "circle") == 20
    athletes = correlated(41, 5).assign(name=[f"Athlete {i}" for i in range(41)])
    visitor.go("Data").upload(("athletes.csv", athletes.to_csv(index=False)))
    assert labels_apart(visitor.go("Projection").click("Row labels"), "projection") == 41
    visitor.click("Which rows").type("The most extreme", 5)
    assert labels_apart(visitor, "projection") == 5


def test_the_heat_maps_numbers_follow_a_change_of_theme(visitor):
    number = visitor.open("features").chart("variables").locator(".heatmap-label text").first
    visitor.page.get_by_test_id("stMainMenu").click()
    visitor.page.get_by_role("menuitemradio", name="Dark").click()
    expect(number).to_have_css("fill", re.compile(r"rgb\(2\d\d, 2\d\d, 2\d\d\)"))


def test_on_a_phone_nothing_is_covered_and_a_swipe_scrolls(browser, address):
    visitor = Visitor(browser, address, 420, 800, has_touch=True, is_mobile=True)
    assert labels_apart(visitor.open("variance").type("Components kept", 13), "scree") == 1
    tools, legend = (
        visitor.chart("scree").locator(x).bounding_box() for x in (".modebar", ".legend")
    )
    assert tools["y"] + tools["height"] <= legend["y"] + 1
    assert labels_apart(visitor.open("projection").click("Biplot arrows"), "projection") == 8
    # The scores lie between -4 and 4.4.
    left, right = visitor.chart("projection").evaluate("plot => plot._fullLayout.xaxis.range")
    assert right - left < 14
    visitor.main.evaluate("main => main.scrollTo(0, 0)")
    x, y = visitor.on_screen("projection", 0, 0)
    touch = visitor.context.new_cdp_session(visitor.page)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 10]):
        finger = {"x": x, "y": y - 15 * step}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    visitor.settle()
    assert visitor.main.evaluate("main => main.scrollTop") > 100
    visitor.context.close()


_COLOURS_AT = """async (plot, places) => {
    const image = new Image(), {xaxis, yaxis} = plot._fullLayout;
    image.src = plot.querySelector('.painted').getAttribute('href');
    await image.decode();
    const pen = new OffscreenCanvas(image.width, image.height).getContext('2d');
    pen.drawImage(image, 0, 0);
    return places.map(([x, y]) => [...pen.getImageData(xaxis.l2p(x), yaxis.l2p(y), 1, 1).data]);
}"""


def test_a_large_cloud_is_painted_in_place_with_no_webgl(browser, address):
    frame = correlated(6_000, 3)
    scores = pc.fit(frame).scores(2)
    frame["side"] = np.where(scores.PC1 > 0, "b", "a")
    flags = [*CHROMIUM_FLAGS, "--disable-3d-apis"]
    plain = browser.browser_type.launch(executable_path=CHROMIUM, args=flags)
    visitor = Visitor(plain, address).open().upload(("large.csv", frame.to_csv(index=False)))
    chart = visitor.go("Projection").chart("projection")
    ends = scores.to_numpy()[[scores.PC1.argmin(), scores.PC1.argmax()]].tolist()
    left, right, beyond = chart.evaluate(_COLOURS_AT, [*ends, [ends[0][0] - 0.1, 0]])
    assert_allclose([left[:3], right[:3]], [(31, 127, 194), (230, 159, 0)], atol=4)
    assert beyond[3] == 0
    visitor.page.mouse.move(*visitor.on_screen("projection", *ends[1]))
    expect(chart.locator(".hoverlayer")).to_contain_text(f"row {scores.PC1.argmax() + 1}")
    plain.close()


def test_the_points_of_several_panels_count_together_and_lie_over_their_line(visitor):
    visitor.open().upload(("long.csv", correlated(2_000, 4).to_csv(index=False)))
    panels = visitor.go("Rows").tab("In order").main
    expect(panels.locator(".trace:has(.js-line) + .painted")).to_have_count(4)


def test_the_paste_box_closes_once_it_is_read(visitor):
    visitor.open().click("Paste cells")
    box = visitor.page.get_by_label("Cells copied from a spreadsheet")
    box.fill(correlated(20, 3).to_csv(index=False, sep="\t"))
    visitor.page.get_by_role("button", name="Read these cells").click()
    visitor.sees("Pasted cells has 20 rows")
    expect(box).to_be_hidden()


def test_the_former_address_of_features_leads_there(visitor):
    visitor.open("variables")
    expect(visitor.page.get_by_role("heading", level=1)).to_have_text("Features")

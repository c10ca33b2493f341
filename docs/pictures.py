"""Retake the manual's pictures from the demos. Run `python -m docs.pictures` in the checkout."""

from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import pca_core as pc
from tests.browser.driver import CHROMIUM, CHROMIUM_FLAGS, Visitor, running_server

IMAGES = Path(__file__).parent / "images"


def take(visitor: Visitor, name: str) -> None:
    visitor.main.evaluate("main => main.scrollTo(0, 0)")
    visitor.page.mouse.move(0, 0)
    visitor.page.evaluate("document.activeElement.blur()")
    screen = Image.open(BytesIO(visitor.settle().page.screenshot())).convert("RGB")
    # A palette keeps the file small, and k-means keeps its colours true.
    small = screen.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1)
    small.save(IMAGES / f"{name}.png", optimize=True)


def prepared_demo(visitor: Visitor, title: str, kind: str) -> Visitor:
    visitor.go("Data").click("More demos").page.get_by_text(title, exact=True).click()
    return visitor.settle().click(f"Prepare them as {kind}")


def wine(visitor: Visitor) -> None:
    take(visitor, "data")
    take(visitor.go("Projection").click("Biplot arrows"), "projection")
    take(visitor.go("Variance"), "variance")
    take(visitor.click("Keep 3").go("Features"), "features")
    take(visitor.go("Groups").tab("Which features?"), "groups")
    take(visitor.go("Outliers"), "outliers")
    take(visitor.go("Export").tab("Figure"), "figure")
    visitor.go("Compare").click("Duplicate this study").go("Prepare").click("Centre only")
    take(visitor.go("Compare"), "compare")


def untidy_file(visitor: Visitor) -> None:
    iris = pc.load_demo("iris").frame.astype(object)
    iris.iloc[[4, 60, 110], 0] = -999
    iris.iloc[7, -1] = "setsoa"
    take(visitor.go("Data").upload(("iris.csv", iris.to_csv(index=False))), "upload")


def fields(visitor: Visitor) -> None:
    take(prepared_demo(visitor, "Simulated gene counts", "counts").go("Prepare"), "prepare")
    prepared_demo(visitor, "Simulated questionnaire", "a questionnaire")
    visitor.go("Variance").click("Keep 3").go("Features").click("Oblimin")
    take(visitor.tab("Questionnaire"), "questionnaire")


if __name__ == "__main__":
    with running_server() as (address, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)
        visitor = Visitor(browser, address, width=1280, height=860).open()
        for scene in (wine, untidy_file, fields):
            scene(visitor)

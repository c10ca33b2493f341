"""The app in Chromium, from an action to the redrawn chart."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import pandas as pd
from playwright.sync_api import Browser, sync_playwright

from benchmarks.measuring import at_most, heading, row, seconds
from benchmarks.tables import bank
from pca_core.results.sheet import to_csv
from tests.browser.driver import CHROMIUM, CHROMIUM_FLAGS, Visitor, running_server

_COLOURS = ("marital", "education", "housing", "contact", "poutcome")
_LIMITS = {
    "Move the slider": 2,
    "Change the colour": 2,
    "Return to Projection": 2,
    "Change the scaling": 3,
}
_DRAWN = "key => document.querySelector(`.st-key-${key} .js-plotly-plot`)?._fullData"
# Resolves one frame after the chart has new data, any bitmap is painted, and the script has ended.
_REDRAWN = f"""key => new Promise(done => {{
    const look = () => {{
        const now = ({_DRAWN})(key);
        const idle = document.querySelector('[data-testid=stApp]').dataset.testScriptState;
        const unpainted = now?.some(trace => trace.marker?.maxdisplayed)
            && !document.querySelector(`.st-key-${{key}} .painted`);
        if (now?.length && now !== window.drawn && !unpainted && idle === 'notRunning')
            requestAnimationFrame(() => setTimeout(done));
        else setTimeout(look, 5);
    }};
    look();
}})"""


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)


def upload(visitor: Visitor, frame: pd.DataFrame) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "table.csv")).write_bytes(to_csv(frame))
        return seconds(partial(visitor.upload, path))


def redraw_seconds(visitor: Visitor, chart: str, action: Callable[[], object]) -> float:
    visitor.settle()
    visitor.page.evaluate(f"key => {{ window.drawn = ({_DRAWN})(key) }}", chart)
    start = time.perf_counter()
    action()
    visitor.page.evaluate(_REDRAWN, chart)
    return time.perf_counter() - start


def _colour_seconds(visitor: Visitor, column: str) -> float:
    visitor.main.get_by_role("combobox", name="Colour by").click()
    visitor.main.get_by_role("combobox", name="Colour by").fill(column)
    option = visitor.page.get_by_role("option", name=column, exact=True)
    return redraw_seconds(visitor, "projection", option.click)


def _actions(visitor: Visitor) -> list[float]:
    """Every colour and scaling is new, so that no remembered result is timed."""
    page = visitor.page

    def link(title: str) -> Any:
        return page.get_by_test_id("stSidebarNavLink").filter(has_text=title)

    slider = visitor.go("Variance").main.get_by_role("slider")
    moves = [
        redraw_seconds(visitor, "scree", partial(slider.press, "ArrowRight")) for _ in range(5)
    ]
    visitor.go("Projection")
    colours = [_colour_seconds(visitor, column) for column in _COLOURS]
    returns = [
        redraw_seconds(visitor.go("Variance"), "projection", link("Projection").click)
        for _ in range(5)
    ]
    visitor.go("Prepare")
    scalings = [
        redraw_seconds(visitor, "spread", visitor.main.get_by_text(name, exact=True).click)
        for name in ("Standardise", "Pareto", "Centre only", "Interquartile range", "Min-max")
    ]
    return [median(times) for times in (moves, colours, returns, scalings)]


def responsiveness() -> None:
    results = []
    with running_server() as (address, _), chromium() as browser:
        for times in (1, 25):
            visitor = Visitor(browser, address).open()
            upload(visitor, bank(times, with_duration=True))
            results.append(_actions(visitor.click("Use the Bank recipe")))
            visitor.context.close()
    heading("In Chromium", "Bank", "Bank × 25", "Times as long")
    for (name, limit), small, large in zip(_LIMITS.items(), *results, strict=True):
        row(name, f"{small:.2f} s", f"{large:.2f} s", at_most(large / small, limit))

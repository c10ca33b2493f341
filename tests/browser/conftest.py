import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import CHROMIUM, CHROMIUM_FLAGS, Visitor, running_server
from tests.helpers import needs


@pytest.fixture(scope="package")
def browser():
    needs(CHROMIUM, "Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="package")
def address(browser):
    with running_server() as (address, _):
        yield address


@pytest.fixture
def visitor(browser, address):
    visitor = Visitor(browser, address)
    yield visitor
    visitor.context.close()

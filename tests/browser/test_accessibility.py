"""axe-core on every page, in both themes."""

from importlib.resources import files

from playwright.sync_api import expect

from tests.browser.driver import ROOT

_AXE = (files("axe_playwright_python") / "axe.min.js").read_text("utf-8")
# The one fault that is let pass is Streamlit's: its menu of pages has a div between ul and li.
_FAULTS = """async runOnly => {
    const {violations} = await axe.run(
        {resultTypes: ['violations'], elementRef: true, ...(runOnly && {runOnly})});
    const isStreamlits = (id, element) =>
        ['list', 'listitem'].includes(id) && element.closest('[data-testid=stSidebarNavItems]');
    return violations.flatMap(({id, nodes}) => nodes
        .filter(x => ['serious', 'critical'].includes(x.impact) && !isStreamlits(id, x.element))
        .map(x => `${id}: ${x.html.slice(0, 200)} ${x.failureSummary}`));
}"""
# A change of theme changes nothing else.
_COLOUR_RULES = ["color-contrast", "link-in-text-block"]


def faults_in(visitor, scheme, rules=None):
    visitor.page.emulate_media(color_scheme=scheme)
    expect(visitor.page.get_by_test_id("stApp")).to_have_css("color-scheme", scheme)
    return [f"{visitor.page.url}, {scheme}, {x}" for x in visitor.page.evaluate(_FAULTS, rules)]


def test_axe_finds_no_serious_fault_on_any_page(visitor):
    page, faults, schemes = visitor.open().page, [], ["light", "dark"]
    page.evaluate(_AXE)
    # Or a colour would be measured halfway between the themes.
    page.add_style_tag(content="* { transition: none !important }")
    links = page.get_by_test_id("stSidebarNavLink").all()
    assert len(links) == len(list((ROOT / "pages").glob("*.py")))
    for link in links:
        link.click()
        visitor.settle()
        for chart in page.get_by_test_id("stPlotlyChart").all():
            assert chart.get_attribute("aria-label")
        faults += faults_in(visitor, schemes[0]) + faults_in(visitor, schemes[1], _COLOUR_RULES)
        # The next page starts in the theme that this one ended in.
        schemes.reverse()
    assert not faults, "\n".join(faults)

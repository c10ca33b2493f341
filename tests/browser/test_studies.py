from playwright.sync_api import expect

from tests.browser.driver import Visitor, free_port, running_server
from tests.helpers import mixed

TRIAL = ("trial.csv", mixed().to_csv(index=False))


def reload(tab):
    tab.page.reload()
    tab.page.get_by_role("heading", level=1).wait_for()
    return tab.settle()


def test_each_tab_stays_on_its_own_study_and_hears_of_the_others_changes(visitor):
    visitor.open().upload(TRIAL).go("Prepare")
    other = visitor.another_tab().open().click("Iris").go("Prepare")
    expect(reload(visitor).study).to_have_value("trial.csv")
    expect(reload(other).study).to_have_value("Iris")

    other.open(visitor.page.url.removeprefix(f"{visitor.address}/")).click("Pareto")
    visitor.click("Min-max").sees("changed in another tab. Scaling: from Standardise to Pareto")
    visitor.sees("not carried out").in_sidebar("Undo: scaling")
    other.in_sidebar("Undo: scaling").sees("Scaling: Standardise").sees("Redo: scaling")


def test_a_double_click_excludes_one_row(visitor):
    button = visitor.open("outliers").main.get_by_role("button", name="Exclude and refit")
    button.hover()
    for count in (1, 2):
        visitor.page.mouse.down(click_count=count)
        visitor.page.mouse.up(click_count=count)
        visitor.settle()
    visitor.sees("177 rows ×")


def test_work_survives_a_closed_browser_and_a_killed_server_until_it_is_cleared(browser, tmp_path):
    home, port = {"PCA_WORKBENCH_HOME": str(tmp_path)}, free_port()
    with running_server(env=home, port=port) as (address, process):
        visitor = Visitor(browser, address).open().upload(TRIAL).go("Prepare").click("Pareto")
        lasting = [cookie for cookie in visitor.context.cookies() if cookie["expires"] > 0]
        visitor.context.close()
        process.kill()
    with running_server(env=home, port=port) as (address, _):
        visitor = Visitor(browser, address)
        visitor.context.add_cookies(lasting)
        visitor.open().sees("60 rows ×").sees("Scaling: Pareto").sees("Undo: scaling")
        visitor.in_sidebar("Clear my work").page.get_by_role("button", name="Clear it now").click()
        visitor.sees("was cleared").sees("178 rows ×")
        visitor.context.close()
    assert list(tmp_path.iterdir()) == []


def test_with_saving_off_a_restart_is_not_passed_over(browser):
    port = free_port()
    with running_server(port=port) as (address, _):
        visitor = Visitor(browser, address).open().upload(TRIAL)
    with running_server(port=port):
        visitor.sees("has been restarted").sees("178 rows ×")
        visitor.context.close()


def test_a_new_copy_takes_the_choices_but_not_the_name_that_the_menu_last_showed(visitor):
    visitor.open().upload(TRIAL).go("Prepare").click("Pareto").in_sidebar("This study")
    visitor.page.keyboard.press("Escape")
    visitor.go("Data").upload(("later.csv", mixed(seed=1).to_csv(index=False)))
    visitor.click("Take its choices").sees("Scaling: Pareto")
    expect(visitor.study).to_have_value("later.csv")

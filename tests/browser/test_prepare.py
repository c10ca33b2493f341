from playwright.sync_api import expect


def test_a_remedy_is_one_click_away_and_the_projection_stays_in_view(visitor):
    visitor.open().click("Digits").go("Prepare").add_step("Transform").click("log(x)")
    remedy = visitor.page.get_by_role("dialog").get_by_role("button", name="Use log(1+x) instead")
    expect(remedy).to_be_in_viewport()
    remedy.click()
    visitor.settle().sees("Undo: transform")
    expect(remedy).to_have_count(0)
    visitor.main.get_by_text("What was done").scroll_into_view_if_needed()
    expect(visitor.chart("prepared_projection")).to_be_in_viewport(ratio=0.9)

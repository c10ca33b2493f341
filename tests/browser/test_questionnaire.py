from tests.core.results.test_questionnaire import ANSWERS
from tests.helpers import HOSTILE


def test_the_loading_table_pastes_as_a_table(visitor):
    answers = ANSWERS.rename(columns={"a1": HOSTILE[1]})
    visitor.open().upload(("answers.csv", answers.to_csv(index=False)))
    visitor.go("Features").tab("Questionnaire").click("Copy").sees("Copied")
    editor = visitor.context.new_page()
    editor.set_content("<div contenteditable>.</div><textarea></textarea>")
    for field in ("div", "textarea"):
        editor.locator(field).first.press("ControlOrMeta+v")
    assert editor.locator("table tr").count() == 1 + 7 + 3
    assert editor.locator("td").filter(has_text=HOSTILE[1]).count() == 1
    assert "Item\tPC1\tPC2\th²\n" in editor.locator("textarea").input_value()

import pytest

import pca_core as pc
from pca_ui.state.row_noun import Noun, row_noun
from pca_ui.state.view import View
from tests.ui.driver import App


@pytest.mark.parametrize(
    ("text", "two"),
    [
        ("patient", "2 patients"),
        ("biopsy", "2 biopsies"),
        ("day", "2 days"),
        ("batch", "2 batches"),
        ("field mouse", "2 field mice"),
        ("larva / larvae", "2 larvae"),
    ],
)
def test_plurals(text, two):
    assert Noun.of(text).counted(2) == two


@pytest.mark.parametrize("text", ["<b>", "*a*", "/mice", "a/b/c"])
def test_it_is_words_only(text):
    with pytest.raises(pc.DataError, match="such as patient"):
        View(row_noun=text)


def test_the_user_says_what_a_row_is():
    app = App()
    assert row_noun(app.study).counted(1) == "1 wine"
    app.go("data").text_input(key="row_noun").set_value(" patient ").run()
    assert "Each dot is one patient" in app.text()
    app.go("prepare")
    assert "178 patients and 13 features" in app.text()

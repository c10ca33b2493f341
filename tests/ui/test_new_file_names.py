"""An uploaded file's name reaches the columns that the fitted files' names made."""

from pca_core.reading.several.bundle import bundle
from pca_ui.state.sources import NewFile
from tests.helpers import correlated
from tests.ui.driver import App


def test_one_new_file_is_scored_in_the_batch_of_its_name():
    frame = correlated(30, 4)
    files = {f"{i}.csv": frame[i::2].to_csv(index=False).encode() for i in range(2)}
    app = App()
    app.tab.upload("plates.zip", bundle(files.items()))
    app.change(lambda study: study.with_choices(adjust={"remove": ["file"]}))
    app.tab.tabs["export"] = "New rows"
    app.change(lambda study: study.scoring(NewFile("1.csv", files["1.csv"])))
    assert not app.go("export").error
    app.change(lambda study: study.scoring(NewFile("2.csv", files["1.csv"])))
    assert "No fitted row has" in app.go("export").error[0].value

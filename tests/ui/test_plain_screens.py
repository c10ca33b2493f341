"""What a page says is true of what it shows."""

import pandas as pd

from pca_ui.panels.clusters.cluster_panel import _with_totals
from pca_ui.panels.data.columns import _chosen_sentence
from pca_ui.state import presentation
from tests.ui.driver import App


def captions(page):
    return " ".join(caption.value for caption in page.caption)


def test_a_search_is_called_a_search():
    app = App()
    app.change(lambda study: study.with_view(search="phenol"))
    said = captions(app.go("features"))
    assert "2 of 13 features match your search." in said
    assert "strongest" not in said


def test_the_download_holds_the_components_that_are_drawn():
    app = App()
    app.change(lambda study: study.with_view(x=2, y=4))
    labels = [button.proto.label for button in app.go("projection").get("download_button")]
    assert "Scores of 5 components" in labels


def test_method_names_a_reversal():
    app = App()
    app.change(lambda study: presentation.reversing(study, 1, True))
    app.go("method")
    assert "You then reversed PC2" in app.text()


def test_only_variance_says_to_read_a_component_with_care():
    app = App()
    app.tab.load_demo("iris")
    assert "with care" not in captions(app.go("data")) + app.text()
    app.change(lambda study: study.with_view(y=3))
    app.go("variance")
    assert "Read PC4 with care." in app.text()


def test_prepare_tells_chosen_columns_from_features():
    study = App().study.with_choices(most_variable=5)
    assert _chosen_sentence(study) == (
        "**13** of 14 columns are selected. After the steps, that gives 5 features."
    )


def test_a_cluster_s_size_comes_before_its_groups():
    counts = pd.DataFrame({"cluster": [1, 2], "Adelie": [151, 0], "Gentoo": [0, 123]})
    assert _with_totals(counts).iloc[:, 1].tolist() == [151, 123]

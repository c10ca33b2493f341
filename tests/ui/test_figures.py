"""`save_figure`, the command and Export's Figure tab. test_printing.py has the drawing itself."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import pca_core as pc
from pca_core.exporting.saved.writer import to_bytes
from pca_ui import figures
from pca_ui.charts.catalogue import CHARTS, chart_named, leading_features
from pca_ui.cli import main
from pca_ui.figures import save_figure
from pca_ui.state.saved_analysis import to_saved
from tests.helpers import correlated, wine
from tests.ui.driver import App


@pytest.fixture
def app():
    app = App()
    app.tab.tabs["export"] = "Figure"
    return app


def as_svg(study):
    style = study.view.figure_style.replace(format="svg")
    charts = {name: chart_named(study, name) for name in style.panels}
    return figures.printed(charts, style, in_doubt=False).data


@pytest.mark.parametrize("chart", CHARTS)
def test_every_chart_by_name(chart, tmp_path):
    saved = save_figure(wine(), tmp_path / "a.svg", chart, title="Wines & <more>")
    assert "Wines &amp; &lt;more&gt;" in (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert saved.caption.count("analysis used all 178 rows and 13 features.") == 1
    assert "hover" not in saved.caption


def test_the_size_is_the_one_asked_for(tmp_path):
    save_figure(
        wine(), tmp_path / "a.tif", ["projection", "scree"], width_mm=127, height_mm=50.8, dpi=100
    )
    assert Image.open(tmp_path / "a.tif").size == (500, 200)


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("a.jpg", {}, "must end in"),
        ("a.pdf", {"chart": "pie"}, "no chart “pie”"),
        ("a.pdf", {"colur": "class"}, "no option “colur”"),
        ("a.pdf", {"colour": "sex"}, "lacks 1 column"),
        ("a.pdf", {"axes": (1, 14)}, "from 1 to 13"),
        ("a.pdf", {"title": ["a", "b"]}, "one for each"),
        ("a.pdf", {"width_mm": 3}, "width_mm cannot be"),
    ],
)
def test_a_wrong_argument_writes_nothing(name, arguments, words, tmp_path):
    with pytest.raises(pc.DataError, match=words):
        save_figure(wine(), tmp_path / name, **arguments)
    assert list(tmp_path.iterdir()) == []


def test_the_command_and_the_library_make_the_apps_figure(app, tmp_path, capsys):
    app.change(lambda study: study.with_view(outline="points", y=2))
    app.go("export").text_input(key="printed_title_projection").set_value("Cultivars").run()
    app.go("export").text_input(key="printed_label_1").set_value("Grignolino").run()
    app.go("export").button(key="printed_up_1").click().run()
    expected = as_svg(app.study)
    assert b"Cultivars" in expected
    assert expected.index(b"Grignolino") < expected.index(b"class_0")
    (file := tmp_path / "a.pca").write_bytes(to_bytes(to_saved(app.study), include_data=True))
    assert main(["figure", str(file), str(tmp_path / "a.svg"), "projection", "scree"]) == 0
    assert capsys.readouterr().out.startswith(
        "(a) The rows' scores on PC1 (36.2%) and PC3 (11.1%). Colour shows “class”. Each ellipse"
    )
    save_figure(pc.load_analysis(file), tmp_path / "b.svg", ["projection", "scree"])
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes() == expected


def test_a_typed_axis_title_lapses_when_the_axis_changes(app):
    typed = "First component (36%)"
    app.go("export").text_input(key="printed_x_title_projection").set_value(typed).run()
    assert typed.encode() in as_svg(app.study)
    app.change(lambda study: study.with_choices(scaling="none"))
    assert typed.encode() not in as_svg(app.study)
    assert app.go("export").text_input(key="printed_x_title_projection").value == "PC1 (99.8%)"


def test_the_caption_names_the_steps_that_change_the_picture(tmp_path):
    a = pc.fit(correlated(30, 4), row_normalisation="pqn", transform="log10")
    caption = save_figure(a, tmp_path / "a.svg", "projection").caption
    assert caption.index("PQN") < caption.index("log10(x)") < caption.index("centred")


def test_a_short_list_of_features_keeps_those_of_a_broad_component():
    rng = np.random.default_rng(0)
    broad, narrow = rng.normal(size=(2, 400, 1))
    signal = np.hstack([np.repeat(broad, 200, axis=1), np.repeat(narrow, 40, axis=1)])
    names = [f"broad {i}" for i in range(200)] + [f"narrow {i}" for i in range(40)]
    frame = pd.DataFrame(signal + rng.normal(scale=0.3, size=signal.shape), columns=names)
    study = figures.study_for(pc.fit(frame), 2, None, {})
    kinds = [name.split()[0] for name in leading_features(study)]
    assert kinds == ["broad"] * 15 + ["narrow"] * 15

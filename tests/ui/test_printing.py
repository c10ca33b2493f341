"""What Matplotlib draws: the page's size, that nothing is clipped or overlaps, and the files."""

import io
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from lxml import etree
from matplotlib.text import Text
from PIL import Image

import pca_core as pc
from pca_core.results.groups.group_codes import thin
from pca_ui.charts.catalogue import CHARTS, chart_named
from pca_ui.charts.figure import Points
from pca_ui.charts.printing import page as printing
from pca_ui.charts.printing.apply_style import legend_entries
from pca_ui.charts.printing.page import print_figure
from pca_ui.figures import study_for
from pca_ui.state.figure_style import ChartStyle, FigureStyle
from pca_ui.state.view import Hidden
from tests.helpers import wine

LONG = "Concentration of compound number {} in the plasma (µg/mL)"


def classes(rows, count, feature=LONG, group="Treatment group with a long name {}", **recipe):
    rng = np.random.default_rng(0)
    codes = np.arange(rows) % count
    values = 2 * rng.normal(size=(count, 8))[codes] + rng.normal(size=(rows, 8))
    frame = pd.DataFrame(values, columns=[feature.format(i) for i in range(8)])
    frame["group"] = [group.format(code) for code in codes]
    frame["id"] = [f"Athlete {i}" for i in range(rows)]
    return pc.fit(frame, label="group", id_column="id", **recipe)


def figure_of(analysis, name="projection", **view):
    return chart_named(study_for(analysis, 3, None, {}).with_view(**view), name)


def printed(figure, chart=None, **style):
    return print_figure([(figure, ChartStyle(**chart or {}))], FigureStyle(**style))


@pytest.fixture
def laid_out(monkeypatch):
    """Gives the page, each text that shows with its box, and the notes."""

    def lay_out(figures, chart=None, **style):
        found = {}

        def keep(page, *_):
            shown = []
            monkeypatch.setattr(Text, "draw", lambda text, _: shown.append(text))
            page.canvas.draw()
            texts = [x for x in shown if x.get_text().strip() and x.get_visible()]
            found.update(page=page, boxes=[(x, x.get_window_extent()) for x in texts])

        monkeypatch.setattr(printing, "_file", keep)
        styled = [(figure, ChartStyle(**chart or {})) for figure in figures]
        notes = print_figure(styled, FigureStyle(**style)).notes
        return found["page"], found["boxes"], notes

    return lay_out


def assert_tidy(page, boxes):
    for text, box in boxes:
        assert (box.p0 >= 0).all(), text
        assert (box.p1 <= page.bbox.p1).all(), text
    for (a, first), (b, second) in combinations(boxes, 2):
        assert not first.padded(-0.5).overlaps(second.padded(-0.5)), (a, b)


@pytest.mark.parametrize("name", CHARTS)
def test_nothing_is_clipped_or_overprinted_with_long_names_and_ten_classes(name, laid_out):
    page, boxes, _ = laid_out([figure_of(classes(200, 10), name)], {"title": LONG * 2})
    assert_tidy(page, boxes)
    assert min(text.get_fontsize() for text, _ in boxes) >= 5
    assert max(axes.bbox.width for axes in page.axes) > 0.3 * page.bbox.width


@pytest.mark.parametrize("place", ["auto", "right", "above", "below", "inside"])
@pytest.mark.parametrize("size", [{}, {"height_mm": 60}, {"width_mm": 254}])
def test_every_place_of_the_legend(place, size, laid_out):
    page, boxes, _ = laid_out([figure_of(wine(), biplot=True)], {"legend": place}, **size)
    assert_tidy(page, boxes)
    assert {"class", "class_0", "class_2", "flavanoids"} <= {x.get_text() for x, _ in boxes}


def test_panels_are_lettered_and_line_up(laid_out):
    figures = [figure_of(wine(), name) for name in ("projection", "scree", "circle")]
    page, boxes, _ = laid_out(figures, width_mm=183)
    assert_tidy(page, boxes)
    letters = [(box.x0, text.get_text()) for text, box in boxes if len(text.get_text()) == 1]
    assert [x for _, x in sorted(letters) if x.isalpha()] == ["a", "b", "c"]
    assert len({(round(axes.bbox.y0), round(axes.bbox.y1)) for axes in page.axes}) == 1


@pytest.mark.parametrize("equal", [None, False])
def test_the_points_are_the_scores_and_fill_the_frame(equal, laid_out):
    (axes,) = laid_out([figure_of(wine())], {"equal_axes": equal}, height_mm=50)[0].axes
    drawn = np.vstack([points.get_offsets() for points in axes.collections])
    np.testing.assert_allclose(np.sort(drawn, axis=0), np.sort(wine().scores(2), axis=0))
    x, y = axes.bbox.size / axes.viewLim.size
    assert (x == pytest.approx(y)) == (equal is None)
    assert (np.ptp(drawn, axis=0) / axes.viewLim.size).min() > 0.65


def test_a_label_is_nearest_to_its_own_point_or_has_a_line_to_it(laid_out):
    analysis = classes(41, 2, group="{}")
    page, boxes, notes = laid_out([figure_of(analysis, row_labels=True)])
    assert_tidy(page, boxes)
    (axes,), scores = page.axes, analysis.scores(2).to_numpy()
    places = axes.transData.transform(scores)
    lines = [line.get_xydata()[0] for line in axes.lines]
    labels = [(int(x.get_text().split()[1]), box) for x, box in boxes if x.get_gid() == "label"]
    assert (len(labels), notes) == (41, ())
    for row, box in labels:
        gaps = np.hypot(*(np.clip(places, box.p0, box.p1) - places).T)
        assert gaps.argmin() == row or any(np.allclose(scores[row], start) for start in lines)


def test_percent_ticks_say_the_share_at_which_they_stand(laid_out):
    page, boxes, _ = laid_out([figure_of(wine(), "scree")])
    (axes,) = page.axes
    ticks = {x.get_text(): box for x, box in boxes if re.fullmatch(r"[\d.]+%", x.get_text())}
    assert {"0%", "100%"} <= ticks.keys()
    for text, box in ticks.items():
        height = axes.transData.transform((0, float(text[:-1]) / 100))[1]
        assert box.y0 < height < box.y1, text


@pytest.mark.parametrize(
    ("view", "width"), [({"biplot": True}, 89), ({"row_labels": True, "extreme_labels": 8}, 183)]
)
def test_labels_keep_off_the_points_where_there_is_room(view, width, laid_out):
    page, boxes, _ = laid_out([figure_of(wine(), **view)], width_mm=width)
    places = page.axes[0].transData.transform(wine().scores(2).to_numpy())
    covered = [box.count_contains(places) for x, box in boxes if x.get_gid() == "label"]
    assert len(covered) >= 8
    assert sum(covered) == 0


def test_labels_without_room_are_named():
    (note, *_) = printed(figure_of(classes(290, 2), row_labels=True), format="svg").notes
    assert re.match(r"There is no room for \d+ labels: “Athlete", note)


def test_groups_take_their_names_colours_shapes_and_order(laid_out):
    groups = [{"name": "class_2", "label": "Barbera", "colour": "#ff0000", "shape": 1}]
    page, *_ = laid_out([figure_of(wine(), outline="hull")], groups=groups)
    assert [x.get_text() for x in page.legends[0].get_texts()] == ["Barbera", "class_0", "class_1"]
    (red,) = (x for x in page.axes[0].collections if (x.get_facecolor() == (1, 0, 0, 1)).all())
    assert (len(red.get_offsets()), len(red.get_paths()[0])) == (48, 5)
    assert (1, 0, 0) in [line.get_color() for line in page.axes[0].lines]
    boxes = laid_out([figure_of(wine(), "box_plots")], groups=groups)[0].axes[0]
    assert [x.get_text() for x in boxes.get_xticklabels()] == ["Barbera", "class_0", "class_1"]
    places = {round(x.get_offsets()[0, 0]): len(x.get_offsets()) for x in boxes.collections}
    assert places == {0: 48, 1: 59, 2: 71}


def test_a_hidden_group_is_not_printed(laid_out):
    figure = figure_of(wine(), hidden=[Hidden(column="class", levels=["class_1"])])
    page, boxes, _ = laid_out([figure])
    assert sum(len(x.get_offsets()) for x in page.axes[0].collections) == 59 + 48
    assert "class_1" not in [text.get_text() for text, _ in boxes]


def test_three_groups_differ_in_grey_and_ten_in_shape():
    entries = legend_entries(figure_of(classes(200, 10)))
    greys = [Image.new("RGB", (1, 1), x.colour).convert("L").getpixel((0, 0)) for x in entries[:3]]
    assert np.diff(sorted(greys)).min() > 30
    assert len({entry.shape for entry in entries}) == 10


@pytest.mark.parametrize("format", ["png", "tiff"])
def test_a_bitmap_has_its_dpi_and_is_white(format):
    file = printed(figure_of(wine()), format=format, height_mm=70, dpi=300).data
    picture = Image.open(io.BytesIO(file))
    assert (picture.size, picture.mode) == ((1051, 827), "RGB")
    assert picture.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert picture.getpixel((0, 0)) == (255, 255, 255)


def test_a_pdf_has_its_size_and_embeds_its_fonts():
    file = printed(figure_of(wine()), height_mm=70).data
    box = re.search(rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", file).groups()
    assert [float(side) / 72 * 25.4 for side in box] == pytest.approx([89, 70])
    assert b"/FontFile2" in file
    assert b"/Type3" not in file


def test_svg_text_is_text_and_stays_literal():
    title = "$x^2$ <b>&amp; \\alpha\x01"
    tree = etree.fromstring(printed(figure_of(wine()), {"title": title}, format="svg").data)
    texts = {text.text for text in tree.iter("{*}text")}
    assert {title[:-1], "PC1 (36.2%)", "class_0"} <= texts
    assert not list(tree.iter("{*}b"))


def test_a_name_that_no_font_has_gets_a_note():
    assert printed(figure_of(classes(40, 2, group="Москва αβ {}"))).notes == ()
    (note,) = printed(figure_of(classes(40, 2, group="\U0010fffd{}"))).notes
    assert "No installed font has every character of “\U0010fffd0” and" in note


def test_a_large_cloud_is_a_bitmap_in_a_small_file():
    file = printed(figure_of(classes(60_000, 3)), format="svg").data
    assert b"<image" in file
    assert len(file) < 2_000_000


def test_thinning_draws_no_ring_round_a_cloud():
    points = np.random.default_rng(0).normal(size=(1_000_000, 2))
    radii = np.hypot(*points[thin(points, None, 50_000)].T)
    counts = np.histogram(radii, np.arange(2, 5, 0.25))[0]
    assert np.diff(counts).max() < 50
    assert radii.max() == np.hypot(*points.T).max()


@pytest.mark.parametrize(
    ("style", "words"),
    [
        ({"format": "png", "width_mm": 500, "height_mm": 500}, "at most 508 dpi"),
        ({"width_mm": 40, "font_size": 30}, "no room for the data"),
    ],
)
def test_what_cannot_be_printed_is_refused(style, words):
    with pytest.raises(pc.DataError, match=words):
        printed(figure_of(wine()), **style)


def test_visitors_printing_at_once_get_their_own_figures():
    def one(size):
        return printed(figure, format="svg", font_size=size).data

    figure, sizes = figure_of(wine()), (6, 8, 10, 12)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(one, sizes)) == list(map(one, sizes))


def test_a_grey_copy_keeps_the_signs_of_a_heat_map(laid_out):
    page, _, _ = laid_out([figure_of(classes(30, 3), "heat_map")])
    meshes = (mesh for axes in page.axes for mesh in axes.collections)
    cells = next(mesh for mesh in meshes if np.shape(mesh.get_array()) == (8, 30))
    greys = cells.cmap(np.linspace(0, 1, 9))[:, :3] @ [0.299, 0.587, 0.114]
    assert (np.diff(greys) > 0.04).all()


def test_a_grey_copy_keeps_the_groups_of_the_rows_in_order():
    figure = figure_of(classes(30, 3), "in_order")
    shapes = {entry.name[-1]: entry.shape for entry in legend_entries(figure)}
    assert shapes == {"0": 0, "1": 1, "2": 2}
    for panel in figure.panels:
        for points in (mark for mark in panel.marks if isinstance(mark, Points)):
            assert ((points.row_numbers - 1) % 3 == points.shape).all()

"""Axis limits in print, and what a chart says of itself."""

from dataclasses import replace

import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_ui import figures
from pca_ui.charts.axis_limits import zoomed_limits
from pca_ui.charts.catalogue import chart_named
from pca_ui.charts.figure import Line
from pca_ui.charts.printing.apply_style import own_texts
from pca_ui.charts.printing.fonts import Lettering
from pca_ui.charts.printing.page import lay_out
from pca_ui.charts.text_alternative import text_alternative
from pca_ui.state.figure_style import ChartStyle, FigureStyle
from tests.helpers import correlated

WINE = pc.load_demo("wine")
ANALYSIS = pc.fit(WINE.frame, WINE.recipe)


def chart(name, analysis=ANALYSIS, components=None, axes=None, **view):
    return chart_named(figures.study_for(analysis, components, axes, view), name)


def laid_out(figure, **limits):
    lettering = Lettering(7)
    page = lay_out([(figure, ChartStyle(**limits))], FigureStyle(), lettering, False)
    return page.axes[0], lettering.notes


@pytest.mark.parametrize("top", [0.5, 2, 5])
def test_the_printed_axes_end_at_the_limits_and_the_points_outside_are_counted(top):
    axes, notes = laid_out(chart("projection"), x_min=0, x_max=4, y_min=-1, y_max=top)
    assert_allclose([*axes.get_xlim(), *axes.get_ylim()], [0, 4, -1, top], atol=0.05)
    scores = ANALYSIS.scores(2)
    inside = scores.PC1.between(*axes.get_xlim()) & scores.PC2.between(*axes.get_ylim())
    assert list(notes) == [f"The axis limits leave out {(~inside).sum()} of 178 points."]


def test_the_caption_counts_the_points_outside_each_panel(tmp_path):
    limits = {"x_min": [None, 0], "equal_axes": False}
    with pytest.warns(UserWarning, match="axis limits"):
        saved = figures.save_figure(ANALYSIS, tmp_path / "a.svg", ["scree", "projection"], **limits)
    first, second = saved.caption.split("(b)")
    assert "limits" not in first
    assert f"leave out {(ANALYSIS.scores(1).PC1 < 0).sum()} of 178 points." in second
    assert "limits" not in figures.save_figure(ANALYSIS, tmp_path / "a.svg", x_min=-9).caption


def test_the_points_of_a_density_and_of_a_curve_are_counted_too():
    analysis = pc.fit(correlated(5_100, 3))
    notes = laid_out(chart("projection", analysis, density=True), x_min=0, equal_axes=False)[1]
    assert f"leave out {(analysis.scores(1).PC1 < 0).sum():,} of 5,100 points." in notes[0]
    above = (ANALYSIS.variance_table().iloc[:, 2] > 0.6).sum()
    assert f"leave out {above} of 13 points." in laid_out(chart("scree"), y_max=60)[1][0]


def test_a_limit_is_in_the_units_of_the_ticks():
    scree = chart("scree")
    assert laid_out(scree, y_max=50)[0].get_ylim() == (0, 0.5)
    assert zoomed_limits(scree, {"y": [0.1, 0.523456]}) == {"y_min": 10, "y_max": 52.35}


def test_limits_that_cannot_hold_are_refused(tmp_path):
    with pytest.raises(pc.DataError, match="must start below its end"):
        figures.save_figure(ANALYSIS, tmp_path / "a.svg", x_min=50)
    with pytest.raises(pc.DataError, match="takes no limits"):
        figures.save_figure(ANALYSIS, tmp_path / "a.svg", "loadings", x_min=1)


def test_a_limit_lapses_on_another_axis():
    first, other = chart("projection"), chart("projection", axes=(3, 2))
    own = [("x_min", own_texts(first)["x_min"])]
    style = FigureStyle().with_chart("projection", x_min=1, own=own)
    assert [figures.style_in_force(style, "projection", x).x_min for x in (first, other)] == [
        1,
        None,
    ]


def test_a_dendrogram_names_41_rows():
    names = [f"Athlete {i}" for i in range(41)]
    analysis = pc.fit(correlated(41, 4).assign(name=names), pc.Recipe(id_column="name"))
    study = figures.study_for(analysis, None, None, {})
    ward = study.view.further.replace(clusters={"method": "ward"})
    (panel,) = chart_named(study.with_view(further=ward), "dendrogram").panels
    assert sorted(panel.y.names) == sorted(names)


def test_the_ellipses_on_a_density_have_a_key():
    analysis = pc.fit(correlated(5_100, 3).assign(side=["a", "b"] * 2_550), pc.Recipe(label="side"))
    figure = chart("projection", analysis, colour="side", density=True, outline="points")
    assert [x.name for x in figure.panels[0].marks if isinstance(x, Line)] == ["a", "b"]
    assert (figure.legend, figure.legend_title) == ("above", "side")


def test_the_loadings_say_which_components_they_leave_out():
    assert "the first 8 of 10 kept components" in chart("loadings", components=10).caption


def test_the_text_alternative_names_the_axes_and_the_groups():
    said = text_alternative(replace(chart("projection"), alt="Scores"))
    assert said.startswith("Scores. Horizontal axis: “PC1 (36.2%)”. Vertical axis: “PC2 (19.2%)”.")
    assert "“class_2”" in said
    assert "0.917, flavanoids, PC1" in text_alternative(chart("loadings"))

import numpy as np
import pytest
from plotly.subplots import make_subplots

import pca_core as pc
from pca_ui.charts.figure import Axis, Figure, Guide, Panel
from pca_ui.charts.plotly_figure import draw
from pca_ui.charts.rows.projection import projection
from pca_ui.state.dataset import Dataset
from pca_ui.state.study import Study
from pca_ui.state.view import View
from tests.helpers import correlated, wine


def figure_of(analysis, most=50_000, **view):
    """As Plotly draws it, and as a value."""
    dataset = Dataset.of("trial", pc.Table(analysis.source, pc.ReadOptions(), ()))
    figure = projection(Study.of(dataset, analysis, View(**view)), most)
    return draw(figure), figure


def test_axes_are_titled_and_in_equal_units():
    layout = figure_of(wine())[0].layout
    assert layout.xaxis.title.text.startswith("PC1 (36.2%)<br>")
    assert layout.yaxis.scaleanchor == "x"


def test_panels_and_their_guides_lie_where_plotly_would_put_them():
    cells = [
        Panel([Guide("y", 2)], Axis(""), Axis(""), cell=(row, column))
        for row, column in np.ndindex(2, 3)
    ]
    ours = draw(Figure(cells, "", height=300, sizes=([1, 3], [1, 4, 2]))).layout
    sizes = {"row_heights": [1, 3], "column_widths": [1, 4, 2]}
    gaps = {"horizontal_spacing": 0.004, "vertical_spacing": 0.01}
    theirs = make_subplots(2, 3, shared_xaxes=True, shared_yaxes=True, **sizes, **gaps)
    for axis in (*theirs.select_xaxes(), *theirs.select_yaxes()):
        own = ours[axis.plotly_name]
        assert own.domain == pytest.approx(axis.domain)
        assert (own.anchor, own.matches) == (axis.anchor, axis.matches)
    assert (ours.shapes[-1].xref, ours.shapes[-1].yref, ours.shapes[-1].y0) == (
        "x6 domain",
        "y6",
        2,
    )


@pytest.mark.parametrize(("groups", "traces"), [(12, 12), (300, 20)])
def test_no_two_groups_look_alike(groups, traces):
    a = pc.fit(correlated(900, 3).assign(g=[f"g{i % groups}" for i in range(900)]), label="g")
    drawn = figure_of(a)[0].data
    assert len({trace.marker.color for trace in drawn}) == traces
    assert sum(len(trace.x) for trace in drawn) == 900


def test_a_class_keeps_its_colour_when_another_is_left_out():
    def colours(a):
        return {trace.name: trace.marker.color for trace in figure_of(a)[0].data}

    assert colours(wine(excluded_rows=range(59))).items() < colours(wine()).items()


def test_a_thinned_plot_says_so_and_its_points_name_their_rows():
    a = pc.fit(correlated(3000, 3), excluded_rows=[0, 1])
    figure, value = figure_of(a, most=500)
    assert "Showing 500 of 2,998" in value.caption
    trace = figure.data[0]
    np.testing.assert_allclose(trace.x, a.scores(1)["PC1"][trace.customdata - 1], rtol=1e-6)

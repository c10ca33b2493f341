"""The heat map, the rows in order and dates as colours, as they are drawn."""

import numpy as np
import pandas as pd
import pytest

import pca_core as pc
from pca_ui.charts.catalogue import FIGURES
from pca_ui.charts.plotly_figure import draw
from pca_ui.charts.rows.cloud import uses_gradient
from pca_ui.charts.rows.column_scales import why_no_scale
from pca_ui.charts.rows.projection import projection
from pca_ui.panels.rows.picture_reading import colour_sentence
from pca_ui.state import further
from pca_ui.state.study import Study
from pca_ui.state.view import View
from tests.helpers import HOSTILE, B, correlated, hostile_table
from tests.ui.driver import App
from tests.ui.panel import panel_table

FEATURES = [f"x{i}" for i in range(8)]


def study_of(frame, view=None, **changes):
    table = pc.Table(frame, pc.ReadOptions(), ())
    return Study.detached("data", table, pc.fit(frame, **changes), view or View())


def drawn(study, name, **options):
    study = further.asking(study, name, **options)
    found = further.finding(study, name)
    assert found.reading()
    assert found.methods()
    return draw(FIGURES[name](study, found)[0])


def test_strips_and_names_follow_the_cells():
    frame = panel_table()
    frame.loc[3, "x0"] = 1e6
    study = study_of(frame, features=FEATURES, id_column="id", scaling="none")
    figure = drawn(study, "heat_map", strips=["group", "day", "size"])
    group, day, size, cells = figure.select_traces({"type": "heatmap"})
    ids = list(figure.layout[cells.xaxis.replace("x", "xaxis")].ticktext)
    features = list(figure.layout[cells.yaxis.replace("y", "yaxis")].ticktext)
    rows = frame.set_index("id").loc[ids]
    assert np.allclose(cells.z.T, rows[features] - frame[features].mean(), rtol=1e-5)
    assert list(group.hovertext[0]) == list(rows["group"])
    assert list(day.hovertext[0]) == list(rows["day"])
    assert np.array_equal(size.z[0], rows["size"])
    assert cells.customdata is None
    assert cells.zmax < 1e5


def test_each_limit_lies_in_its_own_panel_and_each_series_has_a_line():
    roles = {"date_column": "day", "series_column": "group", "supplementary_rows": [5]}
    study = study_of(panel_table()[::-1], features=FEATURES, **roles)
    figure, found = drawn(study, "time"), study.outliers
    limits = {shape.yref: shape.y0 for shape in figure.layout.shapes}
    assert limits == {"y3": found.t2_limit, "y4": found.q_limit}
    lines = list(figure.select_traces({"mode": "lines", "yaxis": "y"}))
    assert sorted(line.x[0] for line in lines) == ["2020-01-01", "2020-01-02", "2020-01-03"]
    assert figure.layout.xaxis4.type == "date"


@pytest.mark.parametrize("frame", [B[:2], B[["a"]], hostile_table(), correlated(4, 30)])
def test_odd_tables_are_drawn(frame):
    study = study_of(frame)
    for name in ("heat_map", "time"):
        text = drawn(study, name).to_json(engine="json").replace("\\u003c", "<")
        assert HOSTILE[1][:8] not in text
        assert HOSTILE[2] not in text


def test_dates_colour_as_a_gradient_unless_few_or_open():
    frame = panel_table().assign(
        visit=["2020-01-01", "2020-06-01"] * 20, open=[f"01/{1 + i % 12}/2020" for i in range(40)]
    )
    frame.loc[0, "x1"] = np.nan
    study = study_of(frame, View(colour="day"), features=FEATURES)
    points = draw(projection(study)).data[0]
    assert list(points.hovertext[:2]) == [
        "2020-01-01<br>Filled cells: 1",
        "2020-01-02<br>Filled cells: 0",
    ]
    assert points.marker.colorbar.ticktext[0] == "2020-01-01"
    assert not uses_gradient(study.with_view(colour="visit"))
    assert uses_gradient(study.with_view(colour="visit", gradient=True))
    assert not uses_gradient(study.with_view(colour="open", gradient=True))
    assert "day or with the month" in why_no_scale(study, "open")


def test_the_panels_outlive_their_columns():
    app = App()
    app.change(
        lambda s: further.asking(s, "heat_map", strips=["gone"], component=9, rows_by="component")
    )
    app.change(lambda s: further.asking(s, "time", column="gone", drawn=[9]))
    app.tab.tabs.update(groups="Heat map", rows="In order", features="Ranked")
    assert not app.go("groups").info
    assert "score on PC1" in app.text()
    assert not app.go("rows").info
    assert further.in_force(app.study, "time").column is None
    assert app.study.view.further.time.column == "gone"
    page = app.go("features").toggle(key="curves").set_value(True).run()
    assert page.tabs[0].label == "Curves"


def test_the_sentence_on_the_colours_takes_them_as_they_are_drawn():
    frame = correlated(60, 4)
    # Low, high, low along PC1: the groups differ, but there is no trend.
    thirds = pd.qcut(pc.fit(frame).scores(1)["PC1"], 3, labels=False)
    frame["dose"] = thirds.map({0: 1, 1: 9, 2: 1.5})
    analysis = pc.fit(frame, features=list(frame)[:4], label="dose")
    study = Study.detached("doses", pc.Table(frame, pc.ReadOptions(), ()), analysis, View())
    groups, gradient = (colour_sentence(study.with_view(gradient=x), (0, 1)) for x in (False, True))
    assert "accounts for" in groups
    assert "accounts for" not in gradient

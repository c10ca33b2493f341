import numpy as np
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_ui.charts.figure import Arrow, Line, Points, Tag
from pca_ui.charts.plotly_figure import draw
from pca_ui.charts.rows.projection import circle, first_look, pairs, projection, space
from pca_ui.report import build_report
from pca_ui.state.study import Study
from pca_ui.state.view import View
from tests.helpers import correlated, wine
from tests.ui.driver import App

FRAME = correlated(60, 4).assign(
    kind=["case", "control"] * 27 + ["case"] + ["pool"] * 5,
    order=np.arange(60) + 0.5,
    id=[f"s{i}" for i in range(60)],
)
FRAME = FRAME.assign(copy=FRAME["x0"], opposite=-FRAME["x0"])
ROLES = {"features": ["x0", "x1", "x2", "x3"], "label": "kind", "id_column": "id"}
ASIDE = [0, *range(55, 60)]


def study_of(analysis, **view):
    table = pc.Table(analysis.source, pc.ReadOptions(), ())
    return Study.detached("trial", table, analysis, View(**view))


def marks(figure, kind):
    return [mark for mark in figure.panels[0].marks if isinstance(mark, kind)]


@pytest.mark.parametrize("chart", [projection, first_look, space, pairs])
def test_supplementary_rows_are_open_markers_in_their_groups_colour(chart):
    a = pc.fit(FRAME, **ROLES, supplementary_rows=ASIDE)
    figure = chart(study_of(a))
    opened = [mark for mark in marks(figure, Points) if mark.is_open]
    filled = {mark.name: mark.colour for mark in marks(figure, Points) if not mark.is_open}
    pool, case = opened
    assert (list(pool.row_numbers), list(case.names)) == ([56, 57, 58, 59, 60], ["s0"])
    assert case.colour == filled["case"]
    assert pool.colour not in filled.values()
    assert_allclose(pool.at, a.transform(FRAME[55:], pool.at.shape[1]))
    legend = [trace.name for trace in draw(figure).data if trace.showlegend]
    assert sorted(legend) == ["Supplementary", "case", "control", "pool"]
    assert "Open markers are supplementary rows (6)" in figure.caption


def test_they_are_labelled_and_share_the_gradient_but_not_the_outlines():
    a = pc.fit(FRAME, **ROLES, supplementary_rows=ASIDE)
    drawn = draw(projection(study_of(a, colour="order", row_labels=True)))
    traces = drawn.data[:2]
    assert [(t.marker.cmin, t.marker.cmax, t.marker.showscale) for t in traces] == [
        (0.5, 59.5, True),
        (0.5, 59.5, False),
    ]
    assert "s59" in [note.text for note in drawn.layout.annotations]
    assert traces[1].marker.symbol >= 100
    ours, without = (
        [line.at for line in marks(projection(study_of(one, outline="hull")), Line)]
        for one in (a, pc.fit(FRAME, **ROLES, excluded_rows=ASIDE))
    )
    assert_allclose(np.vstack(ours), np.vstack(without))


def test_both_kinds_of_row_together_stay_within_the_limit():
    a = pc.fit(correlated(900, 3), supplementary_rows=range(400))
    figure = projection(study_of(a), most=200)
    assert [len(mark.at) for mark in marks(figure, Points)] == [100, 100]
    assert "100 of 500 fitted rows" in figure.caption
    assert "100 of 400" in figure.caption
    assert "Every row was fitted" not in figure.caption


def test_a_few_among_thousands_are_still_labelled():
    a = pc.fit(correlated(6000, 3), supplementary_rows=[7])
    points = marks(projection(study_of(a, row_labels=True)), Points)
    assert [mark.labels for mark in points if mark.is_open] == [["8"]]


@pytest.mark.parametrize("chart", [circle, projection])
def test_a_supplementary_copy_of_a_feature_gets_its_arrow_dashed_and_signed(chart):
    a = pc.fit(FRAME, **ROLES, supplementary=["copy", "opposite"])
    figure = chart(study_of(a, biplot=True, x=2, y=0))
    arrows = {arrow.label: arrow for arrow in marks(figure, Arrow)}
    assert {name for name, arrow in arrows.items() if arrow.dashed} == {"copy", "opposite"}
    assert_allclose(arrows["copy"].tip, arrows["x0"].tip)
    assert_allclose(arrows["opposite"].tip, np.negative(arrows["x0"].tip))
    assert "Dashed arrows are supplementary" in figure.caption


def test_centres_show_where_they_were_chosen_and_never_drown_the_plot():
    frame = FRAME.assign(plot=[f"p{i // 2}" for i in range(60)], site=["north", "south"] * 30)

    def tags(chosen, **view):
        figure = projection(study_of(pc.fit(frame, **ROLES, supplementary=chosen), **view))
        return {tag.label: tag.tip for tag in marks(figure, Tag)}, figure.caption

    assert tags(None)[0] == tags(["site"], centres=False)[0] == {}
    assert_allclose(tags(["site"])[0]["south"], pc.fit(frame, **ROLES).scores(2)[1::2].mean())
    many, caption = tags(["plot"])
    assert len(many) == 15
    assert "15 of 33 categories" in caption
    assert not marks(projection(study_of(wine(), centres=True)), Tag)


def test_the_report_has_the_columns_and_the_rows():
    a = pc.fit(FRAME, **ROLES, supplementary=["opposite"], supplementary_rows=ASIDE)
    page = build_report(study_of(a)).decode()
    r = pc.describe_supplementary(a).correlations.loc["opposite", "PC1"]
    assert f"<th>opposite</th><td>{r:.4g}</td>" in page
    assert "<th>kind: control</th>" in page
    assert "Open markers are supplementary rows (6)" in page


def test_a_lasso_makes_rows_supplementary_and_they_can_be_fitted_again():
    app = App()
    assert "Category centres" not in [toggle.label for toggle in app.go("projection").toggle]
    app.change(lambda study: study.excluding([0]))
    app.change(lambda study: study.selecting(study.analysis, np.array([3, 4])))
    page = app.go("projection").button(key="supplementary_selection").click().run()
    assert (app.study.recipe.supplementary_rows, app.study.analysis.n_rows) == ((4, 5), 175)
    assert page.multiselect(key="supplementary_rows").value == [4, 5]
    next(button for button in page.button if button.label == "Fit these rows again").click().run()
    assert (app.study.recipe.supplementary_rows, app.study.recipe.excluded_rows) == ((), (0,))


def test_the_environment_is_drawn_over_sites_with_no_click():
    a = pc.fit(pc.load_demo("species").frame, supplementary=["moisture", "pH"])
    assert not marks(projection(study_of(a)), Arrow)
    arrows = marks(projection(study_of(a.refit(transform="hellinger", scaling="none"))), Arrow)
    assert [(x.label, x.dashed) for x in arrows] == [("moisture", True), ("pH", True)]

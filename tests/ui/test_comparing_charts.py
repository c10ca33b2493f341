from dataclasses import replace

import numpy as np
import pytest

import pca_core as pc
from pca_core.results.comparison.agreement import compare
from pca_core.results.comparison.alternatives import try_alternatives
from pca_ui.charts.comparison import comparison_charts as charts
from pca_ui.charts.figure import Points
from pca_ui.charts.plotly_figure import draw
from pca_ui.state.dataset import Dataset
from pca_ui.state.study import Study
from tests.helpers import wine


def study_of(analysis, doubts=()):
    dataset = Dataset.of("table", pc.Table(analysis.source, pc.ReadOptions(), ()))
    return Study.of(replace(dataset, doubts=doubts), analysis)


def on_screen(figure):
    """Each row's place in the drawn frame, from 0 to 1, in the table's order."""
    marks, layout = figure.panels[0].marks, draw(figure).layout
    at = np.vstack([mark.at for mark in marks])
    start, end = np.array([layout.xaxis.range, layout.yaxis.range]).T
    return ((at - start) / (end - start))[np.argsort(np.hstack([m.row_numbers for m in marks]))]


@pytest.mark.parametrize("factor", [-1, -1000])
def test_a_mirrored_table_lands_on_the_same_spots_with_its_own_numbers(factor):
    a = wine(scaling="none")
    b = pc.fit(a.source.assign(**(factor * a.source[a.features])), a.recipe)
    a, b = (pc.fit(x.source.rename(index="w{}".format), x.recipe) for x in (a, b))
    first, second = charts.aligned_projections(study_of(a), study_of(b), compare(a, b).plane)
    assert on_screen(second) == pytest.approx(on_screen(first))
    assert 0 < on_screen(first).min() < on_screen(first).max() < 1
    mark = second.panels[0].marks[0]
    assert mark.at == pytest.approx(b.scores(2).to_numpy()[mark.row_numbers - 1])
    assert "flipped" in second.panels[0].x.title
    assert ("zoomed" in second.caption) == (factor == -1000)


def test_a_sketch_keeps_each_rows_number_and_colour():
    study = study_of(wine(excluded_rows=(0, 1)))
    trial = try_alternatives(study.analysis, study.outliers).trials[-1]
    scores = study.analysis.refit(**trial.alternative.changes).scores(2)
    marks = charts.sketched(study, trial.sketch, "").panels[0].marks
    assert sum(len(mark.at) for mark in marks) == len(scores) < 176
    for mark in marks:
        assert mark.at == pytest.approx(scores.loc[mark.row_numbers - 1].to_numpy())
        assert set("class: " + study.frame["class"][mark.row_numbers - 1].astype(str)) == {
            mark.detail
        }


def test_the_other_studys_doubt_is_on_its_figures():
    first, second = study_of(wine()), study_of(wine(scaling="none"), doubts=("Transposed?",))
    found = compare(first.analysis, second.analysis)
    moved = charts.moved_rows(first, second, found.moves, ("A", "B"))
    figures = [*charts.aligned_projections(first, second, found.plane), moved]
    assert ["In doubt" in draw(figure).to_json() for figure in figures] == [False, True, True]
    starts = next(m for m in moved.panels[0].marks if isinstance(m, Points) and m.name == "A")
    assert starts.at == pytest.approx(first.analysis.scores(2).to_numpy()[found.moves.places])

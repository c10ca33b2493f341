import numpy as np
import pandas as pd
import pytest

import pca_core as pc
from pca_ui.charts.clusters import cluster_charts as charts
from pca_ui.charts.figure import Guide, Line
from pca_ui.state import added_columns, further
from pca_ui.state.dataset import Dataset
from pca_ui.state.dormant_list import dormant_list
from pca_ui.state.record import Record
from pca_ui.state.sources import Source
from pca_ui.state.study import Study
from pca_ui.state.transfer_settings import reread, with_choices_of
from tests.helpers import mixed
from tests.ui.driver import App


def dataset(table, **options):
    data = table.to_csv(index=False).encode()
    return Dataset.read(Source("a.csv", data, pc.ReadOptions(**options)))


def with_selection(table):
    """Rows 10 to 29 are named, and only they are fitted."""
    study = added_columns.with_named_selection(
        Study.suggested_for(dataset(table)), "odd", np.arange(10, 30)
    )
    return study.with_choices(row_filters=[pc.RowFilter("selection", ["odd"])])


def test_clusters_become_a_column_that_colours_and_can_be_removed():
    app = App()
    app.tab.tabs["groups"] = "Clusters"
    page = app.go("groups")
    assert "fall into 3 clusters" in app.text()
    page.selectbox(key="clusters_count").select(4).run()
    page.button(key="add_clusters").click().run()
    assert page.button(key="add_clusters").disabled
    assert str(app.tab.entry.undoing) == "Added columns: from none to “cluster” (4 clusters)"
    app.go("projection")
    assert "was made from the scores" in app.text()
    app.change(lambda s: s.with_features(s.frame.columns[1:]))
    assert "cluster" not in app.study.recipe.features
    rule = pc.RowFilter("cluster", [1])
    app.change(lambda s: s.with_choices(label="cluster", row_filters=[rule]))
    app.step("added_columns").button(key="remove_added_columns").click().run()
    assert (app.study.analysis.n_rows, "cluster" in app.study.frame) == (178, False)


def test_the_dendrogram_is_cut_through_as_many_stems_as_there_are_clusters():
    study = further.asking(App().study, "clusters", count=5)
    *lines, guide = charts.figures(study, further.finding(study, "clusters"))[1].panels[0].marks
    assert isinstance(guide, Guide)
    assert [type(line) for line in lines] == [Line] * 6
    above = np.vstack([line.at for line in lines])[:, 1].reshape(-1, 5)[:, :4] > guide.at
    assert np.diff(above).sum() == 5


def test_undo_stores_the_labels_once():
    app = App()
    for name in "ab":
        app.change(lambda s, name=name: added_columns.with_named_selection(s, name, np.arange(9)))
        for row in (20, 21) if name == "a" else (22, 23):
            app.change(lambda s, row=row: s.excluding([row]))
    app.tab.step(back=True)
    record = app.tab.entry.record
    text = record.model_dump_json()
    assert text.count(record.setup.recipe.added_columns[0].packed) == 1
    assert Record.from_json(text) == record


@pytest.mark.parametrize("dropped", [[], ["id"]], ids=["by id", "by cells"])
def test_labels_follow_their_rows_into_another_copy(dropped):
    table = mixed().drop(columns=dropped)
    later = pd.concat([mixed(70, 1).tail(4).drop(columns=dropped), table[::-1]])
    study = with_choices_of(with_selection(table), Study.suggested_for(dataset(later)))
    assert list(later.index[study.analysis.rows]) == list(range(29, 9, -1))
    assert "“selection” for 4 rows" in study.notice


def test_a_files_own_column_does_not_inherit_the_filter():
    later = Study.suggested_for(dataset(mixed().assign(selection=["odd", "even"] * 30)))
    study = with_choices_of(with_selection(mixed()), later)
    assert (study.recipe.added_columns, study.analysis.n_rows) == ((), 60)
    assert "The file has a column of that name." in [x.reason for x in dormant_list(study)]


def test_a_reread_keeps_them_only_while_positions_hold():
    study = with_selection(mixed())
    same = reread(study, dataset(mixed(), missing_codes=["-99"]))
    assert (list(same.analysis.rows), dormant_list(same)) == (list(range(10, 30)), [])
    shifted = reread(study, dataset(mixed(), header_rows=2))
    assert shifted.recipe.added_columns == shifted.recipe.row_filters == ()
    assert reread(shifted, study.dataset).recipe == study.recipe

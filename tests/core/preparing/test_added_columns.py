import numpy as np
import pandas as pd
import pytest

import pca_core as pc
from pca_core.exporting.methods import methods_paragraph
from pca_core.exporting.tables import scores_table
from pca_core.fitting.restore import absent_columns, restore
from pca_core.preparing.added_column import AddedColumn, with_selection
from pca_core.results.overview.summary import label_sentence
from pca_core.results.variables.associations import find_associations, outside_columns
from tests.helpers import HOSTILE, run_script, wine


@pytest.fixture(scope="module")
def added():
    a = wine(excluded_rows=[0])
    return a.refit(added_columns=[pc.cluster(a, 2, 3).as_column(a)], excluded_rows=[])


def test_a_filter_on_it_is_frozen_and_spares_new_rows(added):
    column = scores_table(added, 2)["cluster"]
    assert list(np.flatnonzero(column.isna())) == [0]
    one = added.refit(row_filters=[pc.RowFilter("cluster", [2])])
    assert list(one.rows) == list(np.flatnonzero(column == "2"))
    assert len(one.transform(added.source.head(5), 2)) == 5
    assert "“cluster” holds 3 clusters that Ward's method gave for 177 rows" in methods_paragraph(
        one, 2, "Wine"
    )


def test_it_is_given_no_role_unasked(added):
    numbers = added.source[list(added.numeric_columns)]
    for table in (numbers, numbers.iloc[:, :1]):
        a = pc.fit(table, added_columns=added.recipe.added_columns)
        assert (a.recipe.label, a.features) == (None, list(table))
        assert sum("cluster" in note for note in a.notes) == 1
    with pytest.raises(pc.DataError, match="cannot be a feature"):
        added.refit(features=[*added.features, "cluster"])


@pytest.mark.parametrize("role", [{}, {"label": "cluster"}, {"supplementary": ["cluster"]}])
def test_it_is_never_tested(added, role):
    a = added.refit(**role)
    assert "cluster" not in outside_columns(a)
    assert find_associations(a, [0, 1], ["cluster"]).p_values.empty
    assert "is not tested" in label_sentence(a, [0, 1], "cluster")
    assert "“cluster”" not in " ".join(pc.summarise(a, 2))


def test_another_table_is_refused(added):
    with pytest.raises(pc.DataError, match=r"178 rows .* this table has 100"):
        pc.fit(added.source.head(100), added.recipe)
    with pytest.raises(pc.DataError, match="already has a column"):
        pc.fit(added.source.assign(cluster=1), added.recipe)


@pytest.mark.parametrize("damage", [{"packed": "é"}, {"packed": "AAAA"}, {"levels": ["1"]}])
def test_damaged_labels_are_refused(added, damage):
    with pytest.raises(pc.DataError, match="damaged"):
        added.refit(added_columns=[added.recipe.added_columns[0].replace(**damage)])


def test_selections_share_a_column_that_the_script_repeats(tmp_path):
    column = with_selection(None, HOSTILE[2], 178, HOSTILE[1], np.arange(50))
    column = with_selection(column, "", 178, "later ones", np.arange(40, 60))
    rule = pc.RowFilter(HOSTILE[2], [HOSTILE[1]])
    a = wine(added_columns=[column], row_filters=[rule], tidy_labels=True)
    counts = a.frame[HOSTILE[2]].value_counts().to_dict()
    assert counts == {"not selected": 118, HOSTILE[1]: 40, "later ones": 20}
    pc.write_script(a, tmp_path, 2)
    np.testing.assert_allclose(run_script(tmp_path, tmp_path / "cleaned.csv"), a.scores(2))


@pytest.mark.parametrize("include_data", [True, False])
def test_it_is_saved(added, tmp_path, include_data):
    a = added.refit(label="cluster", row_filters=[pc.RowFilter("cluster", [1], False)])
    pc.save_analysis(a, tmp_path / "a.pca", 2, include_data=include_data)
    model = pc.load_analysis(tmp_path / "a.pca").model
    assert absent_columns(model, a.source) == ()
    back = restore(model, a.source)
    assert back.recipe == a.recipe == pc.Recipe.from_json(a.recipe.to_json())
    pd.testing.assert_frame_equal(scores_table(back, 2), scores_table(a, 2))


def test_a_million_labels_stay_small():
    codes = np.random.default_rng(0).integers(3, size=1_000_000)
    column = AddedColumn.of("cluster", "clusters", "", list("123"), codes)
    assert len(column.to_json()) < 350_000
    assert np.array_equal(column.codes(), codes)

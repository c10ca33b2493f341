"""Ids are compared without spelling every number, and must still match as their labels do."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pca_core as pc
from pca_core.base.columns import label_of
from pca_core.reading.sample_information import distinct_ids, ids_in, shared_ids

NUMBERS = st.sampled_from([0, 7, -7, 7.5, 70, 1e-5, 1.5e-7, 1e20, None])
TEXTS = st.sampled_from(
    ["0", "7", "007", "7.0", "-7", "7.5", "7.50", "70", "1e-05", "1.5e-07", "1e+20", "a", None]
)
COLUMNS = st.one_of(
    st.lists(NUMBERS).map(lambda cells: pd.Series(cells, dtype=float)),
    st.lists(TEXTS).map(lambda cells: pd.Series(cells, dtype="str").astype("category")),
)


@given(COLUMNS, COLUMNS)
def test_shared_ids_are_those_with_the_same_label(first, second):
    found = shared_ids(distinct_ids(first), distinct_ids(second))
    expected = set(ids_in(first).dropna()) & set(ids_in(second).dropna())
    assert sorted(map(label_of, found)) == sorted(expected)


def test_tables_with_no_id_in_common_show_some_of_each():
    table = pc.read_table(b"id,x\na,1.5\nb,2.5\nc,0.5\nd,4.5\n")
    with pytest.raises(pc.DataError, match=r"has “a”, “b” and “c”, among 4; .* has “1” and “2”\."):
        pc.join_samples(table, pc.read_table(b"n,w\n1,0.5\n2,0.7\n"))

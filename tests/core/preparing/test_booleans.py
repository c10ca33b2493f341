"""Programs spell true and false in three ways, which all mean the same."""

import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from tests.helpers import correlated

FRAME = correlated(60, 3).assign(flag=[True, False, False] * 20)
PARQUET = pc.read_table(FRAME.to_parquet()).frame


def spelled(spell):
    return FRAME.assign(flag=FRAME.flag.astype(str).map(spell))


def test_parquet_spells_them_as_the_other_formats_do():
    frame = FRAME.astype({"flag": "boolean"}).shift()
    assert pc.read_table(frame.to_parquet()).frame.flag[:3].tolist()[1:] == ["True", "False"]
    assert pc.read_table(frame.to_parquet()).frame.flag.isna().sum() == 1


@pytest.mark.parametrize("spell", [str, str.lower, str.upper])
def test_a_model_scores_them_in_any_spelling(spell):
    analysis = pc.fit(spelled(spell), features=list(FRAME))
    rows = analysis.new_rows(PARQUET)
    assert not rows.notes
    assert_allclose(analysis.scores_of(rows, 2), analysis.scores(2), atol=1e-12)


@pytest.mark.parametrize("value", ["true", "TRUE", "True"])
def test_a_filter_finds_them_in_any_spelling(value):
    analysis = pc.fit(PARQUET, row_filters=[pc.RowFilter("flag", [value])])
    assert analysis.n_rows == 20
    assert not any("No row has" in note for note in analysis.notes)


def test_two_spellings_in_one_column_stay_apart():
    frame = FRAME.assign(flag=["true", "True", "no"] * 20)
    assert pc.fit(frame, row_filters=[pc.RowFilter("flag", ["true"])]).n_rows == 20

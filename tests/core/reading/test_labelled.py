from functools import partial

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_array_equal

import pca_core as pc
from pca_core.base.errors import NotATableError
from tests.helpers import B, says

AGREEMENT = {1: "Strongly disagree", 2: "Disagree", 3: "Neutral", 4: "Agree", 5: "Strongly agree"}
SURVEY = pd.DataFrame(
    {"q1": [1, 2, 5, 4, 9, 3], "age": [31, 45, 22, 60, 38, 51], "region": [1, 2, 3] * 2}
)
LABELS = {"q1": AGREEMENT | {9: "Refused"}, "region": {1: "North", 2: "South", 3: "West"}}
WRITERS = [pyreadstat.write_sav, partial(pyreadstat.write_sav, compress=True), pyreadstat.write_dta]


@pytest.fixture
def saved(tmp_path):
    def save(frame, write=pyreadstat.write_sav, **about):
        write(frame, tmp_path / "file", **about)
        return (tmp_path / "file").read_bytes()

    return save


@pytest.mark.parametrize("write", [*WRITERS, partial(pyreadstat.write_dta, version=10)])
def test_ratings_stay_numbers_and_other_codes_become_categories(saved, write):
    data = saved(SURVEY, write, variable_value_labels=LABELS, column_labels={"q1": "I like it"})
    table = pc.read_table(data)
    assert list(table.frame["region"]) == ["North", "South", "West"] * 2
    assert pc.suggest_recipe(table.frame).features == ("q1", "age")
    assert says(table, "“q1” is “I like it”")
    assert says(table, "taken as missing", "9 (“Refused”) in “q1”")


def test_declared_spss_codes_are_missing(saved):
    missing = {"q1": [9], "age": [{"lo": 50, "hi": 99}]}
    table = pc.read_table(saved(SURVEY, variable_value_labels=LABELS, missing_ranges=missing))
    assert_array_equal(table.frame["q1"], [1, 2, 5, 4, np.nan, 3])
    assert_array_equal(table.frame["age"], [31, 45, 22, np.nan, 38, np.nan])
    assert says(table, "declares missing", "“9” in “q1”")
    assert not says(table, "does not declare")


def test_stata_letters_are_missing(saved):
    frame = SURVEY.assign(q1=[1, 2, 5, 4, "a", 3])
    table = pc.read_table(saved(frame, pyreadstat.write_dta, missing_user_values={"q1": ["a"]}))
    assert_array_equal(table.frame["q1"], [1, 2, 5, 4, np.nan, 3])
    assert says(table, "“.a” in “q1”")


def test_items_that_share_a_scale_are_numbers_in_any_language(saved):
    scale = dict(enumerate(["nigdy", "rzadko", "czasem", "zawsze"]))
    data = saved(
        B % 4,
        variable_value_labels=dict.fromkeys(B, scale),
        variable_measure=dict.fromkeys(B, "nominal"),
    )
    assert_array_equal(pc.read_table(data).frame, B % 4)


def test_a_few_labelled_values_leave_a_measurement(saved):
    data = saved(B, variable_value_labels={"a": {1: "left", 6: "right"}})
    assert_array_equal(pc.read_table(data).frame, B)


def test_the_choice_can_be_overruled(saved):
    data = saved(SURVEY, variable_value_labels=LABELS)
    frame = pc.read_table(data, text_columns=["q1"], number_columns=["region"]).frame
    assert (frame["q1"][1], frame["region"][1]) == ("Disagree", 2)


@pytest.mark.parametrize("write", WRITERS)
def test_a_file_cut_short_or_too_large_is_refused(saved, write, monkeypatch):
    data = saved(pd.concat([SURVEY] * 500), write)
    with pytest.raises(NotATableError, match="cut short"):
        pc.read_table(data[: len(data) * 2 // 3])
    monkeypatch.setattr("pca_core.base.limits.MAX_BYTES", 71_000)
    with pytest.raises(NotATableError, match="limit"):
        pc.read_table(data)


def test_a_file_that_crashes_the_library_is_only_refused(saved):
    data = bytearray(saved(SURVEY, missing_ranges={"q1": [9]}))
    data[180] = 255  # The first variable's type, which now contradicts its missing code.
    with pytest.raises(NotATableError, match="damaged"):
        pc.read_table(bytes(data))


def test_a_lost_name_is_damage(saved):
    with pytest.raises(NotATableError, match="damaged"):
        pc.read_table(saved(SURVEY).replace(b"Q1      ", bytes(8)))

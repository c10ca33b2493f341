import numpy as np
import pandas as pd
import pytest

import pca_core as pc
from pca_core.base.columns import columns_matching
from tests.helpers import B, correlated, numbered, says


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("id", np.arange(1, 41) * 1001, "id"),
        ("n", np.arange(40), "running index"),
        ("when", pd.date_range("2020-01-01", periods=40).astype(str), "date"),
        ("remark", [f"{'word ' * 20}{i}" for i in range(40)], "free text"),
        ("k", 0.1, "constant"),
        ("blank", np.nan, "empty"),
    ],
)
def test_what_is_no_measurement_stays_out_visibly(name, values, reason):
    a = pc.fit(correlated(40, 3).assign(**{name: values}))
    assert a.features == ["x0", "x1", "x2"]
    assert says(a, reason, name)


def test_an_id_can_be_made_a_feature():
    frame = B.assign(id=np.arange(1, 7) * 1001)
    assert pc.fit(frame).features == ["a", "b", "c"]
    assert pc.fit(frame, features=list(frame)).features == ["a", "b", "c", "id"]


def test_an_integer_class_is_the_label_but_likert_items_are_numbers():
    frame = correlated(60, 4)
    frame.insert(0, "column 1", np.repeat([1, 2, 3], 20))
    assert pc.suggest_recipe(frame).label == "column 1"
    items = numbered(np.random.default_rng(0).integers(1, 6, (60, 8)))
    assert pc.suggest_recipe(items).features == tuple(items)


def test_categories_join_where_numbers_are_too_few():
    frame = pd.DataFrame({"a": B["a"], "u": list("xxyyzz"), "class": list("pqpqpq")})
    recipe = pc.suggest_recipe(frame)
    assert (recipe.features, recipe.label) == (("a", "u"), "class")


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [("A2:B1", ["A2", "B1"]), ("a*", ["A1", "A2"]), ("A1, B1", ["A1", "B1"]), ("x,y", ["x,y"])],
)
def test_columns_are_chosen_by_range_or_pattern(pattern, expected):
    assert columns_matching(["A1", "A2", "B1", "x,y"], pattern) == expected


def test_a_misspelt_name_in_a_list_is_refused():
    with pytest.raises(pc.DataError, match="“zz”"):
        columns_matching(["a", "b"], "a,zz")


def test_a_count_in_the_first_column_and_sorted_likert_items_are_measurements():
    rng = np.random.default_rng(0)
    houses = correlated(30, 3)
    houses.insert(0, "rooms", rng.integers(1, 7, 30))
    items = numbered(rng.integers(1, 6, (30, 4))).sort_values("x0")
    for frame in (houses, items):
        assert pc.suggest_recipe(frame).features == tuple(frame)

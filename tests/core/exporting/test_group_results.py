import numpy as np
import pandas as pd
import pytest

import pca_core as pc
from pca_core.results.catalogue import findings_of
from pca_core.results.groups import permutation_test
from pca_core.results.groups.box_plot_request import ByGroup
from tests.helpers import HOSTILE, correlated, hostile_table, mixed, reproduced, wine

NUMBERS = ["x0", "x1", "x2", "x3"]
ROTATED = {
    "rotation": {"method": "oblimin", "components": 2},
    "component_names": ["size", "shape"],
    "reversed_components": [1],
}


def same_in_the_script(analysis, folder, groups, by_group):
    also = {"groups": {"permutations": 99, **groups}, "by_group": {**groups, **by_group}}
    also["features"] = {}
    saved = reproduced(analysis, folder, 2, also)
    sheets = {k: v for found in findings_of(analysis, 2, also) for k, v in found.sheets().items()}
    assert saved.keys() == sheets.keys()
    for name, sheet in sheets.items():
        ours = sheet.build()
        theirs = saved[name].astype(dict.fromkeys(ours.select_dtypes("str"), "str"))
        pd.testing.assert_frame_equal(theirs, ours, check_dtype=False, rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize(
    ("choices", "column", "shown"),
    [
        ({}, "site", {"component": 2}),
        ({"weights": "x4"}, "site", {"feature": "x1"}),
        ({"features": [*NUMBERS, "smoker"]}, "dose", {"feature": "x1", "prepared": True}),
        ({"supplementary_rows": [0, 5], "transform": "log"}, "flag", {"feature": "x2"}),
        (ROTATED, "site", {"component": 2}),
        ({"missing": "pairwise"}, "partly", {}),
        ({"correlation": "spearman"}, "many", {"feature": "x0"}),
        ({"row_normalisation": "snv"}, "group", {"feature": "x0"}),
        ({"differences": "difference", "date_column": "day"}, "group", {"feature": "x0"}),
        ({"excluded_rows": range(9, 60)}, "site", {}),
    ],
)
def test_the_script_repeats_them(tmp_path, choices, column, shown):
    table = mixed().assign(
        dose=[0.5, 2.5, 10.5] * 20,
        flag=[True, False] * 30,
        partly=["a", "b", None, "c"] * 15,
        many=[*(f"m{i % 25}" for i in range(58)), None, None],
        day=pd.date_range("2020-01-01", periods=60)[::-1].strftime("%Y-%m-%d"),
    )
    analysis = pc.fit(table, **{"features": NUMBERS} | choices)
    same_in_the_script(analysis, tmp_path, {"column": column}, shown)


def test_the_script_draws_the_same_sample(tmp_path, monkeypatch):
    monkeypatch.setattr(permutation_test, "_MOST_WORK", 1)
    table = correlated(1500, 3).assign(group=["a", "b", "b"] * 500)
    same_in_the_script(pc.fit(table), tmp_path, {}, {})


def test_the_script_on_wide_data_and_with_hostile_names(tmp_path):
    wide = correlated(12, 40).assign(group=["a", "b"] * 6)
    same_in_the_script(pc.fit(wide), tmp_path / "wide", {}, {"feature": "x7"})
    same_in_the_script(pc.fit(hostile_table()), tmp_path / "names", {}, {"feature": HOSTILE[3]})


def test_a_rotation_changes_the_boxes_but_not_the_test():
    plain, rotated = wine(), wine(**ROTATED)
    assert pc.compare_groups(rotated).f == pc.compare_groups(plain).f
    found = ByGroup(component=2).run(rotated, 2)
    medians = rotated.scores(2).iloc[:, 1].groupby(rotated.frame["class"], observed=True).median()
    np.testing.assert_allclose(found.boxes.table["median"], medians)
    assert "shape”" in found.reading()[0]


def test_boxes_are_in_the_tables_units():
    analysis = wine(transform="log")
    found = ByGroup(feature="malic_acid").run(analysis, 2)
    groups = analysis.frame.groupby("class", observed=True)["malic_acid"]
    table, columns = found.boxes.table, ["count", "mean", "25%", "50%", "75%"]
    np.testing.assert_allclose(table.iloc[:, [1, 2, 4, 5, 6]], groups.describe()[columns])
    # R's boxplot.stats of the first class, whose highest value is 4.04.
    assert table.loc[0, ["lower_whisker", "upper_whisker"]].tolist() == [1.35, 2.16]
    assert "highest in “class_2” (3.265) and lowest in “class_1” (1.61)" in found.reading()[0]


def test_weights_count_as_repeated_rows():
    table = correlated(30, 3).assign(group=["a", "b"] * 15, times=np.arange(30) % 4 + 1)
    boxes = ByGroup(feature="x0").run(pc.fit(table, weights="times"), 2).boxes.table
    repeated = table.loc[table.index.repeat(table["times"])].groupby("group")["x0"]
    np.testing.assert_allclose(boxes[["mean", "median"]], repeated.agg(["mean", "median"]))


@pytest.mark.parametrize("options", [{"feature": "absent"}, {"component": 3}, {"column": "no"}])
def test_a_wrong_name_is_refused(options):
    with pytest.raises(pc.DataError):
        findings_of(wine(), 2, {"by_group": options})


@pytest.mark.parametrize("name", ["features", "other_columns"])
def test_the_script_keeps_the_subjects_and_the_columns_that_a_test_rests_on(tmp_path, name):
    table = correlated(48, 4).assign(
        patient=[f"P{i // 4}" for i in range(48)],
        arm=["a"] * 24 + ["b"] * 24,
        site=["north", "south"] * 24,
    )
    analysis = pc.fit(table, features=NUMBERS, label="arm", supplementary=["site"])
    saved = reproduced(analysis, tmp_path, 2, [name])
    for file, sheet in findings_of(analysis, 2, [name])[0].sheets().items():
        pd.testing.assert_frame_equal(saved[file], sheet.build(), check_dtype=False, rtol=1e-6)


def test_the_script_needs_no_column_that_only_colours_the_heat_map(tmp_path):
    analysis = pc.fit(mixed(), features=NUMBERS)
    assert "heat_map" in reproduced(analysis, tmp_path, 2, {"heat_map": {"strips": ["site"]}})

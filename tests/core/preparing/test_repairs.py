"""Repairs give what the same work in pandas gives."""

import io
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

import pca_core as pc
from pca_core.exporting.methods import methods_paragraph
from pca_core.fitting.restore import restore
from pca_ui.command import flags
from pca_ui.command.parser import _parser

X = ["a", "b", "c"]
REPAIRS = {
    "cell_edits": [{"row": 7, "column": "a", "value": 2.5}],
    "recodes": [{"columns": ["arm"], "values": {"left": "port"}}],
    "derived": [{"name": "r", "operation": "ratio", "columns": ["a", "b"]}],
    "average_by": ["subject"],
}


def replicates():
    table = pd.DataFrame(np.random.default_rng(0).normal(9, 1, (36, 3)), columns=X)
    table.loc[7, "a"], table.loc[0, "c"] = 98765.5, np.nan
    subjects = [f"s{i % 12}" for i in range(36)]
    return table.assign(subject=subjects, arm=["left", "right"] * 18, run=list("xyz" * 12)[::-1])


def by_hand(table):
    table = table.copy()
    table.loc[7, "a"] = 2.5
    return table.assign(r=table.a / table.b).groupby("subject", sort=False)[[*X, "r"]].mean()


def test_all_four_match_pandas_and_leave_the_table_alone():
    table = replicates()
    a = pc.fit(table, **REPAIRS)
    np.testing.assert_allclose(a.scores(), pc.fit(by_hand(table)).scores())
    pd.testing.assert_frame_equal(table, replicates())
    assert a.frame.arm.iloc[a.rows].tolist() == ["port", "right"] * 6
    assert a.row_names(a.rows[:1]) == ["s0 (row 1)"]
    methods = methods_paragraph(a, 2, "t")
    assert "corrected 1 cell" in methods
    assert "36 rows gave 12 means, of 3 each" in methods


def test_a_replicate_is_left_out_before_averaging():
    table = replicates().assign(day=np.repeat(["mon", "tue", "wed"], 12))
    a = pc.fit(
        table,
        average_by=["subject"],
        excluded_rows=[7],
        row_filters=[pc.RowFilter("day", ["wed"], False)],
    )
    means = table[:24].drop(7).groupby("subject")[X].mean()
    np.testing.assert_allclose(a.eigenvalues, pc.fit(means).eigenvalues)
    assert a.rows.tolist() == [0, 1, 2, 3, 4, 5, 6, 8, 9, 10, 11, 19]
    assert a.frame.day.iloc[a.rows].isna().sum() == 11
    assert a.refit(supplementary_rows=[13]).supplementary.positions.tolist() == [1]


def test_new_rows_get_every_repair_but_the_cell_edits():
    table = replicates()
    a = pc.fit(table, **REPAIRS)
    moved = ~np.isclose(a.transform(table), a.scores()).all(axis=1)
    assert np.flatnonzero(moved).tolist() == [7]


def test_saved_work_and_the_script_repeat_them(tmp_path):
    table = replicates()
    a = pc.fit(table, **REPAIRS)
    pc.save_analysis(a, tmp_path / "with.pca")
    opened = pc.load_analysis(tmp_path / "with.pca").model
    np.testing.assert_allclose(opened.scores(), a.scores())
    pc.save_analysis(opened, tmp_path / "bare.pca", include_data=False)
    with zipfile.ZipFile(tmp_path / "bare.pca") as archive:
        assert not any(b"98765" in archive.read(name) for name in archive.namelist())
    bare = pc.load_analysis(tmp_path / "bare.pca").model
    np.testing.assert_allclose(restore(bare, table).scores(), a.scores())
    pc.write_script(a, tmp_path, 2)
    command = [sys.executable, "reproduce.py", "cleaned.csv"]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True)
    np.testing.assert_allclose(pd.read_csv(io.StringIO(printed), index_col=0), a.scores(2))


def test_a_filter_follows_a_merged_label_and_text_becomes_numbers():
    table = replicates().assign(ct=["Undetermined", "31.5", "28"] * 12)
    recodes = [*REPAIRS["recodes"], {"columns": ["ct"], "values": {"Undetermined": 40}}]
    a = pc.fit(table, recodes=recodes, row_filters=[pc.RowFilter("arm", ["left"])])
    assert (a.n_rows, a.frame.ct[:3].tolist()) == (18, [40, 31.5, 28])


def test_division_by_zero_is_missing():
    table = replicates()
    table.loc[2, "b"] = 0
    a = pc.fit(table, derived=REPAIRS["derived"])
    assert np.flatnonzero(a.frame.r.isna()).tolist() == [2]
    assert "Division by zero leaves “r” missing in row 3." in a.notes


def reviewed(labels):
    return pc.analyse(replicates()[X].drop(7).assign(kind=labels).to_csv(index=False).encode())


def test_case_is_merged_with_a_way_back_and_a_near_miss_is_asked():
    review = reviewed(["setosa"] * 16 + ["versicolor"] * 16 + ["Versicolor"] * 2 + ["setsoa"])
    assert [one.applied for one in review.corrections] == [True, False]
    assert set(review.accept(review.questions[0]).analysis.frame.kind) == {"setosa", "versicolor"}
    assert "Versicolor" in set(review.dismiss(review.applied[0]).analysis.frame.kind)


@pytest.mark.parametrize(
    "labels",
    [
        ["AaBb"] * 20 + ["AABB"] * 14 + ["aabb"],
        ["10 mM"] * 20 + ["10 mm"] * 15,
        ["siteA"] * 34 + ["siteB"],
        ["batch12"] * 34 + ["batch13"],
    ],
)
def test_labels_that_really_differ_stay(labels):
    assert not reviewed(labels).corrections


def test_the_flags_make_the_same_recipe():
    line = (
        "fit t --correct 8 a 2.5 --recode arm left port --derive r ratio a,b --average-by subject"
    )
    assert pc.Recipe(**flags.recipe_changes(_parser("fit").parse_args(line.split()))) == pc.Recipe(
        **REPAIRS
    )


def test_files_in_parts_recode_and_derive_and_refuse_the_rest(tmp_path):
    (table := replicates().dropna()).to_csv(path := tmp_path / "t.csv", index=False)
    recipe = pc.Recipe(recodes=REPAIRS["recodes"], derived=REPAIRS["derived"])
    np.testing.assert_allclose(
        pc.fit_files([path], recipe).eigenvalues, pc.fit(table, recipe).eigenvalues
    )
    for field in ("cell_edits", "average_by"):
        with pytest.raises(pc.DataError, match="the files"):
            pc.fit_files([path], pc.Recipe(**{field: REPAIRS[field]}))

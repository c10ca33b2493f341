"""The workbook, as two independent readers see it."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from python_calamine import CalamineWorkbook

from pca_core.exporting.workbook import to_workbook
from pca_core.results.sheet import Sheet


def workbook_of(table, doubt=""):
    return io.BytesIO(to_workbook({"t": Sheet.of("A & B", "", table)}, doubt))


@pytest.mark.parametrize("engine", ["openpyxl", "calamine"])
def test_every_digit_and_gap_stays_in_its_place_across_blocks(engine, monkeypatch):
    monkeypatch.setattr("pca_core.exporting.workbook._BLOCK_CELLS", 200)
    rng = np.random.default_rng(0)
    values = rng.normal(size=(50, 30)) * 10.0 ** rng.integers(-30, 15, (50, 30))
    values[:20][rng.random((20, 30)) < 0.3] = np.nan
    table = pd.DataFrame(values).add_prefix("x")
    assert_array_equal(pd.read_excel(workbook_of(table), engine=engine), values)


def test_each_kind_of_column():
    table = pd.DataFrame(
        {
            "whole": pd.array([None, 7], "Int64"),
            "flag": [True, False],
            "ratio": [-np.inf, 0.5],
            "mixed": ["007", 7.5],
            "group": pd.Categorical(["a", None]),
            "day": pd.to_datetime([None, "2020-01-31"]),
        }
    )
    assert list(openpyxl.load_workbook(workbook_of(table))["A & B"].values)[1:] == [
        (None, 1, "-inf", "007", "a", None),
        (7, 0, 0.5, 7.5, None, "2020-01-31 00:00:00"),
    ]


def test_text_comes_back_as_it_was_typed():
    texts = [" a ", "a\r\nb", "\x01", "_x0041_", "é😀", "&amp;", "<r>x</r>", "</t><f>1</f>", "=A1"]
    table = pd.DataFrame([[*texts, "x" * 40_000]], columns=[*texts, "long"])
    book = CalamineWorkbook.from_filelike(workbook_of(table))
    assert book.get_sheet_by_index(0).to_python() == [[*texts, "long"], [*texts, "x" * 32_767]]


def test_the_layout():
    table = pd.DataFrame(np.ones((3, 28)))
    doubt, page = openpyxl.load_workbook(workbook_of(table, "Check <this>."))
    assert (doubt["A1"].value, doubt["A1"].alignment.wrap_text) == ("Check <this>.", True)
    assert (page.freeze_panes, page["A1"].font.b, page["A2"].font.b) == ("A2", True, False)
    streamed = openpyxl.load_workbook(workbook_of(table), read_only=True)
    assert streamed.active.calculate_dimension() == "A1:AB4"


def test_a_table_with_no_rows_keeps_its_headings():
    table = pd.DataFrame({"a": pd.Series(dtype=str), "b": pd.Series(dtype=float)})
    assert list(openpyxl.load_workbook(workbook_of(table)).active.values) == [("a", "b")]

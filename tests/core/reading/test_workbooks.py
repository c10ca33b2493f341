import io
import zipfile

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_array_equal
from openpyxl.chart import BarChart, Reference

import pca_core as pc
from pca_core.base.errors import NotATableError
from pca_core.base.notes import Caution
from tests.helpers import FIXTURES, B, says

ROWS = [list(B), *B.to_numpy().tolist()]


def book(rows=ROWS, merged=(), **cells):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    for address, value in cells.items():
        workbook.active[address] = value
    for span in merged:
        workbook.active.merge_cells(span)
    return workbook


def read(workbook, **options):
    workbook.save(out := io.BytesIO())
    return pc.read_table(out.getvalue(), **options)


def assert_is_b(table):
    assert list(table.frame) == list(B)
    assert_array_equal(table.frame, B)


def cautions(table):
    return " ".join(note for note in table.notes if isinstance(note, Caution))


@pytest.mark.parametrize("address", ["XFD1", "A1048576", "XFD1048576"])
def test_a_far_cell_is_left_out_and_named(address):
    table = read(book(**{address: 7}))
    assert_is_b(table)
    assert f"far from the table: {address}." in cautions(table)


def ods_with_cell_after(rows, columns):
    far = (
        f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell/>'
        f'</table:table-row><table:table-row><table:table-cell table:number-columns-repeated="'
        f'{columns}"/><table:table-cell office:value-type="float" office:value="3"/>'
        "</table:table-row></table:table>"
    )
    out = io.BytesIO()
    with zipfile.ZipFile(FIXTURES / "small.ods") as small, zipfile.ZipFile(out, "w") as copy:
        for name in small.namelist():
            copy.writestr(name, small.read(name).replace(b"</table:table>", far.encode()))
    return out.getvalue()


def test_a_far_cell_in_ods_is_left_out_or_named_in_the_refusal():
    table = pc.read_table(ods_with_cell_after(2, 701))
    assert_is_b(table)
    assert "ZZ10" in cautions(table)
    with pytest.raises(NotATableError, match="as far as ZZ1000008"):
        pc.read_table(ods_with_cell_after(1_000_000, 701))


def test_a_table_may_itself_be_far_away():
    workbook = book()
    workbook.active.move_range("A1:C7", rows=900_000, cols=9000)
    assert_is_b(read(workbook))


def test_scattered_cells_are_refused_with_their_reach():
    workbook = book()
    for step in range(1, 100):
        workbook.active.cell(step * 900, step * 90, 1)
    with pytest.raises(pc.DataError, match="as far as MDR89100"):
        read(workbook)


@pytest.mark.parametrize("place", [0, 1])
def test_a_notes_sheet_is_not_chosen_however_far_it_reaches(place):
    workbook = book()
    notes = workbook.create_sheet("notes", place)
    notes["A1"], notes["XFD1048576"] = "About", "End"
    table = read(workbook)
    assert_is_b(table)
    assert not cautions(table)


def test_errors_and_formulas_with_no_value_are_named():
    table = read(book(B3="#DIV/0!", C5="=A5*2"))
    assert np.isnan([table.frame["b"][1], table.frame["c"][3]]).all()
    assert "“#DIV/0!” in B3." in cautions(table)
    assert "no stored value count as missing: C5." in cautions(table)


def test_a_sheet_of_formulas_with_no_values_says_so():
    with pytest.raises(pc.DataError, match=r"no stored value.*A2 and B2"):
        read(book([["a", "b"], ["=1", "=2"]]))


def test_a_chart_sheet_is_not_damage():
    workbook, chart = book(), BarChart()
    chart.add_data(Reference(workbook.active, 1, 1, 1, 7))
    workbook.create_chartsheet("chart", 0).add_chart(chart)
    assert_is_b(read(workbook))
    with pytest.raises(pc.DataError, match="is a chart"):
        read(workbook, sheet="chart")
    workbook.remove(workbook["Sheet"])
    with pytest.raises(NotATableError, match="only charts"):
        read(workbook)


def test_a_group_merged_down_names_all_its_rows():
    rows = [[None, *row] for row in ROWS]
    table = read(book(rows, ["A2:A4", "A5:A7"], A1="Species", A2="alba", A5="nigra"))
    assert list(table.frame["Species"]) == ["alba"] * 3 + ["nigra"] * 3
    assert says(table, "merged", "A2:A4")
    assert not cautions(table)


def test_a_merged_title_and_footnote_stay_out():
    rows = [["Spring trial"], [], *ROWS, ["Source: our own survey"]]
    assert_is_b(read(book(rows, ["A1:C2", "A10:C10"])))


def test_a_merged_header_gives_each_column_its_group():
    top = [["id", "Before", None, "After"], [None, "x", "y", "x", "y"]]
    rows = [[f"s{a}", a, b, c, a * b] for a, b, c in ROWS[1:]]
    table = read(book(top + rows, ["A1:A2", "B1:C1", "D1:E1"]))
    assert list(table.frame) == ["id", "Before x", "Before y", "After x", "After y"]


def test_a_number_merged_across_is_not_copied():
    table = read(book(merged=["B3:C3"]))
    assert_array_equal(table.frame.iloc[1], [2, 1, np.nan])
    assert "across several columns in B3:C3" in cautions(table)

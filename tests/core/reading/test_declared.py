"""What SPSS, Stata and workbooks declare beside their cells."""

import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pca_core as pc
from pca_core.base.notes import Caution
from pca_core.reading.formats.value_labels import sure_non_answers
from tests.helpers import FIXTURES, says

STORED = pc.ReadOptions.from_json("{}")
WEIGHTED = FIXTURES / "weighted.sav"
# PSPP's FACTOR, by weighted.sps beside the file.
WITH_WEIGHTS, WITHOUT_WEIGHTS = [1.666054, 0.942177, 0.391769], [1.362334, 1.021345, 0.616321]


def eigenvalues(analysis):
    """Scale them as SPSS does, to add up to the number of features."""
    return 3 * analysis.eigenvalues / analysis.eigenvalues.sum()


def saved(tmp_path, columns, write=pyreadstat.write_sav, **about):
    write(pd.DataFrame(columns), tmp_path / "file", **about)
    return (tmp_path / "file").read_bytes()


def test_weight_by_gives_pspps_eigenvalues():
    analysis = pc.analyse(WEIGHTED).analysis
    assert (analysis.recipe.weights, analysis.recipe.features) == ("w", ("a", "b", "c"))
    assert_allclose(eigenvalues(analysis), WITH_WEIGHTS, atol=1e-5)
    assert pc.analyse(WEIGHTED, features=["a", "b"]).analysis.recipe.weights == "w"


def test_the_weights_hold_in_parts_and_with_sample_information():
    samples = pc.read_table(b"id,arm\n" + b"".join(b"r%d,x%d\n" % (i, i % 2) for i in range(14)))
    for analysis in (pc.fit_files(WEIGHTED), pc.analyse(WEIGHTED, samples=samples).analysis):
        assert_allclose(eigenvalues(analysis), WITH_WEIGHTS, atol=1e-5)


def test_the_weights_can_be_taken_away():
    frame = pc.read_table(WEIGHTED).frame
    for analysis in (
        pc.fit(frame).refit(weights=None),
        pc.fit(frame, weights=None),
        pc.fit(frame, pc.suggest_recipe(frame, weights=None)),
        pc.analyse(WEIGHTED, options=pc.ReadOptions(file_weights="ignore")).analysis,
    ):
        assert_allclose(eigenvalues(analysis), WITHOUT_WEIGHTS, atol=1e-5)
    assert pc.suggest_recipe(frame).weights == "w"
    assert pc.suggest_recipe(pc.read_table(WEIGHTED, STORED).frame).weights is None


SPSS_APRIL = (np.datetime64("2020-04-01") - np.datetime64("1582-10-14")).astype(int) * 86400


@pytest.mark.parametrize(
    ("display", "number", "text"),
    [
        *((x, SPSS_APRIL, "2020-04-01") for x in ("MOYR8", "QYR8", "WKYR10", "ADATE10", "DATE9")),
        ("DATETIME20", SPSS_APRIL + 3661, "2020-04-01 01:01:01"),
        *(("%tm", 723, "2020-04-01"), ("%tq", 241, "2020-04-01"), ("%th", 121, "2020-07-01")),
        *(("%tw", 3121, "2020-01-08"), ("%tdDD/NN/CCYY", 22006, "2020-04-01")),
        *(("%tm", -1, "1959-12-01"), ("%tc", 86_401_000, "1960-01-02 00:00:01")),
    ],
)
def test_dates_of_any_period_are_dates(tmp_path, display, number, text):
    write = pyreadstat.write_dta if "%" in display else pyreadstat.write_sav
    data = saved(
        tmp_path, {"t": [number, np.nan], "x": [1, 2]}, write, variable_format={"t": display}
    )
    column = pc.read_table(data).frame["t"]
    assert (column[0], pd.isna(column[1])) == (text, True)


@pytest.mark.parametrize(("display", "unit"), [("TIME8", 1), ("DTIME11", 1), ("%tcHH:MM:SS", 1000)])
def test_durations_pass_24_hours(tmp_path, display, unit):
    write = pyreadstat.write_dta if "%" in display else pyreadstat.write_sav
    columns = {"t": np.array([3600.0, 90000, 50]) * unit, "x": [1.5, 2, 0], "y": [4, 2.5, 3]}
    data = saved(tmp_path, columns, write, variable_format={"t": display})
    frame = pc.read_table(data).frame
    assert_allclose(frame["t"], [3600, 90000, 50])
    assert pc.suggest_recipe(frame).features == ("x", "y")
    assert pc.read_table(data, STORED).frame["t"][1] == "01:00:00"


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
@pytest.mark.parametrize(
    ("encoding", "word"),
    [("windows-1251", "Омск"), ("mac-roman", "Orné"), ("latin2", "Łódź"), ("euc-kr", "서울")],
)
def test_the_encoding_can_be_given(tmp_path, write, encoding, word):
    data = saved(tmp_path, {"town": ["QQQQ", "b"], "x": [1, 2]}, write)
    data = data.replace(b"QQQQ", word.encode(encoding))
    assert pc.read_table(data, encoding=encoding).frame["town"][0] == word


def test_a_wrong_encoding_is_named(tmp_path):
    data = saved(tmp_path, {"town": ["QQQQ", "b"]}).replace(b"QQQQ", b"\xce\xec\xf1a")
    with pytest.raises(pc.DataError, match="as ascii"):
        pc.read_table(data, encoding="ascii")
    with pytest.raises(pc.DataError, match="no text encoding"):
        pc.read_table(data, encoding="klingon")


def test_a_refusal_is_missing(tmp_path):
    labels = {"age": {99: "Refused"}, "sex": {1: "F", 2: "M", 3: "Prefer not to say"}}
    data = saved(tmp_path, {"age": [31, 99, 45], "sex": [1, 2, 3]}, variable_value_labels=labels)
    frame = pc.read_table(data).frame
    assert_array_equal(frame.isna(), [[False, False], [True, False], [False, True]])
    assert pc.read_table(data, literal_cells=["Refused"]).frame["age"][1] == 99
    assert not pc.read_table(data, STORED).frame.isna().any(axis=None)


@pytest.mark.parametrize(
    ("labels", "missing"),
    [
        ({1: "No response", 2: "To pain", 3: "To speech"}, []),
        ({1: "Eats well", 2: "Eats little", 3: "Refuses food"}, []),
        ({1: "Agree", 2: "Don't know", 3: "Disagree"}, []),
        ({1: "Low", 2: "High", 3: "Don't know / Refused"}, [3]),
        ({-1: "Missing", 0: "Low", 1: "High", 9: "No response"}, [-1, 9]),
    ],
)
def test_a_point_on_the_scale_is_not_missing(labels, missing):
    assert list(sure_non_answers(np.array(list(labels), float), labels, is_scale=True)) == missing


ROWS = [["a", "helper", "b"], [1, 7, 2], [90, 8, 90], [3, 9, 5], [4, 6, 1]]


def xlsx(rows=(), columns="", top=0, left=0):
    book = openpyxl.Workbook()
    for row in [[]] * top + ROWS:
        book.active.append([None] * left + row)
    for number in rows:
        book.active.row_dimensions[number].hidden = True
    for letter in columns:
        book.active.column_dimensions[letter].hidden = True
    book.save(out := io.BytesIO())
    return out.getvalue()


def ods():
    def cell(x):
        kind = "string" if isinstance(x, str) else f'float" office:value="{x}'
        return (
            f'<table:table-cell office:value-type="{kind}"><text:p>{x}</text:p></table:table-cell>'
        )

    rows = "".join(
        f'<table:table-row table:visibility="{"filter" if 90 in row else "visible"}">'
        f"{''.join(map(cell, row))}</table:table-row>"
        for row in ROWS
    )
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{x}="{urn}:{x}:1.0"' for x in ("office", "table", "text"))
    with zipfile.ZipFile(out := io.BytesIO(), "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest/>")
        file.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            '<table:table table:name="S"><table:table-column/>'
            f'<table:table-column table:visibility="collapse"/>{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return out.getvalue()


@pytest.mark.parametrize("make", [lambda: xlsx([3], "B"), lambda: xlsx([503], "D", 500, 2), ods])
def test_hidden_rows_and_columns_are_left_out_and_named(make):
    table = pc.read_table(data := make())
    assert_array_equal(table.frame, [[1, 2], [3, 5], [4, 1]])
    assert says(table, "1 hidden row (", "3)", "“helper”")
    assert any(isinstance(note, Caution) for note in table.notes)
    assert pc.read_table(data, table.options).frame.equals(table.frame)
    for options in (STORED, pc.ReadOptions(hidden="read")):
        assert_array_equal(pc.read_table(data, options).frame[ROWS[0]], ROWS[1:])


def test_hiding_loses_neither_the_names_nor_the_whole_table():
    assert list(pc.read_table(xlsx([1])).frame) == ROWS[0]
    assert_array_equal(pc.read_table(xlsx([2, 3, 4, 5])).frame, ROWS[1:])
    assert not says(pc.read_table(xlsx([9], "H")), "hidden")

"""Cells come back as typed, and an upload with the study's ids is offered for joining."""

import codecs
import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

import pca_core as pc
from pca_core.reading.original_cells import original_cells
from pca_core.reading.several.bundle import bundle
from pca_core.results.sheet import to_csv
from pca_ui.report import build_report
from pca_ui.state import corrections, further, own_data
from pca_ui.state.dataset import Dataset
from pca_ui.state.matching_ids import matching
from pca_ui.state.sources import FeatureSheet, SampleSheet, Source
from pca_ui.state.tab_session import TabSession
from pca_ui.state.workspace import Workspace

HEADER = ["", "code", "day", "Blei µg", "x", "x", "note"]
ROWS = [
    [f"S{i}", f"{i:03}", f"{i + 1:02}.03.2024", f"{i},50", f"-{i * i % 7},5", f"{i % 5}", "ok"]
    for i in range(20)
]
ROWS[1][3], ROWS[2][3], ROWS[3][5], ROWS[4][6] = "<0,5", "n.d.", "-999", "=1+1"


def file_of(kind):
    frame = pd.DataFrame(ROWS, columns=HEADER)
    if kind == "xlsx":
        book = openpyxl.Workbook()
        for row in (HEADER, *ROWS):
            book.active.append(row)
        book.active["G6"].data_type = "s"
        book.save(out := io.BytesIO())
        return out.getvalue()
    return (
        frame.to_html(index=False) if kind == "html" else frame.to_csv(sep=";", index=False)
    ).encode()


def study_of(data, **options):
    return corrections.started(Dataset.read(Source("a", data, pc.ReadOptions(**options))))


@pytest.mark.parametrize("kind", ["csv", "xlsx", "html"])
def test_cells_come_back_as_typed_beside_their_own_scores(kind):
    study = study_of(file_of(kind), missing_codes=["-999"]).with_choices(excluded_rows=[1])
    text = to_csv(own_data.with_results(study)).decode("utf-8-sig")
    header, *rows = csv.reader(io.StringIO(text))
    assert header[:8] == [*HEADER, "PC1"]
    assert [row[:7] for row in rows] == [[x.replace("=", "'=") for x in row] for row in ROWS]
    assert rows[1][7] == ""
    scores = [float(rows[i][7]) for i in study.analysis.rows]
    assert scores == pytest.approx(list(study.analysis.scores(1)["PC1"]))


def test_the_workbook_has_numbers_as_numbers_and_the_rest_as_text():
    page = openpyxl.load_workbook(io.BytesIO(own_data.as_workbook(study_of(file_of("csv")))))
    page = page["Data with results"]
    assert [page[x].value for x in ("B9", "D3", "F4", "G6")] == ["007", "<0,5", 2, "=1+1"]
    assert page["G6"].data_type == "s"


def test_a_known_exports_tallies_do_not_shift_the_rows():
    data = b"gene\ta\tb\ng1\t1\t2\n__no_feature\t9\t9\ng2\t3\t5\ng3\t4\t4\n"
    table = pc.read_table(data, export=pc.read_table(data).signs.export)
    assert list(original_cells(data, table.options)["gene"]) == ["g1", "g2", "g3"]


def test_a_transposed_table_says_that_it_is_as_read():
    study = study_of(measured("abcd").to_csv(index=False).encode(), transpose=True)
    assert "transposed" in own_data.meaning(study)
    assert list(own_data.with_results(study).iloc[:, 0]) == list("abcd")


def test_only_a_csv_with_accents_has_a_byte_order_mark():
    assert to_csv(pd.DataFrame({"a": ["e"]})) == b'a\n"e"\n'
    data = to_csv(table := pd.DataFrame({"id": ["é", "ü", "a"], "µg": [1.5, 2, 4]}))
    assert data.startswith(codecs.BOM_UTF8)
    for frame in (pd.read_csv(io.BytesIO(data)), pc.read_table(data).frame):
        assert frame.to_dict("list") == table.to_dict("list")


def measured(columns, ids=tuple(f"S{i}" for i in range(12))):
    values = np.random.default_rng(0).normal(size=(12, len(columns)))
    return pd.DataFrame({"id": ids, **dict(zip(columns, values.T, strict=True))})


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        (measured("abc"), measured(["age"]).assign(group=["x", "y"] * 6), SampleSheet),
        (measured("abc"), pd.DataFrame({"name": list("abc"), "mass": [1.5, 2, 4]}), FeatureSheet),
        (measured("abc"), measured("abcd"), None),
        (measured("abc", range(1, 13)), measured("xyz", range(1, 13)), None),
        (measured("abc"), measured("xyz", list("ABCDEFGHIJKL")), None),
    ],
)
def test_which_uploads_are_offered_as_information(first, second, kind):
    own, new = (Source("a", x.to_csv(index=False).encode()) for x in (first, second))
    found = matching(Dataset.read(own), new, new.read())
    assert (found and type(found.sheet)) is kind


def test_the_bootstrap_and_other_columns_enter_the_report_when_added():
    study = study_of(measured("abc").assign(kind=["x", "y"] * 6).to_csv(index=False).encode())
    phrases = ("with their 95% intervals", "Holm-adjusted p-values")
    for names in ((), ("stability", "other_columns")):
        report = str(build_report(further.requiring(study, names)))
        assert [x in report for x in phrases] == [bool(names)] * 2


@pytest.mark.parametrize("joins", [True, False])
def test_a_matching_upload_waits_in_its_own_browser_tab_for_one_click(joins):
    tab = TabSession(Workspace())
    for name, frame in (("assay", measured("abc")), ("other", measured("xyz"))):
        tab.upload(name, frame.to_csv(index=False).encode())
    assert tab.pending.count == 12
    assert TabSession(tab.work, tab.study_id).pending is None
    (tab.join_matching if joins else tab.open_matching)()
    assert tab.pending is None
    assert "x" in tab.study.dataset.frame
    assert tab.study.analysis.features == list("abc" if joins else "xyz")


def test_stacked_files_come_back_as_typed_beside_their_own_scores():
    jan = b"a,b,c\n1.50,<0.5,3\n2,Undetermined,1\n4,2.5,7\n3,1.5,2\n"
    feb = b"Title\n\nC;b;a\n1;2,50;1.250\n5;3,5;2,5\n2;1,5;3\n4;2,5;1\nSource: our lab\n"
    files = {"1.csv": jan, "1 (1).csv": jan, "2.csv": feb, "z.csv": b"file,room\n1,x\n2,y\n"}
    study = study_of(bundle(files.items()))
    table = own_data.with_results(study)
    assert "as you typed" in own_data.meaning(study)
    assert list(table)[:6] == [*"abc", "file", "room", "PC1"]
    assert list(table["a"]) == ["1.50", "2", "4", "3", "1.250", "2,5", "3", "1"]
    assert list(table["b"]) == ["<0.5", "Undetermined", "2.5", "1.5", "2,50", "3,5", "1,5", "2,5"]
    assert list(table["room"]) == list("xxxxyyyy")
    assert list(table["PC1"]) == pytest.approx(list(study.analysis.scores(1)["PC1"]))
    page = openpyxl.load_workbook(io.BytesIO(own_data.as_workbook(study)))["Data with results"]
    assert [page[x].value for x in ("A2", "B2", "A6")] == [1.5, "<0.5", "1.250"]


def test_a_row_of_only_missing_values_does_not_shift_the_cells():
    data = b"a,b\n1,2\nNA,NA\n3,5\n4,4\n"
    assert list(original_cells(data, pc.read_table(data).options)["a"]) == ["1", "3", "4"]


def test_stacked_cells_keep_their_rows_past_a_total_and_a_row_of_missing_values():
    rows = "".join(f"{i},{i * i},{9 - i}\n" for i in range(1, 8))
    ends = {"1.csv": "8,<1,2\n", "2.csv": "NA,NA,NA\n9,2,2\n", "3.csv": "28,140,35\n"}
    data = bundle((name, f"a,b,c\n{rows}{end}".encode()) for name, end in ends.items())
    table = pc.read_table(data)
    cells = original_cells(data, table.options)
    np.testing.assert_array_equal(pd.to_numeric(cells["a"], "coerce"), table.frame["a"])


def test_files_of_one_sample_each_say_that_they_are_as_read():
    texts = ("".join(f"{x},{(x * i) % 7}\n" for x in range(400, 420)) for i in (1, 2, 3))
    study = study_of(bundle((f"{i}.csv", x.encode()) for i, x in enumerate(texts)))
    assert "made of your files" in own_data.meaning(study)
    assert own_data.with_results(study)["PC1"].count() == 3


def test_a_means_results_are_on_its_first_replicate_which_keeps_its_cells():
    frame = measured("abc", list("ppqqrrssttuu"))
    study = study_of(frame.to_csv(index=False).encode()).with_choices(average_by=["id"])
    table = own_data.with_results(study)
    assert list(table["PC1"].notna()) == [True, False] * 6
    assert list(table["a"].astype(float)) == list(frame["a"])


@pytest.mark.parametrize("cell", ["=1+1", "-2+3", " @a", "-2\n=3", "\ta", "'=a"])
def test_one_formula_among_harmless_cells_is_guarded(cell):
    table = pd.DataFrame({"a": pd.array(["-1.5", None, "x", cell], "str"), "b": 1})
    written = pd.read_csv(io.BytesIO(to_csv(table)), keep_default_na=False)
    assert written["a"].tolist() == ["-1.5", "", "x", f"'{cell}"]

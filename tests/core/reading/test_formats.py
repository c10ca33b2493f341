import gzip
import io
import zipfile

import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import pca_core as pc
from pca_core.base.errors import NotATableError
from tests.helpers import FIXTURES, B, read, says

TEXT = B.to_csv(index=False).encode()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def workbook(**sheets):
    out = io.BytesIO()
    with pd.ExcelWriter(out) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    return out.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(gzip.compress(TEXT), id="gzip"),
        pytest.param(zipped({"t.csv": TEXT, "__MACOSX/._t.csv": b"x"}), id="zip"),
        pytest.param(B.to_parquet(), id="parquet"),
        pytest.param(workbook(data=B), id="xlsx"),
        pytest.param((FIXTURES / "small.xls").read_bytes(), id="xls"),
        pytest.param((FIXTURES / "small.ods").read_bytes(), id="ods"),
        pytest.param(TEXT.replace(b",", b"\t"), id="text"),
    ],
)
def test_the_bytes_decide_the_format(data, tmp_path):
    (path := tmp_path / "table.xls").write_bytes(data)
    pd.testing.assert_frame_equal(pc.read_table(path).frame, B.astype(float))


@pytest.mark.parametrize(
    "names",
    [["licences_2024.csv"], ["licences_2024.txt"], ["licences.csv", "LICENSE", "README.md"]],
)
def test_a_table_is_not_taken_for_paperwork(names):
    assert says(pc.read_table(zipped(dict.fromkeys(names, TEXT))), names[0], "from the zip")


def spoilt_zip(method):
    data = zipped({"t.csv": TEXT * 50}, method)
    return data[:48] + b"\xff" * 20 + data[68:]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (spoilt_zip(zipfile.ZIP_LZMA), "damaged"),
        (spoilt_zip(zipfile.ZIP_BZIP2), "damaged"),
        (zipped({"README.txt": TEXT}), "no table"),
        (zipped({"word/document.xml": b""}), "a document"),
        (b"\xd0\xcf\x11\xe0 cut short", "damaged"),
        (b"%PDF-1.7", "PDF"),
        (b"BM\x36\x10\0\0\0\0\0\0\x36", "picture"),
        (b"\xef\xbb\xbf \n", "empty"),
        (bytes(100), "zeros"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_no_option_can_help_is_not_a_table(data, cause):
    with pytest.raises(NotATableError, match=cause):
        pc.read_table(data)


@pytest.mark.parametrize(
    ("data", "options"),
    [(workbook(data=B), {"sheet": "other"}), (TEXT, {"encoding": "klingon"})],
    ids=["sheet", "encoding"],
)
def test_what_an_option_can_help_is_a_plain_error(data, options):
    with pytest.raises(pc.DataError, match="There is no") as raised:
        pc.read_table(data, **options)
    assert not isinstance(raised.value, NotATableError)


def test_a_sheet_can_be_chosen():
    data = workbook(first=B, second=B * 2)
    assert says(pc.read_table(data), "“first”", "“second”")
    assert_array_equal(pc.read_table(data, sheet="second").frame, B * 2)


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"t.csv": data})])
def test_the_size_limit_holds_after_unpacking(pack, monkeypatch):
    monkeypatch.setattr("pca_core.base.limits.MAX_BYTES", 10_000)
    with pytest.raises(NotATableError, match=r"Unpacked.*limit"):
        pc.read_table(pack(TEXT * 1000))


def test_transposing_keeps_annotation_rows_and_leaves_annotation_columns_out():
    rows = (
        "gene,length,s1,s2,s3,s4 / tissue,,liver,liver,lung,lung / "
        "g1,900,1,2,3,5 / g2,450,7,4,4,1 / g3,120,2,9,1,1"
    )
    assert read(rows).signs.samples_in_columns
    frame = read(rows, transpose=True).frame
    recipe = pc.suggest_recipe(frame)
    assert (recipe.features, recipe.label) == (("g1", "g2", "g3"), "tissue")
    assert list(frame["g2"]) == [7, 4, 4, 1]


def test_sample_information_joins_by_id_and_lists_the_unmatched():
    table = read("sample,x,y / s1,1,2 / s2,2,1 / s3,3,5 / s4,4,3")
    joined = pc.join_samples(table, read("id,group / s3,c / s1,a / s4,d / s9,z"))
    assert list(joined.frame["group"].astype(object).fillna("")) == ["a", "", "c", "d"]
    assert says(joined, "Unmatched", "s2")
    assert says(joined, "Unmatched", "s9")


def test_where_every_row_starts_alike_a_later_column_names_the_features():
    data = b"Country,Code,Indicator,2001,2002,2003\nPeru,PE,Births,1,2,4\nPeru,PE,Deaths,3,5,9\n"
    frame = pc.read_table(data, transpose=True, header_rows=1).frame
    assert frame.to_dict("list") == {
        "sample": [2001, 2002, 2003],
        "Births": [1, 2, 4],
        "Deaths": [3, 5, 9],
    }

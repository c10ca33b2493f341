import io

import pandas as pd
import pytest

import pca_core as pc
from pca_core.base.notes import Caution
from tests.helpers import says


def table_with(header, encoding):
    return (f"{header}\n" + "1;1;2\n2;3;1\n" * 15).encode(encoding)


@pytest.mark.parametrize("name", ["BMI", "MZ", "+BSA", "PAR1", "~{a", "<DATE>", "<b>"])
def test_ascii_is_text_however_it_starts(name):
    table = pc.read_table(table_with(f"{name};x;y", "ascii"))
    assert (list(table.frame), table.notes) == ([name, "x", "y"], ())


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        *(("Größe;µ;长度", e) for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")),
        ("Größe;µ;长度", "utf-32"),
        ("Probe;Größe;Länge", "cp1252"),
        ("Lieu;Température;Durée", "cp1252"),
        *((f"a;{name};b", "cp1252") for name in ("°C", "m²", "µg/m³", "Price (£)", "Mean ± SD")),
        ("µg/L;x;y", "cp1252"),
        ("Zn µg/L;Cu µg/L;Pb µg/L", "cp1252"),
        ("Größe;Zn µg/L;T °C", "cp1252"),
        ("Próbka;Długość;Szerokość", "cp1250"),
        ("Wiek;Płeć;x", "cp1250"),
        ("Вес;x;y", "cp1251"),
        ("Δείγμα;Μήκος;Πλάτος", "cp1253"),
        ("ชื่อ;ความยาว;ความกว้าง", "cp874"),
        ("名前;身長;体重", "cp932"),
        ("身高;体重;年龄", "gbk"),
        ("길이;너비;무게", "cp949"),
    ],
)
def test_names_are_right_and_the_options_read_them_again(header, encoding):
    data = table_with(header, encoding)
    table = pc.read_table(data)
    assert list(table.frame) == header.split(";")
    assert list(pc.read_table(data, table.options).frame) == header.split(";")
    by_pandas = pd.read_csv(io.BytesIO(data), sep=";", encoding=table.options.encoding)
    assert list(by_pandas) == header.split(";")
    assert says(table, "accents") != encoding.startswith("utf")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_accent_on_the_last_line_of_a_long_file(encoding):
    text = "ville,x,y\n" + "Lyon,1,2\nNice,3,1\n" * 20_000 + "Besançon,4,5\n"
    assert pc.read_table(text.encode(encoding)).frame["ville"].iloc[-1] == "Besançon"


@pytest.mark.parametrize("encoding", ["Windows-1252", "utf-8-sig", "UTF-16", "mac_roman", "cp437"])
def test_any_python_codec_can_be_given(encoding):
    table = pc.read_table(table_with("a;Größe;b", encoding), encoding=encoding)
    assert (table.frame.columns[1], table.options.encoding, table.notes) == ("Größe", encoding, ())


def test_a_guessed_older_encoding_shows_a_name():
    (note,) = pc.read_table(table_with("Probe;Größe;Länge", "cp1252")).notes
    assert "windows-1252, which gives “Größe”" in note
    assert not isinstance(note, Caution)


@pytest.mark.parametrize(
    ("header", "encoding"),
    [("Größe;Länge;x", "mac-roman"), ("Größe;Länge;x", "cp850"), ("长度;宽度;x", "gb18030")],
)
def test_a_doubtful_guess_shows_what_it_gave_and_can_be_overruled(header, encoding):
    data = table_with(header, encoding)
    guessed = pc.read_table(data)
    assert says(guessed, f"which gives “{guessed.frame.columns[0]}”")
    assert list(pc.read_table(data, encoding=encoding).frame) == header.split(";")


@pytest.mark.parametrize(
    "data", [bytes(range(1, 256)) * 4, table_with("長さ;重さ;x", "iso2022_jp")]
)
def test_what_only_decodes_as_control_characters_is_refused(data):
    with pytest.raises(pc.DataError, match="set its encoding"):
        pc.read_table(data)


@pytest.mark.parametrize("marks", [1, 2])
@pytest.mark.parametrize("encoding", [None, "utf-8", "utf-8-sig"])
@pytest.mark.parametrize("rows", ["1,2\n3,5\n4,4\n", "1,2\n# a remark\n3,5\n4,4\n"])
def test_byte_order_marks_before_a_quoted_name_or_a_number(marks, encoding, rows):
    for header, names in (('"a,b",c\n', ["a,b", "c"]), ("", ["column 1", "column 2"])):
        frame = pc.read_table(("\ufeff" * marks + header + rows).encode(), encoding=encoding).frame
        assert (list(frame), frame.to_numpy().tolist()) == (names, [[1, 2], [3, 5], [4, 4]])


def test_a_file_of_only_a_byte_order_mark_is_empty():
    with pytest.raises(pc.DataError, match="The file is empty"):
        pc.read_table("\ufeff\r\n".encode())

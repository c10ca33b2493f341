import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import pca_core as pc
from pca_core.base.notes import Caution
from tests.helpers import B, csv, read, says

CLEAN = "name,x,y / p,1.5,1200 / q,2.25,-3 / r,4,17.5 / s,0.5,8"


def assert_clean(table):
    assert list(table.frame) == ["name", "x", "y"]
    assert list(table.frame["name"]) == list("pqrs")
    assert_array_equal(table.frame[["x", "y"]].T, [[1.5, 2.25, 4, 0.5], [1200, -3, 17.5, 8]])


@pytest.mark.parametrize(
    "rows",
    [
        "name;x;y / p;1,5;1.200 / q;2,25;-3 / r;4;17,5 / s;0,5;8",
        'name,x,y / p,1.5,"1,200" / q,2.25,−3 / r,4,17.5 / s,0.5,8',
        "name   x     y / p    1.5  1200 / q    2.25   -3 / r    4    17.5 / s    0.5     8",
        f"sep=| / {CLEAN.replace(',', '|')}",
        f"Trial 4, spring / Exported 2024-01-05 /  / {CLEAN}",
        f"# made by a script / # version 2 / {CLEAN}",
        CLEAN.replace("y / ", "y / ,mm,kg / "),
        CLEAN.replace(",", " , "),
        CLEAN.replace(" / ", ",, / ,,,, / ") + ",,",
        f"{CLEAN} / Total,8.25,1222.5",
        f"{CLEAN} / ,8.25,1222.5",
        f"{CLEAN} /  / Source: our own survey",
        "name,x,y / p,1.5 kg,$1200 / q,2.25 kg,($3) / r,4 kg,$17.5 / s,0.5 kg,$8",
    ],
)
def test_an_untidy_file_reads_as_the_clean_one(rows):
    table = read(rows)
    assert_clean(table)
    assert_clean(read(rows, options=table.options))


def test_no_header_loses_no_row():
    assert_array_equal(pc.read_table(B.to_csv(header=False, index=False).encode()).frame, B)


def test_a_header_one_field_short_names_the_rows():
    assert list(read('"x" "y" / "p" 1 2 / "q" 3 5 / "r" 4 1').frame) == ["row name", "x", "y"]


@pytest.mark.parametrize("names", [["1990", "1991", "1992"], ["900.5", "902", "903.5"]])
def test_numbers_as_names(names):
    frame = pc.read_table(B.set_axis(names, axis=1).to_csv(index=False).encode()).frame
    assert (list(frame), len(frame)) == (names, 6)


def test_an_empty_column_moves_no_name():
    table = read("a,,b,c / 1,,2,9 / 2,,1,7 / 3,,5,8")
    assert_array_equal(table.frame[["a", "b", "c"]], B[:3])
    assert says(table, "Dropped 1 empty column")


def test_repeated_names_and_ids_are_all_kept():
    table = read("name,x,x / s1,1,2 / s1,2,5 / s2,4,3")
    assert pc.fit(table.frame).prepared().shape == (3, 2)
    assert says(table, "Renamed", "x (2)")


@pytest.mark.parametrize("stray", ["<LOD", "#DIV/0!", "broken"])
def test_a_late_stray_cell_is_missing_and_named(stray):
    table = read("x,y / " + "1,2 / 3,5 / " * 2000 + f"{stray},1 / 2.5,2", below_limit="missing")
    assert_array_equal(table.frame["x"][-2:], [np.nan, 2.5])
    assert says(table, stray, "“x”", "row 4001")


def test_missing_tokens_are_decided_by_column():
    frame = read("region,x / NA,1 / EU,2 / None,3 / NA,NA").frame
    assert list(frame["region"]) == ["NA", "EU", "None", "NA"]
    assert_array_equal(frame["x"], [1, 2, 3, np.nan])


def test_a_likely_missing_code_is_pointed_at_and_can_be_set():
    rows = "x,y / 1,2 / -200,3 / 2,5 / 4,1 / 3,3"
    assert says(read(rows), "-200", "missing code")
    assert pd.isna(read(rows, missing_codes=["-200"]).frame["x"][1])


def test_numbers_in_an_unknown_form_are_never_left_out_silently():
    assert says(read("x,y / 1,2.1 (0.3) / 2,3.4 (0.1) / 4,1.0 (0.2)"), "look like numbers", "“y”")


def test_an_ambiguous_mark_is_pointed_at():
    rows = "x;y / 1,234;5 / 2,500;3 / 7,125;4"
    assert says(read(rows), "two ways")
    assert read(rows, decimal=".").frame["x"][0] == 1234


def test_a_short_row_is_named():
    assert says(read("a,b,c / 1,2,9 / 2,1 / 3,5,8 / 4,3,3"), "Line 3", "too few fields")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (csv("a,b / 1,2 / 3,4 / 5,6,7,8 / 1,1 / 2,3"), "Line 4 has 4 fields"),
        (csv('a,b / 1,x / 2,"y / 3,z / 4,w'), "Line 3 opens a quote"),
        (b"", "empty"),
        (b"%PDF-1.7 ...", "PDF"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"a," * 100_001 + b"\n", "limit is 100,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(data, cause):
    with pytest.raises(pc.DataError, match=cause):
        pc.read_table(data)


def cautions(table):
    return " ".join(note for note in table.notes if isinstance(note, Caution))


@pytest.mark.parametrize("header", ["sample,181.07,132.1,204.12", "gene,0,0,6", "peak,900,400,700"])
def test_numbers_as_names_need_not_run_in_order(header):
    assert len(read(f"{header} / A,1,2,9 / B,2,1,7 / C,3,5,8 / D,4,3,3").frame) == 4


@pytest.mark.parametrize(
    "rows",
    [
        CLEAN.replace(" / r", " /  / name,x,y / r"),
        f"{CLEAN} / Mean,2.06,305.6 / SD,1.48,596.3",
        f"{CLEAN} /  / Mittelwert,2.06,305.6 / Min,0.5,-3 / Max,4,1200",
        "," + f"{CLEAN} / Total,8.25,1222.5 / Source: our lab,,".replace(" / ", " / ,"),
        CLEAN.replace("1200", "1.2D+03"),
    ],
)
def test_stacked_files_and_summaries_read_as_the_clean_file(rows):
    assert_clean(read(rows))


def test_max_is_also_a_name():
    assert len(read(f"{CLEAN} / Max,3,1").frame) == 5


def test_unnamed_remarks_shift_no_name():
    table = read("a,b,c / 1.5,2,9, / 2.5,1,7,recheck / 3.1,5,8, / 4.2,3,3,")
    assert list(table.frame["c"]) == [9, 7, 8, 3]


def test_a_bare_number_among_flagged_ones_is_kept():
    table = read("geo,y,z / A,10.4 p,2 / B,11.2 p,1 / C,12.0,5 / D,9.1 p,3")
    assert list(table.frame["y"]) == [10.4, 11.2, 12, 9.1]
    assert "Only some numbers" in cautions(table)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("s;a;b / A;1,5;1.994 / B;2,5;1.870 / C;3,1;2.310", "thousands mark"),
        ("s\ta\tb / A\t1\t1.204 / B\t2\t950 / C\t4\t12.300", "two ways"),
        ("s,a,b / All,10,11 / A,1,2 / B,2,1 / C,3,5 / D,4,3", "Row 1 is the total"),
        ("s,a,b / A,1,2 / B,2,1 / C,3,5 / D,4,3 / ,2.5,2.75", "average"),
        ("1,2 / 2,1 / 3,5", "no header"),
        ("900,400,700 / 1,2,9 / 2,1,7 / 3,5,8 / 4,3,3", "taken as names"),
    ],
)
def test_a_doubtful_reading_is_a_caution(rows, words):
    assert words in cautions(read(rows))


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("heading", ["q{}", "item {}"])
@pytest.mark.parametrize("answer", ["level {}", "{} days", "{} to 9", "{} Jan 2020"])
def test_spaces_inside_the_cells_do_not_separate_them(separator, heading, answer):
    codes = np.random.default_rng(0).integers(1, 6, (30, 12))
    names = [heading.format(i) for i in range(12)]
    table = pd.DataFrame(codes, columns=names).map(answer.format)
    read = pc.read_table(table.to_csv(sep=separator, index=False).encode())
    assert (read.options.separator, list(read.frame)) == (separator, names)


def test_spaces_still_separate_cells_that_hold_commas():
    rows = "".join(f"s{i} A,G,T {i}.5 {i * i}.25\n" for i in range(12))
    frame = pc.read_table(f"id alleles a b\n{rows}".encode()).frame
    assert frame.iloc[3].tolist() == ["s3", "A,G,T", 3.5, 9.25]


def test_stored_work_keeps_the_separator_that_was_guessed_for_it():
    codes = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (30, 12))).add_prefix("q")
    data = codes.map("level {}".format).to_csv(index=False).encode()
    assert [pc.read_table(data, format_version=v).options.separator for v in (1, 2)] == [" ", ","]


def test_thousands_in_a_comma_separated_file_need_no_check_beside_decimal_points():
    table = read('s,a,b / A,1.5,"41,235" / B,2.5,"7,866" / C,3.1,"10,014"')
    assert list(table.frame["b"]) == [41235, 7866, 10014]
    assert not cautions(table)
    assert "two ways" in cautions(read('s,a,b / A,1,"41,235" / B,2,"7,866" / C,5,"10,014"'))

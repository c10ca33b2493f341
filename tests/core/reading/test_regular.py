"""The quick ways through a large or wide file give what the plain way does."""

import gzip
from functools import partial

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import pca_core as pc
from pca_core.base import limits, partitions
from pca_core.base.errors import TooLargeError
from pca_core.reading import delimited, grid, regular
from pca_core.suggesting import size
from pca_ui.cli import main
from tests.helpers import correlated
from tests.ui.driver import App

FRAME = correlated(700, 4).round(2).astype(object).assign(kind=["a", "b"] * 350)
CELLS = [
    *("", "NA", " 1.5 ", "<LOD", "oops", "1,5", "inf", "12345678901234567891"),
    *('say "so"', "two\r\nlines", "long" * 150, "a\n1,2,3,4,b"),
]


@pytest.mark.parametrize("way", ["pieces", "lines"])
@pytest.mark.parametrize(
    "dialect",
    [{}, {"quoting": 1, "lineterminator": "\r\n"}, {"lineterminator": "\r"}, {"sep": ";"}],
    ids=str,
)
def test_every_way_reads_the_same(monkeypatch, way, dialect):
    monkeypatch.setattr(regular, "_PIECE_BYTES", 900)
    monkeypatch.setattr(regular, "_BLOCK_BYTES", 170)
    monkeypatch.setattr(regular, "_BLOCK_BYTES_FOR_A_COLUMN", 1)
    monkeypatch.setattr(regular, "BATCH_CELLS", 300)
    monkeypatch.setattr(regular, "_MOST_COLUMNS", 1 if way == "lines" else 1000)
    for cell in CELLS:
        frame = FRAME.copy()
        frame.loc[[555, 699], "x1"] = frame.loc[600:, "kind"] = cell
        text = frame.to_csv(index=False, **dialect).replace("a\n", "a\n\n", 2)
        data = (text.replace(".", ",") if "sep" in dialect else text).encode()
        quick = pc.read_table(data)
        with monkeypatch.context() as patch:
            patch.setattr(delimited, "regular_columns", lambda *_: None)
            plain = pc.read_table(data)
        pd.testing.assert_frame_equal(quick.frame, plain.frame)
        assert quick.notes == plain.notes
        assert quick.frame.x2.tolist() == FRAME.x2.tolist()


def test_one_odd_cell_in_a_transposed_file_changes_only_itself():
    frame = FRAME.drop(columns="kind").rename(index="gene{}".format)
    frame.iloc[600, 2] = "<0.8"
    table = pc.read_table(frame.to_csv().encode(), transpose=True, below_limit="half")
    frame.iloc[600, 2] = 0.4
    assert table.frame.iloc[:, 1:].to_numpy().tolist() == frame.T.to_numpy().tolist()


def test_only_a_matrix_in_its_own_order_is_not_copied():
    matrix = np.arange(12.0).reshape(3, 4).copy()
    assert grid.as_matrix(list(matrix), 4) is matrix
    assert grid.as_matrix(list(matrix)[::-1], 4).tolist() == matrix[::-1].tolist()


@pytest.fixture
def limit_of_100(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SMALLER_SIDE", 100)
    monkeypatch.setattr(size, "MAX_SMALLER_SIDE", 100)


def test_a_table_past_the_limit_is_refused_before_its_cells_are_parsed(limit_of_100):
    lines = correlated(102, 101).to_csv(index=False).splitlines(keepends=True)
    lines[50] = "1," + lines[50]  # Parsing would stop here.
    for data in ("".join(lines).encode(), gzip.compress("".join(lines).encode())):
        with pytest.raises(TooLargeError, match="102 rows and 101 features"):
            pc.analyse(data)


def test_rows_may_repeat_but_a_header_does_not_count(limit_of_100):
    rows = (b"1," * 100 + b"2\n" + b"3," * 100 + b"5\n") * 51
    assert size._least_shape(rows, pc.ReadOptions()) == (102, 101)
    joined = correlated(50, 101).to_csv(index=False).encode() * 2
    assert size._least_shape(joined, pc.ReadOptions()) == (100, 101)


def test_what_is_no_row_or_no_feature_does_not_count(limit_of_100):
    footed = correlated(100, 101).to_csv(index=False) + "\n\nSource: ours\n"
    assert pc.analyse(footed.encode()).analysis.n_rows == 100
    assert len(pc.analyse(correlated(102, 100).to_csv().encode()).analysis.features) == 100


def test_such_a_table_can_still_be_narrowed(limit_of_100, tmp_path):
    correlated(102, 101).to_csv(path := tmp_path / "large.csv", index=False)
    assert len(pc.analyse(path, most_variable=5).analysis.features) == 5
    assert [main(["fit", str(path), *flags]) for flags in ([], ["--features", "x1:x9"])] == [1, 0]
    app = App()
    app.tab.upload("large.csv", path.read_bytes())
    assert app.tab.entry.pending.table is None
    assert "Load it anyway and choose on Prepare" in [x.label for x in app.go("data").button]
    app.tab.accept_rejected()
    assert app.study.dataset.frame.shape == (102, 101)


def test_columns_that_are_looked_at_side_by_side_keep_their_own_ends(monkeypatch):
    monkeypatch.setattr(partitions, "_FEWEST_CELLS", 1)
    frame = correlated(700, 11).round(2).assign(x4=2.5, x9=np.nan)
    frame.loc[::9, "x7"] = -9999
    table = pc.read_table(frame.to_csv(index=False).encode())
    assert [(x.codes, x.columns) for x in table.signs.suspects] == [(("-9999",), ("x7",))]
    monkeypatch.setattr("pca_core.base.columns._CELLS_IN_ONE_CALL", 1)
    assert set(frame) - set(pc.suggest_recipe(table.frame).features) == {"x4", "x9"}


@pytest.mark.parametrize(
    ("values", "is_code"),
    [((92, 95, 99), False), ((981, 985, 999), False), ((90, 93, 999), True), ((65, 80, 99), True)],
)
def test_nines_close_above_a_narrow_range_are_no_code(values, is_code):
    frame = correlated(60, 3).assign(v=values * 20)
    assert bool(pc.read_table(frame.to_csv(index=False).encode()).signs.suspects) == is_code


def stated(frame, ending, folder):
    path = folder / f"table.{ending}"
    writers = {"sav": pyreadstat.write_sav, "dta": pyreadstat.write_dta}
    writers.get(ending, pd.DataFrame.to_parquet)(frame, path)
    return path


@pytest.mark.parametrize("ending", ["parquet", "sav", "dta"])
def test_a_file_that_states_its_shape_is_refused_unread(
    limit_of_100, tmp_path, monkeypatch, ending
):
    path = stated(correlated(102, 101), ending, tmp_path)
    monkeypatch.setattr(size, "read_table", None)
    with pytest.raises(TooLargeError, match="102 rows and 101 features"):
        pc.analyse(path)


def test_what_is_empty_between_a_parquet_files_ends_does_not_count(limit_of_100, tmp_path):
    frame = correlated(200, 101)
    frame.iloc[40:160, 0] = np.nan
    analysis = pc.analyse(stated(frame, "parquet", tmp_path)).analysis
    assert (analysis.n_rows, len(analysis.features)) == (200, 100)
    frame = correlated(102, 101)
    frame.iloc[50:52] = np.nan
    assert pc.analyse(stated(frame, "parquet", tmp_path)).analysis.n_rows == 100


@pytest.mark.parametrize("ending", ["parquet", "sav"])
def test_files_count_together_by_what_they_unpack_to(tmp_path, monkeypatch, ending):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    frame = pd.DataFrame({"a": [1.0, 2] * 2000, "b": [3.0, 5] * 2000})
    write = (
        partial(pyreadstat.write_sav, compress=True) if ending == "sav" else pd.DataFrame.to_parquet
    )
    write(frame, tmp_path / f"a.{ending}")
    assert len(pc.read_table(tmp_path).frame) == 4000
    write(frame, tmp_path / f"b.{ending}")
    with pytest.raises(pc.DataError, match="Taken together"):
        pc.read_table(tmp_path)


def test_the_values_in_a_parquet_list_count_towards_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    frame = pd.DataFrame({"a": [1.0, 2], "b": [[0.0] * 10_000] * 2})
    with pytest.raises(pc.DataError, match="Unpacked, the file"):
        pc.read_table(stated(frame, "parquet", tmp_path))


def test_columns_with_the_same_words_keep_their_own_cells_and_codes():
    text = b"a,b,c,d\nAA,AA,AG,AA\nAG,AG,AA,AG\nAA,AG,AA,AG\nnull,null,null,null\n"
    table = pc.read_table(text, header_rows=1, column_codes=[{"codes": ["AG"], "columns": ["d"]}])
    cells = ["".join(table.frame[name].astype(object).fillna("-")) for name in "abcd"]
    assert cells == ["AAAGAA-", "AAAGAG-", "AGAAAA-", "AA---"]
    assert any("“null” in “b”" in note for note in table.notes)

import io
import uuid

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

import pca_core as pc
from pca_core.base.errors import NotATableError
from tests.helpers import B, says

IDS = [uuid.UUID(int=2**127 + i) for i in range(6)]


def with_column(column):
    out = io.BytesIO()
    pyarrow.parquet.write_table(pa.table(B).append_column("extra", column), out)
    return pc.read_table(out.getvalue())


@pytest.mark.parametrize(
    ("column", "first"),
    [
        (pa.array([i.bytes for i in IDS], pa.uuid()), str(IDS[0])),
        (pa.array([b"p", b"q"] * 3), "p"),
        (pa.array([7, 8] * 3).dictionary_encode(), "7"),
        (pa.array([-(2**60) - i for i in range(1, 7)]), str(-(2**60) - 1)),
    ],
    ids=["uuid", "bytes of text", "category", "long id"],
)
def test_ids_and_categories_are_text(column, first):
    assert with_column(column).frame["extra"][0] == first


@pytest.mark.parametrize("value", [b"\xff\xfe", [1, 2], {"x": 1}])
def test_a_column_of_neither_numbers_nor_text_is_left_out_and_named(value):
    table = with_column(pa.array([value] * 6))
    assert list(table.frame) == list(B)
    assert says(table, "Left out", "“extra”")


def test_pandas_types_are_no_features():
    frame = B.assign(
        band=pd.interval_range(0, 6),
        month=pd.period_range("2024-01", periods=6, freq="M"),
        plot=pd.Categorical([10, 20, 30] * 2),
        wait=pd.to_timedelta([90, 5, 7, 1, 30, 2], unit="s"),
    )
    found = pc.read_table(frame.to_parquet()).frame
    assert list(found.iloc[0, 3:]) == ["(0, 1]", "2024-01", "10", 90]
    assert pc.suggest_recipe(found).features == tuple(B)


@pytest.mark.parametrize("index", [range(10, 16), [10, 4, 77, 3, 9, 5], list("pqrstu")])
def test_a_named_index_names_the_rows(index):
    frame = pc.read_table(B.set_axis(pd.Index(index, name="plant")).to_parquet()).frame
    assert list(frame) == ["plant", *B]
    assert list(frame["plant"]) == list(map(str, index))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data[50:],
        lambda data: data[:4] + bytes(200) + data[204:],
        lambda data: data.replace(b'"index_columns"', b'"index_columns,'),
    ],
)
def test_damage_is_called_damage(spoil):
    out = io.BytesIO()
    table = pa.table(B)
    with pyarrow.parquet.ParquetWriter(out, table.schema, store_schema=False) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata(table.schema.metadata)
    with pytest.raises(NotATableError, match="Parquet file is damaged"):
        pc.read_table(spoil(out.getvalue()))

"""Every file of the table counts once, and any other is named."""

import json

import pyarrow as pa
import pyarrow.parquet
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from tests.helpers import correlated, says, write_parts

FRAME = correlated(120, 3).round(4)
FIRST, REST = FRAME[:50], FRAME[50:]


def write(frame, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    if ".parquet" in path.name or path.name == "000001_0":
        frame.to_parquet(path, index=False)
    elif path.suffix == ".xlsx":
        frame.to_excel(path, index=False)
    elif path.suffix == ".zst":
        path.write_bytes(pa.compress(frame.to_csv(index=False).encode(), "zstd", asbytes=True))
    else:
        frame.to_csv(path, index=False, sep="\t" if path.suffix == ".tab" else ",")
    return path


def fits_whole(paths):
    model = pc.fit_files(paths)
    assert model.n_rows == len(FRAME)
    assert_allclose(model.eigenvalues, pc.fit(FRAME).eigenvalues)
    return model


@pytest.mark.parametrize(
    "name",
    [
        *("b.txt", "b.tab", "b.csv.bz2", "b.csv.zip", "b.csv.xz", "b.csv.zst", "b.xlsx"),
        *("b.parquet.gzip", "000000_0", "000001_0", "a.csv.gz", "a.parquet", "a.csv.1"),
    ],
)
def test_any_file_with_the_columns_is_read(tmp_path, name):
    write(FIRST, tmp_path / "a.csv")
    write(REST, tmp_path / name)
    assert not says(fits_whole(tmp_path), "Left out")
    fits_whole(write(FRAME, tmp_path / "alone" / name))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("README.md", b"x0,x1,x2\nare the columns", "by its name"),
        ("0-notes.txt", b"Measured in May.\nAsk Ann, or Bo.\n", "not have the table's columns"),
        ("more.jsonl", b'{"x0": 1}', "JSON"),
        ("0.csv", b"", "empty"),
        ("_more.csv", b"x0,x1,x2\n1,2,3\n", "starts with . or _"),
    ],
)
def test_another_file_is_named_with_the_cause(tmp_path, name, content, cause):
    (write_parts(FRAME, tmp_path, [50], "csv") / name).write_bytes(content)
    (tmp_path / "_SUCCESS").touch()
    (tmp_path / ".part-0.csv.crc").write_bytes(b"crc")
    for paths in (tmp_path, tmp_path / "*"):
        (note,) = (note for note in fits_whole(paths).notes if note.startswith("Left out"))
        assert note.startswith(f"Left out “{name}”:")
        assert cause in note


def test_a_text_file_that_lacks_one_column_is_refused(tmp_path):
    write(FIRST, tmp_path / "a.csv")
    write(REST[["x0", "x1"]], tmp_path / "b.txt")
    with pytest.raises(pc.DataError, match=r"“b.txt”: Line 1 lacks 1 column"):
        pc.fit_files(tmp_path)


@pytest.mark.parametrize("name", ["a.csv.gz", "a.zip", "a.csv.bak", "a (1).csv", "a.xlsx"])
def test_a_copy_counts_once(tmp_path, name):
    for own in ("a.csv", name):
        write(FIRST, tmp_path / own)
    write(REST, tmp_path / "b.csv")
    assert says(fits_whole(tmp_path), name, "repeats the rows of “a.csv”")


@pytest.mark.parametrize(("name", "rows"), [("a.csv.gz", FIRST), ("a.parquet", FRAME)])
def test_what_may_be_a_copy_is_refused(tmp_path, name, rows):
    write(FRAME, tmp_path / "a.csv")
    write(rows, tmp_path / name)
    with pytest.raises(pc.DataError, match=f"“a.csv” and “{name}” start with the same rows"):
        pc.fit_files(tmp_path)


def test_unfinished_work_of_spark_is_left_out(tmp_path):
    runs = write_parts(FRAME, tmp_path / "_runs", [50])
    write(FIRST, runs / "_temporary" / "0" / "part-0.parquet")
    for paths in (runs, runs / "**" / "*.parquet", runs / "**", sorted(runs.rglob("*.parquet"))):
        assert says(fits_whole(paths), "Left out “_temporary")


def test_linked_and_matched_folders_are_read_once(tmp_path):
    write(FIRST, tmp_path / "in" / "a.csv")
    (tmp_path / "in" / "more").symlink_to(write(REST, tmp_path / "far" / "b.csv").parent)
    (tmp_path / "in" / "loop").symlink_to(tmp_path / "in")
    fits_whole(tmp_path / "in")
    fits_whole(tmp_path / "in" / "*")


def commit(table, version, *actions):
    (log := table / "_delta_log").mkdir(exist_ok=True)
    (log / f"{version:020}.json").write_text("\n".join(map(json.dumps, actions)))


@pytest.fixture
def delta(tmp_path):
    for name, rows in {"old": FIRST * 2, "new 1": FIRST, "new 2": REST, "failed": REST}.items():
        write(rows, tmp_path / f"{name}.parquet")
    commit(tmp_path, 0, {"add": {"path": "old.parquet"}})
    commit(tmp_path, 1, {"add": {"path": "new%201.parquet"}}, {"remove": {"path": "old.parquet"}})
    commit(tmp_path, 2, {"add": {"path": "new%202.parquet"}})
    return tmp_path


def test_a_delta_table_is_read_at_its_latest_version(delta):
    assert says(fits_whole(delta), "Left out 2 files", "Delta")
    fits_whole(delta / "**" / "*.parquet")
    (delta / "_delta_log" / f"{0:020}.json").unlink()
    with pytest.raises(pc.DataError, match="Version 0 is missing"):
        pc.fit_files(delta)
    checkpoint = pa.table({"add": [{"path": "new%201.parquet"}, None]})
    pyarrow.parquet.write_table(checkpoint, delta / "_delta_log" / f"{1:020}.checkpoint.parquet")
    fits_whole(delta)


def test_rows_that_only_a_log_deletes_are_refused(delta):
    commit(delta, 3, {"add": {"path": "new%202.parquet", "deletionVector": {"cardinality": 1}}})
    with pytest.raises(pc.DataError, match="deletion vectors"):
        pc.fit_files(delta)
    (delta / ".hoodie").mkdir()
    with pytest.raises(pc.DataError, match="Hudi table"):
        pc.fit_files(delta)

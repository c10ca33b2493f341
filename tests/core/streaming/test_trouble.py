"""Files that disagree or are damaged, and workers that die."""

import gzip

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.streaming import head, parts
from tests.helpers import correlated, says, write_parts

FRAME = correlated(300, 3).round(3)


def with_line(path, number, text):
    lines = path.read_text().splitlines()
    lines[number - 1] = text
    path.write_text("\n".join(lines) + "\n")


@pytest.mark.parametrize(
    ("line", "text", "said"),
    [
        (150, "1,oops,3", "Line 150: “oops” in “x1” is no number"),
        (150, '1,"2,5",3', "Line 150: “2,5” in “x1”"),
        (150, "1,2", "Line 150 has too few fields"),
        (150, "1,2,3,4", "Line 150 has 4 fields"),
        (1, "x0,x1,y", "Line 1 lacks 1 column that the first file has: “x2”"),
    ],
)
def test_the_file_and_the_line_are_named(tmp_path, monkeypatch, line, text, said):
    monkeypatch.setattr(parts, "PART_BYTES", 700)
    monkeypatch.setattr(head, "_HEAD_BYTES", 1000)
    with_line(write_parts(FRAME, tmp_path, [100], "csv") / "part-1.csv", line, text)
    with pytest.raises(pc.DataError, match=f"“part-1.csv”: {said}"):
        pc.fit_files(tmp_path)


def test_another_unit_is_not_mixed_in(tmp_path):
    FRAME.assign(x1=FRAME.x1.astype(str) + " kg").to_csv(tmp_path / "a.csv", index=False)
    grams = FRAME.assign(x1=FRAME.x1.astype(str) + " g")
    grams[["x1", "x0", "x2"]].to_csv(tmp_path / "b.csv", index=False)
    assert_allclose(pc.fit_files(tmp_path / "a.csv").eigenvalues, pc.fit(FRAME).eigenvalues)
    with pytest.raises(pc.DataError, match=r"“b.csv”: Line 2: .* has another unit"):
        pc.fit_files(tmp_path)


def test_untidy_files_are_read_as_one(tmp_path):
    def text(rows):
        table = rows.to_csv(sep=";", decimal=",", index=False, na_rep="-99", lineterminator="\r\n")
        return f"Müller's run\r\n\r\n{table}\r\nSource: our own\r\n".encode("windows-1252")

    frame = FRAME.mask(FRAME > 110)
    (tmp_path / "a.csv").write_bytes(text(frame[:100]))
    (tmp_path / "b.csv.gz").write_bytes(gzip.compress(text(frame[100:][["x2", "x0", "x1"]])))
    model = pc.fit_files(tmp_path, options=pc.ReadOptions(missing_codes=["-99"]))
    assert_allclose(model.eigenvalues, pc.fit(frame).eigenvalues)
    assert says(model, "b.csv.gz", "Left out 1 row below the data")


def test_text_among_parquet_numbers_is_named(tmp_path):
    late = FRAME.astype({"x2": str})
    late.loc[41, "x2"] = "broken"
    late.to_parquet(write_parts(FRAME, tmp_path, [100]) / "part-2.parquet")
    with pytest.raises(pc.DataError, match=r"“part-2.parquet”: Row 42: “broken” in “x2”"):
        pc.fit_files(tmp_path)


@pytest.mark.parametrize("harm", [lambda x: x[:-50], lambda x: x[:40] + bytes(300) + x[340:]])
def test_a_damaged_file_is_named_and_leaves_no_scores(tmp_path, harm):
    model = pc.fit_files(write_parts(FRAME, tmp_path / "in", [100, 200]))
    model.write_scores(tmp_path / "out", 1)
    before = pd.read_parquet(tmp_path / "out")
    damaged = tmp_path / "in" / "part-2.parquet"
    damaged.write_bytes(harm(damaged.read_bytes()))
    for attempt in (
        lambda: pc.fit_files(tmp_path / "in"),
        lambda: model.write_scores(tmp_path / "out", 2),
    ):
        with pytest.raises(pc.DataError, match=r"“part-2.parquet” cannot be read"):
            attempt()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "out"]
    assert pd.read_parquet(tmp_path / "out").equals(before)


def test_scores_never_replace_other_files(tmp_path):
    model = pc.fit_files(write_parts(FRAME, tmp_path / "in", [100]))
    with pytest.raises(pc.DataError, match="holds the input"):
        model.write_scores(tmp_path / "in")
    write_parts(FRAME, tmp_path / "other", [])
    with pytest.raises(pc.DataError, match="holds other files"):
        model.write_scores(tmp_path / "other")


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_detection_limit_after_the_head_is_in_the_notes_and_the_methods(
    tmp_path, kind, monkeypatch
):
    monkeypatch.setattr(head, "_HEAD_BYTES", 1000)
    frame = correlated(12_000, 3).round(3).astype({"x1": str})
    frame.loc[11_990, "x1"] = "<0.8"
    model = pc.fit_files(write_parts(frame, tmp_path / "parts", [11_000], kind))
    assert not model.files.head.options.has_halved_cells
    assert says(model, "part-1", "half of it")
    assert "set to half of it" in model.files.reading.options.cell_sentences()[0]

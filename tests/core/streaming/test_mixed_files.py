"""Files of any format, encoding and layout fit as the whole table does."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.streaming import head, parts
from pca_ui.cli import main
from tests.core.streaming.test_fitting import assert_same
from tests.helpers import correlated, says, write_parts

CITIES = ["Zürich", "Genève", "São Paulo", "Bern, Mitte", 'The "Hague"']
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "windows-1252"]
LAYOUTS = [(",", "."), (",", "."), ("\t", "."), (";", ","), ("|", ".")]
TEXT = [".csv", ".tsv", ".txt", ".csv.gz", ".csv.bz2", ".csv.zip", ".csv.xz", ""]
PARQUET = [".parquet", ".parquet", ".parquet.gzip", "_0"]


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(parts, "PART_BYTES", 3000)
    monkeypatch.setattr(parts, "PART_CELLS", 300)
    monkeypatch.setattr(head, "_HEAD_BYTES", 2000)
    monkeypatch.setattr(head, "_HEAD_CELLS", 300)


def random_table(rng):
    rows, width = rng.integers(30, 400), rng.integers(2, 6)
    values = rng.normal(size=(rows, width)) @ rng.normal(size=(width, width)) * 10
    frame = pd.DataFrame(values, columns=["größe", "b", "c c", "d", "e"][:width])
    frame = frame.mask(rng.random(frame.shape) < rng.choice([0, 0.05]))
    frame["count"] = rng.integers(0, 500, rows)
    frame["city"] = rng.choice(CITIES, rows)
    frame["flag"] = pd.array(rng.random(rows) < 0.4, "boolean")
    frame["late"] = rng.choice(["north", "south", "two\nlines"], rows)
    for name in ("flag", "late", "b"):
        frame.loc[: rng.choice([-1, rows // 3]), name] = None
    return frame


def write_somehow(rows, stem, rng):
    rows = rows[rng.permutation(rows.columns)]
    suffix = rng.choice(TEXT + PARQUET)
    path = stem.with_name(stem.name + suffix)
    if suffix in PARQUET:
        return rows.to_parquet(path, index=rng.choice([None, False]), row_group_size=40)
    separator, decimal = LAYOUTS[rng.integers(len(LAYOUTS))]
    spell = [str, str.lower, str.upper][rng.integers(3)]
    rows = rows.assign(flag=[None if pd.isna(x) else spell(str(x)) for x in rows.flag])
    how = {"encoding": rng.choice(ENCODINGS), "lineterminator": rng.choice(["\n", "\r\n"])}
    return rows.to_csv(path, index=False, sep=separator, decimal=decimal, **how)


@pytest.mark.filterwarnings("ignore:.*will not write the byte order mark")
@pytest.mark.parametrize("seed", range(40))
def test_any_table_in_any_files_fits_as_it_does_whole(tmp_path, request, seed):
    rng = np.random.default_rng(seed)
    if seed % 2:
        request.getfixturevalue("small_parts")
    frame = random_table(rng)
    cuts = np.sort(rng.choice([0, 1, 2, *rng.integers(len(frame), size=6)], rng.integers(1, 6)))
    for number, rows in enumerate(np.split(np.arange(len(frame)), cuts)):
        write_somehow(frame.iloc[rows], tmp_path / f"part-{number}", rng)
    model, whole = (
        fit(source, features=list(frame), supplementary=[])
        for fit, source in ((pc.fit_files, tmp_path), (pc.fit, frame))
    )
    assert model.n_rows == whole.n_rows
    assert sorted(map(str.lower, model.features)) == sorted(map(str.lower, whole.features))
    assert_allclose(model.eigenvalues, whole.eigenvalues, atol=1e-9)
    assert_allclose(
        model.scores_of(model.new_rows(frame), 2).abs(), whole.scores(2).abs(), atol=1e-7
    )
    assert set(pc.fit_files(tmp_path).features) == set(pc.fit(frame).features)


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(5000, 200, -8, name="plant"),
        pd.Index(np.random.default_rng(0).permutation(9000)[:600], name="plant"),
        pd.Index(np.arange(600) % 70 * 3, name="plant"),
        pd.Index(np.linspace(0, 1, 600) ** 2, name="depth"),
    ],
    ids=["range", "integers", "repeated", "floats"],
)
def test_what_parquet_declares_is_no_feature(tmp_path, small_parts, index):
    frame = correlated(600, 3).set_axis(index)
    frame.insert(1, "plot", pd.Categorical(np.arange(600) % 7 * 100))
    frame.insert(1, "wait", pd.to_timedelta(np.arange(600) % 11, unit="s"))
    frame["__count"] = np.arange(600) * 7 % 130
    for number, rows in enumerate((frame[:3], frame[3:])):
        rows.to_parquet(tmp_path / f"{number}.parquet", row_group_size=100)
    whole = pc.read_table(frame.to_parquet()).frame
    model = pc.fit_files(tmp_path)
    assert model.features == ["x0", "x1", "x2", "__count"]
    assert_same(model, pc.fit(whole), whole)
    assert_allclose(model.sampled().source[index.name].astype(float), index)


def test_a_category_of_parquet_is_one_in_csv_too(tmp_path):
    frame = correlated(60, 3)
    frame.insert(1, "plot", pd.Categorical(np.arange(60) % 7 * 100))
    frame[:30].to_csv(tmp_path / "a.csv", index=False)
    frame[30:].to_parquet(tmp_path / "b.parquet")
    assert_same(pc.fit_files(tmp_path), pc.fit(frame), frame)


def test_a_given_encoding_is_for_the_files_that_are_not_unicode(tmp_path):
    frame = correlated(60, 3).assign(city=CITIES[:3] * 20)
    frame[:30].to_csv(tmp_path / "a.csv", index=False)
    frame[30:].to_csv(tmp_path / "b.csv", index=False, encoding="mac-roman")
    assert says(pc.fit_files(tmp_path), "In “b.csv”: Read as")
    model = pc.fit_files(
        tmp_path, options=pc.ReadOptions(encoding="mac-roman"), features=list(frame)
    )
    assert_same(model, pc.fit(frame, features=list(frame)), frame)


def test_quotes_may_first_appear_anywhere(tmp_path, small_parts):
    frame = correlated(900, 3).assign(remark=["plain"] * 300 + ["a\nb\nc\nd\n" * 9 + "e"] * 600)
    model = pc.fit_files(write_parts(frame, tmp_path, [], "csv"))
    assert len(model.files.parts) > 10
    assert_same(model, pc.fit(frame), frame)


@pytest.mark.parametrize("above", ["", "Run 7\n\n"])
def test_a_header_may_stand_alone(tmp_path, above):
    frame = correlated(60, 3)
    for name, rows in {"a": frame[:0], "b": frame, "c": frame[:0]}.items():
        (tmp_path / f"{name}.csv").write_text(above + rows.to_csv(index=False))
    assert_same(pc.fit_files(tmp_path), pc.fit(frame), frame)
    with pytest.raises(pc.DataError):
        pc.fit_files(tmp_path / "a.csv")


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_columns_may_start_empty(tmp_path, small_parts, kind):
    frame = correlated(900, 3).assign(site=["n", "s", "w"] * 300, code=["007", "012"] * 450)
    frame.loc[:400, ["x1", "site", "code"]] = None
    folder = write_parts(frame, tmp_path / "in", [300], kind)
    model = pc.fit_files(folder)
    assert_same(model, pc.fit(frame), frame)
    assert not says(model, "Dropped")
    pc.save_analysis(model, tmp_path / "a.pca", 2)
    assert (
        main(["project", str(tmp_path / "a.pca"), str(folder), "--out", str(tmp_path / "o")]) == 0
    )
    assert_allclose(pd.read_parquet(tmp_path / "o")[["PC1", "PC2"]], pc.fit(frame).scores(2))


def test_a_word_among_late_numbers_is_still_named(tmp_path, small_parts):
    frame = correlated(900, 3).astype({"x1": object})
    frame.loc[:400, "x1"], frame.loc[899, "x1"] = None, "oops"
    with pytest.raises(pc.DataError, match=r"“part-1.csv”: Line 2: “oops”"):
        pc.fit_files(write_parts(frame, tmp_path, [899], "csv"))


def test_the_commands_take_mixed_files(tmp_path):
    frame = correlated(90, 3).assign(city=CITIES[:3] * 30, flag=[True, False] * 45)
    (folder := tmp_path / "in").mkdir()
    frame[:30].to_csv(folder / "a.csv", index=False, encoding="windows-1252", sep=";", decimal=",")
    frame[30:60].to_csv(folder / "b.txt", index=False)
    frame[60:].to_parquet(folder / "c.parquet")
    out, new = tmp_path / "out", tmp_path / "new"
    assert main(["fit", str(folder), "--features", "*", "--scores", "--out", str(out)]) == 0
    assert main(["project", str(out / "analysis.pca"), str(folder), "--out", str(new)]) == 0
    for scores in (out / "scores", new):
        expected = pc.fit(frame, features=list(frame)).scores(2)
        assert_allclose(pd.read_parquet(scores)[["PC1", "PC2"]], expected, atol=1e-9)

import gzip
import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import pca_core as pc
from pca_core.exporting.methods import methods_paragraph
from pca_core.fitting.new_files import read_new_rows
from pca_core.reading.several.bundle import bundle
from pca_ui.command.parser import run

AXIS = np.arange(400.0, 440)
GENES = [f"gene{i}" for i in range(30)]
COUNTS = np.random.default_rng(0).integers(5, 900, (4, 30))


def packed(files):
    return bundle((name, x if isinstance(x, bytes) else x.encode()) for name, x in files.items())


def said(table):
    return " ".join(table.notes)


def line(slope, axis=AXIS):
    return "nm,signal\n" + "".join(f"{x},{slope * x + slope**2}\n" for x in axis)


def test_each_file_keeps_its_own_layout_and_a_stranger_is_named():
    files = {
        "m10.csv": "Title\n\nb;a;site\n2,5;<0,5;Köln\n4,5;3,5;Bonn\n".encode("utf-16"),
        "m2.csv.gz": gzip.compress(b"a,b,site\n1.5,7,Ulm\n2.25,8,Ulm\n"),
        "other.csv": "x,y,z\n1,2,3\n",
        "plot.png": b"\x89PNG",
        "Thumbs.db": b"\0",
    }
    table = pc.read_table(packed(files), below_limit="half")
    assert table.frame["a"].tolist() == [1.5, 2.25, 0.25, 3.5]
    assert table.frame["b"].tolist() == [7, 8, 2.5, 4.5]
    assert table.frame["file"].tolist() == ["m2.csv.gz"] * 2 + ["m10.csv"] * 2
    assert [name in said(table) for name in ("other", "plot", "Thumbs")] == [True, True, False]
    assert packed(files) == packed(dict(reversed(files.items())))
    pd.testing.assert_frame_equal(pc.read_table(packed(files), table.options).frame, table.frame)


def test_spectra_come_to_one_axis_with_groups_a_sheet_and_new_rows():
    files = {f"{'ab'[i % 2]}_{i}.csv": line(i) for i in range(1, 6)}
    files["a_6.csv"] = line(6, AXIS[::-1] + 0.25)
    files["sheet.csv"] = "id,dose\n" + "".join(f"{'ab'[i % 2]}_{i},{i}\n" for i in range(1, 7))
    review = pc.analyse(packed(files))
    frame = review.table.frame.set_index("sample")
    assert frame.loc["a_6", "401"] == pytest.approx(6 * 401 + 36)
    assert frame["dose"].tolist() == [2, 4, 6, 1, 3, 5]
    assert frame["name part 1"].tolist() == list("aaabbb")
    assert review.analysis.recipe.features == tuple(str(x) for x in range(401, 440))
    assert "Interpolated" in said(review.table)
    assert "one sample" in methods_paragraph(review.analysis, 1, "x", None, review.table.options)
    new = read_new_rows(line(9, AXIS + 0.5).encode(), review.analysis, review.table.options)
    assert new.frame["420"].tolist() == pytest.approx([9 * 420 + 81])
    assert len(pc.read_table(packed(files), several_files="rows").frame) == 240


@pytest.mark.parametrize(
    ("head", "row", "foot"),
    [
        ("", "{0}\t{1}", "__no_feature\t9\n__ambiguous\t3\n"),
        ("N_unmapped\t9\t9\t9\nN_noFeature\t5\t6\t7\n", "{0}\t999\t1\t{1}", ""),
        ("Name\tLength\tEffectiveLength\tTPM\tNumReads\n", "{0}\t9\t8.5\t1.5\t{1}", ""),
        ("target_id\tlength\teff_length\test_counts\ttpm\n", "{0}\t9\t8.5\t{1}\t1.5", ""),
        (
            "# Program\nGeneid\tChr\tStart\tEnd\tStrand\tLength\t{}.bam\n",
            "{0}\tX\t1\t9\t+\t9\t{1}",
            "",
        ),
    ],
)
def test_count_files_join_by_id(head, row, foot):
    files = {}
    for i, counts in enumerate(COUNTS):
        rows = [row.format(*pair) + "\n" for pair in zip(GENES, counts, strict=True)]
        files[f"s{i}/counts.txt"] = head.format(i) + "".join(rows[:: -1 if i else 1]) + foot
    frame = pc.read_table(packed(files)).frame.set_index("sample")
    assert (frame.index.tolist(), frame.columns.tolist()) == (["s0", "s1", "s2", "s3"], GENES)
    np.testing.assert_array_equal(frame, COUNTS)


def test_a_folder_goes_through_the_command_the_script_and_new_rows(tmp_path, capsys):
    (folder := tmp_path / "months").mkdir()
    numbers = np.random.default_rng(1).normal(size=(3, 20, 2)).round(3)
    for i, part in enumerate(numbers):
        pd.DataFrame(part, columns=["x", "y"]).to_csv(folder / f"{i}.csv", index=False)
    table = pc.read_table(sorted(folder.iterdir(), reverse=True))
    np.testing.assert_array_equal(table.frame[["x", "y"]], numbers.reshape(-1, 2))
    assert pc.analyse(folder).analysis.recipe.features == ("x", "y")
    assert run(["fit", str(folder), "--out", str(out := tmp_path / "out")]) == 0
    assert len(pd.read_csv(out / "scores.csv")) == 60
    script = [sys.executable, "reproduce.py", "cleaned.csv"]
    assert subprocess.run(script, cwd=out, capture_output=True, check=False).returncode == 0
    capsys.readouterr()
    assert run(["project", str(out / "analysis.pca"), str(folder)]) == 0
    assert len(capsys.readouterr().out.splitlines()) == 61


def measured(seed=0, rows=12, **more):
    numbers = np.random.default_rng(seed).normal(10, 2, (rows, 3)).round(2)
    columns = {name: np.resize(cells, rows) for name, cells in more.items()}
    return pd.DataFrame(numbers, columns=list("abc")).assign(**columns).to_csv(index=False)


@pytest.mark.parametrize(
    ("others", "own"),
    [
        (["007", "010"], ["007", "A10"]),
        (["1", "2", "3"], ["1", "2a", "2b"]),
        (["1", "20"], ["007", "010"]),
        (["1", "2"], ["blank"]),
    ],
)
def test_labels_in_one_file_are_not_lost_among_the_others_numbers(others, own):
    files = {"a.csv": measured(0, 30, code=others), "b.csv": measured(1, 6, code=own)}
    table = pc.read_table(packed(files))
    assert table.frame["code"].tolist() == [*np.resize(others, 30), *np.resize(own, 6)]
    asked = pc.read_table(packed(files), number_columns=["code"])
    assert asked.frame["code"].dtype == float
    assert "as text" not in said(asked)


@pytest.mark.parametrize(
    "own", [["Undetermined", "Undetermined", "35"], ["<LOD"], ["failed"], [""]]
)
def test_a_file_of_failed_measurements_leaves_the_column_numeric(own):
    files = {"a.csv": measured(0, 30, ct=[21.5, 30.25]), "b.csv": measured(1, 6, ct=own)}
    assert pc.read_table(packed(files)).frame["ct"][:2].tolist() == [21.5, 30.25]


def test_a_sheets_labels_are_not_lost_where_few_rows_have_them():
    files = {"a.csv": measured(0, 30), "b.csv": measured(1, 3), "c.csv": measured(2, 3)}
    files["sheet.csv"] = "file,room\na,1\nb,attic\nc,cellar\n"
    assert set(pc.read_table(packed(files)).frame["room"]) == {"1", "attic", "cellar"}


@pytest.mark.parametrize(
    ("names", "sheet", "joins"),
    [
        ("1 2 3", "x,y,z\nfoo,1,2\nbar,3,4\nbaz,5,7\n", False),
        ("10 20 30", "y,z\n10,2\n20,4\n50,7\n", False),
        ("1 2 3", "File no,z\n1,2\n2,4\n3,7\n", True),
        ("1047 2210 3001", "y,z\n1047,2\n2210,4\n3001,7\n", True),
        ("01 02 c", "y,z\n01,2\n02,4\nc,7\n", True),
    ],
)
def test_small_whole_numbers_join_a_sheet_only_with_a_second_sign(names, sheet, joins):
    files = {f"{name}.csv": measured(i) for i, name in enumerate(names.split())}
    table = pc.read_table(packed(files | {"notes.csv": sheet}))
    assert ("z" in table.frame, "Left out “notes.csv”" in said(table)) == (joins, not joins)


@pytest.mark.parametrize("heading", ["Plot", "y"])
def test_small_numbers_in_a_column_join_a_sheet_under_the_same_heading(heading):
    files = {
        "a.csv": measured(plot=["1", "2", "3", "<1"]),
        "b.csv": f"{heading},z\n1,2\n2,4\n3,7\n",
    }
    assert ("z" in pc.read_table(packed(files)).frame) == (heading == "Plot")


def test_a_long_tables_values_stay_numbers_beside_a_file_of_words():
    numbers = "".join(f"s{i},{name},{i}.5\n" for i in range(5) for name in "xy")
    files = {"a.csv": f"id,what,value\n{numbers}", "b.csv": "id,what,value\ns0,z,yes\ns1,z,no\n"}
    pivot = {"samples": ["id"], "variable": "what", "value": "value"}
    assert pc.read_table(packed(files), pivot=pivot).frame["x"].dtype == float


SITES = [f"Q{i}" for i in range(12)]
TALLIES = ["".join(f"{x}\t{n}\n" for x, n in zip(GENES, own, strict=True)) for own in COUNTS]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ([measured(0), measured(1)], "The rows of 2 files were combined into one table."),
        (
            [measured(site=SITES), "site,wet\n" + "".join(f"{x},{x[1:]}\n" for x in SITES)],
            "Sample information from “1.csv” was joined by its column “site”.",
        ),
        (TALLIES, "Each of 4 files was one sample, and their values were matched by id."),
        ([line(1), line(2), line(3)], "Each of 3 files was one sample, on a shared axis."),
        (
            [line(1), line(2), line(3, AXIS + 0.25)],
            "Each of 3 files was one sample, on a shared axis. We interpolated 1 file linearly to "
            "that axis. We left out 1 point that not every file reached.",
        ),
    ],
)
def test_the_methods_say_what_was_done_with_the_files_and_no_more(files, expected, tmp_path):
    review = pc.analyse(packed({f"{i}.csv": x for i, x in enumerate(files)}))
    assert "Read 1 file" not in said(review.table)
    pc.save_analysis(review.analysis, tmp_path / "a.pca", 1)
    saved = pc.load_analysis(tmp_path / "a.pca")
    for analysis, options in ((review.analysis, None), (saved.model, saved.options)):
        before, found, after = methods_paragraph(analysis, 1, "x", None, options).partition(
            expected
        )
        assert found
        assert "file" not in before + after


def write(folder, names):
    for seed, name in enumerate(names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(measured(seed))


@pytest.mark.parametrize(
    ("names", "batch", "new"),
    [
        ("a.csv b.csv c.csv", "file", "b.csv"),
        ("ctrl_1.csv ctrl_2.csv drug_1.csv drug_2.csv", "name part 1", "ctrl_2.csv"),
        ("ctrl1.csv ctrl2.csv drug1.csv drug2.csv", "name part 1", "ctrl2.csv"),
        ("ctrl1.csv drug1.csv drug2.csv", "name part 1", "drug*"),
        ("north/a.csv south/a.csv south/b.csv", "file", "south/a.csv"),
        ("north/a.csv south/a.csv south/b.csv", "name part 1", "south"),
        ("site=n/a.csv site=s/a.csv", "site", "site=s/a.csv"),
    ],
)
def test_new_files_take_their_batch_from_their_names(names, batch, new, tmp_path, capsys):
    write(folder := tmp_path / "plates", names.split())
    review = pc.analyse(folder, adjust={"remove": [batch]})
    pc.save_analysis(review.analysis, path := tmp_path / "a.pca", 2, include_data=False)
    assert run(["project", str(path), str(folder / new)]) == 0
    scores = pd.read_csv(io.StringIO(capsys.readouterr().out))["PC1"]
    expected = review.analysis.scores(1)["PC1"][12:][: len(scores)]
    np.testing.assert_allclose(scores, expected, atol=1e-5)
    saved = pc.load_analysis(path)
    frame = pc.read_table(folder / new, saved.options).frame
    np.testing.assert_allclose(saved.model.transform(frame, 1)["PC1"], expected)


def test_a_new_file_of_an_unseen_batch_is_refused_by_its_name(tmp_path, capsys):
    write(tmp_path, ["plates/a.csv", "plates/b.csv", "c.csv"])
    review = pc.analyse(tmp_path / "plates", adjust={"remove": ["file"]})
    pc.save_analysis(review.analysis, path := tmp_path / "a.pca", 2)
    assert run(["project", str(path), str(tmp_path / "c.csv")]) != 0
    assert "No fitted row has “c.csv” in “file”" in capsys.readouterr().err
    own = measured(file=["b.csv"]).encode()
    table = read_new_rows(own, review.analysis, review.table.options, name="c.csv")
    assert set(table.frame["file"]) == {"b.csv"}


@pytest.mark.parametrize("name", ["ctrl_1.csv", "ctrl_1 and 1 more.zip"])
def test_parts_of_a_name_do_not_shift_where_its_folder_is_not_known(name, tmp_path):
    write(tmp_path, ["n/ctrl_1.csv", "n/drug_1.csv", "s/ctrl_1.csv", "s/drug_2.csv"])
    review, files = pc.analyse(tmp_path), {"ctrl_1.csv": measured(0), "drug_1.csv": measured(1)}
    data = files[name].encode() if name in files else packed(files)
    new = read_new_rows(data, review.analysis, review.table.options, name=name)
    assert list(new.frame) == [*"abc", "file"]

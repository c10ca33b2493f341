"""No export replaces an input, and none leaves unfinished files behind."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.exporting.files import replacing, write_durably, write_files
from pca_ui.report import write_report
from tests.helpers import FIXTURES, B, mixed, run_script

ENV = os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])}
WRITERS = {
    "scores.csv": lambda a, path: pc.write_tables(a, path.parent, 2),
    "IN_DOUBT.txt": lambda a, path: pc.write_tables(a, path.parent, 2),
    "reproduce.py": lambda a, path: pc.write_script(a, path.parent, 2),
    "cleaned.csv": lambda a, path: pc.write_script(a, path.parent, 2),
    "report.csv": write_report,
    "saved.csv": pc.save_analysis,
}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("name", WRITERS)
def test_no_writer_replaces_the_analysed_file(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mixed().to_csv(name, index=False)
    analysis, before = pc.analyse(name).analysis.refit(missing="median"), contents(tmp_path)
    monkeypatch.chdir(tmp_path.parent)
    with pytest.raises(pc.DataError, match="would replace the input"):
        WRITERS[name](analysis, tmp_path / name)
    assert contents(tmp_path) == before

    (tmp_path / name).unlink()
    WRITERS[name](analysis, tmp_path / name)


def test_the_file_stays_known_after_a_correction_and_a_join(tmp_path):
    (path := tmp_path / "scores.csv").write_bytes((FIXTURES / "tables/long_table.csv").read_bytes())
    ids = pc.read_table(path).frame[["Country"]].drop_duplicates().assign(region="north")
    review = pc.analyse(path, True, samples=pc.read_table(ids.to_csv(index=False).encode()))
    assert "region" in review.table.frame
    with pytest.raises(pc.DataError, match="would replace the input"):
        pc.write_tables(review.analysis, tmp_path)


@pytest.mark.parametrize("names", [("scores.csv", "sheet.csv"), ("data.csv", "scores.csv")])
def test_files_that_read_table_opened_are_spared(names, tmp_path):
    data, sheet = (tmp_path / name for name in names)
    mixed().to_csv(data, index=False)
    mixed()[["id"]].assign(region="north").to_csv(sheet, index=False)
    table = pc.join_samples(pc.read_table(data), pc.read_table(sheet))
    with pytest.raises(pc.DataError, match="would replace the input"):
        pc.write_tables(pc.fit(table.frame), tmp_path)


def test_the_script_spares_its_source(tmp_path):
    (path := tmp_path / "cleaned.csv").write_text("a;b\n1,5;2 kg\n2,5;1 kg\n4;7 kg\nn.d.;3 kg\n")
    before = contents(tmp_path)
    with pytest.raises(pc.DataError, match="would replace the input"):
        pc.write_script(pc.fit(pc.read_table(path).frame, missing="mean"), tmp_path, source=path)
    assert contents(tmp_path) == before


def test_ctrl_c_between_two_files_still_gives_all_or_none(tmp_path, monkeypatch):
    replace = Path.replace

    def interrupted(draft, target):
        monkeypatch.undo()
        replace(draft, target)
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_files(tmp_path, {"a": lambda: b"1", "b": lambda: b"2"})
    assert contents(tmp_path) == {tmp_path / "a": b"1", tmp_path / "b": b"2"}


def test_ctrl_c_while_a_folder_is_swapped_still_gives_the_new_one(tmp_path, monkeypatch):
    def swap():
        with replacing(tmp_path, ["scores"]) as drafts:
            (drafts / "scores").mkdir()
            (drafts / "scores/new").write_bytes(b"2")

    def interrupted(old, aside):
        monkeypatch.undo()
        old.replace(aside)
        raise KeyboardInterrupt

    (scores := tmp_path / "scores").mkdir()
    (scores / "old").touch()
    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        swap()
    assert contents(tmp_path) == {scores: False, scores / "new": b"2"}


def test_a_durable_file_is_private_and_survives_a_failed_write(tmp_path, monkeypatch):
    write_durably(path := tmp_path / "secret", b"old")
    assert sys.platform == "win32" or path.stat().st_mode & 0o777 == 0o600
    monkeypatch.setattr(os, "fsync", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        write_durably(path, b"new")
    assert contents(tmp_path) == {path: b"old"}


def test_a_write_spares_the_drafts_of_another_in_the_same_process(tmp_path):
    with replacing(tmp_path, ["a"]) as drafts:
        (drafts / "a").write_bytes(b"1")
        write_files(tmp_path, {"b": lambda: b"2"})
    assert contents(tmp_path) == {tmp_path / "a": b"1", tmp_path / "b": b"2"}


def test_a_later_run_clears_a_killed_runs_folders_but_not_a_live_ones(tmp_path):
    def later_run():
        pc.write_tables(pc.fit(B), tmp_path)
        return len(list(tmp_path.glob(".writing-*")))

    code = (
        "from pca_core.exporting import files\n"
        "files.write_files('.', {'x': lambda: input('waiting\\n')})"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, env=ENV, **pipes) as run:
        assert run.stdout.readline() == b"waiting\n"
        for folder in tmp_path.iterdir():
            os.utime(folder, (0, 0))
        assert later_run() == 1
        run.kill()
    assert later_run() == 0


def test_a_folder_with_no_lock_goes_only_if_it_is_old_and_holds_nothing_else(tmp_path):
    for name, file in (("leftover", "a"), ("chapter1", "thesis.tex"), ("starting", "lock")):
        (folder := tmp_path / f".writing-{name}").mkdir()
        (folder / file).touch()
        if name != "starting":
            os.utime(folder, (0, 0))
    write_files(tmp_path, {"a": bytes})
    left = {path.name for path in tmp_path.iterdir()}
    assert left == {"a", ".writing-chapter1", ".writing-starting"}


def test_the_report_and_the_script_know_how_analyse_read_the_file(tmp_path):
    path = FIXTURES / "tables" / "spectra_in_columns.csv"
    a = pc.analyse(path).analysis.refit(row_normalisation="snv")
    write_report(a, tmp_path / "report.html")
    assert "The table was transposed" in (tmp_path / "report.html").read_text()
    pc.write_script(a, tmp_path, 2, source=path)
    assert not (tmp_path / "cleaned.csv").exists()
    assert_allclose(run_script(tmp_path, path), a.scores(2), atol=1e-8)

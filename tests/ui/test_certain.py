"""Corrections that need no click, and the line that says what went in."""

import pytest
from numpy.testing import assert_array_equal

import pca_core as pc
from pca_ui.cli import main
from pca_ui.server.home import Home
from pca_ui.state.column_places import Place, moved, places, summary
from pca_ui.state.tab_session import TabSession
from pca_ui.state.workspace import Workspace
from tests.helpers import FIXTURES, correlated

BASE = correlated(40, 5).round(2)
WIDE = BASE.assign(total=BASE.sum(axis=1)).rename(index="s{}".format).reset_index(names="sample")
LONG = WIDE.melt("sample")


def tab_on(frame, work=None):
    tab = TabSession(work or Workspace())
    tab.upload("t.csv", frame.to_csv(index=False).encode())
    return tab


@pytest.mark.parametrize(("which", "rows", "left"), [(0, 240, 0), (1, 40, 1)])
def test_taking_back_lasts_through_a_reload_and_can_be_undone(which, rows, left, tmp_path):
    storage = Home(tmp_path, 1e9, 90).owners_storage
    tab = tab_on(LONG, Workspace(storage))
    assert (len(tab.study.applied), tab.study.analysis.features) == (2, list(BASE))
    tab.dismiss(tab.study.applied[which])
    tab = TabSession(Workspace(storage), tab.study_id)
    study = tab.study
    assert (study.analysis.n_rows, len(study.applied), study.corrections) == (rows, left, ())
    assert ("total" in study.analysis.features) == bool(which)
    tab.step(back=True)
    assert (len(tab.study.applied), tab.study.analysis.features) == (2, list(BASE))


@pytest.mark.parametrize(
    "name", ["two_missing_codes.csv", "likert_words.csv", "long_table.csv", "otu_table.tsv"]
)
def test_the_app_takes_back_as_the_library_does(name):
    review, tab = pc.analyse(FIXTURES / "tables" / name), TabSession(Workspace())
    tab.upload(name, review.data)
    tab.dismiss(tab.study.applied[0])
    back = review.dismiss(review.applied[0])
    assert (tab.study.recipe, tab.study.applied) == (back.analysis.recipe.as_asked, ())
    assert tab.study.dataset.frame.equals(back.table.frame)


def test_one_that_a_rereading_brings_to_light_is_applied():
    tab = TabSession(Workspace())
    tab.upload("t.csv", WIDE.drop(columns="total").to_csv(index=False).encode())
    source = tab.study.dataset.source
    tab.load_file(type(source)("t.csv", WIDE.to_csv(index=False).encode()), is_reread=True)
    assert (len(tab.study.applied), tab.study.analysis.features) == (1, list(BASE))


def test_one_that_is_reversed_by_hand_is_no_longer_claimed():
    study = moved(tab_on(WIDE).study, "total", Place.ANALYSED)
    assert (study.applied, len(study.corrections)) == ((), 1)


def test_the_command_says_so_and_takes_it_back(tmp_path, capsys):
    LONG.to_csv(path := tmp_path / "t.csv", index=False)
    assert main(["fit", str(path), "--out", str(tmp_path / "out")]) == 0
    assert "--dismiss 2 takes it back" in capsys.readouterr().out
    tab = TabSession(Workspace())
    tab.upload("a.pca", (tmp_path / "out/analysis.pca").read_bytes())
    assert (len(tab.study.applied), tab.study.analysis.features) == (2, list(BASE))
    for flags, words in (("--dismiss=2", "40 rows by 6"), ("--dismiss=1", "240 rows")):
        assert main(["fit", str(path), flags]) == 0
        assert words in capsys.readouterr().out
    assert main(["fit", str(path), "--features", "x0:x2,total"]) == 0
    assert "is the total" not in capsys.readouterr().out
    assert main(["fit", str(path), "--dismiss=3"]) == 1


def test_files_in_parts_give_the_whole_tables_result_or_the_cause(tmp_path, capsys):
    for frame, status, words in ((WIDE, 0, "40 rows by 5"), (LONG, 1, "long table")):
        for number in (0, 1):
            frame[number::2].to_csv(tmp_path / f"{number}.csv", index=False)
        assert main(["fit", str(tmp_path), "--in-parts"]) == status
        assert words in "".join(capsys.readouterr())


def test_any_column_moves_anywhere_and_back_to_the_first_result():
    first = tab_on(BASE.assign(year=[2001, 2002] * 20, kind=list("aabb") * 10)).study
    assert summary(first).endswith(
        "5 columns are analysed, coloured by “kind”. Set aside: “year” (calendar)."
    )
    for name, home in places(first).items():
        for place in Place:
            away = moved(first, name, place)
            assert places(away)[name] is place
            back = moved(away, name, home)
            assert back.recipe == first.recipe
            assert_array_equal(back.analysis.scores(2), first.analysis.scores(2))

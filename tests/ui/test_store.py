import errno
import os
import subprocess
import sys
from dataclasses import replace

import pytest
from numpy.testing import assert_allclose

from pca_ui.server.store import Store
from pca_ui.server.visitor import new_token
from pca_ui.state.dataset import NewFile
from pca_ui.state.desk import Desk
from pca_ui.state.shelf import Home
from tests.helpers import mixed

ANN, BOB, EVE = (new_token() for _ in range(3))


class Clock:
    """Every look at it takes a second."""

    now = 2e9

    def __call__(self):
        self.now += 1
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home", most_bytes=1e9, most_days=30)


def server(clock, home=None, megabytes=100):
    """A study of the test table is reckoned at a little over 1 MB."""
    return Store(megabytes * 2**20, most_seconds=5000, home=home, clock=clock)


def upload(store, token, seed=0):
    desk = Desk(store.workspace(token))
    desk.upload(f"table {seed}", mixed(seed=seed).to_csv(index=False).encode())
    store.sweep()
    return desk


def names(store, token):
    return list(store.workspace(token).names().values())


def test_idle_work_is_dropped_and_said_to_be_however_late_its_owner_returns(clock):
    store = server(clock)
    upload(store, ANN), upload(store, BOB)
    for _ in range(4):
        clock.now += 3000
        store.workspace(BOB)
        store.sweep()
    assert (names(store, ANN), names(store, BOB)) == ([], ["Wine", "table 0"])
    (notice,) = store.workspace(ANN).notices
    assert "“table 0”, because it lay idle" in notice


def test_the_longest_unused_goes_when_memory_is_short_and_its_owner_is_told(clock):
    store = server(clock, megabytes=2.5)
    ann, _ = upload(store, ANN), upload(store, BOB)
    assert ann.study.has_result
    upload(store, EVE)
    assert ["table 0" in names(store, token) for token in (ANN, BOB, EVE)] == [True, False, True]
    assert "memory ran short" in store.workspace(BOB).notices[0]


def test_opening_the_page_or_trying_a_demo_evicts_nobody(clock):
    store = server(clock, megabytes=0.1)
    upload(store, ANN)
    Desk(store.workspace(BOB)).load_demo("iris")
    store.sweep()
    assert (names(store, ANN), store.workspace(ANN).notices) == (["Wine", "table 0"], [])


def test_a_restart_is_told_only_where_it_lost_something(clock, home):
    earlier = "f" * 72
    assert "restarted" in server(clock).workspace(earlier).notices[0]
    assert (
        server(clock).workspace(ANN).notices == server(clock, home).workspace(earlier).notices == []
    )


@pytest.mark.parametrize("by", ["restart", "memory", "idleness"])
def test_saved_work_comes_back_whole(clock, home, by):
    store = server(clock, home, megabytes=1.5)
    desk = upload(store, ANN)
    source = desk.study.dataset.source
    desk.load_file(replace(source, options=source.options.replace(footer_rows=2)), is_reread=True)
    desk.apply(lambda study: study.with_choices(scaling="pareto").with_view(colour="site"))
    desk.apply(lambda study: study.scoring(NewFile("new.csv", b"x0\n1\n")))
    desk.rename("Trial")
    before, entry = desk.study, desk.entry
    if by == "restart":
        store = server(clock, home)
    else:
        clock.now += 6000 if by == "idleness" else 0
        upload(store, BOB)
        assert entry.study is None
    desk = Desk(store.workspace(ANN), entry.id)
    assert (desk.study.setup, desk.study.view) == (before.setup, before.view)
    assert (desk.entry.record.name, desk.study.new_file.data) == ("Trial", b"x0\n1\n")
    assert_allclose(desk.study.analysis.scores(), before.analysis.scores())
    desk.step(back=True), desk.step(back=True)
    assert (desk.study.analysis.n_rows, desk.work.notices, desk.notices) == (60, [], [])
    assert names(store, EVE) == []


@pytest.mark.skipif(os.name != "posix", reason="Permissions are those of POSIX")
def test_the_table_is_written_once_for_the_owner_alone_and_goes_with_its_last_study(clock, home):
    store = server(clock, home)
    assert Desk(store.workspace(ANN)).study.has_result
    assert not home.folder.exists()
    desk = upload(store, ANN)
    (table,) = home.folder.rglob("*.data")
    written = table.stat()
    desk.apply(lambda study: study.with_choices(scaling="none"))
    desk.duplicate()
    assert (table.stat().st_ino, len(list(home.folder.rglob("*.data")))) == (written.st_ino, 1)
    assert {path.stat().st_mode & 0o077 for path in (home.folder, *home.folder.rglob("*"))} == {0}
    assert ANN[8:24] not in str(table)
    for exists in (True, False):
        desk.delete()
        assert table.exists() == exists


def test_clearing_deletes_one_visitors_work_and_age_anothers(clock, home):
    store = server(clock, home)
    ann, bob, eve = (upload(store, token).work for token in (ANN, BOB, EVE))
    (foreign := home.folder / ("0" * 32)).mkdir()
    ann.clear()
    for folder in (bob.shelf.folder, foreign):
        os.utime(folder, (0, 0))
    home.expire()
    assert set(home.folder.iterdir()) == {eve.shelf.folder, foreign}


def test_a_full_disk_is_told_harms_nothing_and_is_tried_again(clock, home, monkeypatch):
    store = server(clock, home)
    desk = upload(store, ANN)

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        desk.apply(lambda study: study.with_choices(scaling="none"))
    assert "could not be saved. No space left" in desk.work.notices[0]
    assert desk.study.recipe.scaling == "none"
    assert Desk(server(clock, home).workspace(ANN)).study.recipe.scaling == "standard"
    assert not list(home.folder.rglob("*.draft"))
    desk.apply(lambda study: study.keeping(3))
    assert Desk(server(clock, home).workspace(ANN)).study.recipe.scaling == "none"


def test_past_the_size_limit_nothing_is_deleted_and_the_visitor_is_told(clock, home):
    store = server(clock, replace(home, most_bytes=7000))
    upload(store, ANN)
    assert "limit" in upload(store, ANN, seed=1).work.notices[0]
    assert names(server(clock, home), ANN) == ["table 0"]


@pytest.mark.parametrize("suffix", [".json", ".data"])
def test_a_damaged_file_is_told_and_harms_no_other_study(clock, home, suffix):
    store = server(clock, home)
    upload(store, ANN)
    whole = set(home.folder.rglob(f"*{suffix}"))
    damaged = upload(store, ANN, seed=1).study_id
    (path,) = set(home.folder.rglob(f"*{suffix}")) - whole
    path.write_bytes(path.read_bytes()[:-200])
    desk = Desk(server(clock, home).workspace(ANN), damaged)
    assert (desk.entry.record.name, desk.study.analysis.n_rows) == ("table 0", 60)
    assert "damaged" in "".join(desk.work.notices + desk.notices)


def test_importing_the_store_starts_no_thread():
    count = "import threading, pca_ui.server.store; print(threading.active_count())"
    assert subprocess.check_output([sys.executable, "-c", count], text=True).strip() == "1"

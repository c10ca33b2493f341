import errno
import os
import shutil
import subprocess
import sys
import threading
from dataclasses import replace

import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_ui.server.home import Home
from pca_ui.server.store import OWNER, Store
from pca_ui.server.visitor import new_token
from pca_ui.state.sources import NewFile
from pca_ui.state.tab_session import TabSession
from tests.helpers import FIXTURES, mixed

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
    tab = TabSession(store.workspace(token))
    tab.upload(f"table {seed}", mixed(seed=seed).to_csv(index=False).encode())
    store.sweep()
    return tab


def full_disk(_):
    raise OSError(errno.ENOSPC, "No space left on device")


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
    assert "“table 0”, because it was not used" in notice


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
    TabSession(store.workspace(BOB)).load_demo("iris")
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
    tab = upload(store, ANN)
    source = tab.study.dataset.source
    tab.load_file(replace(source, options=source.options.replace(footer_rows=2)), is_reread=True)
    tab.apply(lambda study: study.with_choices(scaling="pareto").with_view(colour="site"))
    tab.apply(lambda study: study.scoring(NewFile("new.csv", b"x0\n1\n")))
    tab.rename("Trial")
    before, entry = tab.study, tab.entry
    if by == "restart":
        store = server(clock, home)
    else:
        clock.now += 6000 if by == "idleness" else 0
        upload(store, BOB)
        assert entry.study is None
    tab = TabSession(store.workspace(ANN), entry.id)
    assert (tab.study.setup, tab.study.view) == (before.setup, before.view)
    assert (tab.entry.record.name, tab.study.new_file.data) == ("Trial", b"x0\n1\n")
    assert_allclose(tab.study.analysis.scores(), before.analysis.scores())
    tab.step(back=True), tab.step(back=True)
    assert (tab.study.analysis.n_rows, tab.work.notices, tab.notices) == (60, [], [])
    assert names(store, EVE) == []


@pytest.mark.skipif(os.name != "posix", reason="Permissions are those of POSIX")
def test_the_table_is_written_once_for_the_owner_alone_and_goes_with_its_last_study(clock, home):
    store = server(clock, home)
    assert TabSession(store.workspace(ANN)).study.has_result
    assert not home.folder.exists()
    tab = upload(store, ANN)
    (table,) = home.folder.rglob("*.data")
    written = table.stat()
    tab.apply(lambda study: study.with_choices(scaling="none"))
    tab.duplicate()
    assert (table.stat().st_ino, len(list(home.folder.rglob("*.data")))) == (written.st_ino, 1)
    assert {path.stat().st_mode & 0o077 for path in (home.folder, *home.folder.rglob("*"))} == {0}
    assert ANN[8:24] not in str(table)
    for exists in (True, False):
        tab.delete()
        assert table.exists() == exists


def test_clearing_deletes_one_visitors_work_and_age_anothers(clock, home):
    store = server(clock, home)
    ann, bob, eve = (upload(store, token).work for token in (ANN, BOB, EVE))
    (foreign := home.folder / ("0" * 32)).mkdir()
    ann.clear()
    for folder in (bob.storage.folder, foreign):
        os.utime(folder, (0, 0))
    home.expire()
    assert set(home.folder.iterdir()) == {eve.storage.folder, foreign}


def test_a_full_disk_is_told_harms_nothing_and_is_tried_again(clock, home, monkeypatch):
    store = server(clock, home)
    tab = upload(store, ANN)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        tab.apply(lambda study: study.with_choices(scaling="none"))
    assert "could not be saved. No space left" in tab.work.notices[0]
    assert tab.study.recipe.scaling == "none"
    assert TabSession(server(clock, home).workspace(ANN)).study.recipe.scaling == "standard"
    assert not list(home.folder.rglob("*.draft"))
    tab.apply(lambda study: study.keeping(3))
    assert TabSession(server(clock, home).workspace(ANN)).study.recipe.scaling == "none"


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
    tab = TabSession(server(clock, home).workspace(ANN), damaged)
    assert (tab.entry.record.name, tab.study.analysis.n_rows) == ("table 0", 60)
    assert "damaged" in tab.work.unreadable[damaged].reason


def test_importing_the_store_starts_no_thread():
    count = "import threading, pca_ui.server.store; print(threading.active_count())"
    assert subprocess.check_output([sys.executable, "-c", count], text=True).strip() == "1"


def test_the_owners_work_never_expires_and_is_no_visitors(clock, home):
    folder = upload(server(clock, home), OWNER).work.storage.folder
    os.utime(folder, (0, 0))
    home.expire()
    assert (names(server(clock, home), OWNER), names(server(clock, home), ANN)) == (["table 0"], [])


def test_the_secret_lasts_and_is_the_owners_alone(home):
    assert home.secret() == home.secret() != replace(home, folder=home.folder / "other").secret()
    assert os.name != "posix" or (home.folder / "secret").stat().st_mode & 0o077 == 0


def test_the_owner_takes_in_every_browsers_earlier_studies_but_no_visitors(clock, home):
    shutil.copytree(FIXTURES / "release_2/home", home.folder)
    records = [*home.folder.glob("*/*.json"), *home.folder.glob("*/*.damaged")]
    upload(server(clock, home), ANN)
    for _ in range(2):
        home.take_in_earlier_studies()
        tab = TabSession(server(clock, home).workspace(OWNER))
        assert len(set(tab.work.names().values())) == len(records) > 4
        assert all(tab.other_study(study_id).has_result for study_id in tab.work.names())
    assert names(server(clock, home), ANN) == ["table 0"]


def test_a_second_server_sees_the_firsts_changes_and_deletions(clock, home):
    first = upload(server(clock, home), OWNER)
    second = TabSession(server(clock, home).workspace(OWNER))
    assert second.study.has_result
    first.apply(lambda study: study.with_choices(scaling="pareto"))
    second.work.refresh()
    second.apply(lambda study: study.with_choices(transform="log"))
    first.work.refresh()
    assert (first.study.recipe.scaling, first.study.recipe.transform) == ("pareto", "log")
    first.delete()
    second.work.refresh()
    assert second.work.names() == {}


def test_two_servers_that_change_one_study_at_once_keep_both_versions(clock, home):
    first = upload(server(clock, home), OWNER)
    second = TabSession(server(clock, home).workspace(OWNER))
    first.apply(lambda study: study.with_choices(scaling="pareto"))
    second.apply(lambda study: study.with_choices(scaling="minmax"))
    assert "Both versions" in second.work.notices[0]
    later = TabSession(server(clock, home).workspace(OWNER))
    scalings = {later.other_study(study_id).recipe.scaling for study_id in later.work.names()}
    assert (scalings, len(set(later.work.names().values()))) == ({"pareto", "minmax"}, 2)


def test_two_servers_that_save_and_delete_at_once_lose_nothing(clock, home):
    def work(seeds):
        tab = TabSession(server(clock, home).workspace(OWNER))
        for seed in seeds:
            for name in ("kept", "deleted"):
                tab.upload(name, mixed(12, seed % 3 + len(name)).to_csv(index=False).encode())
            tab.delete()

    threads = [threading.Thread(target=work, args=[range(n, n + 8)]) for n in (0, 8)]
    for action in ("start", "join"):
        for thread in threads:
            getattr(thread, action)()
    later = TabSession(server(clock, home).workspace(OWNER))
    assert [later.other_study(x).analysis.n_rows for x in later.work.names()] == [12] * 16
    assert len(list(home.folder.rglob("*.data"))) == 3


@pytest.mark.parametrize("suffix", [".json", ".data"])
@pytest.mark.parametrize("state", ["unreadable", "half written", "absent"])
def test_a_study_that_could_not_be_read_for_one_visit_returns(clock, home, suffix, state):
    upload(server(clock, home), OWNER)
    (path,) = home.folder.rglob(f"*{suffix}")
    whole = path.read_bytes()
    path.unlink()
    # A folder cannot be read as a file, even by root.
    {"unreadable": path.mkdir, "half written": lambda: path.write_bytes(whole[:99])}.get(
        state, bool
    )()
    tab = TabSession(server(clock, home).workspace(OWNER))
    assert tab.entry.record.name == "Wine"
    tab.upload("other", mixed(seed=5).to_csv(index=False).encode())
    tab.delete()
    if state == "unreadable":
        path.rmdir()
    path.write_bytes(whole)
    tab.work.visit()
    (study_id,) = (key for key, name in tab.work.names().items() if name == "table 0")
    assert (tab.other_study(study_id).analysis.n_rows, tab.work.unreadable) == (60, {})


def test_a_study_that_stays_damaged_can_be_deleted_with_its_file(clock, home):
    upload(server(clock, home), OWNER)
    next(home.folder.rglob("*.json")).write_text("{")
    work = server(clock, home).workspace(OWNER)
    (study_id,) = work.unreadable
    work.delete(study_id)
    assert (work.unreadable, list(home.folder.rglob("*.data"))) == ({}, [])


def test_a_duplicate_of_the_opening_wine_keeps_the_original(clock, home):
    TabSession(server(clock, home).workspace(OWNER)).duplicate()
    assert names(server(clock, home), OWNER) == ["Wine", "Wine (2)"]


def test_a_model_without_data_and_its_scored_file_outlast_other_work(clock, home, tmp_path):
    pc.save_analysis(pc.fit(mixed()), tmp_path / "model.pca", 2, include_data=False)
    tab = TabSession(server(clock, home).workspace(OWNER))
    tab.upload("model.pca", (tmp_path / "model.pca").read_bytes())
    tab.apply(lambda study: study.scoring(NewFile("new.csv", b"x0\n1\n")))
    TabSession(tab.work).load_demo("iris")
    for work in (tab.work, server(clock, home).workspace(OWNER)):
        study = TabSession(work, tab.study_id).study
        assert (study.dataset.without_data.model.n_rows, study.new_file.name) == (60, "new.csv")


@pytest.mark.parametrize("then", ["another study is saved", "one is deleted", "it lies idle"])
def test_a_save_that_lacked_space_is_tried_again(clock, home, monkeypatch, then):
    store = server(clock, home)
    earlier = upload(store, OWNER).study_id
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        tab = upload(store, OWNER, seed=1)
        clock.now += 6000
        store.sweep()
    assert names(server(clock, home), OWNER) == ["table 0"]
    tab.switch(earlier)
    clock.now += 6000
    {"one is deleted": tab.delete, "it lies idle": store.sweep}.get(then, tab.duplicate)()
    assert "table 1" in names(server(clock, home), OWNER)

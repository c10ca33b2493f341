import subprocess
import sys

import pytest

from pca_ui.server.store import Store
from pca_ui.state.workspace import Workspace


@pytest.fixture
def clock():
    return [0.0]


@pytest.fixture
def store(clock):
    return Store(2.5 * Workspace().size(), most_seconds=100, clock=lambda: clock[0])


def test_idle_work_is_forgotten_and_use_renews_it(store, clock):
    store.start("idle")
    busy = store.start("busy")
    for _ in range(2):
        clock[0] += 60
        assert store.find("busy") is busy
    assert store.find("idle") is None


def test_the_longest_unseen_goes_when_memory_is_short(store, clock):
    for token in "abc":
        clock[0] += 1
        store.start(token)
    clock[0] += 1
    store.find("a")
    store.sweep()
    assert [token for token in "abc" if store.find(token)] == ["a", "c"]


def test_importing_the_store_starts_no_thread():
    count = "import threading, pca_ui.server.store; print(threading.active_count())"
    assert subprocess.check_output([sys.executable, "-c", count], text=True).strip() == "1"

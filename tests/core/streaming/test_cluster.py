"""Threads unless a cluster is named, and clusters that fail."""

import os
import signal
import socket
import sys
import threading
from types import ModuleType

import pandas as pd
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose

import pca_core as pc
from tests.helpers import correlated, write_parts

FRAME = correlated(6000, 4)
ON_LOOPBACK = {
    "host": "127.0.0.1",
    "threads_per_worker": 1,
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    # A new process runs `__main__` again, and Streamlit's tests leave a page there.
    monkeypatch.setitem(sys.modules, "__main__", ModuleType("__main__"))
    # A task for each file, so that there is a middle in which to fail.
    monkeypatch.setattr("pca_core.streaming.small_files._MOST_FILES", 1)
    return write_parts(FRAME, tmp_path / "in", range(100, 6000, 100))


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("pca_core.streaming.dask_workers._PATIENCE_SECONDS", 2)


def test_only_a_named_cluster_needs_dask_or_a_socket(folder, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.setitem(sys.modules, "dask", None)
    monkeypatch.setattr(socket, "socket", None)
    model = pc.fit_files(folder)
    assert model.write_scores(tmp_path / "out", 2) == model.sampled().n_rows == 6000
    with pytest.raises(pc.DataError, match=r"pip install .*\[large\]"):
        pc.fit_files(folder, client="no address")


def test_only_the_cores_that_the_process_may_use_are_counted(folder, monkeypatch):
    threads = set()

    def note_threads(doing, share):
        threads.update(x.name for x in threading.enumerate() if x not in before)

    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: {0}, raising=False)
    before = threading.enumerate()
    pc.fit_files(folder, progress=note_threads)
    assert len(threads) == 1


def test_a_cluster_with_no_workers_is_named(folder, impatient):
    with (
        LocalCluster(n_workers=0, **ON_LOOPBACK) as cluster,
        pytest.raises(pc.DataError, match="has had no worker"),
    ):
        pc.fit_files(folder, client=cluster.scheduler_address)


def test_a_lost_scheduler_is_named(folder, impatient):
    with LocalCluster(n_workers=1, processes=False, protocol="tcp://", **ON_LOOPBACK) as cluster:

        def stop(doing, share):
            if share > 0.3:
                cluster.close()

        with pytest.raises(pc.DataError, match="scheduler was lost"):
            pc.fit_files(folder, client=cluster.scheduler_address, progress=stop)


def test_a_worker_of_another_release_is_refused(folder):
    def downgrade():
        from pca_core.base import version

        version.VERSION = "0.9"

    with (
        LocalCluster(n_workers=1, **ON_LOOPBACK) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        client.run(downgrade)
        with pytest.raises(pc.DataError, match=r"A worker has PCA Workbench 0\.9"):
            pc.fit_files(folder, client=client)
        assert client.status == "running"


def test_a_worker_that_is_killed_midway_changes_nothing(folder, tmp_path):
    killed, changes = [], {"missing": "pairwise", "transform": "log"}
    with (
        LocalCluster(n_workers=2, **ON_LOOPBACK) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):

        def kill_one(doing, share):
            if share > 0.3 and doing in {"Reading", "Scoring"} - set(killed):
                client.wait_for_workers(2)
                killed.append(doing)
                os.kill(cluster.workers[len(killed) - 1].pid, signal.SIGKILL)

        model = pc.fit_files(folder, None, cluster.scheduler_address, progress=kill_one, **changes)
        model.write_scores(tmp_path / "out", 2)
        assert model.sampled().n_rows == 6000
    whole = pc.fit(FRAME, **changes)
    assert (killed, model.n_rows) == (["Reading", "Scoring"], 6000)
    assert_allclose(model.eigenvalues, whole.eigenvalues, rtol=1e-9)
    assert_allclose(pd.read_parquet(tmp_path / "out")[["PC1", "PC2"]], whole.scores(2), atol=1e-9)

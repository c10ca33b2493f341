"""Requests in threads, the checks that stop them, and undo as differences."""

import json
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pca_core as pc
from pca_core.base.partitions import in_threads
from pca_core.base.stopping import stoppable
from pca_ui.state import record as records
from pca_ui.state.history import delta, patched
from pca_ui.state.job import Job
from pca_ui.state.record import Record
from pca_ui.state.tab_session import TabSession
from pca_ui.state.workspace import Workspace


@pytest.fixture
def tab():
    tab = TabSession(Workspace())
    assert tab.study.has_result
    return tab


def started(tab, action, own=()):
    job = Job(TabSession(tab.work, tab.study_id), [(tab.study_id, action)], own)
    job.thread.start()
    return job


def held(tab):
    """Start a change that has no checkpoint, and lasts until the returned event is set."""
    begun, gate = threading.Event(), threading.Event()

    def change(study):
        after = study.with_choices(scaling="pareto")
        begun.set()
        gate.wait(60)
        return after

    job = started(tab, lambda tab: tab.apply(change))
    assert begun.wait(60)
    return job, gate


def exclude(tab):
    tab.apply(lambda study: study.excluding([3]))


def test_a_stopped_job_changes_nothing_even_if_its_fit_runs_to_the_end(tab):
    job, gate = held(tab)
    job.stop()
    assert started(tab, exclude).wait(60)
    gate.set()
    job.thread.join()
    assert (tab.study.recipe.scaling, tab.study.recipe.excluded_rows) == ("standard", (3,))
    assert (len(tab.entry.record.past), tab.work.jobs) == (1, [])


@pytest.mark.parametrize("is_own", [True, False])
def test_a_change_waits_its_turn_and_another_tabs_is_then_out_of_date(tab, is_own):
    job, gate = held(tab)
    second = started(tab, exclude, [job] if is_own else [])
    assert started(tab, lambda tab: tab.load_demo("iris")).wait(60)
    assert not second.wait()
    gate.set()
    assert second.wait(60)
    assert tab.study.recipe.scaling == "pareto"
    assert tab.study.recipe.excluded_rows == ((3,) if is_own else ())
    assert second.tab.notices == ([] if is_own else ["Your last click was not carried out."])


def test_deleting_a_study_stops_its_job(tab):
    job, gate = held(tab)
    tab.delete()
    gate.set()
    job.thread.join()
    assert job.is_stopped
    assert not tab.work.entries


@pytest.mark.parametrize(
    "work",
    [
        lambda: pc.read_table(b"a,b\n1,2\n3,5\n"),
        lambda: pc.fit(pd.DataFrame(np.eye(4), columns=list("abcd"))),
        lambda: in_threads(str, [1, 2, 3]),
    ],
)
def test_the_core_stops_when_its_caller_says_so(work):
    def check():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), stoppable(check):
        work()
    assert work() is not None


def test_open_tabs_belong_to_one_browser_tab_and_one_study(tab):
    tab.tabs["groups"], first = "Clusters", tab.study_id
    assert TabSession(tab.work, first).tabs == {}
    tab.load_demo("iris")
    assert tab.tabs == {}
    tab.switch(first)
    assert tab.tabs == {"groups": "Clusters"}


def test_a_delta_gives_back_any_value():
    rng, items = np.random.default_rng(0), ["a", "b", "[1]", [1], 2, None, {"x": [1]}, {"y": 2}]
    values = [*items, *([items[i] for i in rng.integers(8, size=n)] for n in range(12))]
    for old in values:
        for new in values:
            change = json.loads(json.dumps(delta({"k": old, "same": 1}, {"k": new, "same": 1})))
            assert patched({"k": old, "same": 1}, change) == {"k": new, "same": 1}


def test_undo_of_a_wide_table_is_small_and_survives_an_upgrade(tab, monkeypatch):
    names, study, entry, setups = [f"gene {i}" for i in range(2000)], tab.study, tab.entry, []
    for i in range(12):
        del names[i * 100]
        entry.advance(replace(study, recipe=study.recipe.replace(features=names)))
        setups.append(entry.record.setup)
    text = entry.record.model_dump_json()
    assert len(text) < 1.5 * len(setups[0].model_dump_json())
    assert Record.from_json(text) == entry.record
    monkeypatch.setattr(records, "VERSION", "a later one")
    record = Record.from_json(text)
    assert record == entry.record
    for step, later, earlier in zip(record.past, setups[::-1], setups[-2::-1], strict=False):
        assert step.taken_from(later) == earlier

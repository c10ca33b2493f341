"""Any change followed by its reverse gives the first result, whatever came before."""

import contextlib
import io
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from pandas.testing import assert_frame_equal

import pca_core as pc
from pca_core.preparing.recipe_parts import Adjust
from pca_core.preparing.repairs import CellEdit, Derived, Recode
from pca_ui.panels.steps.adjustment import adjusting
from pca_ui.panels.steps.cell_steps import _set_months
from pca_ui.state import added_columns, further, presentation
from pca_ui.state.dormant.by_sheet import with_option
from pca_ui.state.dormant_list import dormant_list
from pca_ui.state.entry import Entry
from pca_ui.state.record import Record
from pca_ui.state.sources import SampleSheet, Source
from pca_ui.state.tab_session import TabSession
from pca_ui.state.workspace import Workspace
from tests.helpers import correlated, mixed


def workbook():
    first = mixed(30).assign(
        month=["jan", "feb", "mar"] * 10, lead=[*np.arange(1, 30) % 7 + 1.5, "<0.8"]
    )
    second = correlated(24, 6, seed=1).assign(group=["a", "b"] * 12).rename(columns={"x1": "y"})
    second.iloc[2, 0] = 0
    with pd.ExcelWriter(out := io.BytesIO()) as writer:
        first.to_excel(writer, sheet_name="first", index=False)
        second.to_excel(writer, sheet_name="second", index=False)
    return out.getvalue()


BOOK = workbook()
SAMPLES = pd.DataFrame({"id": [f"s{i}" for i in range(30)], "batch": ["one", "two"] * 15})
SHEET = SampleSheet.of(Source("samples.csv", SAMPLES.to_csv(index=False).encode()))


class Control(NamedTuple):
    name: str
    values: Callable
    get: Callable
    set: Callable

    def __repr__(self):
        return self.name


def reading(name, *values):
    def reread(tab, value):
        source = tab.study.dataset.source
        tab.load_file(
            replace(source, options=with_option(source.options, name, value)), is_reread=True
        )
        if rejected := tab.entry.pending:
            tab.discard_pending()
            raise pc.DataError(rejected.reason)

    return Control(name, lambda s: values, lambda s: getattr(s.dataset.table.options, name), reread)


def choice(name, values, get=None, change=None):
    change = change or (lambda study, value: study.with_choices(**{name: value}))
    return Control(
        name,
        values if callable(values) else lambda study: values,
        get or (lambda study: getattr(study.recipe, name)),
        lambda tab, value: tab.apply(lambda study: change(study, value)),
    )


def role(name):
    return choice(
        name, lambda s: [None, *s.kinds][:12], change=lambda s, x: s.with_roles(**{name: x})
    )


def filters(study):
    texts = study.frame.select_dtypes("category").iloc[:, -4:]
    return [(), *((pc.RowFilter(x, [texts[x].dropna().iloc[0]], keep=False),) for x in texts)]


def features(study):
    names = study.recipe.features
    return [names[1:], names[:3], names[::2]]


def added(study):
    selected = added_columns.with_named_selection(
        study, "picked", np.array([1, 2, len(study.frame) - 1])
    )
    return [(), selected.recipe.added_columns]


def having(column, rule):
    return lambda study: [(), (rule,)][: 1 + (column in study.frame)]


CONTROLS = [
    reading("sheet", "first", "second"),
    reading("footer_rows", 0, 2),
    reading("header_rows", 0, 1),
    reading("transpose", False, True),
    reading("below_limit", "half", "missing"),
    reading("text_columns", (), ("x0",)),
    Control("samples", lambda s: [None, SHEET], lambda s: s.dataset.sheet, TabSession.join),
    role("label"),
    role("weights"),
    choice("features", features, change=lambda s, names: s.with_features(names)),
    choice("row_filters", filters),
    choice("excluded_rows", [(), (0, 1, 2, 3, 4, 5), (23,), (29,)]),
    choice("added_columns", added),
    choice("cell_edits", having("x1", CellEdit(row=3, column="x1", value=0.5))),
    choice("recodes", having("site", Recode(columns=["site"], values={"north.": "west end"}))),
    choice("derived", having("y", Derived(name="r", operation="ratio", columns=["y", "x2"]))),
    choice("average_by", having("month", "month")),
    choice(
        "adjust",
        lambda s: [None, *([Adjust(remove=["month"])] if "month" in s.frame else [])],
        change=adjusting,
    ),
    choice("transform", ["none", "log"]),
    choice("scaling", ["standard", "none"]),
    choice("month_columns", having("month", "month"), change=_set_months),
    choice("kept", [2, 3, 4], lambda s: s.kept, lambda s, count: s.keeping(count)),
    choice(
        "rotation",
        [None, "varimax", "oblimin"],
        lambda s: s.recipe.rotation and s.recipe.rotation.method,
        presentation.rotating,
    ),
    choice(
        "name",
        ["", "Size"],
        lambda s: s.analysis.components.label(1),
        lambda s, name: presentation.naming(s, 1, name),
    ),
    choice(
        "reversal",
        [False, True],
        lambda s: 1 in s.recipe.reversed_components,
        lambda s, wanted: presentation.reversing(s, 1, wanted),
    ),
]
LOOKS = st.lists(st.sampled_from(["outliers", "clusters", "groups"]), max_size=1)


def result(study):
    scores = study.analysis.scores(study.kept)
    return scores.assign(label=study.recipe.label)


class ChangingOnesMind(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.tab = TabSession(Workspace())
        self.tab.upload("book.xlsx", BOOK)

    def attempt(self, control, number):
        with contextlib.suppress(pc.DataError):
            values = control.values(self.tab.study)
            control.set(self.tab, values[number % len(values)])
            return True
        return False

    @rule(control=st.sampled_from(CONTROLS), number=st.integers(0, 11))
    def change(self, control, number):
        if self.attempt(control, number) and not self.tab.study.has_result:
            self.tab.step(back=True)

    @rule(control=st.sampled_from(CONTROLS), number=st.integers(0, 11), looks=LOOKS)
    def change_and_reverse(self, control, number, looks):
        before = self.tab.study
        if not self.attempt(control, number):
            assert self.tab.study.setup == before.setup
            return
        record = self.tab.entry.record
        for name in looks:
            with contextlib.suppress(pc.DataError):
                further.finding(self.tab.study, name)
        assert self.tab.entry.record == record
        control.set(self.tab, control.get(before))
        assert_frame_equal(result(self.tab.study), result(before), atol=1e-6)

    @rule()
    def restart(self):
        entry = self.tab.entry
        again = Entry(Record.from_json(entry.record.model_dump_json())).rebuilt(entry.files)
        assert again.setup == entry.study.setup
        assert_frame_equal(result(again), result(entry.study), atol=1e-6)

    @invariant()
    def dormant_choices_can_be_listed(self):
        assert all(one.title and one.what and one.reason for one in dormant_list(self.tab.study))


TestChangingOnesMind = ChangingOnesMind.TestCase
TestChangingOnesMind.settings = settings(
    max_examples=25,
    stateful_step_count=16,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

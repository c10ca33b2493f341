"""The one editor of filters: by values, by a range of numbers, or by a range of dates."""

import datetime as dt
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import pca_core as pc
from pca_core.base.columns import as_categories, as_numbers
from pca_core.base.dates import as_dates
from pca_core.base.notes import quoted
from pca_core.preparing.steps.averaging import N_AVERAGED
from pca_ui.panels import session, text, widgets
from pca_ui.panels.steps.controls import KEPT_OR_NOT, OPTIONAL, descriptions_first, fate_control
from pca_ui.panels.steps.roles import day_first_control
from pca_ui.state.repairs import repaired
from pca_ui.state.study import Study
from pca_ui.state.tab_session import TabSession

_MOST_OFFERED_VALUES = 3000
# A numeric column with no more values than this starts as a list of them.
_FEW_VALUES = 12
_NO_CONDITION: dict[str, Any] = {"values": (), "low": None, "high": None, "strict": False}
_DAYS: dict[str, Any] = {"min_value": dt.date(1678, 1, 1), "max_value": dt.date(2261, 12, 31)}

# In pixels, so that a date is never cut short.
_DATE_WIDTH = 170

# A RowFilter's fields, and "is_range". Unlike a RowFilter, it may be unfinished.
Form = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Filters:
    """Some filters of the Recipe, and how the editor speaks of them."""

    field: str
    get: Callable[[pc.Recipe], Sequence[pc.RowFilter]]
    put: Callable[[Study, list[pc.RowFilter]], Study]
    label: str
    # What becomes of those that match, with `keep` on and with it off.
    fates: tuple[str, str] = KEPT_OR_NOT
    only_one: bool = False
    # The table whose rows are filtered, if that is not the study's own.
    table: pd.DataFrame | None = None

    @classmethod
    def in_field(cls, field: str, **more: Any) -> "Filters":
        """Make the filters of the Recipe's `field`."""
        return cls(
            field=field,
            get=lambda recipe: getattr(recipe, field),
            put=lambda study, rules: study.with_choices(**{field: rules}),
            **more,
        )


def filter_controls(study: Study, filters: Filters) -> None:
    """Each filter in force, any that is being drafted, and the choice of a column for another."""
    frame = study.frame if filters.table is None else filters.table
    rules = filters.get(study.recipe)
    forms = _forms(rules, session.draft(filters.field))
    shown = [(place, form) for place, form in enumerate(forms) if form["column"] in frame]
    for place, form in shown:
        with st.container(border=True, gap="xsmall"):
            _editor(study, filters, place, form, _column(study, filters, form["column"]))
            if place == len(rules) and _has_condition(form):
                st.caption("This filter is not applied.")
    if not (filters.only_one and shown):
        names = descriptions_first(study) if filters.table is None else frame.columns
        st.selectbox(
            filters.label,
            # Rows are filtered before they are averaged.
            [name for name in names if name != N_AVERAGED or not study.recipe.average_by],
            index=None,
            placeholder="Choose a column",
            **session.bound_to_action(f"{filters.field}_by", None, partial(_start, filters)),
        )


def _forms(rules: Sequence[pc.RowFilter], draft: str) -> list[Form]:
    forms = [dict(rule) | {"is_range": rule.is_range} for rule in rules]
    if draft:
        form = json.loads(draft)
        form["values"] = tuple(form["values"])
        # A remedy may have put a refused draft in force.
        forms += [] if form in forms else [form]
    return forms


def _has_condition(form: Form) -> bool:
    return bool(form["values"]) or form["low"] is not None or form["high"] is not None


def _holds_dates(column: pd.Series) -> bool:
    """As far as its first cells show."""
    if column.dtype.kind in "iuf" or (first := column.head(1000).dropna()).empty:
        return False
    try:
        as_dates(first.head(_FEW_VALUES).astype(str), day_first=True)
    except pc.DataError:
        return False
    return True


def _column(study: Study, filters: Filters, name: str) -> pd.Series:
    """Text that the file has is taken from there, since tidying its labels would spoil a date."""
    if filters.table is not None:
        return filters.table[name]
    derived = study.frame[name]
    return derived if derived.dtype.kind in "iuf" else repaired(study).get(name, derived)


def _start(filters: Filters, tab: TabSession, name: str | None) -> None:
    if name is None:
        return
    column = _column(tab.study, filters, name)
    measured = column.dtype.kind in "iuf" and column.head(10_000).nunique() > _FEW_VALUES
    is_range = measured or _holds_dates(column)
    # Keeping only the first value that is picked would often be refused.
    form = {"column": name, "keep": is_range or filters.fates != KEPT_OR_NOT, "is_range": is_range}
    session.set_draft(tab, filters.field, json.dumps(form | _NO_CONDITION))


def _edit(filters: Filters, place: int, changes: Form | None, tab: TabSession) -> None:
    """Change the filter at `place`, or with None delete it. One with no condition is a draft."""
    rules = list(filters.get(tab.study.recipe))
    forms = _forms(rules, session.read_draft(tab, filters.field))
    if place >= len(forms):
        return
    form, is_draft = forms[place] | (changes or _NO_CONDITION), place == len(rules)
    if is_draft:
        # It outlasts a refusal, since its next value or its other end may put that right.
        session.set_draft(tab, filters.field, json.dumps(form))
    fields = {name: value for name, value in form.items() if name != "is_range"}
    rules[place : place + 1] = [pc.RowFilter(**fields)] if _has_condition(form) else []
    if _has_condition(form) or not is_draft:
        tab.apply(lambda study: filters.put(study, rules))
    if changes and not _has_condition(form):
        session.set_draft(tab, filters.field, json.dumps(form))
    elif is_draft:
        session.set_draft(tab, filters.field, "")


def _editor(study: Study, filters: Filters, place: int, form: Form, column: pd.Series) -> None:
    key = f"{filters.field}_{place}"

    def bound(part: str, shown: object, stored: Callable[[Any], object] = lambda x: x) -> Any:
        def change(tab: TabSession, new: Any) -> None:
            cleared = _NO_CONDITION if part == "is_range" else {}
            _edit(filters, place, cleared | {part: stored(new)}, tab)

        return session.bound_to_action(f"{key}_{part}", shown, change)

    holds_dates = _holds_dates(column) or any(isinstance(form[end], str) for end in ("low", "high"))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(text.name(column.name), width="stretch")
        if holds_dates or column.dtype.kind in "iuf" or form["is_range"]:
            st.segmented_control(
                "Filter by",
                (False, True),
                format_func=lambda is_range: "Range" if is_range else "Values",
                required=True,
                label_visibility="collapsed",
                **bound("is_range", form["is_range"]),
            )
        delete = session.act(partial(_edit, filters, place, None))
        st.button("Delete", key=f"{key}_delete", type="tertiary", on_click=delete)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        if not form["is_range"]:
            _values(study, filters, form, column, bound)
        elif holds_dates:
            _dates(form, bound)
        else:
            _numbers(form, column, bound)
        fate_control(filters.fates, bound("keep", form["keep"]))
    if form["is_range"]:
        st.checkbox("Exclude the endpoints", **bound("strict", form["strict"]))
        if holds_dates:
            _span_of_dates(study, column, key)


def _values(study: Study, filters: Filters, form: Form, column: pd.Series, bound: Any) -> None:
    source = repaired(study)
    if filters.table is None and column.name in source:
        # A filter spells its values as the file does.
        levels = study.dataset.memo.get(
            ("levels", column.name), lambda: as_categories(source[column.name])[1]
        )
    else:
        levels = as_categories(column)[1]
    too_many = len(levels) > _MOST_OFFERED_VALUES
    st.multiselect(
        "With these values",
        dict.fromkeys((*levels[:_MOST_OFFERED_VALUES], *form["values"])),
        select_all=False,
        wrap=True,
        accept_new_options=too_many,
        placeholder="Choose or type values" if too_many else "Choose values",
        **bound("values", form["values"], tuple),
    )


def _numbers(form: Form, column: pd.Series, bound: Any) -> None:
    numbers = as_numbers(column) if column.dtype.kind in "iuf" else np.empty(0)
    numbers = numbers[np.isfinite(numbers)]
    for label, end, extreme in (("From", "low", np.min), ("To", "high", np.max)):
        hint = f"{extreme(numbers):.6g}" if len(numbers) else None
        st.number_input(label, placeholder=hint, **OPTIONAL, **bound(end, form[end]))


def _dates(form: Form, bound: Any) -> None:
    for label, end in (("From", "low"), ("To", "high")):
        day = pd.Timestamp(form[end]).date() if isinstance(form[end], str) else None
        state = bound(end, day, lambda day: day and day.isoformat())
        st.date_input(label, value=None, format="YYYY-MM-DD", width=_DATE_WIDTH, **_DAYS, **state)


def _span_of_dates(study: Study, column: pd.Series, key: str) -> None:
    day_first = study.recipe.day_first

    def span() -> str:
        try:
            days = pd.Series(as_dates(column, day_first)).dropna()
        except pc.DataError as error:
            return str(error)
        return f"{quoted(column.name)} runs from {days.min():%Y-%m-%d} to {days.max():%Y-%m-%d}."

    widgets.caption(study.dataset.memo.get(("span", column.name, day_first), span))
    day_first_control(study, f"{key}_day_first")

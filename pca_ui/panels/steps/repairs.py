"""Steps that repair the table: corrected cells, recodes, derived columns and averages."""

from collections.abc import Callable
from functools import partial
from typing import Any, get_args

import streamlit as st

from pca_core.base.columns import as_categories, label_of, numeric_names
from pca_core.base.limits import MAX_LEVELS
from pca_core.fitting.needs import Need
from pca_core.preparing.repairs import (
    OF_TWO,
    Cell,
    Derived,
    Operation,
    Recode,
    cell_in_words,
    typed_cell,
)
from pca_core.preparing.roles import Kind
from pca_core.preparing.steps.averaging import N_AVERAGED
from pca_core.preparing.steps.repair_steps import cell_at
from pca_core.results.optional import only_with
from pca_ui.panels import session, widgets
from pca_ui.panels.steps.controls import columns_control, descriptions_first
from pca_ui.panels.steps.kind import Group, StepKind, with_column_of
from pca_ui.panels.text import markdown
from pca_ui.state import repairs
from pca_ui.state.study import Study


def _is_whole(study: Study) -> bool:
    return study.dataset.fit_of_files is None


def _submit(label: str, key: str, change: Callable[..., Study], *fields: str, **more: Any) -> None:
    """Send a form, handing `change` the Study and the values of the widgets `fields`."""

    def send() -> None:
        values = [st.session_state[field] for field in fields]
        session.change(lambda study: change(study, *values))()

    st.form_submit_button(label, key=key, on_click=send, **more)


def _listed(study: Study, field: str) -> None:
    rules = getattr(study.recipe, field)
    for number, rule in enumerate(rules if len(rules) > 1 else ()):
        remove = partial(repairs.without, field=field, rules=[rule])
        widgets.removable(markdown(rule.describe()), f"remove_{field}_{number}", remove)


def cell_editor(study: Study, key: str, row: int | None = None, column: str | None = None) -> None:
    """Correct one cell. Without a `row`, ask for it. The `column` is the one to offer first."""
    frame = repairs.repaired(study, recoded=False)
    names = frame.columns.tolist()
    with st.container(horizontal=True):
        if row is None:
            row = st.number_input("Row", 1, len(frame), key=f"{key}_row_{len(frame)}") - 1
        first = names.index(column) if column in names else 0
        name = st.selectbox("Column", names, first, key=f"{key}_column_{column}")
    field = f"{key}_value"
    with st.form(f"{key}_form", clear_on_submit=True, border=False):
        now = cell_in_words(cell_at(frame, row, name))
        st.text_input(
            markdown(f"New value in row {row + 1}, in place of {now}"),
            placeholder="NA means missing",
            key=field,
        )
        _submit("Correct it", f"{key}_send", partial(repairs.with_cell, row, name), field)


@only_with(Need.ROWS)
def cell_popover(study: Study, key: str, row: int | None = None, column: str | None = None) -> None:
    if _is_whole(study) and study.dataset.frame.size:
        with st.popover("Correct a cell", icon=":material/edit:"):
            cell_editor(study, key, row, column)


def _cells(study: Study) -> None:
    _listed(study, "cell_edits")
    cell_editor(study, "cell_edits")
    st.caption("Your file stays as it is. New rows are not corrected.")


def _recodes(study: Study) -> None:
    _listed(study, "recodes")
    frame = repairs.repaired(study)
    numeric = set(numeric_names(frame))
    names = sorted(frame.columns, key=lambda x: (x != study.recipe.label, x in numeric))
    name = st.selectbox("Column", names, key="recodes_column")
    levels = as_categories(frame[name])[1]

    def recode(study: Study, olds: list[str], new: str) -> Study:
        # A label such as 007 stays as it was typed.
        cell = typed_cell(new)
        is_label = name not in numeric and cell is not None and new.strip() in levels
        values: dict[str, Cell] = dict.fromkeys(olds, label_of(new) if is_label else cell)
        return repairs.recoding(study, Recode(columns=(name,), values=values))

    with st.form("recodes_form", clear_on_submit=True, border=False):
        st.multiselect(
            "Replace",
            sorted(levels, key=lambda x: not isinstance(typed_cell(x), str))[:MAX_LEVELS],
            accept_new_options=True,
            select_all=False,
            key="recodes_old",
        )
        st.text_input(
            "With", placeholder="A label or a number. Empty means missing", key="recodes_new"
        )
        _submit(
            "Recode",
            "recodes_send",
            lambda study, olds, new: recode(study, olds, new) if olds else study,
            "recodes_old",
            "recodes_new",
        )
    if name in numeric:
        st.caption(
            "Type any word among the numbers, as “Undetermined”. It becomes a reading option."
        )


def _derived(study: Study) -> None:
    _listed(study, "derived")
    operation = st.selectbox(
        "Operation", get_args(Operation), format_func=str.capitalize, key="derived_operation"
    )

    def derive(study: Study, columns: list[str], name: str) -> Study:
        name = label_of(name) or f"{operation} of {', '.join(columns[:3])}"
        rule = Derived(name=name, operation=operation, columns=tuple(columns))
        return repairs.adding(study, "derived", rule)

    word = OF_TWO.get(operation)
    with st.form("derived_form", border=False):
        st.multiselect(
            f"Two columns: the first {word} the second" if word else "Columns",
            [name for name in numeric_names(study.frame) if name != N_AVERAGED],
            key="derived_columns",
        )
        st.text_input("Name", placeholder="Optional", key="derived_name")
        _submit("Add the column", "derived_send", derive, "derived_columns", "derived_name")


def _average(study: Study) -> None:
    names = [name for name in descriptions_first(study) if name in study.dataset.frame]
    label, now = "Replicates are the rows that share", study.recipe.average_by
    columns_control(label, "average_by", names, now, repairs.averaging)
    st.caption(
        "Filters and exclusions come first, so use them to leave out a bad replicate. Row numbers "
        "do not change: a mean takes the number of its first replicate."
    )


def _removing(field: str) -> Callable[[Study], Study]:
    return lambda study: repairs.without(study, field, getattr(study.recipe, field))


CELLS = StepKind(
    title="Correct cells",
    group=Group.CLEANING,
    help="Edit a mistyped value, and leave your file as it is.",
    fields=("cell_edits",),
    controls=_cells,
    is_offered=_is_whole,
    without=_removing("cell_edits"),
)
RECODES = StepKind(
    title="Recode values",
    group=Group.CLEANING,
    help="Merge or rename labels, or make a value a number or missing.",
    fields=("recodes",),
    controls=_recodes,
    is_offered=_is_whole,
    without=_removing("recodes"),
)
DERIVED = StepKind(
    title="Derive a column",
    group=Group.NUMBERS,
    help="A ratio, difference, sum, mean or product of other columns.",
    fields=("derived",),
    controls=_derived,
    is_offered=_is_whole,
    without=_removing("derived"),
)
AVERAGE = StepKind(
    title="Average replicates",
    group=Group.ROWS,
    help="One row for each sample or subject: the mean of its rows.",
    fields=("average_by",),
    controls=_average,
    is_offered=_is_whole,
    without=lambda study: repairs.averaging(study, []),
    suits=with_column_of(Kind.DESIGN),
)

"""The steps in force, one line each, and the menu of the others."""

from functools import partial

import streamlit as st

from pca_core.preparing.pipeline import Pipeline
from pca_ui.panels import session, suggestions
from pca_ui.panels.steps import (
    added,
    adjustment,
    cell_steps,
    features,
    method,
    numbers,
    practice,
    repairs,
    roles,
    row_steps,
)
from pca_ui.panels.steps.kind import StepKind
from pca_ui.panels.steps.step_menu import step_menu
from pca_ui.panels.text import markdown
from pca_ui.state.study import Study
from pca_ui.state.tab_session import TabSession

# In the order in which they usually run.
KINDS = (
    roles.SUPPLEMENTARY,
    features.NAMES,
    repairs.CELLS,
    repairs.RECODES,
    added.COLUMNS,
    cell_steps.CATEGORICAL,
    cell_steps.ORDERED,
    cell_steps.MONTHS,
    cell_steps.TIDY,
    repairs.DERIVED,
    roles.DATE,
    numbers.DIFFERENCES,
    row_steps.FILTER,
    row_steps.EXCLUDED,
    repairs.AVERAGE,
    row_steps.SUPPLEMENTARY,
    roles.WEIGHTS,
    roles.SUBJECTS,
    cell_steps.ZEROS,
    features.FILTER,
    features.AXIS_RANGE,
    features.LOW_COUNTS,
    features.RELATIVE_SD,
    method.GAP_LIMITS,
    numbers.REVERSED,
    numbers.COLUMN_TRANSFORMS,
    numbers.NORMALISATION,
    numbers.SMOOTHING,
    numbers.TRANSFORM,
    method.CORRELATION,
    adjustment.ADJUST,
    method.MISSING,
    features.MOST_VARIABLE,
    method.ENCODING,
    method.SCALING,
    method.CONVENTION,
    practice.PRACTICE,
)
_OPEN, _OPENED_UNDER = "open step", "step opened under"


def step_list(study: Study) -> None:
    """One step is open at a time. One that was just added has a line, but no number yet."""
    opened = _opened(study)
    kinds = _in_running_order(study)
    in_force = [kind for kind in kinds if kind.is_in_force(study)]
    with st.container(gap=None, key="steps"):
        for kind in kinds:
            if kind in in_force or kind is opened:
                number = in_force.index(kind) + 1 if kind in in_force else None
                with st.container(key=f"step_{kind.name}", gap="xsmall"):
                    _step(study, kind, number, is_open=kind is opened)
    if st.button("Add a step", icon=":material/add:", key="add_step"):
        step_menu(
            study,
            [kind for kind in KINDS if kind not in in_force and kind.can_be_added(study)],
            _add,
        )


def recognised_practice(study: Study) -> None:
    """The steps that the table seems to call for, unless a practice is being chosen by hand."""
    if _opened(study) is not practice.PRACTICE:
        for number, hint in enumerate(hint for hint in study.advice if hint.steps):
            suggestions.offer(hint, f"recognised_{number}")


def _in_running_order(study: Study) -> list[StepKind]:
    """`KINDS`, but for the steps on the numbers, whose order depends on which they are."""
    pipeline = Pipeline.of(study.recipe)
    fields = [step.field for step in pipeline.number_steps]
    # Incomplete rows are dropped before any of them.
    fields = fields if pipeline.fill else [method.MISSING.name, *fields]
    running = (kind for field in fields for kind in KINDS if kind.name == field)
    return [next(running) if kind.name in fields else kind for kind in KINDS]


def _opened(study: Study) -> StepKind | None:
    kind = next((kind for kind in KINDS if kind.name == session.draft(_OPEN)), None)
    # One with no fields of its own has done its work once the Recipe has changed.
    is_done = kind and not kind.fields and session.draft(_OPENED_UNDER) != str(hash(study.recipe))
    return None if is_done else kind


def open_step(tab: TabSession, name: str) -> None:
    """Show the controls of the kind with this `name`. An empty one closes them."""
    session.set_draft(tab, _OPEN, name)
    session.set_draft(tab, _OPENED_UNDER, str(hash(tab.study.recipe)))


def _step(study: Study, kind: StepKind, number: int | None, *, is_open: bool) -> None:
    line = f":gray[{number or '+'}]&ensp;**{kind.title}**"
    if number and not kind.is_pinned:
        line += f"&ensp;{markdown(kind.summary(study.recipe))}"
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        if kind.is_pinned or not kind.controls:
            st.markdown(line, width="stretch")
        else:
            st.button(
                line,
                key=f"open_{kind.name}",
                type="tertiary",
                width="stretch",
                wrap=True,
                icon=f":material/expand_{'less' if is_open else 'more'}:",
                icon_position="right",
                on_click=session.act(partial(open_step, name="" if is_open else kind.name)),
            )
        if not kind.always_runs(study):
            st.button(
                "Remove" if number else "Cancel",
                key=f"remove_{kind.name}",
                type="tertiary",
                on_click=session.act(partial(_remove, kind)),
            )
    if kind.controls and (is_open or kind.is_pinned):
        with st.container(key=f"controls_{kind.name}", gap="xsmall"):
            kind.controls(study)


def _remove(kind: StepKind, tab: TabSession) -> None:
    tab.apply(kind.removed)
    session.clear_drafts(tab, kind.fields)
    if session.read_draft(tab, _OPEN) == kind.name:
        open_step(tab, "")


def _add(kind: StepKind, tab: TabSession) -> None:
    open_step(tab, kind.name if kind.controls else "")
    tab.apply(kind.added)

"""Controls that several kinds of step share."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from pca_core.base.settings import Settings
from pca_core.preparing.choices import Choice
from pca_core.preparing.steps.step import Step
from pca_ui.panels import session
from pca_ui.panels.steps.kind import Group, StepKind
from pca_ui.state.study import Study
from pca_ui.state.tab_session import TabSession

# For a number that may be left empty.
OPTIONAL: dict[str, Any] = {"value": None, "format": "%.10g", "step": 1.0}
KEPT_OR_NOT = ("the only ones kept", "left out")
# In pixels, so that "These are" is never cut short.
_FATE_WIDTH = 180


def choice_kind(choice: Choice, group: Group, help: str, **more: Any) -> StepKind:
    """The kind that picks one of `choice`'s options. `more` are other fields of a StepKind."""
    settings = {p.field: None for step in choice.options.values() for p in step.parameters}
    more.setdefault("controls", partial(choice_controls, choice=choice))
    return StepKind(
        title=choice.label,
        group=group,
        help=help,
        fields=(choice.field,),
        settings=tuple(settings),
        **more,
    )


def option_control(study: Study, label: str, field: str, titles: dict[str, str]) -> None:
    """The step's line stands for the `label`. Pills wrap neatly, as joined segments do not."""
    st.pills(
        label,
        list(titles),
        format_func=titles.__getitem__,
        required=True,
        wrap=True,
        label_visibility="collapsed",
        **session.recipe_field(study, field),
    )


def choice_controls(study: Study, choice: Choice, only: Collection[str] | None = None) -> None:
    """The options of `choice`, with the help and the parameters of the chosen one."""
    offered = {name: x for name, x in choice.options.items() if only is None or name in only}
    option_control(study, choice.label, choice.field, {n: x.title for n, x in offered.items()})
    chosen = choice.options[getattr(study.recipe, choice.field)]
    helps = "\n\n".join(f"**{step.title}**: {step.help}" for step in offered.values() if step.help)
    st.caption(chosen.help or "Choose one.", help=helps or None)
    parameter_controls(study, chosen)


def parameter_controls(study: Study, step: Step) -> None:
    for parameter in step.parameters:
        options: dict[str, Any] = session.recipe_field(study, parameter.field)
        options |= {"min_value": parameter.type(parameter.minimum), "step": parameter.type(1)}
        if parameter.when_empty:
            options |= {"value": None, "placeholder": parameter.when_empty}
        st.number_input(
            parameter.label, format="%.10g" if parameter.type is float else None, **options
        )


def descriptions_first(study: Study) -> list[str]:
    """Every column, with the features last, since there may be thousands of them."""
    return sorted(study.kinds, key=set(study.recipe.features or ()).__contains__)


def column_control(study: Study, label: str, role: str, names: Iterable[str], **more: Any) -> None:
    """One column, or none, for the Recipe field `role`."""
    now = getattr(study.recipe, role)
    st.selectbox(
        label,
        dict.fromkeys((*names, *([now] if now else []))),
        index=None,
        placeholder="None",
        **more,
        **session.bound(role, now, lambda study, name: study.with_roles(**{role: name})),
    )


def columns_control(
    label: str,
    key: str,
    names: Iterable[str],
    now: Sequence[str],
    next_study: Callable[[Study, list[str]], Study] | None = None,
    **more: Any,
) -> None:
    """Several columns. With no `next_study`, they go in the Recipe field `key`."""
    state = session.bound(key, now, next_study or (lambda s, new: s.with_choices(**{key: new})))
    more.setdefault("placeholder", "Choose columns")
    offered = dict.fromkeys((*names, *now))
    st.multiselect(label, offered, select_all=False, wrap=True, **more, **state)


def fate_control(fates: tuple[str, str], state: dict[str, Any]) -> None:
    """Ask what becomes of a filter's matches: `fates` with its `keep` on, and with it off."""
    st.selectbox(
        "These are", (True, False), format_func=lambda x: fates[not x], width=_FATE_WIDTH, **state
    )


def part_of(study: Study, field: str, blank: Settings) -> Callable[[str], dict[str, Any]]:
    """For a Recipe `field` that holds several numbers: gives the widget arguments of each.

    Until the field is set, they change a draft that starts as `blank`, and `apply_button` sets it.
    """

    def change(part: str, tab: TabSession, new: object) -> None:
        if (now := getattr(tab.study.recipe, field)) is None:
            draft = _drafted(session.read_draft(tab, field), blank).replace(**{part: new})
            session.set_draft(tab, field, draft.to_json())
        else:
            tab.apply(lambda study: study.with_choices(**{field: now.replace(**{part: new})}))

    shown = getattr(study.recipe, field) or _drafted(session.draft(field), blank)
    return lambda part: session.bound_to_action(
        f"{field}_{part}", getattr(shown, part), partial(change, part)
    )


def apply_button(study: Study, field: str, blank: Settings) -> None:
    """Puts the draft of `part_of` in force."""

    def apply(tab: TabSession) -> None:
        value = _drafted(session.read_draft(tab, field), blank)
        tab.apply(lambda study: study.with_choices(**{field: value}))

    if getattr(study.recipe, field) is None:
        st.button("Apply", key=f"apply_{field}", type="primary", on_click=session.act(apply))


def _drafted(text: str, blank: Settings) -> Settings:
    return blank.from_json(text) if text else blank

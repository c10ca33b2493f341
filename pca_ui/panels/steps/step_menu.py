"""The menu of steps: the few that suit the table, and a search for the rest."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from pca_core.preparing.choices import CHOICES
from pca_ui.panels import session
from pca_ui.panels.steps.kind import Group, StepKind
from pca_ui.panels.text import markdown
from pca_ui.state.study import Study
from pca_ui.state.tab_session import TabSession

Add = Callable[[StepKind, TabSession], None]


@st.dialog("Add a step", width="medium")
def step_menu(study: Study, kinds: list[StepKind], add: Add) -> None:
    suited = [kind for kind in kinds if kind.suits(study)] or kinds
    words = st.text_input(
        "Search the steps",
        key="step_search",
        placeholder=f"Search all {len(kinds)} steps, such as weights or smooth",
        icon=":material/search:",
        label_visibility="collapsed",
        live=True,
    ).split()
    shown = suited
    if words:
        shown = [kind for kind in kinds if all(x.casefold() in _searched(kind) for x in words)]
    elif suited != kinds and st.session_state.get("every_step"):
        shown = kinds
    if not shown:
        st.caption("No step matches your search.")
    with st.container(key="step_menu"):
        for group in Group:
            if members := [kind for kind in shown if kind.group is group]:
                with st.container(gap="xxsmall"):
                    st.caption(f"**{group.upper()}**")
                    for kind in members:
                        _item(kind, add)
    if not words and suited != kinds:
        st.toggle("Show every step", key="every_step")


def _searched(kind: StepKind) -> str:
    """Join what a step can be found by, with the titles of its options."""
    options = (
        x for field in kind.fields if field in CHOICES for x in CHOICES[field].options.items()
    )
    named = (f"{name} {step.title}" for name, step in options)
    return " ".join((kind.title, kind.help, kind.keywords, *kind.fields, *named)).casefold()


def _item(kind: StepKind, add: Add) -> None:
    label = f"**{kind.title}** :small[{markdown(kind.help)}]"
    looks: dict[str, Any] = {"type": "tertiary", "width": "stretch", "wrap": True}
    if st.button(label, key=f"add_{kind.name}", on_click=session.act(partial(add, kind)), **looks):
        # A dialog would rerun only itself.
        st.rerun()

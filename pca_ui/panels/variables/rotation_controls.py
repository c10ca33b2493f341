"""The controls that rotate, name and reverse the components."""

from functools import partial

import streamlit as st

from pca_core.fitting.needs import Need
from pca_core.fitting.presentation import METHODS
from pca_core.preparing.recipe import LONGEST_COMPONENT_NAME
from pca_core.results.optional import only_with
from pca_core.results.variables.rotation_wording import rotation_summary
from pca_ui.panels import session, text, widgets
from pca_ui.state import presentation
from pca_ui.state.study import Study

_NONE = "none"
_MOST_NAMED = 30
_ROTATION_HELP = (
    "Rotates the kept components so that each loads on fewer features, and is easier to name. "
    "Together they explain the same variance. Every page and export then uses them."
)


def controls(study: Study) -> None:
    """For above the tabs of Features."""
    rotation = study.recipe.rotation
    titles = {_NONE: "No rotation"} | {name: method.title for name, method in METHODS.items()}
    meanings = (f"**{method.title}**: {method.help}" for method in METHODS.values())
    with st.container(horizontal=True, vertical_alignment="center"):
        if study.kept > 1 or rotation:
            st.segmented_control(
                "Rotation",
                titles,
                format_func=titles.__getitem__,
                required=True,
                label_visibility="collapsed",
                **session.bound(
                    "rotation",
                    rotation.method if rotation else _NONE,
                    lambda now, method: presentation.rotating(
                        now, method if method != _NONE else None
                    ),
                ),
            )
            st.markdown("", help="\n\n".join([_ROTATION_HELP, *meanings]), width="content")
        if rotation:
            st.toggle(
                "Kaiser normalisation",
                help="Gives every feature equal weight in the rotation, as SPSS does. Without it, "
                "promax and oblimin are as R gives them by default.",
                **session.bound("kaiser", rotation.kaiser, presentation.normalising),
            )
        widgets.popover("Name and reverse", "names", partial(_names, study), icon=":material/edit:")
    with st.container():
        widgets.caption(" ".join(rotation_summary(study.analysis)))


def reverse_control(
    study: Study, position: int, label: str, key: str, help: str | None = None
) -> None:
    state = session.bound(
        f"{key}_{position}",
        position in study.recipe.reversed_components,
        lambda now, wanted: presentation.reversing(now, position, wanted),
    )
    st.checkbox(label, help=help, **state)


def _names(study: Study) -> None:
    components, recipe = study.analysis.components, study.recipe
    marked = (*recipe.reversed_components, *range(len(recipe.component_names)))
    shown = {*range(min(study.kept, _MOST_NAMED)), *(x for x in marked if x < len(components))}
    for position in sorted(shown):
        with st.container(horizontal=True, vertical_alignment="bottom", width=400):
            st.text_input(
                text.markdown(f"Name of {components.number(position)}"),
                max_chars=LONGEST_COMPONENT_NAME,
                **session.bound(
                    f"name_{position}", components.label(position), partial(_name, position)
                ),
            )
            reverse_control(study, position, "Reverse", "reverse")
    _standardising_control(study)


@only_with(Need.ROWS)
def _standardising_control(study: Study) -> None:
    if not study.recipe.rotation:
        st.toggle(
            "Standardised scores",
            help="Each component's scores get a variance of 1, as in SPSS.",
            **session.recipe_field(study, "standardised_scores"),
        )


def _name(position: int, study: Study, name: str) -> Study:
    return presentation.naming(study, position, name)

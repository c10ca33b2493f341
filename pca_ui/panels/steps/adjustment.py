"""The step that removes an unwanted effect, and the offer of it on Projection."""

from collections.abc import Sequence

import streamlit as st

from pca_core.preparing.recipe_parts import Adjust
from pca_core.preparing.roles import Kind
from pca_core.results.overview.other_effects import OtherEffect
from pca_ui.panels import session
from pca_ui.panels.steps.controls import descriptions_first
from pca_ui.panels.steps.kind import Group, StepKind, with_column_of
from pca_ui.panels.text import name
from pca_ui.state.study import Study


def adjusting(study: Study, adjust: Adjust | None) -> Study:
    """Put `adjust` in force. A feature that it names waits, as one with another role does."""
    taken = adjust.columns if adjust else ()
    features = [x for x in study.recipe.features or () if x not in taken]
    return study.with_choices(adjust=adjust, features=features)


def _removing(study: Study, remove: Sequence[str]) -> Study:
    keep = study.recipe.adjust.keep if study.recipe.adjust else ()
    return adjusting(study, Adjust(remove=tuple(remove), keep=keep) if remove else None)


def _keeping(study: Study, keep: Sequence[str]) -> Study:
    return adjusting(study, study.recipe.adjust and study.recipe.adjust.replace(keep=keep))


def _controls(study: Study) -> None:
    adjust, names = study.recipe.adjust, descriptions_first(study)
    remove, keep = (adjust.remove, adjust.keep) if adjust else ((), ())
    st.multiselect(
        "Remove the effect of",
        [x for x in names if x not in keep],
        select_all=False,
        placeholder="A batch, run order or size",
        **session.bound("adjust_remove", remove, _removing),
    )
    st.multiselect(
        "while keeping",
        [x for x in names if x not in remove],
        select_all=False,
        placeholder="The groups that you study",
        disabled=not remove,
        help="If your groups are unbalanced across batches, removing the batch also removes "
        "part of their difference, unless you keep them here.",
        **session.bound("adjust_keep", keep, _keeping),
    )


def offer(effect: OtherEffect) -> None:
    """Show a quiet button, where the effect can be removed."""
    if adjust := effect.adjust:
        st.button(
            f"Unwanted? Remove the effect of {name(effect.column)}",
            key="remove_effect",
            type="tertiary",
            on_click=session.change(lambda study: adjusting(study, adjust)),
        )


ADJUST = StepKind(
    title="Remove an effect",
    group=Group.NUMBERS,
    help="Correct for a batch, run order, body size or another covariate.",
    fields=("adjust",),
    controls=_controls,
    is_offered=lambda study: not (study.has_result and study.analysis.whole),
    suits=with_column_of(Kind.DESIGN),
    without=lambda study: adjusting(study, None),
)

"""How gaps, categories and units are treated, and whose numbers are matched."""

import streamlit as st

import pca_core as pc
from pca_core.base.notes import counted
from pca_core.fitting.needs import Need
from pca_core.preparing import choices, step_order
from pca_core.preparing.conventions import CONVENTIONS
from pca_core.preparing.steps.imputation import EVERYDAY_FILLS
from pca_core.preparing.steps.scaling import SCALINGS
from pca_ui.panels.preparation import missing_values
from pca_ui.panels.steps.controls import choice_controls, choice_kind, option_control
from pca_ui.panels.steps.kind import Group, StepKind, always, for_tables_of
from pca_ui.state.differences import value_in_words
from pca_ui.state.study import Study


def _has_gaps(study: Study) -> bool:
    """Without a result we cannot tell, and their treatment may be what is lacking."""
    return not study.has_result or missing_values.found(study) is not None


def _missing(study: Study) -> None:
    has_gaps = study.recipe.missing == "zero" or _has_gaps(study)
    only = None if has_gaps else (*EVERYDAY_FILLS, study.recipe.missing)
    choice_controls(study, choices.MISSING, only)
    if not study.has_result:
        return
    pipeline = study.analysis.pipeline
    complete, total = study.remember("complete", lambda: pipeline.count_complete_rows(study.frame))
    dropping = "leaves" if pipeline.gappy_rows.needs_complete_rows else "would leave"
    st.caption(
        "No missing value is left among the features."
        if complete == total and has_gaps
        else "No feature has a missing value. This choice applies to new rows that do."
        if complete == total
        else f"Dropping incomplete rows {dropping} {complete:,} of {counted(total, 'row')}."
    )


def _limits_in_words(recipe: pc.Recipe) -> str:
    shares = (
        (field, what, getattr(recipe, field)) for field, what in missing_values.LIMITS.items()
    )
    return ", ".join(
        f"{what} over {value_in_words(field, x)}" for field, what, x in shares if x is not None
    )


def _scaling(study: Study) -> None:
    scalings = {
        x for x, step in SCALINGS.items() if not (step.needs_rows and study.lacks(Need.ROWS))
    }
    choice_controls(study, choices.SCALING, {*scalings, study.recipe.scaling})


def _convention(study: Study) -> None:
    titles = {name: convention.title for name, convention in CONVENTIONS.items()}
    option_control(study, "Match the numbers of", "convention", titles)
    st.caption(f"Here {step_order.convention(study.recipe).describe()}.")


GAP_LIMITS = StepKind(
    title="Limit missing values",
    group=Group.CLEANING,
    help="Leave out columns or rows with too many missing values.",
    fields=tuple(missing_values.LIMITS),
    controls=missing_values.limit_controls,
    is_offered=_has_gaps,
    in_words=_limits_in_words,
    suits=always,
)
CORRELATION = choice_kind(
    choices.CORRELATION,
    Group.METHOD,
    "Spearman or polychoric, for ranks and ordered items.",
    suits=for_tables_of("questionnaire"),
)
MISSING = choice_kind(
    choices.MISSING,
    Group.METHOD,
    "No feature has any, but new rows may.",
    controls=_missing,
    bears=_has_gaps,
)
ENCODING = choice_kind(
    choices.ENCODING,
    Group.METHOD,
    "How categories become numbers.",
    bears=lambda s: not s.has_result or bool(s.analysis.categories),
    is_offered=lambda study: False,
)
SCALING = choice_kind(
    choices.SCALING,
    Group.METHOD,
    "How much each feature counts.",
    controls=_scaling,
    needs=(),
    bears=always,
    is_pinned=True,
)
CONVENTION = StepKind(
    title="Convention",
    group=Group.METHOD,
    help="Match the numbers of scikit-learn, prcomp or FactoMineR.",
    fields=("convention",),
    controls=_convention,
    needs=(),
)

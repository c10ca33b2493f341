"""The practices, and how one becomes a Suggestion: recognised, or chosen by hand."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from pca_core.base.errors import DataError
from pca_core.base.notes import joined, named, quoted
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.needs import Need
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.roles import Kind, column_kinds
from pca_core.preparing.suggested_recipe import supplementary_columns
from pca_core.suggesting.practice.compositions import COMPOSITIONS
from pca_core.suggesting.practice.counts import COUNTS
from pca_core.suggesting.practice.metabolites import METABOLITES
from pca_core.suggesting.practice.numbers import Numbers
from pca_core.suggesting.practice.plan import Plan, Practice
from pca_core.suggesting.practice.questionnaire import QUESTIONNAIRE
from pca_core.suggesting.practice.species import SPECIES
from pca_core.suggesting.practice.spectra import SPECTRA
from pca_core.suggesting.practice.time_series import TIME_SERIES
from pca_core.suggesting.suggestion import Suggestion, Weight

# The first that recognises a table has it: rarefied counts have a constant sum too, and spectra
# may have dates.
PRACTICES: dict[str, Practice] = {
    "questionnaire": QUESTIONNAIRE,
    "spectra": SPECTRA,
    "species": SPECIES,
    "counts": COUNTS,
    "metabolites": METABOLITES,
    "compositions": COMPOSITIONS,
    "time_series": TIME_SERIES,
}

# The Recipe fields that a practice takes over, and what they are called where it undoes them.
_STEP_NAMES = {
    "differences": "the changes over time",
    "zero_is_missing": "zero as missing",
    "low_counts": "the filter on low counts",
    "relative_sd": "the filter on relative SD",
    "most_missing_in_column": "the limit on a column's missing values",
    "column_transforms": "the transforms of single columns",
    "row_normalisation": "the normalisation",
    "row_total": "the normalisation",
    "smoothing": "the smoothing",
    "transform": "the transform",
    "log_offset": "the transform",
    "correlation": "the kind of correlation",
    "missing": "the handling of missing values",
    "most_variable": "the choice of the most variable features",
    "scaling": "the scaling",
}
NO_STEPS = {name: getattr(Recipe(), name) for name in _STEP_NAMES}
_NO_TIME = dict.fromkeys(("date_column", "day_first", "series_column"))
_TRIED_UP_TO_CELLS = 50_000


def recognised_practice(analysis: Analysis) -> Iterator[Suggestion]:
    """At most one, and none once the table is prepared in any way beyond its gaps."""
    if set(_steps_in_force(analysis.recipe)) - {"missing"} or analysis.n_numbers < 2:
        return
    table = Numbers.of(analysis)
    if practice := next((p for p in PRACTICES.values() if p.recognises(table)), None):
        with suppress(DataError):
            unprepared = _unprepared(analysis)
            table = table if unprepared is analysis else Numbers.of(unprepared)
            suggestion = _suggestion(analysis, practice, practice.plan(table))
            yield replace(suggestion, reason=f"These look like {practice.looks_like}.")


def kind_of_table(analysis: Analysis) -> str | None:
    """Name the practice that recognises the table, however it is now prepared."""
    table = Numbers.of(analysis)
    found = (name for name, practice in PRACTICES.items() if practice.recognises(table))
    return next(found, None) if analysis.n_numbers > 1 else None


def usual_practice(analysis: Analysis, name: str) -> Suggestion:
    """A field's usual steps for this table, whether or not it was recognised as that kind.

    Args:
        analysis: The table under its present Recipe. The steps take the place of those in force.
        name: questionnaire, spectra, species, counts, metabolites, compositions or time_series.

    Returns:
        Advice that lists its `.steps`. Nothing changes until it is accepted.

    Raises:
        DataError: The steps cannot apply to this table. The message gives the cause.
    """
    if (practice := PRACTICES.get(name)) is None:
        raise DataError(
            f"There is no practice {quoted(name)}. Choose one of {', '.join(PRACTICES)}."
        )
    analysis.require(Need.ROWS)
    unprepared = _unprepared(analysis)
    if unprepared.n_numbers < 2:
        raise DataError("The usual steps need two numeric features or more. Choose the features.")
    return _suggestion(analysis, practice, practice.plan(Numbers.of(unprepared)))


def _suggestion(analysis: Analysis, practice: Practice, plan: Plan) -> Suggestion:
    now, start = analysis.recipe.as_asked, plan.table.analysis.recipe.as_asked
    wanted = start.for_fit(**plan.changes)
    changes = {
        name: value
        for name, value in wanted
        if name in _STEP_NAMES or name in plan.changes or value != getattr(now, name)
    }
    # Few rows and columns can fail in more ways than a plan foresees, and are quick to try.
    if len(analysis.frame) * len(plan.table.names) <= _TRIED_UP_TO_CELLS:
        try:
            analysis.refit(wanted)
        except DataError as error:
            raise DataError(
                f"This table cannot be prepared as {practice.prepared_as}. {error}"
            ) from None
    return Suggestion(
        Weight.ADVICE,
        f"These are the usual steps for {practice.prepared_as}.",
        practice.why,
        practice.action,
        recipe=changes,
        steps=(*_undoing(now, wanted, plan), *plan.steps),
        replaces=True,
    )


def _steps_in_force(recipe: Recipe) -> list[str]:
    asked = recipe.as_asked
    return [name for name, unset in NO_STEPS.items() if getattr(asked, name) != unset]


def _undoing(now: Recipe, wanted: Recipe, plan: Plan) -> Iterator[str]:
    """Sentences for what accepting takes away, and the `plan` does not mention."""
    stated = {_STEP_NAMES.get(name) for name in plan.changes}
    undone = [_STEP_NAMES[name] for name in _steps_in_force(now) if _STEP_NAMES[name] not in stated]
    if now.date_column and not wanted.date_column:
        undone.append("the order by date")
    if undone:
        yield f"Undo {joined(dict.fromkeys(undone), len(undone))}."
    present = set(now.features or ())
    if returning := [name for name in wanted.features or () if name not in present]:
        yield f"Analyse {named(returning, 4)} again."
    for rule in now.supplementary_filters:
        if rule not in wanted.supplementary_filters:
            yield f"Fit the rows where {rule.describe()} again."


def _unprepared(analysis: Analysis) -> Analysis:
    """Without the steps in force. Roles stay, unless they are those that a practice gave."""
    now = analysis.recipe.as_asked
    if not _steps_in_force(now):
        return analysis
    cleared = now.replace(**NO_STEPS)
    kinds = column_kinds(analysis.source[[n for n in _given_roles(now) if n in analysis.source]])
    numbers = [name for name, kind in kinds.items() if kind is Kind.NUMBER]
    if not (numbers or now.supplementary_filters or now.date_column):
        return analysis.refit(cleared)
    # A Recipe does not say where it came from. It is a practice's if that would make it again.
    with suppress(DataError):
        bare = _with_features(analysis, cleared, numbers).replace(
            **_NO_TIME, supplementary_filters=now.supplementary_filters[:-1]
        )
        table = Numbers.of(analysis.refit(bare))
        for practice in PRACTICES.values():
            with suppress(DataError):
                plan = practice.plan(table)
                if all(getattr(now, n) == plan.changes.get(n, x) for n, x in NO_STEPS.items()):
                    roles = {*_NO_TIME, "supplementary_filters"} & plan.changes.keys()
                    moved = {*plan.aside, plan.changes.get("date_column")}
                    cleared = _with_features(analysis, cleared, [n for n in numbers if n in moved])
                    cleared = cleared.replace(**{role: getattr(bare, role) for role in roles})
                    break
    return analysis.refit(cleared)


def _given_roles(recipe: Recipe) -> list[str]:
    return list(dict.fromkeys(filter(None, (*(recipe.supplementary or ()), recipe.date_column))))


def _with_features(analysis: Analysis, recipe: Recipe, names: list[str]) -> Recipe:
    """With `names` among the features again, in the table's order."""
    if not names:
        return recipe
    wanted = {*(recipe.features or ()), *names}
    recipe = recipe.replace(
        features=[name for name in analysis.frame.columns.tolist() if name in wanted],
        supplementary=recipe.supplementary and [n for n in recipe.supplementary if n not in wanted],
        date_column=None if recipe.date_column in wanted else recipe.date_column,
    )
    automatic = recipe.replace(supplementary=None)
    same = supplementary_columns(analysis.frame, automatic) == list(recipe.supplementary or ())
    return automatic if same else recipe

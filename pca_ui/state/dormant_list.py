"""A study's dormant choices in words, each with the change that removes it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pca_core.base.notes import counted, named, quoted, rows_named
from pca_core.results.comparison.component_names import KnownComponent, absent_from
from pca_ui.state.differences import value_in_words
from pca_ui.state.dormant.choices import LABELLED_ROWS, Choice
from pca_ui.state.roles import columns_with_roles
from pca_ui.state.sources import FeatureSheet, SampleSheet
from pca_ui.state.study import Study


class Listed(NamedTuple):
    title: str
    what: str
    reason: str
    remove: Callable[[Study], Study]


def dormant_list(study: Study) -> list[Listed]:
    """List them all, but for a feature that has a role: the table of columns shows that."""
    return list(_listed(study))


def _listed(study: Study) -> Iterator[Listed]:
    dormant = study.dormant
    for sheet in study.dataset.dormant_sheets:
        kind = "Sample" if isinstance(sheet, SampleSheet) else "Feature"
        reason = "Its names match none in this table."
        remove = partial(_without_sheet, sheet)
        yield Listed(f"{kind} information", quoted(sheet.source.name), reason, remove)
    for choice in dormant.choices:
        yield Listed(
            choice.about.title or "", _in_words(choice), choice.reason, _forgetting(choice)
        )
    held = columns_with_roles(study.recipe)
    if names := [name for name in dormant.features if name not in held]:
        reason = "The table does not have them as it did when they were chosen."
        yield Listed("Features", named(names, 4), reason, _forgetting(*names))
    for known in absent_from(dormant.components, study.analysis) if study.has_result else ():
        title = "Component name" if known.name else "Reversal"
        yield Listed(title, known.mention, "No component is close to it now.", _forgetting(known))


def _in_words(choice: Choice) -> str:
    if choice.field == "features":
        return counted(len(choice.value), "column")
    if choice.field == LABELLED_ROWS:
        return rows_named(sorted(choice.value))
    return value_in_words(choice.field, choice.value)


def _forgetting(*gone: Choice | KnownComponent | str) -> Callable[[Study], Study]:
    return lambda study: replace(study, dormant=study.dormant.without(*gone))


def _without_sheet(sheet: SampleSheet | FeatureSheet, study: Study) -> Study:
    others = tuple(one for one in study.dataset.dormant_sheets if one.ref != sheet.ref)
    return replace(study, dataset=replace(study.dataset, dormant_sheets=others))

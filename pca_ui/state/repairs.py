"""Changes to a Study that repair its table."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

import pca_core as pc
from pca_core.base.columns import clean_text
from pca_core.preparing.pipeline import Pipeline
from pca_core.preparing.repairs import CellEdit, Derived, Recode, typed_cell
from pca_core.preparing.roles import Kind
from pca_core.preparing.steps.repair_steps import cell_at
from pca_core.suggesting.recoded_words import as_stand_ins
from pca_ui.state.dataset import Dataset
from pca_ui.state.dormant.choices import DEFAULTS
from pca_ui.state.study import Study
from pca_ui.state.transfer_settings import reread


def repaired(study: Study, *, recoded: bool = True) -> pd.DataFrame:
    """Return the table with its corrected cells and its recodes, and no later step."""
    edits, recodes = study.recipe.cell_edits, study.recipe.recodes if recoded else ()
    if not (edits or recodes):
        return study.dataset.frame
    pipeline = Pipeline.of(DEFAULTS.replace(cell_edits=edits, recodes=recodes))
    return study.remember(
        ("repaired", edits, recodes), lambda: pipeline.derive(study.dataset.frame)[0]
    )


def with_cell(row: int, column: str, study: Study, text: str) -> Study:
    """Put the typed `text` in a cell. The file's own value takes a correction back."""
    # A second click sends the emptied form, which must not blank the next cell.
    if not text.strip():
        return study
    value = None if text.strip() == "NA" else typed_cell(text)
    if value is not None and study.kinds.get(column) is Kind.ID:
        # An id such as 007 is no number.
        value = value if study.dataset.frame[column].dtype.kind in "iuf" else clean_text(text)
    edits = [x for x in study.recipe.cell_edits if (x.row, x.column) != (row, column)]
    if value != cell_at(study.dataset.frame, row, column):
        edits.append(CellEdit(row=row, column=column, value=value))
    return study.with_recipe(study.asked.replace(cell_edits=edits))


def adding(study: Study, field: str, rule: Recode | Derived) -> Study:
    """Add a `rule` to the Recipe's `field`. A derived column becomes a feature."""
    changes = {field: (*getattr(study.recipe, field), rule)}
    if isinstance(rule, Derived) and study.asked.features is not None:
        return study.with_more_features([rule.name], True, **changes)
    return study.with_recipe(study.asked.replace(**changes))


def without(study: Study, field: str, rules: Collection[CellEdit | Recode | Derived]) -> Study:
    changes = {field: [rule for rule in getattr(study.recipe, field) if rule not in rules]}
    names = [rule.name for rule in rules if isinstance(rule, Derived)]
    if names and study.asked.features is not None:
        return study.with_more_features(names, False, **changes)
    return study.with_recipe(study.asked.replace(**changes))


def averaging(study: Study, by: list[str]) -> Study:
    """Average by these columns. Roles that the user never touched are suggested again."""
    return study.with_recipe(study.asked.replace(average_by=by))


def recoding(study: Study, recode: Recode) -> Study:
    """Add `recode`. Where it gives a word among numbers a value, the file is read again."""
    source, recipe = study.dataset.source, pc.Recipe(recodes=(recode,))
    if source:
        options, recipe = as_stand_ins(study.dataset.unjoined.frame, source.options, recipe)
        if options != source.options:
            study = reread(study, Dataset.read(replace(source, options=options)))
    for rule in recipe.recodes:
        study = adding(study, "recodes", rule)
    return study

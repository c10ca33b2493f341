"""Take a study's choices to another reading of its file, or to a later copy of it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

import pca_core as pc
from pca_core.base.arrays import Ints
from pca_core.base.columns import label_of
from pca_core.base.fields import fields_of
from pca_core.base.notes import counted, named, quoted
from pca_core.preparing.repairs import CellEdit
from pca_core.preparing.steps.repair_steps import cell_at
from pca_ui.state.dataset import Dataset
from pca_ui.state.dormant.by_column import steps_resting
from pca_ui.state.dormant.by_row import ROW_FIELDS, Move, rows_moved
from pca_ui.state.dormant.choices import DEFAULTS, LABELLED_ROWS, Choice, Choices
from pca_ui.state.dormant.sorting import before_the_fit
from pca_ui.state.dormant_list import dormant_list
from pca_ui.state.feature_information import own_copy
from pca_ui.state.results import Results
from pca_ui.state.study import Study

# The fields that another table may refuse.
_STEPS = [
    x
    for x, about in fields_of(pc.Recipe).items()
    if about.title and not (about.tunes or about.any_table)
]


def reread(study: Study, dataset: Dataset) -> Study:
    """Put `study` on `dataset`, which is its own file, read or joined in another way."""
    if dataset.unjoined is not study.dataset.unjoined:
        dataset = dataset.with_any_of(study.dataset.sheets)
    positions = np.arange(len(study.dataset.frame))
    if dataset.reading == study.dataset.reading:
        # A footer changes only the end.
        return _carried(study, dataset, np.where(positions < len(dataset.frame), positions, -1))
    # We corrected another table. What holds for this one too is found again.
    ours = [one.record for one in study.applied if one.record and not one.record.reading]
    asked = study.asked
    for record in reversed(ours):
        asked = record.recipe_without(asked)
    study = study.with_view(applied=[x for x in study.view.applied if x not in ours])
    return _carried(study, dataset, np.full_like(positions, -1), asked)


def with_choices_of(earlier: Study, study: Study) -> Study:
    """Read and prepare `study`, whose file is a later copy of `earlier`'s, as that one is."""
    dataset, said = study.dataset, ["The choices were taken."]
    if dataset.source and earlier.dataset.source:
        options = earlier.dataset.source.options
        # Unicode is never a wrong guess, and the new file may have been saved anew.
        if (dataset.table.options.encoding or "").startswith("utf"):
            options = options.replace(encoding=None)
        try:
            dataset = Dataset.read(replace(dataset.source, options=options))
        except pc.DataError as error:
            said.append(f"The reading options do not suit this file. {error}")
    theirs = (own_copy(sheet, earlier.dataset, dataset) for sheet in earlier.dataset.sheets)
    dataset = dataset.with_any_of([*study.dataset.sheets, *theirs])
    carried = _carried(earlier, dataset, _positions_in(earlier, dataset.frame))
    said += _news(earlier, carried)
    # A doubt about this file is not settled by one about the other.
    applied = {record.reason: record for record in (*earlier.view.applied, *study.view.applied)}
    view = carried.view.replace(
        dismissed=study.view.dismissed,
        applied=tuple(applied.values()),
        from_release_1=study.view.from_release_1,
    )
    return replace(carried, new_file=study.new_file, view=view, notice=" ".join(said))


def _news(earlier: Study, study: Study) -> Iterator[str]:
    """Say what the later file has that the choices do not cover."""
    new = study.dataset.columns(study.recipe).numbers - {*earlier.frame}
    features = set(study.recipe.features or ())
    for names, role in ((new & features, "analysed"), (new - features, "not analysed")):
        if listed := [name for name in study.dataset.frame if name in names]:
            yield f"New in this file, and {role}: {named(listed)}."
    for column in study.recipe.added_columns:
        if blank := int((column.codes() < 0).sum()):
            yield f"There is no {quoted(column.name)} for {counted(blank, 'row')}."
    if dormant_list(study):
        yield "The sidebar lists those that are dormant."


def _carried(
    study: Study, dataset: Dataset, positions: Ints, asked: pc.Recipe | None = None
) -> Study:
    """Fit `dataset` with every choice that applies. The rows have these `positions` in it."""
    asked, before, own = (
        asked or study.asked,
        study.dataset,
        frozenset(dataset.frame.columns.tolist()),
    )
    picks = {field: getattr(asked, field) for field in ROW_FIELDS}
    picks[LABELLED_ROWS] = study.view.labelled_rows
    move = Move(positions, before.reading, dataset.reading, len(dataset.frame), own)
    if before.reading != dataset.reading:
        outdated = _outdated(asked.cell_edits, before.frame, dataset.frame, positions)
        move = replace(move, outdated=frozenset(outdated))
    # Such an added column cannot come along, and one of its name is not the same column.
    staying = rows_moved(picks, study.dormant.replace(choices=()), move)[0]["added_columns"]
    gone = {x.name for x in asked.added_columns} - {x.name for x in staying}
    choices = Choices(asked, study.dormant)
    choices = steps_resting(choices, before.columns(study.recipe).without(gone), before.reading)
    picks, dormant = rows_moved(picks, choices.dormant, move)
    view = study.view.replace(labelled_rows=picks.pop(LABELLED_ROWS))
    choices = Choices(choices.recipe.replace(**picks), dormant)
    choices = before_the_fit(choices, dataset, study.recipe, before)
    results = Results(None).under(choices.recipe, dataset.fit)
    if results.analysis is None:
        choices, results = _with_what_works(choices, results, dataset)
    return replace(study, view=view).holding(choices, results, dataset)


def _outdated(
    edits: tuple[CellEdit, ...], old: pd.DataFrame, new: pd.DataFrame, positions: Ints
) -> Iterator[CellEdit]:
    """Find the corrections whose cell in the `new` table is not the one that was corrected."""
    for edit in edits:
        row, name = int(positions[edit.row]), edit.column
        if row < 0 or name not in new or cell_at(new, row, name) != cell_at(old, edit.row, name):
            yield edit


def _with_what_works(
    choices: Choices, failed: Results, dataset: Dataset
) -> tuple[Choices, Results]:
    """Ask, where the refusal has remedies. Otherwise the steps that give no result are dormant.

    Raises:
        DataError: The table gives none without them either.
    """
    wanted, bare = choices.recipe, choices
    steps = [field for field in _STEPS if getattr(wanted, field) != getattr(DEFAULTS, field)]
    for field in steps:
        bare = bare.resting(Choice.of(field, getattr(wanted, field), ""))
    results = Results(dataset.fit(bare.recipe))
    if failed.remedies:
        with suppress(pc.DataError):
            dataset.suggested(wanted)
            return choices, failed
    refused = dict.fromkeys(steps, failed.problem)
    # Twice, since a step may need a later one, as the feature "year" does.
    for field in (*steps, *steps):
        if refused[field]:
            choice = bare.dormant.in_fields([field])[0]
            trial = bare.waking(choice, choice.value)
            tried = results.under(trial.recipe, dataset.fit)
            bare, results = (trial, tried) if tried.analysis else (bare, results)
            refused[field] = tried.problem
    dormant = [
        Choice.of(
            field,
            getattr(wanted, field),
            problem,
            waits_for_table=True,
            reading=dataset.reading if field in ROW_FIELDS else "",
        )
        for field, problem in refused.items()
        if problem
    ]
    return Choices(bare.recipe, choices.dormant.adding(*dormant)), results


def _positions_in(earlier: Study, frame: pd.DataFrame) -> Ints:
    """Find each of `earlier`'s rows in `frame`, by its id or else by its very cells."""
    old, id_column = earlier.dataset.frame, earlier.recipe.id_column
    if not (shared := [name for name in old.columns if name in frame]):
        return np.full(len(old), -1)
    has_ids = id_column in shared and old[id_column].is_unique and frame[id_column].is_unique
    keys: list[pd.Series]
    # A running number names another row in another file.
    if has_ids and not (old[id_column].dtype.kind == "f" and old[id_column].diff()[1:].eq(1).all()):
        keys = [t[id_column].astype(object).map(label_of) for t in (old, frame)]
    else:
        keys = [pd.util.hash_pandas_object(t[shared], index=False) for t in (old, frame)]
    # Rows that are alike in every cell are paired in their order.
    before, now = (pd.MultiIndex.from_arrays([x, x.groupby(x).cumcount()]) for x in keys)
    return now.get_indexer(before)

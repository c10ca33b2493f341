"""Take a study's choices to another reading or copy of its file, and list those that fall away."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import pca_core as pc
from pca_core.base.arrays import Ints
from pca_core.base.columns import numeric_names, row_ids
from pca_core.base.fields import fields_of
from pca_core.base.notes import counted, joined, quoted
from pca_core.preparing.added_column import AddedColumn
from pca_core.preparing.steps.derived_columns import YEAR
from pca_core.preparing.suggested_recipe import made_from_the_data
from pca_ui.state.dataset import Dataset
from pca_ui.state.feature_information import choices_for, with_features_of
from pca_ui.state.named_columns import steps_within
from pca_ui.state.results import Results
from pca_ui.state.roles import columns_with_roles
from pca_ui.state.setup import ROLES
from pca_ui.state.study import Study

_FIELDS = fields_of(pc.Recipe)
_METHOD = [name for name, about in _FIELDS.items() if about.any_table]
_PICKED_ROWS = {name: about.rows for name, about in _FIELDS.items() if about.rows}
# From an added column's codes in the earlier table to those in the new one.
_Move = Callable[[Ints], Ints]


def reread(study: Study, dataset: Dataset) -> Study:
    """`study` on `dataset`, which is its own file, read or joined in another way."""
    lost: list[str] = []
    if dataset.unjoined is not study.dataset.unjoined:
        dataset = _with_sheet_of(study, dataset, lost)
        dataset = with_features_of(study.dataset, dataset, lost)
    if _same_options(study.dataset, dataset, "table"):
        # A position then names the same row. A footer changes only the end.
        same_rows = _same_options(study.dataset, dataset, "rows")
        count = len(dataset.frame) if same_rows else 0
        rows = {x: [row for row in getattr(study.recipe, x) if row < count] for x in _PICKED_ROWS}

        def in_place(codes: Ints) -> Ints:
            moved = np.full(len(dataset.frame), -1)
            moved[: min(count, len(codes))] = codes[:count]
            return moved

        return _saying(_carried(study, dataset, rows, in_place, lost), lost)
    afresh = _afresh(study, dataset)
    edited = study.asked.replace(**{f: getattr(pc.Recipe(), f) for f in _METHOD}) != pc.Recipe()
    notice = "This is another table, so its columns, rows and steps were suggested afresh."
    view = study.view.for_another_table()
    return _saying(replace(afresh, view=view, notice=notice if edited else ""), lost)


def with_choices_of(earlier: Study, study: Study) -> Study:
    """`study`, whose file is a later copy of `earlier`'s, read and prepared as that one is."""
    lost: list[str] = []
    dataset = study.dataset
    if dataset.source and earlier.dataset.source:
        options = earlier.dataset.source.options
        # Unicode is never a wrong guess, and the new file may have been saved anew.
        if (dataset.table.options.encoding or "").startswith("utf"):
            options = options.replace(encoding=None)
        try:
            dataset = Dataset.read(replace(dataset.source, options=options)).joined(dataset.sheet)
        except pc.DataError as error:
            lost.append(f"the reading options ({error})")
    if not dataset.sheet:
        dataset = _with_sheet_of(earlier, dataset, lost)
    describer = study if study.dataset.feature_sheet else earlier
    dataset = with_features_of(describer.dataset, dataset, lost)
    # A doubt about this file is not settled by one about the other.
    applied = {record.reason: record for record in (*earlier.view.applied, *study.view.applied)}
    view = earlier.view.replace(
        dismissed=study.view.dismissed,
        applied=tuple(applied.values()),
        from_release_1=study.view.from_release_1,
    )
    rows = {field: _same_rows_in(earlier, field, dataset.frame) for field in _PICKED_ROWS}
    carried = _carried(earlier, dataset, rows, partial(_codes_in, earlier, dataset.frame), lost)
    return _saying(
        replace(carried, new_file=study.new_file, view=view, notice="The choices were taken."), lost
    )


def _saying(study: Study, lost: list[str]) -> Study:
    if not lost:
        return study
    notice = f"{study.notice} What no longer applies: {'; '.join(lost)}. Undo takes this back."
    return replace(study, notice=notice.strip())


def _same_options(old: Dataset, new: Dataset, changing: str) -> bool:
    names = (name for name, x in fields_of(pc.ReadOptions).items() if x.changes == changing)
    before, after = old.table.options, new.table.options
    return all(getattr(before, name) == getattr(after, name) for name in names)


def _with_sheet_of(study: Study, dataset: Dataset, lost: list[str]) -> Dataset:
    if (sheet := study.dataset.sheet) is None:
        return dataset
    try:
        return dataset.joined(replace(sheet, on=sheet.on if sheet.on in dataset.frame else None))
    except pc.DataError:
        lost.append(f"the sample information {quoted(sheet.source.name)}, whose ids are not here")
        return dataset


def _afresh(study: Study, dataset: Dataset) -> Study:
    analysis = dataset.fit(pc.Recipe(**{name: getattr(study.recipe, name) for name in _METHOD}))
    recipe, results = analysis.recipe, Results(analysis)
    return replace(
        study, dataset=dataset, recipe=recipe, results=results, suggested=recipe, dormant=()
    )


def _carried(
    study: Study, dataset: Dataset, rows: dict[str, list[int]], move: _Move, lost: list[str]
) -> Study:
    """`rows` are the picked ones that still apply. Roles that were never touched are suggested."""
    own: list[str] = []
    added = _added_columns(study.recipe, dataset.frame, move, own)
    # The file's own column is not the added one of that name, so nothing may pass over to it.
    present = set(dataset.frame.columns.tolist()) - made_from_the_data(study.recipe)
    present |= {column.name for column in added}
    steps = steps_within(study.recipe, present, own) | choices_for(study.recipe, dataset, own)
    for field, what in _PICKED_ROWS.items():
        if gone := len(set(getattr(study.recipe, field))) - len(rows[field]):
            own.append(f"the {what} of {counted(gone, 'row')} that cannot be told again")
    columns = present | ({YEAR} if steps["start_year"] is not None else set())
    roles, dormant = _roles(study, dataset.frame, columns, own)
    recipe = study.asked.replace(**steps, **roles, **rows, added_columns=added)
    try:
        analysis = dataset.fit(recipe)
    except pc.DataError as error:
        lost.append(f"the columns, rows and steps, which were suggested afresh ({error})")
        return _afresh(study, dataset)
    lost += own
    results, notice = Results(analysis).with_names_of(study.results.analysis)
    lost += ["the name or reversal of a component that has changed"] if notice else []
    moved = replace(
        study, dataset=dataset, recipe=(results.analysis or analysis).recipe, results=results
    )
    return replace(moved, dormant=dormant, suggested=moved.suggested_after(recipe), notice="")


def _roles(
    study: Study, frame: pd.DataFrame, columns: set[str], lost: list[str]
) -> tuple[dict[str, Any], tuple[str, ...]]:
    """The changes to `study.asked`, and the features that wait to be numbers again."""
    asked, recipe = study.asked, study.recipe
    changes: dict[str, Any] = {
        "categorical": [name for name in asked.categorical if name in columns]
    }
    reopened = set[str](asked.suggest)
    for role in ("label", "id_column"):
        if (name := getattr(recipe, role)) and name not in columns:
            lost.append(f"{_FIELDS[role].columns} {quoted(name)}")
            changes[role] = None
            reopened.add(role)
    changes["suggest"] = [role for role in ROLES if role in reopened]
    if asked.features is None:
        return changes, study.dormant
    numeric = set(numeric_names(frame))
    # A feature that turned into text would come back as a category, unasked.
    texts = set(numeric_names(study.dataset.frame)) & set(frame.columns) - numeric
    returning = set(study.dormant) & numeric - columns_with_roles(asked)
    features = [name for name in asked.features if name in columns and name not in texts]
    if gone := [name for name in asked.features if name not in set(features)]:
        lost.append(f"{joined(map(quoted, gone))} among the features")
    waiting = (*study.dormant, *(name for name in gone if name in texts))
    features = study.in_table_order([*features, *returning], frame) if returning else features
    changes["features"] = features or None
    return changes, tuple(name for name in waiting if name not in returning)


def _added_columns(
    recipe: pc.Recipe, frame: pd.DataFrame, move: _Move, lost: list[str]
) -> list[AddedColumn]:
    """List the added columns of which any label can be taken to `frame`."""
    added = []
    for column in recipe.added_columns:
        name, before = quoted(column.name), column.codes()
        if column.name in frame:
            lost.append(f"the added column {name}, since the file has one of that name")
        elif (codes := move(before)).max(initial=-1) < 0:
            lost.append(f"the added column {name}, whose rows cannot be told again")
        else:
            added.append(column.with_codes(codes))
            if (blank := (codes < 0).sum() - (before < 0).sum()) > 0:
                lost.append(f"{name} for {counted(blank, 'row')} that it cannot be told for")
    return added


def _codes_in(earlier: Study, frame: pd.DataFrame, codes: Ints) -> Ints:
    """An added column's `codes` for the rows of `frame`. Twins that differed in it get none."""
    if (keys := _row_keys(earlier, frame)) is None:
        return np.full(len(frame), -1)
    before, now = keys
    if before.equals(now):
        return codes
    pairs = pd.DataFrame({"key": before, "code": codes}).drop_duplicates()
    known = pairs.drop_duplicates("key", keep=False).set_index("key")["code"]
    return known.reindex(now, fill_value=-1).to_numpy()


def _same_rows_in(earlier: Study, field: str, frame: pd.DataFrame) -> list[int]:
    """The rows of `earlier`'s `field` in `frame`."""
    rows = np.unique(getattr(earlier.recipe, field)).astype(int)
    if not len(rows) or (keys := _row_keys(earlier, frame)) is None:
        return []
    before, now = keys
    return np.flatnonzero(now.isin(before[rows]) & ~now.duplicated(keep=False)).tolist()


def _row_keys(earlier: Study, frame: pd.DataFrame) -> tuple[pd.Index, pd.Index] | None:
    """What tells each row of `earlier`'s table, and of `frame`: its id, or else its very cells."""
    old, id_column = earlier.dataset.frame, earlier.recipe.id_column
    if not (shared := [name for name in old.columns if name in frame]):
        return None
    before: pd.Index
    now: pd.Index
    # A running number names another row in another file.
    named_by_id = id_column in shared and old[id_column].is_unique and frame[id_column].is_unique
    if named_by_id and not (
        old[id_column].dtype.kind == "f" and old[id_column].diff()[1:].eq(1).all()
    ):
        before, now = (pd.Index(row_ids(t, id_column, np.arange(len(t)))) for t in (old, frame))
    else:
        before, now = (
            pd.Index(pd.util.hash_pandas_object(t[shared], index=False)) for t in (old, frame)
        )
    return before, now

"""SPSS and Stata files, with their labels and their declared missing codes."""

import pickle
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from pca_core.base import limits
from pca_core.base.arrays import Floats
from pca_core.base.columns import column_names, label_of
from pca_core.base.errors import NotATableError
from pca_core.base.notes import Caution, Notes, counted, joined, named, quoted
from pca_core.reading.draft import Draft
from pca_core.reading.formats.typed import as_text
from pca_core.reading.formats.value_labels import (
    Labels,
    are_categories,
    non_answers,
    shared_scales,
)
from pca_core.reading.grid import RawColumn
from pca_core.reading.options import ReadOptions

Program = Literal["SPSS", "Stata"]
_READER = Path(__file__).with_name("readstat_process.py")
_BYTES_PER_NUMBER = 8
_MOST_VARIABLE_LABELS = 40


@dataclass
class _Variable:
    name: str
    # What the file declares missing is already gone from `values` and `labels`.
    values: pd.Series
    labels: dict[Any, str]
    missing_codes: list[str]
    measure: str
    description: str | None

    @property
    def is_numeric(self) -> bool:
        return self.values.dtype.kind in "iuf"


@dataclass
class _Findings:
    categories: list[str] = field(default_factory=list)
    scores: list[str] = field(default_factory=list)
    undeclared: list[str] = field(default_factory=list)


def read_labelled(data: bytes, program: Program, options: ReadOptions) -> Draft:
    """Columns keep their short names. Labelled codes become categories, unless they are ratings."""
    frame, about = _load(data, program)
    variables = [
        _variable(name, frame[stored], about)
        for name, stored in zip(column_names(frame.columns), frame.columns, strict=True)
    ]
    shared = shared_scales(v.labels for v in variables if v.is_numeric)
    found = _Findings()
    columns = [_column(variable, shared, options, found) for variable in variables]
    notes = _notes(variables, found)
    names = [variable.name for variable in variables]
    return Draft(names, columns, options, notes, declared_text=set(found.categories))


def _load(data: bytes, program: Program) -> tuple[pd.DataFrame, Any]:
    most_cells = limits.MAX_BYTES // _BYTES_PER_NUMBER
    # -P keeps this folder's modules from shadowing installed ones.
    command = [sys.executable, "-P", str(_READER), program, str(most_cells)]
    try:
        output = subprocess.run(command, input=data, capture_output=True, check=True).stdout
    except subprocess.CalledProcessError as error:
        raise NotATableError(
            f"The {program} file is damaged, cut short or in an encoding that it does not declare. "
            "Save it again, or export it as CSV."
        ) from error
    columns, about = pickle.loads(output)
    limits.check_columns(about.number_columns, NotATableError)
    cells = (about.number_rows or 0) * about.number_columns
    limits.check_bytes(cells * _BYTES_PER_NUMBER, "Unpacked, the file")
    return pd.DataFrame(columns), about


def _variable(name: str, values: pd.Series, about: Any) -> _Variable:
    stored = values.name
    # SPSS declares ranges of values. Stata has the codes .a to .z, which arrive as letters.
    ranges = about.missing_ranges.get(stored, [])
    letters = about.missing_user_values.get(stored, [])

    def is_declared(value: Any) -> bool:
        comparable = (r for r in ranges if isinstance(r["lo"], str) == isinstance(value, str))
        return value in letters or any(r["lo"] <= value <= r["hi"] for r in comparable)

    is_text = about.readstat_variable_types[stored] == "string"
    codes = []
    if (ranges and (is_text or values.dtype.kind in "iuf")) or letters:
        codes = sorted(filter(is_declared, values.dropna().unique()))
        values = values.mask(values.isin(codes))
    if not is_text and values.dtype == object:
        values = values.infer_objects()
    labels = {
        code: label
        for code, label in about.variable_value_labels.get(stored, {}).items()
        if isinstance(code, str) == is_text and not is_declared(code)
    }
    shown = [f".{code}" if code in letters else label_of(code) for code in codes]
    measure = about.variable_measure.get(stored, "unknown")
    return _Variable(name, values, labels, shown, measure, about.column_names_to_labels.get(stored))


def _column(
    variable: _Variable, shared: list[Labels], options: ReadOptions, found: _Findings
) -> RawColumn:
    name, labels = variable.name, variable.labels
    if variable.is_numeric and not (labels and name in options.text_columns):
        numbers: Floats = variable.values.to_numpy(dtype=float, na_value=np.nan)
        if not labels:
            return numbers
        if name in options.number_columns or not are_categories(
            numbers, labels, variable.measure, shared
        ):
            found.scores.append(name)
            found.undeclared += (
                f"{label_of(code)} ({quoted(label)}) in {quoted(name)}"
                for code, label in non_answers(labels).items()
                if code in numbers and label_of(code) not in options.missing_codes
            )
            return numbers
    if not labels:
        return as_text(variable.values)
    found.categories.append(name)
    return as_text(variable.values.map(lambda code: labels.get(code) or code, na_action="ignore"))


def _notes(variables: list[_Variable], found: _Findings) -> Notes:
    notes = []
    if coded := [v for v in variables if v.missing_codes]:
        each = (f"{named(v.missing_codes, 3)} in {quoted(v.name)}" for v in coded)
        notes.append(f"Codes that the file declares missing were taken as missing: {joined(each)}.")
    if found.categories:
        notes.append(f"Read as categories, with their value labels: {named(found.categories)}.")
    if found.scores:
        notes.append(
            f"Kept as numbers, though they have value labels: {named(found.scores)}. If one is "
            "neither a rating nor an amount, have it read as text."
        )
    if found.undeclared:
        notes.append(
            Caution(
                f"These codes seem to mean no answer, but the file does not declare them missing: "
                f"{joined(found.undeclared)}. They are numbers until you add them as missing codes."
            )
        )
    if described := [v for v in variables if v.description and v.description != v.name]:
        each = (f"{quoted(v.name)} is {quoted(v.description)}" for v in described)
        notes.append(
            f"The file describes {counted(len(described), 'column')}: "
            f"{joined(each, _MOST_VARIABLE_LABELS)}."
        )
    return tuple(notes)

"""SPSS and Stata files, with their labels and their declared missing codes."""

import codecs
import json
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
from pca_core.base.columns import DECLARED_WEIGHTS, column_names, label_of
from pca_core.base.errors import DataError, NotATableError
from pca_core.base.notes import Caution, Notes, counted, joined, named, quoted
from pca_core.reading.draft import ROWS_AT_EACH_END, Draft
from pca_core.reading.formats.declared_times import as_dates, duration_unit, is_calendar_part
from pca_core.reading.formats.spss_weight import weight_position
from pca_core.reading.formats.value_labels import (
    Labels,
    are_categories,
    non_answers,
    shared_scales,
    sure_non_answers,
)
from pca_core.reading.grid import RawColumn, labels_of
from pca_core.reading.options import ReadOptions

Program = Literal["SPSS", "Stata"]
_READER = Path(__file__).with_name("readstat_process.py")
# Its exit status where the text is not in the encoding.
_BAD_ENCODING = 65
# Where iconv, which it decodes with, does not know Python's name.
_ICONV_NAMES = {"mac-roman": "macintosh", "utf-8-sig": "utf-8", "shift_jis": "cp932"}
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
    # Its display format, such as F8.2 or %tm.
    display: str

    @property
    def is_numeric(self) -> bool:
        return self.values.dtype.kind in "iuf"


@dataclass
class _Findings:
    categories: list[str] = field(default_factory=list)
    scores: list[str] = field(default_factory=list)
    undeclared: list[str] = field(default_factory=list)
    unanswered: list[str] = field(default_factory=list)
    durations: list[str] = field(default_factory=list)
    calendar_parts: list[str] = field(default_factory=list)


def read_labelled(
    data: bytes, program: Program, options: ReadOptions, most_side: int | None = None
) -> Draft:
    """Columns keep their short names. Labelled codes become categories, unless they are ratings."""
    frame, about, unread = _load(data, program, options, most_side)
    variables = [
        _variable(name, frame[stored], about)
        for name, stored in zip(column_names(frame.columns), frame.columns, strict=True)
    ]
    shared = shared_scales(v.labels for v in variables if v.is_numeric)
    found = _Findings()
    weight = _weight(data, variables, about) if program == "SPSS" else None
    if options.format_version > 1:
        for variable in variables:
            _convert_times(variable, options, found)
        if weight:
            weight.labels = {}
    columns = [_column(variable, shared, options, found) for variable in variables]
    notes = _notes(variables, found)
    names = [variable.name for variable in variables]
    draft = Draft(names, columns, options, notes, declared_text=set(found.categories))
    draft.annotations, draft.unread_rows = (*found.durations, *found.calendar_parts), unread
    if weight:
        _declare_weights(draft, weight)
    return draft


def _weight(data: bytes, variables: list[_Variable], about: Any) -> _Variable | None:
    position = weight_position(data)
    numeric = [v for v in variables if about.readstat_variable_types[v.values.name] != "string"]
    return None if position is None else numeric[position]


def _declare_weights(draft: Draft, weight: _Variable) -> None:
    name, options = weight.name, draft.options
    if options.format_version > 1:
        draft.annotations += (name,)
    if options.file_weights == "ignore" or options.transpose or options.pivot:
        draft.notes += (f"The file's WEIGHT BY {quoted(name)} is ignored.",)
        return
    draft.attrs[DECLARED_WEIGHTS] = name
    draft.notes += (f"The file has WEIGHT BY {quoted(name)}, so that is the suggested row weight.",)
    weights = weight.values.to_numpy(dtype=float, na_value=np.nan)
    if count := (~(weights >= 0)).sum():
        draft.columns[draft.names.index(name)] = np.where(weights >= 0, weights, 0)
        draft.notes += (f"As in SPSS, a missing or negative weight is 0: {counted(count, 'row')}.",)


def _convert_times(variable: _Variable, options: ReadOptions, found: _Findings) -> None:
    if not variable.is_numeric or variable.labels:
        return
    if unit := duration_unit(variable.display):
        variable.values = variable.values * unit
        found.durations.append(variable.name)
    elif is_calendar_part(variable.display):
        found.calendar_parts.append(variable.name)
    elif variable.name not in options.number_columns:
        dates = as_dates(variable.values.to_numpy(dtype=float), variable.display)
        variable.values = variable.values if dates is None else dates


def _iconv_name(encoding: str) -> str:
    try:
        name = codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise DataError(f"There is no text encoding called {quoted(encoding)}.") from None
    return _ICONV_NAMES.get(name, name.replace("_", "-").replace("iso8859", "iso-8859"))


def _load(
    data: bytes, program: Program, options: ReadOptions, most_side: int | None
) -> tuple[pd.DataFrame, Any, int | None]:
    most_cells = limits.MAX_BYTES // _BYTES_PER_NUMBER
    request: dict[str, object] = {"program": program, "most_cells": most_cells}
    request |= {"most_side": most_side, "end_rows": ROWS_AT_EACH_END}
    if options.format_version > 1:
        encoding = options.encoding and _iconv_name(options.encoding)
        request |= {"encoding": encoding, "disable_datetime_conversion": True}
    # -P keeps this folder's modules from shadowing installed ones.
    command = [sys.executable, "-P", str(_READER), json.dumps(request)]
    try:
        output = subprocess.run(command, input=data, capture_output=True, check=True).stdout
    except subprocess.CalledProcessError as error:
        if error.returncode == _BAD_ENCODING:
            tried = options.encoding or "the encoding that it declares"
            raise DataError(
                f"The {program} file's text cannot be read as {tried}. Choose another encoding."
            ) from None
        raise NotATableError(
            f"The {program} file is damaged or cut short. Save it again, or export it as CSV."
        ) from error
    columns, about, unread = pickle.loads(output)
    limits.check_columns(about.number_columns, NotATableError)
    cells = (about.number_rows or 0) * about.number_columns
    limits.check_bytes(cells * _BYTES_PER_NUMBER, "Unpacked, the file")
    return pd.DataFrame(columns), about, unread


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
    description = about.column_names_to_labels.get(stored)
    display = about.original_variable_types.get(stored) or ""
    return _Variable(name, values, labels, shown, measure, description, display)


def _column(
    variable: _Variable, shared: list[Labels], options: ReadOptions, found: _Findings
) -> RawColumn:
    name, labels, values = variable.name, variable.labels, variable.values
    if variable.is_numeric:
        numbers: Floats = values.to_numpy(dtype=float, na_value=np.nan)
        if not labels:
            return numbers
        is_scale = name not in options.text_columns and (
            name in options.number_columns
            or not are_categories(numbers, labels, variable.measure, shared)
        )
        sure = sure_non_answers(numbers, labels, is_scale=is_scale)
        if options.format_version > 1:
            gaps = {code: text for code, text in sure.items() if text not in options.literal_cells}
            found.unanswered += _codes_in(name, numbers, gaps, options)
            numbers = np.where(np.isin(numbers, list(gaps)), np.nan, numbers)
        if is_scale:
            found.scores.append(name)
            found.undeclared += _codes_in(name, numbers, non_answers(labels), options)
            return numbers
        values = pd.Series(numbers)
    if not labels:
        return labels_of(values)
    found.categories.append(name)
    return labels_of(values.map(lambda code: labels.get(code) or code, na_action="ignore"))


def _codes_in(name: str, numbers: Floats, labels: Labels, options: ReadOptions) -> list[str]:
    return [
        f"{label_of(code)} ({quoted(label)}) in {quoted(name)}"
        for code, label in labels.items()
        if code in numbers and label_of(code) not in options.missing_codes
    ]


def _notes(variables: list[_Variable], found: _Findings) -> Notes:
    coded = (
        f"{named(v.missing_codes, 3)} in {quoted(v.name)}" for v in variables if v.missing_codes
    )
    described = [
        f"{quoted(v.name)} is {quoted(v.description)}"
        for v in variables
        if v.description and v.description != v.name
    ]
    columns = counted(len(described), "column")
    sentences = {
        "Codes that the file declares missing were taken as missing: {}.": joined(coded),
        "Codes whose labels mean no answer were taken as missing: {}.": joined(found.unanswered),
        "Times are in seconds, and features only by choice: {}.": named(found.durations),
        "Read as categories, with their value labels: {}.": named(found.categories),
        (
            "Kept as numbers, though they have value labels: {}. If one is neither a rating nor an "
            "amount, have it read as text."
        ): named(found.scores),
        Caution(
            "These codes seem to mean no answer, but the file does not declare them missing: {}. "
            "They are numbers until you add them as missing codes."
        ): joined(found.undeclared),
        f"The file describes {columns}: {{}}.": joined(described, _MOST_VARIABLE_LABELS),
    }
    return tuple(type(text)(text.format(items)) for text, items in sentences.items() if items)

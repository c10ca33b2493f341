"""Whether the samples are in the columns, judged from the names and the numbers together."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.columns import as_numbers, is_date, label_of, numeric_names
from pca_core.base.notes import named, quoted
from pca_core.reading.grid import Row
from pca_core.reading.numbers import parse_either
from pca_core.reading.transpose import ANNOTATION_NAME

_ROWS_LOOKED_AT, _COLUMNS_LOOKED_AT = 1000, 200
_FEWEST_SAMPLES = 3
_FEWEST_AXIS_POINTS = 10
# Samples of one kind differ in size by less than this. Variables in their own units seldom do.
_ALIKE = 12
_SMOOTH = 0.8


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])({pattern})(?![a-z])", re.IGNORECASE)


_AXIS_NAME = _words(
    r"wave.?(length|number)s?|lambda|λ|shift|nm|[µμu]m|cm.?[-⁻]?[1¹]|1/cm|ppm|m/?z|2.?(theta|θ)|k?ev"
    r"|energy|frequency|[kmg]?hz|retention.time|channel|band"
)
_TIME_NAME = _words(r"time|t|date|year|yr|month|week|day|hour|minute|sec|period|age|depth|step")
_SAMPLE_WORDS = _words(
    r"samples?|subjects?|patients?|respondents?|participants?|specimens?|individuals?|country"
    r"|animal|site|station|student|cell.?line"
)
_FEATURE_WORDS = _words(
    r"genes?|gene.?(id|name|symbol)s?|ens[a-z]*|entrez[a-z]*|probe.?(id|set)?s?|id_ref|proteins?"
    r"|peptides?|transcripts?|metabolites?|compounds?|lipids?|otus?|asvs?|otu.?id|taxon|taxa|mirnas?"
    r"|snps?|features?|feature.?id|variables?|parameters?|analytes?|elements?|oxides?|indicators?"
)
_FEATURE_ID = re.compile(
    r"ENS[A-Z]*\d{6,}.*|.+_at|ILMN_\d+|A_\d\d_P\d+|cg\d{6,}|rs\d{3,}|(?i:otu|asv|zotu|gene)_?\d+"
    r"|[a-z]{3}-(mi[Rr]|let)-.+|[0-9a-f]{32}|[NX][MRP]_\d{5,}.*|FBgn\d+|AT[1-5]G\d{5}.*|HMDB\d+"
    r"|[OPQ]\d[A-Z][A-Z0-9]{2}\d.*|[kd]__.+"
)
_SAMPLE_NAME = re.compile(r"(sample|srr|err|gsm|tcga|patient|subject)[-_. ]?\d.*", re.IGNORECASE)
_ELEMENTS = (
    "H|He|Li|Be|B|C|N|O|F|Ne|Na|Mg|Al|Si|P|S|Cl|Ar|K|Ca|Sc|Ti|V|Cr|Mn|Fe|Co|Ni|Cu|Zn|Ga|Ge|As|Se|Br"
    "|Kr|Rb|Sr|Y|Zr|Nb|Mo|Ru|Rh|Pd|Ag|Cd|In|Sn|Sb|Te|I|Xe|Cs|Ba|La|Ce|Pr|Nd|Sm|Eu|Gd|Tb|Dy|Ho|Er|Tm"
    "|Yb|Lu|Hf|Ta|W|Re|Os|Ir|Pt|Au|Hg|Tl|Pb|Bi|Th|U"
)
# With any isotope's mass, oxide and unit: 208Pb, Al2O3, Cu (ppm).
_ELEMENT = re.compile(rf"\d{{0,3}}({_ELEMENTS})(\d{{0,3}}|\d?O\d?[Tt]?)([ _(\[].*)?|LOI")
_ROW_OF_UNITS = _words(r"units?|tickers?|symbols?|currency|codes?|source|description|scale|fields?")
_UNIT = re.compile(
    r"[(\[].*[)\]]|.*[%/°$€£²³].*|[kcmµμun]?(m|g|l|L|s|Pa|J|W|V|Hz|mol|M)\d?|pp[mbt]|years?|days?|h"
    r"|min|-|USD|EUR|GBP|index|count|score|ratio|kcal|mmHg|bpm"
)


@dataclass(frozen=True, eq=False)
class _Look:
    """A table as it was read, whose `first` column might name the features."""

    frame: pd.DataFrame
    other_headers: list[Row]
    file_columns: tuple[str, ...]

    @cached_property
    def first(self) -> str:
        return str(self.frame.columns[0])

    @cached_property
    def samples(self) -> list[str]:
        """The columns that would be the samples."""
        numeric = (name for name in numeric_names(self.frame) if name != self.first)
        return [name for name in numeric if not ANNOTATION_NAME.fullmatch(name)]

    @cached_property
    def values(self) -> Floats:
        """Some rows by some samples."""
        part = self.frame.head(_ROWS_LOOKED_AT)[self.samples[:_COLUMNS_LOOKED_AT]]
        return np.asarray(np.nan_to_num(part.to_numpy(dtype=float, na_value=np.nan)))

    @cached_property
    def row_names(self) -> list[str]:
        """Some of the first column. Empty unless they are names, and nearly all different."""
        column = self.frame[self.first].head(_ROWS_LOOKED_AT).dropna()
        measured = column.dtype.kind == "f" and not (as_numbers(column) >= 100).all()
        distinct = len(column) >= 3 and column.nunique() >= 0.9 * len(column)
        return list(map(label_of, column)) if distinct and not measured else []

    @cached_property
    def columns_are_alike(self) -> bool:
        sizes = np.abs(self.values).mean(axis=0)
        low, high = np.quantile(sizes, [0.1, 0.9])
        return bool(high <= _ALIKE * low)

    @property
    def rows_are_samples(self) -> bool:
        """Whether the first column's name says so, or the columns are times or wavelengths."""
        on_an_axis = all(parse_either(name) or is_date(name) for name in self.samples[:20])
        return bool(_SAMPLE_WORDS.search(self.first)) or (on_an_axis and len(self.samples) > 12)

    def mostly(self, pattern: re.Pattern[str], names: list[str]) -> bool:
        return bool(names) and sum(map(bool, map(pattern.fullmatch, names))) >= 0.8 * len(names)


def _an_axis(look: _Look) -> str | None:
    column = look.frame[look.first]
    if column.dtype.kind != "f" or len(column) < _FEWEST_AXIS_POINTS:
        return None
    steps = np.diff(as_numbers(column)[:_ROWS_LOOKED_AT])
    if not ((steps > 0).all() or (steps < 0).all()) or not look.columns_are_alike:
        return None
    # An instrument's steps are even, or change slowly, as wavelengths turned to wavenumbers do.
    even = np.median(np.abs(np.diff(steps))) <= 0.15 * np.abs(np.median(steps))
    centred = look.values - look.values.mean(axis=0)
    smooth = (centred[1:] * centred[:-1]).sum() >= _SMOOTH * (centred**2).sum() > 0
    if _AXIS_NAME.search(look.first):
        is_axis = even or smooth
    else:
        same_shape = np.linalg.norm(centred, 2) ** 2 >= _SMOOTH * (centred**2).sum()
        counts_time = (
            _TIME_NAME.search(look.first)
            or (np.abs(steps) == 1).all()
            or column.between(1800, 2100).all()
        )
        is_axis = even and smooth and same_shape and not counts_time
    ends = f"{label_of(column.iloc[0])} to {label_of(column.iloc[-1])}"
    return f"{quoted(look.first)} runs from {ends}, like a spectrum's axis." if is_axis else None


def _element_symbols(look: _Look) -> str | None:
    names = look.row_names
    # Single letters, or S1 and S2, are as likely to name samples.
    telling = {m[1] for m in map(_ELEMENT.fullmatch, names) if m and len(m[1] or "") == 2}
    if len(telling) < 3 or not look.mostly(_ELEMENT, names) or look.mostly(_ELEMENT, look.samples):
        return None
    return (
        f"The rows are named after elements: {named(names, 4)}." if look.columns_are_alike else None
    )


def _feature_ids(look: _Look) -> str | None:
    if not (look.mostly(_FEATURE_ID, look.row_names) and look.columns_are_alike):
        return None
    return f"The rows have the ids of features: {named(look.row_names[:2])}."


def _a_word_for_features(look: _Look) -> str | None:
    word = _FEATURE_WORDS.search(look.first)
    if not word or _SAMPLE_WORDS.search(look.first) or not look.row_names:
        return None
    if not look.columns_are_alike:
        return None
    return f"The rows are named under {quoted(look.first)}, and the columns are alike in size."


def _label_rows(look: _Look) -> str | None:
    places = [look.file_columns.index(name) for name in look.samples[:_COLUMNS_LOOKED_AT]]
    for row in look.other_headers if not look.rows_are_samples else ():
        cells = [row[place] for place in places if row[place]]
        units = _ROW_OF_UNITS.search(row[0]) or sum(
            map(bool, map(_UNIT.fullmatch, cells))
        ) * 2 > len(cells)
        if row[0] and not units and 1 < len(set(cells)) < len(cells) and look.columns_are_alike:
            return f"The row {quoted(row[0])} sorts the columns into groups."
    return None


def _sample_names(look: _Look) -> str | None:
    if not look.row_names or look.rows_are_samples or not look.columns_are_alike:
        return None
    stems = {re.sub(r"[\d_. -]+", "", name) for name in look.samples}
    replicates = len(look.frame) >= _ROWS_LOOKED_AT and len(stems) <= len(look.samples) / 2
    # Answers Q1, Q2... share a stem too, but one row's level does not dwarf another's.
    levels = np.abs(look.values).mean(axis=1)
    uneven = np.quantile(levels, 0.9) > _ALIKE * np.quantile(levels, 0.1)
    numbered = stems <= {"S", "s"} and len(look.frame) >= 2 * len(look.samples)
    if look.mostly(_SAMPLE_NAME, look.samples) or ((replicates or numbered) and uneven):
        return f"The columns are named like samples: {named(look.samples[:3])}."
    return None


_RULES: tuple[Callable[[_Look], str | None], ...] = (
    _an_axis,
    _element_symbols,
    _feature_ids,
    _a_word_for_features,
    _label_rows,
    _sample_names,
)


def why_transposed(
    frame: pd.DataFrame, other_headers: list[Row], file_columns: tuple[str, ...]
) -> str | None:
    """The evidence that `frame` has its samples in columns, or None if there is none."""
    look = _Look(frame, other_headers, file_columns)
    if len(frame) < 2 or len(look.samples) < max(_FEWEST_SAMPLES, frame.shape[1] / 4):
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        if not np.isfinite((look.values**2).sum()):
            return None
        return next(filter(None, (rule(look) for rule in _RULES)), None)

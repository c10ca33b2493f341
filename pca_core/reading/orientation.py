"""Whether the samples are in the columns, judged from the names and the numbers together."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.columns import as_numbers, is_date, label_of, numeric_names, run_one_way
from pca_core.base.notes import named, quoted
from pca_core.reading.draft import Evidence
from pca_core.reading.grid import Row
from pca_core.reading.numbers import parse_either
from pca_core.reading.sample_block import (
    ALIKE,
    FEWEST_SAMPLES,
    Block,
    find_block,
    may_have_a_block,
    replicates_among,
    rows_to_look_at,
    stem_of,
)
from pca_core.reading.transpose import ANNOTATION_NAME, is_axis

_ROWS_LOOKED_AT, _COLUMNS_LOOKED_AT = 1000, 200
_FEWEST_AXIS_POINTS = 10
_SMOOTH = 0.8
# With no name to go by: a player's games, hits and runs agree too, but differ more in size.
_CLOSELY_ALIKE = 3
_TOWERING = 4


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
# "Probe" alone is also German for a sample.
_OMICS_WORDS = _words(
    r"g[eè]nes?|gene.?(id|name|symbol)s?|ensembl[a-z]*|entrez[a-z]*|probe.?(id|set)s?|id_ref|proteins?"
    r"|peptides?|transcripts?|metabolites?|lipids?|otus?|asvs?|otu.?id|taxon|taxa|mirnas?"
)
_FEATURE_WORDS = _words(
    r"compounds?|snps?|features?|feature.?id|variables?|parameters?|analytes?|elements?|oxides?"
    r"|indicators?"
)
_MASS = _words("m/?z(med)?")
# As in TP53 or Actb1. Ids of samples, such as P17, have one or a few stems.
_SYMBOL = re.compile(r"[A-Z][A-Za-z]+\d[\w.-]*")
_RAW_FILE = re.compile(r".+\.(mzx?ml|raw|wiff|cdf|d|[bs]am|cel|fastq|fq)([ _.].*)?", re.IGNORECASE)
_FEATURE_ID = re.compile(
    r"ENS[A-Z]*\d{6,}.*|.+_at|ILMN_\d+|A_\d\d_P\d+|cg\d{6,}|rs\d{3,}|(?i:otu|asv|zotu|gene)_?\d+"
    r"|[a-z]{3}-(mi[Rr]|let)-.+|[0-9a-f]{32}|[NX][MRP]_\d{5,}.*|FBgn\d+|AT[1-5]G\d{5}.*|HMDB\d+"
    r"|[OPQ]\d[A-Z][A-Z0-9]{2}\d.*|[kd]__.+"
)
# 2001Q3, 2001-M07 or 2001:3.
_PERIOD = re.compile(r"(1[89]|20)\d\d([-:/. ]|[- ]?[QMWT])\d\d?", re.IGNORECASE)
_HASH = re.compile("[0-9a-f]{32}")
_YEAR = re.compile(r".*(?<!\d)(1[89]|20)\d\d(?!\d).*")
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


def is_period(text: str) -> bool:
    """Tell whether `text` is a date, a month or a quarter."""
    return is_date(text) or bool(_PERIOD.fullmatch(text))


@dataclass(frozen=True, eq=False)
class _Look:
    """A table as it was read, whose `first` column might name the features."""

    frame: pd.DataFrame
    other_headers: list[Row]
    file_columns: tuple[str, ...]

    @cached_property
    def first(self) -> str:
        """R and pandas write the rows' numbers before their names."""
        head = self.frame.iloc[:_ROWS_LOOKED_AT, :2]
        numbered = len(head.columns) == 2 and numeric_names(head) == [head.columns[0]]
        counts = numbered and head.iloc[0, 0] in (0, 1) and head.iloc[:, 0].diff()[1:].eq(1).all()
        return str(head.columns[1 if counts else 0])

    @cached_property
    def candidates(self) -> list[str]:
        """The columns that could be the samples."""
        first = self.frame.columns[0]
        numeric = (name for name in numeric_names(self.frame) if name != first)
        return [name for name in numeric if not ANNOTATION_NAME.fullmatch(name)]

    @cached_property
    def block(self) -> Block:
        """Only named rows can be features, which spares most tables the search."""
        first = self.frame[self.first].head(_ROWS_LOOKED_AT)
        on_an_axis = first.dtype.kind == "f" and is_axis(as_numbers(first))
        named_rows = self.has_peaks or self.row_names
        if on_an_axis or not named_rows or not may_have_a_block(*self.frame.shape):
            return Block(self.candidates)
        rows = self.frame.iloc[rows_to_look_at(len(self.frame))]
        values = rows[self.candidates].to_numpy(dtype=float, na_value=np.nan)
        filled = np.isfinite(values).any(axis=0)
        return find_block(list(compress(self.candidates, filled)), values[:, filled])

    @property
    def samples(self) -> list[str]:
        return self.block.samples

    @cached_property
    def has_peaks(self) -> bool:
        """Whether one or a few columns give each row's m/z."""
        names = self.frame.columns[:_COLUMNS_LOOKED_AT]
        return any(_MASS.search(name) and ANNOTATION_NAME.fullmatch(name) for name in names)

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

    def sizes_are_within(self, factor: float) -> bool:
        low, high = np.quantile(np.abs(self.values).mean(axis=0), [0.1, 0.9])
        return bool(high <= factor * low)

    @cached_property
    def columns_are_alike(self) -> bool:
        return self.sizes_are_within(ALIKE)

    @cached_property
    def rows_are_samples(self) -> bool:
        """Whether the first column says so or holds dates, or the columns lie on an axis."""
        on_an_axis = all(parse_either(name) or is_date(name) for name in self.samples[:20])
        dated = all(is_period(str(cell)) for cell in self.frame[self.first].tail(20))
        named_so = bool(_SAMPLE_WORDS.search(self.first))
        return named_so or dated or (on_an_axis and len(self.samples) > 12)

    def mostly(self, pattern: re.Pattern[str], names: list[str]) -> bool:
        return bool(names) and sum(map(bool, map(pattern.fullmatch, names))) >= 0.8 * len(names)


def _an_axis(look: _Look) -> Evidence | None:
    column = look.frame[look.first]
    if column.dtype.kind != "f" or len(column) < _FEWEST_AXIS_POINTS:
        return None
    steps = np.diff(as_numbers(column)[:_ROWS_LOOKED_AT])
    if not run_one_way(steps) or not look.columns_are_alike:
        return None
    even = is_axis(as_numbers(column)) or bool((steps == 1).all())
    centred = look.values - look.values.mean(axis=0)
    smooth = (centred[1:] * centred[:-1]).sum() >= _SMOOTH * (centred**2).sum() > 0
    if named_so := bool(_AXIS_NAME.search(look.first)):
        found = even or smooth
    else:
        same_shape = np.linalg.norm(centred, 2) ** 2 >= _SMOOTH * (centred**2).sum()
        counts_time = (
            _TIME_NAME.search(look.first)
            or (np.abs(steps) == 1).all()
            or column.between(1800, 2100).all()
        )
        found = even and smooth and same_shape and not counts_time
    ends = f"{label_of(column.iloc[0])} to {label_of(column.iloc[-1])}"
    text = f"{quoted(look.first)} runs from {ends}, like a spectrum's axis."
    # Channels or bands that are merely numbered may be the samples.
    certain = named_so and even and smooth and column.iloc[0] not in (0, 1)
    return Evidence(text, bool(certain)) if found else None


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
    word = _OMICS_WORDS.search(look.first) or _FEATURE_WORDS.search(look.first)
    if not word or _SAMPLE_WORDS.search(look.first) or not look.row_names:
        return None
    if not look.columns_are_alike:
        return None
    return f"The rows are named under {quoted(look.first)}, and the columns are alike in size."


def _peaks(look: _Look) -> str | None:
    is_so = look.has_peaks and look.columns_are_alike and not look.rows_are_samples
    return "Each row has an m/z, as a peak does." if is_so else None


def _label_rows(look: _Look) -> str | None:
    if not look.other_headers or look.rows_are_samples:
        return None
    places = [look.file_columns.index(name) for name in look.samples[:_COLUMNS_LOOKED_AT]]
    for row in look.other_headers:
        cells = [row[place] for place in places if row[place]]
        # Its name may stand above any of the columns that describe the features.
        title = next(filter(None, row[: max(places[0], 1)]), "")
        units = sum(map(bool, map(_UNIT.fullmatch, cells))) * 2 > len(cells)
        groups = 1 < len(set(cells)) < len(cells) and look.columns_are_alike
        if title and groups and not (units or _ROW_OF_UNITS.search(title)):
            return f"The row {quoted(title)} sorts the columns into groups."
    return None


def _sample_names(look: _Look) -> str | None:
    if look.rows_are_samples or not look.columns_are_alike:
        return None
    names = look.samples[:_COLUMNS_LOOKED_AT]
    if look.mostly(_RAW_FILE, names) or (look.row_names and look.mostly(_SAMPLE_NAME, names)):
        return f"The columns are named like samples: {named(names[:3])}."
    return None


def _replicates(look: _Look) -> str | None:
    if not look.row_names or look.rows_are_samples or not look.columns_are_alike:
        return None
    stems = set(map(stem_of, look.samples))
    many = len(look.frame) >= _ROWS_LOOKED_AT and len(stems) <= len(look.samples) / 2
    # Answers Q1, Q2... share a stem too, but one row's level does not dwarf another's.
    levels = np.abs(look.values).mean(axis=1)
    uneven = np.quantile(levels, 0.9) > ALIKE * np.quantile(levels, 0.1)
    numbered = stems <= {"S", "s"} and len(look.frame) >= 2 * len(look.samples)
    if ((many or numbered) and uneven) or (look.block.like_abundances and _in_groups(look.samples)):
        return f"The columns are named like replicates: {named(look.samples[:3])}."
    return None


def _in_groups(names: list[str]) -> bool:
    """Tell whether `names` are several groups, each numbered from 1."""
    return len(replicates_among(names)) >= max(0.8 * len(names), 1)


def _replicates_alone(look: _Look) -> Evidence | None:
    """Judge by the columns only, as the features' names may be absent or stand elsewhere."""
    numeric = numeric_names(look.frame)
    names = replicates_among(numeric) if len(look.frame) >= 3 * len(numeric) else []
    if len(names) < max(2 * FEWEST_SAMPLES, len(numeric) / 2) or look.rows_are_samples:
        return None
    rows = look.frame.iloc[rows_to_look_at(len(look.frame))]
    values = np.nan_to_num(rows[names].to_numpy(dtype=float, na_value=np.nan))
    # Ratings near 0 span tenfold too, but no row of them towers above the typical one.
    typical, high = np.quantile(values.mean(axis=1), [0.5, 0.95])
    if high < _TOWERING * typical or not find_block(names, values).like_abundances:
        return None
    return Evidence(
        f"The columns are named like replicates: {named(names[:3])}. They rise and fall together, "
        "while the rows differ tenfold.",
        certain=False,
    )


def _abundances(look: _Look) -> str | None:
    """Years, or a few measures of size, also agree on which rows are large."""
    names = look.samples[:_COLUMNS_LOOKED_AT]
    if not look.block.like_abundances or look.rows_are_samples or len(names) <= FEWEST_SAMPLES:
        return None
    if len(look.frame) < 3 * len(look.samples) or look.mostly(_YEAR, names):
        return None
    if not look.sizes_are_within(_CLOSELY_ALIKE):
        return None
    return (
        "The columns are alike in size and rise and fall together, while the rows differ tenfold."
    )


def _has_symbols(look: _Look) -> bool:
    symbols = list(filter(_SYMBOL.fullmatch, look.row_names))
    varied = len(set(map(stem_of, symbols))) >= max(20, len(symbols) / 4)
    return varied and len(symbols) >= 0.4 * len(look.row_names)


def _evidence(look: _Look) -> Evidence | None:
    """Weigh the signs in the rows' names, the columns' names and the numbers."""
    if axis := _an_axis(look):
        return axis
    ids, peaks, sample_names = _feature_ids(look), _peaks(look), _sample_names(look)
    in_rows = _element_symbols(look) or ids or peaks or _a_word_for_features(look)
    in_columns = sample_names or _label_rows(look) or _replicates(look)
    if not (text := " ".join(filter(None, (in_rows, in_columns))) or _abundances(look)):
        return None
    omics = ids or peaks or (in_rows and _OMICS_WORDS.search(look.first))
    # A hash is as often a person's id as a sequence's.
    own_ids = ids and not look.mostly(_HASH, look.row_names)
    certain = (
        (in_columns and (omics or (in_rows and sample_names)))
        or (own_ids and look.block.agree)
        or (look.block.like_abundances and (sample_names or peaks))
        or (look.block.like_abundances and omics and not ids and _abundances(look))
        or (look.block.like_abundances and in_columns and (in_rows or _has_symbols(look)))
    )
    left_out = pd.Index(look.candidates).difference(look.samples, sort=False)
    if filled := [name for name in left_out if look.frame[name].notna().any()]:
        text += f" These seem to be no samples: {named(filled)}."
    return Evidence(text, bool(certain) and look.block.is_clear and not look.rows_are_samples)


def why_transposed(
    frame: pd.DataFrame, other_headers: list[Row], file_columns: tuple[str, ...]
) -> Evidence | None:
    """Give the evidence that `frame` has its samples in columns, or None if there is none."""
    look = _Look(frame, other_headers, file_columns)
    if len(frame) < 2 or len(look.candidates) < max(FEWEST_SAMPLES, frame.shape[1] / 4):
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        if len(look.samples) < FEWEST_SAMPLES or not np.isfinite((look.values**2).sum()):
            return None
        return _evidence(look) or _replicates_alone(look)

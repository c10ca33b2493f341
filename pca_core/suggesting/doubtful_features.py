"""Rules about numbers that would go in as features, and may be no measurements of their own."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from pca_core.base.columns import numeric_names
from pca_core.base.notes import joined, named, quoted
from pca_core.preparing.column_names import SURVEY_WEIGHT, words_of
from pca_core.preparing.roles import Kind, column_kinds
from pca_core.reading.options import ReadOptions
from pca_core.reading.table import Table
from pca_core.suggesting.doubtful_codes import doubtful_codes
from pca_core.suggesting.practice.axes import lie_on_an_axis
from pca_core.suggesting.redundancy import find_totals, is_sum_with_slips, sample_of
from pca_core.suggesting.suggestion import Suggestion, Weight

_TOTAL = re.compile(r"(.* )?(total|totals|totale|sum|summe|gesamt|suma|mean|average|avg)( .*)?")
_MOST_LOOKED_AT, _FEWEST_SPARSE = 60, 8


def few_valued_numbers(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    frame = table.frame
    numbers = numeric_names(frame)
    # Most tables are cleared by their first rows, with no pass over the others.
    if (
        len(numbers) > _MOST_LOOKED_AT
        or not (frame[numbers].head(100).fillna(0) % 1 == 0).all().any()
    ):
        return
    if not (codes := _without_rare_species(frame[numbers], doubtful_codes(frame))):
        return
    is_one = len(codes) == 1
    ranges = (f"{quoted(x)} runs from {frame[x].min():g} to {frame[x].max():g}" for x in codes)
    yield Suggestion(
        Weight.CORRECTION,
        f"{named(codes, 12)} may be {'a code' if is_one else 'codes'}, and not "
        f"{'a measurement' if is_one else 'measurements'}.",
        f"The numbers are whole: {joined(ranges, 4)}.",
        f"Set {'it' if is_one else 'them'} aside",
        recipe={"categorical": tuple(codes)},
        former_features=tuple(codes),
    )


def _without_rare_species(numbers: pd.DataFrame, codes: list[str]) -> list[str]:
    """Drop the mostly empty `codes` among sparse counts: a rare species runs from 0 to 2 too."""
    if not codes:
        return codes
    is_sparse = (numbers == 0).mean() >= 0.5
    counts = (is_sparse & (numbers.max() >= 5)).sum()
    if counts < max(_FEWEST_SPARSE, len(is_sparse) / 3):
        return codes
    return [name for name in codes if not is_sparse[name]]


def survey_weights(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    frame = table.frame
    # Splitting each name into words would cost a wide table more than the rule is worth.
    likely = (x for x in numeric_names(frame) if "w" in x or "W" in x)
    names = [x for x in likely if SURVEY_WEIGHT.fullmatch(words_of(x))]
    if not (names := [x for x in names if 0 <= frame[x].min() < frame[x].max()]):
        return
    is_one = len(names) == 1
    yield Suggestion(
        Weight.CORRECTION,
        f"{named(names)} may hold survey weights, and not "
        f"{'a measurement' if is_one else 'measurements'}.",
        f"{'Its name says' if is_one else 'Their names say'} so, and no value is negative.",
        # Which of several to use depends on the survey.
        "Weight the rows by it" if is_one else "Leave them out",
        recipe={"weights": names[0]} if is_one else {},
        former_features=tuple(names),
    )


def totals(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    frame = table.frame
    values = sample_of(frame, np.arange(len(frame)), numeric_names(frame))
    for total, parts in _among_measurements(frame, values).items():
        # Along an axis, such as wavelengths or years, neighbours are alike by nature.
        if any(map(str.isdigit, total)) and lie_on_an_axis([total, *parts]):
            continue
        copy, kind = total, "the total or the average"
        is_named = bool(_TOTAL.fullmatch(words_of(total)))
        if has_slips := is_sum_with_slips(values[total].to_numpy(), values[parts].to_numpy()):
            kind = "in most rows the total"
        # Of a = b + c, the one that alone falls below zero was worked out from the others.
        signed = [name for name in (total, *parts) if values[name].min() < 0]
        if len(parts) == 2 and len(signed) == 1 and _is_sum(values, total, parts) and not is_named:
            copy, kind = signed[0], "the difference" if signed[0] != total else kind
            parts = [name for name in (total, *parts) if name != copy]
        yield Suggestion(
            Weight.CORRECTION,
            f"{quoted(copy)} is {kind} of {len(parts):,} other features, "
            "which would so count twice.",
            f"They are {named(parts, 4)}.",
            "Leave it out",
            former_features=(copy,),
            certain=is_named and not has_slips,
        )


def _is_sum(values: pd.DataFrame, total: str, parts: list[str]) -> bool:
    rest = values[total] - values[parts].sum(axis=1)
    return bool(rest.abs().max() <= 0.05 * values[total].std())


def _among_measurements(frame: pd.DataFrame, values: pd.DataFrame) -> dict[str, list[str]]:
    """Judging the columns takes a pass over the table, so it waits until there is a reason."""
    names = values.columns.tolist()
    is_cheap = len(frame) * len(names) < 10**6
    if not (is_cheap or find_totals(values)):
        return {}
    kinds = column_kinds(frame) if names else {}
    return find_totals(values[[name for name in names if kinds[name] is Kind.NUMBER]])

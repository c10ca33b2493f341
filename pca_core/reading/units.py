"""Bring each variable of a long table to one unit."""

import re

import numpy as np
import pandas as pd

from pca_core.base.columns import as_numbers, label_of, numeric_names, require_columns
from pca_core.base.notes import Caution, Notes, counted, joined, named, quoted
from pca_core.reading.options import Pivot

Units = tuple[tuple[str, str], ...]

_POWERS = {"p": -12, "n": -9, "u": -6, "mc": -6, "m": -3, "c": -2, "d": -1, "": 0}
_POWERS |= {"h": 2, "k": 3, "mega": 6}
_TERM = re.compile(r"(10*)? ?(mega|mc|[pnumcdhk]|)(g|l|mol|m|s|eq|bq|i?u|pa|j|w|wh|v|cal)")
# Case is otherwise ignored, since MG/L is milligrams.
_MEGA = re.compile(r"(?<![A-Za-z])M(?=(J|W[hH]?|P[aA]|Bq)\b)")
# Mg is a megagram or a slip, and the two are a billion apart. Cal may be a kilocalorie.
_IN_DOUBT = re.compile(r"M[a-z]|(MBQ|PJ|PWh|Cal)\b")
_SYNONYMS = {"ppm": "mg/kg", "ppb": "ug/kg", "%": "g/100g"}
_UNIT_NAME = re.compile(
    r"(?<![a-z])(units?|uom|einheit|unités?|unidad(es)?|unidade|unità|eenheid|enhet)(?![a-z])"
    r"|unit.?code",
    re.IGNORECASE,
)
_MOST_UNITS = 100


def parse_unit(unit: str) -> tuple[tuple[str, ...], int] | None:
    """Split a metric unit into what it measures and its power of ten: mg/L is g/l and -3."""
    if _IN_DOUBT.match(unit):
        return None
    text = re.sub("[µμ]", "u", _MEGA.sub("mega", unit).lower())
    text = re.sub(r" ?([a-z]+) ?[-⁻][1¹]$", r"/\1", _SYNONYMS.get(text, text))
    first, *below = (part.strip() for part in text.split("/"))
    if not _TERM.fullmatch(first):
        return None
    kind, power = [], 0
    for place, part in enumerate((first, *below)):
        # What follows, as in "mg/L as N", must match too.
        word, _, rest = re.sub(r"(?<=\d) ", "", part).partition(" ")
        if term := _TERM.fullmatch(word):
            power += (-1 if place else 1) * (len(term[1] or "1") - 1 + _POWERS[term[2]])
        kind.append(f"{term[3]} {rest}" if term else part)
    return tuple(kind), power


def find_unit_column(long: pd.DataFrame, pivot: Pivot) -> str | None:
    """Find the column that gives each value's unit, by its cells or else by its name."""
    used = {*pivot.samples, pivot.variable, pivot.value, *numeric_names(long)}
    for name in (x for x in long.columns if x not in used):
        if 0 < len(levels := long[name].dropna().unique()) <= _MOST_UNITS:
            # A lone letter, such as M or U, is more likely a sex or a flag.
            metric = sum("/" in str(x) and bool(parse_unit(str(x))) for x in levels)
            if metric * 2 >= len(levels) or _UNIT_NAME.search(name):
                return name
    return None


def mixed_variables(long: pd.DataFrame, pivot: Pivot, column: str) -> dict[str, list[str]]:
    """List the units of each variable that has several."""
    return {name: own for name, own in _units_of(long, pivot, column).items() if len(own) > 1}


def factor(unit: str, target: str) -> float | None:
    """Give what turns a value in `unit` into one in `target`, or None if that is not known."""
    own, wanted = parse_unit(unit), parse_unit(target)
    if own and wanted:
        return 10.0 ** (own[1] - wanted[1]) if own[0] == wanted[0] else None
    return 1 if unit == target or (unit.lower() == target.lower() and own == wanted) else None


def in_one_unit(
    long: pd.DataFrame, pivot: Pivot, column: str, targets: Units | None
) -> tuple[pd.DataFrame, Units, Notes]:
    """Convert each variable to its unit in `targets`, or else to its commonest.

    Values in a unit that cannot be converted become a variable of their own.
    """
    require_columns(long, (column, pivot.variable, pivot.value))
    units = _units_of(long, pivot, column)
    wanted = {name: own[0] for name, own in units.items()} | dict(targets or ())
    if pivot.value not in numeric_names(long) or all(
        own == [wanted[x]] for x, own in units.items()
    ):
        return long, tuple(wanted.items()), ()
    values, variables = as_numbers(long[pivot.value]).copy(), long[pivot.variable].to_numpy(object)
    variables, converted, apart, count = variables.copy(), [], [], 0
    groups = long.groupby([pivot.variable, column], observed=True, sort=False).indices
    for pair, rows in groups.items():
        name, unit = map(label_of, np.array(pair, dtype=object))
        if (by := factor(unit, wanted[name])) is None:
            apart.append(f"{name} ({unit})")
            variables[rows] = apart[-1]
        elif by != 1:
            values[rows] *= by
            count += len(rows)
            converted.append(f"{quoted(name)} from {unit} to {wanted[name]}")
    notes = [f"Converted {counted(count, 'value')}: {joined(converted, 4)}."] if count else []
    if apart:
        kept = (
            f"Kept as variables of their own, as their units cannot be converted: {named(apart)}."
        )
        notes.append(Caution(kept))
    changed = long.assign(**{pivot.value: values, pivot.variable: variables})
    return changed, tuple(wanted.items()), tuple(notes)


def _units_of(long: pd.DataFrame, pivot: Pivot, column: str) -> dict[str, list[str]]:
    """List each variable's units, the commonest first."""
    counts = long.groupby([pivot.variable, column], observed=True, sort=False).size()
    units: dict[str, list[str]] = {}
    for name, unit in counts.sort_values(ascending=False, kind="stable").index:
        units.setdefault(label_of(name), []).append(label_of(unit))
    return units

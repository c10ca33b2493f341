"""How two Setups differ, in words. It names a change for undo, and compares two studies."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pca_core as pc
from pca_core.base.fields import fields_of
from pca_core.base.notes import counted, joined, named, quoted, rows_named
from pca_core.demos import DEMOS
from pca_core.preparing.added_column import AddedColumn
from pca_core.preparing.choices import CHOICES
from pca_core.preparing.conventions import CONVENTIONS
from pca_core.preparing.recipe_parts import (
    Adjust,
    AxisRange,
    ColumnTransform,
    LowCounts,
    RelativeSd,
    Rotation,
    Scale,
    Smoothing,
)
from pca_core.preparing.repairs import CellEdit, Derived, Recode
from pca_core.preparing.steps.transforms import CELL_TRANSFORMS
from pca_core.reading.cell_options import MissingCodes
from pca_core.reading.options import SEPARATORS, Pivot
from pca_ui.state.setup import Setup

_DEMO_TITLES = {name: title for name, (title, _) in DEMOS.items()}
_FIELDS = fields_of(pc.Recipe)
# The title of each setting of a step, with that step's.
_STEP_OF = {x.title: _FIELDS[x.tunes].title for x in _FIELDS.values() if x.tunes}


@dataclass(frozen=True)
class Difference:
    """Users' text is in curly quotes, as in any note."""

    what: str
    first: str
    second: str

    def __str__(self) -> str:
        return f"{self.what}: from {self.first} to {self.second}"


def differences(first: Setup, second: Setup) -> list[Difference]:
    """The file, then the reading, then the Recipe: so the first is the cause of any others."""
    found = [*_of_origins(first, second), *_of_recipes(first.recipe, second.recipe)]
    if len(first.dismissed) != len(second.dismissed):
        found.append(
            Difference("Dismissed suggestions", *(str(len(s.dismissed)) for s in (first, second)))
        )
    return found


def name_change(before: Setup, after: Setup) -> Difference:
    """The change that the user made, as opposed to those that followed from it."""
    found = differences(before, after) or [_unseen_change(before, after)]
    # A step's settings come and go with it.
    steps = {one.what for one in found}
    found = [one for one in found if _STEP_OF.get(one.what) not in steps]
    # Nothing follows from a step's option, nor does one follow from anything else.
    if len(found) > 1 and {one.what for one in found} & {c.label for c in CHOICES.values()}:
        firsts, seconds = zip(*((one.first, one.second) for one in found), strict=True)
        what = f"{found[0].what} and {len(found) - 1} more"
        return Difference(what, joined(firsts, 3), joined(seconds, 3))
    # A new role or step moves columns in and out of the features.
    return next((one for one in found if one.what != "Features"), found[0])


def _unseen_change(before: Setup, after: Setup) -> Difference:
    if before.origin.options != after.origin.options:
        return Difference("Reading options", "a guess", "a choice")
    return Difference("Dormant choice", "kept", "removed")


def _of_origins(first: Setup, second: Setup) -> Iterator[Difference]:
    a, b = first.origin, second.origin
    if (a.file, a.demo if not a.file else None) != (b.file, b.demo if not b.file else None):
        names = [
            quoted(o.file.name if o.file else _DEMO_TITLES.get(o.demo or "", o.demo))
            for o in (a, b)
        ]
        yield Difference(
            "File", names[0], f"another {names[1]}" if len(set(names)) == 1 else names[1]
        )
    # A demo is not read, so a file's options are no difference from it.
    has_a_demo = bool(a.file) != bool(b.file)
    for name, about in fields_of(pc.ReadOptions).items():
        chosen = not has_a_demo and getattr(a.options, name) != getattr(b.options, name)
        values = getattr(first.found, name), getattr(second.found, name)
        if chosen and values[0] != values[1] and about.title:
            shown = (SEPARATORS.get(x, x) if name == "separator" else x for x in values)
            yield Difference(about.title, *map(_text, shown))
    if a.sheet != b.sheet:
        sheets = (
            f"{quoted(s.file.name)} by {quoted(s.on)}" if s else "none" for s in (a.sheet, b.sheet)
        )
        yield Difference("Sample information", *sheets)
    if a.feature_sheet != b.feature_sheet:
        sheets = (
            f"{quoted(s.sheet or s.file.name)} by {quoted(s.on)}" if s else "none"
            for s in (a.feature_sheet, b.feature_sheet)
        )
        yield Difference("Feature information", *sheets)


def _of_recipes(first: pc.Recipe, second: pc.Recipe) -> Iterator[Difference]:
    # The steps come before the roles, which they can change.
    fields = list(_FIELDS)
    start = fields.index("matrix")
    for name in (*fields[start:], *fields[:start]):
        a, b = getattr(first, name), getattr(second, name)
        if a == b or not (title := _FIELDS[name].title):
            continue
        if name == "features":
            yield Difference(title, _features(a or (), b or ()), _features(b or (), a or ()))
        else:
            yield Difference(title, value_in_words(name, a), value_in_words(name, b))


def value_in_words(field: str, value: Any) -> str:
    """The `value` of a Recipe `field`, for a line that has already named the field."""
    if choice := CHOICES.get(field):
        return choice.options[value].title
    match field:
        case "convention":
            return CONVENTIONS[value].title
        case "supplementary" if value is None:
            return "automatic"
        case _ if value in (None, ()):
            return "none"
        case "excluded_rows" | "supplementary_rows":
            return rows_named(sorted(value))
        case "row_filters" | "feature_filters":
            return "; ".join(map(_text, value))
        case "supplementary_filters":
            return joined(map(_where, value), 4, "or")
        case "reversed_components":
            return joined(f"number {position + 1}" for position in value)
        case "component_names":
            return named(filter(None, value))
        case "day_first":
            return "day first" if value else "month first"
        case "item_range":
            return f"{value[0]:.10g} to {value[1]:.10g}"
        case "most_missing_in_column" | "most_missing_in_row":
            return f"{100 * value:.10g}%"
    return _text(value)


def _where(rule: pc.RowFilter) -> str:
    return f"{'' if rule.keep else 'except '}where {rule.describe()}"


def _features(own: tuple[str, ...], other: tuple[str, ...]) -> str:
    others = set(other)
    extra = [name for name in own if name not in others]
    return counted(len(own), "column") + (f" with {named(extra, 4)}" if extra else "")


def _text(value: object) -> str:
    match value:
        case None | ():
            return "none"
        case bool():
            return "on" if value else "off"
        case tuple():
            return joined(map(_text, value), 4)
        case pc.RowFilter(column=column, values=values, keep=keep) if values:
            return f"{'only' if keep else 'not'} {named(values, 3)} in {quoted(column)}"
        case pc.RowFilter(keep=keep):
            return f"{'only' if keep else 'not'} where {value.describe()}"
        case AxisRange(low=low, high=high, keep=keep):
            return f"{'only' if keep else 'not'} {low:.10g} to {high:.10g}"
        case LowCounts(count=count, rows=rows):
            return f"at least {count:.10g} in at least {counted(rows, 'row')}"
        case RelativeSd(rows=rule, percent=percent):
            return f"at most {percent:.10g}% {_where(rule)}"
        case ColumnTransform(columns=columns, transform=transform):
            return f"{CELL_TRANSFORMS[transform].title} of {named(columns, 4)}"
        case Smoothing(window=window, order=order, derivative=derivative):
            taken = f", derivative {derivative}" if derivative else ""
            return f"window {window}, order {order}{taken}"
        case AddedColumn(name=name, kind="clusters", levels=levels):
            return f"{quoted(name)} ({counted(len(levels), 'cluster')})"
        case AddedColumn(name=name, levels=levels):
            size = counted((value.codes() > 0).sum(), "row")
            return f"{quoted(name)} ({size} as {named(levels[1:], 3)})"
        case Rotation(method=method, components=count, kaiser=kaiser):
            return f"{method} of {count}{'' if kaiser else ', without Kaiser normalisation'}"
        case Adjust() | CellEdit() | Recode() | Derived():
            return value.describe()
        case Scale():
            return f"{named(value.columns, 2)} as {named(value.levels, 3)}"
        case MissingCodes():
            return f"{named(value.codes)} in {named(value.columns, 2)}"
        case Pivot(samples=samples, variable=variable, value=cells, repeats=how):
            return f"{named(samples)} by {quoted(variable)}, the {how} of {quoted(cells)}"
        case int() | float():
            return f"{value:.10g}"
    return quoted(value)

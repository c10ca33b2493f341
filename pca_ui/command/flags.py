"""The flags that stand for reading options and for the Recipe."""

import argparse
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args

import pca_core as pc
from pca_core.base.fields import About, fields_of
from pca_core.base.notes import quoted
from pca_core.base.settings import Settings
from pca_core.base.stored_defaults import model_in
from pca_core.fitting.presentation import METHODS
from pca_core.preparing.recipe_parts import Rotation
from pca_core.preparing.repairs import typed_cell
from pca_core.reading.known_exports import EXPORTS
from pca_core.reading.options import SEPARATORS, Repeats
from pca_core.results.catalogue import NAMES, Further

_READ = "read_"
_RECIPE = fields_of(pc.Recipe)
# The Recipe fields whose flags wait for the table's columns, and for the number that is kept.
BY_PATTERN = [name for name, about in _RECIPE.items() if "PATTERN" in (about.flag or "")]
_BY_KEPT = ("rotation", "reversed_components")


class _MoreColumns(argparse.Action):
    """A flag that is given again adds its columns, as if after a comma."""

    def __call__(self, parser: Any, given: Any, value: Any, flag: str | None = None) -> None:
        earlier = getattr(given, self.dest, None)
        setattr(given, self.dest, f"{earlier},{value}" if earlier else value)


def _cell_edit(row: str, column: str, value: str) -> dict[str, Any]:
    if not row.isdecimal() or not int(row):
        raise pc.DataError(f"--correct takes a row's number from 1, and not {quoted(row)}.")
    return {"row": int(row) - 1, "column": column, "value": typed_cell(value)}


# From the words after each flag to one item of its field.
_REPAIRS: dict[str, Callable[[str, str, str], dict[str, Any]]] = {
    "cell_edits": _cell_edit,
    "recodes": lambda names, old, new: {
        "columns": names.split(","),
        "values": {old: typed_cell(new)},
    },
    "derived": lambda name, how, names: {
        "name": name,
        "operation": how,
        "columns": names.split(","),
    },
}


def add_preparing_flags(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group(
        "preparing", "Examples of a RULE: site=a,b  site!=a  'mpg<20'  day=2020-01-01..2020-06-30"
    )
    group.add_argument(
        "--leave-out",
        action=_MoreColumns,
        metavar="PATTERN",
        help="columns to leave out of the features",
    )
    group.add_argument(
        "--feature-information", type=Path, metavar="FILE", help="metadata about the features"
    )
    group.add_argument(
        "--feature-sheet",
        metavar="NAME",
        help="the sheet of feature metadata, in that file or else in the data file",
    )
    for name, flag, options in _flags_of(pc.Recipe):
        if name == "rotation":
            options = {"help": options["help"], "choices": ("none", *METHODS)}
        if options.get("metavar") in ("N", ("LOW", "HIGH")):
            is_whole = "int" in str(pc.Recipe.model_fields[name].annotation)
            options["type"] = int if is_whole else float
        group.add_argument(flag, dest=name, **options)
    group.add_argument(
        "--keep-effect",
        action=_MoreColumns,
        metavar="COLUMNS",
        help="effects to keep when using --remove-effect",
    )
    group.add_argument(
        "--kaiser",
        action=argparse.BooleanOptionalAction,
        help="Kaiser normalisation for the rotation (default: on)",
    )


def _flags_of(kind: type[Settings]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Give each field that has a flag: its name, the flag, and the keywords of `add_argument`."""
    for name, about in fields_of(kind).items():
        if about.flag:
            flag, *words = about.flag.split()
            shape = _shape(words, about, kind.model_fields[name].annotation)
            yield name, flag, {"help": about.help, **shape}


def _shape(words: list[str], about: About, annotation: Any) -> dict[str, Any]:
    """Say how a flag takes its values, from the `words` after it and its field's type."""
    if annotation in (bool, bool | None):
        return {"action": "store_true" if annotation is bool else argparse.BooleanOptionalAction}
    if not words:
        return {"choices": about.options or get_args(annotation)}
    if words[0].endswith("..."):
        return {"action": "extend", "nargs": "+", "metavar": words[0].removesuffix("...")}
    if words in (["PATTERN"], ["COLUMNS"]):
        return {"action": _MoreColumns, "metavar": words[0]}
    # Any other flag for a list is given once for each item.
    shape = {"action": "append" if Ellipsis in get_args(annotation) else "store"}
    if len(words) > 1:
        return {**shape, "nargs": len(words), "metavar": tuple(words)}
    return {**shape, "metavar": words[0], "type": {"RULE": _rule, "MARK": _separator}.get(words[0])}


def _by_name(kind: type[Settings], field: str, value: Any) -> Any:
    """Name the values of a flag such as `--smoothing 11 2 0` by the fields that they stand for."""
    words = (fields_of(kind)[field].flag or "").split()[1:]
    part = model_in(kind.model_fields[field].annotation)
    if not part or len(words) < 2:
        return value
    if field in _REPAIRS:
        return [_REPAIRS[field](*one) for one in value]
    values = (row_filter(x) if word == "RULE" else x for word, x in zip(words, value, strict=True))
    return dict(zip(part.model_fields, values, strict=False))


def presenting_changes(given: argparse.Namespace, recipe: pc.Recipe, kept: int) -> dict[str, Any]:
    """The changes to `recipe` that wait for the number of components that is `kept`."""
    changes: dict[str, Any] = {}
    before = recipe.rotation
    if (method := getattr(given, "rotation", before.method if before else "none")) != "none":
        kaiser = getattr(given, "kaiser", before.kaiser if before else True)
        changes["rotation"] = Rotation(method=method, components=kept, kaiser=kaiser)
    elif before:
        changes["rotation"] = None
    if numbers := getattr(given, "reversed_components", None):
        if not 1 <= min(numbers) <= max(numbers) <= kept:
            raise pc.DataError(f"--reverse-components takes numbers from 1 to {kept}, those kept.")
        changes["reversed_components"] = [number - 1 for number in numbers]
    return {name: value for name, value in changes.items() if value != getattr(recipe, name)}


def recipe_changes(given: argparse.Namespace) -> dict[str, Any]:
    """The Recipe fields that the flags set, apart from those that name columns by a pattern."""
    at_once = _RECIPE.keys() - {*BY_PATTERN, *_BY_KEPT}
    changes = {k: _by_name(pc.Recipe, k, v) for k, v in vars(given).items() if k in at_once}
    keep = getattr(given, "keep_effect", "")
    if remove := changes.get("adjust"):
        changes["adjust"] = {"remove": remove.split(","), "keep": keep.split(",") if keep else []}
    elif keep:
        raise pc.DataError("--keep-effect goes with --remove-effect. Name the effect to remove.")
    return changes


def row_filter(rule: str) -> pc.RowFilter:
    """From text such as site=a,b or mpg<20."""
    if not (match := re.fullmatch(r"(.+?)\s*(!=|<=|>=|<|>|=)\s*(.+)", rule)):
        raise pc.DataError(f"{quoted(rule)} is no rule. Write it as site=a,b or mpg<20.")
    column, sign, rest = match.groups()
    if sign[0] in "<>":
        end = {"high" if sign[0] == "<" else "low": _end(rest)}
        return pc.RowFilter(column, strict=len(sign) == 1, **end)
    if ".." in rest:
        low, _, high = map(_end, rest.partition(".."))
        return pc.RowFilter(column, keep=sign == "=", low=low, high=high)
    return pc.RowFilter(column, [value.strip() for value in rest.split(",")], sign == "=")


def further_result(text: str) -> tuple[str, dict[str, object]]:
    """A name and its options, from text such as clusters:method=kmeans,count=3. A list is a+b."""
    name, _, options = text.partition(":")
    pairs = (option.partition("=") for option in options.split(",") if option)
    fields = type(Further().request(name)).model_fields if name in NAMES else {}
    lists = {key for key, field in fields.items() if "tuple" in str(field.annotation)}
    return name, {key: value.split("+") if key in lists else value for key, _, value in pairs}


def _rule(text: str) -> pc.RowFilter:
    try:
        return row_filter(text)
    except pc.DataError as error:
        raise argparse.ArgumentTypeError(str(error).removesuffix(".")) from None


def _end(text: str) -> float | str | None:
    with suppress(ValueError):
        return float(text)
    return text.strip() or None


def add_reading_flags(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("reading (guessed where not given)")
    for name, flag, options in _flags_of(pc.ReadOptions):
        group.add_argument(flag, dest=f"{_READ}{name}", **options)
    group.add_argument(
        "--pivot-repeats",
        choices=get_args(Repeats),
        help="how --pivot combines repeated values (default: mean)",
    )


def reading_options(given: argparse.Namespace) -> pc.ReadOptions:
    """Collect the options that the flags set."""
    fields = {k.removeprefix(_READ): v for k, v in vars(given).items() if k.startswith(_READ)}
    fields = {name: _by_name(pc.ReadOptions, name, value) for name, value in fields.items()}
    if pivot := fields.get("pivot"):
        pivot["samples"] = pivot["samples"].split(",")
        pivot["repeats"] = getattr(given, "pivot_repeats", "mean")
    if "export" in fields and EXPORTS[fields["export"]].samples_in_columns:
        fields["transpose"] = True
    return pc.ReadOptions(**fields)


def _separator(text: str) -> str:
    return ({name: mark for mark, name in SEPARATORS.items()} | {"\\t": "\t"}).get(text, text)

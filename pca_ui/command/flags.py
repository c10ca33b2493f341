"""The flags that stand for reading options and for the Recipe."""

import argparse
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args

import pca_core as pc
from pca_core.base.notes import quoted
from pca_core.fitting.presentation import METHODS
from pca_core.preparing.choices import CHOICES, SELECTIONS
from pca_core.preparing.conventions import CONVENTIONS
from pca_core.preparing.recipe import Rotation
from pca_core.preparing.steps.missing_limits import LimitGaps
from pca_core.reading.known_exports import EXPORTS
from pca_core.reading.options import SEPARATORS, Repeats
from pca_core.results.catalogue import NAMES, Further

_READ, _PARTS = "read_", "parts_"
_COMPOUND_FIELDS = {
    "axis_range": ("low", "high"),
    "smoothing": ("window", "order", "derivative"),
    "low_counts": ("count", "rows"),
    "relative_sd": ("rule", "percent"),
}


def add_preparing_flags(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("preparing")
    group.add_argument("--features", dest="only", metavar="PATTERN", help="as in A1:O5,gene_*")
    group.add_argument("--leave-out", metavar="PATTERN")
    group.add_argument("--label", metavar="COLUMN")
    group.add_argument("--id-column", metavar="COLUMN")
    group.add_argument(
        "--order",
        nargs=2,
        action="append",
        metavar=("PATTERN", "LEVELS"),
        help="score these columns 1, 2, 3... as in: Q* low,mid,high",
    )
    _add_role_flags(command)
    _add_field_flags(command)
    _add_presenting_flags(command)
    for choice in CHOICES.values():
        group.add_argument(_flag(choice.field), choices=choice.options, help=choice.label)
    steps = (
        *(step for c in CHOICES.values() for step in c.options.values()),
        *SELECTIONS,
        LimitGaps(),
    )
    for number in dict.fromkeys(number for step in steps for number in step.parameters):
        group.add_argument(_flag(number.field), type=number.type, metavar="N", help=number.label)
    group.add_argument("--convention", choices=CONVENTIONS)
    group.add_argument("--matrix", action="store_true", help="of correlations or covariances")
    group.add_argument(
        "--matrix-rows", dest="sample_size", type=int, metavar="N", help="its sample size"
    )


def _add_role_flags(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group(
        "roles and rows", "A RULE is as in: site=a,b  site!=a  'mpg<20'  day=2020-01-01..2020-06-30"
    )
    for role in ("weights", "date_column", "series_column"):
        group.add_argument(_flag(role), metavar="COLUMN")
    group.add_argument("--day-first", action=argparse.BooleanOptionalAction, help="in 03/04/2020")
    group.add_argument("--supplementary", dest="outside", metavar="PATTERN", help="columns")
    for flag, field, meaning in (
        ("--filter", "row_filters", "keep only these rows"),
        ("--supplementary-rows", "supplementary_filters", "score these rows, but do not fit them"),
        ("--filter-features", "feature_filters", "by the feature information"),
    ):
        group.add_argument(
            flag, dest=field, type=_rule, action="append", metavar="RULE", help=meaning
        )
    group.add_argument("--feature-information", type=Path, metavar="FILE")
    group.add_argument(
        "--feature-sheet", metavar="NAME", help="of that file, or else of the data's"
    )
    group.add_argument("--feature-names", metavar="COLUMN", help="of the feature information")


def _add_field_flags(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("spectra, counts and items")
    for field, parts in _COMPOUND_FIELDS.items():
        names = tuple(part.upper() for part in parts)
        group.add_argument(_flag(field), dest=f"{_PARTS}{field}", nargs=len(parts), metavar=names)
    group.add_argument("--zero-is-missing", action="store_true")
    group.add_argument("--reverse", metavar="PATTERN", help="items to key in reverse")
    group.add_argument("--item-range", nargs=2, type=float, metavar=("LOW", "HIGH"))
    group.add_argument(
        "--transform-columns", nargs=2, action="append", metavar=("PATTERN", "TRANSFORM")
    )


def _add_presenting_flags(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("components, numbered from 1")
    group.add_argument("--rotation", dest="turning", choices=("none", *METHODS), help="of the kept")
    group.add_argument("--kaiser", action=argparse.BooleanOptionalAction, help="default: with")
    group.add_argument("--component-names", nargs="+", metavar="NAME", help="from the first")
    group.add_argument("--reverse-components", nargs="+", type=int, metavar="N")
    group.add_argument("--standardised-scores", action="store_true")


def presenting_changes(given: argparse.Namespace, recipe: pc.Recipe, kept: int) -> dict[str, Any]:
    """The changes to `recipe` that wait for the number of components that is `kept`."""
    changes: dict[str, Any] = {}
    before = recipe.rotation
    if (method := getattr(given, "turning", before.method if before else "none")) != "none":
        kaiser = getattr(given, "kaiser", before.kaiser if before else True)
        changes["rotation"] = Rotation(method=method, components=kept, kaiser=kaiser)
    elif before:
        changes["rotation"] = None
    if numbers := getattr(given, "reverse_components", None):
        if not 1 <= min(numbers) <= max(numbers) <= kept:
            raise pc.DataError(f"--reverse-components takes numbers from 1 to {kept}, those kept.")
        changes["reversed_components"] = [number - 1 for number in numbers]
    return {name: value for name, value in changes.items() if value != getattr(recipe, name)}


def recipe_changes(given: argparse.Namespace) -> dict[str, Any]:
    """The Recipe fields that the flags set, apart from those that name columns by a pattern."""
    changes = {k: v for k, v in vars(given).items() if k in pc.Recipe.model_fields}
    for field, parts in _COMPOUND_FIELDS.items():
        if values := getattr(given, f"{_PARTS}{field}", None):
            changes[field] = dict(zip(parts, values, strict=True))
    if limit := changes.get("relative_sd"):
        changes["relative_sd"] = {"rows": row_filter(limit["rule"]), "percent": limit["percent"]}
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

    def add(flag: str, field: str | None = None, **options: Any) -> None:
        group.add_argument(_flag(flag), dest=f"{_READ}{field or flag}", **options)

    add("separator", type=_separator, metavar="MARK", help="or tab, or spaces")
    add("text_encoding", "encoding", metavar="NAME")
    for name in ("decimal", "sheet"):
        add(name, metavar="TEXT")
    for name in ("table_number", "skip_lines", "header_rows", "footer_rows"):
        add(name, metavar="N")
    add("known_export", "export", choices=EXPORTS)
    add("missing_code", "missing_codes", action="append", metavar="CODE")
    add("text_column", "text_columns", action="append", metavar="COLUMN", help="not as numbers")
    add("below_limit", choices=("missing", "half"), help="what a cell such as <0.8 is")
    add("fill_down", action="append", metavar="COLUMN", help="for merged cells")
    add("transpose", action="store_true")
    add("columns_as_samples", "sample_columns", metavar="PATTERN", help="with --transpose")
    add("pivot", nargs=3, metavar=("SAMPLES", "VARIABLE", "VALUE"), help="a long table's columns")
    add("pivot_repeats", choices=get_args(Repeats), help="default: mean")


def reading_options(given: argparse.Namespace) -> pc.ReadOptions:
    """Those that the flags set."""
    fields = {k.removeprefix(_READ): v for k, v in vars(given).items() if k.startswith(_READ)}
    repeats = fields.pop("pivot_repeats", "mean")
    if "pivot" in fields:
        samples, variable, value = fields["pivot"]
        columns = {"samples": samples.split(","), "variable": variable, "value": value}
        fields["pivot"] = columns | {"repeats": repeats}
    if "export" in fields and EXPORTS[fields["export"]].samples_in_columns:
        fields["transpose"] = True
    return pc.ReadOptions(**fields)


def _flag(field: str) -> str:
    return f"--{field.replace('_', '-')}"


def _separator(text: str) -> str:
    return ({name: mark for mark, name in SEPARATORS.items()} | {"\\t": "\t"}).get(text, text)

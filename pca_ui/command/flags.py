"""The flags that stand for reading options and for the Recipe."""

import argparse
from typing import Any, get_args

import pca_core as pc
from pca_core.preparing.choices import CHOICES, SELECTIONS
from pca_core.preparing.conventions import CONVENTIONS
from pca_core.preparing.steps.limiting_gaps import LimitGaps
from pca_core.reading.known_exports import EXPORTS
from pca_core.reading.options import SEPARATORS, Repeats

_READ = "read_"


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

"""The arguments of `fit` and `project`. Each loads only the code that it goes on to run."""

import argparse
from pathlib import Path

from pca_core.base.errors import DataError
from pca_core.results.catalogue import NAMES
from pca_core.suggesting.practice import PRACTICES
from pca_ui.command.flags import add_preparing_flags, add_reading_flags, further_result
from pca_ui.command.source import (
    add_source,
    is_in_parts,
    require_outside,
)


def _fit(given: argparse.Namespace) -> None:
    require_outside(given)
    if given.word and not given.out:
        raise DataError("--word needs --out DIR, the folder for report.docx.")
    if given.scores or is_in_parts(given):
        from pca_ui.command.in_parts import fit_in_parts as fit
    else:
        from pca_ui.command.fit import fit
    fit(given)


def _project(given: argparse.Namespace) -> None:
    if given.out or is_in_parts(given):
        from pca_ui.command.in_parts import project_in_parts as project
    else:
        from pca_ui.command.project import project
    project(given)


def describe_fit(command: argparse.ArgumentParser) -> None:
    absent = dict.fromkeys(("recipe", "out", "components", "variance", "practice", "samples"))
    command.set_defaults(run=_fit, no_data=False, word=False, scores=False, accept=False, **absent)
    add_source(command)
    command.add_argument(
        "--scores", action="store_true", help="read in parts, and also write DIR/scores"
    )
    command.add_argument(
        "--accept", action="store_true", help="also apply the suggested corrections"
    )
    command.add_argument(
        "--dismiss",
        type=int,
        action="append",
        default=[],
        metavar="N",
        help="undo or reject correction number N",
    )
    command.add_argument(
        "--practice",
        choices=PRACTICES,
        help="apply the usual preprocessing for this kind of data; other flags override it",
    )
    command.add_argument(
        "--recipe", type=Path, metavar="R.json", help="a saved recipe; other flags override it"
    )
    command.add_argument(
        "--samples", type=Path, metavar="FILE", help="sample metadata to join to the rows"
    )
    command.add_argument(
        "--out", type=Path, metavar="DIR", help="write the tables, report and script here"
    )
    command.add_argument(
        "--no-data", action="store_true", help="leave the data out of analysis.pca"
    )
    command.add_argument("--word", action="store_true", help="also write report.docx in --out")
    count = command.add_mutually_exclusive_group()
    count.add_argument(
        "--components", type=int, metavar="K", help="number of components to keep (default 2)"
    )
    count.add_argument(
        "--variance",
        type=float,
        metavar="SHARE",
        help="keep enough components for this share of the variance, such as 0.95",
    )
    command.add_argument(
        "--also",
        type=further_result,
        action="append",
        default=[],
        metavar="NAME[:OPTION=VALUE,...]",
        help=f"an extra result to compute: {', '.join(NAMES)}",
    )
    add_preparing_flags(command)
    add_reading_flags(command)


def describe_project(command: argparse.ArgumentParser) -> None:
    command.set_defaults(run=_project, out=None, components=None, start_year=None, limits=False)
    command.add_argument("analysis", type=Path, help="a saved .pca file")
    add_source(command)
    command.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="read in parts, and write the scores here as Parquet",
    )
    command.add_argument(
        "--components", type=int, metavar="K", help="number of components (default: as saved)"
    )
    command.add_argument(
        "--limits", action="store_true", help="add the outlier columns t2, q, flagged and causes"
    )
    command.add_argument(
        "--start-year",
        type=int,
        help="the new rows' first year, if the analysis derived years from months",
    )
    add_reading_flags(command)

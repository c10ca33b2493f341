"""Read the command line, and run one of its commands."""

import argparse
import io
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, NoReturn

import pca_core as pc
from pca_core.base.errors import DataError
from pca_core.base.version import VERSION
from pca_core.results.catalogue import NAMES
from pca_core.suggesting.practice import PRACTICES
from pca_ui.command.figure import describe_figure
from pca_ui.command.fit import fit
from pca_ui.command.flags import add_preparing_flags, add_reading_flags, further_result
from pca_ui.command.in_parts import (
    add_source,
    fit_in_parts,
    is_in_parts,
    project_in_parts,
    require_outside,
)
from pca_ui.command.output import send_output
from pca_ui.command.project import project

_ONLY_GIVEN_FLAGS: dict[str, Any] = {"argument_default": argparse.SUPPRESS}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See --help.\n")


def run(arguments: list[str]) -> int:
    """The exit status. Bad input and a full disk give one line on standard error."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        # Held back, so that there is one place where writing it can fail.
        with redirect_stdout(output := io.StringIO()):
            _carry_out(arguments)
        send_output(output.getvalue())
    except (pc.DataError, MemoryError) as error:
        print(f"pca-workbench: {str(error) or 'There is not enough memory.'}", file=sys.stderr)
        return 1
    return 0


def _carry_out(arguments: list[str]) -> None:
    try:
        given = _parser().parse_args(arguments)
    except SystemExit as ending:
        if ending.code:
            raise
        return  # After --help or --version, which have yet to be sent.
    given.run(given)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="pca-workbench",
        description="With no command, starts the app. Flags such as --server.port go to Streamlit.",
    )
    parser.add_argument("--version", action="version", version=VERSION)
    commands = parser.add_subparsers(required=True)

    _describe_fit(
        commands.add_parser("fit", help="analyse one file or several", **_ONLY_GIVEN_FLAGS)
    )
    scoring = "score new rows with a saved analysis"
    _describe_project(commands.add_parser("project", help=scoring, **_ONLY_GIVEN_FLAGS))
    drawing = "make a figure for print from a saved analysis"
    describe_figure(commands.add_parser("figure", help=drawing, **_ONLY_GIVEN_FLAGS))
    # cli.py starts the app before this parser is asked.
    opening = commands.add_parser("open", help="start the app on a table or a saved analysis")
    opening.add_argument("file", type=Path, help="Streamlit's flags may follow it")
    return parser


def _fit(given: argparse.Namespace) -> None:
    require_outside(given)
    if given.word and not given.out:
        raise DataError("--word needs --out DIR, the folder for report.docx.")
    (fit_in_parts if given.scores or is_in_parts(given) else fit)(given)


def _project(given: argparse.Namespace) -> None:
    (project_in_parts if given.out or is_in_parts(given) else project)(given)


def _describe_fit(command: argparse.ArgumentParser) -> None:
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


def _describe_project(command: argparse.ArgumentParser) -> None:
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

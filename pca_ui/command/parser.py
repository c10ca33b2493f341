"""Read the command line, and run one of its commands."""

import argparse
import io
import pkgutil
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import NoReturn

from pca_core.base.errors import DataError
from pca_core.base.version import VERSION
from pca_ui.command.output import send_output
from pca_ui.imports import loading_code

# Each command's help, and the function that gives it its arguments. Only the chosen one is loaded.
_COMMANDS = {
    "fit": ("analyse one file or several", "arguments:describe_fit"),
    "project": ("score new rows with a saved analysis", "arguments:describe_project"),
    "figure": ("make a figure for print from a saved analysis", "figure:describe_figure"),
}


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
    except (DataError, MemoryError) as error:
        print(f"pca-workbench: {str(error) or 'There is not enough memory.'}", file=sys.stderr)
        return 1
    return 0


def _carry_out(arguments: list[str]) -> None:
    try:
        given = _parser(arguments[0]).parse_args(arguments)
    except SystemExit as ending:
        if ending.code:
            raise
        return  # After --help or --version, which have yet to be sent.
    given.run(given)


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="pca-workbench",
        description="With no command, starts the app. Flags such as --server.port go to Streamlit.",
    )
    parser.add_argument("--version", action="version", version=VERSION)
    commands = parser.add_subparsers(required=True)
    for name, (summary, describe) in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, argument_default=argparse.SUPPRESS)
        if name == chosen:
            with loading_code():
                pkgutil.resolve_name(f"pca_ui.command.{describe}")(command)
    # cli.py starts the app before this parser is asked.
    opening = commands.add_parser("open", help="start the app on a table or a saved analysis")
    opening.add_argument("file", type=Path, help="Streamlit's flags may follow it")
    return parser

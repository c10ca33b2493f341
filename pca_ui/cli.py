"""The `pca-workbench` command: the app, `fit` and `project`."""

import argparse
import io
import os
import sys
from pathlib import Path
from typing import NoReturn

import pca_core as pc
from pca_core.base.notes import Caution, Notes, counted
from pca_core.base.version import VERSION
from pca_core.exporting.files import write_files
from pca_core.exporting.saved.manifest import Saved
from pca_core.exporting.saved.writing import to_bytes
from pca_core.exporting.script import CLEANED_FILE, build_script
from pca_core.exporting.spreadsheets import to_csv
from pca_core.exporting.tables import beside_ids, result_sheets
from pca_core.fitting.new_files import read_new_rows
from pca_core.preparing.choices import CHOICES, SELECTIONS
from pca_core.preparing.conventions import CONVENTIONS
from pca_core.preparing.roles import columns_matching
from pca_core.reading.options import SEPARATORS
from pca_core.reading.table import file_bytes
from pca_ui.report import build_report
from pca_ui.server.launch import launch
from pca_ui.state.dataset import Dataset
from pca_ui.state.study import Study
from pca_ui.state.view import View

_MOST_PRINTED_COMPONENTS = 50


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See --help.\n")


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (
        arguments[0].startswith("--") and arguments[0] not in ("--help", "--version")
    ):
        return launch(arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    given = _parser().parse_args(arguments)
    try:
        given.run(given)
        sys.stdout.flush()
    except (pc.DataError, MemoryError) as error:
        print(f"pca-workbench: {str(error) or 'There is not enough memory.'}", file=sys.stderr)
        return 1
    except BrokenPipeError:
        # The reader, such as `head`, has enough. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="pca-workbench",
        description="With no command, starts the app. Flags such as --server.port go to Streamlit.",
    )
    parser.add_argument("--version", action="version", version=VERSION)
    commands = parser.add_subparsers(required=True)

    fit = commands.add_parser("fit", help="analyse a file", argument_default=argparse.SUPPRESS)
    fit.set_defaults(run=_fit, recipe=None, out=None, components=None, variance=None, samples=None)
    fit.add_argument("file", type=Path)
    fit.add_argument("--recipe", type=Path, metavar="R.json", help="flags override its choices")
    fit.add_argument("--out", type=Path, metavar="DIR", help="write the tables, report and script")
    fit.add_argument("--no-data", action="store_true", default=False, help="in analysis.pca")
    count = fit.add_mutually_exclusive_group()
    count.add_argument("--components", type=int, metavar="K", help="how many to keep (default 2)")
    count.add_argument("--variance", type=float, metavar="SHARE", help="keep this much, as 0.95")

    preparing = fit.add_argument_group("preparing")
    preparing.add_argument("--features", dest="only", metavar="PATTERN", help="as in A1:O5,gene_*")
    preparing.add_argument("--leave-out", metavar="PATTERN")
    preparing.add_argument("--label", metavar="COLUMN")
    preparing.add_argument("--id-column", metavar="COLUMN")
    for choice in CHOICES.values():
        preparing.add_argument(_flag(choice.field), choices=choice.options, help=choice.label)
    steps = (
        *(step for choice in CHOICES.values() for step in choice.options.values()),
        *SELECTIONS,
    )
    for number in dict.fromkeys(number for step in steps for number in step.parameters):
        preparing.add_argument(
            _flag(number.field), type=number.type, metavar="N", help=number.label
        )
    preparing.add_argument("--convention", choices=CONVENTIONS)

    reading = fit.add_argument_group("reading (guessed where not given)")
    reading.add_argument(
        "--separator",
        dest="read_separator",
        type=_separator,
        metavar="MARK",
        help="or tab, or spaces",
    )
    reading.add_argument("--text-encoding", dest="read_encoding", metavar="NAME")
    for name in ("decimal", "sheet", "skip_lines", "header_rows", "footer_rows"):
        reading.add_argument(
            _flag(name), dest=f"read_{name}", metavar="N" if "_" in name else "TEXT"
        )
    reading.add_argument(
        "--missing-code", dest="read_missing_codes", action="append", metavar="CODE"
    )
    reading.add_argument("--transpose", dest="read_transpose", action="store_true")
    reading.add_argument("--samples", type=Path, metavar="FILE", help="sample information to join")

    project = commands.add_parser("project", help="score new rows with a saved analysis")
    project.set_defaults(run=_project)
    project.add_argument("analysis", type=Path)
    project.add_argument("file", type=Path)
    project.add_argument("--components", type=int, metavar="K", help="default: as saved")
    project.add_argument("--start-year", type=int, help="where the analysis derived a year")
    return parser


def _flag(field: str) -> str:
    return f"--{field.replace('_', '-')}"


def _separator(text: str) -> str:
    return ({name: mark for mark, name in SEPARATORS.items()} | {"\\t": "\t"}).get(text, text)


def _fit(given: argparse.Namespace) -> None:
    data, flags = file_bytes(given.file), vars(given)
    reading = {k.removeprefix("read_"): v for k, v in flags.items() if k.startswith("read_")}
    table = pc.read_table(data, **reading)
    if given.samples:
        table = pc.join_samples(table, pc.read_table(given.samples))
    analysis = _analyse(table, given)
    kept = min(2, analysis.rank) if given.components is None else given.components
    if given.variance is not None:
        kept = analysis.components_for(given.variance)
    kept = analysis.checked_count(kept)
    notes = (*table.notes, *analysis.notes)
    if given.out:
        view = View(components=kept, target=given.variance)
        study = Study.of(Dataset.of(given.file.name, table), analysis, view)
        sheets, script = (
            result_sheets(analysis, kept),
            build_script(analysis, kept, data, table.options),
        )
        saved = Saved(analysis, kept, table.options, given.file.name, table.notes)
        files = {f"{name}.csv": sheets[name].csv for name in ("variance", "eigenvectors", "scores")}
        files["report.html"] = lambda: build_report(study)
        files["analysis.pca"] = lambda: to_bytes(saved, include_data=not given.no_data)
        write_files(given.out, {**files, **script.files()})
        if script.cleaned is not None:
            notes += (f"pandas cannot read this file plainly, so the script takes {CLEANED_FILE}.",)

    shown = analysis.variance_table().head(max(kept, _MOST_PRINTED_COMPONENTS))
    print(f"{counted(analysis.n_rows, 'row')} by {counted(analysis.n_features, 'feature')}\n")
    print(
        shown.to_string(
            formatters=["{:.7g}".format, "{:.2%}".format, "{:.2%}".format], index_names=False
        )
    )
    share = analysis.cumulative_ratio.iloc[kept - 1]
    print(f"\nKept {kept:,} of {counted(analysis.rank, 'component')}: {share:.2%} of the variance.")
    print(_listed(notes), end="")


def _analyse(table: pc.Table, given: argparse.Namespace) -> pc.Analysis:
    recipe = pc.Recipe.from_json(file_bytes(given.recipe)) if given.recipe else None
    names = table.frame.columns.tolist()
    changes = {k: v for k, v in vars(given).items() if k in pc.Recipe.model_fields}
    if "only" in given:
        changes["features"] = columns_matching(names, given.only)
    if "leave_out" in given:
        chosen = (recipe or pc.Recipe()).replace(**changes)
        features = chosen.features or pc.suggest_recipe(table.frame, **dict(chosen)).features
        unwanted = set(columns_matching(names, given.leave_out))
        changes["features"] = [name for name in features or () if name not in unwanted]
    return pc.fit(table.frame, recipe, **changes)


def _project(given: argparse.Namespace) -> None:
    saved = pc.load_analysis(given.analysis)
    model = saved.model
    table = read_new_rows(file_bytes(given.file), model, saved.options)
    rows = model.new_rows(table.frame, given.start_year)
    scores = model.scores_of(
        rows, saved.components if given.components is None else given.components
    )
    print(_listed((*table.notes, *rows.notes)), end="", file=sys.stderr)
    print(to_csv(beside_ids(scores, rows.frame, rows.positions, model.recipe)).decode(), end="")


def _listed(notes: Notes) -> str:
    return "".join(f"{'Check' if isinstance(n, Caution) else 'Note'}: {n}\n" for n in notes)

"""Every feature, through the library, the command and the app, on every kind of table."""

import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import pca_core as pc
from benchmarks.app import chromium
from benchmarks.measuring import heading, row, run_command, seconds
from benchmarks.tables import KINDS
from pca_core.results.catalogue import NAMES, Further, findings_of
from pca_ui.figures import save_figure
from pca_ui.panels.navigation import PAGES
from pca_ui.report import write_report
from tests.browser.driver import SETTLING_SECONDS, Visitor, running_server

KEPT = 3
_NOT_APPLICABLE = "–"
_OPTIONS = {"prediction": {"column": "y"}}
# Each as changes to the Recipe, and as flags. `steps` has the others, on far larger tables.
_PREPARING: dict[str, tuple[dict[str, Any], str]] = {
    "Correct a cell": (
        {"cell_edits": [{"row": 0, "column": "x19", "value": 2}]},
        "--correct 1 x19 2",
    ),
    "Derive a column": (
        {"derived": [{"name": "sum", "operation": "sum", "columns": ["x18", "x19"]}]},
        "--derive sum sum x18,x19",
    ),
    "Average replicates": ({"average_by": ["y", "batch"]}, "--average-by y --average-by batch"),
    "Remove a batch": ({"adjust": {"remove": ["batch"]}}, "--remove-effect batch"),
    "Varimax": ({"rotation": {"method": "varimax", "components": KEPT}}, "--rotation varimax"),
    "Oblimin": ({"rotation": {"method": "oblimin", "components": KEPT}}, "--rotation oblimin"),
}
_DOWNLOADS = {
    "Tables": ("tables.xlsx", "data_with_results.csv"),
    "Report and methods": ("report.html", "report.docx"),
    "Save the analysis": ("analysis.pca",),
}


@contextmanager
def _files() -> Iterator[list[Path]]:
    """A CSV of each kind, in a folder of its own."""
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, str(number), "table.csv") for number in range(len(KINDS))]
        for file, build in zip(files, KINDS.values(), strict=True):
            frame = build()
            batches = np.random.default_rng(1).choice(list("ABCD"), len(frame))
            file.parent.mkdir()
            frame.assign(batch=batches).to_csv(file, index=False)
        yield files


def _print(title: str, columns: list[dict[str, float | None]]) -> None:
    heading(title, *KINDS)
    for name in dict.fromkeys(name for column in columns for name in column):
        times = (column.get(name) for column in columns)
        row(name, *(_NOT_APPLICABLE if taken is None else f"{taken:.2f}" for taken in times))


def _analyse(file: Path, **changes: Any) -> pc.Analysis:
    """As the command does, with the suggestions."""
    review = pc.analyse(file, label="y", **changes)
    _ = review.corrections, review.advice
    return review.analysis


def _finding(name: str, analysis: pc.Analysis) -> object:
    [found] = findings_of(analysis, KEPT, {name: _OPTIONS.get(name, {})})
    return found.reading(), [sheet.build() for sheet in found.sheets().values()]


def _results(out: Path) -> dict[str, Callable[[pc.Analysis], object]]:
    return {
        "The reading in words": lambda a: pc.summarise(a, KEPT),
        "Parallel analysis": pc.parallel_analysis,
        "Cross-validation": pc.cross_validate,
        **{Further().request(name).title: partial(_finding, name) for name in NAMES},
        "Write the tables": lambda a: pc.write_tables(a, out, KEPT),
        "Write the script": lambda a: pc.write_script(a, out, KEPT),
        "Write the HTML report": lambda a: write_report(a, out / "report.html", KEPT),
        "Write the Word report": lambda a: write_report(a, out / "report.docx", KEPT),
        "Print a figure": lambda a: save_figure(a, out / "figure.pdf"),
        "Save": lambda a: pc.save_analysis(a, out / "saved.pca", KEPT),
        "Open": lambda _: pc.load_analysis(out / "saved.pca"),
        "Score new rows": lambda a: a.transform(a.source, KEPT),
    }


def _library_times(file: Path) -> dict[str, float | None]:
    times = {"Read, fit and suggest": _unless_refused(partial(_analyse, file))}
    for name, (changes, _) in _PREPARING.items():
        times[name] = _unless_refused(partial(_analyse, file, **changes))
    fitted = _analyse(file)
    for name, result in _results(file.parent / "out").items():
        # A new Analysis remembers nothing.
        times[name] = _unless_refused(partial(result, pc.fit(fitted.source, fitted.recipe)))
    return times


def _unless_refused(work: Callable[[], object]) -> float | None:
    try:
        return seconds(work)
    except pc.DataError:
        return None


def in_the_library() -> None:
    with _files() as files, warnings.catch_warnings(action="ignore", category=UserWarning):
        _library_times(files[0])  # The imports are timed with the command.
        _print("In the library, seconds", [_library_times(file) for file in files])


def _command_times(file: Path) -> dict[str, float | None]:
    fit, out = ["fit", file, "--label", "y", "--components", KEPT], file.parent / "out"
    also = (
        name + "".join(f":{k}={v}" for k, v in _OPTIONS.get(name, {}).items()) for name in NAMES
    )
    runs = [
        *("", "--in-parts", *(flags for _, flags in _PREPARING.values())),
        *(f"--also {name}" for name in also),
    ]
    commands = {f"`{f'fit {flags}'.strip()}`": [*fit, *flags.split()] for flags in runs}
    commands["`fit --out`"] = [*fit, "--out", out]
    commands["`fit --out --word`"] = [*fit, "--out", out, "--word"]
    commands["`project`"] = ["project", out / "analysis.pca", file]
    commands["`figure`"] = ["figure", out / "analysis.pca", out / "figure.pdf"]
    return {name: _unless_refused(partial(_run, words)) for name, words in commands.items()}


def _run(arguments: list[object]) -> None:
    try:
        run_command(*arguments)
    except SystemExit as ending:
        if not str(ending).splitlines()[-1].startswith("pca-workbench: "):
            raise
        raise pc.DataError(str(ending)) from None


def in_the_command() -> None:
    with _files() as files:
        _print("In the command, seconds", [_command_times(file) for file in files])


def _app_times(visitor: Visitor, file: Path) -> dict[str, float | None]:
    def until_idle(action: Callable[[], object]) -> float:
        return seconds(action) - float(SETTLING_SECONDS)

    times: dict[str, float | None] = {"Upload": until_idle(partial(visitor.upload, file))}
    for page in map(str.title, PAGES):
        if page != "Data":
            times[page] = until_idle(partial(visitor.go, page))
        for place, tab in enumerate(visitor.main.get_by_role("tab").all_inner_texts()):
            if place:
                times[f"{page}: {tab}"] = until_idle(partial(visitor.tab, tab))
            for name in _DOWNLOADS.get(tab, ()):
                times[f"Download {name}"] = seconds(partial(visitor.download, name))
    return times


def in_the_app() -> None:
    """A first visit to every tab of every page."""
    with _files() as files, running_server() as (address, _), chromium() as browser:
        columns = []
        for file in (files[0], *files):
            visitor = Visitor(browser, address).open()
            columns.append(_app_times(visitor, file))
            visitor.context.close()
        # The first round loads the code.
        _print("In the app, seconds", columns[1:])

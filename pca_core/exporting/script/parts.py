"""What both kinds of script share. Users' text reaches one only through the filter `py`."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from os import PathLike

import jinja2
import numpy as np
import pandas as pd

from pca_core.base.columns import as_categories, categorical, numeric_names, unique_names
from pca_core.base.errors import DataError
from pca_core.base.literals import literal
from pca_core.base.version import VERSION
from pca_core.exporting.doubts import doubt_sentence
from pca_core.fitting.analysis import Analysis
from pca_core.reading.options import ReadOptions
from pca_core.reading.table import Table
from pca_core.results.sheet import as_typed, to_csv

CLEANED_FILE = "cleaned.csv"
# The first column of that file, by which it is told from the original.
MARKER = "cleaned row"
_MOST_LISTED_NAMES = 30
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("pca_core.exporting", "script"),
    trim_blocks=True,
    keep_trailing_newline=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.filters["py"] = literal


@dataclass(frozen=True, eq=False)
class Script:
    """`cleaned` is the table that the script starts from, if it cannot start from the file."""

    text: str
    cleaned: pd.DataFrame | None
    stands_alone: bool = False
    # What it is to be given, in place of the original file.
    argument: str = "FILE"

    def files(self) -> dict[str, Callable[[], bytes]]:
        files: dict[str, Callable[[], bytes]] = {"reproduce.py": self.text.encode}
        if (cleaned := self.cleaned) is None:
            return files
        marker = unique_names([*cleaned.columns, MARKER])[0][-1]
        numbers = pd.DataFrame({marker: np.arange(1, len(cleaned) + 1)})
        return {**files, CLEANED_FILE: lambda: to_csv(pd.concat([numbers, cleaned], axis=1))}


def render(template: str, analysis: Analysis, kept: int, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.py.jinja").render(
        version=VERSION,
        doubt=doubt_sentence(analysis),
        kept=kept,
        share=float(analysis.explained_ratio.iloc[0]),
        **values,
    )


def cleaned_columns(frame: pd.DataFrame, names: Collection[str]) -> pd.DataFrame:
    """Return these columns as the analysis sees them: finite numbers, or clean labels."""
    numeric, wanted = set(numeric_names(frame)), set(names)
    order = [name for name in frame.columns.tolist() if name in wanted]
    numbers = [name for name in order if name in numeric]
    values = frame[numbers].to_numpy(dtype=float, na_value=np.nan)
    table = pd.DataFrame(np.where(np.isfinite(values), values, np.nan), columns=numbers)
    texts = {
        name: categorical(*as_categories(frame[name])) for name in order if name not in numeric
    }
    return pd.concat([table, pd.DataFrame(texts, index=table.index)], axis=1)[order]


def read_cleaned(path: str | PathLike[str], text_columns: Collection[str] = ()) -> Table:
    """Read the cleaned.csv that comes with a script, cell for cell and with no guessing.

    Args:
        path: The file.
        text_columns: Those that hold labels. All others are numbers.
    """
    headings = pd.read_csv(path, nrows=0, encoding_errors="replace").columns
    if not headings[0].startswith(MARKER):
        raise DataError(f"This script starts from {CLEANED_FILE}, not from the original file.")
    texts = {heading: "str" for heading in headings if as_typed(heading) in text_columns}
    frame = pd.read_csv(path, dtype=texts, keep_default_na=False, na_values=[""])
    for heading in texts:
        frame[heading] = frame[heading].map(as_typed, na_action="ignore").astype("category")
    return Table(frame.iloc[:, 1:].rename(columns=as_typed), ReadOptions(), ())


def column_list(names: Sequence[str], columns: Sequence[str], frame: str) -> str:
    """Write an expression for `names`, which are among the `columns` of the DataFrame `frame`.

    Thousands of names would bury the method, so it gives their ends, or the others, where it can.
    """
    names, columns, wanted = list(names), list(columns), set(names)
    if len(names) <= _MOST_LISTED_NAMES or [x for x in columns if x in wanted] != names:
        return literal(names)
    start = columns.index(names[0])
    if columns[start : start + len(names)] == names:
        return f"list({frame}.loc[:, {literal(names[0])} : {literal(names[-1])}])"
    others = [name for name in columns if name not in wanted]
    is_shorter = len(others) < len(names)
    return f"list({frame}.columns.drop({literal(others)}))" if is_shorter else literal(names)

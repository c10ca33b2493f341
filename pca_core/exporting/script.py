"""A script that repeats the analysis with pandas, NumPy and scikit-learn alone.

Users' text reaches the script only through `_literal`, never through a comment.
"""

import textwrap
from dataclasses import dataclass
from os import PathLike
from pprint import pformat

import jinja2
import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.columns import as_categories, label_of, numeric_names, unique_names
from pca_core.exporting.files import Files, write_files
from pca_core.exporting.plain_reading import cleaned_columns, plain_arguments
from pca_core.exporting.spreadsheets import inert, to_csv
from pca_core.preparing.derive import YEAR, derived_label, month_numbers
from pca_core.preparing.encoding import MISSING_LEVEL
from pca_core.preparing.rows import split_features
from pca_core.preparing.scaling import SCALINGS
from pca_core.reading.options import ReadOptions
from pca_core.reading.table import file_bytes, read_table
from pca_core.version import VERSION

CLEANED_FILE = "cleaned.csv"


@dataclass(frozen=True, eq=False)
class Script:
    """`cleaned` is the table that the script starts from, if it cannot start from the file."""

    text: str
    cleaned: pd.DataFrame | None

    def files(self) -> Files:
        files = {"reproduce.py": self.text.encode}
        if (cleaned := self.cleaned) is None:
            return files
        return {**files, CLEANED_FILE: lambda: to_csv(cleaned)}


def write_script(
    analysis: Analysis,
    folder: str | PathLike[str],
    components: int | None = None,
    *,
    source: str | PathLike[str] | bytes | None = None,
    options: ReadOptions | None = None,
) -> None:
    """Write reproduce.py, and cleaned.csv unless pandas alone can read the `source` file."""
    data = None if source is None else file_bytes(source)
    if data is not None:
        options = read_table(data, options).options
    script = build_script(analysis, analysis.checked_count(components), data, options)
    write_files(folder, script.files())


def build_script(
    analysis: Analysis, components: int, data: bytes | None, options: ReadOptions | None
) -> Script:
    recipe, source = analysis.recipe, analysis.source
    numeric, categorical = split_features(analysis.frame, recipe)
    filtered = [rule.column for rule in recipe.row_filters]
    cleaned = cleaned_columns(source, [*numeric, *categorical, *recipe.month_columns, *filtered])
    texts = cleaned.select_dtypes("category").columns.tolist()
    arguments = None
    if data is not None and options is not None:
        arguments = plain_arguments(data, options, source.columns.tolist(), cleaned)
    marker = unique_names([*cleaned.columns, "cleaned row"])[0][-1]
    # Thousands of names would bury the method, so list the others where they are fewer.
    available = cleaned.columns.tolist()
    wanted = set(numeric)
    in_order = arguments is None and [name for name in available if name in wanted] == numeric
    others = [name for name in available if name not in wanted] if in_order else None
    span = None
    if arguments and len(numeric) > 30 and numeric[0] in source:
        start = source.columns.tolist().index(numeric[0])
        if source.columns[start : start + len(numeric)].tolist() == numeric:
            span = (numeric[0], numeric[-1])
    levels = [level for name in texts for level in cleaned[name].cat.categories]

    text = _TEMPLATES.get_template("reproduce.py.jinja").render(
        version=VERSION,
        recipe=recipe,
        components=components,
        arguments=arguments,
        marker=marker,
        text_types=dict.fromkeys(map(inert, texts), "str"),
        texts=texts,
        guarded=any(inert(text) != text for text in (*available, *levels)),
        months={
            name: _month_table(cleaned[name]) for name in recipe.month_columns if name in texts
        },
        year=YEAR,
        tidied=[name for name in texts if name not in (*recipe.month_columns, recipe.id_column)],
        filters=[
            (rule, _filter_values(analysis, rule.column, rule.values))
            for rule in recipe.row_filters
        ],
        numeric=numeric,
        others=others if len(numeric) > 30 else None,
        span=span,
        categorical=categorical,
        orders=_level_orders(analysis, texts),
        has_gaps=bool(cleaned.isna().to_numpy().any()),
        divisor=SCALINGS[recipe.scaling].code.format(ddof=analysis.convention.sd_ddof),
        meaning=SCALINGS[recipe.scaling].meaning,
        convention=analysis.convention,
        share=float(analysis.explained_ratio.iloc[0]),
    )
    if arguments:
        return Script(text, None)
    numbers = pd.DataFrame({marker: np.arange(1, len(cleaned) + 1)})
    return Script(text, pd.concat([numbers, cleaned], axis=1))


def _level_orders(analysis: Analysis, texts: list[str]) -> dict[str, list[str]]:
    """For text columns of numbers, which we sort by value and pandas would sort as text."""
    found = {
        c.column: [x for x in c.levels if x != MISSING_LEVEL] for c in analysis.encoder.categories
    }
    texts = [name for name in texts if name not in analysis.recipe.month_columns]
    return {name: x for name, x in found.items() if name in texts and x != sorted(x)}


def _month_table(column: pd.Series) -> dict[str, int]:
    names = as_categories(column)[1]
    numbers = month_numbers(pd.Series(names)).astype(int).tolist()
    return {name: number for number, name in sorted(zip(numbers, names, strict=True))}


def _filter_values(analysis: Analysis, name: str, values: tuple[str, ...]) -> list[object]:
    """The values as the derived column holds them."""
    column = analysis.frame[name]
    wanted = {derived_label(label_of(value), column, analysis.recipe) for value in values}
    found = [level for level in as_categories(column)[1] if level in wanted]
    return [float(x) if name in numeric_names(analysis.frame) else x for x in found]


def _literal(value: object) -> str:
    text = pformat(value, width=88, compact=True, sort_dicts=False)
    if "\n" not in text or not isinstance(value, list | dict):
        return repr(value)
    return f"{text[0]}\n{textwrap.indent(' ' + text[1:-1], '   ')},\n{text[-1]}"


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("pca_core.exporting", "."),
    trim_blocks=True,
    keep_trailing_newline=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.filters["py"] = _literal

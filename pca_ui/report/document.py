"""What a report is made of, in no file format."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from operator import call
from typing import Literal, Self

import numpy as np
import pandas as pd

from pca_core.base.notes import Notes
from pca_core.results.apa_table import ApaTable
from pca_ui.charts.figure import Figure
from pca_ui.charts.text_alternative import text_alternative
from pca_ui.state.figure_style import GroupStyle

_HEADINGS = {"p_value": "p-value", "p_adjusted": "adjusted p-value", "r2": "R²", "v_test": "v-test"}
_MOST_DECIMALS = 6


@dataclass(frozen=True)
class Bullets:
    """HTML always lists them. Word sets each `kind` as a paper would."""

    notes: Notes
    kind: Literal["prose", "list", "references"] = "prose"


@dataclass(frozen=True, eq=False)
class Chart:
    figure: Figure
    caption: str
    number: int = 0

    @property
    def alt(self) -> str:
        return text_alternative(self.figure)


@dataclass(frozen=True)
class Table:
    """Every cell is text already. The columns that are `numeric` are aligned as numbers."""

    caption: str
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: Sequence[bool]
    number: int = 0

    @classmethod
    def of(cls, frame: pd.DataFrame, caption: str) -> Self:
        """Make it without the index."""
        head = [_HEADINGS.get(name, name) for name in map(str, frame.columns)]
        writers = [
            _p_cell if "p-value" in f"{caption} {name}" else partial(_cell, form=_aligned(column))
            for name, (_, column) in zip(head, frame.items(), strict=True)
        ]
        rows = [list(map(call, writers, row)) for row in frame.itertuples(index=False)]
        numeric = [dtype.kind in "iuf" for dtype in frame.dtypes]
        return cls(caption, head, rows, numeric)

    @classmethod
    def indexed(cls, frame: pd.DataFrame, formats: Sequence[str], caption: str) -> Self:
        """Make it with the index first. The `formats` go to the columns in turn, and "" aligns."""
        given = zip(frame.items(), cycle(formats), strict=False)
        forms = [form or _aligned(column) for (_, column), form in given]
        rows = [[str(name), *map(_cell, values, forms)] for name, *values in frame.itertuples()]
        head = [str(frame.index.name or ""), *map(str, frame.columns)]
        return cls(caption, head, rows, [False, *[True] * frame.shape[1]])


# A string is a paragraph.
Block = str | Bullets | Chart | Table | ApaTable


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True, eq=False)
class Document:
    title: str
    subtitle: str
    # Why the result is in doubt. Every chart is then marked too.
    doubt: str
    sections: Sequence[Section]
    # The colours, shapes and labels that were chosen for print.
    groups: Sequence[GroupStyle] = ()


def _aligned(column: pd.Series) -> str:
    """One number of decimals: four digits of the largest number, and two of the smallest.

    Empty where the sizes lie too far apart. Each number then has its own four digits.
    """
    if column.dtype.kind != "f":
        return ""
    sizes = np.abs(column.to_numpy(float, na_value=np.nan))
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    if (sizes % 1 == 0).all():
        return ""
    high, low = np.floor(np.log10([sizes.max(), sizes.min()])).astype(int)
    decimals = max(3 - high, 1 - low, 0)
    return f"{{:z,.{decimals}f}}" if decimals <= min(_MOST_DECIMALS, 6 - high) else ""


def _p_cell(value: object) -> str:
    """No p-value is 0, though it may be too small for a float."""
    return "< 1e−300" if isinstance(value, float) and value == 0 else _cell(value)


def _cell(value: object, form: str = "") -> str:
    if isinstance(value, float | np.floating):
        usual = "{:,.0f}" if 1e3 <= abs(float(value)) < 1e9 else "{:.4g}"
        return "–" if np.isnan(value) else (form or usual).format(value).replace("-", "−")
    return (form or "{:,}").format(value) if isinstance(value, int | np.integer) else str(value)

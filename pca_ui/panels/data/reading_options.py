"""How the file was read. Every guess is a control."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, get_args

import streamlit as st

import pca_core as pc
from pca_core.reading.formats.archives import is_labelled
from pca_core.reading.options import SEPARATORS, Pivot, Repeats
from pca_core.suggesting.long_tables import first_pivot
from pca_ui.panels import session
from pca_ui.panels.data.cell_options import cell_controls
from pca_ui.state.dormant.by_sheet import with_option
from pca_ui.state.sources import Source
from pca_ui.state.study import Study
from pca_ui.state.tab_session import TabSession

_ENCODINGS = (
    *("utf-8", "utf-16", "windows-1252", "windows-1250", "windows-1251", "mac-roman"),
    *("shift_jis", "gb18030", "euc-kr"),
)
_DECIMALS = {".": "point: 1,234.5", ",": "comma: 1.234,5"}
_SEVERAL = {"samples": "One sample", "rows": "More rows"}
_HIDDEN = {"omit": "left out", "read": "read"}
_LAYOUT = {
    "skip_lines": ("Lines to skip", "Titles and comments above the table."),
    "header_rows": ("Header rows", "0 if there is none. 2 with a row of units or of labels."),
    "footer_rows": ("Footer rows", "Totals and footnotes below the data."),
}
# An option that takes the place of another.
_REPLACES = {"annotation_columns": "sample_columns", "unit_column": "variable_units"}


@dataclass(frozen=True, eq=False)
class Reading:
    """One file's controls. `table` is None where reading failed, and then only `given` is known."""

    data: bytes
    given: pc.ReadOptions
    table: pc.Table | None
    reread: Callable[[TabSession, pc.ReadOptions], object]
    key: str = "read"

    @property
    def options(self) -> pc.ReadOptions:
        return self.table.options if self.table else self.given

    def bound(
        self, key: str, value: object, changes: Callable[[Any], dict[str, Any]]
    ) -> dict[str, Any]:
        """Widget arguments that show `value`, and turn a new one into `changes` of the options."""
        return session.bound_to_action(
            f"{self.key}_{key}",
            value,
            lambda tab, new: self.reread(tab, self.given.replace(**changes(new))),
        )

    def field(self, name: str) -> dict[str, Any]:
        given = self.given.replace(**{_REPLACES[name]: None}) if name in _REPLACES else self.given
        value = getattr(self.options, name)
        return self.bound(name, value, lambda new: dict(with_option(given, name, new)))

    def choice(self, label: str, name: str, choices: Iterable[Any], **extra: Any) -> None:
        offered = dict.fromkeys(filter(None, (*choices, getattr(self.options, name))))
        extra.setdefault("placeholder", "Guess")
        st.selectbox(label, offered, **self.field(name), **extra)

    def several(self, label: str, name: str, choices: Iterable[Any], **extra: Any) -> None:
        offered = dict.fromkeys((*choices, *(getattr(self.options, name) or ())))
        st.multiselect(label, offered, select_all=False, **self.field(name), **extra)


def source_controls(
    source: Source, table: pc.Table | None, study: Study | None = None, *, is_reread: bool = True
) -> None:
    """For the file that is analysed, or was rejected. With its `study`, it can be a matrix too."""

    def reread(tab: TabSession, options: pc.ReadOptions) -> None:
        tab.load_file(replace(source, options=options), is_reread=is_reread)

    reading_controls(Reading(source.data, source.options, table, reread), study)


def reading_controls(reading: Reading, study: Study | None = None) -> None:
    _layout_controls(reading)
    with st.container(horizontal=True):
        st.toggle("Samples are in columns (transpose)", **reading.field("transpose"))
        if reading.table:
            _pivot_toggle(reading, reading.table)
        if study:
            state = session.bound("matrix", study.recipe.matrix, _as_matrix)
            st.toggle("A correlation or covariance matrix", **state)
    if reading.table:
        _shape_controls(reading, reading.table)
        cell_controls(reading, reading.table)
    if reading.given != pc.ReadOptions():
        afresh = session.act(lambda tab: reading.reread(tab, pc.ReadOptions()))
        st.button("Reset to automatic", key=f"{reading.key}_afresh", on_click=afresh)


def _layout_controls(reading: Reading) -> None:
    table = reading.table
    kind = table.format if table else "text"
    with st.container(horizontal=True):
        if reading.options.several_files == "samples" or reading.given.several_files:
            reading.choice("Each file is", "several_files", _SEVERAL, format_func=_SEVERAL.get)
        if kind == "text":
            reading.choice("Separator", "separator", SEPARATORS, format_func=_separator_name)
        if kind == "text" or reading.options.encoding or is_labelled(reading.data):
            reading.choice("Encoding", "encoding", _ENCODINGS, accept_new_options=True)
        if table and table.sheets:
            reading.choice("Table" if kind == "web page" else "Sheet", "sheet", table.sheets)
        elif not table and reading.data.startswith((b"PK", b"\xd0\xcf")):
            reading.choice("Sheet", "sheet", (), accept_new_options=True, help="Type its name.")
        if kind == "workbook" and reading.options.hidden:
            reading.choice("Hidden rows and columns", "hidden", _HIDDEN, format_func=_HIDDEN.get)
        if kind != "typed":
            reading.choice("Decimal mark", "decimal", _DECIMALS, format_func=_DECIMALS.get)
    if table and (titles := table.signs.tables):
        names = {n: f"{n}: {title}" if title else str(n) for n, title in enumerate(titles, start=1)}
        optional = {"index": None, "placeholder": "All as one"}
        reading.choice("Which table", "table_number", names, format_func=names.get, **optional)
    if kind != "typed":
        with st.container(horizontal=True):
            for name, (label, meaning) in _LAYOUT.items():
                state = reading.field(name)
                st.number_input(label, 0, value=None, placeholder="Guess", help=meaning, **state)


def _separator_name(separator: str) -> str:
    return SEPARATORS.get(separator, separator)


def _pivot_toggle(reading: Reading, table: pc.Table) -> None:
    """While it is off, the pivot waits as a draft, and returns if the table has its columns."""
    key, pivot = f"{reading.key}_long", reading.options.pivot

    def switch(tab: TabSession, is_long: bool) -> None:
        if pivot:
            session.set_draft(tab, key, pivot.to_json())
        wanted = _last_pivot(session.read_draft(tab, key), table) if is_long else None
        reading.reread(tab, reading.given.replace(pivot=wanted))

    st.toggle("A long table (pivot)", **session.bound_to_action(key, bool(pivot), switch))


def _last_pivot(draft: str, table: pc.Table) -> Pivot:
    last = Pivot.from_json(draft) if draft else None
    if last and {*last.samples, last.variable, last.value} <= set(table.file_columns):
        return last
    return first_pivot(table.frame)


def _as_matrix(study: Study, is_matrix: bool) -> Study:
    return study.with_recipe(study.asked.replace(matrix=is_matrix))


def _shape_controls(reading: Reading, table: pc.Table) -> None:
    if reading.options.transpose:
        with st.container(horizontal=True):
            label = "Columns that are not samples"
            reading.several(label, "annotation_columns", table.file_columns[1:])
            st.text_input(
                "Or the samples, by pattern",
                placeholder="LFQ *, A1:C3",
                **reading.bound(
                    "sample_columns",
                    reading.options.sample_columns or "",
                    lambda text: {
                        "sample_columns": text.strip() or None,
                        "annotation_columns": None,
                    },
                ),
            )
    if (pivot := reading.options.pivot) is None:
        return

    def part(name: str) -> dict[str, Any]:
        return reading.bound(
            name, getattr(pivot, name), lambda new: {"pivot": _moved(pivot, name, new)}
        )

    columns = dict.fromkeys((*table.file_columns, *pivot.samples, pivot.variable, pivot.value))
    st.multiselect("Columns that name the sample", columns, select_all=False, **part("samples"))
    with st.container(horizontal=True):
        st.selectbox("Feature", columns, **part("variable"))
        st.selectbox("Value", columns, **part("value"))
        st.selectbox("Combine duplicates by", get_args(Repeats), **part("repeats"))
    with st.container(horizontal=True):
        reading.several(
            "Only the rows with",
            "pivot_rows",
            (),
            accept_new_options=True,
            placeholder="All rows",
            help="Type a column and a value, such as Sex=Total, to leave subgroups out.",
        )
        units = "Each feature is converted to its most common unit."
        reading.choice("Units", "unit_column", columns, index=None, placeholder="None", help=units)


def _moved(pivot: Pivot, part: str, new: Any) -> Pivot:
    """Choosing the column that another part has swaps the two."""
    if part not in ("variable", "value"):
        return pivot.replace(**{part: new})
    swap = {new: getattr(pivot, part), getattr(pivot, part): new}
    return pivot.replace(
        samples=[swap.get(name, name) for name in pivot.samples],
        variable=swap.get(pivot.variable, pivot.variable),
        value=swap.get(pivot.value, pivot.value),
    )

"""How the file was read. Every guess is a control."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

import pca_core as pc
from pca_core.reading.options import SEPARATORS
from pca_ui.panels import session, text, widgets
from pca_ui.state.dataset import SampleSheet, Source
from pca_ui.state.study import Study
from pca_ui.state.workspace import Workspace

_ENCODINGS = (
    *("utf-8", "utf-16", "windows-1252", "windows-1250", "windows-1251", "mac-roman"),
    *("shift_jis", "gb18030", "euc-kr"),
)
_DECIMALS = {".": "point: 1,234.5", ",": "comma: 1.234,5"}
_LAYOUT = {
    "skip_lines": ("Lines to skip", "Titles and comments above the table."),
    "header_rows": ("Header rows", "0 if there is none. 2 with a row of units."),
    "footer_rows": ("Footer rows", "Totals and footnotes below the data."),
}
# Guesses that no longer hold once the option on the left changes.
_DEPENDENTS = {
    "sheet": (*_LAYOUT, "annotation_columns"),
    "separator": ("annotation_columns",),
    "skip_lines": ("annotation_columns",),
    "header_rows": ("annotation_columns",),
}


def reading_controls(source: Source, table: pc.Table | None) -> None:
    """`table` is None where reading failed, and then only the user's own choices are known."""
    options = table.options if table else source.options
    kind = table.format if table else "text"

    def field(name: str) -> dict[str, Any]:
        def reread(work: Workspace, value: object) -> None:
            changes = dict.fromkeys(_DEPENDENTS.get(name, ())) | {name: value}
            work.load_file(replace(source, options=source.options.replace(**changes)))

        return session.bound_to_action(f"read_{name}", getattr(options, name), reread)

    def choice(label: str, name: str, choices: Sequence[str], **extra: Any) -> None:
        offered = dict.fromkeys(filter(None, (*choices, getattr(options, name))))
        st.selectbox(label, offered, placeholder="Guess", **field(name), **extra)

    with st.container(horizontal=True):
        if kind == "text":
            choice("Separator", "separator", list(SEPARATORS), format_func=_separator_name)
            choice("Encoding", "encoding", _ENCODINGS, accept_new_options=True)
        if table and table.sheets:
            choice("Sheet", "sheet", table.sheets)
        elif not table and source.data.startswith((b"PK", b"\xd0\xcf")):
            choice("Sheet", "sheet", (), accept_new_options=True, help="Type the sheet's name.")
        if kind != "typed":
            choice("Decimal mark", "decimal", list(_DECIMALS), format_func=_DECIMALS.get)
    if kind != "typed":
        with st.container(horizontal=True):
            for name, (label, meaning) in _LAYOUT.items():
                st.number_input(
                    label, 0, value=None, placeholder="Guess", help=meaning, **field(name)
                )
    st.toggle("Samples are in columns (transpose)", **field("transpose"))
    if table is not None:
        _cell_controls(table, field)
    if source.options != pc.ReadOptions():
        fresh = replace(source, options=pc.ReadOptions())
        st.button("Guess everything again", on_click=session.act(lambda w: w.load_file(fresh)))


def _separator_name(separator: str) -> str:
    return SEPARATORS.get(separator, separator)


def _cell_controls(table: pc.Table, field: Any) -> None:
    options = table.options

    def several(label: str, name: str, choices: Sequence[str], **extra: Any) -> None:
        offered = dict.fromkeys((*choices, *(getattr(options, name) or ())))
        st.multiselect(label, offered, select_all=False, **field(name), **extra)

    columns = list(table.frame.columns)
    if options.transpose:
        several(
            "Columns of the file that are not samples", "annotation_columns", table.file_columns[1:]
        )
    with st.container(horizontal=True):
        several(
            "Missing-value codes",
            "missing_codes",
            ("-200", "-999", "-99", "-9", "-1", "0", "99", "999"),
            accept_new_options=True,
            placeholder="Choose or type",
            help="Empty cells, NA, n/a, NaN and ? are missing already.",
        )
        several("Codes apply in", "missing_code_columns", columns, placeholder="All columns")
    with st.container(horizontal=True):
        several("Read as text", "text_columns", columns, placeholder="Guess")
        several("Read as numbers", "number_columns", columns, placeholder="Guess")
        several(
            "Labels, not missing",
            "literal_cells",
            ("NA", "N/A", "null", "?"),
            accept_new_options=True,
            placeholder="Guess",
            help="For text columns in which, say, NA means North America.",
        )


def _joined(study: Study, sheet: SampleSheet | None) -> Study:
    return study.with_dataset(study.dataset.joined(sheet))


def sample_information(study: Study) -> None:
    if (sheet := study.dataset.sheet) is None:
        widgets.uploader(
            "A second table with one row for each sample: its id, group, batch…",
            "samples",
            lambda work, name, data: work.apply(
                partial(_joined, sheet=SampleSheet(name, pc.read_table(data)))
            ),
        )
        return
    st.markdown(f"Joined with {text.name(sheet.name)}.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Id in the data",
            study.dataset.unjoined.frame.columns,
            **session.bound(
                "on", sheet.on, lambda s, on: _joined(s, replace(sheet, on=on, samples_on=None))
            ),
        )
        st.selectbox(
            "Id in the sample information",
            sheet.table.frame.columns,
            **session.bound(
                "samples_on",
                sheet.samples_on,
                lambda s, on: _joined(s, replace(sheet, on=None, samples_on=on)),
            ),
        )
        st.button("Remove", on_click=session.change(lambda study: _joined(study, None)))
    widgets.table(sheet.table.frame, "The sample information", hide_index=True)

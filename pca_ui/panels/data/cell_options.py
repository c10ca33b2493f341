"""The controls for what a file's cells mean."""

from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

import pca_core as pc
from pca_core.base.notes import joined
from pca_core.reading.cell_options import MissingCodes, StandIn
from pca_core.reading.known_exports import EXPORTS

if TYPE_CHECKING:
    from pca_ui.panels.data.reading_options import Reading

_BELOW = {"half": "half the limit", "missing": "missing"}
_ABOVE = {"limit": "the limit", "missing": "missing"}


def cell_controls(reading: "Reading", table: pc.Table) -> None:
    columns = list(table.file_columns if reading.options.pivot else table.frame.columns)
    with st.container(horizontal=True):
        reading.several(
            "Missing-value codes",
            "missing_codes",
            ("-200", "-999", "-99", "-9", "-1", "0", "99", "999"),
            accept_new_options=True,
            placeholder="Choose or type",
            help="Empty cells, NA, n/a, NaN and ? are missing already.",
        )
        reading.several(
            "Codes apply in", "missing_code_columns", columns, placeholder="All columns"
        )
    if reading.options.column_codes:
        reading.several("Codes that you accepted", "column_codes", (), format_func=_codes_name)
    with st.container(horizontal=True):
        reading.several("Read as text", "text_columns", columns, placeholder="Guess")
        reading.several("Read as numbers", "number_columns", columns, placeholder="Guess")
        reading.several(
            "Labels, not missing",
            "literal_cells",
            ("NA", "N/A", "null", "?"),
            accept_new_options=True,
            placeholder="Guess",
            help="For text columns in which, say, NA means North America.",
        )
    with st.container(horizontal=True):
        merged = "For merged cells: an empty cell repeats the one above."
        reading.several("Fill down", "fill_down", columns, placeholder="None", help=merged)
        st.selectbox(
            "A known export",
            EXPORTS,
            index=None,
            placeholder="None",
            format_func=lambda name: EXPORTS[name].title,
            **reading.bound("export", reading.options.export, _as_export),
        )
    _special_cells(reading, table, columns)


def _special_cells(reading: "Reading", table: pc.Table, columns: list[str]) -> None:
    """Offer each only for a file that has such cells, or where it is in force."""
    options, signs = reading.options, table.signs.cells
    with st.container(horizontal=True):
        if options.has_halved_cells or options.below_limit == "missing":
            reading.choice("A cell such as <0.8 is", "below_limit", _BELOW, format_func=_BELOW.get)
        if signs.censored or options.above_limit == "limit":
            reading.choice("A cell such as >2400 is", "above_limit", _ABOVE, format_func=_ABOVE.get)
        if signs.answers or options.scored_columns:
            label = "Use the number in each answer of"
            reading.several(label, "scored_columns", columns, placeholder="No column")
    if options.stand_ins:
        reading.several("Stand-ins", "stand_ins", (), format_func=_stand_in_name)
    with st.container(horizontal=True):
        for place, stand_in in enumerate(options.stand_ins):
            st.number_input(
                f"Value of stand-in {place + 1}",
                value=None,
                placeholder="Half the lowest value",
                **reading.bound(
                    f"stand_in_{place}", stand_in.value, partial(_revalued, options, place)
                ),
            )


def _revalued(options: pc.ReadOptions, place: int, value: float | None) -> dict[str, Any]:
    stand_ins = list(options.stand_ins)
    stand_ins[place] = stand_ins[place].replace(value=value)
    return {"stand_ins": stand_ins}


def _stand_in_name(stand_in: StandIn) -> str:
    value = "too low" if stand_in.value is None else f"{stand_in.value:g}"
    where = f" in {joined(stand_in.columns, 3)}" if stand_in.columns else ""
    return f"{stand_in.cell or 'Empty'} is {value}{where}"


def _codes_name(codes: MissingCodes) -> str:
    return f"{joined(codes.codes)} in {joined(codes.columns, 3)}"


def _as_export(name: str | None) -> dict[str, Any]:
    turned = name is not None and EXPORTS[name].samples_in_columns
    return {"export": name, "transpose": turned, "annotation_columns": None}

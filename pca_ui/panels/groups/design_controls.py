"""Which groups are tested, and which rows are one subject."""

import streamlit as st

from pca_core.results.groups.compared_rows import ComparedRows
from pca_core.results.groups.dependence import AUTO, possible_units, recognised
from pca_core.results.groups.group_columns import column_in_force, grouping_columns, why_not
from pca_core.results.groups.permanova_request import Groups
from pca_ui.panels import findings, session
from pca_ui.state import further
from pca_ui.state.study import Study

# Columns are prefixed, so that none can be taken for these.
_AUTOMATIC, _INDEPENDENT, _COLUMN = "Automatic", "None: rows are independent", "Same "


def offered(study: Study, *, to_test: bool) -> list[str]:
    """The columns to choose from, the default first."""
    return study.remember(
        ("grouping columns", to_test),
        lambda: list(grouping_columns(study.analysis, to_test=to_test)),
    )


def column_control(study: Study, name: str, *, to_test: bool) -> bool:
    """Draw it if there is a column, and tell whether there is."""
    columns, chosen = offered(study, to_test=to_test), findings.request(study, name).column
    if chosen is not None and chosen not in columns:
        columns = [*columns, chosen]
    if columns:
        state = findings.option(study, name, "column", chosen or columns[0])
        st.selectbox("Groups", columns, width=280, **state)
    return bool(columns)


def group_test_controls(study: Study, *, spreads: bool = True) -> None:
    column_control(study, "groups", to_test=True)
    analysis, request = study.analysis, findings.request(study, "groups")
    column = column_in_force(analysis, request.column, to_test=True)
    if why_not(analysis, column, to_test=True):
        return
    rows = study.remember(("compared rows", request), lambda: request.compared(analysis))
    subject_control(study, request.unit, beside=column)
    with st.popover("What is tested", type="tertiary"):
        _ticks(rows)
        if spreads:
            meaning = "The classical F, as in vegan. It misleads if spreads and sizes differ."
            state = findings.option(study, "groups", "equal_spreads")
            st.checkbox("Assume equal spreads", help=meaning, **state)
        if analysis.is_weighted:
            st.checkbox("Use the weights", **findings.option(study, "groups", "use_weights"))


def _ticks(rows: ComparedRows) -> None:
    def ticked(study: Study, names: list[str]) -> Study:
        request: Groups = study.view.further.groups
        keeps = bool(set(rows.control_groups) & set(names))
        dormant = [name for name in request.leave_out if name not in rows.offered]
        out = [
            x for x in rows.offered if x not in names and (keeps or x not in rows.control_groups)
        ]
        keeps = keeps if rows.control_groups else request.keep_controls
        return further.asking(study, "groups", leave_out=[*dormant, *out], keep_controls=keeps)

    state = session.bound("groups_compared", rows.levels, ticked)
    st.multiselect("Groups to compare", rows.offered, wrap=True, **state)


def subject_control(study: Study, own: str | None = AUTO, beside: str | None = None) -> None:
    """Draw it where the rows may not be independent.

    Args:
        study: Its Recipe holds the choice, so that every p-value follows it.
        own: The `unit` of the test of groups, where that is on show.
        beside: The column that is tested, which is no reason to draw it.
    """
    analysis, recipe = study.analysis, study.recipe
    found, columns = study.remember(
        ("subjects",), lambda: (recognised(analysis.typical), possible_units(analysis))
    )
    if own == AUTO:
        own = recipe.subject_column or (None if recipe.independent_rows else AUTO)
    named = [] if own is None or own == AUTO else [own]
    if not (found.column or named or set(columns) - {beside, recipe.label}):
        return
    automatic = "in time order" if found.in_time else found.column or "none found"
    subject_choice("subjects", own, [*columns, *named], f"{_AUTOMATIC}: {automatic}")


def subject_choice(
    key: str, now: str | None, columns: list[str], automatic: str = _AUTOMATIC
) -> None:
    def chosen(study: Study, new: str) -> Study:
        column = new.removeprefix(_COLUMN) if new.startswith(_COLUMN) else None
        study = study.with_roles(subject_column=column, independent_rows=new == _INDEPENDENT)
        return further.asking(study, "groups", unit=AUTO)

    shown = automatic if now == AUTO else _INDEPENDENT if now is None else _COLUMN + now
    st.selectbox(
        "Subjects",
        [automatic, _INDEPENDENT, *(_COLUMN + name for name in dict.fromkeys(columns))],
        width=280,
        help="Rows of one subject are not independent. Every test of a column accounts for that.",
        **session.bound(key, shown, chosen),
    )

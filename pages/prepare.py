"""What goes in, and how?"""

from functools import partial

import streamlit as st

from pca_core.notes import counted
from pca_core.preparing.scaling import SCALINGS
from pca_ui import session, text, widgets
from pca_ui.panels import columns, exclusions, loading, preparing

work = session.workspace()
with st.container():
    if analysis := work.analysis:
        widgets.lead(
            f"{counted(analysis.n_rows, 'row')} and {counted(len(analysis.scale), 'feature')} go "
            f"in, {SCALINGS[work.recipe.scaling].meaning}. PC1 then holds "
            f"{analysis.explained_ratio.iloc[0]:.1%} of the variance."
        )
    else:
        st.warning(text.markdown(work.problem), title="There is no result yet")
    loading.bank_offer(work)


def columns_and_scaling() -> None:
    columns.role_controls(work)
    preparing.method_controls(work)


def rows() -> None:
    preparing.row_filter_controls(work)
    exclusions.exclusion_controls(work, always=True)


controls, outcome = st.columns(2, gap="large")
with controls:
    widgets.tabs(
        "controls",
        {
            "Columns and scaling": columns_and_scaling,
            "Clean up": lambda: columns.cleaning_controls(work),
            "Rows": rows,
            "Transform": lambda: preparing.transform_controls(work),
            "Convention": lambda: preparing.convention_control(work),
        },
    )
with outcome:
    if analysis is None:
        columns.column_table(work)
        st.stop()
    with st.container():
        widgets.cautions(analysis.notes)
    widgets.tabs(
        "prepared",
        {
            "Spread": partial(preparing.spread_chart, analysis),
            "Prepared table": partial(preparing.prepared_table, analysis),
            "Column roles": lambda: columns.column_table(work),
        },
    )
with controls:
    st.subheader("What was done", anchor=False)
    widgets.plain_notes(analysis.notes, "Nothing was left out, filled or renamed.")

"""What goes in, and how?"""

from functools import partial

import streamlit as st

from pca_core.base.notes import counted
from pca_ui.panels import (
    columns,
    exclusions,
    gaps,
    loading,
    ordering,
    preparing,
    session,
    text,
    widgets,
)

study = session.study()
with st.container():
    if analysis := study.results.analysis:
        rows_in = "" if study.recipe.matrix else f"{counted(analysis.n_rows, 'row')} and "
        widgets.lead(
            f"{rows_in}{counted(analysis.n_features, 'feature')} go in, "
            f"{analysis.pipeline.scaling.meaning}. PC1 then holds "
            f"{analysis.explained_ratio.iloc[0]:.1%} of the variance."
        )
    else:
        st.warning(text.markdown(study.results.problem), title="There is no result yet")
    loading.bank_offer(study)


def columns_and_scaling() -> None:
    columns.role_controls(study)
    preparing.method_controls(study)


def clean_up() -> None:
    ordering.order_controls(study)
    columns.cleaning_controls(study)


def rows() -> None:
    preparing.row_filter_controls(study)
    exclusions.exclusion_controls(study, always=True)


controls, outcome = st.columns(2, gap="large")
with controls:
    widgets.tabs(
        "controls",
        {
            "Columns and scaling": columns_and_scaling,
            "Clean up": clean_up,
            "Rows": rows,
            "Transform": lambda: preparing.transform_controls(study),
            "Convention": lambda: preparing.convention_control(study),
        },
    )
with outcome:
    if analysis is None:
        columns.column_table(study)
        st.stop()
    with st.container():
        widgets.cautions(analysis.notes)
    widgets.tabs(
        "prepared",
        {
            "Spread": partial(preparing.spread_chart, analysis),
            **({"Gaps": partial(gaps.picture, found)} if (found := gaps.found(study)) else {}),
            "Prepared table": partial(preparing.prepared_table, analysis),
            "Column roles": lambda: columns.column_table(study),
        },
    )
with controls:
    st.subheader("What was done", anchor=False)
    nothing = "Nothing was left out, filled or renamed."
    widgets.plain_notes(analysis.notes, "See the warning." if analysis.notes else nothing)

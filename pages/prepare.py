"""What goes in, and how?"""

import streamlit as st

from pca_core.base.notes import counted
from pca_core.results import phrases
from pca_ui.panels import session, widgets
from pca_ui.panels.data import columns, sources
from pca_ui.panels.preparation import outcome as preparing
from pca_ui.panels.steps import step_list
from pca_ui.state.row_noun import row_noun

study = session.study()
with st.container():
    if analysis := study.results.analysis:
        rows = phrases.ROWS_AND(analysis).format(row_noun(study).counted(analysis.n_rows))
        verb = "go" if rows or analysis.n_features > 1 else "goes"
        widgets.lead(
            f"{rows}{counted(analysis.n_features, 'feature')} {verb} in, "
            f"{analysis.pipeline.scaling.meaning}. PC1 then explains "
            f"{analysis.explained_ratio.iloc[0]:.1%} of the variance."
        )
    else:
        session.no_result(study)
    sources.bank_offer(study)

controls, outcome = st.columns(2, gap="large")
with controls:
    with st.container():
        columns.role_controls(study)
    st.subheader("Steps", anchor=False)
    step_list.step_list(study)

# static/app.html keeps this column in view.
with outcome, st.container(key="outcome", gap="xsmall"):
    if analysis is None:
        columns.column_table(study)
        st.stop()
    preparing.outcome(study)

with controls:
    with st.container():
        step_list.recognised_practice(study)
    st.subheader("What was done", anchor=False)
    nothing = "Nothing was left out, imputed or renamed."
    widgets.plain_notes(analysis.notes, "See the warning." if analysis.notes else nothing)

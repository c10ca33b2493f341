"""Sample information, joined from a second table."""

from dataclasses import replace

import streamlit as st

from pca_ui.panels import session, text, widgets
from pca_ui.state.sources import SampleSheet, Source
from pca_ui.state.study import Study


def sample_information(study: Study) -> None:
    if (sheet := study.dataset.sheet) is None:
        widgets.uploader(
            "A second table with one row for each sample: its id, group, batch…",
            "samples",
            lambda tab, name, data: tab.join(SampleSheet.of(Source(name, data))),
        )
        return
    st.markdown(f"Joined with {text.name(sheet.source.name)}.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Id in the data",
            study.dataset.unjoined.frame.columns,
            **session.bound_to_action(
                "on", sheet.on, lambda tab, on: tab.join(replace(sheet, on=on, samples_on=None))
            ),
        )
        st.selectbox(
            "Id in the sample information",
            sheet.table.frame.columns,
            **session.bound_to_action(
                "samples_on",
                sheet.samples_on,
                lambda tab, on: tab.join(replace(sheet, on=None, samples_on=on)),
            ),
        )
        st.button("Remove", on_click=session.act(lambda tab: tab.join(None)))
    widgets.table(sheet.table.frame, "The sample information", height=220, hide_index=True)

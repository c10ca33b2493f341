"""Sample information, joined from a second table."""

from dataclasses import replace

import streamlit as st

from pca_core.base.notes import counted
from pca_ui.panels import session, text, widgets
from pca_ui.state.pending import Matching
from pca_ui.state.sources import SampleSheet, Source
from pca_ui.state.study import Study
from pca_ui.state.tab_session import TabSession


def matching_file(study: Study, waiting: Matching) -> None:
    """Ask whether an upload with the study's ids is information on it, or a study of its own."""
    sheet, dataset = waiting.sheet, study.dataset
    is_samples = isinstance(sheet, SampleSheet)
    kind, joined = ("sample", dataset.sheet) if is_samples else ("feature", dataset.feature_sheet)
    with st.container(border=True):
        st.markdown(
            f"{text.name(sheet.source.name)} names {counted(waiting.count, kind)} of "
            f"{text.name(dataset.name)}. Is it information about them?"
        )
        if joined:
            st.caption(f"Joining it replaces {text.name(joined.source.name)}.")
        with st.container(horizontal=True):
            join = session.act(TabSession.join_matching)
            st.button(f"Join it as {kind} information", type="primary", on_click=join)
            st.button("Open it as its own study", on_click=session.act(TabSession.open_matching))
            st.button("Discard this file", on_click=session.act(TabSession.discard_pending))
        widgets.table(sheet.table.frame.head(20), "Its first rows", height=180, hide_index=True)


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

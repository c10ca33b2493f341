"""Sample information, joined from a second table."""

from dataclasses import replace
from functools import partial

import streamlit as st

import pca_core as pc
from pca_ui.panels import session, text, widgets
from pca_ui.state.dataset import SampleSheet
from pca_ui.state.study import Study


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

"""Feature information, joined from a second file or from another sheet of the workbook."""

from dataclasses import replace

import streamlit as st

from pca_core.reading.feature_information import information_of
from pca_ui.panels import session, text, widgets
from pca_ui.state import feature_information as describing
from pca_ui.state.sources import FeatureSheet, Source
from pca_ui.state.study import Study
from pca_ui.state.tab_session import TabSession
from pca_ui.state.view import NO_COLUMN


def offer(study: Study) -> None:
    """One click, where another sheet of the workbook names the columns."""
    dataset = study.dataset
    if dataset.feature_sheet or not (sheet := describing.likely_sheet(dataset)):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Join the feature information",
            icon=":material/join_left:",
            on_click=session.act(lambda tab: tab.join_features(sheet)),
        )
        st.caption(f"The sheet {text.name(sheet.sheet)} has a row for most of these columns.")


def feature_information(study: Study) -> None:
    if (sheet := study.dataset.feature_sheet) is None:
        _sources(study)
        return
    part = f"the sheet {text.name(sheet.sheet)} of " if len(sheet.table.sheets) > 1 else ""
    st.markdown(f"Joined with {part}{text.name(sheet.source.name)}.")
    information = information_of(study.dataset.frame)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(sheet.table.sheets) > 1:
            state = session.bound_to_action(
                "features_sheet",
                sheet.sheet,
                lambda tab, name: tab.join_features(FeatureSheet.in_sheet(sheet.source, name)),
            )
            st.selectbox("Sheet", sheet.table.sheets, **state)
        st.selectbox(
            "Matched by",
            sheet.table.frame.columns,
            help="The column that holds the names of the data's columns.",
            **session.bound_to_action(
                "features_on", sheet.on, lambda tab, on: tab.join_features(replace(sheet, on=on))
            ),
        )
        st.selectbox(
            "Display names",
            [NO_COLUMN, *(() if information is None else information.columns)],
            format_func=lambda name: name or "The column names",
            **session.bound(
                "feature_names",
                study.recipe.feature_names or NO_COLUMN,
                lambda study, name: study.with_choices(feature_names=name or None),
            ),
        )
        remove = session.act(lambda tab: tab.join_features(None))
        st.button("Remove", key="remove_features", on_click=remove)
    widgets.table(sheet.table.frame, "The feature information", height=220, hide_index=True)


def _sources(study: Study) -> None:
    dataset = study.dataset

    def from_file(tab: TabSession, name: str, data: bytes) -> None:
        tab.join_features(describing.sheet_in(Source(name, data), dataset.unjoined))

    def from_sheet(tab: TabSession, name: str | None) -> None:
        if name is not None and dataset.source:
            tab.join_features(FeatureSheet.in_sheet(dataset.source, name))

    label = "A second table with one row for each feature: its name, class, quality…"
    widgets.uploader(label, "feature_file", from_file)
    if others := describing.other_sheets(dataset):
        state = session.bound_to_action("own_sheet", None, from_sheet)
        st.pills("Or another sheet of this file", others, format_func=text.code, **state)

"""What does my table look like, and was it read correctly?"""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pca_ui.panels import navigation, session, studies, suggestions, widgets
from pca_ui.panels.data import columns, feature_sheet, reading_options, sample_sheet, sources
from pca_ui.panels.data.sample_sheet import matching_file
from pca_ui.panels.data.what_went_in import row_noun_control, what_went_in
from pca_ui.panels.rows import picture_reading
from pca_ui.panels.steps.repairs import cell_popover
from pca_ui.state.pending import Matching, Rejected
from pca_ui.state.repairs import repaired

study = session.study()
dataset, frame = study.dataset, study.dataset.frame
sources.sources(study)
if isinstance(pending := session.pending(), Rejected):
    sources.rejected_file(study, pending)
    st.stop()
if isinstance(pending, Matching):
    matching_file(study, pending)
    st.stop()
if dataset.without_data:
    sources.model_without_data(study, dataset.without_data)
    st.stop()
what_went_in(study)
with st.container():
    studies.earlier_choices_offer()
    suggestions.applied(study)
    suggestions.corrections(study)
    widgets.cautions(dataset.table.notes)
    suggestions.advice(study)
    sources.bank_offer(study)
    feature_sheet.offer(study)


def preview() -> None:
    shown = repaired(study).head(widgets.PREVIEW_ROWS)
    shown = shown.set_axis(range(1, len(shown) + 1))
    widgets.table(shown, "The first rows of the table", len(frame))
    if study.recipe.cell_edits or study.recipe.recodes:
        st.caption("Shown with the corrections and recodes on Prepare. Your file is unchanged.")
    cell_popover(study, "preview_cell")
    row_noun_control(study)
    widgets.plain_notes(dataset.table.notes, "")


def information() -> None:
    st.markdown("**Sample information**")
    sample_sheet.sample_information(study)
    st.markdown("**Feature information**")
    feature_sheet.feature_information(study)


panels: dict[str, Callable[[], object]] = {
    "Preview": preview,
    "Columns": lambda: columns.column_table(study),
}
if source := dataset.source:
    panels["Reading options"] = partial(
        reading_options.source_controls, source, dataset.unjoined, study
    )
panels["More information"] = information

with st.container():
    suggestions.warnings(study)
    if study.has_result:
        picture, words = st.columns([3, 2], gap="medium")
        with picture:
            picture_reading.first_picture(study, "first_look", 470, with_ends=True)
        with words, st.container(key="reading"):
            picture_reading.first_reading(study)
            navigation.offer("projection", "Explore this picture", study)
    else:
        session.no_result(study)
        navigation.link("prepare", "Go to Prepare")
widgets.tabs("data", panels)

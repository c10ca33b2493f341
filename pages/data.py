"""Was my file read correctly?"""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pca_core.columns import numeric_names
from pca_core.demos import DEMOS
from pca_core.notes import counted, quoted
from pca_ui import session, widgets
from pca_ui.locations import page_script
from pca_ui.panels import columns, loading, reading, scores

work = session.workspace()
dataset, frame = work.dataset, work.dataset.frame
numeric = len(numeric_names(frame))
missing = work.table_memo.get("missing", lambda: int(frame.isna().to_numpy().sum()))
widgets.lead(
    f"{quoted(dataset.name)} has {counted(len(frame), 'row')} and "
    f"{counted(frame.shape[1], 'column')} ({numeric:,} numeric, {frame.shape[1] - numeric:,} "
    f"text), with {counted(missing, 'missing cell') if missing else 'no missing cell'}. "
    + (DEMOS[dataset.demo][1] if dataset.demo else "")
)
loading.sources(work)
if work.rejected:
    loading.rejected_file(work, work.rejected)
    st.stop()
if work.opened:
    loading.opened_model(work, work.opened)
    st.stop()
with st.container():
    widgets.cautions(dataset.table.notes)
    loading.offers(work)


def preview() -> None:
    shown = frame.head(widgets.PREVIEW_ROWS)
    shown = shown.set_axis(range(1, len(shown) + 1))
    widgets.table(shown, "The first rows of the table", len(frame))
    widgets.plain_notes(dataset.table.notes, "")


panels: dict[str, Callable[[], object]] = {
    "Preview": preview,
    "Columns": lambda: columns.column_table(work),
}
if source := dataset.source:
    panels["Reading options"] = partial(reading.reading_controls, source, dataset.unjoined)
panels["Sample information"] = lambda: reading.sample_information(work)

details, picture = st.columns([3, 2], gap="medium")
with details:
    widgets.tabs("data", panels)
with picture:
    scores.first_look(*session.result())
    st.page_link(
        page_script("prepare"), label="Next: check what goes in", icon=":material/arrow_forward:"
    )

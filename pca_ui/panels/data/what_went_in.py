"""The line above the first picture, and the list in which a column is moved."""

from functools import partial

import streamlit as st

from pca_core.fitting.needs import Need
from pca_core.results.optional import only_with
from pca_ui.panels import session, text
from pca_ui.state.column_places import Place, moved, on_offer, places, set_aside, summary
from pca_ui.state.row_noun import row_noun
from pca_ui.state.study import Study
from pca_ui.state.view import LONGEST_ROW_NOUN

_MOST_LISTED = 30


def what_went_in(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="went_in"):
        st.markdown(text.markdown(summary(study)), width="stretch")
        menu = st.popover("Move columns", type="tertiary", key="move_columns", on_change="rerun")
    if menu.open:
        with menu, st.container(gap="xsmall", width=560, key="column_places"):
            _column_list(study)


@only_with(Need.ROWS)
def row_noun_control(study: Study) -> None:
    st.text_input(
        "Each row is one",
        placeholder="such as patient" if (noun := row_noun(study).one) == "row" else noun,
        max_chars=LONGEST_ROW_NOUN,
        width=220,
        help="It changes only the wording. For an irregular plural, type both: larva/larvae.",
        **session.view_field(study, "row_noun"),
    )


def _column_list(study: Study) -> None:
    now, reasons = places(study), set_aside(study)
    # The order is that of the first look, so that a row never moves from under the pointer.
    first = study.dataset.memo.get("listed columns", lambda: list(now))
    names = [name for name in dict.fromkeys((*first, *now)) if name in now]
    numbers = {name: number for number, name in enumerate(names)}
    if len(names) > _MOST_LISTED:
        sought = st.text_input("Find a column", key=f"find_column_{study.dataset.serial}")
        wanted = sought.strip().casefold()
        names = [name for name in names if wanted in name.casefold()]
        names.sort(key=lambda name: name.casefold() != wanted)
    options = on_offer(study)
    for name in names[:_MOST_LISTED]:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            reason = f" :gray[{text.markdown(reasons[name])}]" if name in reasons else ""
            st.markdown(text.name(name) + reason, width="stretch")
            key = f"place_{study.dataset.serial}_{numbers[name]}"
            st.segmented_control(
                text.name(name),
                options if now[name] in options else list(Place),
                required=True,
                label_visibility="collapsed",
                **session.bound(key, now[name], partial(_moved, name)),
            )
    if (more := len(names) - _MOST_LISTED) > 0:
        st.caption(f"And {more:,} more. To move many at once, use a range or pattern on Prepare.")
    elif not names:
        st.caption("No column has that in its name.")


def _moved(name: str, study: Study, place: str) -> Study:
    return moved(study, name, Place(place))

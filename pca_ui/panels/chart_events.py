"""What the browser knows of a chart and Streamlit does not pass on, such as a legend's clicks."""

import streamlit as st

from pca_ui.charts.visibility import LEGENDS, Showing
from pca_ui.panels import session
from pca_ui.server.locations import STATIC
from pca_ui.state.study import Study

_SCRIPT = (STATIC / "watching.js").read_text(encoding="utf-8")


def is_adding(chart: str) -> bool:
    """Whether Shift was held when the last drag on the `chart` began."""
    return bool(st.session_state.get(_key(chart), {}).get("adding"))


def watch(chart: str, showing: Showing) -> None:
    """Let the legend of the chart with this key change the View. `showing` is what it draws."""

    def clicked() -> None:
        click = st.session_state[_key(chart)]["legend"]
        if not click or (legend := click["legend"]) not in LEGENDS:
            return

        def hide(study: Study) -> Study:
            now = Showing(showing.cloud, study.view)
            view = now.after_click(legend, click["code"], alone=click["alone"])
            return study.with_view(hidden=view.hidden)

        session.change(hide)()

    st.components.v2.component("watching", js=_SCRIPT)(
        key=_key(chart),
        data={"chart": chart, "adding": is_adding(chart)},
        on_legend_change=clicked,
        on_clear_change=session.change(Study.without_selection),
        on_adding_change=lambda: None,
    )


def show_all_button(showing: Showing) -> None:
    """Only while something is hidden."""

    def show(study: Study) -> Study:
        return study.with_view(hidden=Showing(showing.cloud, study.view).showing_all().hidden)

    if showing.hides_any:
        label, icon = "Show the hidden groups", ":material/visibility:"
        st.button(label, icon=icon, on_click=session.change(show))


def _key(chart: str) -> str:
    return f"watching_{chart}"

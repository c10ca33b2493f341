"""Each feature's part in the components."""

import numpy as np
import pandas as pd
import streamlit as st

import pca_core as pc
from pca_core.exporting.spreadsheets import to_csv
from pca_core.exporting.tables import variables_table
from pca_core.interpreting.variables import feature_positions, leading
from pca_ui import session, widgets
from pca_ui.charts.arrows import circle_figure
from pca_ui.charts.features import curves_figure, heat_map, ranked_figure
from pca_ui.panels import scores
from pca_ui.workspace import Workspace

STATISTICS = {
    "correlations": ("Correlation", "The feature's correlation with the component, −1 to 1."),
    "eigenvectors": ("Eigenvector", "The feature's weight in the component. Squares sum to 1."),
    "cos2": ("cos²", "The share of the feature's variance that the component carries."),
    "contributions": ("Contribution (%)", "The feature's share of the component. They sum to 100."),
}
MOST_FEATURES = 30
_MOST_COMPONENTS = 15
_MOST_CURVES = 6


def heat(work: Workspace, analysis: pc.Analysis) -> None:
    picture, controls = st.columns([3, 1], gap="medium")
    with controls:
        title = _statistic_control(work)
        _search_control(work, analysis)
    count = min(work.view.kept(analysis), _MOST_COMPONENTS)
    table = _statistic(work, analysis, count)
    weights = pc.describe_variables(analysis, count).eigenvectors
    found = _matching(work, analysis)
    shown = table[found].iloc[np.sort(leading(weights[found].to_numpy(), MOST_FEATURES))]
    with picture:
        if _any(shown):
            signed = work.view.statistic in ("correlations", "eigenvectors")
            limit = 1 if work.view.statistic in ("correlations", "cos2") else None
            figure = heat_map(shown, title, signed=signed, limit=limit, ink=widgets.ink())
            widgets.chart(figure, "variables", f"{title} of each feature with each component")
            _say_if_cut(len(shown), analysis, f"the first {count} components")


def ranked(work: Workspace, analysis: pc.Analysis) -> None:
    picture, controls = st.columns([3, 1], gap="medium")
    with controls:
        component = component_control(work, analysis.rank)
        title = _statistic_control(work)
        _search_control(work, analysis)
    values = _statistic(work, analysis, component + 1).iloc[:, component][_matching(work, analysis)]
    shown = values.sort_values(key=np.abs, ascending=False, kind="stable").head(MOST_FEATURES)
    even = 100 / len(analysis.scale) if work.view.statistic == "contributions" else None
    with picture:
        if _any(shown):
            figure = ranked_figure(shown, f"{title}, PC{component + 1}", even)
            widgets.chart(figure, "ranked", "The features, largest first")
            _say_if_cut(len(shown), analysis, f"PC{component + 1}")
            if even:
                st.caption("The dashed line is an equal share.")


def circle(work: Workspace, analysis: pc.Analysis) -> None:
    picture, controls = st.columns([3, 1], gap="medium")
    axes = work.view.axes(analysis)
    with controls:
        scores.axis_controls(work, analysis)
        scores.flip_controls()
        st.caption(
            "Each arrow is a feature's correlation with the two components. One that reaches the "
            "circle lies wholly in this plane. With many features, only the longest are arrows."
        )
    correlations = pc.describe_variables(analysis, max(axes) + 1).correlations.iloc[:, list(axes)]
    with picture:
        figure = circle_figure(analysis, correlations, axes, work.view)
        widgets.chart(figure, "circle", "The correlation circle")


def curves(work: Workspace, analysis: pc.Analysis) -> None:
    picture, controls = st.columns([3, 1], gap="medium")
    with controls:
        title = _statistic_control(work)
    table = _statistic(work, analysis, min(work.view.kept(analysis), _MOST_CURVES))
    if (positions := feature_positions(analysis)) is not None:
        with picture:
            figure = curves_figure(positions, table, title)
            widgets.chart(figure, "curves", "Each component along the features' axis")


def table(work: Workspace, analysis: pc.Analysis) -> None:
    listing, controls = st.columns([3, 1], gap="medium")
    with controls:
        component = component_control(work, analysis.rank)
        _search_control(work, analysis)
    variables = pc.describe_variables(analysis, component + 1)
    columns = {title: getattr(variables, key).iloc[:, -1] for key, (title, _) in STATISTICS.items()}
    shown = pd.DataFrame(columns)[_matching(work, analysis)]
    formats = {
        title: st.column_config.NumberColumn(format="%.4f", help=meaning)
        for title, meaning in STATISTICS.values()
    }
    listing.dataframe(
        shown.sort_values("Contribution (%)", ascending=False, kind="stable"),
        column_config=formats | {"_index": st.column_config.Column(width="medium")},
        height="content" if len(shown) <= 16 else 560,
        alt="Each feature's statistics",
    )
    count = max(work.view.kept(analysis), component + 1)
    with controls:
        widgets.download(
            f"All features, ranked on PC{component + 1}",
            "variables.csv",
            lambda: to_csv(variables_table(analysis, count, ranked_by=component)),
        )


def component_control(work: Workspace, count: int) -> int:
    component = min(work.view.ranked_component, count - 1)
    state = session.view_field("ranked_component", component)
    st.selectbox("Component", range(count), format_func=lambda i: f"PC{i + 1}", **state)
    return component


def _statistic(work: Workspace, analysis: pc.Analysis, count: int) -> pd.DataFrame:
    found: pd.DataFrame = getattr(pc.describe_variables(analysis, count), work.view.statistic)
    return found


def _statistic_control(work: Workspace) -> str:
    st.radio(
        "Show",
        STATISTICS,
        format_func=lambda key: STATISTICS[key][0],
        help="\n\n".join(f"**{title}**: {meaning}" for title, meaning in STATISTICS.values()),
        **session.view_field("statistic"),
    )
    title, meaning = STATISTICS[work.view.statistic]
    st.caption(meaning)
    return title


def _search_control(work: Workspace, analysis: pc.Analysis) -> None:
    if len(analysis.scale) > MOST_FEATURES or work.view.search:
        st.text_input(
            "Search features", placeholder="Part of a name", **session.view_field("search")
        )


def _matching(work: Workspace, analysis: pc.Analysis) -> list[bool]:
    wanted = work.view.search.strip().casefold()
    return [wanted in name.casefold() for name in analysis.features]


def _any(shown: pd.DataFrame | pd.Series) -> bool:
    if shown.empty:
        st.info("No feature's name holds that text.")
    return not shown.empty


def _say_if_cut(shown: int, analysis: pc.Analysis, components: str) -> None:
    if shown < len(analysis.scale):
        st.caption(
            f"Showing {shown} of {len(analysis.scale):,} features: those that lead in {components}."
        )

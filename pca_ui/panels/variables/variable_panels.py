"""Each feature's part in the components."""

import numpy as np
import pandas as pd
import streamlit as st

import pca_core as pc
from pca_core.base.columns import unique_names
from pca_core.base.notes import counted
from pca_core.exporting.tables import variables_table
from pca_core.results.overview.component_ends import ends_sentence
from pca_core.results.retention.bootstrap import MOST_COMPONENTS
from pca_core.results.sheet import to_csv
from pca_core.results.variables.feature_order import FeatureOrder, feature_order
from pca_core.results.variables.loadings import Variables, leading_by_turns
from pca_core.results.variables.rotation import in_blocks
from pca_ui.charts.catalogue import MOST_FEATURES
from pca_ui.charts.rows import projection
from pca_ui.charts.variables import feature_charts
from pca_ui.charts.variables.feature_colours import feature_colours
from pca_ui.panels import session, widgets
from pca_ui.panels.rows import score_controls
from pca_ui.state.study import Study
from pca_ui.state.view import NO_COLUMN

STATISTICS = {
    "correlations": ("Correlation", "The feature's correlation with the component, −1 to 1."),
    "eigenvectors": ("Eigenvector", "The feature's weight in the component. Squares sum to 1."),
    "cos2": ("cos²", "The share of the feature's variance that the component explains."),
    "contributions": ("Contribution (%)", "The feature's share of the component. They sum to 100."),
}
_PATTERN = ("Pattern", "The component's weight in the feature, with the others held constant.")
_MOST_COMPONENTS = 15
_MOST_CURVES = 6
_MOST_IN_BLOCKS = 50


def lead(study: Study, tab: str) -> str:
    """A sentence on what the open `tab` shows."""
    analysis, chosen = study.analysis, study.view.ranked_component
    shown = {
        "Ranked": [min(chosen, analysis.rank - 1)],
        "Table": [min(chosen, analysis.rank - 1)],
        "Described": [min(chosen, study.kept - 1)],
        "Questionnaire": [],
        "Stability": [min(chosen, study.kept - 1, MOST_COMPONENTS - 1)],
        "Correlation circle": list(study.view.axes(analysis)),
    }
    return " ".join(ends_sentence(analysis, component) for component in shown.get(tab, [0]))


def heat(study: Study) -> None:
    analysis = study.analysis
    picture, controls = st.columns([3, 1], gap="medium")
    with controls:
        title = _statistic_control(study)
        _search_control(study)
    count = min(study.kept, _MOST_COMPONENTS)
    table = _statistic(study, count)
    variables = pc.describe_variables(analysis, count)
    found = _matching(study)
    if study.recipe.rotation:
        shown = table.loc[in_blocks(variables.pattern[found], _MOST_IN_BLOCKS).index]
    else:
        weights = variables.eigenvectors[found].to_numpy()
        shown = table[found].iloc[np.sort(leading_by_turns(weights, MOST_FEATURES))]
    with picture:
        if _any(shown):
            signed = study.view.statistic in ("correlations", "eigenvectors")
            limit = 1 if study.view.statistic in ("correlations", "cos2") else None
            alt = f"{title} of each feature with each component"
            figure = feature_charts.heat_map(shown, title, alt, signed=signed, limit=limit)
            widgets.chart(figure, "variables")
            which = analysis.components.number(0) if count == 1 else f"the first {count} components"
            _say_if_cut(study, len(shown), which)
            _say_if_fewer_components(study, count)


def ranked(study: Study) -> None:
    analysis = study.analysis
    picture, controls = st.columns([3, 1], gap="medium")
    with controls:
        component = component_control(study, analysis.rank)
        title = _statistic_control(study)
        _colour_control(study)
        _search_control(study)
        _curves_control(study)
    values = _statistic(study, component + 1).iloc[:, component][_matching(study)]
    shown = values.sort_values(key=np.abs, ascending=False, kind="stable").head(MOST_FEATURES)
    even = 100 / analysis.n_features if study.view.statistic == "contributions" else None
    with picture:
        if _any(shown):
            name, alt = analysis.components.name(component), "The features, largest first"
            figure = feature_charts.ranked_bars(
                shown, f"{title}, {name}", alt, reference=even, by=feature_colours(study)
            )
            widgets.chart(figure, "ranked")
            _say_if_cut(study, len(shown), analysis.components.number(component))
            if even:
                st.caption("The dashed line is an equal share.")


def circle(study: Study) -> None:
    reach = "One that reaches the circle is fully explained by them."
    if study.analysis.components.is_oblique:
        reach = "Where components correlate, an arrow can pass the circle, and angles mislead."
    picture, controls = st.columns([3, 1], gap="medium")
    with controls:
        score_controls.axis_controls(study)
        score_controls.flip_controls(study)
        _colour_control(study)
        st.caption(
            f"Each arrow is a feature's correlation with the two components. {reach} With many "
            "features, only the longest are arrows."
        )
    with picture:
        widgets.slow_chart(lambda: projection.circle(study), "circle")


def curve_order(study: Study) -> FeatureOrder | None:
    """What the curves run along, if there are any."""
    forced = study.view.curves
    return study.remember(
        ("order", forced), lambda: feature_order(study.analysis, regardless=forced)
    )


def _curves_control(study: Study) -> None:
    if study.analysis.n_features > 2 and (study.view.curves or not curve_order(study)):
        meaning = "Adds the tab Curves, which joins the features in the table's order."
        st.toggle("Features are in order", help=meaning, **session.view_field(study, "curves"))


def curves(study: Study) -> None:
    picture, controls = st.columns([3, 1], gap="medium")
    with controls:
        title = _statistic_control(study)
    table = _statistic(study, min(study.kept, _MOST_CURVES))
    if order := curve_order(study):
        with picture:
            alt = "Each component along the features' axis"
            widgets.chart(feature_charts.curves(order, table, title, alt), "curves")
            _say_if_fewer_components(study, table.shape[1])
            if order.names:
                st.caption("The features are evenly spaced, not to scale.")


def table(study: Study) -> None:
    analysis = study.analysis
    listing, controls = st.columns([3, 1], gap="medium")
    with controls:
        component = component_control(study, analysis.rank)
        _search_control(study)
    variables = pc.describe_variables(analysis, component + 1)
    offered = _statistics(study)
    columns = {title: _of(variables, study, key).iloc[:, -1] for key, (title, _) in offered.items()}
    shown = _with_information(pd.DataFrame(columns), analysis)[_matching(study)]
    formats = {
        title: st.column_config.NumberColumn(format="%.4f", help=meaning)
        for title, meaning in offered.values()
    }
    listing.dataframe(
        shown.sort_values("Contribution (%)", ascending=False, kind="stable"),
        column_config=formats | {"_index": st.column_config.Column(width="medium")},
        height="content" if len(shown) <= 16 else 560,
        alt="Each feature's statistics",
    )
    count = max(study.kept, component + 1)
    with controls:
        widgets.download(
            f"All features, ranked on {analysis.components.number(component)}",
            "variables.csv",
            lambda: to_csv(variables_table(analysis, count, ranked_by=component)),
        )


def component_control(study: Study, count: int) -> int:
    component = min(study.view.ranked_component, count - 1)
    state = session.view_field(study, "ranked_component", component)
    st.selectbox("Component", range(count), format_func=study.analysis.components.name, **state)
    return component


def _statistic(study: Study, count: int) -> pd.DataFrame:
    return _of(pc.describe_variables(study.analysis, count), study, study.view.statistic)


def _statistics(study: Study) -> dict[str, tuple[str, str]]:
    """A rotated component is no eigenvector."""
    return STATISTICS | ({"eigenvectors": _PATTERN} if study.recipe.rotation else {})


def _of(variables: Variables, study: Study, statistic: str) -> pd.DataFrame:
    is_pattern = _statistics(study)[statistic] is _PATTERN
    found: pd.DataFrame = getattr(variables, "pattern" if is_pattern else statistic)
    return found


def _statistic_control(study: Study) -> str:
    offered = _statistics(study)
    st.radio(
        "Show",
        offered,
        format_func=lambda key: offered[key][0],
        help="\n\n".join(f"**{title}**: {meaning}" for title, meaning in offered.values()),
        **session.view_field(study, "statistic"),
    )
    title, meaning = offered[study.view.statistic]
    st.caption(meaning)
    return title


def _colour_control(study: Study) -> None:
    analysis = study.analysis
    if (information := analysis.feature_information) is not None:
        st.selectbox(
            "Colour features by",
            [NO_COLUMN, *information.columns],
            format_func=lambda name: name or "Nothing",
            **session.view_field(
                study, "feature_colour", study.view.feature_colour_column(analysis) or NO_COLUMN
            ),
        )


def _with_information(statistics: pd.DataFrame, analysis: pc.Analysis) -> pd.DataFrame:
    """The features' `statistics`, then what the feature information says of each."""
    if (information := analysis.feature_information) is None:
        return statistics
    about = {
        name: analysis.about_features(name).array
        for name in information.columns
        if name != analysis.recipe.feature_names
    }
    table = pd.concat([statistics, pd.DataFrame(about, statistics.index)], axis=1)
    return table.set_axis(unique_names(table.columns)[0], axis=1)


def _search_control(study: Study) -> None:
    analysis = study.analysis
    if analysis.n_features > MOST_FEATURES or study.view.search:
        st.text_input(
            "Search features", placeholder="Part of a name", **session.view_field(study, "search")
        )


def _matching(study: Study) -> list[bool]:
    analysis = study.analysis
    wanted = study.view.search.strip().casefold()
    return [wanted in name.casefold() for name in analysis.features]


def _any(shown: pd.DataFrame | pd.Series) -> bool:
    if shown.empty:
        st.info("No feature matches your search.")
    return not shown.empty


def _say_if_cut(study: Study, shown: int, components: str) -> None:
    total, matches = study.analysis.n_features, sum(_matching(study))
    if shown < matches:
        pool = counted(total, "feature") if matches == total else f"{matches:,} matching features"
        st.caption(f"Showing {shown} of {pool}: the strongest in {components}.")
    elif matches < total:
        verb = "matches" if matches == 1 else "match"
        st.caption(f"{matches:,} of {total:,} features {verb} your search.")


def _say_if_fewer_components(study: Study, shown: int) -> None:
    if shown < study.kept:
        st.caption(f"Showing the first {shown} of {study.kept:,} kept components.")

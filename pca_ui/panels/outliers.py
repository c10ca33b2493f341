"""The outlier chart, and one row examined."""

import numpy as np
import streamlit as st

import pca_core as pc
from pca_core.analysis import row_titles
from pca_core.arrays import Ints
from pca_core.exporting.spreadsheets import to_csv
from pca_core.exporting.tables import outliers_table
from pca_core.interpreting.outliers import Outliers, causes
from pca_core.interpreting.variables import feature_positions
from pca_core.notes import named, quoted
from pca_ui import session, widgets
from pca_ui.charts.cloud import Cloud
from pca_ui.charts.features import curves_figure, ranked_figure
from pca_ui.charts.outliers import outlier_figure, outlier_points, point_out
from pca_ui.panels.scores import cloud_of
from pca_ui.workspace import Workspace

_LEVELS = (0.9, 0.95, 0.99, 0.999)
_MOST_OFFERED_ROWS = 200
_MOST_CAUSES = 8


def found_outliers(work: Workspace, analysis: pc.Analysis) -> tuple[Outliers, Cloud]:
    kept, level = work.view.kept(analysis), work.view.level
    found = session.remembered(
        ("outliers", kept, level), lambda: pc.find_outliers(analysis, kept, level), "Measuring…"
    )
    return found, cloud_of(work, analysis, ("t2", kept), lambda: outlier_points(analysis, found))


def examined_row(work: Workspace, found: Outliers) -> tuple[int, Ints]:
    """The place of the row to examine, and those of the worst rows."""
    worst = work.memo.get(("worst", found), lambda: found.worst(_MOST_OFFERED_ROWS))
    return int(worst[0]) if work.examined is None else work.examined, worst


def chart(work: Workspace, analysis: pc.Analysis, found: Outliers, cloud: Cloud) -> None:
    def pick() -> None:
        if points := st.session_state["outliers"]["selection"]["points"]:
            row = int(np.ravel(points[0]["customdata"])[0]) - 1
            place = int(np.searchsorted(analysis.rows, row))
            session.request(lambda work: work.examine(analysis, place))()

    place = examined_row(work, found)[0]
    figure = outlier_figure(cloud, found)
    name = analysis.row_names(analysis.rows[[place]])[0]
    point_out(figure, outlier_points(analysis, found)[place], name)
    widgets.chart(figure, "outliers", "T² against Q", on_select=pick, selection_mode="points")
    q_limit = "Every component is kept, so nothing is left over and there is no Q."
    if found.q_limit is not None:
        q_limit = f"The Q limit is {found.q_limit:.4g} (Box's scaled chi-square)."
    widgets.caption(
        f"The T² limit is {found.t2_limit:.4g} for these rows (Beta), and {found.t2_limit_new:.4g} "
        f"for new ones (F). {q_limit} The limits assume one roughly normal cloud. "
        + cloud.describe()
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.segmented_control(
            "Level",
            dict.fromkeys((*_LEVELS, found.level)),
            format_func=lambda level: f"{level * 100:g}%",
            required=True,
            **session.view_field("level"),
        )
        widgets.download(
            "Every row's T² and Q", "outliers.csv", lambda: to_csv(outliers_table(analysis, found))
        )


def examine(work: Workspace, analysis: pc.Analysis, found: Outliers) -> None:
    place, worst = examined_row(work, found)
    offered = list(dict.fromkeys((*worst.tolist(), place)))
    titles = row_titles(analysis.frame, analysis.recipe.id_column, analysis.rows[offered])
    names = dict(zip(offered, titles, strict=True))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Row (worst first, or click a point)",
            offered,
            format_func=names.__getitem__,
            **session.bound("examined", place, lambda work, new: work.examine(analysis, new)),
        )
        row = int(analysis.rows[place])
        st.button("Exclude and refit", on_click=session.request(lambda work: work.exclude([row])))
    t2, q = found.table.iloc[place]
    parts = causes(analysis, place, work.view.kept(analysis))
    ratios = {"T²": t2 / found.t2_limit} | ({"Q": q / found.q_limit} if found.q_limit else {})
    worse = max(ratios, key=ratios.__getitem__)
    columns = {"T²": "t2", "Q": "q"}
    widgets.lead(
        f"{quoted(names[place])} has "
        + " and ".join(f"{name} at {ratio:.2f} times its limit" for name, ratio in ratios.items())
        + f". The largest parts of its {worse} come from "
        + f"{named(parts[columns[worse]].nlargest(3).index)}."
    )
    positions = feature_positions(analysis)
    for name in sorted(ratios, key=lambda name: name != worse):
        values, title = parts[columns[name]], f"Part of {name}"
        if positions is None:
            figure = ranked_figure(values.nlargest(_MOST_CAUSES), title)
        else:
            figure = curves_figure(positions, values.to_frame(name), title)
        figure.update_layout(height=240, margin={"t": 10})
        widgets.chart(figure, f"causes_{columns[name]}", f"Each feature's part of the row's {name}")

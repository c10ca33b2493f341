"""The outlier chart, and one row examined."""

import numpy as np
import pandas as pd
import streamlit as st

from pca_core.base.arrays import Ints
from pca_core.base.columns import row_titles
from pca_core.base.notes import counted, quoted
from pca_core.fitting.needs import Need
from pca_core.results.outliers.distances import causes
from pca_core.results.outliers.outlier_wording import (
    causes_sentence,
    limits_note,
    t2_distribution,
)
from pca_core.results.variables.loadings import feature_positions
from pca_ui.charts.outliers.distance_chart import outlier_chart
from pca_ui.charts.variables.feature_charts import curves, ranked_bars
from pca_ui.panels import session, widgets
from pca_ui.panels.steps.repairs import cell_popover
from pca_ui.state.study import Study

_LEVELS = (0.9, 0.95, 0.99, 0.999)
_MOST_OFFERED_ROWS = 200
_MOST_CAUSES = 8
_CAUSES_HEIGHT = 264


def _examined_row(study: Study) -> tuple[int, Ints]:
    """The place of the row to examine, and those of the worst rows."""
    found, examined = study.outliers, study.results.examined

    def outliers_first() -> Ints:
        places = np.r_[found.check.places[:_MOST_OFFERED_ROWS], found.worst(_MOST_OFFERED_ROWS)]
        return np.asarray(pd.unique(places)[:_MOST_OFFERED_ROWS])

    worst = study.remember(("worst", found), outliers_first)
    return int(worst[0]) if examined is None else examined, worst


def verdict(study: Study) -> None:
    """Lead with the robust check's sentence, and offer to fit without the rows that it names."""
    with widgets.busy("Measuring…"):
        sentence = study.outlier_finding.reading()[0]
    widgets.lead(sentence)
    analysis = study.analysis
    if not (rows := np.sort(analysis.rows[study.outliers.check.places]).tolist()):
        return
    if analysis.lacks(Need.EVERY_ROW):
        widgets.caption("To fit without them, filter them out or delete them from the files.")
        return

    st.button(
        "Fit without it" if len(rows) == 1 else f"Fit without these {len(rows):,} rows",
        type="primary",
        # A late second click then finds no button, rather than one for the next fit's rows.
        key=f"set_aside_{rows[0]}",
        help="Outliers become supplementary rows: still scored and drawn, but not fitted.",
        on_click=session.change(lambda study: study.setting_aside(rows)),
    )


def chart(study: Study) -> None:
    analysis, found = study.analysis, study.outliers

    def pick() -> None:
        if points := st.session_state["outliers"]["selection"]["points"]:
            row = int(np.ravel(points[0]["customdata"])[0]) - 1
            place = int(np.searchsorted(analysis.rows, row))
            session.change(lambda study: study.examining(analysis, place))()

    figure = outlier_chart(study, examined=_examined_row(study)[0])
    notes = (study.outlier_finding.reading()[1], limits_note(analysis), figure.caption)
    said = " ".join(filter(None, notes))
    widgets.chart(figure, "outliers", said=said, on_select=pick, selection_mode="points")
    q_limit = "Every component is kept, so there is no residual and no Q."
    if found.q_limit is not None:
        q_limit = f"The Q limit is {found.q_limit:.4g} (Box's scaled chi-square)."
    widgets.small_print(
        "About the limits",
        f"The T² limit is {found.t2_limit:.4g} ({t2_distribution(analysis)}). {q_limit} "
        "New rows have their own limits.",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.segmented_control(
            "Level",
            dict.fromkeys((*_LEVELS, found.level)),
            format_func=lambda level: f"{level * 100:g}%",
            required=True,
            **session.view_field(study, "level"),
        )
        sheet = study.outlier_finding.sheets()["outliers"]
        widgets.download("These rows' T² and Q", "outliers.csv", sheet.csv)


def examine(study: Study) -> None:
    analysis, found = study.analysis, study.outliers
    place, worst = _examined_row(study)
    offered = list(dict.fromkeys((*worst.tolist(), place)))
    titles = row_titles(analysis.frame, analysis.recipe.id_column, analysis.rows[offered])
    names = dict(zip(offered, titles, strict=True))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Row (worst first, or click a point)",
            offered,
            format_func=names.__getitem__,
            **session.bound("examined", place, lambda study, new: study.examining(analysis, new)),
        )
        row = int(analysis.rows[place])
        st.button(
            "Exclude and refit",
            # A late second click then finds no button, rather than the next row's.
            key=f"exclude_{row}",
            disabled=bool(analysis.lacks(Need.EVERY_ROW)),
            on_click=session.change(lambda study: study.excluding([row])),
        )
    t2, q = found.distances.iloc[place]
    parts = causes(analysis, place, study.kept)
    ratios = {"T²": t2 / found.t2_limit} | ({"Q": q / found.q_limit} if found.q_limit else {})
    worse = max(ratios, key=ratios.__getitem__)
    columns = {"T²": "t2", "Q": "q"}
    filled = 0 if study.filled is None else study.filled[place]
    widgets.lead(
        f"In {quoted(names[place])}, "
        + " and ".join(f"{name} is {ratio:.2f} times its limit" for name, ratio in ratios.items())
        + f". {causes_sentence(parts[columns[worse]], worse)}"
        + (f" It has {counted(filled, 'imputed value')}." if filled else "")
    )
    if analysis.recipe.average_by:
        widgets.caption(
            "This is a mean. To correct or exclude one of its replicates, go to Prepare."
        )
    else:
        cell_popover(study, "outlier_cell", row, str(parts[columns[worse]].idxmax()))
    positions = feature_positions(analysis)
    for name in sorted(ratios, key=lambda name: name != worse):
        values, title = parts[columns[name]], f"Contribution to {name}"
        alt = f"Each feature's contribution to the row's {name}"
        if positions is None:
            figure = ranked_bars(values.nlargest(_MOST_CAUSES), title, alt, height=_CAUSES_HEIGHT)
        else:
            figure = curves(positions, values.to_frame(name), title, alt, _CAUSES_HEIGHT)
        widgets.chart(figure, f"causes_{columns[name]}")

"""Do the components predict this column?"""

import streamlit as st

from pca_core.base.errors import DataError
from pca_core.fitting.needs import Need
from pca_core.results.prediction.folds import revealing_features
from pca_core.results.prediction.prediction_request import Predict, PredictionFinding
from pca_core.results.prediction.target import holds_classes, offered_columns
from pca_core.results.resampling import is_quick
from pca_ui.charts.prediction import score_curve
from pca_ui.panels import findings, session, widgets
from pca_ui.panels.retention.component_count import adopt_button
from pca_ui.state import further
from pca_ui.state.study import Study

_NAME = "prediction"
_MOST_OFFERED = 500
_MOST_CELLS_UNASKED = 50_000
_MOST_CODES = 20


def panel(study: Study) -> None:
    analysis = study.analysis
    analysis.require(Need.ROWS)
    request: Predict = findings.request(study, _NAME)
    _controls(study, request)
    if reason := request.obstacle(analysis, study.kept):
        widgets.info(reason)
        return
    is_small = analysis.n_held * analysis.n_features <= _MOST_CELLS_UNASKED and is_quick(analysis)
    try:
        found = widgets.slow_result(
            study,
            (request, analysis.recipe),
            "Predict held-out rows",
            lambda progress: request.run(analysis, study.kept, progress),
            unasked=is_small or _NAME in study.view.exported,
        )
    except DataError as error:
        widgets.info(error)
        return
    if found:
        _show(study, found)


def _controls(study: Study, request: Predict) -> None:
    analysis, column = study.analysis, request.column_in(study.analysis)
    offered = study.remember("columns to predict", lambda: offered_columns(analysis))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Column to predict",
            list(dict.fromkeys([*offered[:_MOST_OFFERED], *filter(None, [column])])),
            index=None if column is None else 0,
            width=320,
            **session.bound(
                "prediction_column",
                column,
                lambda now, new: further.asking(now, _NAME, column=new, classes=None),
            ),
        )
        if column is None or (cells := analysis.frame[column]).dtype.kind not in "iuf":
            return
        if 2 < cells.nunique() <= _MOST_CODES or request.classes is not None:
            usual = holds_classes(analysis, column) if request.classes is None else None
            st.checkbox(
                "Its numbers are classes", **findings.option(study, _NAME, "classes", usual)
            )


def _show(study: Study, found: PredictionFinding) -> None:
    first, *notes = found.reading()
    findings.lead(study, _NAME, first)
    count = found.prediction.components
    # Otherwise the number is of other components than the study's.
    is_ours = not revealing_features(study.recipe, found.prediction.target.column)
    if count and is_ours and count != study.kept and count <= study.analysis.rank:
        adopt_button(count, "prediction")
    widgets.slow_chart(lambda: score_curve.figure(found.prediction), _NAME)
    if notes:
        st.markdown(widgets.bullets(notes))

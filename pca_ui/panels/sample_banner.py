"""On each page, what comes from the sample, where the study is of files beyond memory."""

import streamlit as st

from pca_core.results.phrases import SAMPLE_OF_FILES
from pca_ui.state.study import Study

_FROM_THE_SAMPLE = {
    "data": "The picture, the preview and the column statistics are",
    "prepare": "The picture and the prepared table are",
    "projection": "The points, and the results for groups and other columns, are",
    "variance": "Eigenvalues and shares are exact. Parallel analysis and cross-validation are",
    "features": "Loadings are exact. Descriptions, supplementary columns and intervals are",
    "groups": "Everything here is",
    "rows": "These rows, with their ranks and contributions, are",
    "outliers": "The rows, their counts and the limit of Q are",
    "compare": "The pictures, and the agreement of their rows, are",
    "export": "Tables of rows are",
    "method": "The matrices are exact. The rows that are shown are",
}


def banner(page: str, study: Study) -> None:
    if study.has_result and page in _FROM_THE_SAMPLE and (said := SAMPLE_OF_FILES(study.analysis)):
        analysis = study.analysis
        st.caption(
            f":material/database: {_FROM_THE_SAMPLE[page]} from a sample of "
            f"{len(analysis.fitted):,} of the {analysis.n_rows:,} fitted rows.",
            help=said,
        )

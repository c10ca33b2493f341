"""Do the rows fall into clusters, and what sets those apart?"""

from functools import partial

import pandas as pd
import streamlit as st

from pca_core.base.columns import unique_names
from pca_core.base.notes import quoted
from pca_core.results.clusters import cluster_wording as sentences
from pca_core.results.clusters.cluster_request import FoundClusters
from pca_core.results.clusters.clusters import METHOD_NAMES, most_clusters
from pca_ui.charts.clusters import cluster_charts as charts
from pca_ui.panels import findings, session, widgets
from pca_ui.panels.text import markdown
from pca_ui.state import added_columns, further
from pca_ui.state.study import Study

_NAME = "clusters"
_SUGGESTED = 0


def panel(study: Study) -> None:
    answer, controls = st.container(), st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        _controls(study)
    finding: FoundClusters | None = findings.finding(study, _NAME)
    if finding is None:
        return
    found = finding.clustering
    with answer:
        findings.lead(study, _NAME, sentences.verdict(found))
    if found.count > 1:
        with controls:
            _add_button(study, finding)
    pictures = {"cluster_rows": partial(charts.coloured_rows, study, finding)}
    if found.method == "ward":
        pictures["dendrogram"] = partial(charts.dendrogram, finding)
    for place, (key, build) in zip(st.columns(len(pictures)), pictures.items(), strict=True):
        with place:
            widgets.slow_chart(build, key)
    widgets.caption(" ".join(sentences.limits(study.analysis, found)))
    if found.count > 1:
        _profiles(finding)


def _controls(study: Study) -> None:
    count = study.view.further.clusters.count or _SUGGESTED
    st.selectbox(
        "Number of clusters",
        sorted({_SUGGESTED, count, *range(2, most_clusters(study.analysis) + 1)}),
        format_func=lambda number: str(number or "As suggested"),
        width=180,
        help="Clusters are suggested only where few rows lie between them. They are based "
        "on the kept components, which you set in the sidebar.",
        **session.bound(
            "clusters_count", count, lambda now, new: further.asking(now, _NAME, count=new or None)
        ),
    )
    st.segmented_control(
        "Method",
        list(METHOD_NAMES),
        format_func=METHOD_NAMES.__getitem__,
        required=True,
        help="Ward's method merges the most similar rows step by step, into a dendrogram. k-means "
        "assigns each row to the nearest cluster centre.",
        **findings.option(study, _NAME, "method"),
    )


def _add_button(study: Study, finding: FoundClusters) -> None:
    column = study.remember(
        ("cluster column", finding), lambda: finding.clustering.as_column(study.analysis)
    )
    kept = finding.clustering.kept_as(study.analysis)
    st.button(
        markdown(f"Added as {quoted(kept)}") if kept else "Add as a column",
        key="add_clusters",
        icon=":material/add:",
        disabled=bool(kept),
        help="Use it to colour, filter and export. Later fits do not change it.",
        on_click=session.change(partial(added_columns.with_column, column=column)),
    )


def _profiles(finding: FoundClusters) -> None:
    analysis, profiles = finding.analysis, finding.profiles
    st.markdown("**What sets each apart**")
    words, picture = st.columns(2, gap="medium")
    with words:
        st.markdown(
            widgets.bullets(sentences.cluster_lines(analysis, finding.clustering, profiles))
        )
        widgets.small_print("A typical row is one near its cluster's centre.", sentences.NOT_TESTED)
    with picture:
        widgets.slow_chart(partial(charts.differences, finding), "cluster_features")
    for caption, table in finding.summaries().items():
        widgets.lead(f"{caption}:")
        widgets.table(
            _with_totals(table), "The clusters against the label", hide_index=True, width="content"
        )


def _with_totals(counts: pd.DataFrame) -> pd.DataFrame:
    """Put each cluster's size first, since the group that holds its rows may be out of sight."""
    groups = counts.iloc[:, 1:]
    table = pd.concat([counts.iloc[:, 0], groups.sum(axis=1), groups], axis=1)
    return table.set_axis(unique_names([counts.columns[0], "All rows", *groups])[0], axis=1)

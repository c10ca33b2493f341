"""Choosing the number of components."""

import streamlit as st

import pca_core as pc
from pca_core.interpreting.parallel import DRAWS, ParallelAnalysis
from pca_core.interpreting.resampling import SEED, is_quick, sample_note
from pca_core.interpreting.retention import RULES, recommend, rule_counts
from pca_core.interpreting.variables import feature_positions, recovered_share
from pca_core.notes import counted
from pca_ui import session, widgets
from pca_ui.charts.features import curves_figure, ranked_figure
from pca_ui.charts.variance import scree_figure
from pca_ui.workspace import Workspace

_MOST_BARS = 30


def choice_controls(work: Workspace, analysis: pc.Analysis) -> None:
    slider, target = st.columns([3, 1], gap="large")
    if analysis.rank > 1:
        state = session.bound("count", work.view.kept(analysis), Workspace.keep_components)
        slider.slider("Number of components", 1, analysis.rank, **state)
    percent = None if work.view.target is None else round(work.view.target * 100, 8)
    target.number_input(
        "Or a variance target (%)",
        1.0,
        100.0,
        value=None,
        step=5.0,
        format="%g",
        placeholder="such as 95",
        help="The fewest components that keep this much. It follows later changes to the data.",
        **session.bound("target", percent, _set_target),
    )


def _set_target(work: Workspace, percent: float | None) -> None:
    work.change_view(target=percent and percent / 100)


def shuffled(analysis: pc.Analysis) -> ParallelAnalysis | None:
    return widgets.slow_result(
        "parallel",
        "Run parallel analysis",
        lambda progress: pc.parallel_analysis(analysis, progress=progress),
        unasked=is_quick(analysis),
    )


def recommendation(work: Workspace, analysis: pc.Analysis) -> ParallelAnalysis | None:
    with st.container(horizontal=True, vertical_alignment="center"):
        sentence = st.empty()
        parallel = shuffled(analysis)
        count, reason = recommend(analysis, parallel)
        note = sample_note(analysis, parallel.rows) if parallel else ""
        sentence.markdown(f":material/lightbulb: {reason} {note}")
        if count and count != work.view.kept(analysis):
            _adopt_button(count, "recommended")
    return parallel


def _adopt_button(count: int, key: str) -> None:
    adopt = session.request(lambda work: work.keep_components(count))
    st.button(f"Keep {count:,}", key=f"adopt_{key}", on_click=adopt, disabled=not count)


def rules(work: Workspace, analysis: pc.Analysis, parallel: ParallelAnalysis | None) -> None:
    target = work.view.target or 0.95
    answers: dict[str, tuple[int | None, str]] = {
        "Variance target": (
            analysis.components_for(target),
            f"The fewest that keep {target * 100:g}% of the variance.",
        )
    }
    answers |= {name: (n, RULES[name].meaning) for name, n in rule_counts(analysis).items()}
    answers["Parallel analysis"] = (
        parallel.components if parallel else None,
        f"Larger than in 95% of {DRAWS} tables with each column shuffled (seed {SEED}).",
    )
    cards = st.columns(len(answers), border=True)
    for card, (name, (count, meaning)) in zip(cards, answers.items(), strict=True):
        with card:
            st.metric(name, "not run" if count is None else f"{count:,}")
            if count is not None:
                _adopt_button(count, name)
            st.caption(meaning)


def reconstruction(analysis: pc.Analysis, kept: int) -> None:
    shares = session.remembered(("recovered", kept), lambda: recovered_share(analysis, kept)) * 100
    title = f"Variance recovered by {counted(kept, 'component')} (%)"
    if (positions := feature_positions(analysis)) is not None:
        figure = curves_figure(positions, shares.to_frame("recovered"), title)
    else:
        figure = ranked_figure(shares.nsmallest(_MOST_BARS)[::-1], title)
        figure.update_xaxes(range=[0, 100])
        if len(shares) > _MOST_BARS:
            st.caption(f"The {_MOST_BARS} of {len(shares):,} features that are recovered least.")
    widgets.chart(figure, "reconstruction", "How much of each feature the kept components recover")


def scree(work: Workspace, analysis: pc.Analysis, parallel: ParallelAnalysis | None) -> None:
    picture, numbers = st.columns([5, 3], gap="medium")
    noise = parallel.threshold if parallel else None
    with picture:
        figure = scree_figure(analysis, work.view.kept(analysis), work.view.target, noise)
        widgets.chart(
            figure, "scree", "Each component's share of the variance, and the running sum"
        )
    table = analysis.variance_table() * [1, 100, 100]
    table.columns = ["eigenvalue", "share", "cumulative"]
    formats = widgets.numbers("%.7g", ["eigenvalue"]) | widgets.numbers("%.2f%%", table.columns[1:])
    numbers.dataframe(
        table,
        column_config=formats,
        alt="Eigenvalues and shares",
        height="content" if len(table) <= 13 else 480,
    )

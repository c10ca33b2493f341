"""Choosing the number of components."""

from functools import partial

import streamlit as st

from pca_core.base.notes import counted, joined
from pca_core.results import phrases
from pca_core.results.overview.column_links import component_links
from pca_core.results.resampling import SEED, is_quick
from pca_core.results.retention.cross_validation import CrossValidation, obstacle
from pca_core.results.retention.parallel_analysis import DRAWS, ParallelAnalysis
from pca_core.results.retention.retention_rules import RULES, rule_counts
from pca_core.results.variables.loadings import feature_positions, recovered_share
from pca_core.results.wording import (
    correlations_note,
    recommend,
    sample_note,
    weights_note,
)
from pca_ui.charts.retention import scree as variance
from pca_ui.charts.variables.feature_charts import curves, ranked_bars
from pca_ui.panels import findings, session, text, widgets
from pca_ui.state import retention_tests
from pca_ui.state.results import PARALLEL, VALIDATION
from pca_ui.state.study import Study

_MOST_BARS = 30


def choice_controls(study: Study) -> None:
    analysis = study.analysis
    slider, target = st.columns([3, 1], gap="large")
    if analysis.rank > 1:
        state = session.bound("count", study.kept, Study.keeping)
        slider.slider("Number of components", 1, analysis.rank, **state)
    percent = None if study.view.target is None else round(study.view.target * 100, 8)
    target.number_input(
        "Or a variance target (%)",
        1.0,
        100.0,
        value=None,
        step=5.0,
        format="%g",
        placeholder="such as 95",
        help="The fewest components that keep this much. It updates when the data change.",
        **session.bound("target", percent, lambda s, new: s.aiming_at(new and new / 100)),
    )


def shuffled(study: Study) -> ParallelAnalysis | None:
    analysis = study.analysis
    if not analysis.n_rows:
        return None
    return widgets.slow_result(
        study,
        PARALLEL,
        "Run parallel analysis" + ("" if obstacle(analysis) else " and cross-validation"),
        partial(retention_tests.parallel_analysis, study),
        unasked=retention_tests.wants_parallel(study),
    )


def validated(study: Study) -> CrossValidation | None:
    if obstacle(study.analysis):
        return None
    run = partial(retention_tests.cross_validation, study)
    return widgets.slow_result(study, VALIDATION, "Run cross-validation", run, unasked=True)


def recommendation(study: Study) -> ParallelAnalysis | None:
    analysis = study.analysis
    if analysis.recipe.matrix:
        st.number_input(
            "How many rows did the matrix come from?",
            3,
            value=None,
            placeholder="Needed for parallel analysis",
            width=320,
            **session.recipe_field(study, "sample_size"),
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        sentence = st.empty()
        parallel = shuffled(study)
        # It is the cheaper of the two, so one click runs both.
        validation = validated(study) if parallel else None
        count, reason = recommend(analysis, parallel, validation)
        note = _about_the_tests(study, count, parallel) if parallel else ""
        sentence.markdown(f":material/lightbulb: {text.markdown(f'{reason} {note}')}")
        if count and count != study.kept:
            adopt_button(count, "recommended")
        # The report has it anyway if it is quick, or if the reading in words rests on it.
        is_needed = retention_tests.reading_needs_parallel(study, validation)
        if not is_quick(analysis) and (
            (parallel and not is_needed) or PARALLEL in study.view.exported
        ):
            findings.report_checkbox(study, PARALLEL)
    return parallel


def _about_the_tests(study: Study, count: int, parallel: ParallelAnalysis) -> str:
    analysis, notes = study.analysis, []
    if parallel.rows < analysis.n_rows:
        notes.append(sample_note(analysis, parallel.rows).replace("It", "Parallel analysis", 1))
    if not analysis.recipe.matrix and count < analysis.rank:
        # The tests know nothing of groups, and the next component may be the one that shows them.
        links = study.remember(
            ("links", count), lambda: component_links(analysis.unrotated, count + 1)
        )
        notes += [f"Yet PC{count + 1} {link}." for link in links.get(count, [])[:1]]
    weak = [f"PC{x + 1}" for x in study.view.axes(analysis) if x >= count]
    if count and weak and not study.recipe.rotation:
        notes.insert(0, f"Read {joined(weak)} with care.")
    return " ".join(notes)


def adopt_button(count: int, key: str) -> None:
    adopt = session.change(lambda study: study.keeping(count))
    st.button(f"Keep {count:,}", key=f"adopt_{key}", on_click=adopt, disabled=not count)


def rules(study: Study, parallel: ParallelAnalysis | None) -> None:
    analysis = study.analysis
    target = study.view.target or 0.95
    answers: dict[str, tuple[int | None, str]] = {
        "Variance target": (
            analysis.components_for(target),
            f"The fewest that keep {target * 100:g}% of the variance.",
        )
    }
    answers |= {name: (n, RULES[name].meaning) for name, n in rule_counts(analysis).items()}
    answers["Parallel analysis"] = (
        parallel.components if parallel else None,
        f"Larger than in 95% of {DRAWS} tables of {phrases.CHANCE(analysis)} (seed {SEED}).",
    )
    validation, reason = study.validation, obstacle(analysis)
    answers["Cross-validation"] = (
        validation.components if validation else None,
        reason or "The fewest that predict held-out cells about as well as any number.",
    )
    cards = st.columns(len(answers), border=True)
    for card, (name, (count, meaning)) in zip(cards, answers.items(), strict=True):
        with card:
            st.metric(name, "not run" if count is None else f"{count:,}")
            if count is not None:
                adopt_button(count, name)
            st.caption(meaning)
    widgets.caption(weights_note(analysis))


def error_curve(study: Study) -> None:
    if reason := obstacle(study.analysis):
        widgets.info(reason)
    elif validation := study.validation:
        widgets.chart(variance.error_curve(study.analysis, validation), "cross_validation")
    else:
        st.caption("This table is large, so cross-validation runs only when you click above.")


def reconstruction(study: Study) -> None:
    analysis, kept = study.analysis, study.kept
    alt = "How much of each feature the kept components recover"
    shares = study.remember(("recovered", kept), lambda: recovered_share(analysis, kept)) * 100
    title = f"Variance recovered by {counted(kept, 'component')} (%)"
    if (positions := feature_positions(analysis)) is not None:
        figure = curves(positions, shares.to_frame("recovered"), title, alt)
    else:
        figure = ranked_bars(shares.nsmallest(_MOST_BARS)[::-1], title, alt, limits=(0, 100))
        if len(shares) > _MOST_BARS:
            st.caption(f"The {_MOST_BARS} of {len(shares):,} features that are recovered least.")
    widgets.chart(figure, "reconstruction")
    widgets.caption(correlations_note(analysis, "The variances"))


def scree(study: Study, parallel: ParallelAnalysis | None) -> None:
    analysis = study.analysis
    picture, numbers = st.columns([5, 3], gap="medium")
    with picture:
        st.segmented_control(
            "Scree of",
            ("shares", "eigenvalues"),
            format_func=str.capitalize,
            required=True,
            label_visibility="collapsed",
            **session.bound("scree_of", study.view.scree, lambda s, new: s.with_view(scree=new)),
        )
        widgets.chart(variance.scree(study, parallel), "scree")
    table = analysis.variance_table() * [1, 100, 100]
    table.columns = ["eigenvalue", "share", "cumulative"]
    # Decimals line up, but would show too little or too much of unscaled data's eigenvalues.
    digits = "%.3f" if table["eigenvalue"].between(0.01, 1000).all() else "%.4g"
    formats = widgets.numbers(digits, ["eigenvalue"]) | widgets.numbers("%.2f%%", table.columns[1:])
    numbers.dataframe(
        table,
        column_config=formats,
        alt="Eigenvalues and shares",
        height="content" if len(table) <= 13 else 480,
    )

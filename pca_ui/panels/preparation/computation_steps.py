"""Each step of the computation, with its formula and this data's numbers."""

import numpy as np
import pandas as pd
import streamlit as st

import pca_core as pc
from pca_core.base.notes import counted, joined
from pca_core.exporting.methods import reading_sentences
from pca_core.results import phrases
from pca_core.results.preparation.computation import (
    compare_with_sklearn,
    covariance_corner,
    no_second_opinion,
    rescaling_sentence,
    spreads,
)
from pca_ui.charts.rows.projection import small_projection
from pca_ui.charts.variables.feature_charts import heat_map
from pca_ui.panels import text, widgets
from pca_ui.state.study import Study

_MOST_COVARIANCE_FEATURES = 50
_MOST_CELLS_CHECKED_UNASKED = 5_000_000


def preparation(study: Study) -> None:
    """What was done before the scaling, in the steps' own words."""
    if steps := study.remember("earlier steps", lambda: _earlier_steps(study)):
        widgets.caption(f"Before step 1: {' '.join(steps)}")


def reversal_note(analysis: pc.Analysis) -> str:
    """Name the components whose signs are the user's, in a sentence that follows another."""
    positions = sorted(x for x in analysis.recipe.reversed_components if x < analysis.rank)
    if not positions:
        return ""
    names = joined(map(analysis.components.number, positions))
    return f" You then reversed {names}, and the numbers here include that."


def standardise(analysis: pc.Analysis) -> None:
    scaling = analysis.pipeline.scaling
    by_share = analysis.categories and scaling.weighs_by_share
    which = "Numeric features" if by_share else "The features"
    st.markdown(f"{which} are {scaling.meaning}. That gives the matrix $X$.")
    st.latex(rf"X_{{ij}} = \frac{{x_{{ij}} - \bar x_j}}{{s_j}}, \qquad s_j = {scaling.formula}")
    for sentence in phrases.sentences(analysis, *phrases.CELLS):
        st.markdown(sentence)
    if by_share:
        st.markdown("For a category's 0/1 column, $s_j$ is the square root of its share.")
    widgets.table(spreads(analysis), "Each feature's mean and divisor")


def _earlier_steps(study: Study) -> list[str]:
    facts, pipeline = study.analysis.facts(), study.analysis.pipeline
    sentences = (step.sentence(facts) for step in pipeline.steps if step is not pipeline.scaling)
    return [*reading_sentences(study.dataset.table.options), *filter(None, sentences)]


def covariance(study: Study) -> None:
    analysis = study.analysis
    convention = analysis.convention
    divisor = "n - 1" if convention.covariance_ddof else "n"
    if entries := phrases.COVARIANCES(analysis):
        st.markdown(f"{entries} {phrases.WEIGHTS_USED(analysis).format('')}".strip())
    else:
        products = phrases.PRODUCTS(analysis)
        st.latex(rf"C = \frac{{{products}}}{{{divisor}}}, \qquad n = {analysis.n_rows}")
        if symbols := phrases.PRODUCT_SYMBOLS(analysis):
            st.markdown(symbols)
    corner = study.remember(
        "covariance", lambda: covariance_corner(analysis, _MOST_COVARIANCE_FEATURES)
    )
    figure = heat_map(corner, "Covariance", "The covariance matrix", signed=True)
    widgets.chart(figure, "covariance")
    if analysis.recipe.scaling == "standard" and convention.sd_ddof < convention.covariance_ddof:
        st.caption("The diagonal is n / (n − 1), not 1, because scikit-learn scales by n.")
        if also := phrases.OFF_DIAGONAL(analysis):
            st.caption(also)
    if len(corner) < analysis.n_features:
        st.caption(f"The first {len(corner)} of {analysis.n_features:,} features.")
    if not analysis.moments.has_cross_products:
        st.caption(f"With this many features, $C$ is never formed. {phrases.SMALLER(analysis)}")


def eigenpairs(analysis: pc.Analysis) -> None:
    st.markdown(
        "An eigenvector $w$ is a direction that $C$ only stretches. Its eigenvalue $\\lambda$ is "
        f"the variance along it. The eigenvalues sum to {analysis.components.total_variance:.7g}."
    )
    st.latex(r"C\,w_k = \lambda_k w_k, \qquad \lambda_1 \ge \lambda_2 \ge \dots \ge 0")
    vectors = analysis.eigenvectors.iloc[: widgets.PREVIEW_COLUMNS - 1].T
    table = pd.concat([analysis.eigenvalues, vectors], axis=1)
    table.columns = pd.Index(["λ (eigenvalue)", *vectors.columns])
    widgets.table(table, "Each eigenvalue beside its eigenvector")


def projection_matrix(analysis: pc.Analysis, kept: int) -> None:
    st.markdown(
        "The first eigenvector, which has length one."
        if kept == 1
        else f"The first {kept} eigenvectors, side by side. Each has length one."
    )
    shape = rf"{analysis.n_features} \times {kept}"
    st.latex(rf"W = [\,w_1 \cdots w_k\,] \in \mathbb{{R}}^{{{shape}}}, \qquad W^\top W = I")
    widgets.table(analysis.eigenvectors.iloc[:, :kept], "The projection matrix")


def scores(analysis: pc.Analysis, kept: int) -> None:
    n, p = len(analysis.fitted), analysis.n_features
    st.latex(
        rf"\underset{{{n} \times {kept}}}{{Y}} = "
        rf"\underset{{{n} \times {p}}}{{X}} \; \underset{{{p} \times {kept}}}{{W}}"
    )
    first = np.arange(min(n, widgets.PREVIEW_ROWS))
    prepared, names = analysis.prepared(first), analysis.row_names(analysis.rows[first])
    table = (prepared @ analysis.eigenvectors.iloc[:, :kept]).set_axis(names)
    terms = zip(prepared.iloc[0, :3], analysis.components.weights[:3, 0], strict=True)
    products = " + ".join(f"({x:.4g} × {w:.4g})" for x, w in terms) + (" + …" if p > 3 else "")
    st.markdown(f"PC1 of {text.name(names[0])} is {products} = **{table.to_numpy()[0, 0]:.7g}**.")
    widgets.table(table, "The scores", n)
    if note := phrases.SCORES(analysis):
        st.caption(note)


def presenting(study: Study) -> None:
    """From the principal axes to the scores that the other pages show."""
    analysis, kept = study.analysis, study.kept
    if study.recipe.rotation:
        st.markdown(
            "The rotation finds the $T$ that makes the pattern $P$ simplest. $\\Lambda$ holds the "
            "kept eigenvalues, $\\Phi$ the components' correlations, and $F$ the scores."
            + reversal_note(analysis)
        )
        st.latex(r"P = W \Lambda^{1/2}\, T, \qquad \Phi = (T^\top T)^{-1}")
        st.latex(r"F = X B, \qquad B = W \Lambda^{-1/2}\, (T^\top)^{-1}")
    else:
        st.markdown("Each score is divided by the square root of its eigenvalue, from $\\Lambda$.")
        st.latex(r"F = X B, \qquad B = W \Lambda^{-1/2}")
    widgets.table(analysis.by_feature(analysis.components.weights[:, :kept]), "The weights B")


def sklearn_check(study: Study) -> None:
    analysis = study.analysis
    if reason := no_second_opinion(analysis):
        widgets.info(reason)
        return
    count = min(max(study.kept, 2), analysis.rank)
    key = ("sklearn", count)
    large = len(analysis.fitted) * analysis.n_features > _MOST_CELLS_CHECKED_UNASKED
    if large and key not in study.results.memo and not st.button("Run scikit-learn on every row"):
        st.caption("This table is large, so the comparison runs on request.")
        return
    with widgets.busy("Running scikit-learn…"):
        check = study.remember(key, lambda: compare_with_sklearn(analysis, count))
    verdict = (
        f"{rescaling_sentence(analysis)} The largest difference is {check.score_difference:.1e} in "
        f"the scores of {counted(count, 'component')}, and {check.eigenvalue_difference:.1e} in "
        "the eigenvalues."
    ).lstrip()
    if check.agrees:
        st.success(f"{verdict} That is rounding error.", icon=":material/check:")
    elif check.has_ties:
        st.info(f"{verdict} Some eigenvalues are equal, so any rotation of their axes is right.")
    else:
        st.warning(f"{verdict} That is more than rounding error.")
    if analysis.rank > 1:
        results = {
            "PCA Workbench": analysis.score_columns((0, 1)),
            "scikit-learn": check.scores[:, :2],
        }
        for side, (title, points) in zip(st.columns(2), results.items(), strict=True):
            with side:
                st.markdown(f"**{title}**")
                figure = small_projection(study, f"Scores by {title}", points)
                widgets.chart(figure, title.replace(" ", "_"), said="")
    given = phrases.GIVEN_TO_SKLEARN(analysis).format(phrases.OF_RANKS(analysis))
    st.caption(
        f"`sklearn.decomposition.PCA` {given} An axis's sign is arbitrary, so each of its axes was "
        "flipped where needed to match ours."
    )

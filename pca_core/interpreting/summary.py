"""The result in words, by rules from the numbers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pca_core.base.notes import Caution, Notes, counted, joined, named, quoted
from pca_core.fitting.analysis import Analysis
from pca_core.interpreting.associations import (
    MOST_COLUMNS,
    Associations,
    find_associations,
    outside_columns,
)
from pca_core.interpreting.grouping import group_rows
from pca_core.interpreting.outliers import find_outliers
from pca_core.interpreting.parallel import (
    ParallelAnalysis,
    is_far_above_noise,
    parallel_analysis,
)
from pca_core.interpreting.resampling import is_quick
from pca_core.interpreting.sentences import close_components

_MOST_DESCRIBED = 5
_NOTABLE_STRENGTH = 0.1
_SEPARATING_STRENGTH = 0.5
_FEW_ROWS = 20


def summarise(
    analysis: Analysis, components: int, parallel: ParallelAnalysis | None = None
) -> Notes:
    """A short reading of the result, as sentences.

    Args:
        analysis: The result.
        components: How many are kept.
        parallel: Its parallel analysis. If None, that is run here where it is needed or quick.
    """
    count = analysis.checked_count(components)
    if analysis.recipe.matrix:
        return _of_a_matrix(analysis, count)
    if parallel is None and (is_quick(analysis) or not is_far_above_noise(analysis)):
        parallel = parallel_analysis(analysis)
    sentences = [picture_sentence(analysis, range(min(2, analysis.rank)))]
    if count > 2:
        share = analysis.cumulative_ratio.iloc[count - 1]
        sentences[0] += f" The {count:,} kept components hold {share:.1%}."
    inherited = [note for note in analysis.notes if isinstance(note, Caution)]
    if parallel and not parallel.components and analysis.n_features > 1:
        verdict = Caution(
            "There is no structure to read: PC1 is no larger than in shuffled data. The features "
            "are unrelated, or the rows too few to show a relation."
        )
        return (verdict, *sentences, *inherited)

    real = min(count, parallel.components or 1) if parallel else count
    described = range(min(real, _MOST_DESCRIBED))
    links = find_associations(analysis, described, outside_columns(analysis)[:MOST_COLUMNS])
    for component in described:
        sentences.append(
            f"{ends_sentence(analysis, component)} {_link(analysis, links, component)}"
        )
    sentences = [sentence.strip() for sentence in sentences]
    if parallel and parallel.components and not parallel.decisive:
        sentences.append(Caution("PC1 is barely larger than in shuffled data. It may be chance."))
    if real < count:
        sentences.append(Caution(f"From PC{real + 1} on, components are no larger than chance."))
    return (
        *sentences,
        *close_components(analysis, real),
        *_row_cautions(analysis, count),
        *inherited,
    )


def _of_a_matrix(analysis: Analysis, count: int) -> Notes:
    share = analysis.cumulative_ratio.iloc[count - 1]
    return (
        f"The analysis is of a matrix, so there are no scores. {counted(count, 'component')} of "
        f"{analysis.rank:,} hold {share:.1%} of the variance.",
        *(ends_sentence(analysis, component) for component in range(min(count, _MOST_DESCRIBED))),
        *close_components(analysis, count),
        *(note for note in analysis.notes if isinstance(note, Caution)),
    )


def picture_sentence(analysis: Analysis, axes: Sequence[int]) -> str:
    share = analysis.explained_ratio.iloc[list(axes)].sum()
    names = joined(map(analysis.components.name, axes))
    warning = " Rows that look close may differ in the rest." if share < 0.5 else ""
    return f"The picture of {names} keeps {share:.1%} of the variance.{warning}"


def label_sentence(analysis: Analysis, axes: Sequence[int], column: str | None) -> str:
    """How the colouring column lies along the drawn axes. Empty where it cannot be said."""
    if column is None or column in (analysis.recipe.features or ()):
        return ""
    links = find_associations(analysis, axes, [column])
    if not links.measures:
        return ""
    strength = links.strength.iloc[0]
    found = strength[(links.p_values.iloc[0] < 0.05) & (strength >= _NOTABLE_STRENGTH)]
    if found.empty:
        return f"{quoted(column)} does not clearly follow these axes."
    parts = joined(f"{value:.1%} of {name}" for name, value in found.items())
    return f"{quoted(column)} accounts for {parts}."


def ends_sentence(analysis: Analysis, component: int) -> str:
    """The features that weigh most at each end."""
    weights = pd.Series(analysis.components.weights[:, component], analysis.features)
    strong = weights[weights.abs() >= 0.6 * weights.abs().max()]
    strong = strong.sort_values(key=np.abs, ascending=False)
    ends = [
        f"{direction} {named(names, 4)}"
        for direction, names in (
            ("high", strong[strong > 0].index),
            ("low", strong[strong < 0].index),
        )
        if len(names)
    ]
    share = analysis.explained_ratio.iloc[component]
    return (
        f"{analysis.components.name(component)} ({share:.1%}): rows at its positive end have "
        f"{', with '.join(ends)}; those at its negative end, the reverse."
    )


def _link(analysis: Analysis, links: Associations, component: int) -> str:
    strength = links.strength.iloc[:, component]
    strength = strength[
        (links.p_values.iloc[:, component] < 0.05) & (strength >= _NOTABLE_STRENGTH)
    ]
    if strength.empty:
        return ""
    column = str(strength.idxmax())
    figure = f"({links.measures[column]} {strength.max():.2f})"
    if links.measures[column] == "r²":
        return f"It goes with {quoted(column)} {figure}."
    groups = group_rows(analysis, column)
    sizes = np.bincount(groups.codes)[: groups.named]
    sums = np.bincount(groups.codes, analysis.score_columns([component])[:, 0])[: groups.named]
    means = np.divide(sums, sizes, out=np.full(len(sizes), np.nan), where=sizes > 0)
    high, low = (quoted(groups.levels[i]) for i in (np.nanargmax(means), np.nanargmin(means)))
    verb = "separates" if strength.max() >= _SEPARATING_STRENGTH else "partly separates"
    return f"It {verb} the groups of {quoted(column)} {figure}: {high} is highest, {low} lowest."


def _row_cautions(analysis: Analysis, components: int) -> Notes:
    notes = []
    leverage = analysis.score_columns([0])[:, 0] ** 2
    if analysis.n_rows >= 10 and leverage.max() > leverage.sum() / 2:
        name = analysis.row_names(analysis.rows[[leverage.argmax()]])[0]
        notes.append(f"{quoted(name)} alone makes more than half of PC1. Check that row.")
    # At this level, clean data has no flag at all 19 times in 20.
    strict = find_outliers(analysis, components, 1 - 0.025 / analysis.n_rows)
    if far := strict.flag_count:
        names = named(analysis.row_names(analysis.rows[strict.worst(min(far, 3))]))
        notes.append(f"Farther out than chance explains: {counted(far, 'row')}, led by {names}.")
    if analysis.n_rows < _FEW_ROWS:
        notes.append(f"With {analysis.n_rows} rows, another sample could give other components.")
    return tuple(map(Caution, notes))

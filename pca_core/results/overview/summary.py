"""The result in words, by rules from the numbers."""

from collections.abc import Sequence

from pca_core.base.notes import Caution, Notes, counted, joined, quoted
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.needs import Need
from pca_core.preparing.suggested_recipe import made_from_the_data
from pca_core.results import phrases
from pca_core.results.optional import only_with
from pca_core.results.outliers.outlier_wording import outlier_caution
from pca_core.results.overview.column_links import MOST_LINKED, NOTABLE_STRENGTH, component_links
from pca_core.results.overview.component_ends import ends_sentence
from pca_core.results.retention.cross_validation import CrossValidation
from pca_core.results.retention.evidence import Evidence
from pca_core.results.retention.parallel_analysis import ParallelAnalysis
from pca_core.results.variables.adjusted_tests import adjusted_column_sentence
from pca_core.results.variables.associations import find_associations
from pca_core.results.variables.rotation_wording import rotation_summary
from pca_core.results.weighted_statistics import worth_sentence
from pca_core.results.wording import close_components

_MOST_DESCRIBED = 5
_WEAK = 0.01
_FEW_ROWS = 20


def summarise(
    analysis: Analysis,
    components: int,
    parallel: ParallelAnalysis | None = None,
    validation: CrossValidation | None = None,
) -> Notes:
    """A short reading of the result, as sentences.

    Args:
        analysis: The result.
        components: How many are kept.
        parallel: Its parallel analysis. If None, that is run here where it is needed.
        validation: Its cross-validation. If None, that is run here where it can be.
    """
    count = analysis.kept_count(components)
    return _of_rows(analysis, count, parallel, validation) or _of_a_matrix(analysis, count)


@only_with(Need.ROWS)
def _of_rows(
    analysis: Analysis,
    count: int,
    parallel: ParallelAnalysis | None,
    validation: CrossValidation | None,
) -> Notes:
    rotated = analysis.components.rotated
    evidence = Evidence.of(analysis.unrotated, count, parallel, validation)
    real, links = evidence.found, component_links(analysis, count)
    sentences = [picture_sentence(analysis, range(min(2, analysis.rank)))]
    if rotated:
        sentences.append(" ".join(rotation_summary(analysis)))
    elif count > 2:
        share = analysis.cumulative_ratio.iloc[count - 1]
        sentences[0] += f" The {count:,} kept components hold {share:.1%}."
    for component in sorted({*range(rotated or min(real, _MOST_DESCRIBED)), *links}):
        sentences.append(_described(analysis, component, links.get(component, [])))
    if count > MOST_LINKED:
        sentences.append(f"Components after PC{MOST_LINKED} are not described here.")
    if rotated:
        # The tests are of the principal axes.
        links = component_links(analysis.unrotated, count)
    inherited = [note for note in analysis.notes if isinstance(note, Caution)]
    if not real:
        return (evidence.verdict(links), *sentences, *inherited)
    return (
        *sentences,
        *evidence.cautions(links),
        *close_components(analysis, real),
        *_row_cautions(analysis, count),
        *inherited,
    )


def _of_a_matrix(analysis: Analysis, count: int) -> Notes:
    described = analysis.components.rotated or min(count, _MOST_DESCRIBED)
    share = analysis.cumulative_ratio.iloc[count - 1]
    return (
        f"The analysis is of a matrix, so there are no scores. {counted(count, 'component')} of "
        f"{analysis.rank:,} {'holds' if count == 1 else 'hold'} {share:.1%} of the variance.",
        *rotation_summary(analysis),
        *(ends_sentence(analysis, component) for component in range(described)),
        *close_components(analysis, count),
        *(note for note in analysis.notes if isinstance(note, Caution)),
    )


def picture_sentence(analysis: Analysis, axes: Sequence[int]) -> str:
    components = analysis.components
    share, names = components.share_of(axes), joined(map(components.mention, axes))
    warning = " Rows that look close may differ in the rest." if share < 0.5 else ""
    more = abs(share - components.shares[list(axes)].sum()) > 0.001
    why = ", including what they share with correlated components" if more else ""
    return f"The picture of {names} keeps {share:.1%} of the variance{why}.{warning}"


def label_sentence(
    analysis: Analysis, axes: Sequence[int], column: str | None, as_scale: bool | None = None
) -> str:
    """How the colouring column lies along the drawn axes. Empty where it cannot be said."""
    if column is None or column in (analysis.recipe.features or ()):
        return ""
    if column in made_from_the_data(analysis.recipe):
        return f"{quoted(column)} was made from the scores, so it is not tested against them."
    if said := adjusted_column_sentence(analysis, column):
        return said
    links = find_associations(analysis, axes, [column], as_scale)
    if not links.measures:
        return ""
    strength = links.strength.iloc[0]
    present = analysis.frame[column].notna().to_numpy()[analysis.rows].mean()
    among = f", among the {present:.0%} of rows that have a value" if present < 0.95 else ""
    found = strength[(links.screen.iloc[0] < 0.05) & (strength >= NOTABLE_STRENGTH)]
    if found.empty and len(weak := strength[(links.screen.iloc[0] < 0.05) & (strength >= _WEAK)]):
        return (
            f"{quoted(column)} follows these axes only weakly: it accounts for "
            f"{weak.max():.1%} of {weak.idxmax()}{among}."
        )
    if found.empty:
        return f"{quoted(column)} does not clearly follow these axes."
    parts = joined(f"{value:.1%} of {name}" for name, value in found.items())
    return f"{quoted(column)} accounts for {parts}{among}."


def _described(analysis: Analysis, component: int, links: list[str]) -> str:
    sentences = [f"It {link}." for link in links]
    if component < max(_MOST_DESCRIBED, analysis.components.rotated):
        return " ".join([ends_sentence(analysis, component), *sentences])
    return " ".join([f"{analysis.components.mention(component)} {links[0]}.", *sentences[1:]])


def _row_cautions(analysis: Analysis, components: int) -> Notes:
    notes = []
    leverage = analysis.unrotated.score_columns([0])[:, 0] ** 2 * analysis.row_weights
    total = analysis.solved.variances[0] * analysis.n_rows if analysis.whole else leverage.sum()
    if analysis.n_rows >= 10 and leverage.max() > total / 2:
        name = analysis.row_names(analysis.rows[[leverage.argmax()]])[0]
        notes.append(
            f"{quoted(name)} alone makes more than half of PC1. {phrases.CHECK_ROW(analysis)}"
        )
    notes += outlier_caution(analysis, components)
    if analysis.effective_rows < _FEW_ROWS:
        worth = worth_sentence(analysis)
        opening = f"{worth} Another" if worth else f"With {analysis.n_rows} rows, another"
        notes.append(f"{opening} sample could give other components.")
    return tuple(map(Caution, notes))

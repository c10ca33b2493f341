"""An analysis's notes: what was done, and what is allowed but probably not meant."""

import re
from collections.abc import Iterator
from itertools import filterfalse, islice

import numpy as np

from pca_core.base.columns import as_categories
from pca_core.base.notes import Caution, Notes, counted, joined, named, quoted
from pca_core.fitting.measured import Measured, supplementary_rows
from pca_core.fitting.solver import Solution
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.steps.encoding import MISSING_LEVEL
from pca_core.preparing.steps.row_filters import on_weights
from pca_core.preparing.suggested_recipe import unused_column_notes

_POSITION = re.compile(r"-?[0-9]+([.,][0-9]+)?")
_DOMINANT_SHARE = 0.8
_HEAVY_SKEW = 3.0
MANY_FILLED = 0.05
_FEWEST_SHARED_ROWS = 3
_FEW_EFFECTIVE = 0.2
_AT_THE_EDGE = 0.99


def notes_on(measured: Measured, recipe: Recipe, solution: Solution, left_out: Notes) -> Notes:
    """Every note of a fit, in the order of its steps. `left_out` is about constant features."""
    roles = (recipe.features, recipe.label, recipe.supplementary)
    if roles not in measured.column_notes:
        measured.column_notes[roles] = (
            unused_column_notes(measured.rows.frame, recipe),
            _labels_differing_in_case(measured, recipe),
        )
    unused, spellings = measured.column_notes[roles]
    remarks = (
        _weights(measured),
        *_supplementary_rows(measured),
        *_filled_cells(measured),
        *_pairs(measured, solution),
        _missing_categories(measured),
        _dominant_feature(measured, solution),
        _redundant_features(measured, solution),
        _skewed_features(measured),
        _strangers_in_a_spectrum(measured),
    )
    return (*unused, *measured.notes, *left_out, *filter(None, remarks), *spellings)


def unweighted_steps(measured: Measured) -> list[str]:
    """What those that had work to do, and took no notice of any weights, are called."""
    pipeline = measured.pipeline
    limits = [pipeline.gap_limits] if pipeline.gap_limits.is_set else []
    fills = [pipeline.fill] if pipeline.fill and measured.missing_cells else []
    return [x.unweighted for x in (*pipeline.column_steps, *limits, *fills) if x.unweighted]


def _weights(measured: Measured) -> str | None:
    if (column := measured.pipeline.recipe.weights) is None:
        return None
    n, effective = measured.moments.n, measured.effective_rows
    if effective == n:
        return f"The weights in {quoted(column)} are all equal, so they change nothing."
    said = on_weights(column, effective, unweighted_steps(measured))
    if effective < _FEW_EFFECTIVE * n:
        return Caution(f"{said} So a few of the {n:,} rows steer the result.")
    return said


def _supplementary_rows(measured: Measured) -> Notes:
    rows = None if measured.whole else supplementary_rows(measured.pipeline, measured.rows)
    notes = () if rows is None else rows.notes
    return tuple(f"Among the supplementary rows: {x}" for x in notes if x not in measured.notes)


def _filled_cells(measured: Measured) -> Notes:
    cells, encoder = measured.missing_cells, measured.rows.encoder
    numbers = {name: cells[name] for name in encoder.numbers if name in cells}
    if not (filled := sum(numbers.values())) or (fill := encoder.fill) is None:
        return ()
    share = filled / (measured.moments.n * measured.n_numbers)
    worst = sorted(numbers, key=lambda name: -numbers[name])
    note = (
        f"Filled {counted(filled, 'missing cell')} ({share:.1%} of the numbers) {fill.source}: "
        f"{joined(f'{numbers[n]:,} in {quoted(n)}' for n in worst)}."
    )
    if encoder.is_latent:
        note += " The correlations do not use them."
    elif share > MANY_FILLED and fill.weakens_correlations:
        note = Caution(f"{note} That weakens the correlations.")
    elif share > MANY_FILLED and fill.mixes_columns and fill.estimator == "sample":
        note += " Predicted cells carry less noise than real ones, so leading shares can run high."
    return (note, *map(Caution, fill.caveats(encoder.before(fill).numbers)))


def _pairs(measured: Measured, solution: Solution) -> Iterator[str]:
    if (shared := measured.moments.shared_rows) is None or shared.ndim == 1:
        return
    firsts, seconds = np.nonzero(np.triu(shared < _FEWEST_SHARED_ROWS, 1))
    if len(firsts):
        example = named(measured.rows.encoder.names[i] for i in (firsts[0], seconds[0]))
        yield Caution(
            f"Fewer than {_FEWEST_SHARED_ROWS} rows have both features of "
            f"{counted(len(firsts), 'pair')}, such as {example}. So the table says next to nothing "
            "of their relation."
        )
    latent = measured.rows.encoder.is_latent
    if latent:
        yield from _on_latent_variables(measured)
    if solution.repair:
        yield (
            f"The {'polychoric' if latent else 'pairwise'} matrix had negative eigenvalues, and "
            "was repaired. They were set to 0. "
            f"To keep the total variance, {100 * solution.repair:.3g}% of it was taken from the "
            "smallest of the others. The leading components are unchanged."
        )


def _on_latent_variables(measured: Measured) -> Iterator[str]:
    yield (
        "The correlations are polychoric, so the eigenvalues and loadings are those of the "
        "variables behind the answers. The scores are the standardised answers times the "
        "eigenvectors, so their variances differ from the eigenvalues."
    )
    root = np.sqrt(np.diagonal(scatter := measured.moments.scatter))
    firsts, seconds = np.nonzero(np.triu(np.abs(scatter) > _AT_THE_EDGE * np.outer(root, root), 1))
    if len(firsts):
        example = named(measured.rows.encoder.names[i] for i in (firsts[0], seconds[0]))
        yield Caution(
            f"The correlation is as good as 1 or −1 in {counted(len(firsts), 'pair')}, such as "
            f"{example}. An empty cell in a pair's table of answers can do that, where an answer "
            "is rare. Spearman's correlations are safer then."
        )


def _missing_categories(measured: Measured) -> str | None:
    texts = [name for name in measured.rows.encoder.categorical if name in measured.missing_cells]
    if not texts:
        return None
    return f"Missing categories in {named(texts)} form the level {quoted(MISSING_LEVEL)}."


def _dominant_feature(measured: Measured, solution: Solution) -> str | None:
    variances = solution.variances
    share = variances.max() / variances.sum()
    if len(variances) == 1 or share < _DOMINANT_SHARE:
        return None
    name = measured.rows.encoder.names[int(variances.argmax())]
    return Caution(
        f"{quoted(name)} alone holds {share:.1%} of the variance, so PC1 is little more than that "
        "column. Choose standard scaling to let every column count."
    )


def _redundant_features(measured: Measured, solution: Solution) -> str | None:
    encoder, axes = measured.rows.encoder, solution.components.weights
    by_design = encoder.encoding.idle_dimensions + sum(s.idle_dimensions for s in encoder.steps)
    possible = min(measured.moments.n - 1, len(encoder.sources) - by_design)
    lost = possible - len(solution.components)
    recipe = measured.pipeline.recipe
    if lost <= 0 or solution.repair or recipe.matrix or recipe.smoothing:
        return None
    outcome = f"so {counted(lost, 'eigenvalue')} of 0 cannot be chosen"
    if not measured.moments.has_cross_products:
        return f"Some rows or columns are redundant (combinations of others), {outcome}."
    # A feature is in a dependency exactly where the null space has weight on it.
    involved = np.flatnonzero(1 - np.einsum("ij,ij->i", axes, axes) > 1e-8)
    among = "" if by_design else f" ({named(encoder.names[i] for i in involved)})"
    return (
        f"Some features are redundant{among}: exact combinations of others, or far smaller than "
        f"the rest, {outcome}."
    )


def _skewed_features(measured: Measured) -> str | None:
    if measured.skews is None:
        return None
    if not len(skewed := np.flatnonzero(np.abs(measured.skews) > _HEAVY_SKEW)):
        return None
    return (
        f"Heavy skew in {counted(len(skewed), 'feature')}: "
        f"{named(measured.rows.encoder.names[i] for i in skewed)}. A few rows may steer the "
        "components. For amounts and counts, try a logarithm."
    )


def _strangers_in_a_spectrum(measured: Measured) -> str | None:
    names = measured.rows.encoder.numeric
    most = len(names) // 20
    strangers = list(islice(filterfalse(_POSITION.fullmatch, names), most + 1))
    if not 0 < len(strangers) <= most:
        return None
    return Caution(
        f"{named(strangers)} went in with {len(names) - len(strangers):,} features that are named "
        "by numbers, as in a spectrum. If it describes the samples, make it the label or leave "
        "it out."
    )


def _labels_differing_in_case(measured: Measured, recipe: Recipe) -> Notes:
    frame = measured.rows.frame
    levels = {c.column: c.levels for c in measured.rows.encoder.encoding.categories}
    if recipe.label is not None and frame[recipe.label].dtype.kind not in "iuf":
        levels[recipe.label] = tuple(as_categories(frame[recipe.label])[1])
    found = []
    for column, labels in levels.items():
        spellings: dict[str, list[str]] = {}
        for label in labels:
            spellings.setdefault(label.casefold(), []).append(label)
        found += [f"{named(s)} in {quoted(column)}" for s in spellings.values() if len(s) > 1]
    if not found:
        return ()
    return (Caution(f"Labels that differ only in case stay separate categories: {joined(found)}."),)

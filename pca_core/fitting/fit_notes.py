"""An analysis's notes: what was done, and what is allowed but probably not meant."""

import re
from itertools import filterfalse, islice

import numpy as np

from pca_core.base.notes import Caution, Notes, counted, joined, named, quoted
from pca_core.fitting.measured import Measured, supplementary_rows
from pca_core.fitting.solver import Solution
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.steps.encoding import MISSING_LEVEL
from pca_core.preparing.suggested_recipe import unused_column_notes

_POSITION = re.compile(r"-?[0-9]+([.,][0-9]+)?")
_DOMINANT_SHARE = 0.8
_HEAVY_SKEW = 3.0
MANY_FILLED = 0.05


def notes_on(measured: Measured, recipe: Recipe, solution: Solution, left_out: Notes) -> Notes:
    """Every note of a fit, in the order of its steps. `left_out` is about constant features."""
    roles = (recipe.features, recipe.label, recipe.supplementary)
    if roles not in measured.column_notes:
        measured.column_notes[roles] = unused_column_notes(measured.rows.frame, recipe)
    unused = measured.column_notes[roles]
    counts = (measured.moments.n, measured.effective_rows, unweighted_steps(measured))
    remarks = (
        *(step.note(*counts) for step in measured.pipeline.row_steps),
        *_supplementary_rows(measured),
        *_removed_effects(measured),
        *_filled_cells(measured),
        *measured.covariance.notes(measured.moments, measured.rows.encoder, solution.repair),
        _missing_categories(measured),
        _dominant_feature(measured, solution),
        _redundant_features(measured, solution),
        _skewed_features(measured),
        _strangers_in_a_spectrum(measured),
    )
    return (*unused, *measured.notes, *left_out, *filter(None, remarks))


def unweighted_steps(measured: Measured) -> list[str]:
    """What those that had work to do, and took no notice of any weights, are called."""
    pipeline = measured.pipeline
    limits = [pipeline.gap_limits] if pipeline.gap_limits.is_set else []
    fills = [pipeline.fill] if pipeline.fill and measured.missing_cells else []
    return [x.unweighted for x in (*pipeline.column_steps, *limits, *fills) if x.unweighted]


def _supplementary_rows(measured: Measured) -> Notes:
    rows = None if measured.whole else supplementary_rows(measured.pipeline, measured.rows)
    notes = () if rows is None else rows.notes
    return tuple(f"Among the supplementary rows: {x}" for x in notes if x not in measured.notes)


def _removed_effects(measured: Measured) -> Notes:
    encoder = measured.rows.encoder
    if (step := encoder.adjustment) is None:
        return ()
    said = f"Removed the effect of {step.asked.describe()}."
    if step.asked.keep:
        said += " What is kept can look stronger than it is. The test of groups allows for that."
    if not encoder.categorical:
        return (said,)
    return said, Caution(f"The effect stays in the categories of {named(encoder.categorical)}.")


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
    note = measured.covariance.on_fill(note, fill, are_many=share > MANY_FILLED)
    return (note, *map(Caution, fill.caveats(encoder.before(fill).numbers)))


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
    lost = measured.expected_rank - len(solution.components)
    if lost <= 0 or solution.repair or measured.pipeline.recipe.smoothing:
        return None
    outcome = f"so {counted(lost, 'eigenvalue')} of 0 cannot be chosen"
    if not measured.moments.has_cross_products:
        return f"Some rows or columns are redundant (combinations of others), {outcome}."
    # A feature is in a dependency exactly where the null space has weight on it.
    involved = np.flatnonzero(1 - np.einsum("ij,ij->i", axes, axes) > 1e-8)
    among = "" if encoder.idle_dimensions else f" ({named(encoder.names[i] for i in involved)})"
    return (
        f"Some features are redundant{among}: exact combinations of others, or far smaller than "
        f"the rest, {outcome}."
    )


def _skewed_features(measured: Measured) -> str | None:
    """Name those that a logarithm would help: it draws in only a tail of high values."""
    if measured.skews is None:
        return None
    low, mean, high = measured.moments.low, measured.moments.mean, measured.moments.high
    # Only two values reach the largest variance that a range allows. Gaps blur that for 0 and 1.
    is_widest = np.isclose(measured.moments.variance(0), (high - mean) * (mean - low), 1e-9, 0)
    is_helped = (measured.skews > _HEAVY_SKEW) & (low >= 0) & ~is_widest & (high - low != 1)
    if not len(skewed := np.flatnonzero(is_helped)):
        return None
    return (
        f"Heavy skew in {counted(len(skewed), 'feature')}: "
        f"{named(measured.rows.encoder.names[i] for i in skewed)}. A few rows may dominate the "
        "components. For amounts and counts, try a logarithm."
    )


def _strangers_in_a_spectrum(measured: Measured) -> str | None:
    names = measured.rows.encoder.numeric
    most = len(names) // 20
    strangers = list(islice(filterfalse(_POSITION.fullmatch, names), most + 1))
    if not 0 < len(strangers) <= most:
        return None
    return Caution(
        f"{named(strangers)} was analysed with {len(names) - len(strangers):,} features that are "
        "named by numbers, as in a spectrum. If it describes the samples, make it the label or "
        "leave it out."
    )

"""Notes on choices that are allowed but probably not meant."""

import re
from itertools import filterfalse, islice

import numpy as np

from pca_core.arrays import Floats
from pca_core.columns import as_categories
from pca_core.eigen import Eigenpairs
from pca_core.notes import Caution, Notes, counted, joined, named, quoted
from pca_core.preparing.measuring import Measured
from pca_core.preparing.recipe import Recipe

_POSITION = re.compile(r"-?[0-9]+([.,][0-9]+)?")
_DOMINANT_SHARE = 0.8
_HEAVY_SKEW = 3.0
_SKEW_SAMPLE_CELLS = 500_000


def advise(measured: Measured, recipe: Recipe, variances: Floats, pairs: Eigenpairs) -> Notes:
    notes = (
        _dominant_feature(measured, variances),
        _redundant_features(measured, pairs),
        _skewed_features(measured, recipe),
        _strangers_in_a_spectrum(measured),
        _labels_differing_in_case(measured, recipe),
    )
    return tuple(note for note in notes if note)


def _dominant_feature(measured: Measured, variances: Floats) -> str | None:
    share = variances.max() / variances.sum()
    if len(variances) == 1 or share < _DOMINANT_SHARE:
        return None
    name = measured.encoder.names[int(variances.argmax())]
    return Caution(
        f"{quoted(name)} alone holds {share:.1%} of the variance, so PC1 is little more than that "
        "column. Choose standard scaling to let every column count."
    )


def _redundant_features(measured: Measured, pairs: Eigenpairs) -> str | None:
    encoder = measured.encoder
    # A full set of indicators sums to one, and a normalised row to a constant, by design.
    by_design = len(encoder.categories) * (encoder.recipe.encoding == "famd")
    by_design += encoder.recipe.row_normalisation != "none"
    possible = min(measured.moments.n - 1, len(encoder.sources) - by_design)
    lost = possible - pairs.vectors.shape[1]
    if lost <= 0:
        return None
    outcome = f"so {counted(lost, 'eigenvalue')} of 0 cannot be chosen"
    if not measured.moments.has_cross_products:
        return f"Some rows or columns are redundant (combinations of others), {outcome}."
    # A feature is in a dependency exactly where the null space has weight on it.
    involved = np.flatnonzero(1 - np.einsum("ij,ij->i", pairs.vectors, pairs.vectors) > 1e-8)
    among = "" if by_design else f" ({named(encoder.names[i] for i in involved)})"
    return (
        f"Some features are redundant{among}: exact combinations of others, or far smaller than "
        f"the rest, {outcome}."
    )


def _skewed_features(measured: Measured, recipe: Recipe) -> str | None:
    count = len(measured.encoder.kept)
    if not count or recipe.transform != "none":
        return None
    step = 1 + len(measured.rows) // max(_SKEW_SAMPLE_CELLS // count, 50)
    sample = measured.encoded.matrix(measured.rows[::step])[:count]
    sample -= measured.moments.mean[:count, np.newaxis]
    sample /= np.sqrt(measured.moments.variance(0))[:count, np.newaxis]
    skew = np.einsum("ij,ij,ij->i", sample, sample, sample) / sample.shape[1]
    skewed = np.flatnonzero(np.abs(skew) > _HEAVY_SKEW)
    if not len(skewed):
        return None
    return (
        f"Heavy skew in {counted(len(skewed), 'feature')}: "
        f"{named(measured.encoder.names[i] for i in skewed)}. A few rows may steer the "
        "components. For amounts and counts, try a logarithm."
    )


def _strangers_in_a_spectrum(measured: Measured) -> str | None:
    names = measured.encoder.numeric
    most = len(names) // 20
    strangers = list(islice(filterfalse(_POSITION.fullmatch, names), most + 1))
    if not 0 < len(strangers) <= most:
        return None
    return Caution(
        f"{named(strangers)} went in with {len(names) - len(strangers):,} features that are named "
        "by numbers, as in a spectrum. If it describes the samples, make it the label or leave "
        "it out."
    )


def _labels_differing_in_case(measured: Measured, recipe: Recipe) -> str | None:
    levels = {category.column: category.levels for category in measured.encoder.categories}
    if recipe.label is not None and measured.frame[recipe.label].dtype.kind not in "iuf":
        levels[recipe.label] = tuple(as_categories(measured.frame[recipe.label])[1])
    found = []
    for column, labels in levels.items():
        spellings: dict[str, list[str]] = {}
        for label in labels:
            spellings.setdefault(label.casefold(), []).append(label)
        found += [f"{named(s)} in {quoted(column)}" for s in spellings.values() if len(s) > 1]
    if not found:
        return None
    return Caution(f"Labels that differ only in case stay separate categories: {joined(found)}.")

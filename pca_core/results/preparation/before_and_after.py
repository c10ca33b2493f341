"""What the steps did to some of the rows: their curves, and their totals."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.columns import axis_numbers, number_strips, numeric_names
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.needs import Need
from pca_core.preparing.choices import NORMALISATION
from pca_core.results.optional import only_with

_MOST_CURVES = 30
_MOST_CURVE_POINTS = 1200
_FEWEST_CURVE_POINTS = 20
# The correlation of neighbouring points, above which a row is taken for a curve.
_SMOOTH = 0.8
_MOSTLY = 0.9
_MOST_TOTALS = 200
_FEWEST_COUNTED_FEATURES = 15
# Genotypes and ratings are whole numbers too, but small.
_LARGE_COUNT = 100
_FOR_SPECTRA = ("snv", "msc")


@dataclass(frozen=True, eq=False)
class Curves:
    """`before` and `after` are points by rows, along the ascending `axis`. NaN is no value."""

    # Among the fitted rows.
    places: Ints
    axis: Floats
    # Whether the axis is read from the features' names. Otherwise it counts them from 1.
    is_named: bool
    before: Floats
    # None where no step changes them.
    after: Floats | None
    sentence: str


@dataclass(frozen=True, eq=False)
class Totals:
    """One for each of the fitted rows at `places`. `after` is None without a normalisation."""

    places: Ints
    before: Floats
    after: Floats | None
    sentence: str


@only_with(Need.ROWS)
def row_curves(analysis: Analysis) -> Curves | None:
    """Some rows as they were read, and as they are just before centring and scaling.

    Args:
        analysis: The result.

    Returns:
        None unless the rows are smooth along an axis, or a step treats them as spectra.
    """
    recipe = analysis.recipe
    read = set(numeric_names(analysis.source))
    names = [name for name in analysis.pipeline.split_features(analysis.frame)[0] if name in read]
    as_spectra = bool(recipe.smoothing) or recipe.row_normalisation in _FOR_SPECTRA
    if len(names) < (2 if as_spectra else _FEWEST_CURVE_POINTS):
        return None
    axis = axis_numbers(names)
    # A few other features, such as a reference value, are no part of the curve.
    if (on_axis := np.isfinite(axis)).mean() >= _MOSTLY:
        names, axis = list(compress(names, on_axis)), axis[on_axis]
    is_named = bool(np.isfinite(axis).all()) and len(np.unique(axis)) == len(axis)
    if not (is_named or as_spectra):
        return None
    axis = axis if is_named else np.arange(1.0, len(names) + 1)
    order, places = np.argsort(axis), _spread_over(len(analysis.fitted), _MOST_CURVES)
    rows = analysis.fitted.at(places)
    before = np.vstack(number_strips(analysis.source.iloc[rows.positions], names)).astype(float)
    before[np.isinf(before)] = np.nan
    if not (as_spectra or recipe.axis_range or _is_smooth(before[order])):
        return None
    done = dict(zip(analysis.encoder.numbers, rows.matrix(), strict=False))
    after = np.array([done.get(name, np.full(len(places), np.nan)) for name in names])
    drawn = order[_spread_over(len(order), _MOST_CURVE_POINTS)]
    changed = not np.array_equal(before, after, equal_nan=True)
    parts = [
        "Top: the raw data. Bottom: after every step except centring and scaling."
        if changed
        else "No step changes these curves before they are centred and scaled.",
        _sampled(len(places), analysis.n_rows, "rows"),
        _sampled(len(drawn), len(names), "points of each curve"),
    ]
    sentence = " ".join(filter(None, parts))
    return Curves(
        places, axis[drawn], is_named, before[drawn], after[drawn] if changed else None, sentence
    )


@only_with(Need.ROWS)
def row_totals(analysis: Analysis) -> Totals | None:
    """Some rows' sums over the numeric features, going into the normalisation and coming out.

    Args:
        analysis: The result.

    Returns:
        None unless the table looks like counts, or its rows are normalised as amounts are.
    """
    recipe, encoder = analysis.recipe, analysis.encoder.numbers_only()
    if recipe.row_normalisation in _FOR_SPECTRA:
        return None
    fields = [step.field for step in encoder.steps]
    at = fields.index(NORMALISATION.field) if NORMALISATION.field in fields else None
    if at is None and len(encoder.numeric) < _FEWEST_COUNTED_FEATURES:
        return None
    places = _spread_over(len(analysis.fitted), _MOST_TOTALS)
    rows = analysis.fitted.at(places)

    def after_steps(count: int) -> Floats:
        return rows.under(replace(encoder, steps=encoder.steps[:count])).matrix()

    cells = after_steps(at or 0)
    if at is None and not _are_counts(cells[~np.isnan(cells)]):
        return None
    before = np.nansum(cells, axis=0)
    after = None if at is None else np.nansum(after_steps(at + 1), axis=0)
    parts = [
        _sampled(len(places), analysis.n_rows, "rows"),
        f"Their totals over {len(cells):,} features are {_span(before)}"
        + ("." if after is None else f" before normalising, and {_span(after)} after."),
    ]
    return Totals(places, before, after, " ".join(filter(None, parts)))


def _spread_over(count: int, most: int) -> Ints:
    """Up to `most` of `count` places, evenly spaced from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def _sampled(shown: int, total: int, what: str) -> str:
    return f"Showing {shown:,} of {total:,} {what}, evenly spaced." if shown < total else ""


def _is_smooth(curves: Floats) -> bool:
    known = ~np.isnan(curves)
    mean = np.nansum(curves, axis=0) / np.maximum(known.sum(axis=0), 1)
    centred = np.where(known, curves - mean, 0)
    centred /= np.abs(centred).max() or 1
    return bool((centred[1:] * centred[:-1]).sum() > _SMOOTH * (centred**2).sum())


def _are_counts(cells: Floats) -> bool:
    whole = len(cells) and cells.min() >= 0 and (cells == np.floor(cells)).all()
    return bool(whole and cells.max() >= _LARGE_COUNT)


def _span(totals: Floats) -> str:
    low, high = (f"{x:,.0f}" if abs(x) >= 1000 else f"{x:.4g}" for x in (min(totals), max(totals)))
    return f"all {low}" if low == high else f"from {low} to {high}"

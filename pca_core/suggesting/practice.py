"""Advice: what a field usually does with a table like this one."""

from collections.abc import Iterator

import numpy as np

from pca_core.fitting.analysis import Analysis
from pca_core.interpreting.variables import feature_positions
from pca_core.suggesting.suggestion import Suggestion, Weight

_FEWEST_COUNTED_FEATURES = 15
_FEWEST_WAVELENGTHS = 20
_ROWS_LOOKED_AT = 50


def _is_untouched(analysis: Analysis) -> bool:
    steps = analysis.pipeline.number_steps
    return analysis.recipe.scaling == "standard" and all(step.only_fills for step in steps)


def counts(analysis: Analysis) -> Iterator[Suggestion]:
    moments, p = analysis.moments, analysis.n_features
    wide = p >= max(_FEWEST_COUNTED_FEATURES, 2 * analysis.n_rows) and p == analysis.n_numbers
    if not (wide and _is_untouched(analysis) and moments.low.min() >= 0):
        return
    first = analysis.fitted.at(np.arange(min(analysis.n_rows, _ROWS_LOOKED_AT))).matrix()
    # Genotypes and ratings are whole numbers too, but small.
    if (first % 1 == 0).all() and moments.high.max() >= 100 and first.sum(axis=0).min() > 0:
        yield Suggestion(
            Weight.ADVICE,
            "These look like counts. They are usually scaled to one total for each sample, logged, "
            "and then only centred.",
            "Otherwise PC1 often shows how deeply each sample was read.",
            "Prepare them as counts",
            recipe={"row_normalisation": "total", "transform": "log1p", "scaling": "none"},
        )


def spectra(analysis: Analysis) -> Iterator[Suggestion]:
    if analysis.n_features < _FEWEST_WAVELENGTHS or not _is_untouched(analysis):
        return
    if (positions := feature_positions(analysis)) is None:
        return
    years = ((positions >= 1800) & (positions <= 2100)).all() and np.ptp(np.diff(positions)) == 0
    curve = analysis.moments.mean - analysis.moments.mean.mean()
    if not years and curve[1:] @ curve[:-1] > 0.8 * (curve @ curve):
        yield Suggestion(
            Weight.ADVICE,
            "These look like spectra. They are usually only centred.",
            "Standardising lets the noise between the peaks count as much as the peaks.",
            "Centre only",
            recipe={"scaling": "none"},
        )

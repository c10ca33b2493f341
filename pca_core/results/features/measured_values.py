"""The numbers that are tested: after the steps, but not imputed, ranked, adjusted or scaled."""

from dataclasses import replace

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.encoder import Encoder
from pca_core.preparing.steps.adjustment import RemoveEffects
from pca_core.preparing.steps.correlations import Correlation
from pca_core.preparing.steps.feature_selection import Selection
from pca_core.preparing.steps.step import Fill, NumberStep


def measured_values(analysis: Analysis, places: Ints, feature: int | None = None) -> Floats:
    """Give the numeric features, or one, by the rows at `places`. A missing cell is NaN."""
    encoder = _unscaled(analysis)
    rows = analysis.fitted.at(places).under(
        encoder if feature is None else encoder.take(np.array([feature]))
    )
    values = rows.matrix()
    if rows.has_gaps:
        values[rows.gaps()] = np.nan
    return values


def _unscaled(analysis: Analysis) -> Encoder:
    def is_late(step: NumberStep) -> bool:
        is_last_fill = isinstance(step, Fill) and analysis.pipeline.fills_last
        return is_last_fill or isinstance(step, Correlation | RemoveEffects)

    steps = analysis.encoder.steps
    end = next((i for i, step in enumerate(steps) if is_late(step)), len(steps))
    selections = (step for step in steps[end:] if isinstance(step, Selection))
    return replace(analysis.encoder.numbers_only(), steps=(*steps[:end], *selections))

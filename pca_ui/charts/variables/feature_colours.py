"""The features' colours, from a column of the feature information."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from pca_core.base.columns import as_numbers
from pca_core.preparing.steps.encoding import MISSING_LEVEL
from pca_core.results.groups.group_codes import group_column, has_few_whole_numbers
from pca_ui.charts import style
from pca_ui.charts.figure import ColourKey, Gradient
from pca_ui.charts.rows.cloud import group_colour
from pca_ui.state.study import Study


@dataclass(frozen=True, eq=False)
class FeatureColours:
    """`colours` has one for each feature, by name. `levels` says what the flat ones stand for."""

    column: str
    colours: pd.Series
    levels: dict[str, str]
    scale: Gradient | None = None

    def of(self, features: Iterable[str]) -> list[str]:
        return list(self.colours[list(features)])

    def key(self, features: Iterable[str]) -> ColourKey:
        """The legend for a figure that shows these `features`."""
        used = set(self.of(features))
        levels = {level: colour for level, colour in self.levels.items() if colour in used}
        return ColourKey(self.column, levels, self.scale)


def feature_colours(study: Study) -> FeatureColours | None:
    """As the View asks for them, if it does."""
    analysis = study.analysis
    if (column := study.view.feature_colour_column(analysis)) is None:
        return None
    values, names = analysis.about_features(column), analysis.features
    if values.dtype.kind not in "iuf" or has_few_whole_numbers(values):
        groups = group_column(values, column, np.arange(len(values)), style.MOST_GROUPS)
        colours = [group_colour(groups, code) for code in range(len(groups.levels))]
        levels = dict(zip(groups.levels, colours, strict=True))
        return FeatureColours(column, pd.Series(np.take(colours, groups.codes), names), levels)
    numbers = as_numbers(values)
    known = np.isfinite(numbers)
    shades, scale = pd.Series(style.INK, names), None
    if known.any():
        low, high = float(numbers[known].min()), float(numbers[known].max())
        scale = Gradient(np.array([low, high]), style.SEQUENTIAL, column, (low, high))
        shades[known] = np.array(_shades((numbers[known] - low) / (high - low or 1)))
    return FeatureColours(column, shades, {MISSING_LEVEL: style.INK}, scale)


def legend_for(colours: FeatureColours | None) -> Literal["right", "above", "none"]:
    """A colour bar has the right-hand side."""
    return "none" if colours is None else "above" if colours.scale else "right"


def _shades(shares: Iterable[float]) -> list[str]:
    """The colours at these `shares` of the way along the sequential scale."""
    stops, colours = zip(*style.SEQUENTIAL, strict=True)
    channels = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]).T
    mixed = np.column_stack([np.interp(list(shares), stops, channel) for channel in channels])
    return [f"#{row.tobytes().hex()}" for row in mixed.round().astype(np.uint8)]

"""Choices about what is shown. None of them changes the fit."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import Field, NonNegativeInt, PositiveInt, field_validator

from pca_core.base.errors import DataError
from pca_core.base.settings import Settings
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.model import Model
from pca_core.results.catalogue import Further
from pca_core.suggesting.applied import Applied
from pca_ui.state.figure_style import FigureStyle

# No column has an empty name, so this can mean "none" where None means "the label".
NO_COLUMN = ""
LONGEST_ROW_NOUN = 40
_WORDS = r"[^\W_](?:[^\W_]|[ '’-])*"


class Hidden(Settings):
    """The `levels` of a `column` that were hidden in a legend."""

    column: str
    levels: tuple[str, ...]


class View(Settings):
    components: PositiveInt = 2
    # Where set, the number of components follows this share of the variance.
    target: float | None = Field(default=None, gt=0, le=1)

    # Components by position.
    x: NonNegativeInt = 0
    y: NonNegativeInt = 1
    z: NonNegativeInt = 2
    colour: str | None = None
    gradient: bool | None = None
    # None follows the colour.
    shape: str | None = None
    # One for each column. It applies while that column gives the colours or the shapes.
    hidden: tuple[Hidden, ...] = ()
    row_labels: bool = False
    # Positions in the table, and a number of the most extreme rows. With neither, all or a few.
    labelled_rows: tuple[NonNegativeInt, ...] = ()
    extreme_labels: NonNegativeInt | None = None
    density: bool = False
    outline: Literal["none", "points", "mean", "hull"] = "none"
    biplot: bool = False
    arrow_count: PositiveInt = 8
    arrow_features: tuple[str, ...] = ()
    # Of the supplementary categories. None shows them where the user chose those columns.
    centres: bool | None = None
    # A column of the feature information.
    feature_colour: str | None = None

    statistic: Literal["correlations", "eigenvectors", "cos2", "contributions"] = "correlations"
    ranked_component: NonNegativeInt = 0
    search: str = ""
    # Draw the features as curves, though their names show no order.
    curves: bool = False
    scree: Literal["shares", "eigenvalues"] = "shares"
    level: float = Field(default=0.95, gt=0, lt=1)
    # The reasons of the suggestions that the user turned down.
    dismissed: tuple[str, ...] = ()
    # The corrections that were made with no click, whether or not they are still in force.
    applied: tuple[Applied, ...] = ()
    # Work of that release gets no correction unasked, and no question that it did not ask.
    from_release_1: bool = False
    # Whether a rotation has Kaiser normalisation, for while there is none.
    kaiser: bool = True
    # The label that another column took the place of, on Data.
    former_label: str | None = None
    figure_style: FigureStyle = FigureStyle()
    further: Further = Further()
    # The names of the results that were added to the report.
    exported: tuple[str, ...] = ()
    # What one row is, as the user typed it. Read it through row_noun.py.
    row_noun: str = Field(default="", max_length=LONGEST_ROW_NOUN)

    @field_validator("row_noun")
    @classmethod
    def _words_only(cls, text: str) -> str:
        if (text := " ".join(text.split())) and not re.fullmatch(f"{_WORDS}(/ ?{_WORDS})?", text):
            raise DataError("Name a row in plain words, such as patient or larva/larvae.")
        return text

    def hidden_levels(self, column: str) -> tuple[str, ...]:
        return next((one.levels for one in self.hidden if one.column == column), ())

    def hiding(self, column: str, levels: Sequence[str]) -> "View":
        """Hide just these `levels` of `column`. Other columns keep what they hide."""
        others = [one for one in self.hidden if one.column != column]
        own = [Hidden(column=column, levels=tuple(levels))] if levels else []
        return self.replace(hidden=[*others, *own])

    def kept(self, analysis: Analysis) -> int:
        if rotation := analysis.recipe.rotation:
            return rotation.components
        if self.target is not None:
            return analysis.components_for(self.target)
        return min(self.components, analysis.rank)

    def axes(self, analysis: Model, count: int = 2) -> tuple[int, ...]:
        """Distinct components that exist. Fewer than `count` only if the rank is lower."""
        wanted = (*(self.x, self.y, self.z)[:count], *range(count))
        return tuple(dict.fromkeys(axis for axis in wanted if axis < analysis.rank))[:count]

    def colour_column(self, analysis: Analysis) -> str | None:
        if self.colour == NO_COLUMN:
            return None
        return self.colour if self.colour in analysis.frame else analysis.recipe.label

    def feature_colour_column(self, model: Model) -> str | None:
        information = model.feature_information
        is_there = information is not None and self.feature_colour in information
        return self.feature_colour if is_there else None

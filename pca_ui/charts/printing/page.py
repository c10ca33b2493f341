"""One or several charts on a page."""

from collections.abc import Sequence
from dataclasses import dataclass

from pca_core.base.notes import Notes
from pca_ui.charts.figure import Figure
from pca_ui.state.figure_style import ChartStyle, FigureStyle, GroupStyle


@dataclass(frozen=True)
class Printed:
    """`data` is the file. `notes` say what could not be printed as it was asked for."""

    data: bytes
    height_mm: float
    notes: Notes


def print_figure(
    charts: Sequence[tuple[Figure, ChartStyle]], style: FigureStyle, *, in_doubt: bool = False
) -> Printed:
    """The `charts` as one file, with lettered panels if there are several.

    The layout does not depend on the format or the dpi, so a small PNG is a true preview.
    """
    raise NotImplementedError


def legend_entries(figure: Figure) -> list[GroupStyle]:
    """The groups of `figure` as they are printed by default, in order, with colour and shape."""
    raise NotImplementedError

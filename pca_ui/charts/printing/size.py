"""A printed figure and its size. The pages need these before Matplotlib is loaded."""

from dataclasses import dataclass

from pca_core.base.errors import DataError
from pca_core.base.notes import Notes
from pca_ui.state.figure_style import BITMAPS, FigureStyle

MM_PER_INCH = 25.4
MOST_PIXELS = 100_000_000


@dataclass(frozen=True)
class Printed:
    """`data` is the file. `notes` say what could not be printed as it was asked for."""

    data: bytes
    height_mm: float
    notes: Notes
    # For each chart's caption: how many points lie outside its limits, or nothing.
    cut_off: tuple[str, ...]


def check_size(style: FigureStyle, height_mm: float) -> None:
    """Raises DataError for a bitmap that is too large to make."""
    if style.format in BITMAPS and style.dpi > (most := highest_dpi(style, height_mm)):
        raise DataError(
            f"That is more than {MOST_PIXELS // 10**6} million pixels. At this size, use at most "
            f"{most} dpi, or PDF or SVG."
        )


def highest_dpi(style: FigureStyle, height_mm: float) -> int:
    return int(MM_PER_INCH * (MOST_PIXELS / (style.width_mm * height_mm)) ** 0.5)

"""One or several charts on a page, and that page as a file."""

import io
import threading
import warnings
from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Page
from PIL import Image

from pca_ui.charts.figure import Figure
from pca_ui.charts.printing.apply_style import restyled
from pca_ui.charts.printing.block import Block
from pca_ui.charts.printing.fonts import LINE, Lettering
from pca_ui.charts.printing.size import MM_PER_INCH, Printed, check_size, highest_dpi
from pca_ui.charts.style import ALERT
from pca_ui.state.figure_style import BITMAPS, WIDTHS, ChartStyle, FigureStyle

# The page is laid out at this resolution, so that a pixel is a point.
_POINTS = 72
_POINTS_A_MM = _POINTS / MM_PER_INCH
_EDGE = 2.5
# The height of a journal's page.
_TALLEST_MM = 247
_ROUNDS = 4
_SETTINGS: dict[str, Any] = {
    "text.parse_math": False,
    # Hinting would make a text's width depend on the dpi.
    "text.hinting": "none",
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "figure",
    "axes.facecolor": "none",
}
_NO_STAMPS: dict[str, dict[str, None]] = {
    "pdf": {"CreationDate": None, "Creator": None},
    "svg": {"Date": None, "Creator": None, "Type": None, "Format": None},
}
# Matplotlib's settings and fonts are shared by every thread.
_PRINTING = threading.Lock()


def print_figure(
    charts: Sequence[tuple[Figure, ChartStyle]], style: FigureStyle, *, in_doubt: bool = False
) -> Printed:
    """The `charts` as one file, with lettered panels if there are several.

    The layout does not depend on the format or the dpi, so a small PNG is a true preview.
    """
    lettering = Lettering(style.font_size or (12 if style.width_mm >= WIDTHS["A slide"] else 7))
    with (
        _PRINTING,
        matplotlib.style.context(["default", _SETTINGS, _lines(lettering.size)]),
        warnings.catch_warnings(),
    ):
        # The notes say it more plainly.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        page = lay_out(charts, style, lettering, in_doubt or any(x.in_doubt for x, _ in charts))
        height_mm = round(page.get_figheight() * MM_PER_INCH, 6)
        data = _file(page, style, height_mm)
        return Printed(data, height_mm, lettering.notes, tuple(lettering.cut_off))


def lay_out(
    charts: Sequence[tuple[Figure, ChartStyle]],
    style: FigureStyle,
    lettering: Lettering,
    in_doubt: bool,
) -> Page:
    """Text takes room from the plots, whose sizes decide the text. So it goes round a few times."""
    # Matplotlib's constrained layout cannot grow the page for a legend. In subfigures, one of ten
    # groups left its plot a quarter as tall as its neighbours, and out of line with them.
    width, gap = style.width_mm * _POINTS_A_MM, 1.6 * lettering.size
    page = Page((width / _POINTS, 1), _POINTS, facecolor="white")
    FigureCanvasAgg(page)
    columns = min(len(charts), style.columns or _usual_columns(len(charts), width / lettering.size))
    each = (width - 2 * _EDGE - gap * (columns - 1)) / columns
    letters = ascii_lowercase if len(charts) > 1 else [""]
    blocks = [
        Block(page, restyled(figure, chart, style.groups), chart, lettering, each, letter)
        for (figure, chart), letter in zip(charts, letters, strict=False)
    ]
    rows = [blocks[start : start + columns] for start in range(0, len(blocks), columns)]
    stamp = LINE * lettering.size if in_doubt else 0
    for _ in range(_ROUNDS):
        lettering.forget_notes()
        above, natural, below = (
            np.array([max(getattr(block, part) for block in row) for row in rows])
            for part in ("above", "natural_height", "below")
        )
        around = 2 * _EDGE + stamp + gap * (len(rows) - 1) + above.sum() + below.sum()
        height = _height_mm(style, (around + natural.sum()) / _POINTS_A_MM) * _POINTS_A_MM
        page.set_figheight(height / _POINTS)
        plots = natural * (height - around) / natural.sum()
        top = height - _EDGE - stamp
        for number, row in enumerate(rows):
            for column, block in enumerate(row):
                block.move(_EDGE + column * (each + gap), top, above[number], plots[number])
            top -= above[number] + plots[number] + below[number] + gap
    for block in blocks:
        block.finish()
    if in_doubt:
        corner, font = (1 - _EDGE / width, 1 - _EDGE / height), lettering.font(face="bold")
        page.text(*corner, "In doubt", color=ALERT, ha="right", va="top", fontproperties=font)
    return page


def _usual_columns(count: int, width_in_letters: float) -> int:
    wanted = 2 if count in (2, 4) else 3
    return max(1, min(wanted, int(width_in_letters / 23)))


def _height_mm(style: FigureStyle, natural: float) -> float:
    is_slide = style.width_mm == WIDTHS["A slide"]
    tallest = style.width_mm * 9 / 16 if is_slide else max(_TALLEST_MM, style.width_mm)
    return style.height_mm or float(np.ceil(min(natural, tallest)))


def _lines(size: float) -> dict[str, Any]:
    weights = ("axes.linewidth", "xtick.major.width", "ytick.major.width")
    pads = ("xtick.major.pad", "ytick.major.pad", "axes.labelpad")
    return dict.fromkeys(weights, size / 14) | dict.fromkeys(pads, 0.35 * size)


def _file(page: Page, style: FigureStyle, height_mm: float) -> bytes:
    check_size(style, height_mm)
    file = io.BytesIO()
    if style.format not in BITMAPS:
        # A cloud of points is a bitmap even here.
        dpi = min(style.dpi, highest_dpi(style, height_mm))
        page.savefig(file, format=style.format, dpi=dpi, metadata=_NO_STAMPS[style.format])
        return file.getvalue()
    # Matplotlib would cut off a part of a pixel, where this rounds it.
    width, height = np.round(page.get_size_inches() * style.dpi).astype(int).tolist()
    page.set_size_inches((width + 0.01) / style.dpi, (height + 0.01) / style.dpi)
    page.savefig(pixels := io.BytesIO(), format="rgba", dpi=style.dpi)
    picture = Image.frombuffer("RGBA", (width, height), pixels.getvalue()).convert("RGB")
    packing = {"compression": "tiff_lzw"} if style.format == "tiff" else {}
    picture.save(file, style.format, dpi=(style.dpi, style.dpi), **packing)
    return file.getvalue()

"""The text inside a plot: the names of arrows and points, and the numbers in cells."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from pca_core.base.arrays import Floats
from pca_core.base.notes import counted, named
from pca_ui.charts.figure import Arrow, Bars, Callout, Cells, Line, Mark, Panel, Points, Tag
from pca_ui.charts.printing.fonts import LINE, SMALLEST
from pca_ui.charts.printing.label_placement import Scene, Spot, place_labels
from pca_ui.charts.printing.marks import Pen

_PAD = 1.0
# Of the plot's width.
_WIDEST = 0.3
# More rows' labels stay near their points.
_MOST_ROAMING = 60
_MOST_COVERED = 0.1
_PLATE = {"boxstyle": "square,pad=0.05", "facecolor": "white", "linewidth": 0, "alpha": 0.7}


@dataclass(frozen=True)
class _Label:
    at: tuple[float, float]
    text: str
    face: str = ""
    is_row: bool = False


def write_labels(panel: Panel, axes: Axes, pen: Pen, taken: Floats) -> None:
    """Once the `axes` lie where they will stay. `taken` holds boxes on the page to keep off."""
    for mark in panel.marks:
        if isinstance(mark, Cells) and mark.printed is not None:
            _write_cells(mark, axes, pen)
    labels = sorted((x for mark in panel.marks for x in _labels(mark)), key=lambda x: x.is_row)
    if has_chosen_limits(panel):
        outside = {label for label in labels if not axes.viewLim.contains(*label.at)}
        if cut := [x.text for x in labels if x in outside and not x.is_row]:
            pen.lettering.note(f"The axis limits cut off the labels of {named(cut, 4)}.")
        labels = [label for label in labels if label not in outside]
    if not labels:
        return
    lettering, usual = pen.lettering, 0.9 * pen.lettering.size
    for size in dict.fromkeys([usual, max(0.75 * lettering.size, min(usual, SMALLEST))]):
        texts = [lettering.wrapped(x.text, _WIDEST * axes.bbox.width, size, x.face) for x in labels]
        scene = _scene(panel, axes, pen, labels, texts, size, taken)
        if all(spots := place_labels(scene)):
            break
    for label, text, spot in zip(labels, texts, spots, strict=True):
        if spot:
            _write(label, text, size, spot, axes, pen)
    if lacking := [x.text for x, spot in zip(labels, spots, strict=True) if not spot]:
        lettering.note(
            f"There is no room for {counted(len(lacking), 'label')}: {named(lacking, 4)}. Make "
            "the figure larger, or label fewer."
        )
    if _share_covered(panel, axes, [spot for spot in spots if spot]) > _MOST_COVERED:
        lettering.note("The labels lie over many points. Make the figure larger, or label fewer.")


def has_chosen_limits(panel: Panel) -> bool:
    return bool(panel.x.chosen_limits or panel.y.chosen_limits)


def _share_covered(panel: Panel, axes: Axes, spots: list[Spot]) -> float:
    rows = [x.at for x in panel.marks if isinstance(x, Points) and x.row_numbers is not None]
    if not rows:
        return 0
    places = axes.transData.transform(np.vstack(rows)) - axes.bbox.p0
    under = sum(Bbox.from_extents(*spot.box).count_contains(places) for spot in spots)
    return under / len(places)


def ink_of(panel: Panel, axes: Axes, pen: Pen) -> Floats:
    """Places on the page, about a point apart, that the marks cover."""
    parts = [np.empty((0, 2))]
    for mark in panel.marks:
        match mark:
            case Points():
                reach = 0.4 * pen.diameter(mark) * np.linspace(-1, 1, 2 if pen.is_crowded else 4)
                square = np.dstack(np.meshgrid(reach, reach)).reshape(-1, 1, 2)
                parts.append((axes.transData.transform(mark.at) + square).reshape(-1, 2))
            case Line():
                parts.append(_along(axes.transData.transform(mark.at)))
            case Arrow():
                parts.append(_along(axes.transData.transform([(0, 0), mark.tip])))
            case Bars():
                for place, length in zip(mark.positions, mark.lengths, strict=True):
                    for across in place + np.linspace(-0.35, 0.35, 8):
                        bar = np.array([(across, 0), (across, length)])
                        bar = bar[:, ::-1] if mark.horizontal else bar
                        parts.append(_along(axes.transData.transform(bar)))
    return np.vstack(parts)


def _along(corners: Floats) -> Floats:
    corners = corners[np.isfinite(corners).all(axis=1)]
    travelled = np.append(0, np.hypot(*np.diff(corners, axis=0).T).cumsum())
    steps = np.linspace(0, travelled[-1], min(int(travelled[-1]) + 2, 5_000))
    return np.column_stack([np.interp(steps, travelled, side) for side in corners.T])


def _labels(mark: Mark) -> list[_Label]:
    match mark:
        case Arrow():
            return [_Label(mark.tip, mark.label, "italic" if mark.dashed else "")]
        case Tag():
            return [_Label(mark.tip, mark.label, "bold")]
        case Callout():
            return [_Label(mark.at, mark.text, "bold" if mark.bold else "")]
        case Points() if mark.labels is not None:
            pairs = zip(mark.at.tolist(), mark.labels, strict=True)
            return [_Label((x, y), text, is_row=True) for (x, y), text in pairs]
    return []


def _scene(
    panel: Panel,
    axes: Axes,
    pen: Pen,
    labels: list[_Label],
    texts: list[str],
    size: float,
    taken: Floats,
) -> Scene:
    corner = axes.bbox.p0
    places = (axes.transData.transform([(0, 0), *(x.at for x in labels)]) - corner) @ (1, 1j)
    sizes = [
        complex(
            pen.lettering.width(text, size, x.face) + 2 * _PAD, size * LINE * len(text.split("\n"))
        )
        for x, text in zip(labels, texts, strict=True)
    ]
    is_row = np.array([x.is_row for x in labels])
    return Scene(
        tips=places[1:],
        sizes=np.array(sizes),
        outwards=np.exp(1j * np.angle(places[1:] - places[0])),
        may_roam=~is_row | (is_row.sum() <= _MOST_ROAMING),
        extent=complex(*axes.bbox.size),
        ink=ink_of(panel, axes, pen) - corner,
        taken=taken - np.tile(corner, 2),
        clearance=pen.points(4.5) * pen.point_size if is_row.any() else 1,
    )


def _write(label: _Label, text: str, size: float, spot: Spot, axes: Axes, pen: Pen) -> None:
    def in_data(x: float, y: float) -> Floats:
        return np.asarray(axes.transData.inverted().transform(axes.bbox.p0 + np.array([x, y])))

    x, y = in_data(*spot.box.reshape(2, 2).mean(axis=0))
    font = pen.lettering.font(size, label.face)
    look = {
        "ha": "center",
        "va": "center_baseline" if "\n" not in text else "center",
        "bbox": _PLATE,
    }
    axes.text(x, y, text, look, fontproperties=font, zorder=5, gid="label")
    if spot.needs_line:
        ends = np.array([label.at, in_data(spot.end.real, spot.end.imag)])
        axes.add_artist(Line2D(*ends.T, color="#707070", linewidth=pen.points(0.8), zorder=4))


def _write_cells(mark: Cells, axes: Axes, pen: Pen) -> None:
    rows, columns = mark.fill.values.shape
    cells = [
        (x, y, text.replace("-", "\N{MINUS SIGN}"))
        for y, row in enumerate(mark.printed or ())
        for x, text in enumerate(row)
    ]
    lettering, longest = pen.lettering, max((text for *_, text in cells), key=len)
    fitting = lettering.size * (axes.bbox.width / columns - 2) / lettering.width(longest)
    size = min(0.9 * lettering.size, fitting, axes.bbox.height / rows / 1.1)
    if size < min(SMALLEST, 0.9 * lettering.size):
        lettering.note("The cells are too small for their numbers. Make the figure larger.")
        return
    font = lettering.font(size)
    for x, y, text in cells:
        axes.add_artist(Text(x, y, text, ha="center", va="center_baseline", fontproperties=font))

"""Where labels go. Lengths are in points, and a box is left, bottom, right and top.

textalloc left out 14 of the 30 names of a correlation circle, and put others by the wrong arrow:
it has no way to prefer a free place to a near one.
"""

from dataclasses import dataclass

import numpy as np

from pca_core.base.arrays import Floats, Mask

_DIRECTIONS = np.exp(2j * np.pi * np.arange(24) / 24)
_NEAR = (0.35, 0.9, 1.6, 2.6, 4)
_FAR = (*_NEAR, 5.5, 7.5, 10, 13, 17)
# What a fault costs, as lines of distance.
_TURNED, _COVERING, _CROSSING, _MISTAKEN = 0.5, 14, 3, 2
_MOST_REVISED = 60
# Each starts with the labels that the last left out.
_TRIES = 5


@dataclass(frozen=True, eq=False)
class Spot:
    """A label's `box`, and where a line from its point meets it, if one is needed."""

    box: Floats
    end: complex
    needs_line: bool


@dataclass(frozen=True, eq=False)
class Scene:
    """Labels of `sizes` for the `tips`, all as x + iy, in a plot of `extent` from its corner.

    `ink` holds places on the points and lines, and `taken` boxes, such as a legend's.
    """

    tips: np.ndarray
    sizes: np.ndarray
    outwards: np.ndarray
    may_roam: Mask
    extent: complex
    ink: Floats
    taken: Floats
    clearance: float


def place_labels(scene: Scene) -> list[Spot | None]:
    """A spot for each label, or None where there is no room. The earlier ones choose first."""
    covered = _summed_ink(scene)
    options = [_Options(scene, label, covered) for label in range(len(scene.tips))]
    order = list(range(len(options)))
    if len(order) > _MOST_REVISED:
        return _in_turn(options, order)
    tries = []
    for _ in range(_TRIES):
        # A second and third turn let the first labels make way for those that came after them.
        tries.append(spots := _in_turn(options, order * 3))
        if all(spots):
            break
        order.sort(key=lambda label: spots[label] is not None)
    return min(tries, key=lambda spots: spots.count(None))


def _in_turn(options: list["_Options"], order: list[int]) -> list[Spot | None]:
    spots: list[Spot | None] = [None] * len(options)
    for label in order:
        spots[label] = None
        spots[label] = options[label].best(spots)
    return spots


class _Options:
    """The places that one label could take, with what each costs before others are placed."""

    def __init__(self, scene: Scene, label: int, covered: Floats) -> None:
        self.scene, self.tip = scene, scene.tips[label]
        size, line = scene.sizes[label], scene.sizes.imag.min()
        reach = np.repeat(_FAR if scene.may_roam[label] else _NEAR, len(_DIRECTIONS))
        way = np.resize(_DIRECTIONS, len(reach))
        ends = self.tip + way * (scene.clearance + (reach - _NEAR[0]) * line + 1)
        # Beside its point a label ends at it, and above or below it is centred.
        across = np.sign(way.real.round(3))
        upwards = np.where(abs(way.real) < 0.8, np.sign(way.imag), 0)
        corners = ends + (across - 1) * size.real / 2 + 1j * (upwards - 1) * size.imag / 2
        boxes = np.column_stack(
            [corners.real, corners.imag, (corners + size).real, (corners + size).imag]
        )
        others = np.delete(scene.tips, label)
        nearest = _gaps(boxes, others[others != self.tip]).min(axis=1, initial=np.inf)
        fits = (boxes[:, :2] >= 1).all(axis=1) & (nearest > scene.clearance)
        fits &= (boxes[:, 2:] <= (scene.extent.real, scene.extent.imag)).all(axis=1)
        fits &= ~_overlapping(boxes, scene.taken).any(axis=1)
        self.boxes, self.ends, reach = boxes[fits], ends[fits], reach[fits]
        doubtful = nearest[fits] < abs(self.ends - self.tip) + 0.6 * line
        self.needs_line = doubtful | (reach > _NEAR[0])
        turned = 1 - (way[fits] / scene.outwards[label]).real
        share = _share_covered(self.boxes, covered)
        self.costs = reach + _TURNED * turned + _COVERING * np.sqrt(share) + _MISTAKEN * doubtful

    def best(self, spots: list[Spot | None]) -> Spot | None:
        placed = [(self.scene.tips[i], spot) for i, spot in enumerate(spots) if spot]
        boxes = np.array([spot.box for _, spot in placed]).reshape(-1, 4)
        free = np.flatnonzero(~_overlapping(self.boxes, boxes).any(axis=1))
        starts = np.array([tip for tip, _ in placed], dtype=complex)
        ends = np.array([spot.end for _, spot in placed], dtype=complex)
        own = self.ends[free, np.newaxis]
        # A line through a label would tie that label to the wrong point.
        struck = _strikes(self.tip, own, boxes).any(axis=1)
        struck |= _strikes(starts, ends, self.boxes[free, np.newaxis]).any(axis=1)
        if struck.all():
            return None
        costs = self.costs[free] + _CROSSING * _cross(self.tip, own, starts, ends).sum(axis=1)
        place = free[np.where(struck, np.inf, costs).argmin()]
        return Spot(self.boxes[place], self.ends[place], bool(self.needs_line[place]))


def _summed_ink(scene: Scene) -> Floats:
    """How many squares of one point hold ink, below and to the left of each."""
    edges = [np.arange(np.ceil(side) + 1) for side in (scene.extent.real, scene.extent.imag)]
    inked = np.histogramdd(scene.ink, bins=edges)[0] > 0
    return np.pad(inked.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0))).astype(float)


def _share_covered(boxes: Floats, summed: Floats) -> Floats:
    left, bottom, right, top = boxes.round().astype(int).T
    inked = summed[right, top] - summed[left, top] - summed[right, bottom] + summed[left, bottom]
    return np.asarray(inked / np.maximum((right - left) * (top - bottom), 1))


def _overlapping(boxes: Floats, others: Floats) -> Mask:
    a, b = boxes[:, np.newaxis], others[np.newaxis]
    return np.asarray(((a[..., :2] < b[..., 2:]) & (b[..., :2] < a[..., 2:])).all(axis=2))


def _gaps(boxes: Floats, places: np.ndarray) -> Floats:
    left, bottom, right, top = boxes.T[..., np.newaxis]
    nearest = np.clip(places.real, left, right) + 1j * np.clip(places.imag, bottom, top)
    return np.asarray(abs(nearest - places))


def _cross(a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray) -> Mask:
    """Whether the line from `a` to `b` crosses that from `c` to `d`."""

    def side(start: np.ndarray, end: np.ndarray, place: np.ndarray) -> Floats:
        return np.asarray((np.conj(end - start) * (place - start)).imag)

    return (side(a, b, c) * side(a, b, d) < 0) & (side(c, d, a) * side(c, d, b) < 0)


def _strikes(start: np.ndarray, end: np.ndarray, boxes: Floats) -> Mask:
    left, bottom, right, top = np.moveaxis(boxes, -1, 0)
    rising = _cross(start, end, left + 1j * bottom, right + 1j * top)
    return rising | _cross(start, end, left + 1j * top, right + 1j * bottom)

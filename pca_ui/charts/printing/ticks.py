"""An axis's ticks and title, chosen to fit the length that it has. Lengths are in points."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axis import Axis as DrawnAxis
from matplotlib.ticker import MaxNLocator

from pca_core.base.arrays import Floats
from pca_core.base.dates import round_dates
from pca_ui.charts.figure import Axis
from pca_ui.charts.printing.fonts import LINE, SMALLEST, Lettering

_STEPS = [1, 2, 5, 10]


@dataclass(frozen=True)
class Room:
    """The `length` of an axis, and the `depth` that names beside it may take."""

    length: float
    depth: float
    is_across: bool


@dataclass(frozen=True, eq=False)
class Ticks:
    places: Floats
    texts: list[str]
    size: float
    is_turned: bool = False


def dress(
    drawn: DrawnAxis, axis: Axis, room: Room, lettering: Lettering, *, labelled: bool
) -> None:
    """Give the `drawn` axis its title and ticks. Only a `labelled` one's ticks have texts."""
    low, high = sorted(drawn.get_view_interval())
    if axis.names is None:
        ticks = numbered(axis, low, high, room, lettering)
    elif labelled and axis.names and not axis.hides_names:
        ticks = _named(axis, room.length / (high - low), room, lettering)
    else:
        ticks = Ticks(np.empty(0), [], lettering.size)
    texts = ticks.texts if labelled else [""] * len(ticks.texts)
    font = lettering.font(ticks.size)
    drawn.set_ticks(ticks.places, texts, fontproperties=font, rotation=90 * ticks.is_turned)
    drawn.set_tick_params(length=0 if axis.names is not None else 0.35 * lettering.size)
    title = lettering.wrapped(axis.title, room.length)
    drawn.set_label_text(title, fontproperties=lettering.font())


def numbered(axis: Axis, low: float, high: float, room: Room, lettering: Lettering) -> Ticks:
    """Round values from `low` to `high`, as many as have air between them."""
    size = lettering.size
    most = int(np.clip(room.length / (size * (4.5 if room.is_across else 3.2)), 3, 8))
    choices = []
    if axis.of_dates:
        places, texts = round_dates(low, high)
        choices = [(places[::every], texts[::every]) for every in range(1, len(places) + 1)]
    elif axis.tick_prefix is not None:
        whole = np.arange(np.ceil(low), np.floor(high) + 1)
        choices = [(whole, [f"{start}{x:zg}" for x in whole]) for start in (axis.tick_prefix, "")]
    for count in range(most, 0, -1):
        locator = MaxNLocator(count, steps=_STEPS, integer=axis.tick_prefix is not None)
        places = np.asarray(locator.tick_values(low, high))
        slack = 1e-9 * (high - low)
        places = places[(places >= low - slack) & (places <= high + slack)]
        choices.append((places, number_texts(places, in_percent=axis.in_percent)))
    for places, texts in choices:
        apart = np.diff(places).min(initial=np.inf) * room.length / (high - low)
        needed = max(map(lettering.width, texts), default=0) if room.is_across else size
        if apart >= needed + 0.5 * size:
            break
    return Ticks(places, texts, size)


def number_texts(values: Floats, *, in_percent: bool = False) -> list[str]:
    """Evenly spaced round `values`, all with the same decimals."""
    values = values * 100 if in_percent else values
    largest = np.abs(values).max(initial=0) or 1
    step = np.diff(values).min(initial=largest)
    decimals = max(0, -int(np.floor(np.log10(step * 1.001))))
    form = f"z{',' if largest >= 10_000 else ''}.{decimals}f"
    if not 1e-4 <= largest < 1e8:
        values = np.where(np.abs(values) < 1e-6 * step, 0, values)
        form = f".{int(np.log10(largest / step)) + 2}g"
    unit = "%" if in_percent else ""
    return [f"{x:{form}}{unit}".replace("-", "\N{MINUS SIGN}") for x in values]


def _named(axis: Axis, slot: float, room: Room, lettering: Lettering) -> Ticks:
    """`slot` is the length that one name has."""
    names = {i: text for i, name in enumerate(axis.names or ()) if (text := lettering.line(name))}
    places, size = np.array(list(names), dtype=float), lettering.size
    slot *= np.diff(places).min() if len(places) > 1 else 1
    if room.is_across:
        words = (word for name in names.values() for word in name.replace("_", "_ ").split())
        if max(map(lettering.width, words), default=0) <= slot - 0.4 * size:
            texts = [lettering.wrapped(name, slot - 0.4 * size) for name in names.values()]
            if all(text.count("\n") < 3 for text in texts):
                return Ticks(places, texts, size)
    if slot < min(SMALLEST, size):
        lettering.note(
            f"There is no room for {len(names)} names along an axis. Make the figure "
            f"{'wider' if room.is_across else 'taller'}."
        )
        return Ticks(np.empty(0), [], size)
    size = min(size, max(slot / 1.1, SMALLEST))
    wrapped = [lettering.wrapped(name, room.depth, size) for name in names.values()]
    texts = [
        text
        if (text.count("\n") + 1) * size * LINE <= slot or "\n" not in text
        else lettering.shortened(name, room.depth, size)
        for name, text in zip(names.values(), wrapped, strict=True)
    ]
    return Ticks(places, texts, size, room.is_across)

"""Arrows and labels as Plotly's annotations. static/labels.js moves the labels, by their `name`."""

from collections.abc import Sequence
from typing import Any

from pca_ui.charts import style
from pca_ui.charts.figure import Arrow, Callout, Guide, Mark, Points, Tag
from pca_ui.charts.plotly_traces import plain

# The browser writes here how many labels found no room.
_UNPLACED = {
    **{"name": "unplaced", "text": "", "visible": False, "showarrow": False, "font": {"size": 11}},
    **{"xref": "paper", "yref": "paper", "x": 0, "y": 0, "xanchor": "left", "yanchor": "bottom"},
}
# A light plate keeps a name readable over points, in either theme.
_PLATE = {"font": {"size": 12, "color": style.DARK_TEXT}, "bgcolor": "rgba(255, 255, 255, 0.85)"}


def annotations_of(marks: Sequence[Mark]) -> list[dict[str, Any]]:
    """The earlier labels get the better places, so the rows' come last. Shafts lie under all."""
    notes = [note for mark in marks for note in _annotations(mark)]
    notes.sort(key=lambda note: (note["name"] != "shaft", note["name"] == "row"))
    return [*notes, _UNPLACED] if notes else []


def _annotations(mark: Mark) -> list[dict[str, Any]]:
    match mark:
        case Callout():
            return [_label("callout", mark.at, mark.text, "b" if mark.bold else "")]
        case Tag():
            return [_label("feature", mark.tip, mark.label, "b") | _PLATE]
        case Arrow():
            # Plotly cannot dash an arrow, so there a line is the shaft and this is only the head.
            start = (0.95 * mark.tip[0], 0.95 * mark.tip[1]) if mark.dashed else (0, 0)
            shaft = {"name": "shaft", "axref": "x", "ayref": "y", "arrowhead": 2, "text": ""}
            label = _label("feature", mark.tip, mark.label, "i" if mark.dashed else "")
            return [_pointing(mark.tip, start, mark.colour, 1.4) | shaft, label | _PLATE]
        case Points() if mark.labels is not None:
            look = {"font": {"size": 11}, "standoff": mark.size / 2}
            pairs = zip(mark.at.tolist(), mark.labels, strict=True)
            return [_label("row", at, text) | look for at, text in pairs]
    return []


def _label(name: str, at: Sequence[float], text: object, tag: str = "") -> dict[str, Any]:
    shown = plain(text, style.LONGEST_LABEL)
    return _pointing(at, (0, -12), style.INK, 0.7) | {
        "name": name,
        "text": f"<{tag}>{shown}</{tag}>" if tag else shown,
        "opacity": 0,
        "arrowhead": 0,
        "borderpad": 0,
    }


def _pointing(
    at: Sequence[float], start: Sequence[float], colour: str, width: float
) -> dict[str, Any]:
    ends = {"x": at[0], "y": at[1], "ax": start[0], "ay": start[1]}
    return ends | {"arrowcolor": colour, "arrowwidth": width}


def guide_line(guide: Guide, axis_number: str) -> dict[str, Any]:
    """A shape across the whole plot whose axes have this number."""
    own, other = guide.axis, "y" if guide.axis == "x" else "x"
    ends = {f"{own}0": guide.at, f"{own}1": guide.at, f"{other}0": 0, f"{other}1": 1}
    line = {"color": guide.colour, "dash": guide.dash, "width": 1}
    return {"type": "line", "line": line} | ends | _guide_axes(guide, axis_number)


def guide_label(guide: Guide, axis_number: str) -> dict[str, Any]:
    if guide.axis == "x":
        # Along the line and inside the plot, since the legend lies above it.
        place = {"x": guide.at, "y": 1, "xanchor": "right", "yanchor": "top"}
    else:
        # In the margin, where no points can cover it.
        place = {"x": 1, "y": guide.at, "xanchor": "left", "yanchor": "middle"}
    text = {"text": plain(guide.label), "textangle": -90, "showarrow": False}
    return text | place | _guide_axes(guide, axis_number)


def _guide_axes(guide: Guide, number: str) -> dict[str, Any]:
    return {f"{x}ref": f"{x}{number}" + " domain" * (x != guide.axis) for x in "xy"}

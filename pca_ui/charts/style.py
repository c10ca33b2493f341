"""Colours, shapes and the layout that every figure starts from."""

from typing import Any

import plotly.graph_objects as go

from pca_core.model import Model

# Okabe and Ito's colours first, then Tol's. All are mid-toned, to show on light and on dark.
COLOURS = (
    *("#1f7fc2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#aa4499", "#999933"),
    *("#7a68d9", "#a6761d", "#44aa99", "#ee6677", "#b8b800", "#3f8f3f", "#c23b6b", "#8fa9d6"),
    *("#e8a38a", "#5f7f8f", "#c49bea", "#7fc97f"),
)
MOST_GROUPS = len(COLOURS)
SHAPES = (
    *("circle", "square", "diamond", "triangle-up", "cross", "x", "triangle-down", "star"),
    *("pentagon", "hourglass", "bowtie", "triangle-left", "triangle-right"),
)
SHAPES_3D = ("circle", "square", "diamond", "cross", "circle-open", "square-open", "diamond-open")
ACCENT, SECOND, ALERT = COLOURS[0], COLOURS[1], COLOURS[4]
INK = "#7d8590"
FAINT = "rgba(140, 148, 160, 0.45)"
SEQUENTIAL = [[0, "#5b4ba8"], [0.35, "#2a7fa8"], [0.7, "#35b779"], [1, "#e6c619"]]
# Zero is see-through, so it takes the page's own colour in either theme.
DIVERGING = [
    [0, "rgba(47,134,200,0.8)"],
    [0.5, "rgba(150,150,150,0.06)"],
    [1, "rgba(226,110,20,0.8)"],
]
STRENGTH = [[0, "rgba(47,134,200,0.04)"], [1, "rgba(47,134,200,0.8)"]]
HEIGHT = 540


def figure(height: int = HEIGHT, **layout: Any) -> go.Figure:
    """With no template, the page that shows the figure decides its fonts and background."""
    return go.Figure(layout=base_layout(height) | layout)


def base_layout(height: int) -> dict[str, Any]:
    return {
        "template": {},
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 34, "b": 10},
        "legend": {"itemsizing": "constant"},
        "hoverlabel": {"namelength": -1},
    }


def guide(dash: str = "dash", colour: str = INK) -> dict[str, Any]:
    return {"color": colour, "dash": dash, "width": 1}


def legend_above() -> dict[str, Any]:
    return {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}


def axis_title(model: Model, component: int) -> str:
    values = model.pairs.values
    return f"PC{component + 1} ({values[component] / values.sum():.1%})"

"""Colours, shapes and sizes."""

from collections.abc import Sequence

# Shares of the way from the lowest value to the highest, each with its colour.
ColourScale = Sequence[tuple[float, str]]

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
# Where a colour stands for a value, blue lies below zero and orange above.
NEGATIVE, POSITIVE = ACCENT, ALERT
# On paper the first colours lie further apart in lightness, so that a grey copy keeps them.
IN_PRINT = {ACCENT: "#14548c", SECOND: "#f2b134", COLOURS[3]: "#e9b5d3", ALERT: "#b84a00"}
SUPPLEMENTARY = "#c040c0"
INK = "#7d8590"
FAINT = "rgba(140, 148, 160, 0.45)"
SEQUENTIAL = [(0, "#5b4ba8"), (0.35, "#2a7fa8"), (0.7, "#35b779"), (1, "#e6c619")]
# Zero is see-through, so it takes the page's own colour in either theme.
DIVERGING = [
    (0, "rgba(47,134,200,0.8)"),
    (0.5, "rgba(150,150,150,0.06)"),
    (1, "rgba(226,110,20,0.8)"),
]
# For cells too small to print in. It is stronger, as no text must be read over it.
HEAT = [
    (0, "rgba(28,108,200,1)"),
    (0.25, "rgba(47,134,200,0.6)"),
    (0.5, "rgba(150,150,150,0.06)"),
    (0.75, "rgba(236,130,30,0.62)"),
    (1, "rgba(222,84,10,1)"),
]
# For both of those on paper. It grows lighter all the way, so that a grey copy keeps the signs.
SIGNED_IN_PRINT = [
    *((0, "#0a2463"), (0.25, "#33609f"), (0.5, "#929292"), (0.75, "#eda13c"), (1, "#ffdc8a")),
]
STRENGTH = [(0, "rgba(226,110,20,0.04)"), DIVERGING[-1]]
HEIGHT = 520
# Text on a light page, and on a dark one.
DARK_TEXT, LIGHT_TEXT = "#1f232b", "#f0f2f6"
# A browser handles this many points with ease, and a lasso round them stays a small message.
MOST_POINTS = 50_000
# Up to here points are vectors. Above, they are painted into a bitmap.
MOST_VECTOR_POINTS = 5_000
MOST_LABELS = 300
LONGEST_LABEL = 30

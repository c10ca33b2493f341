"""`pca-workbench figure`: a figure for print, from a saved analysis."""

import argparse
import sys
from pathlib import Path
from typing import Any, get_args

import pca_core as pc
from pca_ui.charts.catalogue import CHARTS
from pca_ui.command.output import check_output, listed
from pca_ui.figures import study_for, write_figure
from pca_ui.state.figure_style import LegendPlace
from pca_ui.state.upgrade import upgraded

_ARGUMENTS = ("run", "analysis", "out", "charts", "components", "axes")
_WHOLE, _NUMBER = {"type": int, "metavar": "N"}, {"type": float, "metavar": "N"}
_TEXT, _COLUMN = {"metavar": "TEXT"}, {"metavar": "COLUMN"}
_SWITCH = {"action": argparse.BooleanOptionalAction}
# Each flag's keywords for `add_argument`, and its help.
_FLAGS: dict[str, tuple[dict[str, Any], str]] = {
    "--components": (_WHOLE, "number of components to keep (default: as saved)"),
    "--axes": (_WHOLE | {"nargs": 2}, "the two components to draw, such as: 1 3"),
    "--width-mm": (_NUMBER, "the figure's width; a journal's column is 89, and its page 183"),
    "--height-mm": (_NUMBER, "the figure's height (default: to suit the chart)"),
    "--font-size": (_NUMBER, "the size of the text, in points"),
    "--point-size": (_NUMBER, "the size of the points, as a multiple of the usual"),
    "--x-min": (_NUMBER, "where the x axis starts, in the units of its ticks"),
    "--x-max": (_NUMBER, "where the x axis ends"),
    "--y-min": (_NUMBER, "where the y axis starts, in the units of its ticks"),
    "--y-max": (_NUMBER, "where the y axis ends"),
    "--dpi": (_WHOLE, "the resolution of a PNG or TIFF, in dots per inch"),
    "--columns": (_WHOLE, "how many panels stand side by side"),
    "--title": (_TEXT, "a title above the chart"),
    "--x-title": (_TEXT, "replace the x axis title"),
    "--y-title": (_TEXT, "replace the y axis title"),
    "--legend-title": (_TEXT, "replace the legend's title"),
    "--colour": (_COLUMN, "colour the points by this column"),
    "--shape": (_COLUMN, "give each group of this column its own shape"),
    "--frame": (_SWITCH, "draw a box round the plot"),
    "--equal-axes": (_SWITCH, "keep a projection's units equally long on both axes"),
    "--row-labels": (_SWITCH, "write each row's name beside its point"),
    "--legend": ({"choices": get_args(LegendPlace)}, "where to put the legend"),
    "--outline": (
        {"choices": ("none", "points", "mean", "hull")},
        "outline each group: a 95%% ellipse for its points or its mean, or its convex hull",
    ),
}


def describe_figure(command: argparse.ArgumentParser) -> None:
    command.set_defaults(run=figure, components=None, axes=None)
    command.add_argument("analysis", type=Path, help="a .pca file with its data")
    command.add_argument("out", type=Path, help="ends in .pdf, .svg, .png or .tiff")
    charts = f"one for each panel (default: projection), from: {', '.join(CHARTS)}"
    command.add_argument("charts", nargs="*", default=[], metavar="CHART", help=charts)
    for flag, (takes, meaning) in _FLAGS.items():
        command.add_argument(flag, help=meaning, **takes)


def figure(given: argparse.Namespace) -> None:
    """Prints the caption."""
    check_output([given.analysis])
    options = {name: value for name, value in vars(given).items() if name not in _ARGUMENTS}
    opened = upgraded(pc.load_analysis(given.analysis))[0]
    study = study_for(opened, given.components, given.axes, options)
    saved = write_figure(
        study, given.out, given.charts or ["projection"], options, [given.analysis]
    )
    print(listed(saved.notes), end="", file=sys.stderr)
    print(saved.caption)

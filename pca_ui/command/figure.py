"""`pca-workbench figure`: a figure for print, from a saved analysis."""

import argparse
import sys
from pathlib import Path
from typing import get_args

import pca_core as pc
from pca_ui.charts.catalogue import CHARTS
from pca_ui.command.output import check_output, listed
from pca_ui.figures import study_for, write_figure
from pca_ui.state.figure_style import LegendPlace
from pca_ui.state.upgrade import upgraded

_ARGUMENTS = ("run", "analysis", "out", "charts", "components", "axes")


def describe_figure(command: argparse.ArgumentParser) -> None:
    command.set_defaults(run=figure, components=None, axes=None)
    command.add_argument("analysis", type=Path, help="a .pca file with its data")
    command.add_argument("out", type=Path, help="ends in .pdf, .svg, .png or .tiff")
    command.add_argument(
        "charts", nargs="*", default=[], metavar="CHART", help=f"of: {', '.join(CHARTS)}"
    )
    command.add_argument("--components", type=int, metavar="K")
    command.add_argument("--axes", nargs=2, type=int, metavar="N", help="the components drawn")
    for flag in ("--width-mm", "--height-mm", "--font-size", "--point-size"):
        command.add_argument(flag, type=float, metavar="N")
    for flag in ("--x-min", "--x-max", "--y-min", "--y-max"):
        command.add_argument(flag, type=float, metavar="N")
    for flag in ("--dpi", "--columns"):
        command.add_argument(flag, type=int, metavar="N")
    for flag in ("--title", "--x-title", "--y-title", "--legend-title"):
        command.add_argument(flag, metavar="TEXT")
    for flag in ("--colour", "--shape"):
        command.add_argument(flag, metavar="COLUMN")
    for flag in ("--frame", "--equal-axes", "--row-labels"):
        command.add_argument(flag, action=argparse.BooleanOptionalAction)
    command.add_argument("--legend", choices=get_args(LegendPlace))
    command.add_argument("--outline", choices=("none", "points", "mean", "hull"))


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

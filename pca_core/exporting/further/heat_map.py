"""Heat map."""

from pca_core.exporting.further.request import Request


class HeatMap(Request):
    title = "Heat map"

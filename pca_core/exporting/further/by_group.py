"""Box plots by group."""

from pca_core.exporting.further.request import Request


class ByGroup(Request):
    title = "Box plots by group"

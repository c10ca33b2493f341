"""Each component described."""

from pca_core.exporting.further.request import Request


class Descriptions(Request):
    title = "Each component described"

"""Group differences."""

from pca_core.exporting.further.request import Request


class Groups(Request):
    title = "Group differences"

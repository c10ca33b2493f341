"""Over time."""

from pca_core.exporting.further.request import Request


class OverTime(Request):
    title = "Over time"

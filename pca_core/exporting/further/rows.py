"""Table of rows."""

from pca_core.exporting.further.request import Request


class RowTable(Request):
    title = "Table of rows"

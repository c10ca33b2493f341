"""Clusters."""

from pca_core.exporting.further.request import Request


class Clusters(Request):
    title = "Clusters"

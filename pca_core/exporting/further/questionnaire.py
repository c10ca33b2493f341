"""Questionnaire."""

from pca_core.exporting.further.request import Request


class Questionnaire(Request):
    title = "Questionnaire"

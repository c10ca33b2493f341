"""The report: a list of sections, written as HTML or for Word."""

from pca_ui.report.writer import build_report, build_word_report, write_report

__all__ = ["build_report", "build_word_report", "write_report"]

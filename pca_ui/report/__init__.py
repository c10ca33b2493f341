"""The report: a list of sections, and their HTML."""

from pca_ui.report.writer import build_report, write_report

__all__ = ["build_report", "write_report"]

"""The figures that are summarised in docs/calibration.md."""

from benchmarks.calibration import (
    clusters,
    counts,
    designs,
    gaps,
    groups,
    limits,
    prediction,
    series,
    subjects,
)
from benchmarks.measuring import heading, row


def calibration() -> None:
    for topic in (counts, gaps, limits, designs, clusters, groups, subjects, series, prediction):
        heading("Claim", "Data", "Runs", "Target", "Result")
        for claim in topic.CLAIMS:
            result = claim.measure()
            missed = "" if claim.low <= result <= claim.high else ", missed"
            row(claim.statement, claim.data, str(claim.runs), claim.target, f"{result:.1%}{missed}")

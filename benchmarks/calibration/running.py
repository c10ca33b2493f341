"""The table in docs/methods.md."""

from benchmarks.calibration import counts, gaps, limits
from benchmarks.measuring import heading, row


def calibration() -> None:
    heading("Claim", "Data", "Runs", "Result", "Target")
    for claim in (*counts.CLAIMS, *gaps.CLAIMS, *limits.CLAIMS):
        result = claim.measure()
        missed = "" if claim.low <= result <= claim.high else ", missed"
        row(claim.statement, claim.data, str(claim.runs), f"{result:.1%}", claim.target + missed)

"""The tables in docs/calibration.md."""

from collections.abc import Callable, Iterable
from itertools import groupby

from benchmarks.calibration import clusters, counts, designs, gaps, groups, limits, prediction
from benchmarks.calibration.claim import Claim
from benchmarks.measuring import heading, row

CLAIMS = (*counts.CLAIMS, *gaps.CLAIMS, *limits.CLAIMS)


def calibration(measure: Callable[[Claim], float] = Claim.measure) -> None:
    table(CLAIMS, measure)
    table(designs.CLAIMS, measure)
    table(clusters.CLAIMS, measure)
    table(groups.CLAIMS, measure)
    table(prediction.CLAIMS, measure)


def table(wanted: Iterable[Claim], measure: Callable[[Claim], float] = Claim.measure) -> None:
    heading("Claim", "Target", "Result, data and runs")
    for (statement, target), claims in groupby(wanted, lambda c: (c.statement, c.target)):
        row(statement, target, "; ".join(_result(claim, measure(claim)) for claim in claims))


def _result(claim: Claim, result: float) -> str:
    missed = "" if claim.low <= result <= claim.high else " missed,"
    return f"**{result:.1%}**{missed} {claim.data} ({claim.runs})"

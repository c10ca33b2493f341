"""The bootstrap, as a Finding."""

from dataclasses import dataclass

import pandas as pd

from pca_core.base.notes import Notes
from pca_core.fitting.analysis import Analysis
from pca_core.results.finding import Finding, Request
from pca_core.results.resampling import Progress
from pca_core.results.retention.bootstrap import (
    Stability,
    bootstrap,
    obstacle,
    what_intervals_are_of,
)
from pca_core.results.sheet import Sheet
from pca_core.results.wording import sample_note, weights_note

_ROWS_PER_FEATURE = 5
_ROUGH = "With so few rows for each feature they are rough, and leading shares run high."


class BootstrapRequest(Request):
    title = "Stability"

    def own_obstacle(self, analysis: Analysis, kept: int) -> str:
        return obstacle(analysis)

    def run(
        self, analysis: Analysis, kept: int, progress: Progress | None = None
    ) -> "BootstrapFinding":
        return BootstrapFinding(analysis, bootstrap(analysis, kept, progress=progress))


@dataclass(frozen=True, eq=False)
class BootstrapFinding(Finding):
    analysis: Analysis
    stability: Stability

    @property
    def shares(self) -> pd.DataFrame:
        """Each component's share of the variance and its interval, in percent."""
        shares = self.stability.shares
        ends = {"share": shares.estimate, "from": shares.low, "to": shares.high}
        return pd.DataFrame({name: end.iloc[0] * 100 for name, end in ends.items()})

    def reading(self) -> Notes:
        analysis = self.analysis
        rough = analysis.effective_rows < _ROWS_PER_FEATURE * analysis.n_features
        notes = (_ROUGH if rough else "", weights_note(analysis), what_intervals_are_of(analysis))
        return (self.methods(), *filter(None, notes))

    def methods(self) -> str:
        found, rotated = self.stability, " and rotated" if self.analysis.recipe.rotation else ""
        return (
            f"95% intervals from {found.draws} bootstrap replicates (seed {found.seed}), each "
            f"scaled{rotated} afresh and matched to these components in order and sign. "
            + sample_note(self.analysis, found.rows)
        ).strip()

    def sheets(self) -> dict[str, Sheet]:
        """Give none: the intervals are only shown on the screen."""
        return {}

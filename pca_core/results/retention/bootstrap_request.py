"""The bootstrap, as a Finding."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from pca_core.base.notes import Notes
from pca_core.fitting.analysis import Analysis
from pca_core.results.finding import Finding, Request
from pca_core.results.independent_units import units_of
from pca_core.results.resampling import Progress
from pca_core.results.retention.bootstrap import (
    MOST_COMPONENTS,
    Stability,
    bootstrap,
    obstacle,
    what_intervals_are_of,
)
from pca_core.results.sheet import Sheet
from pca_core.results.wording import sample_note, weights_note

_ROWS_PER_FEATURE = 5
_ROUGH = (
    "With so few rows for each feature they are rough, and the first components' shares are "
    "overestimated."
)


class BootstrapRequest(Request):
    title = "Stability"
    widened: bool = True

    def own_obstacle(self, analysis: Analysis, kept: int) -> str:
        return obstacle(analysis)

    def run(
        self, analysis: Analysis, kept: int, progress: Progress | None = None
    ) -> "BootstrapFinding":
        count = min(kept, MOST_COMPONENTS)
        found = bootstrap(analysis, count, widened=self.widened, progress=progress)
        return BootstrapFinding(analysis, found)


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
        sentences = [
            f"95% intervals from {found.draws} bootstrap replicates (seed {found.seed}), each "
            f"scaled{rotated} again and matched to these components in order and sign.",
            "Their width allows for the sample's size, by Student's t." * found.widened,
            units_of(self.analysis).sentence(),
            sample_note(self.analysis, found.rows),
        ]
        return " ".join(filter(None, sentences))

    def sheets(self) -> dict[str, Sheet]:
        found = self.stability.correlations
        ends = {"correlation": found.estimate, "from": found.low, "to": found.high}
        columns = {f"{x} {name}": end[x] for x in found.estimate for name, end in ends.items()}
        return {
            "share_intervals": Sheet.of(
                "Intervals of shares",
                "Each component's share of the variance (%), with its 95% bootstrap interval.",
                self.shares.rename_axis("component").reset_index(),
            ),
            "correlation_intervals": Sheet.of(
                "Intervals of correlations",
                "The leading features' correlations, with their 95% bootstrap intervals.",
                pd.DataFrame(columns).rename_axis("feature").reset_index(),
            ),
        }

    def summaries(self) -> Mapping[str, pd.DataFrame]:
        shares = self.shares.rename_axis("component").reset_index()
        return {"Shares of the variance (%), with their 95% intervals": shares}

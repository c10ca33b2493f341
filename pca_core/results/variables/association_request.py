"""The label and the supplementary columns against the leading components, as a Finding."""

from dataclasses import dataclass

from pca_core.base.notes import Notes, counted, named
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.suggested_recipe import made_from_the_data
from pca_core.results.finding import Finding, Request
from pca_core.results.resampling import Progress
from pca_core.results.sheet import Sheet
from pca_core.results.variables.associations import (
    MOST_COLUMNS,
    Associations,
    find_associations,
    outside_columns,
)
from pca_core.results.wording import weights_note

_FEWEST_TESTED, _MOST_TESTED = 3, 10


class AssociationRequest(Request):
    title = "Other columns"

    def run(
        self, analysis: Analysis, kept: int, progress: Progress | None = None
    ) -> "AssociationFinding":
        count = min(max(kept, _FEWEST_TESTED), analysis.rank, _MOST_TESTED)
        columns = outside_columns(analysis)
        found = find_associations(analysis, range(count), columns[:MOST_COLUMNS])
        return AssociationFinding(analysis, found, len(columns))


@dataclass(frozen=True, eq=False)
class AssociationFinding(Finding):
    analysis: Analysis
    found: Associations
    n_offered: int

    def reading(self) -> Notes:
        if made := sorted(made_from_the_data(self.analysis.recipe)):
            return (f"Made from the scores, and so not tested against them: {named(made)}.",)
        return ()

    def methods(self) -> str:
        more = self.n_offered > MOST_COLUMNS
        cut = f" The first {MOST_COLUMNS} of {self.n_offered:,} columns." if more else ""
        dependence = self.found.dependence
        stars = (
            "*, ** and *** mark p below 0.05, 0.01 and 0.001, after Holm's adjustment for "
            f"{counted(self.found.strength.size, 'test')}."
        )
        parts = (
            "The share of each component's variance that the label or a supplementary column "
            f"explains: eta² for categories, r² for numbers.{cut}",
            "" if dependence.in_time else stars,
            dependence.sentence(),
            weights_note(self.analysis),
        )
        return " ".join(filter(None, parts))

    def sheets(self) -> dict[str, Sheet]:
        if self.found.dependence.in_time:
            return {}
        table = self.found.p_values.rename_axis("column").reset_index()
        sheet = Sheet.of("Adjusted p-values", "Holm's, over the whole table.", table)
        return {"association_p_values": sheet}

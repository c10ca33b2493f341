"""The label and the supplementary columns against the leading components, as a Finding."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from pca_core.base.notes import Notes, counted, named
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.suggested_recipe import made_from_the_data
from pca_core.results.finding import Finding, Request
from pca_core.results.resampling import Progress
from pca_core.results.sheet import Sheet
from pca_core.results.variables.adjusted_tests import adjusted_column_sentence, adjustment_note
from pca_core.results.variables.associations import (
    MOST_COLUMNS,
    Associations,
    find_associations,
    outside_columns,
)
from pca_core.results.wording import weights_note

_FEWEST_TESTED, _MOST_TESTED = 3, 10
NO_COLUMN = (
    "There is no column to compare. Only the label and the supplementary columns are "
    "tested, if they hold groups or numbers."
)


class AssociationRequest(Request):
    title = "Other columns"

    def own_obstacle(self, analysis: Analysis, kept: int) -> str:
        return "" if outside_columns(analysis) else NO_COLUMN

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
        return (self.caption() if self.found.measures else NO_COLUMN, *self.untested())

    def untested(self) -> Notes:
        said = [adjusted_column_sentence(self.analysis, name) for name in self.found.measures]
        if made := sorted(made_from_the_data(self.analysis.recipe)):
            said.append(f"Made from the scores, and so not tested against them: {named(made)}.")
        return tuple(filter(None, said))

    def caption(self) -> str:
        stars = " *, ** and *** mark p below 0.05, 0.01 and 0.001."
        return self.methods() + stars * (not self.found.dependence.in_time)

    def methods(self) -> str:
        more = self.n_offered > MOST_COLUMNS
        cut = f" We used the first {MOST_COLUMNS} of {self.n_offered:,} columns." if more else ""
        dependence, tests = self.found.dependence, counted(self.found.strength.size, "test")
        parts = (
            "We measured the share of each component's variance that the label or a supplementary "
            f"column explains: eta² for categories, r² for numbers.{cut}",
            "" if dependence.in_time else f"The p-values have Holm's adjustment for {tests}.",
            dependence.sentence_on_columns(),
            adjustment_note(self.analysis),
            weights_note(self.analysis),
        )
        return " ".join(filter(None, parts))

    def sheets(self) -> dict[str, Sheet]:
        shares = self.found.strength.rename_axis("column").reset_index()
        meaning = "The share of each component's variance that each other column explains."
        sheets = {"associations": Sheet.of("Other columns", meaning, shares)}
        if self.found.dependence.in_time:
            return sheets
        table = self.found.p_values.rename_axis("column").reset_index()
        sheet = Sheet.of("Adjusted p-values", "The other columns' Holm-adjusted p-values.", table)
        return sheets | {"association_p_values": sheet}

    def summaries(self) -> Mapping[str, pd.DataFrame]:
        sheets = self.sheets().values() if self.found.measures else ()
        return {sheet.meaning.removesuffix("."): sheet.build() for sheet in sheets}

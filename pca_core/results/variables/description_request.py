"""Each component described."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from pca_core.base.notes import Notes
from pca_core.fitting.analysis import Analysis
from pca_core.results import phrases
from pca_core.results.finding import Finding, Request
from pca_core.results.resampling import Progress
from pca_core.results.sheet import Sheet
from pca_core.results.variables.adjusted_tests import adjustment_note
from pca_core.results.variables.description_wording import (
    CAVEAT,
    descriptions_note,
    outside_sentence,
)
from pca_core.results.variables.descriptions import ComponentDescriptions, describe_components

_MOST_REPORTED_COMPONENTS = 5
_MOST_REPORTED_LINES = 5
# For each table: its title, the figure by which its lines lead, and what it holds.
TABLES = {
    "correlations": (
        "Numbers",
        "correlation",
        "Each numeric column's correlations, with p-values.",
    ),
    "columns": ("Categorical columns", "r2", "Each categorical column's R², with p-values."),
    "categories": ("Categories", "v_test", "Each category's estimates, v-tests and p-values."),
}


class Descriptions(Request):
    title = "Each component described"

    def run(self, analysis: Analysis, kept: int, progress: Progress | None = None) -> "Described":
        return Described(analysis, kept, describe_components(analysis, kept, progress))


@dataclass(frozen=True, eq=False)
class Described(Finding):
    analysis: Analysis
    kept: int
    found: ComponentDescriptions

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the tables that have a line, by their names in TABLES."""
        return {kind: table for kind in TABLES if len(table := getattr(self.found, kind))}

    def strongest(self, kind: str, component: int, most: int) -> pd.DataFrame:
        """The `most` leading lines of the features, and as many of the other columns."""
        table = self.tables[kind]
        table = table[table["component"] == self.analysis.components.name(component)]
        is_untested = kind == "categories" and table["v_test"].isna().any()
        places = table["estimate" if is_untested else TABLES[kind][1]].abs().groupby(table["role"])
        table = table[places.rank(method="first", ascending=False, na_option="bottom") <= most]
        return table if self.analysis.is_weighted else table.drop(columns="effective_rows")

    def reading(self) -> Notes:
        analysis, found = self.analysis, self.found
        sentences = [outside_sentence(analysis, found, component) for component in self._reported]
        caveat = "" if found.dependence.in_time else CAVEAT
        return tuple(filter(None, (*sentences, caveat, descriptions_note(analysis, found))))

    def methods(self) -> str:
        parts = {
            "correlations": "its correlation with each numeric column (t test)",
            "columns": "the R² of each categorical column (F test)",
            "categories": "each category's v-test, with a t test against the other rows",
        }
        weights = phrases.DESCRIBED_METHODS(self.analysis)
        if (rows := self.found.dependence).in_time:
            said = "Each component was described by its correlations, R² and category means."
            return f"{said} {rows.sentence()}"
        weights += f" {adjustment_note(self.analysis)}".rstrip()
        if rows.column:
            weights += (
                f" {rows.sentence_on_columns()} A column that is constant within subjects was "
                "tested on their means, and any other on each subject's part of the covariance."
            )
        return (
            f"Each component was described by {'; '.join(parts[kind] for kind in self.tables)}."
            f"{weights} Those p-values were not adjusted, "
            "and are only descriptive for the features."
        )

    def sheets(self) -> dict[str, Sheet]:
        return {
            f"described_{kind}": Sheet.of(
                f"Described {TABLES[kind][0].lower()}", TABLES[kind][2], table
            )
            for kind, table in self.tables.items()
        }

    def summaries(self) -> Mapping[str, pd.DataFrame]:
        which = f"the first {len(self._reported)} components"
        which = "each component" if len(self._reported) == self.kept else which
        return {
            f"{TABLES[kind][0]}: the leading lines in each role, for {which}": (
                pd.concat(self.strongest(kind, x, _MOST_REPORTED_LINES) for x in self._reported)
            )
            for kind in self.tables
        }

    @property
    def _reported(self) -> range:
        return range(min(self.kept, _MOST_REPORTED_COMPONENTS))

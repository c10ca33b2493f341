"""Group differences: PERMANOVA, its pairs and the check of the spread."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pydantic import Field, NonNegativeInt

from pca_core.base.notes import Notes
from pca_core.fitting.analysis import Analysis
from pca_core.results.finding import Finding
from pca_core.results.groups import permanova
from pca_core.results.groups import permanova_wording as sentences
from pca_core.results.groups.group_request import GroupTestRequest
from pca_core.results.resampling import SEED, Progress
from pca_core.results.sheet import Sheet

_TEST_COLUMNS = ["test", "f", "df_between", "df_within", "r2", "p_value"]
_HEADINGS = {
    **{"first": "Group", "second": "Against", "f": "F", "r2": "R²", "p_value": "p"},
    **{"p_adjusted": "Adjusted p", "group": "Group", "rows": "Rows", "spread": "Spread"},
}
_MOST_SUMMARY_ROWS = 45


@dataclass(frozen=True, eq=False)
class GroupsFinding(Finding):
    analysis: Analysis
    comparison: permanova.GroupComparison

    def reading(self) -> Notes:
        """The answer comes first."""
        parts = (
            sentences.answer,
            sentences.statistics,
            sentences.about_pairs,
            sentences.about_spread,
        )
        remarks = sentences.remarks(self.analysis, self.comparison)
        return (*filter(None, (part(self.comparison) for part in parts)), *remarks)

    def methods(self) -> str:
        return sentences.methods_sentences(self.comparison)

    def sheets(self) -> dict[str, Sheet]:
        found = self.comparison
        sheets = {
            "group_tests": Sheet.of(
                "Group tests",
                "PERMANOVA of the groups' centres, and the test of their spreads.",
                self._tests(),
            ),
            "group_spreads": Sheet.of(
                "Group spreads",
                "Each group's rows, and their mean distance to its centre.",
                found.groups,
            ),
        }
        if (pairs := self._pairs()) is not None:
            meaning = "PERMANOVA of each pair of groups. Any p-values are Holm-adjusted."
            sheets["group_pairs"] = Sheet.of("Group pairs", meaning, pairs)
        return sheets

    def summaries(self) -> Mapping[str, pd.DataFrame]:
        tables = {}
        for title, table, by, first in (
            ("Pairs of groups", self._pairs(), "r2", "highest R²"),
            ("The size and spread of each group", self.comparison.groups, "rows", "most rows"),
        ):
            if table is not None:
                cut = f": the {_MOST_SUMMARY_ROWS} of {len(table)} with the {first}"
                caption = title + (cut if len(table) > _MOST_SUMMARY_ROWS else "")
                ranked = table.sort_values(by, ascending=False, kind="stable")
                tables[caption] = headed(ranked.head(_MOST_SUMMARY_ROWS).sort_index())
        return tables

    def _tests(self) -> pd.DataFrame:
        found = self.comparison
        tests = [["centres", found.f, *found.degrees_of_freedom, found.r2, found.p_value]]
        if spread := found.spread:
            sizes = found.groups["rows"][found.groups["rows"] >= permanova.FEWEST_FOR_SPREAD]
            freedom = len(sizes) - 1, sizes.sum() - len(sizes)
            tests.append(["spreads", spread.f, *freedom, np.nan, spread.p_value])
        return pd.DataFrame(tests, columns=_TEST_COLUMNS)

    def _pairs(self) -> pd.DataFrame | None:
        """None where there are none, or the only one is the overall test."""
        found = self.comparison
        if found.pairs.empty or len(found.groups) == 2:
            return None
        untested = ["p_value", "p_adjusted"] if found.dependence.in_time else []
        return found.pairs.drop(columns=["lowest_p_adjusted", *untested])

    def pair_table(self) -> pd.DataFrame | None:
        """Every pair under headings for a reader, if there are any beyond the overall test."""
        return None if (pairs := self._pairs()) is None else headed(pairs)


class Groups(GroupTestRequest):
    title = "Group differences"

    permutations: int = Field(
        default=permanova.PERMUTATIONS,
        ge=permanova.FEWEST_PERMUTATIONS,
        le=permanova.MOST_PERMUTATIONS,
    )
    seed: NonNegativeInt = SEED
    equal_spreads: bool = False

    def run(self, analysis: Analysis, kept: int, progress: Progress | None = None) -> GroupsFinding:
        found = permanova.compare_groups(analysis, progress=progress, **self.arguments(analysis))
        return GroupsFinding(analysis, found)


def headed(table: pd.DataFrame) -> pd.DataFrame:
    """The groups or the pairs, under headings for a reader."""
    return table.rename(columns=_HEADINGS)

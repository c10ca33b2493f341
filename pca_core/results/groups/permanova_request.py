"""Group differences: PERMANOVA, its pairs and the check of the spread."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from pydantic import Field, NonNegativeInt, field_validator

from pca_core.base.notes import Notes
from pca_core.fitting.analysis import Analysis
from pca_core.results.finding import Finding, Request
from pca_core.results.groups import permanova
from pca_core.results.groups import permanova_wording as sentences
from pca_core.results.groups.compared_rows import ComparedRows, compared_rows
from pca_core.results.groups.dependence import AUTO, why_no_unit
from pca_core.results.groups.group_columns import column_in_force, usable_column, why_not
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
    # What was left out, sampled or assumed.
    remarks: Notes

    def reading(self) -> Notes:
        """The answer comes first."""
        parts = (
            sentences.answer,
            sentences.statistics,
            sentences.about_pairs,
            sentences.about_spread,
        )
        return (*filter(None, (part(self.comparison) for part in parts)), *self.remarks)

    def methods(self) -> str:
        return sentences.methods_sentences(self.analysis, self.comparison)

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
        tables = {
            _caption(title, len(table), first): table.sort_values(
                by, ascending=False, kind="stable"
            )
            .head(_MOST_SUMMARY_ROWS)
            .sort_index()
            for title, table, by, first in (
                ("Pairs of groups", self._pairs(), "r2", "highest R²"),
                ("The groups", self.comparison.groups, "rows", "most rows"),
            )
            if table is not None
        }
        return {caption: headed(table) for caption, table in tables.items()}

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


class Groups(Request):
    """With no `column`, the groups are the label's, or else those of the first column of groups."""

    title = "Group differences"

    column: str | None = None
    permutations: int = Field(
        default=permanova.PERMUTATIONS,
        ge=permanova.FEWEST_PERMUTATIONS,
        le=permanova.MOST_PERMUTATIONS,
    )
    seed: NonNegativeInt = SEED
    # These are as in `compare_groups`. A group to leave out that the column lacks is dormant.
    equal_spreads: bool = False
    unit: str | None = AUTO
    leave_out: tuple[str, ...] = ()
    keep_controls: bool = False
    use_weights: bool = True

    @field_validator("leave_out", mode="before")
    @classmethod
    def _one_or_several(cls, given: object) -> object:
        names = [given] if isinstance(given, str | int) else given
        return tuple(names) if isinstance(names, list) else names

    def own_obstacle(self, analysis: Analysis, kept: int) -> str:
        column = column_in_force(analysis, self.column, to_test=True)
        reason = why_not(analysis, column, to_test=True) or why_no_unit(analysis, self.unit)
        if reason or not self.leave_out:
            return reason
        return self.compared(analysis).obstacle(str(column))

    def compared(self, analysis: Analysis) -> ComparedRows:
        """Find the rows that take part. There must be a column of groups."""
        column = str(column_in_force(analysis, self.column, to_test=True))
        return compared_rows(analysis, column, self.leave_out, self.keep_controls)

    def applicable(self, analysis: Analysis, kept: int) -> Self:
        return self.replace(column=usable_column(analysis, self.column, to_test=True))

    def for_script(self, analysis: Analysis) -> Self:
        return self.replace(column=column_in_force(analysis, self.column, to_test=True))

    def run(self, analysis: Analysis, kept: int, progress: Progress | None = None) -> GroupsFinding:
        unticked = self.compared(analysis).unticked if self.leave_out else []
        options = dict(self.replace(leave_out=unticked))
        found = permanova.compare_groups(analysis, progress=progress, **options)
        return GroupsFinding(analysis, found, sentences.remarks(analysis, found))


def headed(table: pd.DataFrame) -> pd.DataFrame:
    """The groups or the pairs, under headings for a reader."""
    return table.rename(columns=_HEADINGS)


def _caption(title: str, count: int, first: str) -> str:
    cut = f": the {_MOST_SUMMARY_ROWS} of {count} with the {first}"
    return title + (cut if count > _MOST_SUMMARY_ROWS else "")

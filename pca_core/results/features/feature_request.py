"""The features that differ between groups, as a result for the app and every export."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from pca_core.base.notes import Notes, quoted
from pca_core.fitting.adjusted import removed_design
from pca_core.fitting.analysis import Analysis
from pca_core.results import phrases
from pca_core.results.features import feature_wording as sentences
from pca_core.results.features.feature_tests import (
    NO_NUMBERS,
    FeatureTests,
    feature_tests,
    why_confounded,
)
from pca_core.results.features.linear_model import adjusted_values
from pca_core.results.features.measured_values import measured_values
from pca_core.results.features.units import Units
from pca_core.results.finding import Finding
from pca_core.results.groups.box_plot_request import BoxFinding, Shown
from pca_core.results.groups.box_plots import boxes_of
from pca_core.results.groups.group_request import GroupTestRequest
from pca_core.results.resampling import Progress
from pca_core.results.sheet import Sheet

_MOST_SUMMARY_ROWS, _MOST_MEANS_SHOWN = 20, 6


@dataclass(frozen=True, eq=False)
class FeaturesFinding(Finding):
    analysis: Analysis
    tests: FeatureTests

    @cached_property
    def ranked(self) -> pd.DataFrame:
        """Sort the table by p, and then by the size of the effect."""
        table = self.tests.table
        return table.iloc[np.lexsort((-table["effect_size"].abs(), table["p_value"]))]

    def reading(self) -> Notes:
        """Give the answer first."""
        answer = sentences.answer(self.tests, self.ranked.index.tolist())
        sampled = phrases.sentences(self.analysis, phrases.SAMPLE_OF_FILES)
        return (answer, *sentences.remarks(self.analysis, self.tests), *sampled)

    def methods(self) -> str:
        return sentences.methods(self.analysis, self.tests)

    def sheets(self) -> dict[str, Sheet]:
        meaning = (
            "Each numeric feature's test between the groups, with its Benjamini-Hochberg adjusted "
            f"p-value. The means are {sentences.scale(self.analysis)}."
        )
        return {"feature_tests": Sheet.of("Feature tests", meaning, self.ranked.reset_index())}

    def summaries(self) -> Mapping[str, pd.DataFrame]:
        table = self.headed()
        cut = f": the first {_MOST_SUMMARY_ROWS} of {len(table):,}"
        caption = "Each feature's group means and test" + (
            cut if len(table) > _MOST_SUMMARY_ROWS else ""
        )
        return {caption: table.head(_MOST_SUMMARY_ROWS)}

    def headed(self) -> pd.DataFrame:
        """Give the ranked table under headings for a reader."""
        levels, headings = self.tests.compared.levels, {"feature": "Feature"}
        if not self.tests.dependence.in_time:
            headings |= {"p_adjusted": "Adjusted p", "p_value": "p"}
        headings["effect_size"] = "Cohen's d" if len(levels) == 2 else "Eta²"
        if len(levels) == 2:
            headings["difference"] = "Difference"
        if len(levels) <= _MOST_MEANS_SHOWN:
            headings |= {f"mean_{level}": f"Mean: {level}" for level in levels}
        if self.tests.missing_cells:
            headings["n"] = "n"
        return self.ranked.reset_index()[list(headings)].rename(columns=headings)

    def boxes(self, rank: int) -> BoxFinding:
        """Sum up the tested values of the feature in this row of the ranked table."""
        analysis, places = self.analysis, self.tests.compared.places
        name = str(self.ranked.index[rank])
        values = np.full(len(analysis.fitted), np.nan)
        own = measured_values(analysis, places, analysis.features.index(name))
        if (design := removed_design(analysis)[places].T).size:
            units = Units.of(self.tests.compared.codes, None, analysis.row_weights[places])
            own = adjusted_values(own, design, units)
        values[places] = own[0]
        shown = Shown(name, quoted(name))
        return BoxFinding(analysis, shown, boxes_of(analysis, self.tests.column, values))


class DifferingFeatures(GroupTestRequest):
    title = "Features that differ"

    def following(self, groups: GroupTestRequest) -> Self:
        """Take the options of the test of `groups`, unless it has any of its own."""
        if self != type(self)():
            return self
        return self.replace(**{name: getattr(groups, name) for name, _ in self})

    def own_obstacle(self, analysis: Analysis, kept: int) -> str:
        if reason := super().own_obstacle(analysis, kept):
            return reason
        if not analysis.n_numbers:
            return NO_NUMBERS
        return why_confounded(analysis, self.compared(analysis)) if analysis.recipe.adjust else ""

    def run(
        self, analysis: Analysis, kept: int, progress: Progress | None = None
    ) -> FeaturesFinding:
        return FeaturesFinding(
            analysis.typical, feature_tests(analysis, **self.arguments(analysis))
        )

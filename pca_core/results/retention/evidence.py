"""What parallel analysis and cross-validation say together about the kept components.

Each can show that a component is more than noise. Neither can show that one is only noise.
"""

from collections.abc import Collection
from dataclasses import dataclass

from pca_core.base.notes import Caution, Notes, joined, quoted
from pca_core.fitting.analysis import Analysis
from pca_core.results.phrases import CHANCE
from pca_core.results.retention.cross_validation import (
    CrossValidation,
    cross_validate,
    obstacle,
)
from pca_core.results.retention.parallel_analysis import ParallelAnalysis, parallel_analysis
from pca_core.results.retention.related_pair import related_pair


def needs_parallel(validation: CrossValidation | None, kept: int) -> bool:
    """Tell whether parallel analysis could find a kept component that `validation` does not."""
    return validation is None or validation.components < kept


@dataclass(frozen=True, eq=False)
class Evidence:
    """`parallel` is None only where it could add nothing, and `validation` where it cannot run."""

    analysis: Analysis
    kept: int
    parallel: ParallelAnalysis | None
    validation: CrossValidation | None

    @classmethod
    def of(
        cls,
        analysis: Analysis,
        kept: int,
        parallel: ParallelAnalysis | None,
        validation: CrossValidation | None,
    ) -> "Evidence":
        """Runs what is missing whatever the table's size, so that size never changes a reading."""
        if validation is None and not obstacle(analysis):
            validation = cross_validate(analysis)
        if parallel is None and needs_parallel(validation, kept):
            parallel = parallel_analysis(analysis)
        return cls(analysis, kept, parallel, validation)

    @property
    def found(self) -> int:
        """How many of the kept components either test finds. A lone feature needs no test."""
        counts = [test.components for test in (self.parallel, self.validation) if test]
        return min(self.kept, max(*counts, int(self.analysis.n_features == 1)))

    def verdict(self, linked: Collection[int]) -> Caution:
        """For where none is found. `linked` are the components that go with an outside column."""
        facts = f"PC1 is no larger than in {CHANCE(self.analysis)}"
        if self.validation:
            facts += ", and no component clearly helps to predict held-out cells"
        pair = related_pair(self.analysis)
        if not (pair or linked):
            return Caution(
                f"The tests find no clear structure: {facts}.{self._sample} They can miss a weak "
                "relation, or one among few features, so look at the plot too."
            )
        verdict = f"No component stands out by its size: {facts}.{self._sample}"
        if pair:
            first, second, r = pair
            verdict += f" Yet {quoted(first)} and {quoted(second)} correlate (Spearman {r:.2f})."
        return Caution(verdict)

    def cautions(self, linked: Collection[int]) -> Notes:
        """On the kept components that the tests leave in doubt, where they find some."""
        notes: list[str] = []
        predicts = self.validation and self.validation.components
        if self.parallel and self.parallel.components and not (self.parallel.decisive or predicts):
            chance = CHANCE(self.analysis)
            notes.append(Caution(f"PC1 is barely larger than in {chance}. It may be chance."))
        later = range(self.found, self.kept)
        if small := [f"PC{k + 1}" for k in later if k in linked]:
            notes.append(
                f"The tests of how many to keep stop at PC{self.found}, but they see only the "
                f"features. Other columns give a reason to keep {joined(small)}."
            )
        if doubtful := [f"PC{k + 1}" for k in later if k not in linked]:
            tests = (
                "neither parallel analysis nor cross-validation distinguishes"
                if self.validation
                else "parallel analysis does not distinguish"
            )
            which = f"As for {joined(doubtful)}" if small else f"From {doubtful[0]} on"
            notes.append(
                Caution(
                    f"{which}, {tests} a component from noise.{self._sample} A small one can "
                    "still be real, so look at its plot."
                )
            )
        return tuple(notes)

    @property
    def _sample(self) -> str:
        rows = min(test.rows for test in (self.parallel, self.validation) if test)
        return " That is based on a sample of the rows." if rows < self.analysis.n_rows else ""

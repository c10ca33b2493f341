"""A questionnaire's results: adequacy, the loading table, its matrices, and alpha."""

from dataclasses import dataclass

import pandas as pd
from pydantic import Field, PositiveInt

from pca_core.base.notes import Notes
from pca_core.fitting.analysis import Analysis
from pca_core.results.apa_table import ApaTable
from pca_core.results.finding import Finding, Request
from pca_core.results.questionnaire import item_wording as words
from pca_core.results.questionnaire.item_tables import item_sheets
from pca_core.results.questionnaire.items import Items, describe_items
from pca_core.results.questionnaire.loading_table import loading_table
from pca_core.results.resampling import Progress
from pca_core.results.sheet import Sheet


@dataclass(frozen=True, eq=False)
class QuestionnaireFinding(Finding):
    items: Items
    table_number: int

    def reading(self) -> Notes:
        parts = [words.verdict, words.basis, words.weak_items]
        parts.append(words.alphas if self.items.scales else words.on_alpha)
        return (*filter(None, (part(self.items) for part in parts)), words.NOT_FACTOR_ANALYSIS)

    def methods(self) -> str:
        items, sentences = self.items, []
        if items.adequacy:
            sentences += [words.adequacy_methods(items.adequacy), words.basis(items)]
        if items.scales:
            sentences.append(words.on_alpha(items))
        return " ".join(sentences)

    def sheets(self) -> dict[str, Sheet]:
        return item_sheets(self.items)

    def summaries(self) -> dict[str, pd.DataFrame]:
        alpha = self.sheets().get("alpha")
        return {"Cronbach's alpha of each component's items": alpha.build()} if alpha else {}

    def apa_table(self) -> ApaTable:
        return loading_table(self.items, self.table_number)


class Questionnaire(Request):
    """A loading below `cutoff` in size is hidden, and puts its item in no component's alpha."""

    title = "Questionnaire"
    needs = ()

    cutoff: float = Field(default=0.3, ge=0, lt=1)
    table_number: PositiveInt = 1

    def own_obstacle(self, analysis: Analysis, kept: int) -> str:
        if analysis.n_features < 2:
            return "A questionnaire's tables need two features or more. Choose more features."
        return ""

    def run(
        self, analysis: Analysis, kept: int, progress: Progress | None = None
    ) -> QuestionnaireFinding:
        items = describe_items(analysis, analysis.kept_count(kept), self.cutoff)
        return QuestionnaireFinding(items, self.table_number)

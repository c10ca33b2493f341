"""The prediction of a column, as a Finding."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self
from weakref import WeakKeyDictionary

import pandas as pd
from pydantic import NonNegativeInt

from pca_core.base.errors import DataError
from pca_core.base.notes import Notes
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.rows import Rows
from pca_core.results.finding import Finding, Request
from pca_core.results.groups.dependence import AUTO
from pca_core.results.prediction import prediction_wording as sentences
from pca_core.results.prediction.folds import fold_recipe
from pca_core.results.prediction.prediction import Prediction, predict_column
from pca_core.results.prediction.target import target_of, usual_column
from pca_core.results.resampling import SEED, Progress
from pca_core.results.sheet import Sheet

# It takes seconds, and does not depend on how many components are kept.
_FOUND: WeakKeyDictionary[Rows, dict[object, Prediction]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class PredictionFinding(Finding):
    analysis: Analysis
    prediction: Prediction

    def reading(self) -> Notes:
        """Give the answer first."""
        return (
            sentences.answer(self.prediction),
            *sentences.remarks(self.analysis, self.prediction),
        )

    def methods(self) -> str:
        return sentences.methods(self.analysis, self.prediction)

    def sheets(self) -> dict[str, Sheet]:
        found = self.prediction
        table = found.curve.reset_index().assign(all_features=found.all_features)
        meaning = f"The held-out {found.measure} for each number of components, and all features."
        return {"prediction": Sheet.of("Prediction", meaning, table)}

    def summaries(self) -> Mapping[str, pd.DataFrame]:
        found = self.prediction
        shown = found.curve[found.curve.index.isin([1, 2, 5, 10, found.components])]
        scores = {f"The first {k}": x for k, x in shown.items()}
        scores |= {"All features": found.all_features, "Guessing": found.chance}
        table = pd.DataFrame({"Predictors": list(scores), found.measure: list(scores.values())})
        return {"Prediction of held-out rows, by the number of components": table}


class Predict(Request):
    """With no `column`, it predicts the label. The options are those of `predict_column`."""

    title = "Prediction"

    column: str | None = None
    classes: bool | None = None
    unit: str | None = AUTO
    seed: NonNegativeInt = SEED

    def column_in(self, analysis: Analysis) -> str | None:
        return usual_column(analysis) if self.column is None else self.column

    def own_obstacle(self, analysis: Analysis, kept: int) -> str:
        if (column := self.column_in(analysis)) is None:
            return "There is no label to predict. Choose a column."
        try:
            target_of(analysis.typical, column, self.classes, self.unit)
            fold_recipe(analysis, column)
        except DataError as error:
            return str(error)
        return ""

    def applicable(self, analysis: Analysis, kept: int) -> Self:
        is_absent = self.column is not None and self.column not in analysis.frame
        return self.replace(column=None, classes=None) if is_absent else self

    def for_script(self, analysis: Analysis) -> Self:
        return self.replace(column=self.column_in(analysis))

    def run(
        self, analysis: Analysis, kept: int, progress: Progress | None = None
    ) -> PredictionFinding:
        named = self.for_script(analysis)
        known, key = _FOUND.setdefault(analysis.fitted, {}), (named, analysis.recipe)
        if key not in known:
            known[key] = predict_column(analysis, progress=progress, **dict(named))
        return PredictionFinding(analysis, known[key])

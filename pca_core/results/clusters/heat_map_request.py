"""The heat map, as a further result."""

from dataclasses import dataclass
from typing import Self

from pydantic import Field, PositiveInt

from pca_core.base.notes import Notes, counted, named, quoted
from pca_core.fitting.analysis import Analysis
from pca_core.results import phrases
from pca_core.results.clusters.heat_map_order import (
    MOST_FEATURES,
    Order,
    OrderedMatrix,
    missing_component,
    order_matrix,
)
from pca_core.results.finding import Finding, Request
from pca_core.results.resampling import Progress
from pca_core.results.row_ids import row_sheet
from pca_core.results.sheet import Sheet

MOST_STRIPS = 6


class HeatMap(Request):
    """The first four options are those of `order_matrix`."""

    title = "Heat map"

    features: int = Field(default=50, ge=1, le=MOST_FEATURES)
    rows_by: Order = "clustering"
    features_by: Order = "clustering"
    component: PositiveInt = 1
    # The columns that are drawn along the rows. None is the label.
    strips: tuple[str, ...] | None = Field(default=None, max_length=MOST_STRIPS)
    # A column of the feature information, to draw along the features.
    feature_strip: str | None = None

    def strips_of(self, analysis: Analysis) -> list[str]:
        """List the strip columns that the table has."""
        wanted = (analysis.recipe.label,) if self.strips is None else self.strips
        return [name for name in dict.fromkeys(wanted) if name and name in analysis.frame]

    def lacks_feature_strip(self, analysis: Analysis) -> bool:
        if not self.feature_strip:
            return False
        information = analysis.feature_information
        return information is None or self.feature_strip not in information

    def own_obstacle(self, analysis: Analysis, kept: int) -> str:
        if absent := [name for name in self.strips or () if name not in analysis.frame]:
            return f"The table has no column {named(absent)} for a strip. Choose another."
        if self.lacks_feature_strip(analysis):
            return f"No feature information has a column {quoted(self.feature_strip)}."
        return missing_component(kept, self.component, (self.rows_by, self.features_by))

    def applicable(self, analysis: Analysis, kept: int) -> Self:
        is_gone = missing_component(kept, self.component, (self.rows_by, self.features_by))
        return self.replace(
            component=1 if is_gone else self.component,
            strips=self.strips and (self.strips_of(analysis) or None),
            feature_strip=None if self.lacks_feature_strip(analysis) else self.feature_strip,
        )

    def for_script(self, analysis: Analysis) -> Self:
        """The strips are only in the picture."""
        return self.replace(strips=None, feature_strip=None)

    def run(self, analysis: Analysis, kept: int, progress: Progress | None = None) -> "HeatFinding":
        options = self.model_dump(exclude={"strips", "feature_strip"})
        return HeatFinding(self, analysis, kept, order_matrix(analysis, kept, **options))


@dataclass(frozen=True, eq=False)
class HeatFinding(Finding):
    request: HeatMap
    analysis: Analysis
    kept: int
    matrix: OrderedMatrix

    def reading(self) -> Notes:
        analysis, request = self.analysis, self.request
        notes = [f"These are the prepared values of {self._extent}, {self._orders}."]
        if "clustering" in (request.rows_by, request.features_by):
            notes.append(
                "Clustering puts similar values side by side, so even noise shows some blocks."
            )
        if self._is_cut:
            notes.append("The leading features show more structure than the others would.")
        if share := self.matrix.filled_share:
            part = "Under 0.1%" if share < 0.001 else f"{share:.1%}"
            notes.append(f"{part} of these cells were missing, and show imputed values.")
        notes += phrases.sentences(analysis, phrases.HEAT_MAP)
        if analysis.supplementary:
            notes.append("Supplementary rows are not shown.")
        return tuple(notes)

    def methods(self) -> str:
        request = self.request
        text = f"A heat map shows the prepared values of {self._extent}, {self._orders}."
        if "clustering" in (request.rows_by, request.features_by):
            text += (
                " Its clustering is Ward's (as R's ward.D2), on unweighted Euclidean distances "
                "over the cells shown."
            )
        return text

    def sheets(self) -> dict[str, Sheet]:
        analysis, matrix = self.analysis, self.matrix
        rows, features = matrix.table.shape
        sampled = " The rows are a random sample." if rows < analysis.n_rows else ""
        meaning = f"The heat map's prepared values, with its rows and features in order.{sampled}"
        sheet = row_sheet("Heat map", meaning, analysis, matrix.rows, features, matrix.table.copy)
        return {"heat_map": sheet}

    @property
    def _is_cut(self) -> bool:
        return len(self.matrix.features) < self.analysis.n_features

    @property
    def _extent(self) -> str:
        (n, p), analysis = self.matrix.table.shape, self.analysis
        rows, features = counted(n, "row"), counted(p, "feature")
        if n < analysis.n_rows:
            rows = f"a random sample of {n:,} of the {analysis.n_rows:,} rows"
        if self._is_cut:
            features = (
                f"the {features} of {analysis.n_features:,} with most weight in the "
                f"{counted(self.kept, 'kept component')}"
            )
        return f"{rows} and {features}"

    @property
    def _orders(self) -> str:
        request = self.request

        def how(way: Order, measure: str) -> str:
            if way != "component":
                return "as in the file" if way == "file" else "ordered by clustering"
            return f"ordered by {measure} {self.analysis.components.mention(request.component - 1)}"

        rows = how(request.rows_by, "their score on")
        features = how(request.features_by, "their correlation with")
        return (
            f"both {rows}"
            if rows == features
            else f"with the rows {rows} and the features {features}"
        )

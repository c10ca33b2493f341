"""Box plots of one score or one feature, by group."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import pandas as pd
from pydantic import PositiveInt

from pca_core.base.notes import Caution, Notes, counted, named, quoted
from pca_core.fitting.analysis import Analysis
from pca_core.results import phrases
from pca_core.results.finding import Finding
from pca_core.results.groups import box_plots as boxes
from pca_core.results.groups.group_columns import why_circular
from pca_core.results.groups.group_request import GroupRequest
from pca_core.results.resampling import Progress
from pca_core.results.sheet import Sheet
from pca_core.results.variables.adjusted_tests import adjusted_column_sentence


@dataclass(frozen=True)
class Shown:
    """What the boxes are of: its title on an axis, and its words in a sentence."""

    title: str
    mention: str
    is_prepared: bool = True


@dataclass(frozen=True, eq=False)
class BoxFinding(Finding):
    analysis: Analysis
    shown: Shown
    boxes: boxes.Boxes

    def reading(self) -> Notes:
        """The answer comes first."""
        analysis, groups, table = self.analysis, self.boxes.groups, self.boxes.table
        notes = [self._answer()]
        if why_circular(analysis, groups.column):
            notes.append(
                Caution(
                    f"The groups of {quoted(groups.column)} come from the analysed data "
                    "themselves, so a gap between their boxes is no evidence of a difference."
                )
            )
        if self.shown.is_prepared and (said := adjusted_column_sentence(analysis, groups.column)):
            notes.append(Caution(said))
        if gaps := len(analysis.fitted) - table["rows"].sum():
            notes.append(f"Left out {counted(gaps, 'row')} with no value.")
        if groups.folding:
            notes.append(groups.folding)
        notes += phrases.sentences(analysis, phrases.BOXES)
        return tuple(notes)

    def methods(self) -> str:
        weighted = phrases.WEIGHTED(self.analysis)
        return (
            f"Box plots show {self.shown.mention} by {quoted(self.boxes.groups.column)}: the "
            f"{weighted}median and quartiles, with whiskers to the farthest value within 1.5 "
            "interquartile ranges of the box."
        )

    def sheets(self) -> dict[str, Sheet]:
        table = self.boxes.table.reset_index(drop=True)
        table.insert(0, "of", self.shown.title)
        meaning = "The numbers behind the box plots, for each group."
        return {"box_plots": Sheet.of("Box plots", meaning, table)}

    def summaries(self) -> Mapping[str, pd.DataFrame]:
        table = self.boxes.table.rename(columns=lambda name: name.replace("_", " ").capitalize())
        return {"Box plot statistics": table}

    def _answer(self) -> str:
        groups, table = self.boxes.groups, self.boxes.table
        real, column = table[table.index < groups.named], quoted(groups.column)
        if len(real) < 2:
            return f"Fewer than two groups of {column} have any value of {self.shown.mention}."
        medians, every, by = real["median"], f"every group of {column}", f"By {column}"
        if groups.folding:
            every = f"each of the {len(real)} groups of {column} that have their own box"
            by = f"Among the {len(real)} groups of {column} that have their own box"
        subject = f"the median of {self.shown.mention}"
        slack = 1e-9 * (real["upper_whisker"].max() - real["lower_whisker"].min())
        if medians.max() - medians.min() <= slack:
            return f"In {every}, {subject} is {medians.max():.6g}."
        highest, lowest = (
            f"{named(real['group'][(medians - end).abs() <= slack], 3)} ({shown})"
            for end, shown in _told_apart(medians.max(), medians.min())
        )
        return f"{by}, {subject} is highest in {highest} and lowest in {lowest}."


class ByGroup(GroupRequest):
    """Box plots of the `feature` if one is named, or else of the `component`, counted from 1."""

    title = "Box plots by group"

    component: PositiveInt = 1
    feature: str | None = None
    # Whether a feature is shown as it was decomposed. None: where rows were normalised or adjusted.
    prepared: bool | None = None

    def own_obstacle(self, analysis: Analysis, kept: int) -> str:
        if reason := super().own_obstacle(analysis, kept):
            return reason
        if self.feature is not None and self.feature_position(analysis) is None:
            return f"{quoted(self.feature)} is not a numeric feature. Choose one, or a component."
        if self.feature is None and self.component > kept:
            return f"Component {self.component} is not among the {kept} kept. Keep more."
        return ""

    def applicable(self, analysis: Analysis, kept: int) -> Self:
        request = super().applicable(analysis, kept)
        if self.feature_position(analysis) is not None:
            return request
        component = self.component if self.component <= kept else 1
        return request.replace(feature=None, component=component)

    def run(self, analysis: Analysis, kept: int, progress: Progress | None = None) -> BoxFinding:
        if (feature := self.feature_position(analysis)) is None:
            position, components = self.component - 1, analysis.components
            values = analysis.score_columns([position])[:, 0]
            mention = components.mention(position)
            shown = Shown(components.name(position), mention)
        elif self.is_prepared(analysis):
            name, values = analysis.features[feature], boxes.prepared_values(analysis, feature)
            mention = f"the prepared {quoted(name)}"
            shown = Shown(f"{name}, as prepared", mention)
        else:
            shown, values = _as_in_table(analysis, feature), boxes.table_values(analysis, feature)
        column = str(self.column_in(analysis))
        return BoxFinding(analysis, shown, boxes.boxes_of(analysis, column, values))

    def feature_position(self, analysis: Analysis) -> int | None:
        """Find the numeric `feature`, by its column or by the name that it is shown under."""
        for names in (analysis.encoder.numbers, analysis.features[: analysis.n_numbers]):
            if self.feature is not None and self.feature in names:
                return names.index(self.feature)
        return None

    def is_prepared(self, analysis: Analysis) -> bool:
        """Where the rows needed normalising or adjusting, the table's own values would mislead."""
        if self.prepared is not None:
            return self.prepared
        recipe = analysis.recipe
        return (
            recipe.row_normalisation != "none"
            or recipe.smoothing is not None
            or recipe.adjust is not None
            or recipe.transform in ("clr", "hellinger")
        )


def _as_in_table(analysis: Analysis, feature: int) -> Shown:
    name = analysis.features[feature]
    if analysis.pipeline.differences:
        return Shown(f"Change in {name}", f"the change in {quoted(name)}", is_prepared=False)
    return Shown(name, quoted(name), is_prepared=False)


def _told_apart(high: float, low: float) -> list[tuple[float, str]]:
    """Each with its text, in enough digits to differ."""
    digits = next((n for n in range(4, 17) if f"{high:.{n}g}" != f"{low:.{n}g}"), 17)
    return [(value, f"{float(f'{value:.{digits}g}'):,.15g}") for value in (high, low)]

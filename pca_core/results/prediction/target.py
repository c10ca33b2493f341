"""The column to predict: the rows that have it, its classes, and the folds."""

from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.base.columns import as_categories, as_numbers, numeric_names
from pca_core.base.errors import DataError
from pca_core.base.notes import quoted
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.suggested_recipe import made_from_the_data, supplementary_columns
from pca_core.results.groups.compared_rows import pooled_control_rows
from pca_core.results.groups.dependence import Dependence, dependence_of
from pca_core.results.groups.group_codes import is_discrete
from pca_core.results.groups.group_columns import grouping_columns
from pca_core.results.resampling import resampled_row_count
from pca_core.results.trends.timeline import column_times

FOLDS, TIME_BLOCKS = 5, 10
FEWEST_IN_A_CLASS, FEWEST_UNITS_OF_A_CLASS = 5, 3
_FEWEST_ROWS, _FEWEST_SUBJECTS, _MOST_CLASSES = 10, 6, 50
_SMALLEST_SAMPLE, _LARGEST_SAMPLE, _MOST_ROWS_BY_CLASSES = 1_000, 20_000, 60_000
_SAMPLED_OF_EACH_CLASS = 100


@dataclass(frozen=True, eq=False)
class Target:
    """The rows that take part. A series is in time order."""

    column: str
    # In the table.
    positions: Ints
    # Numbers, or places among the `classes`.
    values: Floats
    weights: Floats
    # What is held out whole, from 0: a row, a subject or a block of time.
    units: Ints
    classes: tuple[str, ...]
    dependence: Dependence
    # What was left out: rows with no value, pooled controls, and rare classes.
    missing: int
    controls: int
    rare: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def codes(self) -> Ints:
        """Each row's class. Numbers are all of one."""
        return self.values.astype(np.intp) if self.classes else np.zeros(len(self), np.intp)

    @property
    def n_units(self) -> int:
        return int(self.units.max(initial=-1)) + 1

    @property
    def n_folds(self) -> int:
        return TIME_BLOCKS if self.dependence.in_time else FOLDS

    def at(self, places: Ints) -> "Target":
        return replace(
            self,
            positions=self.positions[places],
            values=self.values[places],
            weights=self.weights[places],
            units=np.unique(self.units[places], return_inverse=True)[1],
        )

    def sample(self, most: int, random: np.random.Generator) -> "Target":
        """Draw about `most` rows, with enough of each class."""
        order = random.permutation(len(self))
        turn = pd.Series(self.codes[order]).groupby(self.codes[order]).cumcount().to_numpy()
        drawn = (np.arange(len(self)) < most) | (turn < _SAMPLED_OF_EACH_CLASS)
        return self.at(np.sort(order[drawn]))

    def turns(self, random: np.random.Generator) -> Ints:
        """Give each row its unit's turn. Dealing by turn spreads every class over the folds."""
        if self.dependence.in_time:
            return self.units
        sizes, rarest = np.bincount(self.codes), np.full(self.n_units, np.inf)
        np.minimum.at(rarest, self.units, sizes[self.codes] * len(sizes) + self.codes)
        return np.argsort(np.lexsort((random.random(self.n_units), rarest)))[self.units]


def sample_size(analysis: Analysis, target: Target) -> int:
    """Return the most rows that are worth the wait."""
    affordable = _MOST_ROWS_BY_CLASSES // max(len(target.classes), 1)
    return max(min(resampled_row_count(analysis), _LARGEST_SAMPLE, affordable), _SMALLEST_SAMPLE)


def offered_columns(analysis: Analysis) -> list[str]:
    """List the label, the other groups and the other numbers, and last the features."""
    recipe, frame = analysis.recipe, analysis.frame
    never = {recipe.weights, recipe.id_column, recipe.date_column, *_entangled(recipe)}
    groups = grouping_columns(analysis, to_test=False)
    names = dict.fromkeys([*filter(None, [recipe.label]), *groups, *numeric_names(frame)])
    return sorted((x for x in names if x not in never), key=set(recipe.features or ()).__contains__)


def usual_column(analysis: Analysis) -> str | None:
    """Return the label, or else the first column that describes the rows. Never a feature."""
    recipe = analysis.recipe
    never = {None, *_entangled(recipe), *(recipe.features or ())}
    if recipe.label not in never:
        return recipe.label
    numbers = set(numeric_names(analysis.frame))
    others = (x for x in supplementary_columns(analysis.frame, recipe) if x in numbers)
    names = chain(grouping_columns(analysis, to_test=True), others)
    return next((name for name in names if name not in never), None)


def _entangled(recipe: Recipe) -> set[str]:
    return {*made_from_the_data(recipe), *(recipe.adjust.remove if recipe.adjust else ())}


def holds_classes(analysis: Analysis, column: str) -> bool:
    """Take text, codes, two values, or a label of a few whole numbers, for classes."""
    cells, recipe = analysis.frame[column], analysis.recipe
    if cells.dtype.kind not in "iuf" or column in recipe.categorical or cells.nunique() == 2:
        return True
    return column == recipe.label and is_discrete(analysis, column)


def target_of(analysis: Analysis, column: str, classes: bool | None, unit: str | None) -> Target:
    """Collect the fitted rows that have `column`. Raise DataError if it cannot be predicted."""
    _require_outside(analysis, column)
    cells = analysis.frame[column].iloc[analysis.rows]
    levels: list[str] = []
    if classes is None or cells.dtype.kind not in "iuf":
        classes = holds_classes(analysis, column)
    if classes:
        codes, levels = as_categories(cells)
        values = np.where(codes < 0, np.nan, codes)
    else:
        values = as_numbers(cells)
    known, controls = np.isfinite(values), pooled_control_rows(analysis)[1]
    # A column that only tells the controls from the samples asks about the controls.
    controls = controls & known & (len(np.unique(values[known & ~controls])) > 1)
    places = np.flatnonzero(known & ~controls)
    dependence = dependence_of(analysis, unit).against(column)
    units = np.arange(len(cells)) if dependence.subjects is None else dependence.subjects.copy()
    if dependence.in_time:
        times = column_times(analysis, str(dependence.column))[analysis.rows]
        places = places[np.argsort(times[places], kind="stable")]
        # Rows of one moment stay together.
        earlier = np.searchsorted(times[places], times[places])
        units[places] = earlier * TIME_BLOCKS // max(len(places), 1)
    left_out = int((~known).sum()), int(controls.sum())
    rows = analysis.rows, values, analysis.row_weights, units
    target = Target(column, *rows, tuple(levels), dependence, *left_out).at(places)
    _require_enough(target)
    if classes:
        _require_enough(target := _without_rare_classes(target))
    return target


def _require_outside(analysis: Analysis, column: str) -> None:
    recipe, name = analysis.recipe, quoted(column)
    if column not in analysis.frame:
        raise DataError(f"The table has no column {name}. Choose another to predict.")
    if column in made_from_the_data(recipe):
        raise DataError(
            f"{name} was made from the scores, so they would predict it even in noise. "
            "Choose another column."
        )
    if recipe.adjust and column in recipe.adjust.remove:
        raise DataError(
            f"The effect of {name} was removed, which takes each row's own value of it. So it "
            "cannot be predicted. Choose another column."
        )
    if column == recipe.weights:
        raise DataError(f"{name} weights the rows, so it cannot be predicted. Choose another.")
    if analysis.frame[column].dtype.kind in "Mm":
        raise DataError(f"{name} holds times. Choose a column of numbers or classes.")


def _require_enough(target: Target) -> None:
    name, dependence = quoted(target.column), target.dependence
    if len(target) < _FEWEST_ROWS:
        raise DataError(
            f"Holding rows out takes at least {_FEWEST_ROWS} that have a value of {name}, and "
            f"there are {len(target)}."
        )
    if np.ptp(target.values) == 0:
        raise DataError(f"{name} has only one value in the fitted rows. Choose another column.")
    if target.n_units < _FEWEST_SUBJECTS:
        raise DataError(
            f"Rows with the same {quoted(dependence.column)} are held out together, and "
            f"{target.n_units} such sets are too few to tell a prediction from chance. It takes "
            f"{_FEWEST_SUBJECTS}."
        )


def _without_rare_classes(target: Target) -> Target:
    codes, count, name = target.codes, len(target.classes), quoted(target.column)
    sizes = np.bincount(codes, minlength=count)
    spread = np.bincount(np.unique(target.units * count + codes) % count, minlength=count)
    common = (sizes >= FEWEST_IN_A_CLASS) & (spread >= FEWEST_UNITS_OF_A_CLASS)
    if common.sum() < 2:
        raise DataError(
            f"Fewer than two classes of {name} have {class_minimum(target)}, which is too few "
            "to hold some out."
        )
    if common.sum() > _MOST_CLASSES:
        raise DataError(
            f"{name} has {common.sum():,} classes, and at most {_MOST_CLASSES} can be predicted. "
            "Merge its rarer values."
        )
    labels = np.array(target.classes, dtype=object)
    return replace(
        target,
        values=(np.cumsum(common) - 1)[codes].astype(float),
        classes=tuple(labels[common]),
        rare=tuple(labels[~common & (sizes > 0)]),
    ).at(np.flatnonzero(common[codes]))


def class_minimum(target: Target) -> str:
    """Say what a class needs to take part."""
    if target.dependence.column is None:
        return f"{FEWEST_IN_A_CLASS} rows"
    units = f"of the {TIME_BLOCKS} blocks of time" if target.dependence.in_time else "subjects"
    return f"{FEWEST_IN_A_CLASS} rows from {FEWEST_UNITS_OF_A_CLASS} {units}"

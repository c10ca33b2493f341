"""Does the picture depend on the choices? Refit under the other reasonable ones, one at a time."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.errors import DataError
from pca_core.base.notes import counted
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.choices import (
    CHOICES,
    CORRELATION,
    DIFFERENCES,
    ENCODING,
    MISSING,
    NORMALISATION,
    SCALING,
    TRANSFORM,
    Choice,
)
from pca_core.preparing.polychoric import MOST_ITEMS, MOST_LEVELS
from pca_core.preparing.steps.averaging import with_replicates
from pca_core.preparing.steps.step import NoStep, Step
from pca_core.preparing.steps.transforms import Transform
from pca_core.results import phrases
from pca_core.results.comparison.agreement import Plane, compare, unit_free_loadings
from pca_core.results.comparison.row_pairs import pair_by_position
from pca_core.results.groups.group_codes import group_rows, thin
from pca_core.results.outliers.distances import Outliers
from pca_core.results.resampling import Progress
from pca_core.results.variables.loadings import feature_positions

OUTLIERS = "excluded_rows"
WEIGHTS = "weights"
MOST_SKETCHED = 1_500
_LARGEST_SHARE_LEFT_OUT = 0.05
_MOST_GROUPS = 100


@dataclass(frozen=True, eq=False)
class Alternative:
    """One other value for one Recipe `field`."""

    field: str
    value: Any
    title: str

    @property
    def changes(self) -> Mapping[str, Any]:
        """As `Recipe.replace` takes them."""
        return {self.field: self.value}


@dataclass(frozen=True, eq=False)
class Sketch:
    """As much of a picture as a small drawing needs.

    Attributes:
        at: Points by the plane's axes: rows' scores, or a matrix's features' correlations.
        places: Of those points, among the reference analysis's fitted rows or features.
        total: How many points the whole picture has.
        shares: Of the variance, one for each of the plane's axes.
    """

    plane: Plane
    at: Floats
    places: Ints
    total: int
    shares: Floats
    of_features: bool


@dataclass(frozen=True, eq=False)
class Trial:
    """An alternative that was fitted. `agreement` is with the reference's picture, from 0 to 1."""

    alternative: Alternative
    agreement: float
    sketch: Sketch


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """`skipped` has the title of each alternative that gave no picture, and the reason."""

    own: Sketch
    trials: tuple[Trial, ...]
    skipped: tuple[tuple[str, str], ...]


def alternatives(analysis: Analysis, outliers: Outliers | None = None) -> list[Alternative]:
    """The other options of every choice that bears on `analysis`, with the scalings first.

    Args:
        analysis: Its own options are left out.
        outliers: Its own. Where any are flagged, the last alternative leaves out the worst.
    """
    found = [
        Alternative(choice.field, value, _title(choice, step))
        for choice in reversed(CHOICES.values())
        if _bears_on(choice, analysis)
        for value, step in _other_options(choice, getattr(analysis.recipe, choice.field))
        if value not in _NEVER_TRIED
        if value not in _SPECIAL or _SPECIAL[value](analysis)
    ]
    if analysis.is_weighted:
        found.append(Alternative(WEIGHTS, None, "Without weights"))
    if outliers and outliers.flag_count:
        count = min(
            outliers.flag_count, max(int(_LARGEST_SHARE_LEFT_OUT * len(analysis.fitted)), 1)
        )
        recipe, positions = analysis.recipe, analysis.rows[outliers.worst(count)].tolist()
        rows = (
            *recipe.excluded_rows,
            *with_replicates(analysis.frame, recipe.average_by, positions),
        )
        worst = "worst outlier" if count == 1 else counted(count, "worst outlier")
        found.append(Alternative(OUTLIERS, rows, f"Without the {worst}"))
    return found


def try_alternatives(
    analysis: Analysis, outliers: Outliers | None = None, progress: Progress | None = None
) -> Sensitivity:
    """Fit each of the `alternatives`, and keep only its agreement and a sketch of its picture.

    Args:
        analysis: The reference.
        outliers: Its own. None does not try leaving them out.
        progress: Called with the share of the work that is done.
    """
    wanted, trials, skipped = alternatives(analysis, outliers), [], []
    for done, alternative in enumerate(wanted):
        if progress:
            progress(done / len(wanted))
        try:
            trials.append(_trial(analysis, alternative))
        except DataError as error:
            skipped.append((alternative.title, str(error)))
    if outliers and not outliers.flag_count:
        skipped.append(("Without the worst outliers", "No row lies beyond a limit."))
    own = _sketch(analysis, analysis, Plane.of(analysis))
    return Sensitivity(own, tuple(trials), tuple(skipped))


def _trial(analysis: Analysis, alternative: Alternative) -> Trial:
    refitted = analysis.refit(**alternative.changes)
    found = compare(analysis, refitted, pairs=pair_by_position(analysis, refitted))
    agreement = found.feature_agreement if analysis.recipe.matrix else found.row_agreement
    if agreement is None:
        points = phrases.COMPARED_POINTS(analysis)
        raise DataError(f"There are too few {points} to compare the pictures.")
    return Trial(alternative, agreement, _sketch(analysis, refitted, found.plane))


def _sketch(reference: Analysis, analysis: Analysis, plane: Plane) -> Sketch:
    groups, of_features = None, analysis.recipe.matrix
    if of_features:
        at = unit_free_loadings(analysis, plane.axes)
        places, total = np.arange(len(at)), len(at)
    else:
        pairs = pair_by_position(reference, analysis)
        at = analysis.score_columns(plane.axes)[pairs.second]
        places, total = pairs.first, len(analysis.fitted)
        if (label := reference.recipe.label) and len(at) > MOST_SKETCHED:
            groups = group_rows(reference, label, _MOST_GROUPS).codes[places]
    drawn = thin(at, groups, MOST_SKETCHED)
    shares = analysis.components.shares[list(plane.axes)]
    return Sketch(plane, at[drawn], places[drawn], total, shares, of_features)


def _has_gaps(analysis: Analysis) -> bool:
    facts = analysis.facts()
    drops = isinstance(MISSING.options[analysis.recipe.missing], NoStep)
    return facts.lost_rows_to_gaps if drops else facts.filled_cells > 0


def _could_be_items(analysis: Analysis) -> bool:
    if analysis.categories or analysis.n_numbers > MOST_ITEMS:
        return False
    return bool((analysis.frame[analysis.encoder.numbers].nunique() <= MOST_LEVELS).all())


def _uses_values(analysis: Analysis) -> bool:
    """And not only their order, which no scaling or rising transform changes."""
    return analysis.recipe.correlation == "pearson"


_NEVER_TRIED = (
    # Only the user can know that the features are parts of a whole, or that gaps are low values.
    *("clr", "hellinger", "half_minimum"),
    # It is one of the others.
    "auto",
)
# Options that suit only one kind of data.
_SPECIAL: dict[str, Callable[[Analysis], bool]] = {
    "msc": lambda a: a.recipe.row_normalisation == "snv" or feature_positions(a) is not None,
    "pqn": lambda a: a.recipe.row_normalisation not in ("snv", "msc"),
    "size_factors": lambda a: a.recipe.row_normalisation not in ("snv", "msc"),
    "polychoric": _could_be_items,
}
# A choice that is not listed bears on every table of rows.
_CONDITIONS: dict[str, Callable[[Analysis], bool]] = {
    # Normalising rows suits only some kinds of data, and the user knows whether these are such.
    NORMALISATION.field: lambda a: a.recipe.row_normalisation != "none",
    DIFFERENCES.field: lambda a: a.recipe.differences != "none",
    CORRELATION.field: lambda a: not _uses_values(a),
    TRANSFORM.field: lambda a: (
        a.n_numbers > 0 and (_uses_values(a) or a.recipe.transform in ("clr", "hellinger"))
    ),
    MISSING.field: _has_gaps,
    ENCODING.field: lambda a: bool(a.categories),
    SCALING.field: lambda a: (
        _uses_values(a) and (a.n_numbers > 0 or not a.pipeline.encoding.weighs_by_share)
    ),
}


def _bears_on(choice: Choice, analysis: Analysis) -> bool:
    if analysis.recipe.matrix:
        return choice is SCALING
    return choice.field not in _CONDITIONS or _CONDITIONS[choice.field](analysis)


def _other_options(choice: Choice, current: str) -> Iterator[tuple[str, Step]]:
    seen = [choice.options[current]]
    for value, step in choice.options.items():
        if value != current and not any(_differ_only_in_unit(step, other) for other in seen):
            seen.append(step)
            yield value, step


def _differ_only_in_unit(first: Step, second: Step) -> bool:
    """As logarithms to two bases do. One of them stands for both."""
    if not (isinstance(first, Transform) and isinstance(second, Transform)):
        return False
    if first.mixes_columns or second.mixes_columns:
        return False
    probe = np.array([2.0, 5, 30])
    ratios = first.function(probe.copy()) / second.function(probe)
    return bool(np.allclose(ratios, ratios[0]))


def _title(choice: Choice, step: Step) -> str:
    return f"{choice.label}: {step.title}"

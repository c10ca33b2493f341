"""A supplementary column that explains much of a drawn axis, though it does not colour it."""

from collections.abc import Sequence
from dataclasses import dataclass

from pca_core.base.errors import DataError
from pca_core.base.notes import quoted
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.pipeline import Pipeline
from pca_core.preparing.recipe_parts import Adjust
from pca_core.preparing.steps.adjustment import RemoveEffects
from pca_core.results.variables.associations import MOST_COLUMNS, find_associations, outside_columns

_MUCH = 0.3
# Half of an axis is worth knowing of, even where the rows are too few to test it.
_TOO_MUCH_TO_HIDE = 0.5
_BEYOND_CHANCE = 0.05


@dataclass(frozen=True)
class OtherEffect:
    """`adjust` would remove it. None where that cannot be done."""

    column: str
    sentence: str
    adjust: Adjust | None


def other_effect(analysis: Analysis, axes: Sequence[int], colour: str | None) -> OtherEffect | None:
    """Find the column, apart from `colour` and the label, that explains most of an axis."""
    recipe = analysis.recipe
    told = {colour, recipe.label, *(recipe.adjust.columns if recipe.adjust else ())}
    if not (columns := [x for x in outside_columns(analysis)[:MOST_COLUMNS] if x not in told]):
        return None
    found = find_associations(analysis, axes, columns)
    is_clear = (found.screen < _BEYOND_CHANCE) & (found.strength >= _MUCH)
    # Many groups explain half of anything in a few rows, but two do not.
    rows = analysis.frame[list(found.measures)].iloc[analysis.rows]
    is_simple = [kind == "r²" or rows[x].nunique() == 2 for x, kind in found.measures.items()]
    is_large = (found.strength >= _TOO_MUCH_TO_HIDE).mul(is_simple, axis=0).astype(bool)
    if (shares := found.strength[is_clear | is_large].stack().dropna()).empty:
        return None
    column, axis = shares.index[int(shares.to_numpy().argmax())]
    doubt = "" if is_clear.loc[column, axis] else ", which could be chance in so few rows"
    sentence = f"{quoted(column)} accounts for {shares.max():.1%} of {axis}{doubt}."
    return OtherEffect(column, sentence, _removing(analysis, column))


def _removing(analysis: Analysis, column: str) -> Adjust | None:
    recipe = analysis.recipe
    label = (recipe.label,) if recipe.label and recipe.label not in (recipe.features or ()) else ()
    adjust = Adjust(remove=(column,), keep=label)
    if recipe.adjust:
        adjust = recipe.adjust.replace(remove=[*recipe.adjust.remove, column])
    if analysis.whole or not analysis.n_numbers:
        return None
    try:
        Pipeline.of(recipe.replace(adjust=adjust))
        # One feature is enough to learn whether the design is refused.
        values, step = analysis.score_columns([0]).T, RemoveEffects(adjust, recipe.categorical)
        step.fitted_to(values, analysis.frame, analysis.rows, analysis.row_weights)
    except DataError:
        return None
    return adjust

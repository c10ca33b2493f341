"""Every way past values that are too low for a transform."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pca_core.base.errors import RemediableError, Remedy
from pca_core.base.notes import counted
from pca_core.fitting.column_statistics import extremes_of
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.rows import Rows
from pca_core.preparing.steps.transforms import CELL_TRANSFORMS, BlockedError, Transform


def with_remedies(error: BlockedError, recipe: Recipe, parts: Sequence[Rows]) -> RemediableError:
    """`error` came from one batch. This is for all of `parts`, under the steps fitted so far."""
    transform, encoder = error.transform, parts[0].encoder
    field = "transform" if transform.rule is None else "column_transforms"
    before = encoder.before(next(step for step in encoder.steps if step.field == field))
    lowest = np.fmin.reduce([extremes_of(rows.under(before))[0] for rows in parts])
    blocked = transform.blocks(lowest)
    if transform.rule is not None:
        blocked &= np.isin(before.numbers, recipe.column_transforms[transform.rule].columns)
    columns = [before.numbers[i] for i in np.flatnonzero(blocked).tolist()]
    remedies = list(_other_ways(recipe, transform, float(lowest[blocked].min())))
    gone = set(columns)
    if len(before.numbers) - len(gone) > 1:
        features = [name for name in recipe.features or () if name not in gone]
        remedies.append(Remedy(f"Leave out {counted(len(gone), 'column')}", {"features": features}))
    return RemediableError.listing(transform.refusal(columns), remedies)


def _other_ways(recipe: Recipe, transform: Transform, lowest: float) -> Iterator[Remedy]:
    for name in filter(None, (transform.for_zeros, "sqrt")):
        if not (other := CELL_TRANSFORMS[name]).blocks(np.array(lowest)):
            yield Remedy(f"Use {other.title} instead", _using(name, recipe, transform))
    # A zero that a difference, a reversal or a smoothing made was never in the file.
    made = recipe.differences != "none" or recipe.reversed_items or recipe.smoothing
    if lowest == 0 and not (recipe.zero_is_missing or made):
        yield Remedy("Zero means missing", {"zero_is_missing": True})
        yield Remedy(
            "Zero means too low to detect: fill with half the minimum",
            {"zero_is_missing": True, "missing": "half_minimum"},
        )
    if transform.parameters and transform.rule is None and lowest == 0 and not transform.for_zeros:
        yield Remedy("Add 1 to every value first", {"log_offset": 1})
    if lowest < 0 and transform.rule is None and recipe.transform != "none":
        yield Remedy("Use no transform", {"transform": "none"})


def _using(name: str, recipe: Recipe, transform: Transform) -> dict[str, Any]:
    if transform.rule is None:
        return {"transform": name}
    rules = list(recipe.column_transforms)
    rules[transform.rule] = rules[transform.rule].replace(transform=name)
    return {"column_transforms": rules}

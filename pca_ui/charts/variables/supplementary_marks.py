"""Supplementary columns on a plane: numbers as dashed arrows, and categories at their centres."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

import pca_core as pc
from pca_core.base.arrays import Floats
from pca_core.base.notes import named
from pca_core.results import phrases
from pca_core.results.variables.loadings import leading
from pca_core.results.variables.supplementary import (
    COUNT,
    Supplementary,
    has_supplementary,
    numbers_and_categories,
)
from pca_ui.charts import style
from pca_ui.charts.figure import Mark, Points, Tag
from pca_ui.charts.variables.arrows import arrows_to, biplot_stretch
from pca_ui.state.study import Study

_MOST_ARROWS = 10
_MOST_CENTRES = 15


def supplementary_kinds(study: Study) -> tuple[list[str], list[str]]:
    """The columns that get arrows, and those that get centres. Neither for a label alone."""
    analysis = study.analysis
    return study.remember(
        "supplementary kinds",
        lambda: numbers_and_categories(analysis) if has_supplementary(analysis) else ([], []),
    )


def shows_centres(study: Study) -> bool:
    """As the View says, or else where the user chose a category to be supplementary."""
    categories = supplementary_kinds(study)[1]
    if study.view.centres is None:
        return not set(categories).isdisjoint(study.recipe.supplementary or ())
    return study.view.centres and bool(categories)


def supplementary_arrows(
    study: Study, axes: tuple[int, ...], stretch: float = 1
) -> tuple[list[Mark], str]:
    """The numbers' correlations with the two `axes`, times `stretch`. With a caption."""
    if not supplementary_kinds(study)[0]:
        return [], ""
    every = _described(study, axes).correlations.iloc[:, list(axes)]
    known = every.dropna()
    tips = known.iloc[leading(known.to_numpy(), _MOST_ARROWS)] * stretch
    arrows = arrows_to(tips, [style.SUPPLEMENTARY] * len(tips))
    sentences = []
    if arrows:
        stretched = "" if stretch == 1 else f", multiplied by {float(f'{stretch:.2g}'):g}"
        sentences.append(
            "Dashed arrows are supplementary columns, which took no part in the fit: their "
            f"correlations with the two components{stretched}."
        )
    if len(tips) < len(known):
        sentences.append(f"These are the longest {len(tips)} of {len(known):,}.")
    if len(known) < len(every):
        lacking = named(every.index.difference(known.index))
        sentences.append(f"No correlation can be computed for {lacking}.")
    return [replace(arrow, dashed=True) for arrow in arrows], " ".join(sentences)


def environment_arrows(
    study: Study, axes: tuple[int, ...], points: Floats
) -> list[tuple[list[Mark], str]]:
    """Draw the supplementary numbers over sites, since an ordination is read by them."""
    if study.recipe.transform != "hellinger" or not supplementary_kinds(study)[0]:
        return []
    # A correlation of 1 reaches the edge of the points, so that a weak one looks weak.
    return [supplementary_arrows(study, axes, biplot_stretch(pd.DataFrame([[1.0]]), points))]


def category_centres(study: Study, axes: tuple[int, ...]) -> tuple[list[Mark], str]:
    """The categories' mean scores on the two `axes`, labelled. With a caption."""
    every = _described(study, axes).centres
    if every.empty:
        return [], ""
    at, counts = every.iloc[:, list(axes)].to_numpy(), every[COUNT].to_numpy()
    # A category of a few rows lies far out by chance, so distance alone would choose badly.
    drawn = leading(at * np.sqrt(counts)[:, np.newaxis], _MOST_CENTRES)
    keys = every.index[drawn].tolist()
    titles = [f"{column}: {level}" for column, level in keys]
    uses = Counter(every.index.get_level_values("category"))
    labels = [
        level if uses[level] == 1 and _speaks_for_itself(level) else title
        for (_, level), title in zip(keys, titles, strict=True)
    ]
    names = [f"{title} (n = {n:,})" for title, n in zip(titles, counts[drawn], strict=True)]
    marks: list[Mark] = [
        Points(at[drawn], style.INK, 11, "Category centres", shape="centre", names=names),
        *(Tag((x, y), label) for (x, y), label in zip(at[drawn], labels, strict=True)),
    ]
    mean = phrases.MEAN(study.analysis)
    columns = named(dict.fromkeys(column for column, _ in keys))
    caption = f"A bold label marks the {mean} of the fitted rows in a category of {columns}."
    if len(drawn) < len(every):
        caption += (
            f" These are the {len(drawn)} of {len(every):,} categories that stand out most, by "
            "their distance from the origin and their number of rows."
        )
    return marks, caption


def _speaks_for_itself(level: str) -> bool:
    """Unlike "2", "B" or "yes", which need their column's name."""
    return sum(map(str.isalpha, level)) > 3 and level.casefold() not in ("true", "false", "none")


def _described(study: Study, axes: tuple[int, ...]) -> Supplementary:
    count = max(axes) + 1
    return study.remember(
        ("supplementary", count), lambda: pc.describe_supplementary(study.analysis, count)
    )

"""What the table of rows says, and what its columns mean."""

import numpy as np
import pandas as pd

from pca_core.base.columns import row_titles
from pca_core.base.notes import counted, quoted
from pca_core.fitting.analysis import Analysis
from pca_core.results import phrases
from pca_core.results.overview.component_ends import ends_sentence
from pca_core.results.rows.ranks import Ranking

# A group is uneven when its share is off by more than this part of an even one.
_UNEVEN = 0.1


def rows_sentence(analysis: Analysis, kept: int, cos2: pd.Series, first: pd.Series) -> str:
    """From each fitted row's whole `cos2`, and its contribution to the `first` component."""
    # Rounded, so that of rows that tie the first is named.
    place = int(first.to_numpy().round(12).argmax())
    (title,) = row_titles(analysis.frame, analysis.recipe.id_column, analysis.rows[[place]])
    showing = "kept component shows" if kept == 1 else f"{kept} kept components show"
    return (
        f"The {showing} {int((cos2 >= 0.5 - 1e-12).sum()):,} of the {len(cos2):,} "
        f"{phrases.HELD(analysis)} rows well, with a cos² of 0.5 or more. No "
        f"{phrases.ROW(analysis)} contributes more to {analysis.components.mention(0)} than "
        f"{quoted(title)}, with {_percent(first.iloc[place])}; an equal share would be "
        f"{_percent(100 / len(first))}."
    )


def measures_note(analysis: Analysis) -> str:
    """How a rotation, weights and the like bear on the columns. Empty in a plain analysis."""
    notes = []
    if analysis.components.rotated:
        notes.append(
            "Contributions are to the rotated components. Each cos² is on an unrotated one, since "
            "only those add up; their sum, T² and Q are the same with or without the rotation."
        )
    notes += phrases.sentences(analysis, *phrases.ROW_MEASURES)
    if analysis.supplementary is not None:
        notes.append("Supplementary rows were not fitted, so they have no contribution.")
    return " ".join(notes)


def index_sentences(analysis: Analysis, component: int, groups: int, ranking: Ranking) -> list[str]:
    """Which end of the index on `component` is high, and how its `groups` were cut."""
    name, percents = analysis.components.mention(component), ranking.groups["percent"].to_numpy()
    cut = phrases.ROWS_OR_WEIGHT(analysis)
    sentences = [
        f"The highest score on {name} has rank 1 and 100 on the scale. The {groups} groups are "
        f"cut at equal shares of the {cut}, and group 1 has the lowest scores. "
        f"{ends_sentence(analysis, component)} A component's sign is arbitrary: if the other end "
        "should be high, reverse the component."
    ]
    if (empty := groups - len(percents)) or np.abs(percents * groups / 100 - 1).max() > _UNEVEN:
        sentences.append(
            f"Rows and ties are never split, so the groups hold from {_percent(percents.min())} "
            f"to {_percent(percents.max())}"
            + (f", apart from {counted(empty, 'empty group')}." if empty else ".")
        )
    sentences += phrases.sentences(analysis, phrases.RANKS)
    if analysis.supplementary is not None:
        sentences.append(
            "Supplementary rows have no rank. They take the fitted rows' groups and scale, so they "
            "may lie below 0 or above 100."
        )
    return sentences


def _percent(value: float) -> str:
    return f"{np.format_float_positional(value, 3, fractional=False, trim='-')}%"

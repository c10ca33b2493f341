"""Which column colours the picture, where the user has named none."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.base.columns import as_categories
from pca_core.preparing.column_names import BACKGROUND_WORDS, CLASS_WORDS, ID, SPLIT, words_of
from pca_core.preparing.roles import GROUPING, MOST_CLASSES, Kind

_ROWS_LOOKED_AT = 2_000
_FEATURES_LOOKED_AT = 100
_FEWEST_ITEMS = 3
_MOST_DESIGN_LEVELS = 12
_MOST_GAPS = 0.4
# To be chosen over sex, a grouping must explain twice its share of the scores, and this much more.
_CLEAR_LEAD = 0.05


def likely_label(frame: pd.DataFrame, kinds: dict[str, Kind], numbers: list[str]) -> str | None:
    """Choose by name, and else the grouping that the first two components separate best.

    Args:
        frame: The table.
        kinds: Those of the columns that are free to be the label.
        numbers: The numeric features.
    """
    levels = {x: tuple(as_categories(frame[x])[1]) for x, kind in kinds.items() if kind in GROUPING}
    groupings = [name for name in levels if _may_colour(frame[name], levels[name])]
    words = {name: words_of(name).split() for name in groupings}
    for word in (x for x in CLASS_WORDS if x not in BACKGROUND_WORDS):
        if called := [name for name in groupings if word in words[name]]:
            return _separated_best(frame, called, numbers)
    background = [name for word in BACKGROUND_WORDS for name in groupings if word in words[name]]
    # Several columns with the same answers are a questionnaire's items.
    sharing = Counter(levels.values())
    fitting = [name for name in groupings if len(levels[name]) <= MOST_CLASSES]
    fitting = [name for name in fitting if name not in background]
    outcomes = [x for x in fitting if kinds[x] is Kind.CODE or x.lower() == "y"]
    fitting = [name for name in fitting if sharing[levels[name]] < _FEWEST_ITEMS]
    design = {x for x in fitting if kinds[x] is Kind.DESIGN or ID.fullmatch(words_of(x))}
    others = [name for name in fitting if name not in design]
    few = [name for name in fitting if name in design and len(levels[name]) <= _MOST_DESIGN_LEVELS]
    if background:
        return _separated_best(frame, outcomes or others, numbers, favoured=background)
    return _separated_best(frame, outcomes or others or few, numbers)


def _may_colour(column: pd.Series, levels: Sequence[str]) -> bool:
    """Rule out a split for training, and remarks. A class may be known for only some rows."""
    if all(SPLIT.fullmatch(words_of(level)) for level in levels):
        return False
    return words_of(str(column.name)).endswith(CLASS_WORDS) or column.isna().mean() <= _MOST_GAPS


def _separated_best(
    frame: pd.DataFrame, candidates: list[str], numbers: list[str], favoured: Sequence[str] = ()
) -> str | None:
    """One of the `favoured` is chosen, unless a candidate is clearly better."""
    candidates = [*favoured, *candidates] if len(numbers) > 1 else list(favoured or candidates)
    if len(candidates) < 2 or len(numbers) < 2:
        # By custom a class stands last.
        return (
            frame.columns[-1] if frame.columns[-1] in candidates else next(iter(candidates), None)
        )
    # Drawn at random, since evenly spaced rows could all be of one group.
    rows: Ints = np.random.default_rng(0).choice(
        len(frame), min(len(frame), _ROWS_LOOKED_AT), False
    )
    features = numbers[:: 1 + len(numbers) // _FEATURES_LOOKED_AT]
    scores = _rough_scores(frame[features].iloc[rows].to_numpy(float, na_value=np.nan))
    shares = {name: _separation(scores, frame[name].iloc[rows.tolist()]) for name in candidates}
    shares |= {name: 2 * shares[name] + _CLEAR_LEAD for name in favoured}
    return max(shares, key=shares.__getitem__)


def _rough_scores(values: Floats) -> Floats:
    """Standardise, with gaps at the mean, and project on the first two components."""
    known = np.isfinite(values)
    values = np.where(known, values, 0)
    values /= np.abs(values).max(axis=0).clip(1e-300)
    centred = known * (values - values.sum(axis=0) / known.sum(axis=0).clip(1))
    standardised = centred / centred.std(axis=0).clip(1e-12)
    return np.asarray(standardised @ np.linalg.eigh(standardised.T @ standardised)[1][:, -2:])


def _separation(scores: Floats, column: pd.Series) -> float:
    """Return the adjusted R², which does not favour many groups. Gaps are no group."""
    codes = pd.factorize(column)[0]
    known = codes >= 0
    sizes = np.bincount(codes[known])
    between = sum((np.bincount(codes[known], x) ** 2 / sizes).sum() for x in scores[known].T)
    unexplained = 1 - between / max((scores**2).sum(), 1e-300)
    return float(1 - unexplained * (len(codes) - 1) / max(len(codes) - len(sizes), 1e-9))

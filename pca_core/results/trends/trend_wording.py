"""What the rows' order shows, in words. It describes, and tests nothing."""

import numpy as np

from pca_core.base.deferred import special
from pca_core.base.notes import Notes, counted, joined, quoted
from pca_core.results.outliers.outlier_wording import limits_note
from pca_core.results.trends.trends import InOrder
from pca_core.results.wording import unweighted_note

# A trend is named from this rank correlation, if it also has this many standard errors.
_STRONG, _STANDARD_ERRORS = 0.5, 3
_STRETCHES, _FEWEST_BUNCHED, _RARE = 10, 3, 1e-4


def order_reading(found: InOrder) -> Notes:
    """First any trend, then the rows beyond a limit, then what qualifies them."""
    analysis, lost = found.analysis, len(found.analysis.fitted) - len(found.places)
    notes = [_trend(found), f"{_flags(found)} {_bunch(found)}".strip()]
    if lost:
        notes.append(f"Left out here, with no {found.timeline.mention}: {counted(lost, 'row')}.")
    if found.timeline.only_counts:
        notes.append(
            "The file's order may not be time order: a file sorted by group shows trends too."
        )
    notes += [unweighted_note(analysis, "The rank correlations and counts"), limits_note(analysis)]
    return tuple(filter(None, notes))


def _trend(found: InOrder) -> str:
    analysis, trends, along = found.analysis, found.trends.to_numpy(), found.timeline.mention
    if (series := analysis.recipe.series_column) is not None:
        along = f"{along} within each {quoted(series)}"
    if np.isnan(trends).all():
        return f"No trend can be measured along {along}: the order or the scores do not vary."
    sizes, mention = np.abs(np.nan_to_num(trends)), analysis.components.mention
    bar = max(_STRONG, _STANDARD_ERRORS / np.sqrt(len(found.places) - 1))
    if strong := np.flatnonzero(sizes >= bar).tolist():
        moves = (
            f"{mention(i)} tends to {'rise' if trends[i] > 0 else 'fall'} "
            f"(rank correlation {trends[i]:.2f})"
            for i in strong
        )
        return f"Along {along}, {joined(moves)}."
    best = int(np.nanargmax(np.abs(trends)))
    strongest = f"The strongest rank correlation is {trends[best]:z.2f}, for {mention(best)}"
    if sizes[best] >= _STRONG:
        return f"There are too few rows to tell a trend along {along} from chance. {strongest}."
    which = "No kept component"
    if found.kept > len(trends):
        which = f"None of the first {len(trends)} components"
    return (
        f"{which} rises or falls strongly along {along} as a whole. {strongest}; a cycle or a "
        "short shift would show only in the picture."
    )


def _flags(found: InOrder) -> str:
    outliers, count, n = found.outliers, int(found.flagged.sum()), len(found.places)
    limits = f"{outliers.level * 100:g}% limit"
    limits = f"the {limits} of T²" if outliers.q_limit is None else f"a {limits} of T² or Q"
    chance = outliers.expected_by_chance * n / len(outliers.distances)
    about = "fewer than one" if chance < 1 else f"about {chance:,.0f}"
    return f"Beyond {limits}: {count:,} of {counted(n, 'row')}, where chance gives {about}."


def _bunch(found: InOrder) -> str:
    """Where a tenth of the order holds far more than its share of the flagged rows."""
    times, when = found.times, found.times[found.flagged]
    if len(when) < _FEWEST_BUNCHED:
        return ""
    starts = np.flatnonzero(found.flagged)
    ends = times[np.minimum(starts + len(times) // _STRETCHES, len(times) - 1)]
    # By times, not by places, so that rows with the same time are never separated.
    first, last = np.searchsorted(when, when), np.searchsorted(when, ends, "right")
    best = int((last - first).argmax())
    start, end, count = when[best], when[last[best] - 1], int(last[best] - first[best])
    share = np.mean((times >= start) & (times <= end))
    window = max(share, 1 / _STRETCHES)
    if count < 2 * window * len(when) or special.bdtrc(count - 1, len(when), window) > _RARE:
        return ""
    part = "under 1%" if share < 0.01 else f"{share:.0%}"
    span = found.timeline.span(start, end)
    return f"Of those, {count:,} fall {span}, which holds {part} of the rows."

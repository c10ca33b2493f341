"""What each kept component has to do with the label and the supplementary columns, in words."""

import numpy as np
import pandas as pd

from pca_core.base.columns import as_categories
from pca_core.base.notes import quoted
from pca_core.fitting.analysis import Analysis
from pca_core.results.resampling import on_random_sample
from pca_core.results.variables.associations import MOST_COLUMNS, find_associations, outside_columns
from pca_core.results.variables.column_tests import Scores

NOTABLE_STRENGTH = 0.1
MOST_LINKED = 30
_SEPARATING_STRENGTH = 0.5
_LEAST_ADJUSTED = 0.08
_AT_ONCE = 10


def component_links(analysis: Analysis, components: int) -> dict[int, list[str]]:
    """For those of the first `components` that have a clear link, what follows "It".

    That is the strongest grouping, the label's groups, and a number that is stronger than both.
    """
    columns = outside_columns(analysis)[:MOST_COLUMNS]
    count, links = min(components, MOST_LINKED), {}
    # A few at a time, since a long table's scores are large. Each lot gets its share of the 5%.
    for start in range(0, count if columns else 0, _AT_ONCE):
        lot = range(start, min(start + _AT_ONCE, count))
        found = find_associations(analysis, lot, columns)
        clear = (found.screen < 0.05 * len(lot) / count) & (found.strength >= NOTABLE_STRENGTH)
        for place, component in enumerate(lot):
            strength = found.strength.iloc[:, place][clear.iloc[:, place]]
            if said := _phrases(analysis, component, strength, found.measures):
                links[component] = said
    return links


def _phrases(
    analysis: Analysis, component: int, strength: pd.Series, measures: dict[str, str]
) -> list[str]:
    names = [name for name in strength.index if measures[name] == "eta²"]
    found = {name: x for name in names if (x := _of_groups(analysis, component, name))}
    ranked = sorted(found, key=found.__getitem__, reverse=True)
    phrases = [found[name][1] for name in ranked if name in (ranked[0], analysis.recipe.label)]
    if len(strength) and measures[column := str(strength.idxmax())] == "r²":
        phrases.append(f"correlates with {quoted(column)} (r² {strength.max():.2f})")
    return phrases


@on_random_sample
def _of_groups(analysis: Analysis, component: int, column: str) -> tuple[float, str] | None:
    """Give the adjusted eta², which does not favour many groups, and the phrase.

    Groups of one row are left out: one extreme row would make its column seem to explain all.
    """
    codes, levels = as_categories(analysis.frame[column])
    codes = codes[analysis.rows].astype(np.intp)
    is_alone = (np.bincount(codes + 1) == 1)[codes + 1] & (codes >= 0)
    groups = Scores.of(analysis, [component]).against_groups(np.where(is_alone, -1, codes))
    if groups is None:
        return None
    strength, n = float(groups.shares[0, 0]), len(groups.scores)
    if not (adjusted := 1 - (1 - strength) * (n - 1) / (n - len(groups.codes))) >= _LEAST_ADJUSTED:
        return None
    without = ", without its groups of one row" * bool(is_alone.any())
    high, low = (quoted(levels[groups.codes[end(groups.means)]]) for end in (np.argmax, np.argmin))
    verb = "separates" if adjusted >= _SEPARATING_STRENGTH else "partly separates"
    return adjusted, (
        f"{verb} the groups of {quoted(column)} (eta² {strength:.2f}{without}): {high} is highest, "
        f"{low} lowest"
    )

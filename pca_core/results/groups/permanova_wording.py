"""A comparison of groups in words."""

import pandas as pd

from pca_core.base.notes import Caution, Notes, counted, joined, named, quoted
from pca_core.fitting.analysis import Analysis
from pca_core.results import phrases
from pca_core.results.groups.permanova import (
    FEWEST_FOR_SPREAD,
    MOST_PAIRED_GROUPS,
    GroupComparison,
)
from pca_core.results.wording import p_value_text

LEVEL = 0.05
# Cohen's bounds, for the share of the variation beyond what chance gives.
_EFFECTS = ((0.14, "large"), (0.06, "medium"), (0.01, "small"), (-1e9, "very small"))
# How far from 1 unequal spreads must move the expected F to be said to bias the test.
_BIAS = 0.02
# Chance seldom takes F to this many times what is expected, even with one feature.
_FAR_BEYOND = 20


def answer(found: GroupComparison) -> str:
    """Whether the groups differ, and by how much, in one sentence."""
    groups, p = f"groups of {quoted(found.column)}", p_value_text(found.p_value, smallest=0)
    chance = found.degrees_of_freedom[0] / (found.rows - 1)
    share = f"they account for {_percent(found.r2)} of the variation"
    against = f"{share}, where chance alone gives about {_percent(chance)}"
    if found.test.lowest_p >= LEVEL:
        return (
            f"The {groups} are too small to test, since with so few rows no p can be below "
            f"{found.test.lowest_p:.3g} (here {p}): {against}."
        )
    if found.p_value >= LEVEL:
        rows = "" if found.permuted_rows == found.rows else f" in {found.permuted_rows:,} rows"
        return f"There is no clear evidence that the {groups} differ ({p}{rows}): {against}."
    beyond = (found.r2 - chance) / (1 - chance)
    size = next(word for bound, word in _EFFECTS if beyond >= bound)
    told = against if chance > found.r2 / 10 else share
    return f"The {groups} differ ({p}), and the effect is {size}: {told}."


def about_pairs(found: GroupComparison) -> str:
    """Which pairs differ. Empty for two groups, which are their own pair."""
    pairs, sizes = found.pairs, found.groups["rows"]
    if len(sizes) == 2:
        return ""
    if (sizes > 1).sum() > MOST_PAIRED_GROUPS:
        return f"Pairs are not tested among more than {MOST_PAIRED_GROUPS} groups."
    alone = named(found.groups["group"][sizes == 1])
    left_out = f"A group of one row is in no pair: {alone}." if alone else ""
    if pairs.empty:
        return left_out
    differs = pairs["p_adjusted"] < LEVEL
    too_small = (pairs["lowest_p_adjusted"] >= LEVEL) & ~differs
    if too_small.all():
        return (
            "The groups are too small to test in pairs: no adjusted p can be below "
            f"{pairs['lowest_p_adjusted'].min():.3g}. {left_out}"
        ).strip()
    parts = [_differing(pairs, differs)]
    if too_small.any():
        parts.append(f"Too few rows for an adjusted p below {LEVEL}: {_listed(pairs[too_small])}.")
    if differs.any() and found.p_value >= LEVEL:
        parts.append("As the overall test found nothing clear, take that as a lead only.")
    return " ".join(filter(None, [*parts, left_out]))


def about_spread(found: GroupComparison) -> str:
    """Whether the spreads differ, and what follows. A Caution where it may have swayed the test."""
    spread, groups = found.spread, found.groups
    if spread is None or spread.lowest_p >= LEVEL:
        return "Too few rows vary within the groups to check whether their spreads are equal."
    checked = groups[groups["rows"] >= FEWEST_FOR_SPREAD].sort_values("spread")
    p = p_value_text(spread.p_value, smallest=0)
    if len(checked) < len(groups):
        p += f", among those of {FEWEST_FOR_SPREAD} rows or more"
    if spread.p_value >= LEVEL:
        return f"There is no clear evidence that the groups differ in spread ({p})."
    (tight, _, low), (wide, _, high) = checked.iloc[0], checked.iloc[-1]
    said = (
        f"The spreads are unequal ({p}): a row's mean distance to its group's centre is "
        f"{high:.3g} in {quoted(wide)} and {low:.3g} in {quoted(tight)}."
    )
    differs = found.p_value < LEVEL
    if spread.f_by_spread > 1 + _BIAS:
        said += " Smaller groups spread more, which makes the overall p too small"
        if not differs:
            return f"{said}, so it hides no difference."
        said += f". Spread alone would give an F of about {spread.f_by_spread:.3g}"
        if found.f > _FAR_BEYOND * spread.f_by_spread:
            return f"{said}, far below the {_number(found.f)} that was found."
        return Caution(
            f"{said}, against {_number(found.f)} here. So the groups may differ only in spread."
        )
    if spread.f_by_spread < 1 - _BIAS:
        said += " Larger groups spread more, which makes the overall p too large"
        if differs:
            return f"{said}, so it does not explain the difference."
        return Caution(f"{said}. It may hide a difference between the centres.")
    return f"{said} With groups of these sizes, that has little effect on the overall test."


def remarks(analysis: Analysis, found: GroupComparison) -> Notes:
    """What was left out, sampled or assumed."""
    notes: list[str] = []
    if unlabelled := len(analysis.typical.fitted) - found.rows:
        notes.append(f"Left out {counted(unlabelled, 'row')} with no group.")
    if found.permuted_rows < found.rows:
        notes.append(
            f"F and R² are of all {found.rows:,} rows. The p-values are of a seeded sample of "
            f"{found.permuted_rows:,}, with at most {found.most_of_a_group:,} from a group, so "
            "they can miss a slight difference."
        )
    if analysis.filled_share:
        notes.append("Filled cells count as if they had been measured.")
    notes += map(Caution, phrases.sentences(analysis, phrases.PERMANOVA))
    recipe = analysis.recipe
    if recipe.date_column is not None:
        notes.append(
            Caution(
                f"The rows are dated by {quoted(recipe.date_column)}. The tests take them to be "
                "independent: if rows close in time are alike, the p-values are too small."
            )
        )
    elif recipe.id_column and _repeats(analysis.frame[recipe.id_column].iloc[analysis.rows]):
        notes.append(
            Caution(
                f"Some rows share their {quoted(recipe.id_column)}. The tests take rows to be "
                "independent, so the p-values do not hold for repeated measures."
            )
        )
    return tuple(notes)


def statistics(found: GroupComparison) -> str:
    """The test's figures, as a paper gives them."""
    between, within = found.degrees_of_freedom
    test = found.test
    tried = f"all {test.tried:,} arrangements" if test.is_exact else f"{test.tried:,} permutations"
    least = ", the least that they can give" if test.p_value <= test.lowest_p + 1e-12 else ""
    return (
        f"PERMANOVA: F({between}, {within}) = {_number(found.f)}, R² = {found.r2:.3g}, "
        f"{p_value_text(found.p_value, smallest=0)} from {tried}{least}."
    )


def methods_sentences(analysis: Analysis, found: GroupComparison) -> str:
    """For the methods paragraph."""
    drawn = f"{found.permutations:,} permutations, seed {found.seed}"
    parts = [
        f"The {len(found.groups)} groups of {quoted(found.column)} ({found.rows:,} rows) were "
        "compared by PERMANOVA on the Euclidean distances over all prepared features "
        f"({f'all {found.test.tried:,} arrangements' if found.test.is_exact else drawn})."
    ]
    if len(found.pairs) and len(found.groups) > 2:
        parts.append(
            f"Pairs were tested likewise ({found.pair_permutations:,} permutations, or every "
            "arrangement where there were few), with Holm's adjustment."
        )
    if found.spread:
        parts.append(
            "Spread was compared by permuting the distances to the groups' centroids, corrected "
            "for the groups' sizes."
        )
    if found.permuted_rows < found.rows:
        parts.append(
            f"The permutations used a random sample of {found.permuted_rows:,} rows, at most "
            f"{found.most_of_a_group:,} from a group; F and R² used every row."
        )
    parts += phrases.sentences(analysis, phrases.PERMANOVA_METHODS)
    return " ".join(parts)


def _differing(pairs: pd.DataFrame, differs: pd.Series) -> str:
    adjusted = f"(Holm-adjusted p below {LEVEL})"
    if not differs.any():
        return f"No pair clearly differs {adjusted}."
    if differs.all() and len(pairs) > 1:
        return f"All {len(pairs)} pairs differ {adjusted}."
    verb = "differs" if differs.sum() == 1 else "differ"
    count = f"Of {counted(len(pairs), 'pair')}, {differs.sum()} clearly {verb}"
    return f"{count} {adjusted}: {_listed(pairs[differs])}."


def _listed(pairs: pd.DataFrame) -> str:
    both = zip(pairs["first"], pairs["second"], strict=True)
    return joined((f"{quoted(first)} against {quoted(second)}" for first, second in both), 4)


def _repeats(ids: pd.Series) -> bool:
    return bool(ids.dropna().duplicated().any())


def _percent(share: float) -> str:
    if share < 0.0001:
        return "0.01% or less"
    return f"{share:.2%}" if share < 0.01 else f"{share:.1%}"


def _number(value: float) -> str:
    return "infinite" if value == float("inf") else f"{value:,.2f}"

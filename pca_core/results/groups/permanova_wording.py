"""A comparison of groups in words."""

import pandas as pd

from pca_core.base.notes import Caution, Notes, counted, joined, named, quoted
from pca_core.fitting.analysis import Analysis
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
_WEIGHTS = {
    "equal": "",
    "used": "The centres, F and R² use the rows' weights.",
    "ignored": Caution("These tests ignore the row weights: each row counts once."),
}


def answer(found: GroupComparison) -> str:
    """Whether the groups differ, and by how much, in one sentence."""
    groups, p = f"groups of {quoted(found.column)}", p_value_text(found.p_value, smallest=0)
    chance, few = found.chance, "subjects" if found.shuffled else "rows"
    left = f" that is left after {named(found.removed)}" if found.removed else ""
    share = f"they account for {_percent(found.r2)} of the variation{left}"
    if found.dependence.in_time:
        return f"The {groups} account for {_percent(found.r2)} of the variation{left}."
    against = f"{share}, where chance alone gives about {_percent(chance)}"
    if found.shuffled:
        # What chance gives then depends on how alike a subject's rows are.
        against, chance = share, chance if found.shuffled.within else found.r2 / max(found.f, 1)
    if found.test.lowest_p >= LEVEL:
        return (
            f"The {groups} are too small to test, since with so few {few} no p can be below "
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
    if len(sizes) == 2 or found.dependence.in_time:
        return ""
    if (sizes > 1).sum() > MOST_PAIRED_GROUPS:
        return f"Pairs are not tested among more than {MOST_PAIRED_GROUPS} groups."
    alone = named(found.groups["group"][sizes == 1])
    left_out = f"Groups with only one row are not tested in pairs: {alone}." if alone else ""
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
        few = f"Too few {'subjects' if found.shuffled else 'rows'}"
        parts.append(f"{few} for an adjusted p below {LEVEL}: {_listed(pairs[too_small])}.")
    if differs.any() and found.p_value >= LEVEL:
        parts.append("As the overall test found nothing clear, treat that as exploratory.")
    return " ".join(filter(None, [*parts, left_out]))


def about_spread(found: GroupComparison) -> str:
    """Say whether the spreads differ. Only the classical F can be swayed by that."""
    if not found.tests_spread:
        return ""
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
    if not found.equal_spreads:
        return f"{said} The test of the centres allows for that."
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
    notes = _design(found)
    if found.permuted_rows < found.rows:
        notes.append(
            f"F and R² use all {found.rows:,} rows. The p-values use a random sample of "
            f"{found.permuted_rows:,}, with at most {found.most_of_a_group:,} from a group, so "
            "they can miss a slight difference."
        )
    if analysis.filled_share:
        notes.append("Imputed values are treated as if they had been measured.")
    return tuple(filter(None, [*notes, _WEIGHTS[found.weighting]]))


def about_dependence(found: GroupComparison) -> str:
    """Say how subjects or time were allowed for. Empty for independent rows."""
    if not (shuffled := found.shuffled):
        return found.dependence.sentence()
    subjects = counted(shuffled.used, "subject")
    how = f"The means of {subjects} were shuffled between the groups"
    others = "in several groups"
    if shuffled.within:
        how, others = f"The groups were shuffled within each of {subjects}", "in only one group"
    said = f"Rows with the same {quoted(found.unit)} count as one subject. {how}"
    if unused := shuffled.subjects - shuffled.used:
        said += f", without the {unused:,} with rows {others}"
    if shuffled.permuted < shuffled.used:
        said += f"; the p-value uses a random sample of {shuffled.permuted:,}"
    return f"{said}."


def _about_removal(found: GroupComparison) -> str:
    if not found.removed:
        return ""
    return (
        f"The comparison was partial: it used the unadjusted rows, with {named(found.removed)} in "
        "the model, and R² is a share of the remaining variation. The spreads were not compared."
    )


def statistics(found: GroupComparison) -> str:
    """The test's figures, as a paper gives them."""
    between, within = found.degrees_of_freedom
    test = found.test
    if found.dependence.in_time or not within:
        return ""
    is_classical = found.equal_spreads or (found.shuffled and found.shuffled.within)
    name = "PERMANOVA: F" if is_classical else "PERMANOVA for unequal spreads: F₂"
    tried = f"all {test.tried:,} arrangements" if test.is_exact else f"{test.tried:,} permutations"
    least = (
        ", the smallest possible with that many" if test.p_value <= test.lowest_p + 1e-12 else ""
    )
    return (
        f"{name}({between}, {within}) = {_number(found.f)}, R² = {found.r2:.3g}, "
        f"{p_value_text(found.p_value, smallest=0)} from {tried}{least}."
    )


def methods_sentences(found: GroupComparison) -> str:
    """For the methods paragraph."""
    design = [*_design(found), _WEIGHTS[found.weighting]]
    if found.dependence.in_time:
        share = (
            f"The share of the variation between the {len(found.groups)} groups of "
            f"{quoted(found.column)} (R²) was computed over all prepared features."
        )
        return " ".join(filter(None, [share, *design]))
    drawn = f"{found.permutations:,} permutations, seed {found.seed}"
    parts = [
        f"The {len(found.groups)} groups of {quoted(found.column)} ({found.rows:,} rows) were "
        "compared by PERMANOVA on the Euclidean distances over all prepared features "
        f"({f'all {found.test.tried:,} arrangements' if found.test.is_exact else drawn})."
    ]
    if not found.equal_spreads and not (found.shuffled and found.shuffled.within):
        parts.append(
            "The statistic was F₂, which allows for unequal spreads (Anderson et al. 2017)."
        )
    if len(found.pairs) and len(found.groups) > 2:
        parts.append(
            f"Pairs were tested in the same way ({found.pair_permutations:,} permutations, or "
            "every arrangement where there were few), with Holm's adjustment."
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
    return " ".join(filter(None, [*parts, *design]))


def _design(found: GroupComparison) -> list[str]:
    return [*found.compared.left_out(), _about_removal(found), about_dependence(found)]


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


def _percent(share: float) -> str:
    if share < 0.0001:
        return "0.01% or less"
    return f"{share:.2%}" if share < 0.01 else f"{share:.1%}"


def _number(value: float) -> str:
    return "infinite" if value == float("inf") else f"{value:,.2f}"

"""What can truly be said of the outliers, and of the limits that found them."""

import numpy as np
import pandas as pd

from pca_core.base.notes import Caution, Notes, counted, named
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.model import Model
from pca_core.results import phrases
from pca_core.results.imputed_cells import FILLED
from pca_core.results.outliers.distances import Limits, Outliers, real_causes
from pca_core.results.outliers.held_out import FEWEST_ROWS
from pca_core.results.outliers.robust_check import RobustCheck, robust_check
from pca_core.results.weighted_statistics import worth_sentence

_ENOUGH_ROWS = 20
_MOST_NAMED = 6
# In multiples of a limit.
_FAR_OUT = 5
NO_LIMITS = (
    "This file was saved without limits, so new rows are scored but not checked for outliers. "
    "Restore the analysis from its original table, and save it again."
)


def outlier_caution(analysis: Analysis, components: int) -> Notes:
    """For the reading in words. Empty unless the robust check finds a row."""
    check = robust_check(analysis, components)
    return (Caution(_of_check(analysis, check)),) if len(check.places) else ()


def verdict(analysis: Analysis, found: Outliers) -> str:
    """Say which rows are outliers or, if the robust check finds none, which lie far out."""
    check, excess = found.check, found.excess()
    far = found.worst(int(np.count_nonzero(excess >= _FAR_OUT)))
    if len(check.places) or check.obstacle or not len(far):
        return _of_check(analysis, check)
    names = named(analysis.row_names(analysis.rows[far[:3]]))
    which = f"{names} {'lies' if len(far) == 1 else 'lie'} far out"
    if len(far) > 3:
        which = f"{counted(len(far), phrases.ROW(analysis))}, led by {names}, lie far out"
    return (
        f"{which}, at {'up to ' * (len(far) > 1)}{excess.max():,.0f} times a limit. But there is "
        f"no clear outlier once skew and long tails are allowed for{_leaving_aside(check)}."
    )


def _of_check(analysis: Analysis, check: RobustCheck) -> str:
    row, count = phrases.ROW(analysis), len(check.places)
    if check.obstacle:
        return f"Outliers cannot be identified here: {check.obstacle}."
    if not count:
        return f"No {row} stands apart from the others as an outlier{_leaving_aside(check)}."
    listed = np.sort(check.places) if count <= _MOST_NAMED else check.places[:3]
    names = named(analysis.row_names(analysis.rows[listed]), _MOST_NAMED)
    if count == 1:
        return f"{names} is an outlier."
    which = names if count <= _MOST_NAMED else f"{counted(count, row)}, led by {names},"
    if check.together:
        return f"{which} are outliers that lie together, and may simply be a small group."
    return f"{which} are outliers."


def _leaving_aside(check: RobustCheck) -> str:
    names = named(check.unjudged, 4)
    return names and f", leaving aside {names}, where most values are the same"


def limits_reading(analysis: Analysis, found: Outliers) -> str:
    """Count the rows beyond the limits of the whole fit, and say how that bears on the verdict."""
    beyond, outliers = found.excess() > 1, found.check.places
    sentences = [
        f"With {counted(found.limits.components, 'component')}, {found.flag_count:,} of "
        f"{counted(len(beyond), phrases.ROW(analysis))} "
        f"{'lies' if found.flag_count == 1 else 'lie'} beyond a {found.level * 100:g}% limit.",
        "In normally distributed data, chance alone would put up to about "
        f"{found.expected_by_chance:,.0f} there, and skew, groups or categories can put more.",
        *phrases.sentences(analysis, phrases.OUTLIERS_COUNTED),
    ]
    if hidden := np.count_nonzero(~beyond[outliers]):
        stay = "stays" if hidden == 1 else "stay"
        sentences.append(
            f"{counted(hidden, 'outlier')} {stay} within the limits, because outliers pull the "
            "fit towards themselves."
        )
    return " ".join(sentences)


def causes_sentence(parts: pd.Series, statistic: str) -> str:
    """Where a row's `statistic` comes from, given each feature's part of it."""
    names = parts.index[real_causes(parts.to_numpy()[np.newaxis])[0]]
    if not len(names):
        return f"No single feature has a large part of its {statistic}."
    if len(names) == 1:
        return f"The largest part of its {statistic} comes from {named(names)}."
    return f"The largest parts of its {statistic} come from {named(names)}."


def t2_distribution(model: Model) -> str:
    """Where the fitted rows' T² limit comes from, in a word."""
    return "Beta" if model.effective_rows == model.n_rows else "weighted"


def limits_note(analysis: Analysis) -> str:
    """How weights, ranks or polychoric scores bear on the fitted rows' limits. Mostly empty."""
    return " ".join(phrases.sentences(analysis, *phrases.LIMITS))


def new_rows_count(table: pd.DataFrame, limits: Limits) -> str:
    """How many of the judged rows in `table` fail."""
    count = f"Beyond a {limits.level * 100:g}% limit: {table['flagged'].sum():,}."
    if excused := np.count_nonzero(limits.excess(table) > 1) - table["flagged"].sum():
        return (
            f"{count} Beyond a limit only because of imputed values, and not flagged: {excused:,}."
        )
    return count


def new_limits_caption(limits: Limits) -> str:
    """Where the limits of new rows come from."""
    t2 = (
        f"The T² limit for new rows is {limits.t2:.4g} (F). With few rows for each feature, "
        "clean new rows seldom reach it."
    )
    if limits.q is None:
        return t2
    return (
        f"The Q limit for new rows is {limits.q:.4g}, estimated by cross-validation of the fitted "
        f"rows. It aims to flag {(1 - limits.level) * 100:g}% of clean new rows. {t2}"
    )


def limit_cautions(model: Model, limits: Limits, table: pd.DataFrame) -> Notes:
    """Where the Q limit cannot keep to its level for the judged rows in `table`."""
    if limits.q is None or limits.typical_q is None:
        if model.effective_rows >= FEWEST_ROWS or limits.components >= model.dimensions:
            return ()
        few = counted(model.n_rows, "fitted row")
        note = f"{few} are too few to set a Q limit for new rows. Only T² is checked."
        return (Caution(f"{note} {worth_sentence(model)}".strip()),)
    reasons = []
    if model.effective_rows < _ENOUGH_ROWS:
        reasons.append(worth_sentence(model) or f"It is based on only {model.n_rows} fitted rows.")
    if model.recipe.most_variable and model.n_numbers >= model.recipe.most_variable:
        reasons.append(
            "The features were chosen for varying most in the fitted rows, so it flags fewer."
        )
    share = table[FILLED].mean() / model.n_features if FILLED in table else 0.0
    # A filled cell adds little to Q. A shift of a fifth of the way to the limit already shows.
    shift = abs(share - limits.filled_share) / (1 - limits.filled_share)
    if shift > abs(limits.q / limits.typical_q - 1) / 5:
        reasons.append(
            f"Imputation changes Q, and the new rows have {share:.1%} of their values imputed, "
            f"against {limits.filled_share:.1%} in the fitted ones."
        )
    doubt = f"The {limits.level * 100:g}% Q limit may be inaccurate here."
    return (Caution(" ".join([doubt, *reasons])),) if reasons else ()

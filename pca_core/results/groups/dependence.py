"""Whether the fitted rows are independent, repeat subjects, or follow each other in time."""

import re
from dataclasses import dataclass
from itertools import islice
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.base.dates import looks_like_dates
from pca_core.base.deferred import special
from pca_core.base.errors import DataError
from pca_core.base.notes import quoted
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.column_names import CLASS_WORDS, words_of
from pca_core.preparing.suggested_recipe import made_from_the_data
from pca_core.results.trends.timeline import column_times

# As a `unit`: whatever the Recipe says, or else what is recognised.
AUTO = "auto"
# The fewest subjects, or blocks of time, that can be resampled.
FEWEST_UNITS = 10
_NUMBERED = r"( ?(id|no|nr|num|number|code|name))?"
_SUBJECT = re.compile(
    r"(id )?(subject|subj|patient|participant|person|individual|respondent|volunteer|donor|child"
    r"|infant|student|athlete|animal|mouse|rat|pig|cow|dog|bird|chick|fish|plant|tree|proband"
    rf"|sujet|sujeto|paciente|paziente|individu|individuo|teilnehmer){_NUMBERED}|u?subjid|pid|ptid"
)
_VAGUE = re.compile(rf"id|name|(sample|specimen|case|unit|pair){_NUMBERED}")
_TIME = re.compile(r"year|time|day|week|month|date|timestamp")
_PLAIN_GROUPINGS = {*CLASS_WORDS, "genus", "family", "genotype", "strain", "dose", "plate", "run"}
_MOST_LOOKED_AT = 40
# Codes such as P01 show subjects where there are few. Words such as "maths" need to be more.
_FEWEST_CODED, _FEWEST_SUBJECTS = 3, 8
_MOST_ROWS_OF_AN_UNNAMED = 20
_COMPONENTS = 5
_FEWEST_IN_A_SERIES = 20


@dataclass(frozen=True, eq=False)
class Dependence:
    """With no `column`, the rows are independent. With no `subjects`, it is their time."""

    column: str | None = None
    # Each fitted row's, from 0. A row with none is a subject of its own.
    subjects: Ints | None = None

    @property
    def in_time(self) -> bool:
        return self.column is not None and self.subjects is None

    def against(self, column: str) -> "Dependence":
        """Return what holds for a test of `column`. Subjects are compared by their own rows."""
        return Dependence() if column == self.column and not self.in_time else self

    def sentence_on_columns(self) -> str:
        """As `sentence`, for the tests of several columns."""
        if self.subjects is None:
            return self.sentence()
        return (
            f"{self.sentence()} Only {quoted(self.column)} itself is tested on the rows, and a "
            "column with one subject in each group has no p-value."
        )

    def sentence(self) -> str:
        """Say what was found, and what follows for a p-value. Empty for independent rows."""
        if self.column is None:
            return ""
        if self.subjects is None:
            return (
                f"The rows are a series in time, by {quoted(self.column)}, so they are not "
                "independent and no p-value is given."
            )
        return (
            f"Rows with the same {quoted(self.column)} count as one subject, so the p-values rest "
            f"on {self.subjects.max() + 1:,} subjects, not on {len(self.subjects):,} rows."
        )


# Every sentence on a column asks, so it is worked out once for a fit.
_RECOGNISED: WeakKeyDictionary[Analysis, Dependence] = WeakKeyDictionary()


def dependence_of(analysis: Analysis, unit: str | None = AUTO) -> Dependence:
    """Take the column `unit` as the subjects, or for None the rows as independent."""
    recipe = analysis.recipe
    if unit == AUTO:
        if recipe.subject_column is None and not recipe.independent_rows:
            return recognised(analysis)
        unit = recipe.subject_column
    if unit is None:
        return Dependence()
    if reason := why_no_unit(analysis, unit):
        raise DataError(reason)
    subjects = _codes(analysis, unit)
    return Dependence(unit, subjects) if subjects.max() + 1 < len(subjects) else Dependence()


def why_no_unit(analysis: Analysis, unit: str | None) -> str:
    if unit in (None, AUTO) or unit in analysis.frame:
        return ""
    return f"The table has no column {quoted(unit)}. Choose one that names each row's subject."


def recognised(analysis: Analysis) -> Dependence:
    """Find subjects, or else a series in time. Each takes a role in the Recipe, or two signs."""
    if (found := _RECOGNISED.get(analysis)) is None:
        found = _RECOGNISED[analysis] = _recognise(analysis)
    return found


def _recognise(analysis: Analysis) -> Dependence:
    recipe, names = analysis.recipe, describing_columns(analysis)
    if recipe.series_column:
        return Dependence(recipe.series_column, _codes(analysis, recipe.series_column))
    if found := _subjects(analysis, names):
        return found
    if recipe.date_column:
        return Dependence(recipe.date_column)
    time = next((x for x in names if _is_time(analysis, x)), None)
    return (time and _panel(analysis, time, names)) or Dependence(time)


def describing_columns(analysis: Analysis) -> list[str]:
    """List the first columns that are neither analysed nor made from the data, text first."""
    recipe, frame = analysis.recipe, analysis.frame
    taken = {*(recipe.features or ()), recipe.weights, *made_from_the_data(recipe)}
    types = zip(frame.columns.tolist(), frame.dtypes.tolist(), strict=True)
    is_number = {name: dtype.kind in "iuf" for name, dtype in types if name not in taken}
    return sorted(is_number, key=is_number.__getitem__)[:_MOST_LOOKED_AT]


def possible_units(analysis: Analysis) -> list[str]:
    """List the columns that a user might name: they repeat, and have more than a few values."""
    counts = {name: _codes(analysis, name).max() + 1 for name in describing_columns(analysis)}
    return [name for name, n in counts.items() if _FEWEST_CODED < n < len(analysis.rows)]


def _codes(analysis: Analysis, name: str) -> Ints:
    codes, levels = pd.factorize(analysis.frame[name].iloc[analysis.rows])
    codes[codes < 0] = len(levels) + np.arange(np.count_nonzero(codes < 0))
    return np.asarray(codes)


def _subjects(analysis: Analysis, names: list[str]) -> Dependence | None:
    """Prefer a telling name, and then the fewest subjects, since those contain the others."""
    coded = {name: _codes(analysis, name) for name in names}
    found = []
    for name, codes in coded.items():
        words, sizes = words_of(name), np.bincount(codes)
        if not _FEWEST_CODED <= len(sizes) < len(codes):
            continue
        is_named = bool(_SUBJECT.fullmatch(words))
        repeated = sizes[sizes > 1].sum() / len(codes)
        if is_named or _VAGUE.fullmatch(words):
            holds = is_named and repeated >= 0.9
            # A few names are the same by chance.
            holds = holds or (repeated >= 0.2 and _are_alike(analysis, codes, codes * 0))
        elif len(sizes) < max(_FEWEST_SUBJECTS, len(codes) / _MOST_ROWS_OF_AN_UNNAMED):
            continue
        else:
            # With no name to go by, they must lie inside some groups, and be alike within those.
            outer = (x for x in coded.values() if 1 <= x.max() < len(sizes) // 2)
            around = [x for x in outer if is_constant_within(x, codes)]
            holds = repeated >= 0.9 and bool(around)
            holds = holds and all(_are_alike(analysis, codes, groups) for groups in around)
        if holds and _may_name_subjects(analysis, name):
            found.append((not is_named, len(sizes), name))
    return Dependence(best := min(found)[2], coded[best]) if found else None


def _may_name_subjects(analysis: Analysis, name: str) -> bool:
    column, words = analysis.frame[name], words_of(name)
    if _PLAIN_GROUPINGS & set(words.split()) or _TIME.fullmatch(words) or looks_like_dates(column):
        return False
    values = pd.Series(column.unique()).dropna()
    if column.dtype.kind == "f":
        return bool((values % 1 == 0).all())
    texts = map(str, islice(values, _FEWEST_SUBJECTS))
    return len(values) >= _FEWEST_SUBJECTS or all(len(x) < 3 or re.search(r"\d", x) for x in texts)


def is_constant_within(values: Floats | Ints, subjects: Ints) -> bool:
    """Say whether all the rows of each subject have one value."""
    one = np.empty(subjects.max() + 1, values.dtype)
    one[subjects] = values
    return bool((one[subjects] == values).all())


def leading_scores(analysis: Analysis) -> Floats:
    return analysis.unrotated.score_columns(range(min(_COMPONENTS, analysis.rank)))


def _residuals(scores: Floats, codes: Ints) -> Floats:
    means = [np.bincount(codes, column) / np.bincount(codes) for column in scores.T]
    return np.asarray(scores - np.transpose(means)[codes])


def _are_alike(analysis: Analysis, subjects: Ints, groups: Ints) -> bool:
    """Say whether a subject's rows are clearly closer than other rows of the same group are."""
    scores, count = leading_scores(analysis), subjects.max() + 1
    within, total = ((_residuals(scores, x) ** 2).sum() for x in (subjects, groups))
    used, spare = count - groups.max() - 1, len(subjects) - count
    if within >= 0.7 * total * spare / (used + spare):
        return False
    # The components count as two, since the first few carry most of these sums.
    times = min(scores.shape[1], 2)
    return bool(special.betainc(times * spare / 2, times * used / 2, within / total) < 0.001)


def _directions(analysis: Analysis, time: str) -> Floats:
    """Give 1 where `time` goes on from one fitted row to the next, and -1 where it goes back."""
    return np.sign(np.diff(column_times(analysis, time)[analysis.rows]))


def _panel(analysis: Analysis, time: str, names: list[str]) -> Dependence | None:
    """Where `time` starts again for each of many series, find the column that names them."""
    steps = _directions(analysis, time)
    runs = np.append(0, np.cumsum(steps * np.nansum(steps) < 0))
    if runs[-1] + 1 < FEWEST_UNITS:
        return None
    for name in names:
        codes = _codes(analysis, name)
        # A series may start later than the one before it ended, so a run can hold several.
        is_a_series = codes.max() < len(codes) / 4 and is_constant_within(runs, codes)
        if is_a_series and _may_name_subjects(analysis, name):
            return Dependence(name, codes)
    return None


def _is_time(analysis: Analysis, name: str) -> bool:
    """Say whether the rows run in the order of `name`, and each resembles the one before."""
    column = analysis.frame[name]
    is_named = column.dtype.kind in "iuf" and _TIME.fullmatch(words_of(name))
    if len(analysis.rows) < _FEWEST_IN_A_SERIES or not (is_named or looks_like_dates(column)):
        return False
    try:
        steps = _directions(analysis, name)
    except DataError:
        return False
    earlier, later = sorted(np.count_nonzero(steps == way) for way in (-1, 1))
    if earlier > later / 20 or later < _FEWEST_IN_A_SERIES - 1:
        return False
    scores, label = leading_scores(analysis), analysis.recipe.label
    # Groups that were measured one after the other are no series.
    if label is not None and (groups := _codes(analysis, label)).max() < len(groups) / 4:
        scores = _residuals(scores, groups)
    least = max(0.2, 2 / np.sqrt(len(scores)))
    return bool(np.vdot(scores[1:], scores[:-1]) > least * np.vdot(scores, scores))

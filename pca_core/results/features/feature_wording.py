"""The sentences on which features differ."""

from collections.abc import Iterator

from pca_core.base.notes import Caution, counted, joined, named, quoted
from pca_core.fitting.analysis import Analysis
from pca_core.results.features.feature_tests import FeatureTests

LEVEL = 0.05


def answer(found: FeatureTests, leading: list[str]) -> str:
    """Count the features that differ. `leading` lists them all, the clearest first."""
    table, groups = found.table, f"the groups of {quoted(found.column)}"
    if found.dependence.in_time:
        return f"The features are ranked by how far {groups} lie apart, with no test."
    if not (tested := int(table["p_value"].count())):
        return f"No feature can be tested: too few values vary within {groups}."
    rate = f"at a false discovery rate of {LEVEL:.0%}"
    if not (count := int((table["p_adjusted"] < LEVEL).sum())):
        return f"No feature of the {tested:,} tested differs clearly between {groups}, {rate}."
    names = joined(map(quoted, leading[: min(count, 3)]), 3)
    which = f"The clearest are {names}." if count > 3 else f"That is {names}."
    verb = "differs" if count == 1 else "differ"
    return f"{count:,} of {counted(tested, 'feature')} {verb} between {groups}, {rate}. {which}"


def scale(analysis: Analysis) -> str:
    """Name the scale of the means, to follow "The means are"."""
    recipe = analysis.recipe
    steps = {
        "taking changes over time": analysis.pipeline.differences,
        "reversing items": recipe.reversed_items,
        "the transforms of single columns": recipe.column_transforms,
        "row normalisation": recipe.row_normalisation != "none",
        "smoothing": recipe.smoothing,
    }
    done = [name for name, is_on in steps.items() if is_on]
    done += [f"the transform {x.title}" for x in analysis.encoder.steps if x.field == "transform"]
    if removed := analysis.encoder.removed_columns:
        done.append(f"removing the effect of {named(removed)}")
    if not done:
        return "in the table's own units"
    return f"of the values after {joined(done, len(done))}, before centring and scaling"


def remarks(analysis: Analysis, found: FeatureTests) -> Iterator[str]:
    """Say what the figures mean, and what was left out."""
    table, rows, units = found.table, found.compared, found.units
    weighted = "weighted, and " if found.is_weighted else ""
    yield f"The means are {weighted}{scale(analysis)}."
    if len(rows.levels) == 2:
        first, second = map(quoted, rows.levels)
        yield (
            f"The difference is {second} minus {first}. The effect size is Cohen's d: that "
            "difference in standard deviations within the groups."
        )
    else:
        yield "The effect size is eta²: the share of a feature's variation between the groups."
    if found.dependence.in_time:
        yield found.dependence.sentence()
    elif found.dependence.column:
        yield (
            f"Rows with the same {quoted(found.dependence.column)} are one subject. All "
            f"statistics use the means of {counted(units.n_subjects, 'subject')} in their groups."
        )
        if unused := units.offered - units.n_subjects:
            where = "in only one group" if units.paired else "in several groups"
            yield Caution(f"Left out {counted(unused, 'subject')} with rows {where}.")
    if removed := analysis.encoder.removed_columns:
        yield f"Each feature's model has {named(removed)} as well as the groups."
    if found.missing_cells:
        yield f"Left out {counted(found.missing_cells, 'missing cell')}. No imputed value is used."
    if not found.dependence.in_time and len(untested := table.index[table["p_value"].isna()]):
        yield Caution(f"Not tested, as too few values vary within the groups: {named(untested)}.")
    if categorical := analysis.encoder.categorical:
        yield f"Categorical features are not tested: {named(categorical)}."
    if analysis.recipe.most_variable is not None:
        yield "Only the most variable features are tested. To test all, remove that step."
    yield from rows.left_out()


def methods(analysis: Analysis, found: FeatureTests) -> str:
    """Write the result's part of the methods paragraph."""
    is_pair = len(found.compared.levels) == 2
    effect = "Cohen's d" if is_pair else "eta²"
    start = f"Each numeric feature was compared between the groups of {quoted(found.column)}"
    if found.dependence.in_time:
        said = [f"{start} by {effect}, with no test, since the rows are a series in time."]
    else:
        said = [
            f"{start} by {_test_name(found)}, with {effect} as the effect size. The p-values were "
            "adjusted for the false discovery rate (Benjamini and Hochberg, 1995)."
        ]
    said.append(f"Means are {scale(analysis)}.")
    if found.dependence.subjects is not None:
        subjects = counted(found.units.n_subjects, "subject")
        column = quoted(str(found.dependence.column))
        said.append(f"The rows of each of {subjects} ({column}) were averaged within each group.")
    if removed := analysis.encoder.removed_columns:
        form = (
            "errors clustered by subject" if found.units.paired else "Johansen's form of the test"
        )
        said.append(
            f"The unadjusted values were tested, with {named(removed)} in the model ({form})."
        )
    if found.is_weighted:
        said.append("The rows' weights were used, with Kish's effective sample sizes.")
    if found.missing_cells:
        said.append("Missing cells were left out of these comparisons, and not imputed.")
    return " ".join([*said, *found.compared.left_out("We left out")])


def _test_name(found: FeatureTests) -> str:
    is_pair = len(found.compared.levels) == 2
    if not found.units.paired:
        return "Welch's t test" if is_pair else "Welch's ANOVA"
    if is_pair:
        return "a paired t test"
    return "a repeated-measures ANOVA with the Greenhouse-Geisser correction"

"""Which columns divide the fitted rows into groups, and which of those may be tested."""

from collections.abc import Iterator

import numpy as np

from pca_core.base.columns import numeric_names
from pca_core.base.limits import MAX_LEVELS
from pca_core.base.notes import named, quoted
from pca_core.fitting.adjusted import removed_design
from pca_core.fitting.analysis import Analysis
from pca_core.preparing.linear_model import rank_of
from pca_core.preparing.roles import Kind, column_kinds
from pca_core.preparing.suggested_recipe import made_from_the_data, supplementary_columns
from pca_core.results.groups.group_codes import group_rows, is_discrete

# Numbers that repeat a few values, as doses do, are groups too.
_MOST_DOSES = 10
_NEVER_OFFERED = (Kind.ID, Kind.TEXT, Kind.DATE)


def grouping_columns(analysis: Analysis, *, to_test: bool) -> Iterator[str]:
    """List the columns to offer, the label first. Each is looked at only when it is asked for."""
    frame, recipe = analysis.frame, analysis.recipe
    if recipe.label is not None and not why_not(analysis, recipe.label, to_test=to_test):
        yield recipe.label
    described = {*recipe.categorical, *supplementary_columns(frame, recipe)}
    skipped = set(numeric_names(frame)) - described - made_from_the_data(recipe)
    skipped |= {name for name in (recipe.label, recipe.id_column, recipe.date_column) if name}
    for name in frame.columns.tolist():
        if name in skipped or why_not(analysis, name, to_test=to_test):
            continue
        if column_kinds(frame[[name]])[name] not in _NEVER_OFFERED:
            yield name


def column_in_force(analysis: Analysis, name: str | None, *, to_test: bool) -> str | None:
    """`name`, or for None the first that is offered, if any is."""
    return next(grouping_columns(analysis, to_test=to_test), None) if name is None else name


def why_not(analysis: Analysis, name: str | None, *, to_test: bool) -> str:
    """Why the rows cannot be shown by the groups of `name`, or tested. Empty if they can."""
    if name is None:
        return _none_to_offer(analysis, to_test)
    if name not in analysis.frame:
        return f"The table has no column {quoted(name)}. Choose one that names each row's group."
    if to_test and (reason := why_circular(analysis, name)):
        return reason
    groups = group_rows(analysis, name)
    sizes = np.bincount(groups.codes)[: groups.named]
    count, rows = np.count_nonzero(sizes), sizes.sum()
    if count < 2:
        return f"The fitted rows have fewer than two groups in {quoted(name)}. Choose another."
    if count > min(_MOST_DOSES, rows / 2) and not is_discrete(analysis, name):
        return (
            f"{quoted(name)} holds measurements, not groups. If its numbers are codes, mark it as "
            "categorical on Prepare."
        )
    if count == rows:
        return f"No two fitted rows share a value of {quoted(name)}. Choose a column of groups."
    if to_test and count > MAX_LEVELS:
        return (
            f"{quoted(name)} has {count:,} groups, and at most {MAX_LEVELS} can be compared. "
            "Merge its rarer values."
        )
    if to_test and name in analysis.encoder.removed_columns:
        return (
            f"The effect of {quoted(name)} was removed, so its groups cannot differ. To test it, "
            "take it out of that step on Prepare."
        )
    if to_test and analysis.encoder.adjustment:
        labelled = groups.codes < groups.named
        design, codes = removed_design(analysis)[labelled], groups.codes[labelled]
        if rank_of(design, codes[:, np.newaxis] == np.unique(codes)) in (rank_of(design), rows - 1):
            return confounded(analysis, name)
    return ""


def confounded(analysis: Analysis, name: str) -> str:
    return (
        f"In these rows, the groups of {quoted(name)} are confounded with "
        f"{named(analysis.encoder.removed_columns)}, whose effect was removed. So they are not "
        "tested. Choose other groups, or leave the effect in."
    )


def why_circular(analysis: Analysis, name: str) -> str:
    """Why the groups of `name` would differ in any data. Empty if they come from outside."""
    if name in made_from_the_data(analysis.recipe):
        return (
            f"{quoted(name)} was made from these data, so its groups would differ even in noise. "
            "It is not tested, but box plots can show it."
        )
    if name in (analysis.recipe.features or ()):
        return (
            f"{quoted(name)} is a feature, so its groups differ by design. To test it, take it out "
            "of the features on Prepare."
        )
    return ""


def _none_to_offer(analysis: Analysis, to_test: bool) -> str:
    if to_test and (shown := column_in_force(analysis, None, to_test=False)):
        return why_not(analysis, shown, to_test=True)
    return (
        "No column puts the fitted rows into groups. Choose a label on Prepare, or join sample "
        "information on Data. To look for groups in the data themselves, see Clusters."
    )

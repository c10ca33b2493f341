"""A methods paragraph, written from the Recipe."""

from importlib.metadata import version

import numpy as np

from pca_core.analysis import Analysis
from pca_core.interpreting.parallel import ParallelAnalysis
from pca_core.interpreting.resampling import sample_note
from pca_core.notes import counted, named, quoted
from pca_core.preparing.scaling import SCALINGS
from pca_core.version import VERSION

_ENCODINGS = {
    "famd": "as one centred indicator for each level, divided by the root of its share (FAMD)",
    "dummy": "as 0/1 indicators, without each column's first level",
}


def methods_paragraph(
    analysis: Analysis, components: int, name: str, parallel: ParallelAnalysis | None = None
) -> str:
    convention = analysis.convention
    part = "all" if analysis.n_rows == len(analysis.frame) else f"{analysis.n_rows:,} of the"
    sentences = [
        f"Principal component analysis was run on {part} "
        f"{counted(len(analysis.frame), 'row')} of {quoted(name)}, with "
        f"{counted(len(analysis.scale), 'feature')}.",
        *_preparation(analysis),
        "The components come from an exact symmetric eigendecomposition in double precision. "
        f"Following {convention.title}, {convention.describe()}.",
        f"We kept {counted(components, 'component')}, with "
        f"{analysis.cumulative_ratio.iloc[components - 1]:.2%} of the total variance.",
    ]
    if parallel:
        sentences += [
            f"Parallel analysis ({parallel.draws} column permutations, 95th percentile, seed "
            f"{parallel.seed}) suggested {parallel.components}.",
            sample_note(analysis, parallel.rows),
        ]
    sentences.append(
        f"Software: PCA Workbench {VERSION}, NumPy {version('numpy')}, pandas "
        f"{version('pandas')}, SciPy {version('scipy')}."
    )
    return " ".join(filter(None, sentences))


def _preparation(analysis: Analysis) -> list[str]:
    recipe, encoder = analysis.recipe, analysis.encoder
    steps = []
    if recipe.month_columns:
        steps.append(f"Months in {named(recipe.month_columns)} were numbered 1 to 12.")
    if recipe.start_year is not None:
        steps.append(f"A year was derived from their order, starting in {recipe.start_year}.")
    if recipe.tidy_labels:
        steps.append("Punctuation and spaces in category labels were made uniform.")
    for rule in recipe.row_filters:
        fate = "Only rows" if rule.keep else "No rows"
        steps.append(f"{fate} with {named(rule.values, 20)} in {quoted(rule.column)} were used.")
    if excluded := len(set(recipe.excluded_rows)):
        names = analysis.row_names(np.unique(recipe.excluded_rows))
        steps.append(f"We excluded {counted(excluded, 'row')} by hand: {named(names, 20)}.")
    if analysis.measured.lost_rows_to_gaps:
        reason = "a missing value" if recipe.missing == "drop" else "no measurement"
        steps.append(f"Rows with {reason} were left out.")
    if recipe.row_normalisation == "total":
        steps.append(f"Each row was scaled to a total of {recipe.row_total:,.10g}.")
    elif recipe.row_normalisation == "snv":
        steps.append("Each row was normalised as a standard normal variate (SNV).")
    if recipe.transform != "none":
        formula = "ln(x)" if recipe.transform == "log" else "ln(1 + x)"
        steps.append(f"Values were transformed to {formula}.")
    gaps = analysis.measured.missing_cells
    if filled := sum(gaps.get(name, 0) for name in encoder.sources[: len(encoder.kept)]):
        steps.append(
            f"We filled {counted(filled, 'missing cell')} with the column's {recipe.missing}."
        )
    if recipe.most_variable:
        steps.append(f"Only the {len(encoder.kept):,} most variable numeric features were used.")
    if encoder.categories:
        columns = named((category.column for category in encoder.categories), 20)
        steps.append(f"The categories in {columns} were encoded {_ENCODINGS[recipe.encoding]}.")
    apart = recipe.encoding == "famd" and encoder.categories
    if len(encoder.kept) or not apart:
        subject = "Numeric features" if apart else "Features"
        steps.append(f"{subject} were {SCALINGS[recipe.scaling].meaning}.")
    return steps

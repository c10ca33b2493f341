"""The result tables, ready to be written: identifying columns first, and no index."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from os import PathLike

import numpy as np
import pandas as pd

from pca_core.base.columns import unique_names
from pca_core.base.errors import NotAvailableError
from pca_core.exporting.doubts import doubt_file, doubt_sentence
from pca_core.exporting.files import write_files
from pca_core.exporting.workbook import to_workbook
from pca_core.fitting.analysis import Analysis
from pca_core.results import phrases
from pca_core.results.catalogue import Also, findings_of
from pca_core.results.finding import Finding
from pca_core.results.imputed_cells import FILLED, filled_column
from pca_core.results.row_ids import beside_ids, id_count, row_sheet
from pca_core.results.sheet import Sheet
from pca_core.results.variables.loadings import describe_variables, reconstruction
from pca_core.results.variables.rotation_tables import rotation_sheets
from pca_core.results.variables.supplementary_table import supplementary_sheet
from pca_core.suggesting.review import input_files


def result_sheets(
    analysis: Analysis, components: int, further: Iterable[Finding] = ()
) -> dict[str, Sheet]:
    """Every table that `analysis` and the `further` results give, by its file's name."""
    k = analysis.kept_count(components)
    sheets = _component_sheets(analysis, k)
    with suppress(NotAvailableError):
        sheets |= _row_sheets(analysis, k)
    sheets |= rotation_sheets(analysis)
    sheets |= {name: sheet for found in further for name, sheet in found.sheets().items()}
    return sheets | supplementary_sheet(analysis, k)


def _component_sheets(analysis: Analysis, k: int) -> dict[str, Sheet]:
    p, about = analysis.n_features, analysis.feature_information
    rotated = analysis.components.rotated
    statistics = 3 if rotated and not analysis.components.is_oblique else 4
    return {
        "variance": Sheet(
            "Variance",
            "Every eigenvalue, with its share and the cumulative share.",
            (len(analysis.eigenvalues), 4),
            lambda: analysis.variance_table().reset_index(),
        ),
        "eigenvectors": Sheet(
            "Eigenvectors",
            f"Each feature's weight in each kept {'unrotated ' if rotated else ''}component.",
            (p, 1 + k),
            lambda: analysis.eigenvectors.iloc[:, :k].reset_index(),
        ),
        "variables": Sheet(
            "Variables",
            f"Each feature's correlations, cos²{' and' if rotated else ','} contributions (%)"
            f"{'' if rotated else ' and eigenvector weights'}.",
            (p, 1 + statistics * k + (0 if about is None else 1 + about.shape[1])),
            lambda: variables_table(analysis, k),
        ),
    }


def _row_sheets(analysis: Analysis, k: int) -> dict[str, Sheet]:
    rows, p = analysis.rows, analysis.n_features
    ids, aside = id_count(analysis), len(analysis.supplementary or ())
    filled = analysis.filled_share > 0 or bool(
        analysis.supplementary and filled_column(analysis.supplementary)
    )
    sheets = {
        "scores": Sheet(
            "Scores",
            f"Every {phrases.HELD(analysis)} {'and supplementary ' if aside else ''}row on the "
            "kept components, beside its id and label.",
            (len(rows) + aside, ids + k + int(filled) + int(aside > 0)),
            lambda: scores_table(analysis, k),
        ),
    }
    meaning = "The centred, scaled numbers that were decomposed."
    sheets["prepared"] = row_sheet("Prepared data", meaning, analysis, rows, p, analysis.prepared)
    if analysis.pipeline.can_be_undone:
        what = "changes" if analysis.pipeline.differences else "data"
        meaning = f"The {what} rebuilt from the kept components, in the original units."
        rebuilt = partial(reconstruction, analysis, k)
        sheets["reconstruction"] = row_sheet("Reconstruction", meaning, analysis, rows, p, rebuilt)
    return sheets


def write_tables(
    analysis: Analysis,
    folder: str | PathLike[str],
    components: int | None = None,
    *,
    also: Also = (),
) -> None:
    """Write each table as CSV, and all of them as tables.xlsx.

    Args:
        analysis: The result.
        folder: Where to write. Nothing there changes unless every file can be made.
        components: How many are kept. None means all.
        also: Further results: their names, or each one's options by its name.
    """
    kept = analysis.kept_count(components)
    sheets = result_sheets(analysis, kept, findings_of(analysis, kept, also))
    files = {f"{name}.csv": sheet.csv for name, sheet in sheets.items()}
    files["tables.xlsx"] = partial(to_workbook, sheets, doubt_sentence(analysis))
    write_files(folder, {**files, **doubt_file(analysis)}, input_files(analysis))


def write_results(
    analysis: Analysis, folder: str | PathLike[str], components: int | None = None, *, also: Also
) -> None:
    """Write only the tables of the further results `also`, as CSV. See `write_tables`."""
    found = findings_of(analysis, analysis.kept_count(components), also)
    files = {f"{name}.csv": x.csv for finding in found for name, x in finding.sheets().items()}
    write_files(folder, {**files, **doubt_file(analysis)}, input_files(analysis))


def scores_table(analysis: Analysis, components: int) -> pd.DataFrame:
    """The fitted rows and any supplementary ones, in the table's order."""
    values = analysis.scores(components).assign(**filled_column(analysis.fitted))
    if (aside := analysis.supplementary) is None:
        return beside_ids(values, analysis.frame, analysis.rows, analysis.recipe)
    others = analysis.supplementary_scores(components).assign(**filled_column(aside))
    values = pd.concat([values.assign(supplementary=0), others.assign(supplementary=1)])
    if FILLED in values:
        values[FILLED] = values.pop(FILLED).fillna(0).astype(int)
    rows = np.concatenate([analysis.rows, aside.positions])
    order = np.argsort(rows)
    return beside_ids(values.iloc[order], analysis.frame, rows[order], analysis.recipe)


def variables_table(
    analysis: Analysis, components: int, ranked_by: int | None = None
) -> pd.DataFrame:
    """In the features' order, or from the largest contribution to the component `ranked_by`."""
    found = describe_variables(analysis, components)
    parts = {
        "correlation": found.correlations,
        "cos2": found.cos2,
        "contribution": found.contributions,
    }
    if analysis.components.is_oblique:
        parts = {"pattern": found.pattern, **parts}
    elif not analysis.components.rotated:
        parts["eigenvector"] = found.eigenvectors
    table = pd.concat([part.add_suffix(f" {name}") for name, part in parts.items()], axis=1)
    if (information := analysis.feature_information) is not None:
        about = information.reindex(analysis.encoder.sources).rename_axis(None)
        about.insert(0, "column", about.index, allow_duplicates=True)
        table = pd.concat([table, about.set_axis(table.index)], axis=1)
        table = table.set_axis(unique_names(["feature", *table.columns])[0][1:], axis=1)
    if ranked_by is not None:
        table = table.iloc[np.argsort(-found.contributions.to_numpy()[:, ranked_by], kind="stable")]
    return table.reset_index()

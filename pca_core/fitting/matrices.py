"""A correlation or covariance matrix in place of rows. It has components, and no scores."""

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.errors import DataError
from pca_core.base.limits import check_matrix
from pca_core.base.notes import Caution, Notes, named
from pca_core.fitting.measured import Measured
from pca_core.fitting.moments import Moments
from pca_core.fitting.presentation import PRESENTING
from pca_core.preparing.encoder import Encoder
from pca_core.preparing.pipeline import Pipeline
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.rows import Rows
from pca_core.reading.matrices import covariance_matrix

_FIELDS_THAT_APPLY = {
    *("features", "label", "id_column", "categorical", "suggest"),
    *("matrix", "sample_size", "scaling", "convention", "encoding", "row_total"),
    *("missing", "chosen_missing"),
    *("fill_components", "feature_names", "log_offset", "item_range", "day_first"),
    "independent_rows",
    *PRESENTING,
}


class MeasuredMatrix(Measured):
    """Its moments stand for rows that were never seen."""

    @property
    def n_rows(self) -> int:
        return self.pipeline.recipe.sample_size or 0

    @property
    def effective_rows(self) -> float:
        return self.n_rows

    @property
    def expected_rank(self) -> int:
        """Expect none: a rounded or misprinted matrix may lack some with no feature redundant."""
        return 0

    def serves(self, recipe: Recipe) -> bool:
        return False


def whole_matrix(frame: pd.DataFrame) -> pd.DataFrame:
    """The matrix in `frame`, under its names. Raises DataError if there is none."""
    if (matrix := covariance_matrix(frame)) is None:
        raise DataError(
            "This is no correlation or covariance matrix: it must be square and symmetric, or one "
            "triangle, with no gap. Analyse it as a table of samples."
        )
    return matrix


def measure_matrix(frame: pd.DataFrame, pipeline: Pipeline) -> Measured:
    """What `measure` gives for rows, from the matrix in `frame`."""
    recipe, matrix = pipeline.recipe, whole_matrix(frame)
    _refuse_what_needs_rows(pipeline)
    names = list(recipe.features or ())
    if strangers := [name for name in names if name not in matrix]:
        raise DataError(f"{named(strangers)} is not among the matrix's variables. Leave it out.")
    check_matrix(len(names), len(names))
    covariance = matrix.loc[names, names].to_numpy()
    rows = Rows(frame, np.arange(0), Encoder(tuple(names), (), pipeline.encoding), has_gaps=False)
    notes = ("The table is a matrix, so there are no scores.", *_negative_part(covariance))
    return MeasuredMatrix(pipeline, rows, moments_with(covariance), None, {}, False, notes)


def moments_with(covariance: Floats) -> Moments:
    """Make the moments of the fewest rows that could have this `covariance`, divided by n."""
    n, sd = len(covariance) + 1, np.sqrt(np.diagonal(covariance))
    return Moments(n, np.zeros(len(sd)), covariance * n, -sd, sd)


def _refuse_what_needs_rows(pipeline: Pipeline) -> None:
    recipe, usual = pipeline.recipe, Recipe()
    fields = (name for name in Recipe.model_fields if name not in _FIELDS_THAT_APPLY)
    used = [name for name in fields if getattr(recipe, name) != getattr(usual, name)]
    if pipeline.scaling.needs_rows:
        used.append(f"the scaling {recipe.scaling}")
    if used:
        raise DataError(f"A matrix has no rows, and these need them: {', '.join(used)}.")


def _negative_part(covariance: Floats) -> Notes:
    sd = np.sqrt(np.diagonal(covariance))
    lowest = np.linalg.eigvalsh(covariance / np.outer(sd, sd))[0]
    if lowest > -1e-10:
        return ()
    return (
        Caution(
            "No data could give this matrix: its correlations have an eigenvalue of "
            f"{lowest:.2g}. Rounding, a typo or missing values can cause that. It is treated as 0."
        ),
    )

"""Which columns colour as a gradient: numbers, and dates that can be read."""

import pandas as pd

from pca_core.base.arrays import Floats
from pca_core.base.columns import as_numbers
from pca_core.base.dates import looks_like_dates
from pca_core.base.errors import DataError, RemediableError
from pca_core.results.groups.group_codes import is_discrete
from pca_core.results.trends.timeline import column_times
from pca_core.results.variables.associations import MOST_DATE_GROUPS
from pca_ui.state.study import Study


def can_be_a_scale(study: Study, column: str) -> bool:
    return _is_numeric(study, column) or not isinstance(_dates(study, column), str)


def is_a_scale(study: Study, column: str, wanted: bool | None = None) -> bool:
    """As `wanted`, if it can be one. None leaves that to the column's values."""
    if not can_be_a_scale(study, column):
        return False
    if wanted is not None:
        return wanted

    def is_few() -> bool:
        if _is_numeric(study, column):
            return is_discrete(study.analysis, column)
        return pd.Series(scale_values(study, column)).nunique() <= MOST_DATE_GROUPS

    return not study.remember(("discrete", column), is_few)


def scale_values(study: Study, column: str) -> Floats:
    """For each row of the table: its number, or its date in seconds since 1970."""
    if _is_numeric(study, column):
        return as_numbers(study.analysis.frame[column])
    if isinstance(dates := _dates(study, column), str):
        raise DataError(dates)
    return dates


def why_no_scale(study: Study, column: str) -> str:
    """For a column that looks like dates but cannot be read. Otherwise empty."""
    reason = _dates(study, column)
    return reason if isinstance(reason, str) else ""


def _is_numeric(study: Study, column: str) -> bool:
    return study.analysis.frame[column].dtype.kind in "iuf"


def _dates(study: Study, column: str) -> Floats | str:
    def read() -> Floats | str:
        if not looks_like_dates(study.analysis.frame[column]):
            return ""
        try:
            return column_times(study.analysis, column)
        except RemediableError:
            return (
                "These dates could start with the day or with the month, so they are drawn as "
                "groups. To settle it, make this column the date on Prepare."
            )
        except DataError as error:
            return f"{error} Until then they are drawn as groups."

    return study.remember(("dates", column), read)

"""What a result may need of a fit. A special kind of fit lacks some of it."""

from enum import Enum


class Need(Enum):
    """Each value is the reason that is given where a fit lacks it."""

    ROWS = (
        "This analysis is of a correlation or covariance matrix. That has no rows, so there are no "
        "scores, outliers or new rows: they need the original data."
    )
    EVERY_ROW = "That needs every row, and only a sample of the files' rows is here."
    PLAIN_COVARIANCE = "That needs the covariances of the scored rows, and this fit has others."

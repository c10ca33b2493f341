"""What a result may need of a fit. A special kind of fit lacks some of it."""

from collections.abc import Container, Iterable
from enum import Enum

from pca_core.preparing.recipe import Recipe


class Need(Enum):
    """Each value is the reason that is given where a fit lacks it."""

    ROWS = (
        "This analysis is of a correlation or covariance matrix. That has no rows, so there are no "
        "scores, outliers or new rows: they need the original data."
    )
    EVERY_ROW = "That needs every row, and only a sample of the files' rows is here."
    PLAIN_COVARIANCE = "That needs the covariances of the scored rows, and this fit has others."


def unmet_by(recipe: Recipe) -> set[Need]:
    """Give what no fit of `recipe` can have, whatever its table."""
    return {Need.ROWS} if recipe.matrix else set()


def first_reason(needs: Iterable[Need], unmet: Container[Need]) -> str:
    return next((need.value for need in needs if need in unmet), "")

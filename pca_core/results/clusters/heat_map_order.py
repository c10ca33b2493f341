"""The prepared data in an order that shows its structure."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Ints
from pca_core.base.deferred import distance, hierarchy
from pca_core.base.errors import DataError
from pca_core.base.notes import quoted
from pca_core.fitting.analysis import Analysis
from pca_core.results.variables.loadings import describe_variables

Order = Literal["clustering", "component", "file"]
# About as many as a screen has pixels for.
MOST_ROWS = 800
MOST_FEATURES = 500
# Rounding error must not decide between equal values.
DIGITS = 9


@dataclass(frozen=True, eq=False)
class OrderedMatrix:
    """Some or all of the prepared data, in order.

    Attributes:
        table: Rows by features, under the table's own index.
        rows: Those rows' positions in the table.
        features: Those features' positions among all.
        row_tree: SciPy's linkage, whose leaves run as the rows do. None unless they are clustered.
        feature_tree: The same for the features.
        filled_share: Of these cells.
    """

    table: pd.DataFrame
    rows: Ints
    features: Ints
    row_tree: Floats | None
    feature_tree: Floats | None
    filled_share: float


def order_matrix(
    analysis: Analysis,
    components: int,
    *,
    features: int = 50,
    rows_by: Order = "clustering",
    features_by: Order = "clustering",
    component: int = 1,
) -> OrderedMatrix:
    """The prepared data as a heat map shows it. Past 800 rows, it is a seeded sample.

    Args:
        analysis: The result.
        components: How many are kept.
        features: At most how many: those with the largest squared weights in the kept components.
        rows_by: "clustering" is Ward's, on the cells that are shown. "component" is by the score.
        features_by: Likewise, and "component" is by the correlation with it.
        component: Its number, from 1, where one sets an order.
    """
    kept = analysis.checked_count(components)
    if unknown := [way for way in (rows_by, features_by) if way not in get_args(Order)]:
        raise DataError(
            f"There is no order {quoted(unknown[0])}. Choose clustering, component or file."
        )
    if not 1 <= features <= MOST_FEATURES:
        raise DataError(f"A heat map shows from 1 to {MOST_FEATURES} features; got {features}.")
    if reason := missing_component(kept, component, (rows_by, features_by)):
        raise DataError(reason)
    places = np.arange(len(analysis.rows))
    if len(places) > MOST_ROWS:
        places = np.sort(np.random.default_rng(0).choice(len(places), MOST_ROWS, replace=False))
    lengths = (analysis.eigenvectors.to_numpy()[:, :kept] ** 2).sum(axis=1)
    chosen = np.sort(np.argsort(-_rounded(lengths), kind="stable")[:features])
    table, rows = analysis.prepared(places).iloc[:, chosen], analysis.fitted.at(places)
    cells = _rounded(table.to_numpy())
    scores = correlations = None
    if rows_by == "component":
        scores = analysis.project(rows, [component - 1])[:, 0]
    if features_by == "component":
        correlations = describe_variables(analysis, component).correlations.to_numpy()[chosen, -1]
    down, row_tree = _order(cells, rows_by, scores)
    across, feature_tree = _order(cells.T, features_by, correlations)
    ordered, filled = table.iloc[down, across], float(rows.gaps()[chosen].mean())
    return OrderedMatrix(
        ordered, rows.positions[down], chosen[across], row_tree, feature_tree, filled
    )


def missing_component(kept: int, component: int, orders: tuple[Order, Order]) -> str:
    """Why `component` cannot set these `orders`. Empty if it can."""
    if "component" not in orders or 1 <= component <= kept:
        return ""
    return f"Component {component} is not among the {kept} kept. Choose another, or keep more."


def _order(items: Floats, way: Order, keys: Floats | None) -> tuple[Ints, Floats | None]:
    if keys is not None:
        return np.argsort(_rounded(keys), kind="stable"), None
    if way == "file" or len(items) < 2:
        return np.arange(len(items)), None
    # From distances, or SciPy would warn where the cells happen to look like a matrix of them.
    tree = hierarchy.ward(distance.pdist(items))
    return hierarchy.leaves_list(tree), tree


def _rounded(values: Floats) -> Floats:
    return np.asarray(np.round(values / (np.abs(values).max() or 1), DIGITS))

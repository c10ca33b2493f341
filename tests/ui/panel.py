"""A table with a use for every role, and a value for each of Prepare's steps."""

import numpy as np
import pandas as pd

CONTROLS = {"column": "group", "values": ["QC"]}
EVERY_CHOICE = {
    "weights": "size",
    "supplementary": ["x0"],
    "date_column": "day",
    "differences": "difference",
    "row_filters": [{"column": "day", "low": "2020-01-05"}],
    "excluded_rows": [1],
    "supplementary_filters": [CONTROLS],
    "supplementary_rows": [2],
    "zero_is_missing": True,
    "feature_filters": [{"column": "RSD", "high": 20, "strict": True}],
    "axis_range": {"low": 1, "high": 9},
    "low_counts": {},
    "relative_sd": {"rows": CONTROLS, "percent": 50},
    "most_missing_in_column": 0.5,
    "reversed_items": ["x1"],
    "column_transforms": [{"columns": ["x2", "x3"], "transform": "log2"}],
    "row_normalisation": "pqn",
    "smoothing": {"window": 5},
    "transform": "sqrt",
    "correlation": "spearman",
    "most_variable": 3,
}


def panel_table():
    random = np.random.default_rng(0)
    numbers = 50 + random.normal(size=(40, 2)) @ random.normal(size=(2, 8))
    table = pd.DataFrame((numbers + random.normal(size=(40, 8))).round(3)).add_prefix("x")
    return table.assign(
        size=random.uniform(1, 6, 40).round(2),
        id=[f"s{row}" for row in range(40)],
        day=pd.date_range("2020-01-01", periods=40).strftime("%Y-%m-%d"),
        group=["QC", "a", "b", "a"] * 10,
    )

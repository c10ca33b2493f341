"""What a field means where a stored `.pca`, `recipe.json` or study leaves it out.

Older files left out whatever was at its default. These are those defaults, so they never change.
A later field needs an entry only if its default does not give the numbers from before it existed.
"""

from typing import Any, get_args

from pydantic import BaseModel

# By the name of the class. A Recipe's roles are not here: an absent one asks to be suggested.
STORED_DEFAULTS: dict[str, dict[str, Any]] = {
    "Recipe": {
        "weights": None,
        "supplementary": None,
        "day_first": None,
        "independent_rows": True,
        "matrix": False,
        "tidy_labels": False,
        "differences": "none",
        "zero_is_missing": False,
        "most_missing_in_column": None,
        "most_missing_in_row": None,
        "row_normalisation": "none",
        "row_total": 1_000_000,
        "transform": "none",
        "log_offset": 0,
        "correlation": "pearson",
        "missing": "mean",
        "fill_components": 2,
        "most_variable": None,
        "encoding": "famd",
        "scaling": "standard",
        "convention": "sklearn",
        "step_version": 1,
        "standardised_scores": False,
    },
    "RowFilter": {"keep": True, "strict": False},
    "AxisRange": {"keep": True},
    "LowCounts": {"count": 10, "rows": 3},
    "RelativeSd": {"percent": 30},
    "Smoothing": {"window": 11, "order": 2, "derivative": 0},
    "Rotation": {"kaiser": True},
    "ReadOptions": {
        "hidden": "read",
        "file_weights": "ignore",
        "format_version": 1,
        "export": None,
        "missing_codes": [],
        "below_limit": "missing",
        # "half" was chosen only for a table that had such cells.
        "has_halved_cells": True,
        "transpose": False,
    },
    "Pivot": {"repeats": "mean"},
    "Questionnaire": {"cutoff": 0.3},
    "Groups": {
        "permutations": 999,
        "seed": 0,
        "equal_spreads": True,
        "unit": None,
        "keep_controls": True,
        "use_weights": False,
    },
    "BootstrapRequest": {"widened": False},
    "ByGroup": {"component": 1, "prepared": None},
    "Clusters": {"method": "ward", "count": None},
    "HeatMap": {
        "features": 50,
        "rows_by": "clustering",
        "features_by": "clustering",
        "component": 1,
    },
    "RowTable": {"component": 1, "groups": 5, "cluster_method": "ward", "cluster_count": None},
    "OverTime": {"level": 0.95, "day_first": None},
}


def completed(kind: type[BaseModel], stored: Any) -> Any:
    """Fill in what `stored`, the parsed JSON of one or several of a `kind`, lacks at any depth."""
    if isinstance(stored, list | tuple):
        return [completed(kind, one) for one in stored]
    if not isinstance(stored, dict):
        return stored
    fields = STORED_DEFAULTS.get(kind.__name__, {}) | stored
    for name, field in kind.model_fields.items():
        if isinstance(field.default, BaseModel):
            fields.setdefault(name, {})
        if name in fields and (inner := model_in(field.annotation)):
            fields[name] = completed(inner, fields[name])
    return fields


def model_in(annotation: Any) -> type[BaseModel] | None:
    """Find the model in a type such as `Pivot | None` or `tuple[RowFilter, ...]`."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(model_in, get_args(annotation))), None)

"""What each preparing step adds to a fit, on a tall table and on a wide one."""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import pca_core as pc
from benchmarks.fitting import ours
from benchmarks.measuring import heading, peak_megabytes, row, seconds, side_by_side
from benchmarks.tables import numbers
from pca_core.preparing.steps.normalisation import NORMALISATIONS
from pca_core.preparing.steps.step import NoStep
from pca_core.preparing.steps.transforms import TRANSFORMS

SHAPES = ((1_000_000, 50), (200, 20_000))
_CONTROLS = pc.RowFilter("y", ["low"])
_FIRST_TEN = [f"x{i}" for i in range(10)]
STEPS: dict[str, dict[str, Any]] = {
    "A cell corrected": {"cell_edits": [{"row": 0, "column": "x0", "value": 2}]},
    "A value recoded": {"recodes": [{"columns": _FIRST_TEN, "values": {"7": 6}}]},
    "An effect removed": {"adjust": {"remove": ["y"]}},
    "Weights": {"weights": "w"},
    "A range of rows": {"row_filters": [pc.RowFilter("w", high=3)]},
    "Supplementary rows": {"supplementary_filters": [_CONTROLS]},
    "Differences, by date": {"differences": "difference", "date_column": "day"},
    "Log returns, by date": {"differences": "log_return", "date_column": "day"},
    "Zero means missing": {"zero_is_missing": True},
    "A range of the axis": {"axis_range": {"low": 1, "high": 1e6}},
    "Low counts": {"low_counts": {"count": 1}},
    "Relative SD": {"relative_sd": {"rows": _CONTROLS, "percent": 1000}},
    "Ten items reversed": {"reversed_items": _FIRST_TEN},
    "Ten columns logged": {"column_transforms": [{"columns": _FIRST_TEN, "transform": "log"}]},
    **{
        f"`{name}`": {field: name}
        for field, options in (("row_normalisation", NORMALISATIONS), ("transform", TRANSFORMS))
        for name, step in options.items()
        if not isinstance(step, NoStep)
    },
    "Savitzky-Golay": {"smoothing": {"derivative": 1}},
    "`spearman`": {"correlation": "spearman"},
    "`polychoric`": {"correlation": "polychoric"},
}


def answers(rows: int, columns: int) -> pd.DataFrame:
    """Whole numbers from 1 to 7, which every step takes, with weights and times."""
    frame = numbers(rows, columns)
    items = (frame.drop(columns="y") / 2 + 4).round().clip(1, 7)
    weights = np.random.default_rng(0).lognormal(size=rows)
    days = pd.date_range("2000-01-01", periods=rows, freq="h")
    return pd.concat([items, pd.DataFrame({"y": frame["y"], "w": weights, "day": days})], axis=1)


def step_costs() -> None:
    columns = (f"{n:,} × {p:,}: {what}" for n, p in SHAPES for what in ("time", "memory"))
    heading("Step", *columns)
    frames = [answers(*shape) for shape in SHAPES]
    for title, changes in {"None": {}, **STEPS}.items():
        row(title, *(cell for frame in frames for cell in _cost(frame, changes)))


def _cost(frame: pd.DataFrame, changes: dict[str, Any]) -> tuple[str, str]:
    """As a multiple of the plain fit's time, and as a share of the matrix."""
    plain = pc.Recipe(features=tuple(frame.columns[:-3]), label="y")
    work = partial(ours, frame, plain.replace(**changes))
    try:
        added = peak_megabytes(work)
    except pc.DataError:
        return f"Refused in {seconds(partial(_refused, frame, plain.replace(**changes))):.1f} s", ""
    with_step, without = side_by_side(work, partial(ours, frame, plain), rounds=3)
    time = f"× {with_step / without:.1f}" if changes else f"{without:.2f} s"
    return time, f"{added / (len(frame) * len(plain.features or ()) * 8e-6):.2f}"


def _refused(frame: pd.DataFrame, recipe: pc.Recipe) -> None:
    with suppress(pc.DataError):
        ours(frame, recipe)

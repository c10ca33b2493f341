"""Work that is easily made slow. It is also run on the release, so it imports little of ours.

Each function takes an empty folder, makes its input, and returns what is to be timed.
"""

import importlib.util
import pkgutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

import pca_core as pc
from benchmarks.measuring import seconds
from benchmarks.tables import genotypes, numbers, with_categories

Timed = Callable[[], object]
_many_levels = partial(with_categories, 3_000, 8, 5, 199)


def _fitted(frame: pd.DataFrame) -> pc.Analysis:
    return pc.fit(frame, features=tuple(frame.columns.drop("y")), label="y")


def summary(columns: int, *, as_text: bool) -> Timed:
    return partial(pc.summarise, _fitted(genotypes(150, columns, as_text=as_text)), 2)


def _bootstrap(_: Path) -> Timed:
    is_release = importlib.util.find_spec("pca_core.interpreting")
    module = "interpreting.stability" if is_release else "results.retention.bootstrap"
    bootstrap = pkgutil.resolve_name(f"pca_core.{module}:bootstrap")
    return partial(bootstrap, _fitted(_many_levels()), 3)


def _tables(build: Callable[[], pd.DataFrame], folder: Path) -> Timed:
    return partial(pc.write_tables, _fitted(build()), folder, 3)


def _descriptions(_: Path) -> Timed:
    return partial(pc.describe_components, _fitted(genotypes(150, 5_000, as_text=True)), 3)


def _small_files(folder: Path) -> Timed:
    frame = numbers(20_000, 10)
    for number in range(1_000):
        frame[number::1_000].to_csv(folder / f"{number}.csv", index=False)
    return partial(pc.fit_files, folder)


# With the most that each may take, as a share of the release's time.
SLOW_WORK: dict[str, tuple[Callable[[Path], Timed], float]] = {
    "The bootstrap, with five categories of 199 levels": (_bootstrap, 1 / 5),
    "`write_tables` on that table": (partial(_tables, _many_levels), 1 / 3),
    "`write_tables` on 20,000 × 40": (partial(_tables, partial(numbers, 20_000, 40)), 1 / 3),
    "`describe_components` on 5,000 text columns": (_descriptions, 1 / 5),
    "`fit_files` on 1,000 small files": (_small_files, 1 / 5),
}


def time_of(name: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return seconds(SLOW_WORK[name][0](Path(folder)))

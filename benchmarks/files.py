"""Ten million rows in Parquet files, against IncrementalPCA and Dask-ML."""

import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

import pca_core as pc
from benchmarks.measuring import at_least, at_most, heading, in_a_new_process, row, seconds
from pca_core.base.arrays import Floats

_FILES, _ROWS, _COLUMNS = 40, 250_000, 50
_ROUNDS = 3
_ON_LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
}


def beyond_memory() -> None:
    with tempfile.TemporaryDirectory() as folder:
        files = _write(Path(folder))
        works = (_ours, _on_a_running_cluster, _incremental, _dask_ml)
        rounds = [[in_a_new_process(partial(x, files)) for x in works] for _ in range(_ROUNDS)]
        tenth = in_a_new_process(partial(_ours, files[: _FILES // 10]))
        # Hard links, so that the same bytes are read as other files.
        links = [file.with_name(f"{i}-{file.name}") for i in range(10) for file in files]
        for link, file in zip(links, files * 10, strict=True):
            link.hardlink_to(file)
        tenfold = in_a_new_process(partial(_ours, links))
    ours, running, incremental, dask_ml = zip(*rounds, strict=True)
    base, exact = median(x.seconds for x in incremental), incremental[0].result
    heading("10,000,000 × 50", "Time", "Times as fast", "Peak MB", "Eigenvalue gap")
    for name, costs, took, target in (
        ("Ours, in threads", ours, [x.seconds for x in ours], 6),
        ("Ours, on two running workers", running, [x.result[1] for x in running], 10),
        ("Dask-ML, on a running cluster", dask_ml, [x.result[1] for x in dask_ml], 0),
        ("`StandardScaler`, `IncrementalPCA`", incremental, [base], 0),
    ):
        found = costs[0].result[0] if isinstance(costs[0].result, tuple) else costs[0].result
        ratio, peak = base / median(took), max(x.peak_megabytes for x in costs)
        row(
            name,
            f"{median(took):.1f} s",
            at_least(ratio, target) if target else f"{ratio:.1f}",
            at_most(peak, 1500, 0) if target else f"{peak:,.0f}",
            f"{np.abs(found / found.sum() - exact / exact.sum()).max():.0e}",
        )
    heading("Rows", "Time", "Peak MB")
    for share, cost in ((0.1, tenth), (1, sorted(ours)[_ROUNDS // 2]), (10, tenfold)):
        rows = f"{share * _FILES * _ROWS:,.0f}"
        row(rows, f"{cost.seconds:.1f} s", f"{cost.peak_megabytes:.0f}")


def _write(folder: Path) -> list[Path]:
    """Five factors and noise, as Arrow writes them by default."""
    rng = np.random.default_rng(0)
    loadings = rng.normal(size=(_COLUMNS, 5))
    files = [folder / f"part-{number}.parquet" for number in range(_FILES)]
    for file in files:
        values = loadings @ rng.normal(size=(5, _ROWS)) + rng.normal(size=(_COLUMNS, _ROWS))
        table = pa.table({f"x{i}": column for i, column in enumerate(values)})
        pyarrow.parquet.write_table(table, file)
    return files


def _ours(files: list[Path], client: object = None) -> Floats:
    return pc.fit_files(files, client=client).eigenvalues.to_numpy()


def _on_a_running_cluster(files: list[Path]) -> tuple[Floats, float]:
    from distributed import Client

    with Client(n_workers=2, threads_per_worker=1, **_ON_LOOPBACK) as client:
        return _ours(files, client), seconds(partial(_ours, files, client))


def _incremental(files: list[Path]) -> Floats:
    from sklearn.decomposition import IncrementalPCA
    from sklearn.preprocessing import StandardScaler

    scaler, pca = StandardScaler(), IncrementalPCA()
    for file in files:
        scaler.partial_fit(pd.read_parquet(file).to_numpy())
    for file in files:
        pca.partial_fit(scaler.transform(pd.read_parquet(file).to_numpy()))
    return np.asarray(pca.explained_variance_)


def _dask_ml(files: list[Path]) -> tuple[Floats, float]:
    import dask.dataframe
    from dask_ml.decomposition import PCA
    from dask_ml.preprocessing import StandardScaler
    from distributed import Client

    pca = PCA(n_components=_COLUMNS, svd_solver="full")

    def work() -> None:
        table = dask.dataframe.read_parquet(list(map(str, files)), split_row_groups=False)
        pca.fit(StandardScaler().fit_transform(table.to_dask_array([_ROWS] * len(files))))

    with Client(processes=False, protocol="tcp", n_workers=1, memory_limit=0, **_ON_LOOPBACK):
        took = seconds(work)
    return np.asarray(pca.explained_variance_), took

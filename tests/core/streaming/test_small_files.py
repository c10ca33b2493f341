"""Small files that are read together give what they give one by one."""

import pandas as pd
import pytest
from distributed import Client
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.streaming import first_pass, small_files
from pca_core.streaming.files import open_files
from tests.core.streaming.test_cluster import ON_LOOPBACK
from tests.helpers import correlated

FRAME = correlated(60, 3).round(4).assign(kind=["a", "b", "c"] * 20, ok=[True, False] * 30)
FRAME = FRAME[["kind", *FRAME.columns.drop("kind")]]


def write(folder, ending="csv", edit=str):
    for number, rows in enumerate((FRAME[:10], FRAME[10:35], FRAME[35:])):
        path = folder / f"{number}.{ending}"
        if ending == "parquet":
            rows.to_parquet(path, index=False)
        else:
            text = rows.to_csv(index=False)
            path.write_text(edit(text) if number == 1 else text)


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_the_sample_and_its_origins_do_not_depend_on_the_joining(tmp_path, monkeypatch, ending):
    write(tmp_path, ending)
    files = open_files(tmp_path, pc.ReadOptions())
    (task,) = files.tasks
    assert list(task.as_one_piece(files.reading).rows.values()) == [10, 25, 25]
    monkeypatch.setattr(first_pass, "SAMPLE_ROWS", 20)
    monkeypatch.setattr("pca_core.streaming.random_sample.WORST_ROWS", 1)
    monkeypatch.setattr("pca_core.streaming.random_sample.ROWS_OF_A_GROUP", 1)
    together = pc.fit_files(tmp_path).sampled()
    monkeypatch.setattr(small_files, "_MOST_FILES", 1)
    alone = pc.fit_files(tmp_path).sampled()
    assert 10 < len(alone.source) < 50
    pd.testing.assert_frame_equal(together.source, alone.source)
    assert_allclose(together.eigenvalues, pc.fit(FRAME).eigenvalues)


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text + "Total,1,2,3,True\n",
        lambda text: text.replace("\n", "\n\n", 3),
        lambda text: text.replace("True", "TRUE").replace("False", "FALSE"),
        lambda text: text.replace(",", ";"),
        str.rstrip,
    ],
)
def test_one_odd_file_among_them_is_read_as_it_is_alone(tmp_path, edit):
    write(tmp_path, edit=edit)
    model, whole = (
        fit(x, features=list(FRAME)) for fit, x in ((pc.fit_files, tmp_path), (pc.fit, FRAME))
    )
    assert model.n_rows == 60
    assert_allclose(model.eigenvalues, whole.eigenvalues)


def test_a_cluster_reads_them_together_too(tmp_path):
    write(tmp_path)
    with Client(n_workers=1, processes=False, protocol="tcp://", **ON_LOOPBACK) as client:
        analysis = pc.fit_files(tmp_path, client=client).sampled()
    assert analysis.source.index[[0, 10, 59]].tolist() == ["0.csv:1", "1.csv:1", "2.csv:25"]
    assert_allclose(analysis.eigenvalues, pc.fit(FRAME).eigenvalues)

"""Limits, captions and filled cells in the command, the figures and the report."""

import io

import numpy as np
import pandas as pd
import pytest

import pca_core as pc
from pca_core.exporting.saved.manifest import Saved
from pca_core.exporting.saved.writer import to_bytes
from pca_ui.charts.plotly_figure import draw
from pca_ui.charts.rows.projection import projection
from pca_ui.cli import main
from pca_ui.report import build_report
from pca_ui.state.sources import NewFile
from pca_ui.state.study import Study
from pca_ui.state.view import View
from tests.helpers import correlated, numbered
from tests.ui.driver import App


def study_of(frame, view, **recipe):
    table = pc.Table(frame, pc.ReadOptions(), ())
    return Study.detached("trial", table, pc.fit(frame, **recipe), view)


@pytest.fixture
def fitted_and_new():
    frame = correlated(103, 12)
    frame.loc[101, "x4"] += 12 * frame["x4"].std()
    return pc.fit(frame[:100]), frame[100:]


def test_project_names_the_failing_rows_and_flags_them_on_request(fitted_and_new, tmp_path, capsys):
    a, new = fitted_and_new
    pc.save_analysis(a, tmp_path / "a.pca", 3, include_data=False)
    new.to_csv(tmp_path / "new.csv", index=False)
    command = ["project", str(tmp_path / "a.pca"), str(tmp_path / "new.csv")]
    assert main(command) == 0
    out, err = capsys.readouterr()
    assert out.startswith("row,PC1,PC2,PC3\n")
    assert "“row 2” is at" in err
    assert "(Q: x4)" in err
    assert main([*command, "--limits"]) == 0
    assert pd.read_csv(io.StringIO(capsys.readouterr().out)).loc[1, "flagged"] == 1
    assert main([*command, "--components", "2"]) == 0
    assert "limits are for 3 components" in capsys.readouterr().err
    assert main([*command, "--components", "2", "--limits"]) == 1


@pytest.mark.parametrize("include_data", [True, False])
def test_the_app_lists_the_failing_rows(fitted_and_new, include_data):
    a, new = fitted_and_new
    app, file = App(), NewFile("new.csv", new.to_csv(index=False).encode())
    app.tab.upload(
        "a.pca", to_bytes(Saved(a, 3, view={"components": 3}), include_data=include_data)
    )
    app.change(lambda study: study.scoring(file))
    app.tab.tabs.update(export="New rows", opened="Score new rows")
    page = app.go("export" if include_data else "data")
    listed = next(table.value for table in page.dataframe if "Causes" in table.value)
    assert listed.iloc[0][["Row", "Causes"]].tolist() == ["row 2", "Q: x4"]


def test_a_mostly_filled_row_has_a_ring_and_every_row_its_count():
    frame = correlated(30, 6)
    whole = projection(study_of(frame, View()))
    assert "ring" not in whole.caption
    assert "Filled" not in draw(whole).to_json()
    frame.iloc[4, :4] = frame.iloc[9, :3] = np.nan
    study = study_of(frame, View())
    points, ring = projection(study).panels[0].marks
    assert points.filled_cells.tolist() == frame.isna().sum(axis=1).tolist()
    assert ring.at.tolist() == [points.at[4].tolist()]
    assert b"more than half of the numbers were missing (1 row)" in build_report(study)


def test_the_report_tells_repeated_ids_apart():
    frame = correlated(60, 8).assign(id=[f"s{i // 2}" for i in range(60)])
    frame.loc[7, "x4"] += 12 * frame["x4"].std()
    report = build_report(study_of(frame, View(), id_column="id")).decode()
    assert "<th>s3 (row 8)</th>" in report
    assert "“s3”" not in report


@pytest.mark.parametrize("outline", ["points", "mean"])
@pytest.mark.parametrize(("shape", "doubted"), [((200, 5), False), ((20, 500), True)])
def test_the_ellipse_of_wide_data_claims_no_95_percent(outline, shape, doubted):
    frame = numbered(np.random.default_rng(0).normal(size=shape))
    caption = projection(study_of(frame, View(outline=outline))).caption
    assert ("cannot be trusted" in caption) == doubted

"""A fit of files: the commands, its saved sample, and that in the app."""

import runpy

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.exporting.methods import methods_paragraph
from pca_core.results.catalogue import NAMES
from pca_core.results.variables.associations import find_associations
from pca_core.streaming import first_pass
from pca_ui.cli import main
from pca_ui.report import write_report
from pca_ui.state.entry import Entry
from tests.helpers import correlated, write_parts
from tests.ui.driver import PAGES, App

ROWS, WILD = 9000, 7777
FRAME = correlated(ROWS, 5).assign(w=np.arange(ROWS) % 3 + 1.0)
FRAME["kind"] = np.where(FRAME.x0 > 90, "high", "low")
FRAME.loc[[5, 4500, 8999], "kind"] = "rare"
FRAME.loc[WILD, "x3"] += 400
FRAME.loc[::50, "x1"] = np.nan
WHOLE = pc.fit(FRAME, weights="w")


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    write_parts(FRAME, folder / "runs", [3000, 6000], "csv")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(first_pass, "SAMPLE_ROWS", 600)
        flags = ["--weights", "w", "--scores", "--out", str(folder / "out")]
        assert main(["fit", str(folder / "runs"), *flags]) == 0
    return folder / "out"


@pytest.fixture
def sampled(out):
    return pc.load_analysis(out / "analysis.pca").model


def test_the_command_writes_the_exact_result(out, capsys, monkeypatch):
    assert {path.name for path in out.iterdir()} == {
        *("variance.csv", "eigenvectors.csv", "scores"),
        *("report.html", "reproduce.py", "analysis.pca"),
    }
    scores = pd.read_parquet(out / "scores")
    assert_allclose(scores[["PC1", "PC2"]], WHOLE.scores(2), atol=1e-9)
    assert scores.loc[WILD, ["file", "row"]].tolist() == ["part-2.csv", WILD - 5999]
    monkeypatch.setattr("sys.argv", ["", str(out.parent / "runs")])
    runpy.run_path(str(out / "reproduce.py"))
    assert f"PC1,{WHOLE.eigenvalues.iloc[0]:.8f}"[:-1] in capsys.readouterr().out


def test_project_reads_in_parts_too(out, tmp_path, capsys):
    given = ["project", str(out / "analysis.pca"), str(out.parent / "runs" / "*.csv")]
    assert main([*given, "--in-parts"]) == 1
    assert main([*given, "--out", str(tmp_path / "new"), "--limits"]) == 0
    scores = pd.read_parquet(tmp_path / "new")
    assert_allclose(scores[["PC1", "PC2"]], WHOLE.scores(2), atol=1e-9)
    assert scores.flagged[WILD] == 1
    assert 0.05 < scores.flagged.mean() < 0.15
    assert "Scored 9,000 of 9,000 rows" in capsys.readouterr().out


def test_a_damaged_file_leaves_no_output(tmp_path, capsys):
    (write_parts(FRAME, tmp_path / "in", [3000]) / "part-2.parquet").write_bytes(b"PAR1")
    assert main(["fit", str(tmp_path / "in"), "--scores", "--out", str(tmp_path / "out")]) == 1
    assert "“part-2.parquet”" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_the_sample_keeps_rare_groups_and_the_worst_rows(sampled):
    assert (sampled.n_rows, (sampled.source.kind == "rare").sum()) == (ROWS, 3)
    assert 550 < sampled.n_held < 750
    assert_allclose(sampled.eigenvalues, WHOLE.eigenvalues)
    ours, theirs = (pc.find_outliers(x, 2) for x in (sampled, WHOLE))
    assert ours.table.q.idxmax() == f"part-2.csv:{WILD - 5999}"
    assert ours.table.index[ours.table.outlier].tolist() == [ours.table.q.idxmax()]
    assert_allclose(ours.table.t2.nlargest(25), theirs.table.t2.nlargest(25))
    assert ours.t2_limit == pytest.approx(theirs.t2_limit, rel=0.01)


def test_the_added_outliers_stay_out_of_the_tests(sampled):
    assert len(sampled.whole.outliers) > 30
    held = pc.describe_components(sampled, 1).correlations["rows"].max()
    assert held == sampled.n_held - len(sampled.whole.outliers)
    ours, theirs = (find_associations(x, [0], ["kind"]).strength for x in (sampled, WHOLE))
    assert_allclose(ours, theirs, atol=0.06)


def test_a_new_scaling_is_exact_and_a_new_step_is_refused(sampled, tmp_path):
    changes = {"scaling": "pareto", "features": ["x0", "x2", "x4"]}
    pc.save_analysis(sampled.refit(**changes), tmp_path / "again.pca", 2)
    again = pc.load_analysis(tmp_path / "again.pca").model
    assert_allclose(again.eigenvalues, WHOLE.refit(**changes).eigenvalues)
    # The gaps in x1 were predicted from the columns that would go.
    fewer = {"features": ["x0", "x1"]}
    for refused in ({"transform": "log"}, {"scaling": "robust"}, {"excluded_rows": [0]}, fewer):
        with pytest.raises(pc.DataError, match="new pass over the files"):
            sampled.refit(**refused)


def test_every_export_says_what_is_of_the_sample(sampled, tmp_path):
    paragraph = methods_paragraph(sampled, 2, "runs")
    assert "on all 9,000 rows" in paragraph
    assert f"random sample of {sampled.n_held}" in paragraph
    also = [name for name in NAMES if name != "questionnaire"]
    pc.write_tables(sampled, tmp_path, 2, also=also)
    assert pd.read_csv(tmp_path / "scores.csv").origin.tolist() == sampled.source.index.tolist()
    write_report(sampled, tmp_path / "report.html", 2, also=also)
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "exact, from all 9,000 fitted rows" in report
    assert f"of the {sampled.n_held} sampled rows" in report


@pytest.mark.parametrize("page", PAGES)
def test_every_page_opens_it_and_says_what_is_sampled(out, page):
    app = App()
    app.tab.upload("analysis.pca", (out / "analysis.pca").read_bytes())
    app.change(lambda study: study.with_view(outline="points", row_labels=True))
    for label in [tab.label for tab in app.go(page).tabs] or [""]:
        app.tab.tabs[page] = label
        shown = app.go(page)
        assert not shown.error
        assert any("of the 9,000 fitted rows" in caption.value for caption in shown.caption)


def test_the_app_never_fits_the_sample_in_place_of_the_files(out):
    app = App()
    app.tab.upload("analysis.pca", (out / "analysis.pca").read_bytes())
    app.change(lambda study: study.with_features([]))
    app.change(lambda study: study.with_features(["x0", "x2"]))
    entry = app.tab.entry
    for study in (app.study, Entry(entry.record).rebuilt(entry.files)):
        assert_allclose(study.analysis.eigenvalues, WHOLE.refit(features=["x0", "x2"]).eigenvalues)

import io

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_ui.cli import main
from tests.helpers import HOSTILE, hostile_table, mixed


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mixed().to_csv("data.csv", index=False)
    return tmp_path


def test_fit_writes_its_files_and_project_gives_the_same_scores(capsys, folder):
    assert (
        main(["fit", "data.csv", "--components", "3", "--scaling", "pareto", "--out", "out"]) == 0
    )
    expected, printed = pc.fit(mixed(), scaling="pareto"), capsys.readouterr().out
    assert f"{expected.explained_ratio['PC1']:.2%}" in printed
    assert "Filled 2 missing cells" in printed
    assert {path.name for path in (folder / "out").iterdir()} == {
        *("variance.csv", "eigenvectors.csv", "scores.csv"),
        *("report.html", "reproduce.py", "analysis.pca"),
    }
    assert main(["project", "out/analysis.pca", "data.csv"]) == 0
    out, err = capsys.readouterr()
    assert_allclose(pd.read_csv(io.StringIO(out)).filter(like="PC"), expected.scores(3))
    assert "Filled" in err


def test_flags_override_a_recipe(capsys, folder):
    (folder / "r.json").write_text(pc.suggest_recipe(mixed(), scaling="none").to_json())
    assert (
        main(["fit", "data.csv", "--recipe", "r.json", "--leave-out", "x0:x1", "--variance", "1"])
        == 0
    )
    first = pc.fit(mixed()[["x2", "x3", "x4"]], scaling="none").eigenvalues["PC1"]
    printed = capsys.readouterr().out
    assert f"{first:.7g}" in printed
    assert "Kept 3 of 3" in printed


@pytest.mark.parametrize(
    "arguments",
    [
        "fit absent.csv",
        "fit data.csv --components 99 --out out",
        "fit data.csv --recipe data.csv",
        "fit data.csv --label nothing",
        "fit data.csv --skip-lines many",
        "fit data.csv --out data.csv",
        "project data.csv data.csv",
    ],
)
def test_bad_input_gives_one_line_and_no_file(arguments, capsys, folder):
    assert main(arguments.split()) == 1
    out, err = capsys.readouterr()
    assert (out, len(err.splitlines())) == ("", 1)
    assert [path.name for path in folder.iterdir()] == ["data.csv"]


def test_a_wrong_flag_gives_one_line(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["fit", "data.csv", "--scaling", "z"])
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_the_report_escapes_users_text(folder):
    hostile_table().rename(columns={"id": "</script>"}).to_csv("<b>.csv", index=False)
    assert main(["fit", "<b>.csv", "--out", "."]) == 0
    body = (folder / "report.html").read_text().partition("<body>")[2]
    assert HOSTILE[1] not in body
    assert "PCA of &lt;b&gt;.csv" in body
    assert body.count("</script>") == body.count("<script")

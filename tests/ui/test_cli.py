import argparse
import io
import shlex

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_ui.cli import main
from pca_ui.command.arguments import describe_fit, describe_project
from pca_ui.command.figure import describe_figure
from tests.helpers import FIXTURES, HOSTILE, hostile_table, mixed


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


def test_fit_prints_a_correction_marks_its_files_and_takes_it_on_request(capsys, folder):
    long = str(FIXTURES / "tables/long_table.csv")
    # A pivot would leave no such label, so it stays a question.
    assert main(["fit", long, "--label", "Indicator", "--out", "out"]) == 0
    assert "Correction: This seems to be a long table" in capsys.readouterr().out
    assert "long table" in (folder / "out/IN_DOUBT.txt").read_text()
    for flags in ([], ["--accept"], ["--pivot", "Country", "Indicator", "Value"]):
        assert main(["fit", long, *flags, "--out", "out"]) == 0
        printed = capsys.readouterr().out
        assert "69.51%" in printed
        assert "in doubt" not in printed
    assert not (folder / "out/IN_DOUBT.txt").exists()


@pytest.mark.parametrize(
    ("name", "flags", "share"),
    [
        ("correlation_matrix.csv", "--matrix --matrix-rows 90", "41.58%"),
        ("below_detection.csv", "--below-limit half", "82.30%"),
        ("stacked_tables.csv", "--table-number 1", "54.37%"),
        ("protein_groups.txt", "--known-export maxquant", "57.4"),
        (
            "likert_words.csv",
            "--order '* is *,* are *' 'strongly disagree,disagree,neutral,agree,strongly agree'",
            "45.06%",
        ),
    ],
)
def test_each_shape_has_its_flag(name, flags, share, capsys):
    assert main(["fit", str(FIXTURES / "tables" / name), *shlex.split(flags), "--out", "out"]) == 0
    printed = capsys.readouterr().out
    assert share in printed
    assert "in doubt" not in printed


@pytest.mark.parametrize("describe", [describe_fit, describe_project, describe_figure])
def test_every_flag_has_help_that_says_more_than_its_name(describe):
    describe(command := argparse.ArgumentParser())
    for action in command._actions:
        assert len((action.help or "").split()) >= 3, action.dest
    assert command.format_help()


def test_a_repeated_flag_adds_its_columns(folder):
    mixed().assign(a=[*"uv"] * 30, b=[*"xyz"] * 20).to_csv("data.csv", index=False)
    flags = "--remove-effect a --remove-effect b --leave-out x0 --leave-out x1 --reverse x2"
    assert main(["fit", "data.csv", *flags.split(), "--reverse", "x3", "--out", "out"]) == 0
    recipe = pc.load_analysis("out/analysis.pca").model.recipe
    assert (recipe.adjust.remove, recipe.reversed_items) == (("a", "b"), ("x2", "x3"))
    assert not {"x0", "x1"} & set(recipe.features)

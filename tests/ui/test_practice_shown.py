"""The usual practice on Data and in the command."""

import pca_core as pc
from pca_ui.command.parser import run
from tests.ui.driver import App


def test_a_simulated_demo_lists_its_steps_and_takes_them():
    app = App()
    app.tab.load_demo("metabolites")
    page, (advice,) = app.go("data"), app.study.advice
    assert "Simulated" in app.text()
    assert any(caption.value.count("\n") == len(advice.steps) - 1 for caption in page.caption)
    page.button(key="accept_advice_0").click().run()
    assert (app.study.analysis.n_rows, app.study.recipe.row_normalisation) == (60, "pqn")
    assert app.study.advice == ()


def test_a_flag_of_several_values_overrules_the_practice(tmp_path):
    pc.load_demo("wine").frame.to_csv(file := tmp_path / "a.csv", index=False)
    flags = ["--practice", "spectra", "--smoothing", "5", "3", "0", "--out", str(tmp_path / "out")]
    assert run(["fit", str(file), *flags]) == 0
    assert pc.load_analysis(tmp_path / "out/analysis.pca").model.recipe.smoothing.order == 3


def test_the_command_prints_the_steps_and_takes_them_when_asked(tmp_path, capsys):
    pc.load_demo("metabolites").frame.to_csv(path := tmp_path / "urine.csv", index=False)

    def printed(*flags):
        assert run(["fit", str(path), *flags]) == 0
        return capsys.readouterr().out

    offered = printed()
    assert offered.startswith("70 rows")
    assert "Take log10(x).\n" in offered
    assert "--practice metabolites" in offered
    flags = ("--practice", "metabolites", "--transform", "log2", "--out", str(tmp_path / "out"))
    assert printed(*flags).startswith("60 rows")
    recipe = pc.load_analysis(tmp_path / "out/analysis.pca").model.recipe
    assert (recipe.transform, recipe.scaling) == ("log2", "pareto")

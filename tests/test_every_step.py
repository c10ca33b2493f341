"""Every registered step, everywhere that it must work. A new one is covered by being registered."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.exporting.methods import methods_paragraph
from pca_core.exporting.tables import result_sheets
from pca_core.preparing.choices import CHOICES
from pca_ui.cli import main
from tests.helpers import mixed, run_script
from tests.ui.driver import App

OPTIONS = [(field, name) for field, choice in CHOICES.items() for name in choice.options]
FEATURES = ["x0", "x1", "x2", "x3", "x4", "site"]
pytestmark = [
    pytest.mark.parametrize(("field", "name"), OPTIONS),
    pytest.mark.filterwarnings("ignore:Filled", "ignore:Left out"),
]


@pytest.fixture
def frame(name):
    """Polychoric correlations take only ordered answers."""
    table = mixed()
    if name == "polychoric":
        table["site"] = pd.factorize(table["site"])[0]
        table[FEATURES] = (table[FEATURES].rank(pct=True) * 5).round()
    return table


@pytest.fixture
def a(frame, field, name):
    return pc.fit(frame, features=FEATURES, **{field: name})


def is_default(field, name):
    return getattr(pc.Recipe(), field) == name or (field, name) == ("missing", "em")


def test_it_changes_the_result_and_the_methods_paragraph(a, frame, field, name):
    usual = pc.fit(frame, features=FEATURES)

    def preparation(analysis):
        return methods_paragraph(analysis, 2, "trial", detailed=True).partition("The components")[0]

    same = a.prepared().shape == usual.prepared().shape and np.allclose(
        a.prepared(), usual.prepared(), rtol=0, atol=1e-9
    )
    # Standardising undoes a constant factor, but the means still show it.
    same = same and np.allclose(a.moments.mean, usual.moments.mean)
    assert same == (preparation(a) == preparation(usual)) == is_default(field, name)


def test_a_new_row_scores_alone_as_it_did_in_the_fit(a, frame):
    # A change needs the row before.
    before = int(a.recipe.differences != "none")
    alone = pd.concat(a.transform(frame.loc[row - before : row]) for row in a.rows[:13])
    assert_allclose(alone, a.scores()[:13], atol=1e-9)


@pytest.mark.parametrize("include_data", [True, False])
def test_it_survives_the_saved_file_and_pickling(a, frame, include_data, tmp_path):
    pc.save_analysis(a, tmp_path / "a.pca", include_data=include_data)
    for model in (pc.load_analysis(tmp_path / "a.pca").model, pickle.loads(pickle.dumps(a))):
        assert model.recipe == a.recipe
        # The nearest rows are not saved without the data, so then only complete rows are scored.
        new = frame.dropna() if a.recipe.missing == "knn" and not include_data else frame
        assert_allclose(model.transform(new), a.scores().reindex(new.index).dropna(), atol=1e-9)


def test_fewer_columns_give_what_a_fresh_fit_does(a, frame):
    fewer = ["x0", "x1", "x3", "x4", "site"]
    fresh = pc.fit(frame, a.recipe, features=fewer)
    assert_allclose(a.refit(features=fewer).scores(3), fresh.scores(3), atol=1e-9)


def test_all_components_give_the_data_back_where_that_is_offered(a, frame):
    sheets = result_sheets(a, a.rank)
    assert ("reconstruction" in sheets) == a.pipeline.can_be_undone
    if a.pipeline.can_be_undone:
        given = a.frame if a.pipeline.differences else frame
        assert_allclose(sheets["reconstruction"].build()["x0"], given["x0"][a.rows], atol=1e-9)


def test_the_command_takes_it_and_its_script_repeats_it(a, frame, field, name, tmp_path, capsys):
    frame.to_csv(file := tmp_path / "data.csv", index=False)
    flags = [f"--{field.replace('_', '-')}", name, "--features", ",".join(FEATURES)]
    assert main(["fit", str(file), *flags, "--out", str(tmp_path)]) == 0
    assert_allclose(run_script(tmp_path, file), a.scores(2), atol=1e-8)
    capsys.readouterr()
    assert main(["project", str(tmp_path / "analysis.pca"), str(file)]) == 0
    projected = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert_allclose(projected.filter(like="PC"), a.scores(2), atol=1e-9)


def test_prepare_has_a_control_for_it(a, frame, field, name):
    app = App()
    app.tab.upload("data.csv", frame.to_csv(index=False).encode())
    app.change(lambda study: study.with_choices(features=FEATURES, categorical=()))
    control = app.step(field).pills(key=field)
    assert CHOICES[field].options[name].title in control.options
    assert not control.set_value(name).run().error
    assert_allclose(app.study.analysis.scores(2), a.scores(2), atol=1e-9)

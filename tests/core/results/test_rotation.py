"""Rotated, named and reversed components, against R's figures in fixtures/rotations_in_r.json."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.exporting.methods import methods_paragraph
from pca_core.exporting.tables import result_sheets
from pca_core.results.comparison.component_names import absent_from, names_in, remembered
from pca_core.results.overview.summary import picture_sentence
from pca_core.results.retention.bootstrap import bootstrap
from pca_ui.cli import main
from tests.helpers import FIXTURES, HOSTILE, correlated, mixed, run_script, wine

R = json.loads((FIXTURES / "rotations_in_r.json").read_text())
KINDS = [
    (method, kaiser) for method in ("varimax", "promax", "oblimin") for kaiser in (True, False)
]
OBLIMIN = {"method": "oblimin", "components": 3}


def lined_up(theirs, ours):
    """The matrix that puts `theirs` columns in our order and directions."""
    cosines = np.linalg.pinv(np.array(theirs)) @ np.array(ours)
    return np.round(cosines)


@pytest.mark.parametrize(("method", "kaiser"), KINDS)
def test_the_pattern_is_that_of_r(method, kaiser):
    rotated, theirs = pc.rotate(wine(), 3, method, kaiser=kaiser), R[f"{method}_{kaiser}"]
    assert_allclose(rotated.pattern, theirs @ lined_up(theirs, rotated.pattern), atol=1e-6)
    assert rotated.explained_ratio.is_monotonic_decreasing
    assert rotated.explained_ratio.sum() == pytest.approx(wine().cumulative_ratio.iloc[2])


def test_structure_correlations_variances_and_scores_are_those_of_psych():
    rotated, theirs = pc.rotate(wine(), 3, "oblimin", kaiser=False), R["psych"]
    order = lined_up(theirs["structure"], rotated.structure)
    assert_allclose(rotated.structure, theirs["structure"] @ order, atol=1e-4)
    assert_allclose(rotated.component_correlations, order.T @ theirs["phi"] @ order, atol=1e-4)
    assert_allclose(rotated.explained_ratio * 13, theirs["variances"] @ abs(order), atol=1e-3)
    assert_allclose(rotated.scores[:10], theirs["scores"] @ order, atol=1e-4)


@pytest.mark.parametrize("frame", [correlated(60, 7), correlated(12, 40)], ids=["tall", "wide"])
@pytest.mark.parametrize(("method", "kaiser"), KINDS)
def test_the_tables_are_true_of_the_scores_under_any_scaling(frame, method, kaiser):
    a = pc.fit(frame, scaling="pareto")
    rotated, prepared = pc.rotate(a, 3, method, kaiser=kaiser), a.prepared()
    assert_allclose(rotated.scores.cov(), rotated.component_correlations, atol=1e-10)
    assert_allclose(rotated.scores.apply(prepared.corrwith), rotated.structure, atol=1e-10)
    rebuilt = rotated.scores @ rotated.pattern.T * prepared.std()
    assert_allclose(rebuilt, a.scores(3) @ a.eigenvectors.iloc[:, :3].T, atol=1e-10)

    plane = rotated.scores.to_numpy()[:, :2]
    left = np.linalg.lstsq(plane, prepared)[1].sum() / (prepared**2).sum().sum()
    assert f"{1 - left:.1%}" in picture_sentence(rotated.analysis, (0, 1))


def test_a_rotation_changes_nothing_about_the_principal_axes():
    plain, turned = wine(), wine(rotation=OBLIMIN, reversed_components=[1])
    assert turned.variance_table().equals(plain.variance_table())
    assert turned.eigenvectors.equals(plain.eigenvectors)
    assert_allclose(pc.find_outliers(turned, 3).distances, pc.find_outliers(plain, 3).distances)
    assert pc.find_outliers(turned, 3).q_limit_new == pc.find_outliers(plain, 3).q_limit_new
    assert_allclose(pc.cross_validate(turned).errors, pc.cross_validate(plain).errors)
    first, second = (result_sheets(a, 3)["reconstruction"].build() for a in (turned, plain))
    pd.testing.assert_frame_equal(first, second)
    assert list(turned.scores(4)) == ["RC1", "RC2", "RC3", "PC4"]


@pytest.mark.parametrize("rotation", [None, OBLIMIN])
def test_a_name_and_a_reversal_hold_in_every_table(rotation):
    plain = wine(rotation=rotation)
    a = plain.refit(component_names=["", "Body"], reversed_components=[1])
    name = f"{'RC' if rotation else 'PC'}2: Body"
    assert_allclose(a.scores(3), plain.scores(3) * [1, -1, 1])
    assert_allclose(a.transform(a.source, 3)[name], -plain.scores(3).iloc[:, 1])
    correlations = pc.describe_variables(a, 3).correlations
    assert_allclose(correlations[name], a.prepared().corrwith(a.scores(3)[name]))
    if not rotation:
        assert_allclose(a.prepared() @ a.eigenvectors, a.scores(), atol=1e-10)
    assert any(f"{name[:3]} “Body” (" in sentence for sentence in pc.summarise(a, 3))
    assert "reversed the direction of" in methods_paragraph(a, 3, "Wine")


def test_standardised_scores():
    a = wine(standardised_scores=True)
    assert_allclose(a.scores(), wine().scores() / wine().scores().std())
    assert_allclose(pc.describe_variables(a).eigenvectors, wine().eigenvectors, atol=1e-12)


@pytest.mark.parametrize(
    "changes",
    [
        *({"rotation": {"method": m, "kaiser": k, "components": 3}} for m, k in KINDS),
        {"standardised_scores": True, "convention": "factominer"},
        {"rotation": OBLIMIN, "missing": "pairwise", "convention": "factominer"},
        {"rotation": OBLIMIN, "weights": "x4", "supplementary_rows": [4], "scaling": "none"},
        {"rotation": OBLIMIN, "features": ["x0", "x1", "x2", "site"]},
        {},
    ],
    ids=str,
)
def test_the_script_and_the_saved_file_give_the_shown_scores(changes, tmp_path):
    a = pc.fit(mixed(), component_names=HOSTILE[:3], reversed_components=[0, 2], **changes)
    pc.write_script(a, tmp_path, 3)
    scripted = run_script(tmp_path, tmp_path / "cleaned.csv").loc[a.rows + 1].iloc[:, :3]
    assert list(scripted) == list(a.scores(3))
    assert_allclose(scripted, a.scores(3), atol=1e-6)
    pc.save_analysis(a, tmp_path / "a.pca", 3, include_data=False)
    model = pc.load_analysis(tmp_path / "a.pca").model
    assert_allclose(model.scores_of(model.new_rows(mixed()), 3).iloc[a.rows], a.scores(3))


def test_a_matrix_is_rotated_as_its_rows_are(tmp_path, capsys):
    wine().prepared().corr().to_csv(file := tmp_path / "matrix.csv")
    flags = ["--accept", "--components", "3", "--rotation", "promax", "--out", str(tmp_path)]
    assert main(["fit", str(file), *flags]) == 0
    expected = pc.rotate(wine(), 3, "promax").pattern
    assert_allclose(pd.read_csv(tmp_path / "variables.csv").filter(like="pattern"), expected)
    capsys.readouterr()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sys.argv", ["", str(tmp_path / "cleaned.csv")])
        exec((tmp_path / "reproduce.py").read_text(encoding="utf-8"), {})
    printed = pd.read_csv(io.StringIO(capsys.readouterr().out), index_col=0)
    assert_allclose(printed.iloc[:, 1:].T, expected, atol=1e-8)


def test_the_command_rotates_the_kept_components_and_project_follows(tmp_path, capsys):
    wine().source.to_csv(file := tmp_path / "wine.csv", index=False)
    flags = (
        "--variance 0.65 --rotation oblimin --no-kaiser --reverse-components 2 --component-names"
    )
    assert main(["fit", str(file), *flags.split(), "Phenols", "--out", str(tmp_path)]) == 0
    capsys.readouterr()
    assert main(["project", str(tmp_path / "analysis.pca"), str(file)]) == 0
    scores = pd.read_csv(io.StringIO(capsys.readouterr().out))[["RC1: Phenols", "RC2", "RC3"]]
    assert_allclose(
        scores, pc.rotate(wine(), 3, "oblimin", kaiser=False).scores * [1, -1, 1], atol=1e-6
    )


def test_part_of_a_rotation_is_not_exported(tmp_path):
    with pytest.raises(pc.DataError, match="rotation is of 3 components"):
        pc.write_tables(wine(rotation=OBLIMIN), tmp_path, 2)
    with pytest.raises(pc.DataError, match=r"only 2\. Rotate 2 components"):
        wine(rotation=OBLIMIN, features=["alcohol", "ash"])


def test_a_name_follows_its_component_to_another_place():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(500, 2)).repeat([5, 3], axis=1)).add_prefix("x")
    frame += rng.normal(size=frame.shape) / 2
    before = pc.fit(frame, component_names=["Five", "Three"], reversed_components=[1])
    after = before.refit(features=["x0", "x1", "x5", "x6", "x7"])
    known = remembered((), before)
    moved = after.refit(**names_in(known, after))
    assert (moved.recipe.component_names, absent_from(known, after)) == (("Three", "Five"), [])
    assert moved.scores(2)["PC1: Three"].corr(before.scores(2)["PC2: Three"]) > 0.9
    (absent,) = absent_from(known, before.refit(features=["x5", "x6", "x7"]))
    assert absent.mention == "PC1 “Five”"


def test_the_bootstrap_rotates_each_replicate():
    # Two factors of one size: their principal axes turn freely, and only the rotated ones hold.
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(
        rng.normal(size=(300, 2)).repeat(4, axis=1) + rng.normal(size=(300, 8)) / 2
    )
    plain = pc.fit(frame, features=list("01234567"))
    rotated = plain.refit(rotation={"method": "varimax", "components": 2})
    found = (bootstrap(a, 2).correlations for a in (plain, rotated))
    loose, tight = ((x.high - x.low).max().max() for x in found)
    assert tight < 0.2 < 0.5 < loose

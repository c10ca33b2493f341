"""Removing an effect. The figures of limma and vegan are from fixtures/adjust.R."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from benchmarks.calibration.groups import Batched
from pca_core.exporting.methods import methods_paragraph
from pca_core.fitting.adjusted import unadjusted
from pca_core.results.groups.box_plot_request import ByGroup
from pca_core.results.groups.partial_test import PartialModel
from pca_core.results.overview.other_effects import other_effect
from pca_core.results.overview.summary import label_sentence
from pca_core.results.preparation.removed_variance import removed_share
from pca_core.results.variables.associations import find_associations
from pca_core.results.variables.descriptions import describe_components
from pca_ui.cli import main
from tests.helpers import run_script
from tests.ui.driver import App

R = json.loads((Path(__file__).parent / "fixtures/adjust.json").read_text())
X = ["x1", "x2", "x3", "x4"]
TABLE = pd.DataFrame(R["table"])
ADJUST = {"remove": ["batch", "size"], "keep": ["arm"]}


def fitted(table=TABLE, **choices):
    return pc.fit(table, **{"features": X, "label": "arm", "adjust": ADJUST} | choices)


def assert_as_limma(analysis, name):
    expected = np.array(R[name], dtype=float)
    found = np.where(np.isnan(expected), np.nan, analysis.prepared())
    assert_allclose(found - np.nanmean(found, axis=0), expected, atol=1e-9)


def test_it_is_limmas_with_and_without_weights():
    assert_as_limma(fitted(scaling="none"), "plain")
    assert_as_limma(fitted(scaling="none", weights="w"), "weighted")


@pytest.mark.parametrize("missing", ["em", "pairwise", "mean", "median", "knn", "iterative"])
def test_gaps_take_no_part_in_the_effects(missing):
    table = TABLE.copy()
    table[X] = table[X].mask(np.isnan(np.array(R["gappy"], dtype=float)))
    assert_as_limma(fitted(table, scaling="none", missing=missing), "gappy")


def test_the_test_of_groups_is_vegans_marginal_one():
    found = pc.compare_groups(fitted(scaling="none"), "arm", equal_spreads=True)
    assert_allclose([found.f, found.r2], [R["f"], R["sums"][0] / sum(R["sums"])])
    assert list(found.degrees_of_freedom) == R["freedom"]


def test_a_true_difference_is_found_under_the_batches():
    table = TABLE.assign(x1=TABLE.x1 + 9 * (TABLE.arm == "a"))
    assert pc.compare_groups(fitted(table), "arm").p_value < 0.01


def test_keeping_does_not_sway_the_test():
    kept, blind = (fitted(adjust=ADJUST | x, most_variable=3) for x in ({}, {"keep": []}))
    assert_allclose(unadjusted(kept).prepared, unadjusted(blind).prepared)
    assert pc.compare_groups(kept, "arm").f == pytest.approx(pc.compare_groups(blind, "arm").f)


def test_nor_does_it_sway_the_fills():
    table = TABLE.assign(x1=TABLE.x1.mask(TABLE.index % 5 == 0))
    kept, blind = (fitted(table, adjust=ADJUST | x, missing="pairwise") for x in ({}, {"keep": []}))
    assert_allclose(*(unadjusted(a).prepared for a in (kept, blind)))


def test_with_nothing_to_allow_for_the_partial_statistic_is_f2():
    plain, codes = fitted(adjust=None), pd.factorize(TABLE.arm)[0]
    model = PartialModel(
        plain.prepared().to_numpy(), codes, np.ones(18), np.zeros((18, 1)), 0 * codes
    )
    assert model.ratios(False)[0] == pytest.approx(pc.compare_groups(plain, "arm").f)


def test_noise_is_seldom_found_to_differ():
    design = Batched(10, 100)
    found = [design.compared(np.random.default_rng(seed)).p_value < 0.05 for seed in range(20)]
    assert sum(found) <= 3


def test_parallel_analysis_allows_for_the_lost_freedom():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 200))).add_prefix("x")
    table["pair"] = list("abcdefghij" * 2)
    assert pc.parallel_analysis(pc.fit(table, adjust={"remove": "pair"})).components == 0


def test_nothing_vouches_for_a_kept_or_removed_column():
    a = fitted(supplementary=["batch", "w"])
    p = find_associations(a, [0, 1], ["arm", "batch", "w"]).p_values
    assert p.isna().all(axis=1).tolist() == [True, True, False]
    described = describe_components(a, 2)
    assert described.columns.p_value.isna().all()
    assert described.categories.v_test.isna().all()
    assert "stronger here than it is" in label_sentence(a, [0, 1], "arm")
    assert "stronger here than it is" in " ".join(ByGroup().run(a, 2).reading())
    assert "separates" not in " ".join(pc.summarise(a, 2))
    with pytest.raises(pc.DataError, match="was removed"):
        pc.compare_groups(a, "batch")
    with pytest.raises(pc.DataError, match="are confounded with"):
        pc.compare_groups(fitted(TABLE.assign(site=TABLE.batch == "b1")), "site")


@pytest.mark.parametrize("include_data", [True, False])
def test_new_rows_need_only_the_removed_columns(tmp_path, include_data):
    a = fitted()
    pc.save_analysis(a, tmp_path / "a.pca", include_data=include_data)
    model, new = pc.load_analysis(tmp_path / "a.pca").model, TABLE.drop(columns="arm").tail(2)
    assert_allclose(model.transform(new), a.scores().tail(2))
    with pytest.raises(pc.DataError, match="No fitted row has “b9” in “batch”"):
        model.transform(new.assign(batch="b9"))
    with pytest.raises(pc.DataError, match="batch"):
        model.transform(new.drop(columns="batch"))


@pytest.mark.parametrize(
    ("table", "choices", "words"),
    [
        (TABLE.assign(arm=TABLE.batch == "b1"), {}, "is confounded with “arm”"),
        (TABLE.assign(batch="b1"), {}, "has one value"),
        (TABLE.assign(batch=TABLE.batch.mask(TABLE.index == 3)), {}, "no value in row 4"),
        (TABLE, {"supplementary_rows": range(5)}, "No fitted row has “b1”"),
        (TABLE, {"correlation": "polychoric"}, "Polychoric"),
        (TABLE, {"matrix": True}, "matrix has no rows"),
        (TABLE, {"features": [*X, "size"]}, "“size” is a feature"),
    ],
)
def test_refusals(table, choices, words):
    with pytest.raises(pc.DataError, match=words):
        fitted(table, **choices)


def test_a_feature_that_is_all_effect_is_not_scaled_up_from_rounding():
    table = TABLE.assign(x5=0.1 * TABLE["size"] + (TABLE.batch == "b2"))
    assert fitted(table, features=[*X, "x5"]).features == X


def test_replicates_are_averaged_first():
    twice = pd.concat([TABLE, TABLE]).rename_axis("sample").reset_index()
    assert_allclose(fitted(twice, average_by=["sample"]).eigenvalues, fitted().eigenvalues)


def test_the_variance_that_went_is_the_mean_r2():
    left = (TABLE[X] - TABLE.groupby("batch")[X].transform("mean")).var() / TABLE[X].var()
    assert removed_share(fitted(adjust={"remove": "batch"})) == pytest.approx(1 - left.mean())


def test_the_command_its_script_and_its_methods(tmp_path):
    TABLE.drop(columns="w").to_csv(file := tmp_path / "t.csv", index=False)
    flags = ["--remove-effect", "batch,size", "--keep-effect", "arm", "--out", str(tmp_path / "o")]
    assert main(["fit", str(file), *flags]) == 0
    written = pd.read_csv(tmp_path / "o/scores.csv")
    assert_allclose(written.PC1, fitted().scores().PC1)
    assert_allclose(run_script(tmp_path / "o", file).PC1, written.PC1)
    said = "The effect of “batch” (3 levels) and “size” (linear)"
    assert said in methods_paragraph(fitted(), 2, "t")
    with pytest.raises(pc.DataError, match="Removing an effect needs every row"):
        pc.fit_files([file], adjust=ADJUST)


def test_projection_names_a_batch_and_removes_it():
    table = TABLE.drop(columns=["w", "size"])
    table[X] += 9 * (table[["batch"]] == "b2").to_numpy()
    effect = other_effect(pc.fit(table, label="arm"), [0, 1], "arm")
    assert effect.sentence.startswith("“batch” accounts for 9")
    app = App()
    app.tab.upload("t.csv", table.to_csv(index=False).encode())
    app.change(lambda study: study.with_roles(label="arm"))
    app.go("projection").button(key="remove_effect").click().run()
    assert app.study.recipe.adjust.describe() == "“batch” while keeping “arm”"
    page = app.go("prepare")
    assert not page.exception
    assert any("of the variance" in x.value for x in page.markdown)

"""Whole jobs, done with the controls alone."""

import io
import subprocess
import sys

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

import pca_core as pc
from tests.browser.driver import Visitor, running_server
from tests.helpers import correlated


def by_pattern(visitor, pattern, button):
    visitor.type("By range or pattern", pattern, enter=False).click(button)


def test_an_analyst_builds_the_bank_recipe_and_reproduces_the_scores(visitor, bank_file):
    visitor.open().upload(bank_file).go("Prepare").click("Use categorical columns as features")
    by_pattern(visitor, "duration", "Leave out")
    visitor.click("Encoding of categories").click("Dummy (0/1)").click("Min-max")
    visitor.add_step("Tidy category labels").add_step("Months to numbers")
    visitor.choose("Month names to numbers", "month").click("Derive a year from the month order")
    visitor.go("Variance").type("Or a variance target (%)", 95).sees(
        "26 components of 44, you keep 95.68%"
    )
    scores = pd.read_csv(visitor.go("Export").download("scores.csv")).filter(like="PC")
    script = visitor.tab("Script").download("reproduce.py")
    printed = subprocess.check_output([sys.executable, script, bank_file])
    assert scores.shape == (41_188, 26)
    assert_allclose(pd.read_csv(io.BytesIO(printed), index_col="row"), scores, atol=1e-8, rtol=0)


def test_a_biologist_transposes_joins_normalises_and_ranks_genes(visitor):
    means = np.full((60, 6), 300)
    means[7, 3:] = 5000
    samples = [f"SRR{i}" for i in range(6)]
    counts = pd.DataFrame(np.random.default_rng(0).poisson(means), columns=samples)
    sheet = pd.DataFrame({"id": samples, "condition": ["control"] * 3 + ["treated"] * 3})[::-1]
    visitor.open().upload(("counts.csv", counts.rename("g{}".format).to_csv(index_label="gene")))
    visitor.sees("Take it back").sees("has 6 rows").tab("More information")
    visitor.upload(("sheet.csv", sheet.to_csv(index=False)), "samples")
    visitor.go("Prepare").click("Centre only").add_step("Normalise each row").click("To a total")
    visitor.add_step("Transform").click("log(1+x)").add_step("Exclude rows")
    visitor.choose("Excluded rows", "SRR0 (row 1)").sees("5 rows and 60 features")
    visitor.go("Projection").tab("In words").sees("separates the groups of condition")
    genes = pd.read_csv(visitor.go("Features").tab("Table").download("variables.csv"))
    assert genes["feature"][0] == "g7"


def test_a_chemist_finds_a_spike_and_scores_new_spectra_after_a_restart(visitor, browser):
    spectra = correlated(40, 60).round(3).set_axis([str(w) for w in range(900, 1020, 2)], axis=1)
    spectra.loc[11, "950"] += 45
    expected = pc.fit(spectra, row_normalisation="snv", scaling="none")
    visitor.open().upload(("nir.csv", spectra.to_csv(index=False)))
    visitor.go("Prepare").click("Centre only").add_step("Normalise each row").click("SNV")
    visitor.type("Components kept", 3)
    visitor.go("Outliers").sees("In row 12,").sees("from 950")
    visitor.page.mouse.click(
        *visitor.on_screen("outliers", *pc.find_outliers(expected, 3).distances.loc[0])
    )
    visitor.sees("In row 1,")
    saved = visitor.go("Export").tab("Save the analysis").download("analysis.pca")
    with running_server() as (address, _):
        later = Visitor(browser, address).open().upload(saved).go("Export").tab("New rows")
        later.upload(("new.csv", spectra[:2].to_csv(index=False)), "new").sees("2 new rows")
        scores = pd.read_csv(later.download("new_scores.csv")).filter(like="PC")
        later.context.close()
    assert_allclose(scores, expected.scores(3)[:2], atol=1e-10)

import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest

import pca_core as pc
from pca_core.exporting.methods import methods_paragraph
from pca_core.suggesting.result_checks import stray_values
from pca_ui.report import write_report
from tests.helpers import FIXTURES, correlated, says

LONG = FIXTURES / "tables/long_table.csv"
CODED = FIXTURES / "tables/two_missing_codes.csv"
BASE = correlated(40, 5).round(2)


def review_of(frame, **options):
    return pc.analyse(frame.to_csv(index=False).encode(), **options)


WITH_A_TOTAL = BASE.assign(total=BASE.sum(axis=1))


def test_a_certain_correction_is_applied_and_can_be_taken_back():
    first = pc.analyse(LONG, scaling="pareto")
    (pivot,) = first.corrections
    assert (pivot.applied, first.analysis.n_rows, first.analysis.doubts) == (True, 7, ())
    assert first.accept(pivot) is first
    back = first.dismiss(pivot)
    assert (back.analysis.n_rows, back.analysis.doubts, back.corrections) == (28, (), ())
    assert back.analysis.recipe.scaling == "pareto"
    assert says(first.analysis, "long table")
    assert not says(back.analysis, "long table")


def test_a_choice_may_name_a_column_that_only_the_correction_gives():
    assert pc.analyse(LONG, features=["rooms", "income"]).analysis.features == ["rooms", "income"]


def test_what_the_caller_gave_is_not_overruled():
    for review in (
        review_of(WITH_A_TOTAL, features=list(WITH_A_TOTAL)),
        pc.analyse(LONG, options=pc.ReadOptions(pivot=None)),
        # The pivot would leave no column of that name.
        pc.analyse(LONG, label=pc.analyse(LONG).options.pivot.variable),
    ):
        (question,) = review.corrections
        assert (question.certain, question.applied) == (True, False)
        assert review.analysis.refit(scaling="none").doubts == (question.reason,)


def test_one_that_another_brings_to_light_goes_back_alone_or_with_it():
    long = WITH_A_TOTAL.rename_axis("sample").rename(index="s{}".format).reset_index()
    review = review_of(long.melt("sample"))
    pivot, total = review.corrections
    assert review.analysis.features == list(BASE)
    assert review.dismiss(total).analysis.features == list(WITH_A_TOTAL)
    assert (review.dismiss(pivot).analysis.n_rows, review.dismiss(pivot).applied) == (240, ())


def test_what_was_applied_reaches_the_methods_and_the_saved_file_with_no_options(tmp_path):
    for review, words in (
        (pc.analyse(CODED), "“98” and “99” to mark missing values"),
        (review_of(WITH_A_TOTAL), "“total”"),
    ):
        assert words in methods_paragraph(review.analysis, 2, "t")
        pc.save_analysis(review.analysis, tmp_path / "a.pca")
        saved = pc.load_analysis(tmp_path / "a.pca")
        assert saved.options == review.table.options
        assert words in methods_paragraph(saved.model, 2, "t", options=saved.options)


def test_every_export_is_marked_until_the_correction_is_settled(tmp_path):
    def marks(a):
        pc.write_tables(a, tmp_path, 2)
        pc.write_script(a, tmp_path, 2)
        write_report(a, tmp_path / "report.html")
        pc.save_analysis(a, tmp_path / "a.pca", include_data=False)
        command = [sys.executable, "reproduce.py", "cleaned.csv"]
        texts = (
            "".join(path.read_text() for path in tmp_path.glob("*.txt")),
            str(openpyxl.load_workbook(tmp_path / "tables.xlsx").active["A1"].value),
            subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr,
            (tmp_path / "report.html").read_text(encoding="utf-8").partition("<h2>")[0][-900:],
            methods_paragraph(a, 2, "survey"),
            "".join(pc.load_analysis(tmp_path / "a.pca").model.doubts),
        )
        return ["“part” is the total" in text for text in texts]

    review = review_of(BASE.assign(part=BASE.sum(axis=1)))
    assert marks(review.analysis) == [True] * 6
    assert marks(review.dismiss(review.corrections[0]).analysis) == [False] * 6


def scaled(rows, factor):
    return BASE.mul(np.where(BASE.index.isin(rows), factor, 1), axis=0)


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        (scaled([17], 30), "One row, row 18"),
        (scaled(range(30, 40), 1000), "rows, 31 to 40"),
        (scaled(range(20), 0.01), "One block of rows"),
        (BASE.assign(inch=(BASE["x2"] / 2.54).round(2)), "“inch” of “x2”"),
        (
            BASE.assign(rest=BASE["x0"] * 0.1 * 10 - BASE["x0"] + 1),
            "“rest” varies only by rounding",
        ),
        (BASE.assign(rest=(BASE["x0"] * 0.1 * 10) - BASE["x0"]), "“rest” varies only by rounding"),
    ],
)
def test_the_net_says_so_and_one_click_mends_it(frame, words):
    review = review_of(frame)
    (warning,) = review.advice
    assert words in warning.reason
    assert says(review.analysis, words)
    assert review.analysis.doubts == ()
    assert review.accept(warning).advice == ()


@pytest.mark.parametrize("total", [BASE.sum(axis=1), BASE[["x1", "x3"]].mean(axis=1).round(2)])
def test_a_total_or_a_mean_puts_the_result_in_doubt(total):
    review = review_of(BASE.assign(part=total))
    (correction,) = review.corrections
    assert "“part” is the total" in review.analysis.doubts[0]
    mended = review.accept(correction)
    assert (mended.analysis.features, mended.analysis.doubts) == (list(BASE), ())


@pytest.mark.parametrize("name", ["survey_weight", "SamplingWeights", "fnlwgt", "WTMEC2YR"])
def test_survey_weights_are_asked_about_and_one_click_weights_the_rows(name):
    frame = BASE.assign(**{name: np.random.default_rng(1).uniform(0.3, 3, 40).round(2)})
    review = review_of(frame)
    (question,) = review.questions
    weighted = review.accept(question)
    assert (weighted.analysis.features, weighted.questions) == (list(BASE), ())
    covariance = np.cov(BASE.T, aweights=frame[name])
    sd = np.sqrt(np.diag(covariance))
    expected = np.linalg.eigvalsh(covariance / np.outer(sd, sd))[::-1]
    found = weighted.analysis.eigenvalues
    np.testing.assert_allclose(found / found.sum(), expected / 5)
    assert review_of(frame, weights=name).questions == ()


def test_several_survey_weights_are_left_out_and_none_is_picked():
    d, p = np.random.default_rng(1).uniform(0.3, 3, (2, 40)).round(2)
    mended = review_of(BASE.assign(dweight=d, pspwght=p)).accept_corrections().analysis
    assert (mended.features, mended.recipe.weights) == (list(BASE), None)


@pytest.mark.parametrize(
    ("name", "low"), [("weight", 1), ("final_weight", 1), ("sample weight", 1), ("dweight", -3)]
)
def test_what_something_weighs_stays_a_feature(name, low):
    frame = BASE.assign(**{name: np.random.default_rng(1).uniform(low, 3, 40).round(2)})
    review = review_of(frame)
    assert (review.questions, review.analysis.features) == ((), list(frame))


def test_a_single_column_and_a_matrix_of_distances_are_named():
    assert says(review_of(BASE[["x0"]]).analysis, "single column")
    points = BASE.to_numpy()[:8]
    distances = pd.DataFrame(np.linalg.norm(points[:, None] - points, axis=2)).add_prefix("town ")
    assert says(review_of(distances).analysis, "matrix of distances")


def test_groups_that_the_label_explains_and_wine_get_no_warning():
    groups = scaled(range(20), 3).assign(group=["big"] * 20 + ["small"] * 20)
    assert [s for s in review_of(groups).advice if "block" in s.reason] == []
    assert review_of(pc.load_demo("wine").frame).advice == ()


def test_advice_on_counts_is_never_taken_unasked():
    review = pc.analyse(FIXTURES / "tables/otu_table.tsv", accept=True)
    assert review.analysis.recipe.transform == "none"
    assert review.accept(review.advice[0]).analysis.recipe.transform == "log2p1"


def test_identical_columns_are_copies_and_no_totals():
    frame = correlated(80, 14)
    frame = frame.assign(**{f"again_{x}": frame["x1"] for x in "abc"})
    review = review_of(frame)
    assert review.corrections == ()
    assert [one.action for one in review.advice] == ["Leave the copies out"]


def test_a_correction_that_was_made_gives_its_reason_and_then_what_was_done():
    frame = correlated(40, 4)
    frame.loc[[3, 9], "x1"] = -999
    (made,) = review_of(frame).corrections
    assert made.note == (
        "-999 seems to stand for a missing value in “x1”. Correction made: treat -999 as missing."
    )


def test_lost_decimal_marks_are_named_and_one_click_makes_them_missing():
    frame = BASE + 10
    frame.loc[[4, 30], "x2"] = [13096, 10073]
    review = review_of(frame)
    (warning,) = review.advice
    assert "13096 and 10073 in rows 5 and 31" in warning.evidence
    mended = review.accept(warning)
    assert mended.advice == ()
    frame.loc[[4, 30], "x2"] = np.nan
    assert np.allclose(mended.analysis.eigenvalues, pc.fit(frame).eigenvalues)


@pytest.mark.parametrize("rows", [20, 60, 500])
def test_long_tails_are_no_strays(rows):
    frame = pd.DataFrame(np.random.default_rng(0).lognormal(0, 2, (rows, 100))).add_prefix("x")
    assert not list(stray_values(pc.fit(frame)))


def test_a_row_in_another_unit_is_offered_as_a_row_and_a_lone_stray_as_a_cell():
    frame = correlated(200, 16).round(2)
    frame.loc[13, ["x0", "x1", "x2"]] *= 1000
    frame.loc[50, "x5"] *= 1000
    review = review_of(frame)
    row, cell = stray_values(review.analysis)
    assert (row.recipe, "“x0”, “x1” and “x2”" in row.evidence) == ({"excluded_rows": (13,)}, True)
    assert [(x.row, x.column) for x in cell.recipe["cell_edits"]] == [(50, "x5")]
    assert [x.reason for x in stray_values(review.accept(row).analysis)] == [cell.reason]

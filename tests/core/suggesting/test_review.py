import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest

import pca_core as pc
from pca_core.exporting.methods import methods_paragraph
from pca_ui.report import write_report
from tests.helpers import FIXTURES, correlated, says

LONG = FIXTURES / "tables/long_table.csv"
CODED = FIXTURES / "tables/two_missing_codes.csv"
BASE = correlated(40, 5).round(2)


def review_of(frame, **options):
    return pc.analyse(frame.to_csv(index=False).encode(), **options)


def test_accepting_and_dismissing_give_new_reviews():
    first = pc.analyse(LONG, scaling="pareto")
    accepted, dismissed = (way(first.corrections[0]) for way in (first.accept, first.dismiss))
    assert (accepted.analysis.n_rows, accepted.analysis.recipe.scaling) == (7, "pareto")
    assert (dismissed.analysis.n_rows, dismissed.analysis.doubts, dismissed.corrections) == (
        28,
        (),
        (),
    )
    assert first.analysis.refit(scaling="none").doubts == (first.corrections[0].reason,)


def test_a_choice_may_name_a_column_that_only_the_correction_gives():
    review = pc.analyse(LONG, features=["rooms", "income"])
    with pytest.raises(pc.DataError, match="long table"):
        review.analysis  # noqa: B018
    assert review.accept(review.corrections[0]).analysis.features == ["rooms", "income"]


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
        return ["98 and 99 seem" in text for text in texts]

    assert marks(pc.analyse(CODED).analysis) == [True] * 6
    assert marks(pc.analyse(CODED, accept=True).analysis) == [False] * 6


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

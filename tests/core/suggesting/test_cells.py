import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pca_core as pc
from pca_core.exporting.methods import methods_paragraph
from pca_core.fitting.new_files import read_new_rows
from tests.helpers import correlated, csv, numbered, read, run_script, says

ANSWERS = numbered(np.random.default_rng(0).integers(1, 6, (40, 4)))


def file_of(frame):
    return frame.to_csv(index=False).encode()


@pytest.mark.parametrize(
    "words",
    [
        ("Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly Agree"),
        ("Never", "Rarely", "Sometimes", "Often", "Always"),
        ("Poor", "Fair", "Good", "Very good", "Excellent"),
        (
            "1 - Very dissatisfied",
            "2 - Dissatisfied",
            "3 - Neutral",
            "4 - Satisfied",
            "5 - Very satisfied",
        ),
        ("Not at all", "Slightly", "Moderately", "Very", "Extremely"),
    ],
)
def test_worded_scales_become_their_scores(words, tmp_path):
    answers = ANSWERS.astype(float)
    worded = ANSWERS.map(lambda score: words[score - 1])
    worded.iloc[3, 0], answers.iloc[3, 0] = "Don't know", np.nan
    worded.iloc[4, 1] = worded.iloc[4, 1].upper()
    review = pc.analyse(file_of(worded), accept=True)
    a = review.analysis
    assert_allclose(a.scores(), pc.fit(answers).scores())
    assert_allclose(a.transform(worded[5:7]), a.scores()[5:7])
    assert "from 1 to 5" in methods_paragraph(a, 2, "survey")
    pc.write_script(a, tmp_path, 2)
    assert_allclose(run_script(tmp_path, tmp_path / "cleaned.csv"), a.scores(2), atol=1e-9)
    with pytest.raises(pc.DataError, match="“Maybe”, which is not on its scale"):
        a.transform(worded[:1].assign(x0="Maybe"))


def test_an_answer_that_nobody_gave_keeps_its_place():
    words = {1: "Strongly disagree", 2: "Strongly disagree", 3: "Neutral", 4: "Agree", 5: "Agree"}
    frame = pc.analyse(file_of(ANSWERS.map(words.get)), accept=True).analysis.frame
    assert set(frame["x0"]) == {1, 3, 4}


def test_one_worded_class_among_measurements_is_only_advice():
    review = pc.analyse(file_of(correlated(30, 4).assign(quality=["poor", "fair", "good"] * 10)))
    assert (review.corrections, review.analysis.recipe.label) == ((), "quality")
    assert "quality" in review.accept(review.advice[0]).analysis.features


@pytest.mark.parametrize(
    "codes", [(98, 99), (97, 98, 99), (-9, -8), (77, 88, 99), (8, 9), (-99, 999)]
)
def test_several_missing_codes_in_one_column(codes):
    coded, gappy = ANSWERS.copy(), ANSWERS.astype(float)
    for row in range(12):
        coded.iloc[row, row % 4], gappy.iloc[row, row % 4] = codes[row // 4 % len(codes)], np.nan
    ages = np.random.default_rng(1).permutation(np.arange(60, 100))
    review = pc.analyse(file_of(coded.assign(age=ages)), accept=True)
    assert_array_equal(review.table.frame, gappy.assign(age=ages))


@pytest.mark.parametrize("shift", [-3, -4, -6, 4])
def test_scales_that_run_below_zero_or_up_to_nine_have_no_codes(shift):
    assert pc.analyse(file_of(ANSWERS + shift)).corrections == ()


def test_cells_below_a_limit_become_half_of_it_or_of_the_lowest_value():
    rows = "s;a;b;c / p;BDL;BDL;BDL / q;<0,8;4;1 / r;2,5;<LOD;3 / t;1,5;6;>9 / u;3,0;9;2"
    assert read(rows).frame["s"][0] == "p"
    review = pc.analyse(csv(rows), accept=True)
    expected = [[0.2, 2, 0.5], [0.4, 4, 1], [2.5, 2, 3], [1.5, 6, 9], [3, 9, 2]]
    assert_array_equal(review.table.frame[list("abc")], expected)
    new = read_new_rows(
        csv("s;a;b;c / v;1;<LOD;2 / w;2;80;3"), review.analysis, review.table.options
    )
    assert new.frame["b"].tolist() == [2, 80]


def test_in_a_long_table_each_variable_has_its_own_lowest_value():
    rows = "s,v,x / p,a,<LOD / q,a,4 / r,a,6 / p,b,100 / q,b,<LOD / r,b,300"
    table = read(rows, below_limit="half", pivot={"samples": ["s"], "variable": "v", "value": "x"})
    assert_array_equal(table.frame[["a", "b"]], [[2, 100], [4, 50], [6, 300]])


@pytest.mark.parametrize(
    ("levels", "is_design"),
    [
        (["0h", "6h", "24h"] * 4, True),
        (["Control", "10uM", "50uM"] * 4, True),
        (["vehicle", "1", "10"] * 4, True),
        (["30 min", "2 h", "1 d"] * 4, True),
        ([f"{5 + i / 5:.1f} kg" for i in range(12)], False),
        (["5.2 kg", "6.1 kg", "7.4 kg"] * 4, False),
        (["7 h"] * 7 + ["6 h", "6 h", "8 h", "8 h", "5 h"], False),
    ],
)
def test_designs_are_groups_and_measurements_are_numbers(levels, is_design):
    table = pc.read_table(file_of(correlated(12, 3).assign(x=levels)))
    assert (table.frame["x"].dtype == "category") == is_design
    assert table.frame["x"].notna().all()


def test_a_long_id_that_comes_late_keeps_every_digit_and_a_large_amount_stays_a_number():
    frame = pd.DataFrame({"key": [*range(900), 2**53 + 1], "gdp": [*range(900), 19 * 10**15]})
    table = pc.read_table(file_of(frame.assign(x=1.5)))
    assert table.frame["key"].iloc[-1] == str(2**53 + 1)
    assert table.frame["gdp"].iloc[-1] == 1.9e16
    assert says(table, "codes", "“key”")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_recipe_with_a_byte_order_mark(encoding):
    recipe = pc.Recipe(label="Größe")
    assert pc.Recipe.from_json(recipe.to_json().encode(encoding)) == recipe


def test_new_rows_are_read_from_the_fitted_sheet_and_in_the_fitted_encoding(tmp_path):
    frame = correlated(9, 3).round(1).rename(columns={"x0": "Größe"})
    with pd.ExcelWriter(tmp_path / "a.xlsx") as writer:
        (frame * 2).to_excel(writer, sheet_name="raw", index=False)
        frame.to_excel(writer, sheet_name="clean", index=False)
    files = {
        (tmp_path / "a.xlsx").read_bytes(): {"sheet": "clean"},
        frame.to_csv(index=False).encode("mac-roman"): {"encoding": "mac-roman"},
    }
    for data, options in files.items():
        table = pc.read_table(data, **options)
        for new in (data, file_of(frame)):
            assert read_new_rows(new, pc.fit(table.frame), table.options).frame.equals(frame)


def test_nines_that_are_a_code_in_one_column_are_one_at_the_top_of_another():
    frame = correlated(40, 4).round(1).assign(wide=np.geomspace(5, 8000, 40).round(1))
    frame["ticket"] = np.random.default_rng(0).permutation([*range(20, 9000, 240), 9997, 9999])
    frame.loc[7, ["x0", "x1", "wide"]] = 9999
    review = pc.analyse(file_of(frame))
    assert review.table.frame.columns[review.table.frame.isna().any()].tolist() == [
        *("x0", "x1", "wide")
    ]
    assert review.questions == ()


@pytest.mark.parametrize(("oldest", "is_asked"), [(85, True), (97, False)])
def test_a_short_code_is_asked_about_in_a_column_that_does_not_reach_it(oldest, is_asked):
    frame = ANSWERS.assign(age=np.random.default_rng(0).permutation(np.linspace(20, oldest, 40)))
    frame = frame.round()
    frame.iloc[:3, :4], frame.loc[9, "age"] = 99, 99
    review = pc.analyse(file_of(frame))
    assert (len(review.applied), review.table.frame["age"].max()) == (1, 99)
    assert ["“age”" in x.reason for x in review.questions] == [True] * is_asked
    assert pc.analyse(file_of(frame), accept=True).table.frame["age"].max() == (
        oldest if is_asked else 99
    )


@pytest.mark.parametrize(("lowest", "is_code"), [([2, 7, 8, 13], False), ([18, 19, 21, 22], True)])
def test_a_small_negative_number_at_the_end_of_a_tail_is_no_code(lowest, is_code):
    scores = [-1, *lowest, *np.random.default_rng(0).integers(25, 70, 55)]
    review = pc.analyse(file_of(correlated(60, 3).assign(speed=scores)))
    assert any("-1" in x.reason for x in (*review.corrections, *review.advice)) == is_code

"""Answers that state their score, and scales whose words are not known."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pca_core as pc
from pca_core.exporting.methods import methods_paragraph
from pca_core.fitting.new_files import read_new_rows
from pca_core.suggesting.answer_scales import answer_scales
from tests.helpers import correlated, csv, numbered

MEASURES = correlated(200, 2).round(2).set_axis(["height", "weight"], axis=1)


def survey(rows=80, seed=0):
    """Six items of one trait, from 1 to 5. The last is reversed."""
    rng = np.random.default_rng(seed)
    trait = rng.normal(size=(rows, 1)) * [1, 1, 1, 1, 1, -1] + 0.8 * rng.normal(size=(rows, 6))
    return numbered(1 + np.digitize(trait, [-1.4, -0.6, 0.2, 1.1]))


def written(answers, words):
    worded = answers.map(lambda score: words[score - 1])
    return worded.join(MEASURES).to_csv(index=False).encode()


def offered(data):
    return list(answer_scales(pc.read_table(data), pc.ReadOptions()))


@pytest.mark.parametrize(
    ("words", "first"),
    [
        (("(1) vague", "(2)", "(3)", "(4)", "(5) Very clear"), 1),
        (("1 = gar nicht", "2", "3", "4", "5 = völlig"), 1),
        (("Nie (0)", "Selten (1)", "Manchmal (2)", "Oft (3)", "Immer (4)"), 0),
        (("-2 cold", "-1 cool", "0 fine", "+1 warm", "+2 hot"), -2),
        (("0. Never", "1. Rarely", "2. Sometimes", "3. Often", "4. Always"), 0),
        (("1 Strongly agree", "2 Agree", "3 Neutral", "4 Disagree", "5 Strongly disagree"), 1),
    ],
)
def test_a_number_inside_an_answer_is_its_score(words, first):
    data = written(survey(), words)
    assert [s.certain for s in offered(data)] == [True]
    review = pc.analyse(data, accept=True)
    assert_array_equal(review.table.frame, (survey() - 1 + first).join(MEASURES))
    options = review.table.options
    assert "number that it states" in methods_paragraph(review.analysis, 2, "a", options=options)
    new = read_new_rows(written(survey()[:2], words), review.analysis, options)
    assert_array_equal(new.frame, review.table.frame[:2])


@pytest.mark.parametrize(
    ("cell", "certain"), [("(6) Don't know", True), ("(9) Ei osaa sanoa", False), ("99", False)]
)
def test_a_numbered_non_answer_is_missing(cell, certain):
    answers = survey()
    answers.iloc[:3, 0] = 6
    data = written(answers, ("(1) low", "(2)", "(3)", "(4)", "(5) high", cell))
    assert [s.certain for s in offered(data)] == [certain]
    assert_array_equal(
        pc.analyse(data, accept=True).table.frame, answers.where(answers < 6).join(MEASURES)
    )


def test_a_recipe_that_orders_numbered_answers_still_fits_once_they_are_scored():
    words = ("0 - Never", "1 - Rarely", "2 - Sometimes", "3 - Often", "4 - Always")
    ordered = [{"columns": list(survey()), "levels": words}]
    review = pc.analyse(written(survey(), words), accept=True, ordered=ordered)
    assert_array_equal(review.analysis.frame, survey().join(MEASURES))


def test_a_row_of_numbered_answers_is_no_second_header():
    words = ("(1) vague", "(2)", "(3)", "(4)", "(5) Very clear")
    answers = survey()
    answers.iloc[40] = 5
    data = answers.map(lambda score: words[score - 1]).to_csv(index=False).encode()
    assert_array_equal(pc.analyse(data).table.frame, answers)
    assert len(pc.read_table(data, pc.ReadOptions(format_version=1)).frame) < len(answers)


def test_an_accountants_brackets_stay_negative():
    data = written(survey(), ("(5)", "(2)", "1", "3", "4"))
    assert not offered(data)
    assert set(pc.analyse(data, accept=True).table.frame["x0"]) == {-5, -2, 1, 3, 4}


@pytest.mark.parametrize(
    "words",
    [
        ("1 kg", "2 kg", "3 kg", "4 kg", "5 kg"),
        ("1 day", "2 weeks", "3 months", "4 years", "5 hours"),
        ("Ward (1)", "Ward (2)", "Ward (3)", "Ward (4)", "Ward (5)"),
    ],
)
def test_amounts_and_numbered_names_are_no_stated_scores(words):
    assert not any(s.reading or s.certain for s in offered(written(survey(), words)))


def test_a_code_book_is_only_advice():
    rows = "party,faith,x / 1 - Red,1 - Old,2 / 2 - Blue,2 - New,4 / 3 - Green,3 - Any,3"
    assert [(s.weight.value, s.certain) for s in offered(csv(rows))] == [("advice", False)]


@pytest.mark.parametrize(
    "words",
    [
        ("Pas du tout d'accord", "Pas d'accord", "Neutre", "D'accord", "Tout à fait d'accord"),
        ("Nie", "Selten", "Manchmal", "Oft", "Immer"),
        ("非常不同意", "不同意", "一般", "同意", "非常同意"),
        ("Kamwe", "Nadra", "Wastani", "Aghalabu", "Daima"),
    ],
)
def test_shared_answers_are_put_in_order_and_asked_about(words):
    review = pc.analyse(written(survey(), words))
    (question,) = review.corrections
    assert not question.certain
    assert question.recipe["ordered"][0].levels == words
    assert_allclose(
        review.accept(question).analysis.scores(),
        pc.fit(survey().join(MEASURES), features=[*survey(), *MEASURES]).scores(),
    )


def test_unrelated_choices_and_genotypes_put_nothing_in_doubt():
    choices = pd.DataFrame(np.random.default_rng(0).integers(1, 5, (200, 4)), columns=[*"abcd"])
    colours = offered(written(choices, ("red", "green", "blue", "black")))
    assert [s.weight.value for s in colours] == ["advice"]
    assert not offered(written(survey(), ("AA", "AG", "GG", "AT", "TT")))

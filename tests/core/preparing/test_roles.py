import numpy as np
import pandas as pd
import pytest

import pca_core as pc
from pca_core.base.columns import columns_matching
from pca_core.preparing.suggested_recipe import supplementary_columns
from pca_core.suggesting.doubtful_codes import doubtful_codes
from pca_core.suggesting.doubtful_features import totals
from tests.helpers import B, correlated, numbered, says


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("id", np.arange(1, 41) * 1001, "id"),
        ("n", np.arange(40), "running index"),
        ("when", pd.date_range("2020-01-01", periods=40).astype(str), "date"),
        ("remark", [f"{'word ' * 20}{i}" for i in range(40)], "free text"),
        ("k", 0.1, "constant"),
        ("blank", np.nan, "empty"),
    ],
)
def test_what_is_no_measurement_stays_out_visibly(name, values, reason):
    a = pc.fit(correlated(40, 3).assign(**{name: values}))
    assert a.features == ["x0", "x1", "x2"]
    assert says(a, reason, name)


def test_an_id_can_be_made_a_feature():
    frame = B.assign(id=np.arange(1, 7) * 1001)
    assert pc.fit(frame).features == ["a", "b", "c"]
    assert pc.fit(frame, features=list(frame)).features == ["a", "b", "c", "id"]


def test_an_integer_class_is_the_label_but_likert_items_are_numbers():
    frame = correlated(60, 4)
    frame.insert(0, "column 1", np.repeat([1, 2, 3], 20))
    assert pc.suggest_recipe(frame).label == "column 1"
    items = numbered(np.random.default_rng(0).integers(1, 6, (60, 8)))
    assert pc.suggest_recipe(items).features == tuple(items)


def test_categories_join_where_numbers_are_too_few():
    frame = pd.DataFrame({"a": B["a"], "u": list("xxyyzz"), "class": list("pqpqpq")})
    recipe = pc.suggest_recipe(frame)
    assert (recipe.features, recipe.label) == (("a", "u"), "class")


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [("A2:B1", ["A2", "B1"]), ("a*", ["A1", "A2"]), ("A1, B1", ["A1", "B1"]), ("x,y", ["x,y"])],
)
def test_columns_are_chosen_by_range_or_pattern(pattern, expected):
    assert columns_matching(["A1", "A2", "B1", "x,y"], pattern) == expected


def test_a_misspelt_name_in_a_list_is_refused():
    with pytest.raises(pc.DataError, match="“zz”"):
        columns_matching(["a", "b"], "a,zz")


def test_a_count_in_the_first_column_and_sorted_likert_items_are_measurements():
    rng = np.random.default_rng(0)
    houses = correlated(30, 3)
    houses.insert(0, "rooms", rng.integers(1, 7, 30))
    items = numbered(rng.integers(1, 6, (30, 4))).sort_values("x0")
    for frame in (houses, items):
        assert pc.suggest_recipe(frame).features == tuple(frame)


RNG = np.random.default_rng(0)
UNIFORM = RNG.uniform(size=48)


@pytest.mark.parametrize(
    "columns",
    [
        {"Jahr": np.repeat([2019, 2020, 2021], 16), "month": np.tile(range(1, 13), 4)},
        {"birth_year": RNG.integers(1940, 2000, 48)},
        {"Lat": 50 + UNIFORM, "Long": UNIFORM[::-1] - 4},
        {"X": 431_000 + 900 * UNIFORM, "Y": 5_620_000 + 900 * UNIFORM[::-1]},
        {"Plot No": np.tile(range(1, 9), 6), "rep": np.tile([1, 2], 24)},
        {"BOREHOLE CODE": np.repeat(RNG.integers(1000, 9999, 24), 2)},
        {"patient_id": np.repeat(RNG.permutation(500)[:16], 3)},
        {"diary_complete": np.tile([0, 2, 2], 16), "Q2_Page Submit": 30 * UNIFORM},
        {"x0 SD": UNIFORM, "err_x1": UNIFORM[::-1], "x2 ± 2σ": UNIFORM**2},
    ],
    ids=lambda columns: next(iter(columns)),
)
def test_numbers_that_are_no_measurements_are_supplementary(columns):
    s = pc.analyse(correlated(48, 4).assign(**columns).to_csv(index=False).encode())
    a = s.analysis
    assert (a.features, s.corrections) == (["x0", "x1", "x2", "x3"], ())
    assert {*supplementary_columns(a.frame, a.recipe), a.recipe.label} >= set(columns)


@pytest.mark.parametrize(
    "columns",
    [
        {"steps per day": RNG.integers(1, 31, 48), "days": RNG.integers(1, 31, 48)},
        {"long": 40 * UNIFORM, "year": 9 * UNIFORM[::-1]},
        {"x": 5 + UNIFORM, "y": 5 + UNIFORM[::-1], "Mo": RNG.integers(1, 13, 48)},
        {"octane number": RNG.integers(80, 99, 48), "reading error": UNIFORM},
        {"petal_count": RNG.integers(1, 6, 48)},
        {"visits": np.minimum(RNG.poisson(1.0, 48), 6)},
    ],
    ids=lambda columns: next(iter(columns)),
)
def test_measurements_that_only_sound_like_something_else_stay_with_no_question(columns):
    frame = correlated(48, 4).assign(**columns)
    s = pc.analyse(frame.to_csv(index=False).encode())
    assert (s.analysis.features, s.corrections) == (list(frame), ())


def test_a_lone_zero_or_one_is_the_label_and_other_codes_are_one_question():
    frame = correlated(48, 5).assign(kind=np.tile(["a", "b", "c"], 16))
    frame.insert(2, "ill", RNG.integers(0, 2, 48))
    assert pc.suggest_recipe(frame).label == "ill"
    frame = frame.assign(
        soil=RNG.integers(1, 4, 48), commune=np.repeat(RNG.permutation(99)[:12], 4)
    )
    s = pc.analyse(frame.to_csv(index=False).encode())
    (question,) = s.corrections
    assert (question.former_features, len(s.analysis.doubts)) == (("ill", "soil", "commune"), 1)
    assert s.dismiss(question).analysis.n_features == 8
    a = s.accept(question).analysis
    assert (a.n_features, a.doubts) == (5, ())
    assert {*supplementary_columns(a.frame, a.recipe), a.recipe.label} >= {"ill", "soil", "commune"}


@pytest.mark.parametrize("order", [1, -1])
def test_the_colour_is_the_grouping_that_the_scores_separate_best(order):
    frame = correlated(120, 4) + np.tile([0, 30, 60], 40)[:, np.newaxis]
    groups = {"brand": np.tile(list("abc"), 40), "shop": np.repeat(list("pqrstu"), 20)}
    many = {"nation": [f"n{i}" for i in np.tile(range(60), 2)]}
    assert (
        pc.suggest_recipe(frame.assign(**dict([*groups.items()][::order]), **many)).label == "brand"
    )
    assert pc.suggest_recipe(frame.assign(**many)).label is None


def test_levels_sort_by_their_number_but_dummy_coding_keeps_its_first_level():
    frame = correlated(48, 3).assign(time=np.tile(["24h", "6h", "120h", "0.5h"], 12))
    assert list(pc.compare_groups(pc.fit(frame), "time", 99).groups["group"]) == [
        *("0.5h", "6h", "24h", "120h")
    ]
    a = pc.fit(frame.query("time != '0.5h'"), features=list(frame), label=None, encoding="dummy")
    assert a.features[3:] == ["time_24h", "time_6h"]


@pytest.mark.parametrize(("name", "certain"), [("Total", True), ("points", False)])
def test_a_total_is_a_correction_however_many_copies_stand_beside_it(name, certain):
    parts = correlated(60, 4).round(2)
    copies = pd.concat([(parts * 2.54 * n).add_prefix("abc"[n - 1]) for n in (1, 2, 3)], axis=1)
    frame = pd.concat([parts, copies], axis=1).assign(**{name: parts.sum(axis=1)})
    table = pc.read_table(frame.to_csv(index=False).encode())
    (found,) = totals(table, pc.ReadOptions())
    assert (found.former_features, found.certain) == ((name,), certain)


def test_a_count_under_a_design_codes_name_is_a_feature():
    frame = correlated(300, 3).assign(hospital=np.random.default_rng(0).poisson(0.7, 300))
    assert "hospital" in pc.suggest_recipe(frame).features


@pytest.mark.parametrize(("name", "is_asked"), [("studyid", True), ("uricacid", False)])
def test_a_name_that_ends_as_an_id_is_asked_about(name, is_asked):
    frame = correlated(60, 3).assign(**{name: np.random.default_rng(0).integers(100, 9000, 60)})
    asked = pc.analyse(frame.to_csv(index=False).encode()).corrections
    assert [x.former_features for x in asked] == [(name,)] * is_asked


@pytest.mark.parametrize(
    ("name", "order", "outcome"),
    [
        ("userid", "sorted", "set aside"),
        ("seqn", "sorted", "set aside"),
        ("userid", "unique", "set aside"),
        ("userid", "in blocks", "asked"),
        ("villnum", "sorted", "asked"),
        ("villnum", "in blocks", "feature"),
        ("Chlorid", "sorted", "feature"),
    ],
)
def test_such_a_name_and_numbers_that_agree_with_it_need_no_click(name, order, outcome):
    rng = np.random.default_rng(0)
    blocks = np.repeat(rng.permutation(30) ** 2, rng.integers(20, 40, 30))
    values = {"sorted": np.sort(blocks), "unique": rng.permutation(900) * 7, "in blocks": blocks}
    frame = correlated(len(values[order]), 3).assign(**{name: values[order]})
    if name not in pc.suggest_recipe(frame).features:
        assert outcome == "set aside"
    else:
        assert outcome == ("asked" if name in doubtful_codes(frame) else "feature")


def test_a_difference_goes_and_not_what_it_was_taken_from():
    frame = (correlated(60, 3) + 1000).set_axis(["before", "after", "other"], axis=1)
    frame["after"] += frame["before"].mean() - frame["after"].mean()
    frame["gain"] = frame["after"] - frame["before"]
    [question] = pc.analyse(frame.to_csv(index=False).encode()).corrections
    assert question.former_features == ("gain",)
    assert "is the difference of 2" in question.reason


def review_of(frame):
    return pc.analyse(frame.to_csv(index=False).encode())


def asked_about(review):
    return [name for question in review.questions for name in question.former_features]


def drawn(seed=0):
    return np.random.default_rng(seed)


@pytest.mark.parametrize(
    ("name", "values", "outcome"),
    [
        ("pupil", np.sort(drawn().permutation(130)[:80]) + 600, "aside"),
        ("shelter", np.r_[2, 2.1, np.sort(drawn().permutation(130)[:78]) + 3], "aside"),
        ("page", np.sort(drawn().integers(180, 330, 80)) * 2, "asked"),
        ("weight", np.sort(drawn().normal(700, 60, 80).round()), "kept"),
        ("age", np.sort(drawn().integers(18, 90, 80)), "kept"),
        ("time", np.sort(drawn().integers(1, 900, 80)), "kept"),
        ("population", np.cumsum(drawn().integers(300, 700, 80)), "kept"),
    ],
    ids=lambda x: x if isinstance(x, str) else "",
)
def test_a_first_column_in_order(name, values, outcome):
    frame = correlated(80, 4)
    frame.insert(0, name, values)
    review = review_of(frame)
    assert (name in review.analysis.features) == (outcome != "aside")
    assert asked_about(review) == [name] * (outcome == "asked")


@pytest.mark.parametrize(("highest", "asked"), [(1, ["no_yes"]), (3, [])])
def test_a_zero_or_one_under_a_counts_name_is_asked_about(highest, asked):
    frame = correlated(60, 4).assign(no_yes=drawn().integers(0, highest + 1, 60))
    assert asked_about(review_of(frame)) == asked


def test_codes_beside_a_questionnaire_are_asked_about_and_its_items_are_not():
    items = numbered(drawn().integers(1, 6, (200, 10))).assign(mood=drawn(1).integers(1, 5, 200))
    assert asked_about(review_of(items)) == []
    assert asked_about(review_of(items.assign(work=drawn(2).integers(1, 9, 200)))) == ["work"]


@pytest.mark.parametrize(("departing", "asked"), [(15, ["total"]), (100, [])])
def test_a_total_with_some_slips_is_a_question_and_a_close_relative_is_none(departing, asked):
    frame = correlated(100, 4).round(2)
    frame["total"] = frame["x0"] + frame["x1"]
    frame.loc[: departing - 1, "total"] += drawn().normal(0, frame["total"].std() / 8, departing)
    review = review_of(frame)
    assert (asked_about(review), review.applied) == (asked, ())
    assert all("in most rows" in question.reason for question in review.questions)


@pytest.mark.parametrize(("shift", "label"), [(30, "dx"), (0, "sex")])
@pytest.mark.parametrize("sexes", [["f", "m"], [1, 2]])
def test_sex_is_the_colour_unless_another_grouping_is_clearly_better(sexes, shift, label):
    frame = correlated(120, 4) + np.tile([0, shift, 2 * shift], 40)[:, np.newaxis]
    frame = frame.assign(dx=np.tile(list("abc"), 40), sex=np.tile(sexes, 60))
    assert pc.suggest_recipe(frame).label == label


@pytest.mark.parametrize(
    ("name", "values", "is_label"),
    [
        ("dataset", ["Training", "Training", "Training", "Testing"], False),
        ("dataset", ["Test", "Control", "Test", "Control"], True),
        ("notes", ["checked", None, "late", None], False),
        ("treatment notes", ["checked", None, "late", None], False),
        ("class", ["a", None, "b", None], True),
        ("soil", ["clay", "sand", "loam", None], True),
    ],
)
def test_bookkeeping_and_remarks_are_not_the_colour(name, values, is_label):
    frame = correlated(60, 4).assign(**{name: values * 15})
    assert pc.suggest_recipe(frame).label == (name if is_label else None)


@pytest.mark.parametrize("kind", ["str", "datetime64[s]"])
def test_dates_name_the_rows_before_a_running_index_unless_they_repeat(kind):
    days = pd.date_range("2020-01-01", periods=40).astype(kind)
    frame = correlated(40, 3).assign(n=range(1, 41), day=days)
    for roles in ({}, {"date_column": "day", "differences": "difference"}):
        assert pc.fit(frame, **roles).row_names(np.array([2])) == ["2020-01-03"]
    assert pc.fit(frame.assign(day=days[:20].repeat(2))).recipe.id_column == "n"
    assert pc.fit(frame.assign(code=[f"s{i}" for i in range(40)])).recipe.id_column == "code"


def test_a_constant_text_is_not_taken_for_numbers():
    notes = pc.fit(correlated(40, 3).assign(region="2. Middle Atlantic")).notes
    assert notes == ("Left out 1 column (constant): “region”.",)

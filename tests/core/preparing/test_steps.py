import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from tests.helpers import B, correlated, mixed, numbered, read, says, wine


def unscaled(frame, **choices):
    """The features before centring."""
    a = pc.fit(frame, scaling="none", **choices)
    return a.prepared() + a.moments.mean


def test_a_recipe_is_a_hashable_value_that_survives_json():
    rule = pc.RowFilter(column="site", values=("a",), keep=False)
    recipe = pc.suggest_recipe(mixed(), row_filters=[rule], excluded_rows=[2], transform="log")
    assert {recipe: 1}[pc.Recipe.from_json(recipe.to_json())] == 1


@pytest.mark.parametrize("change", [{"scaling": "zscore"}, {"scale": "none"}, {"features": ["q"]}])
def test_a_wrong_choice_is_named(change):
    with pytest.raises(pc.DataError, match=r"zscore|scale|“q”"):
        pc.fit(B, **change)


def test_dummy_encoding_drops_the_first_level_and_keeps_a_two_level_name():
    frame = mixed()
    got = unscaled(frame, features=["x0", "site", "smoker"], encoding="dummy", tidy_labels=True)
    assert list(got) == ["x0", "site_south_east", "site_west_end", "smoker"]
    assert_allclose(got["smoker"], frame["smoker"] == "yes", atol=1e-12)


@pytest.mark.parametrize("how", ["mean", "median"])
def test_missing_cells_are_filled_and_counted(how):
    frame = mixed()
    assert unscaled(frame, missing=how)["x1"][3] == pytest.approx(frame["x1"].agg(how))
    assert says(pc.fit(frame, missing=how), "2 missing cells", how)


def test_empty_rows_and_mostly_empty_columns_stay_out():
    frame = B.assign(d=[1, 2, None, None, None, None]).reindex(range(7))
    a = pc.fit(frame)
    assert_allclose(a.scores(), pc.fit(B).scores())
    assert says(a, "more than half empty", "d")
    assert says(a, "no measurement", "row 7")


def test_the_year_is_derived_before_rows_are_left_out():
    frame = B.assign(m=["Nov", "dec", "jan", "March", "feb", "feb"])
    got = unscaled(frame, month_columns=["m"], start_year=2008, excluded_rows=[3])
    assert_allclose(got[["m", "year"]].T, [[11, 12, 1, 2, 2], [2008, 2008, 2009, 2010, 2010]])


def test_normalisation_then_logarithm_then_the_most_variable():
    counts = numbered(np.random.default_rng(0).poisson(np.arange(1, 41) ** 2, size=(8, 40)))
    expected = np.log1p(counts.div(counts.sum(axis=1), axis=0) * 1e6)
    expected = expected.loc[:, expected.var().rank(ascending=False) <= 5]
    got = unscaled(
        counts, features=list(counts), row_normalisation="total", transform="log1p", most_variable=5
    )
    pd.testing.assert_frame_equal(got, expected)


def test_snv_standardises_each_row():
    frame = correlated(10, 30)
    expected = frame.sub(frame.mean(axis=1), axis=0).div(frame.std(axis=1), axis=0)
    assert_allclose(unscaled(frame, row_normalisation="snv"), expected)


def test_a_zero_under_a_logarithm_is_refused_with_the_remedy():
    with pytest.raises(pc.DataError, match=r"“b”.*log\(1\+x\)"):
        pc.fit(B.assign(b=B["b"] - 1), transform="log")


@pytest.mark.parametrize(("keep", "rows"), [(True, [0, 1, 2]), (False, [3, 4, 5])])
def test_rows_are_filtered_by_category(keep, rows):
    rule = pc.RowFilter(column="g", values=("x",), keep=keep)
    assert list(pc.fit(B.assign(g=list("xxxyyy")), row_filters=[rule]).scores().index) == rows


def test_labels_merge_across_spaces_and_unicode_forms_but_not_case():
    a = pc.fit(B.assign(g=["é", "e\u0301 ", " é", "x", "X", "x"]), features=["a", "g"])
    assert a.features == ["a", "g_X", "g_x", "g_é"]


def test_advice_names_a_dominant_column_and_heavy_skew():
    assert says(pc.fit(B.assign(b=B["b"] * 1000), scaling="none"), "“b”", "scaling")
    frame = correlated(200, 3).assign(x1=lambda f: np.exp(f["x1"] - 90))
    assert says(pc.fit(frame), "skew", "“x1”")


def test_many_constant_columns_make_one_note():
    frame = pd.concat([B, numbered(np.zeros((6, 3833)))], axis=1)
    assert [note[:34] for note in pc.fit(frame).notes] == ["Left out 3,833 columns (constant):"]


def test_an_infinity_is_missing_and_named():
    table = read("a,b / 1,2 / 2,inf / 3,1 / 4,5")
    assert says(table, "Infinite", "“b”", "row 2")
    assert says(pc.fit(B.assign(b=[2, np.inf, 5, 3, 8, 6])), "Infinite", "“b”", "row 2")


def test_too_many_levels_are_refused():
    frame = correlated(402, 2).assign(g=[f"g{i % 201}" for i in range(402)])
    with pytest.raises(pc.DataError, match="at most 200"):
        pc.fit(frame, features=["x0", "g"])


def test_too_large_a_matrix_is_refused(monkeypatch):
    monkeypatch.setattr("pca_core.base.limits.MAX_SMALLER_SIDE", 10)
    with pytest.raises(pc.DataError, match="most variable"):
        pc.fit(correlated(11, 11))
    assert pc.fit(correlated(11, 11), most_variable=10).rank == 10


def test_a_reference_value_beside_a_spectrum_is_pointed_at():
    frame = correlated(30, 41).set_axis(["fat", *range(900, 940)], axis=1)
    assert says(pc.fit(frame), "“fat”", "spectrum")
    assert not says(pc.fit(frame, label="fat"), "spectrum")


@pytest.mark.parametrize(
    "choices", [{"scaling": "none"}, {"label": None}, {"id_column": None, "categorical": ()}]
)
def test_equal_recipes_fit_alike(choices):
    frame, recipe = mixed().assign(batch=np.tile([1, 2, 3], 20)), pc.Recipe(**choices)
    again = pc.Recipe.from_json(recipe.to_json())
    assert again == recipe != pc.Recipe()
    assert pc.fit(frame, again).recipe == pc.fit(frame, recipe).recipe
    assert (pc.fit(frame, recipe).recipe.label is None) == ("label" in choices)


def test_naming_the_features_settles_the_roles_in_a_recipe_but_not_in_a_fit():
    features = ["x0", "x2"]
    assert pc.Recipe().replace(features=features) == pc.Recipe(features=features, label=None)
    assert pc.fit(mixed(), pc.Recipe(features=features)).recipe.label is None
    assert pc.fit(mixed(), features=features).recipe.label == "group"


def test_a_new_label_stops_being_a_feature_in_a_refit_too():
    assert wine().refit(label="alcohol").features == wine(label="alcohol").features
    assert wine().refit(label="alcohol").n_features == 12


def test_a_row_filter_takes_its_arguments_in_order():
    assert pc.RowFilter("class", ["a"]) == pc.RowFilter(column="class", values=("a",), keep=True)
    assert not pc.RowFilter("class", [1], False).keep


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: pc.Recipe(scaling="z"), "scaling cannot be “z”. Choose one of standard"),
        (lambda: pc.Recipe(row_filters=[{"values": ["a"]}]), "column must be given"),
        (lambda: pc.RowFilter("g", "a"), "values cannot be “a”"),
        (lambda: pc.ReadOptions(skip_lines=-1), "skip_lines cannot be"),
    ],
)
def test_a_wrong_setting_is_a_data_error(make, words):
    with pytest.raises(pc.DataError, match=words):
        make()


@pytest.mark.parametrize(
    ("values", "helps"),
    [
        (np.geomspace(1, 1e12, 200), True),
        (np.r_[np.zeros(190), 1:11], True),
        (np.r_[np.full(195, 2), np.full(5, 90)], False),
        (np.r_[np.zeros(170), np.ones(5), np.full(25, np.nan)], False),
        (1e12 - np.geomspace(1, 1e12, 200) + 1, False),
        (np.geomspace(1, 1e12, 200) - 50, False),
    ],
    ids=["amounts", "counts", "two values", "two values and gaps", "left tail", "negative"],
)
def test_a_logarithm_is_advised_only_where_it_can_help(values, helps):
    frame = correlated(200, 3).assign(y=values)
    assert says(pc.fit(frame, features=list(frame)), "logarithm", "“y”") == helps

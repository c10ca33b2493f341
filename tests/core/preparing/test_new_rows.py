import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from tests.helpers import B, correlated, mixed

GROUPED = B.assign(g=list("xxyyzz"))


@pytest.mark.parametrize("encoding", ["famd", "dummy"])
def test_a_row_scores_the_same_alone(encoding):
    a = pc.fit(GROUPED, features=list(GROUPED), encoding=encoding)
    assert_allclose(a.transform(GROUPED[:1], 2), a.scores(2)[:1])
    with pytest.warns(UserWarning, match="“w” in “g”"):
        a.transform(GROUPED[:1].assign(g="w"), 2)


@pytest.mark.filterwarnings("ignore:Filled")
@pytest.mark.parametrize("missing", ["mean", "median"])
def test_new_rows_pass_through_the_fitted_steps(missing):
    frame = mixed()
    a = pc.fit(frame, missing=missing, row_normalisation="total", transform="log", most_variable=4)
    assert_allclose(a.transform(frame[2:5]), a.scores()[2:5], atol=1e-10)


def test_columns_match_by_name():
    a = pc.fit(B)
    assert_allclose(a.transform(B[["c", "b", "a"]]), a.scores())
    with pytest.raises(pc.DataError, match="“b”"):
        a.transform(B[["a", "c"]])


def test_projecting_refits_nothing():
    a = pc.fit(B)
    a.transform((correlated(300, 3) - 90).set_axis(list("abc"), axis=1))
    assert a.scores().equals(pc.fit(B).scores())


def test_a_derived_year_is_asked_for():
    frame = B.assign(m=["nov", "dec", "jan", "mar", "feb", "feb"])
    a = pc.fit(frame, month_columns=["m"], start_year=2008)
    with pytest.raises(pc.DataError, match="start year"):
        a.transform(frame[2:])
    assert_allclose(a.transform(frame[2:], start_year=2009), a.scores()[2:])
    assert_allclose(a.transform(frame[5:].assign(year=2010)), a.scores()[5:])


def test_another_unit_is_pointed_at():
    with pytest.warns(UserWarning, match="“a”. Check the unit"):
        pc.fit(B).transform(B.assign(a=B["a"] * 1000))


@pytest.mark.parametrize("missing", ["mean", "median"])
def test_a_new_rows_gap_gets_the_fitted_value_where_the_fit_had_no_gap(missing):
    frame = correlated(21, 3)
    a = pc.fit(frame, missing=missing)
    with pytest.warns(UserWarning, match=f"fitted {missing}"):
        scores = a.transform(frame[:2].assign(x1=np.nan))
    assert_allclose(scores, a.transform(frame[:2].assign(x1=frame["x1"].agg(missing))))


@pytest.mark.filterwarnings("ignore:Unseen")
@pytest.mark.parametrize("encoding", ["famd", "dummy"])
def test_an_unseen_level_scores_as_the_average_of_the_fitted_levels(encoding):
    frame = B.assign(g=list("xxxyyz"))
    a = pc.fit(frame, features=list(frame), encoding=encoding)
    as_each_level = a.transform(frame.assign(**B.iloc[0]))
    assert_allclose(a.transform(frame[:1].assign(g="w")).iloc[0], as_each_level.mean(), atol=1e-12)


@pytest.mark.filterwarnings("ignore:Filled")
@pytest.mark.parametrize(
    ("spare", "choices"), [(np.arange(20) % 2 / 99, {"most_variable": 3}), (7.0, {})]
)
def test_a_row_measured_only_in_a_column_that_was_left_out_is_still_scored(spare, choices):
    frame = correlated(20, 3).assign(spare=spare)
    frame.loc[4, ["x0", "x1", "x2"]] = np.nan
    a = pc.fit(frame, features=list(frame), **choices)
    assert (a.n_rows, a.n_features) == (20, 3)
    pd.testing.assert_frame_equal(a.transform(frame), a.scores())
    assert len(a.transform(frame[5:].drop(columns="spare"))) == 15

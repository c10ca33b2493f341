"""The heat map, the rows in order, and ordered features."""

import json

import numpy as np
import pandas as pd
import pytest

import pca_core as pc
from pca_core.base.dates import date_texts, round_dates, times_of
from pca_core.base.notes import Caution
from pca_core.results.catalogue import findings_of
from pca_core.results.trends.timeline import usual_order
from pca_core.results.trends.trends import thin_in_order
from pca_core.results.variables.feature_order import feature_order
from tests.helpers import FIXTURES, correlated, hostile_table, mixed, reproduced

R = json.loads((FIXTURES / "heat_map_in_r.json").read_text())
CARS = pc.fit(pd.DataFrame(R["table"]), features=list(R["table"]))


def dated(rows=60):
    days = pd.date_range("2020-01-01", periods=rows, freq="3D").strftime("%d/%m/%Y")
    rng = np.random.default_rng(1)
    frame = mixed(rows).assign(day=rng.permutation(days), size=rng.uniform(1, 5, rows))
    frame.loc[7, "day"] = None
    return frame


def reading(analysis, name="time", kept=2, **options):
    return findings_of(analysis, kept, {name: options})[0].reading()


def test_the_trees_and_trends_are_those_of_r():
    found = pc.order_matrix(CARS, 2)
    for tree, heights in ((found.row_tree, "row_heights"), (found.feature_tree, "feature_heights")):
        assert np.allclose(tree[:, 2] / tree[-1, 2], np.divide(R[heights], R[heights][-1]))
    assert np.count_nonzero(np.diff(np.take(R["row_groups"], found.rows))) == 3
    assert found.table.equals(CARS.prepared().loc[found.rows, found.table.columns])
    assert np.allclose(pc.follow_rows(CARS, 3, "hp").trends.abs(), np.abs(R["trends"]))


NUMBERS = [f"x{i}" for i in range(5)]
ITEMS = (correlated(60, 5) - 90).clip(-6, 6).floordiv(4).add(3).assign(day=dated()["day"])


@pytest.mark.parametrize(
    ("frame", "changes"),
    [
        (dated(), {}),
        (dated(), {"weights": "size", "supplementary_rows": [4, 9], "excluded_rows": [0]}),
        (dated(), {"features": [*NUMBERS, "site", "smoker"], "missing": "pairwise"}),
        (dated(), {"rotation": {"method": "oblimin", "components": 2}, "reversed_components": [1]}),
        (dated(), {"convention": "factominer", "correlation": "spearman"}),
        (
            dated().dropna(),
            {"date_column": "day", "series_column": "site", "differences": "difference"},
        ),
        (ITEMS, {"correlation": "polychoric"}),
        (dated(900), {"features": ["site", "smoker"]}),
        (hostile_table(), {"features": list(hostile_table())[1:5]}),
    ],
)
def test_the_script_repeats_both(frame, changes, tmp_path):
    analysis = pc.fit(frame, **{"features": NUMBERS} | changes)
    by_component = {"rows_by": "component", "features_by": "component", "component": 2}
    for options in ({"features": 4}, by_component):
        also = {"heat_map": options, "time": {}}
        saved = reproduced(analysis, tmp_path, 2, also)
        for finding in findings_of(analysis, 2, also):
            ((name, sheet),) = finding.sheets().items()
            ours, theirs = sheet.build(), saved[name]
            assert ours.shape == sheet.shape
            assert list(ours) == list(theirs)
            numbers = list(ours.select_dtypes("number"))
            assert np.allclose(ours[numbers], theirs[numbers], atol=1e-6)


def test_a_heat_map_says_what_it_leaves_out():
    frame = correlated(900, 30)
    frame["x7"] = frame["x8"] = frame["x9"] = 1000 * frame["x0"]
    analysis = pc.fit(frame, scaling="none")
    found = pc.order_matrix(analysis, 1, features=3, rows_by="component", features_by="file")
    assert list(found.table) == ["x7", "x8", "x9"]
    assert analysis.scores(1).loc[found.rows, "PC1"].is_monotonic_increasing
    text = reading(analysis, "heat_map", features=3)[0]
    assert "sample of 800 of the 900 rows" in text
    assert "3 features of 30" in text


@pytest.mark.parametrize(
    "also",
    [
        {"heat_map": {"strips": ["gone"]}},
        {"heat_map": {"feature_strip": "gone"}},
        {"heat_map": {"rows_by": "component", "component": 3}},
        {"time": {"column": "gone"}},
        {"time": {"column": "site"}},
        {"time": {"drawn": [3]}},
    ],
)
def test_a_wrong_name_is_refused(also):
    with pytest.raises(pc.DataError):
        findings_of(pc.fit(dated()), 2, also)


def test_the_usual_order():
    frame = dated().assign(run_order=np.random.default_rng(0).permutation(60), n=range(60))
    for expected in ("day", "run_order", "n"):
        assert usual_order(pc.fit(frame, features=NUMBERS)) == expected
        frame = frame.drop(columns=expected)
    assert usual_order(pc.fit(frame, features=NUMBERS)) == ""


def test_a_trend_is_found_within_series_not_between_them():
    frame = correlated(200, 5).assign(t=range(200), unit=np.repeat(["a", "b"], 100))
    frame.loc[100:, NUMBERS] += 200
    analysis = pc.fit(frame, features=NUMBERS)
    assert "PC1 tends to rise" in reading(analysis, column="t")[0]
    assert "No kept component" in reading(analysis.refit(series_column="unit"), column="t")[0]
    assert "PC1 tends to fall" in reading(pc.fit(frame[NUMBERS][::-1]))[0]


def test_a_bunch_of_far_rows_is_placed_and_noise_has_none():
    frame = correlated(400, 8)
    for seed in range(20):
        trend, flags, *_ = reading(pc.fit(correlated(400, 8, seed)))
        assert "tends" not in trend
        assert "Of those" not in flags
    frame.iloc[200:230] += np.random.default_rng(0).normal(0, 60, (30, 8))
    assert "30 fall from row 201 to row 230" in reading(pc.fit(frame))[1]
    run = pc.fit(frame.assign(run=range(400)))
    assert "30 fall where “run” is 200 to 229" in reading(run, column="run")[1]


@pytest.mark.parametrize("form", ["%YQ%q", "%Y-Q%q", "%Y Q%q", "Q%q %Y", "q%q/%Y"])
def test_quarters_are_dates_however_they_are_written(form):
    quarters = pd.period_range("1999Q3", periods=6, freq="Q")
    found = times_of(pd.Series(quarters.strftime(form)))
    assert date_texts(found) == quarters.to_timestamp().astype(str).tolist()


def test_open_dates_are_never_guessed():
    frame = correlated(12, 4).assign(day=[f"{13 - m:02}/{m:02}/2020" for m in range(1, 13)])
    analysis = pc.fit(frame)
    assert isinstance(reading(analysis)[-1], Caution)
    with pytest.raises(pc.DataError, match="day or with the month"):
        pc.follow_rows(analysis, 2)
    assert pc.follow_rows(analysis, 2, day_first=False).rows.tolist() == list(range(12))[::-1]


def test_thinning_keeps_every_stretch_that_passes_the_limit():
    values = np.random.default_rng(0).random(100_000)
    values[:5000], values[77_777] = 9, 1.1
    places = thin_in_order(values, 3000, limit=1)
    assert len(places) <= 3000
    assert 77_777 in places


def test_dates_are_spelled_and_ticked():
    times = times_of(pd.Series(["1969-03-05", None, "1973-07-01"]))
    assert date_texts(times) == ["1969-03-05", "", "1973-07-01"]
    ticks, texts = round_dates(times[0], times[2])
    assert (ticks[0], texts) == (0, ["1970", "1971", "1972", "1973"])
    assert date_texts(times_of(pd.Series(["06:30", "18:00"]))) == ["06:30", "18:00"]


def order_of(names, **options):
    frame = correlated(30, len(names)).set_axis(names, axis=1)
    return feature_order(pc.fit(frame, features=names), **options)


@pytest.mark.parametrize(
    "names",
    [
        "1 Mo,1.5 Month,6 Mo,1 Yr,2 Yr,10 Yr,30 Yr",
        "3M,1Y,10Y",
        "30s,5m,1h,1d",
        "DGS3MO,DGS1,DGS10",
        "Day 1,Day 2,Day 7,Day 10,Day 14",
        "0h,1h,2h,3h,4h",
        "gdp_1990,gdp_1995,gdp_2000,gdp_2005,gdp_2010",
        "rain_Jan,rain_Feb,rain_Mar,rain_Apr,rain_May",
        "0-4,5-9,10-14,15-64,65+",
        "2019-11,2019-12,2020-01,2020-02,2020-03",
    ],
)
def test_ordered_names_are_put_in_order(names):
    names = names.split(",")
    shuffled = [names[1], names[0], *names[:1:-1]]
    found = order_of(shuffled)
    assert found.names == names
    assert [names[int(place)] for place in found.positions] == shuffled


@pytest.mark.parametrize("form", ["x{}", "item {}", "{}", "{}a", "image_{}", "Q{}_time{}", "PC{}"])
def test_counted_names_have_an_order_only_on_request(form):
    names = [form.format(i, i) for i in range(1, 8)]
    assert order_of(names) is None
    assert order_of(names, regardless=True).names == names


@pytest.mark.parametrize(("name", "is_doubted"), [("rownames", True), ("run order", False)])
def test_a_running_index_is_no_more_a_time_than_the_files_order_is(name, is_doubted):
    analysis = pc.fit(correlated(60, 4).assign(**{name: range(1, 61)}))
    assert ("may not be time order" in " ".join(reading(analysis))) == is_doubted

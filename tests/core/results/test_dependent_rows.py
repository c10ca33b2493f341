from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import pca_core as pc
from benchmarks.calibration import series, subjects
from benchmarks.calibration.groups import Repeated
from pca_core.results import resampling
from pca_core.results.catalogue import findings_of
from pca_core.results.groups.dependence import dependence_of
from pca_core.results.groups.permanova_request import Groups
from pca_core.results.independent_units import units_of
from pca_core.results.overview.summary import label_sentence
from pca_core.results.retention.bootstrap import bootstrap
from pca_core.results.retention.series_shuffle import SeriesShuffle
from pca_core.results.retention.subject_shuffle import SubjectShuffle
from pca_core.results.variables.associations import find_associations
from pca_core.results.wording import recommend
from tests.helpers import correlated, numbered, reproduced, wine


def replicates(name="subject", **changes):
    return Repeated((6, 6), column=name, **changes).analysis(np.random.default_rng(1))


def said(analysis, **options):
    found = Groups(**options).run(analysis, 2)
    return " ".join(found.reading()), found.methods()


def with_controls():
    table = correlated(42, 20).assign(group=["QC", *"abcabc"] * 6, batch=[*"uv"] * 21)
    return pc.fit(table, label="group")


def in_time(**roles):
    table = numbered(np.random.default_rng(0).normal(size=(90, 4)).cumsum(axis=0))
    days = pd.date_range("2020-01-01", periods=90).strftime("%Y-%m-%d")
    return pc.fit(table.assign(day=days, group=np.repeat([*"abc"], 30)), label="group", **roles)


@pytest.mark.parametrize("name", ["subject", "PatientID", "id", "Versuchstier"])
def test_subjects_inside_groups_are_tested_by_their_means(name):
    analysis = replicates(name)
    found = pc.compare_groups(analysis)
    means = analysis.prepared().groupby(np.arange(36) // 3).mean()
    alone = pc.compare_groups(pc.fit(means.assign(group=[*"aaaaaabbbbbb"]), scaling="none"))
    assert (found.unit, found.degrees_of_freedom) == (name, (1, 10))
    assert [found.f, found.p_value] == pytest.approx([alone.f, alone.p_value])
    assert all("means of 12 subjects were shuffled" in text for text in said(analysis))


def test_subjects_in_both_groups_get_the_paired_tests():
    table = correlated(20, 1).assign(group=[*"ab"] * 10, subject=np.arange(20) // 2)
    analysis = pc.fit(table, features=["x0"], label="group")
    first, second = table["x0"][::2].to_numpy(), table["x0"][1::2].to_numpy()
    paired, found = stats.ttest_rel(first, second), pc.compare_groups(analysis)
    flips = stats.permutation_test((first - second,), np.mean, permutation_type="samples")
    assert [found.f, found.p_value] == pytest.approx([paired.statistic**2, flips.pvalue])
    numbers = pc.fit(table.assign(dose=[0.5, 1.5] * 10), features=["x0"])
    for fitted, column in ((analysis, "group"), (numbers, "dose")):
        p = find_associations(fitted, [0], [column]).p_values.iloc[0, 0]
        assert p == pytest.approx(paired.pvalue)


def test_a_column_against_a_component_rests_on_the_subjects():
    analysis = replicates()
    means = analysis.scores(1).iloc[:, 0].to_numpy().reshape(12, 3).mean(axis=1)
    p = stats.ttest_ind(means[:6], means[6:]).pvalue
    assert find_associations(analysis, [0], ["group"]).p_values.iloc[0, 0] == pytest.approx(p)
    described = pc.describe_components(analysis, 1)
    for table in (described.columns, described.categories):
        np.testing.assert_allclose(table.loc[table["column"] == "group", "p_value"], p)
    assert described.correlations["p_value"].isna().all()
    rows = analysis.refit(independent_rows=True)
    assert find_associations(rows, [0], ["group"]).p_values.iloc[0, 0] < p


@pytest.mark.parametrize("name", ["species", "batch", "Batch ID"])
def test_a_plain_grouping_is_no_subject_unless_it_is_named(name):
    analysis = replicates(name)
    assert dependence_of(analysis).column is dependence_of(wine()).column is None
    assert pc.compare_groups(analysis, unit=name).unit == name
    assert pc.compare_groups(analysis.refit(subject_column=name)).unit == name


def test_a_name_or_a_layout_alone_is_not_enough():
    table = correlated(36, 5).assign(group=np.repeat([*"ab"], 18))
    for extra in ({"animal": ["cat", "dog", "cow"] * 12}, {"x": np.repeat([*"cdefghijklmn"], 3)}):
        assert dependence_of(pc.fit(table.assign(**extra))).column is None
    with pytest.raises(pc.DataError, match="no column “gone”"):
        pc.compare_groups(pc.fit(table), unit="gone")


def test_one_subject_in_each_group_cannot_be_tested():
    table = correlated(20, 3).assign(group=[*"ab"] * 10, cage=[*"xy"] * 10)
    assert "so few subjects" in said(pc.fit(table, label="group"), unit="cage")[0]


@pytest.mark.parametrize("roles", [{}, {"date_column": "day"}])
def test_rows_in_time_get_an_effect_and_no_p(roles):
    analysis = in_time(**roles)
    found, independent = pc.compare_groups(analysis), pc.compare_groups(analysis, unit=None)
    assert np.isnan(found.p_value)
    assert (found.r2, independent.p_value) == (independent.r2, 0.001)
    assert find_associations(analysis, [0], ["group"]).p_values.isna().all(axis=None)
    for finding in findings_of(analysis, 2, ["groups", "descriptions"]):
        text = " ".join(finding.reading())
        assert "no p-value is given" in text
        assert "p =" not in text
        assert "nan" not in text


def test_controls_and_unticked_groups_are_left_out():
    analysis = with_controls()
    assert pc.compare_groups(analysis).groups["group"].tolist() == [*"abc"]
    assert pc.compare_groups(analysis, "batch").rows == 36
    assert pc.compare_groups(analysis, keep_controls=True).rows == 42
    two = pc.compare_groups(analysis, leave_out=["c"])
    assert two.f == pytest.approx(pc.compare_groups(analysis).pairs["f"][0])
    assert "6 pooled quality controls. Left out 1 group: “c”" in said(analysis, leave_out="c")[1]
    assert "Too few groups" in Groups(leave_out=["a", "b"]).obstacle(analysis, 2)
    with pytest.raises(pc.DataError, match="no group “z”"):
        pc.compare_groups(analysis, leave_out=["z"])
    stream = correlated(30, 4).assign(habitat=["pool", "riffle", "run"] * 10)
    assert pc.compare_groups(pc.fit(stream)).rows == 30


def test_a_stored_request_keeps_its_numbers():
    for analysis in (replicates(), with_controls(), in_time(date_column="day")):
        old = Groups.from_json("{}").run(analysis, 2).comparison
        plain = pc.compare_groups(analysis, unit=None, equal_spreads=True, keep_controls=True)
        assert (old.f, old.p_value, old.rows) == (plain.f, plain.p_value, analysis.n_rows)
    assert pc.Recipe.from_json("{}").independent_rows


@pytest.mark.parametrize(
    ("make", "options"),
    [
        (replicates, {}),
        (with_controls, {"column": "batch"}),
        (with_controls, {"leave_out": ["c"]}),
        (in_time, {}),
    ],
)
def test_the_script_repeats_the_design(tmp_path, make, options):
    analysis, also = make(), {"groups": options}
    theirs = reproduced(analysis, tmp_path, 2, also)["group_tests"]
    ours = findings_of(analysis, 2, also)[0].sheets()["group_tests"].build()
    pd.testing.assert_frame_equal(theirs, ours, check_dtype=False, rtol=1e-6)


def test_many_dates_are_time_and_not_groups():
    days = np.random.default_rng(0).integers(0, 50, 200)
    table = correlated(200, 3)
    table += days[:, None] / 10
    dates = (pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D")).strftime("%Y-%m-%d")
    analysis = pc.fit(table.assign(laid=dates), label="laid")
    r = np.corrcoef(days, analysis.scores(1).iloc[:, 0])[0, 1]
    assert f"{r**2:.1%} of PC1" in label_sentence(analysis, [0], "laid")
    assert find_associations(analysis, [0], ["laid"], as_scale=False).measures == {"laid": "eta²"}
    assert pc.describe_components(analysis, 1).columns.empty


def repeated(count, rows, seed=0):
    """Each subject's rows are nearly the same."""
    means = correlated(count, 5, seed).loc[np.arange(count).repeat(rows)]
    table = means + np.random.default_rng(seed).normal(0, 0.01, means.shape)
    return table.assign(subject=[f"S{i}" for i in table.index]).reset_index(drop=True)


def test_repeating_each_subject_does_not_narrow_the_bootstrap():
    def width(analysis):
        shares = bootstrap(analysis, 1).shares
        return (shares.high - shares.low).iloc[0, 0]

    table = repeated(40, 9)
    once = width(pc.fit(table[::9]))
    assert width(pc.fit(table)) == pytest.approx(once, rel=0.05)
    assert width(pc.fit(table, independent_rows=True)) == pytest.approx(once / 3, rel=0.3)
    [found] = findings_of(pc.fit(table), 1, ["stability"])
    assert "rows with the same “subject” together" in found.methods()


def test_few_subjects_have_no_bootstrap():
    with pytest.raises(pc.DataError, match="With only 6 subjects"):
        bootstrap(pc.fit(repeated(6, 9)), 1)


def test_a_drifting_series_has_no_bootstrap_but_its_differences_have():
    with pytest.raises(pc.DataError, match=r"by “day”\. It changes too slowly"):
        bootstrap(in_time(), 1)
    [found] = findings_of(in_time(date_column="day", differences="difference"), 1, ["stability"])
    assert "kept neighbours in time together, by “day”" in found.methods()


def test_unrelated_random_walks_are_read_as_chance_in_any_order_of_rows():
    table = series.WALK.table(np.random.default_rng(0))
    for rows in (table, table.sample(frac=1, random_state=0)):
        reading = pc.summarise(pc.fit(rows, date_column="day"), 2)
        assert "PC1 is no larger than in unrelated series" in reading[0]


def test_a_long_series_is_sampled_in_whole_blocks(monkeypatch):
    def width():
        shares = bootstrap(analysis, 1).shares
        return (shares.high - shares.low).iloc[0, 0]

    analysis = series.Series(0.5, 8_000).analysis(np.random.default_rng(0), 1)
    of_all = width()
    monkeypatch.setattr(resampling, "_MOST_CELLS", 8_000)
    assert width() == pytest.approx(of_all, rel=0.3)


def test_a_surrogate_series_keeps_its_spread_its_memory_and_its_categories():
    rng = np.random.default_rng(0)
    walk, ranks = rng.normal(size=300).cumsum(), rng.permutation(300)
    features = np.array([walk, walk > 0, walk <= 0], float)[:, ranks]
    drawn = SeriesShuffle(features, [slice(1, 3)], ranks).draw(rng)
    in_order = drawn[0, ranks.argsort()]
    assert (in_order.mean(), in_order.std()) == pytest.approx((walk.mean(), walk.std()))
    assert np.square(np.diff(in_order)).sum() == pytest.approx(np.square(np.diff(walk)).sum())
    assert not np.allclose(in_order, walk)
    assert (drawn[1] + drawn[2] == 1).all()
    assert drawn[1].sum() == (walk > 0).sum()


def test_another_name_for_the_subjects_has_no_p_value():
    table = repeated(12, 5).assign(code=lambda x: x["subject"] + "c")
    found = find_associations(pc.fit(table, subject_column="subject"), [0], ["subject", "code"])
    assert found.p_values["PC1"].isna().tolist() == [False, True]
    assert "Only “subject” itself is tested on the rows" in found.dependence.sentence_on_columns()


@pytest.mark.parametrize(
    "claim", [*subjects.CLAIMS, *series.CLAIMS], ids=lambda x: f"{x.statement}: {x.data}"
)
def test_the_first_runs_with_dependent_rows_are_near_their_target(claim):
    assert claim.low - 0.25 <= claim.measure(8) <= claim.high + 0.15


def test_a_shuffled_subject_has_one_other_subjects_values_and_its_own_gaps():
    own = np.random.default_rng(0).permutation(np.arange(12).repeat(np.arange(12) % 4 + 1))
    features = np.array([own, own + 0.5, own % 2, 1 - own % 2], float)
    known = np.ones(features.shape, bool)
    known[0, :3], features[0, :3] = False, -1
    shuffled = SubjectShuffle(features, known, [slice(2, 4)], own).draw(np.random.default_rng(1))
    assert ((shuffled == -1) == ~known).all()
    assert (shuffled[2] + shuffled[3] == 1).all()
    assert (pd.DataFrame(np.where(known, shuffled, np.nan).T).groupby(own).nunique() <= 1).all(
        axis=None
    )
    assert (shuffled[1, 3:] != shuffled[0, 3:] + 0.5).any()


def test_a_component_of_drifting_series_is_not_said_to_be_hidden_by_noise():
    frame = numbered(np.random.default_rng(0).normal(1, 3, size=(300, 5)).cumsum(axis=0))
    analysis = pc.fit(frame.assign(day=pd.date_range("2020-01-01", periods=300)))
    none_found = replace(pc.parallel_analysis(analysis), components=0)
    reason = recommend(analysis, none_found, pc.cross_validate(analysis))[1]
    assert "check the components on their changes" in reason
    assert "can hide" not in reason


def panel(series):
    walks = np.random.default_rng(0).normal(size=(series, 30, 4)).cumsum(axis=1)
    names = np.repeat([f"Land {i}" for i in range(series)], 30)
    frame = numbered(walks.reshape(-1, 4)).assign(land=names, year=[*range(1990, 2020)] * series)
    return pc.fit(frame, label=None)


def test_the_series_of_a_panel_are_its_subjects():
    units = units_of(panel(12))
    assert (units.column, units.time_ranks) == ("land", None)
    assert units.codes.tolist() == np.repeat(range(12), 30).tolist()


def test_a_few_series_are_not_interleaved_by_their_time():
    units = units_of(panel(3))
    assert (units.column, units.time_ranks.tolist()) == ("year", [*range(90)])


def test_an_unrelated_column_is_not_said_to_account_for_a_component_in_time():
    analysis = pc.fit(in_time().frame.assign(group=[*"ab"] * 45), label="group")
    first = findings_of(analysis, 2, ["descriptions"])[0].reading()[0]
    assert "“group” has the highest R² with PC1: 0.00" in first

"""Shapes that the numbers and the structure show, whatever the names."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.fitting.new_files import read_new_rows
from pca_core.reading.units import factor
from pca_core.suggesting.rules import SHAPE_RULES
from tests.helpers import FIXTURES, correlated, says

RNG = np.random.default_rng(0)
SAMPLES = ["sec_1", "sec_2", "sec_3", "eau_1", "eau_2", "eau_3"]
SYMBOLS = [f"{a}{b}x{i}" for i, a in enumerate("ABCDEFGH", 1) for b in "abcdefgh"]
COUNTS = pd.DataFrame(
    (RNG.lognormal(5, 1.6, (64, 1)) * RNG.lognormal(0, 0.4, (64, 6))).round(), SYMBOLS, SAMPLES
)
WIDE = (correlated(12, 4) + 20).round(2).set_axis([f"s{i}" for i in range(12)]).rename_axis("site")
LONG = WIDE.reset_index().melt("site", var_name="analyte")


def file_of(frame, index=True):
    return frame.to_csv(index=index).encode()


def found(data):
    table = pc.read_table(data)
    return [one for rule in SHAPE_RULES for one in rule(table, pc.ReadOptions())]


def accepted(data):
    return pc.analyse(data, accept=True)


def samples_of(frame):
    return pc.read_table(file_of(frame), transpose=True).frame["sample"].tolist()


@pytest.mark.parametrize(
    "others",
    [
        {"moyenne": COUNTS.mean(axis=1).round(2), "écart": RNG.normal(size=64)},
        {"p": RNG.uniform(size=64), "taille": RNG.integers(900, 2000, 64)},
        {"m sec": COUNTS[SAMPLES[:3]].mean(axis=1), "m eau": COUNTS[SAMPLES[3:]].mean(axis=1)},
        {"somme": COUNTS.sum(axis=1)},
    ],
)
def test_columns_beside_the_samples_are_left_out_after_asking(others):
    frame = COUNTS.assign(**others)
    assert [one.certain for one in found(file_of(frame))] == [False]
    table = accepted(file_of(frame)).table.frame
    assert table["sample"].tolist() == SAMPLES
    assert_allclose(table[SYMBOLS].T, COUNTS)


@pytest.mark.parametrize("pattern", ["{sample} {measure}", "{measure}.{sample}"])
def test_one_of_several_measures_is_the_samples(pattern):
    measures = {"Breite": COUNTS * 0 + RNG.uniform(size=(64, 6)), "Fläche": COUNTS}
    columns = {
        pattern.format(sample=sample, measure=measure): values[sample]
        for sample in SAMPLES
        for measure, values in measures.items()
    }
    assert samples_of(pd.DataFrame(columns)) == [name for name in columns if "Fläche" in name]


@pytest.mark.parametrize(
    "frame",
    [
        COUNTS.assign(eau_4=RNG.poisson(1, 64)),
        COUNTS.assign(shallow=(COUNTS["sec_1"] / 50).round()),
        COUNTS.assign(blank=RNG.poisson(1, 64)).add_suffix(".mzML Peak area"),
        COUNTS.assign(blank=RNG.poisson(1, 64))[[*SAMPLES[:3], "blank", *SAMPLES[3:]]],
        (COUNTS * [1, 1, 1, 40, 40, 40]),
        COUNTS.set_axis([f"{x}_{y} Intensity" for x in "ABC" for y in ("wt", "ko")], axis=1),
        COUNTS.assign(water=RNG.uniform(size=64)).set_axis(range(400, 528, 2)),
        correlated(40, 8),
    ],
    ids=["failed", "shallow", "blank", "inner", "a group", "one measure", "spectra", "noise"],
)
def test_an_odd_sample_stays(frame):
    assert samples_of(frame) == list(frame)


@pytest.mark.parametrize(
    ("frame", "certain"),
    [
        (COUNTS, [True]),
        (
            COUNTS.set_axis([f"ENSG{i:011}" for i in range(64)]).set_axis([*"uvwxyz"], axis=1),
            [True],
        ),
        (COUNTS.set_axis([*"uvwxyz"], axis=1), [False]),
        (COUNTS.set_axis([f"P{i}" for i in range(64)]), [False]),
        (COUNTS.rename_axis("patient"), []),
        (COUNTS.set_axis([f"pop{year}" for year in range(2000, 2006)], axis=1), []),
        (COUNTS.set_axis(pd.date_range("2020-01-01", periods=64)), []),
        (WIDE.rename_axis("Probe"), []),
    ],
)
def test_transposing_is_certain_only_with_independent_signs(frame, certain):
    assert [one.certain for one in found(file_of(frame))] == certain


def test_features_are_seen_behind_row_numbers():
    review = accepted(file_of(COUNTS.rename_axis("gene").reset_index()))
    assert_allclose(review.analysis.eigenvalues, pc.fit(COUNTS.T).eigenvalues)


def test_only_the_deepest_rank_is_analysed():
    leaves = WIDE.set_axis(["A;x;1", "A;x;2", "A;y;1", "B;z;1"], axis=1)
    parents = {x: leaves.filter(regex=f"^{x}").sum(axis=1) for x in ("A", "A;x", "A;y", "B")}
    assert accepted(file_of(leaves.assign(**parents))).analysis.features == list(leaves)
    unrelated = dict(zip(parents, RNG.normal(size=(4, 12)), strict=True))
    assert not found(file_of(leaves.assign(**unrelated)))


@pytest.mark.parametrize("dates", [[f"{2001 + i}Q1" for i in range(12)], ["2020-01-31"] * 12])
def test_a_word_among_dates_is_no_observation(dates):
    header, *body = WIDE.set_axis(dates).to_csv().splitlines()
    for lines, certain in (
        ([header, "Umformung,5,2,1,5", *body], True),
        ([header, *body, "Jahr," + ",".join(map(str, WIDE.median() + 0.1))], False),
    ):
        data = "\n".join(lines).encode()
        assert found(data)[0].certain is certain
        assert_allclose(accepted(data).table.frame[list(WIDE)], WIDE)


def test_a_varied_row_of_codes_does_not_take_the_names_place():
    header, *body = WIDE.set_axis(pd.date_range("2020", periods=12)).to_csv().splitlines()
    a = accepted("\n".join([header, "codes,5,2,1,4", *body]).encode()).analysis
    assert (a.features, a.n_rows) == (list(WIDE), 12)


def test_the_name_of_the_dates_belongs_to_the_header():
    text = "Price,Close,Close,Open,Open\nTicker,A,B,A,B\nDate,,,,\n"
    data = (text + WIDE.set_axis(pd.date_range("2020", periods=12)).to_csv(header=False)).encode()
    assert (found(data), len(pc.read_table(data).frame)) == ([], 12)


def test_rows_under_a_heading_are_no_samples_but_rows_after_a_gap_are():
    units = (correlated(40, 4) + 20).round(2).set_axis([f"Land {i}" for i in range(40)])
    means = units.groupby(np.arange(40) % 3).mean().set_axis(["Nord", "Süd", "Ost"])
    heading = "Regionen,,,,\n"
    data = (units.to_csv() + heading + means.round(2).to_csv(header=False)).encode()
    assert_allclose(accepted(data).table.frame[list(units)], units)
    assert not found((units[:30].to_csv() + heading + units[30:].to_csv(header=False)).encode())


def test_a_plain_long_table_is_certain_in_any_language_but_repeats_are_not():
    sized = (WIDE * [1, 10, 100, 1000]).reset_index().melt("site")
    assert found(file_of(sized.set_axis(["paikka", "aine", "arvo"], axis=1), False))[0].certain
    assert found(file_of(LONG, False))[0].certain
    assert not found(file_of(pd.concat([LONG, LONG[:2]]), False))[0].certain


def test_side_numbers_are_left_out_of_a_pivot_after_asking():
    frame = LONG.set_axis(["Run", "ProteinGroup", "Intensity"], axis=1)
    data = file_of(frame.assign(**{f"q{i}": RNG.uniform(size=48) for i in range(5)}), False)
    assert not found(data)[0].certain
    assert_allclose(accepted(data).table.frame[list(WIDE)], WIDE)


@pytest.mark.parametrize(("overall", "count"), [("Total", 48), ("kaikki", 24), (None, 12)])
def test_subgroups_are_left_out_of_a_pivot(overall, count):
    parts = [LONG[:count].assign(sex=x, value=RNG.normal(size=count)) for x in ("f", "m")]
    data = file_of(pd.concat([LONG.assign(sex=overall), *parts]), False)
    assert not found(data)[0].certain
    assert_allclose(accepted(data).table.frame[list(WIDE)], WIDE)


def test_a_total_among_the_samples_does_not_make_the_others_subgroups():
    years = [LONG.replace({"s0": "Total"}).assign(year=year) for year in (2001, 2002, 2003)]
    assert "pivot_rows" not in found(file_of(pd.concat(years), False))[0].reading


def test_flagged_values_are_no_subgroups():
    data = file_of(LONG.assign(flag=["estimate", "revised", *["final"] * 46]), False)
    assert_allclose(accepted(data).table.frame[list(WIDE)], WIDE)


def with_units(rows, unit="µg/L", times=1000):
    frame = LONG.assign(Einheit="mg/L")
    frame.loc[rows, "value"] *= times
    frame.loc[rows, "Einheit"] = unit
    return file_of(frame, False)


def test_mixed_units_are_converted_and_new_rows_get_the_fitted_units():
    review = accepted(with_units([0, 1, 2, 13]))
    assert_allclose(review.table.frame[list(WIDE)], WIDE)
    assert says(review.table, "Converted 4 values", "µg/L to mg/L")
    for data in (with_units(slice(None)), file_of(LONG, False)):
        new = read_new_rows(data, review.analysis, review.table.options)
        assert_allclose(new.frame[list(WIDE)], WIDE)


def test_a_given_pivot_asks_about_mixed_units():
    options = pc.ReadOptions(pivot={"samples": ["site"], "variable": "analyte", "value": "value"})
    review = pc.analyse(with_units([0, 1]), options=options)
    assert "several units" in review.analysis.doubts[0]
    assert_allclose(review.accept_corrections().table.frame[list(WIDE)], WIDE)


def test_units_that_cannot_be_converted_are_asked_about_and_kept_apart():
    data = with_units([0, 1], "mmol/L", 1)
    assert not found(data)[0].certain
    frame, first = accepted(data).table.frame, WIDE.columns[0]
    assert (frame[first].count(), frame[f"{first} (mmol/L)"].count()) == (10, 2)


@pytest.mark.parametrize(
    ("unit", "target", "expected"),
    [
        ("ug/l", "MG/L", 1e-3),
        ("mg/dL", "g/L", 0.01),
        ("ng/mL", "µg L-1", 1),
        ("mg/100 mL", "mg/L", 10),
        ("%", "ppm", 1e4),
        ("mS/m", "µS/cm", 10),
        ("µg/m3", "mg/m3", 1e-3),
        ("NTU", "ntu", 1),
        ("mg/L as N", "mg/L as NO3", None),
        ("ppm", "mg/L", None),
        ("Mg/ha", "kg/ha", None),
        ("MJ/day", "kJ/day", 1e3),
        ("MPa", "mPa", 1e9),
        ("g/MWh", "g/kWh", 1e-3),
        ("Cal", "kcal", None),
        ("PJ", "MJ", None),
        ("°F", "°C", None),
    ],
)
def test_unit_factors(unit, target, expected):
    assert factor(unit, target) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("change", "first"),
    [
        (lambda x: x.iloc[:, ::-1], "Vefo1"),
        (lambda x: x.iloc[:, 6::-1], "Vefo1"),
        (lambda x: x.assign(gene=None), "feature 1"),
        (lambda x: x.drop(columns="gene"), "feature 1"),
    ],
)
def test_replicates_are_found_wherever_the_features_names_stand(change, first):
    frame = pd.read_csv(FIXTURES / "tables/counts_with_tests.tsv", sep="\t")
    data = file_of(change(frame), False)
    assert "transposed" in pc.analyse(data).analysis.doubts[0]
    review = accepted(data)
    table = review.table.frame.set_index("sample").sort_index()
    assert table.columns[0] == first
    assert_allclose(table, frame.iloc[:, 1:7].T)
    assert review.analysis.n_features == len(frame)
    assert pc.read_table(data, review.table.options).frame.equals(review.table.frame)
    assert first not in pc.read_table(data, transpose=True, format_version=1).frame


def test_ratings_in_numbered_groups_are_no_replicates():
    ratings = (RNG.uniform(0, 10, (80, 1)) * RNG.uniform(0.8, 1, (80, 6))).round(2)
    assert not found(file_of(pd.DataFrame(ratings, columns=SAMPLES), False))


@pytest.mark.parametrize("place", [1, 99])
def test_a_row_of_codes_that_the_fit_lost_is_no_new_row(place):
    header, codes, *rows = (FIXTURES / "tables/transform_row.csv").read_text().splitlines()

    def written(rows):
        lines = [header, *rows]
        return "\n".join([*lines[:place], codes, *lines[place:]]).encode()

    review = accepted(written(rows))
    for data in (written(rows[:3]), "\n".join([header, *rows[:3]]).encode()):
        new = read_new_rows(data, review.analysis, review.table.options)
        assert_allclose(review.analysis.transform(new.frame), review.analysis.scores()[:3])


def test_a_header_row_of_years_is_no_new_row():
    frame = pd.concat([pd.DataFrame([[2001, 2002, 2003, 2004]], [""], WIDE.columns), WIDE])
    review = accepted(data := file_of(frame.rename_axis("site")))
    assert len(read_new_rows(data, review.analysis, review.table.options).frame) == len(WIDE)

"""Each field's usual steps: offered for its tables alone, listed truly, and sure to work."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import silhouette_score

import pca_core as pc
from pca_core.demos import DEMOS
from pca_core.simulated import SIMULATIONS
from pca_core.suggesting.doubtful_features import totals
from pca_core.suggesting.practice import PRACTICES, recognised_practice
from pca_core.suggesting.rules import from_result
from tests.helpers import FIXTURES


def kind_of(analysis):
    found = [s.action for s in recognised_practice(analysis)]
    return next((name for name, practice in PRACTICES.items() if [practice.action] == found), None)


def taken(analysis, kind):
    return analysis.refit(pc.usual_practice(analysis, kind).recipe_after(analysis.recipe))


def demo(kind):
    found = pc.load_demo(kind)
    return pc.fit(found.frame, found.recipe)


def rng():
    return np.random.default_rng(1)


def table(values, names="x{}"):
    values = np.asarray(values, dtype=float)
    names = map(names.format, range(1, values.shape[1] + 1)) if isinstance(names, str) else names
    return pd.DataFrame(values, columns=list(map(str, names)))


def gappy(frame, share=0.05):
    return frame.mask(rng().random(frame.shape) < share)


def answers(n, p, low=1, high=5):
    r = rng()
    opinions = r.normal(size=(n, 1)) + r.normal(size=(n, p))
    return table(
        np.clip(np.round((low + high) / 2 + opinions * (high - low) / 5), low, high), "Q{}"
    )


def curves(n, names):
    r, x = rng(), np.linspace(0, 1, len(names))
    peaks = np.exp(-(((x - np.array([[0.2], [0.5], [0.8]])) / 0.07) ** 2))
    return table(r.uniform(0.5, 1, (n, 3)) @ peaks + r.normal(0, 0.01, (n, len(x))), names)


def reads(n, p, level):
    r = rng()
    return table(r.poisson(r.lognormal(level, 2, p) * r.gamma(1, 1, (n, p))), "OTU_{}")


def amounts(n, p, names="HMDB{:05}"):
    r = rng()
    return table(r.lognormal(r.normal(8, 1.5, p), 0.6, (n, p)), names)


def parts(n, p, whole=100, digits=1):
    return table(np.round(whole * rng().dirichlet(np.linspace(0.6, 6, p), n), digits))


def walks(n, p, names="x{}"):
    return table(rng().normal(0, 0.02, (n, p)).cumsum(axis=0), names)


def days(n, form="%Y-%m-%d", step="D"):
    return pd.date_range("2015-01-01", periods=n, freq=step).strftime(form)


def with_row(frame, value):
    return frame.mask(pd.Series(frame.index == 2), value, axis=0)


PRICES = (80 * np.exp(walks(200, 5))).assign(day=days(200))
QUARTERS = pd.period_range("2001", periods=60, freq="Q").astype(str)
MONTHLY = walks(60, 4).assign(date=days(60, "%d/%m/%Y", "MS"))
PANEL = walks(180, 4).assign(year=np.tile(np.arange(1960.0, 2020), 3), land=np.repeat([*"abc"], 60))
POOLED = (
    amounts(40, 60, "f{}").round().assign(name=[f"QC_{i}" if i < 5 else f"s{i}" for i in range(40)])
)

OF_A_KIND = {
    "few answers": ("questionnaire", answers(30, 8)),
    "0 to 10": ("questionnaire", gappy(answers(220, 6, 0, 10))),
    "-3 to 3": ("questionnaire", gappy(answers(80, 12, -3, 3)).assign(age=np.arange(80) % 41 + 20)),
    "-1 to 1": ("questionnaire", gappy(answers(120, 8, -1, 1))),
    "falling axis": ("spectra", curves(8, np.linspace(4000, 400, 120).round(1))),
    "names with a unit": ("spectra", gappy(curves(20, [f"{x} nm" for x in range(400, 700, 5)]))),
    "a flat spectrum": ("spectra", with_row(curves(12, range(900, 1000)), 0)),
    "deep reads": ("counts", reads(4, 800, 4)),
    "sparse reads": ("counts", reads(150, 120, -2)),
    "a sample with no reads": ("counts", with_row(reads(10, 200, 3), 0)),
    "estimates that are all fractions": (
        "counts",
        reads(6, 600, 3) * rng().uniform(0.8, 1.2, (6, 600)),
    ),
    "cover": ("species", SIMULATIONS["species"].frame().filter(like="sp") * 0.37),
    "named amounts": ("metabolites", gappy(amounts(30, 40), 0.3)),
    "zeros": ("metabolites", gappy(amounts(12, 40)).fillna(0)),
    "controls by name": ("metabolites", POOLED),
    "percent": ("compositions", parts(40, 6, digits=0)),
    "shares": ("compositions", parts(10, 3, 1, 3)),
    "hours of a day": ("compositions", parts(50, 5, 24, 3)),
    "parts and a depth": ("compositions", parts(60, 6).assign(depth=rng().uniform(5, 90, 60))),
    "prices": ("time_series", PRICES),
    "shuffled prices": ("time_series", PRICES.sample(frac=1, random_state=0)),
    "dated by quarter": ("time_series", walks(60, 4).assign(q=QUARTERS)),
    "ambiguous dates": ("time_series", MONTHLY),
    "gaps in time": ("time_series", gappy(walks(90, 4)).assign(Year=np.arange(1930.0, 2020))),
    "panel": ("time_series", PANEL),
}
OF_NO_KIND = {
    "noise": table(rng().normal(size=(60, 40))),
    "noise about 100": table(rng().normal(20, 0.1, (60, 5))),
    "noise with dates": table(rng().normal(size=(100, 5))).assign(date=days(100)),
    "noise on an axis": table(rng().normal(size=(30, 80)), range(400, 480)),
    "rising means": table(rng().normal(np.arange(40), 1, (50, 40))),
    "walks with no time": walks(100, 4),
    "genotypes": table(rng().binomial(2, rng().uniform(0.05, 0.5, 300), (60, 300))),
    "few genotypes": table(rng().binomial(2, 0.4, (200, 20))),
    "centred genotypes": table(rng().binomial(2, 0.4, (200, 20)) - 1),
    "three-level design": table(np.indices([3] * 5).reshape(5, -1).T - 1),
    "indicators": table(np.eye(6)[rng().integers(0, 6, 80)]),
    "small counts": table(rng().poisson(2, (200, 12))),
    "whole intensities": table(rng().lognormal(rng().normal(7, 1.5, 500), 0.3, (8, 500)).round()),
    "undetected proteins": gappy(table(rng().lognormal(6, 1.5, (8, 500)).round()), 0.2).fillna(0),
    "small intensities": table(rng().lognormal(rng().normal(3, 2, 500), 0.3, (8, 500))),
    "indicators and a wage": table(rng().random((300, 14)) < np.linspace(0.03, 0.7, 14), "is{}")
    .set_axis([*"abcdefghijklmn"], axis=1)
    .assign(wage=rng().poisson(20, 300)),
    "pictures": table(rng().integers(0, 256, (30, 400))),
    "skewed measurements": amounts(80, 40, "x{}"),
    "years as columns": curves(30, range(1960, 2020)),
    "hours as columns": curves(30, range(24)),
}


@pytest.mark.parametrize("name", OF_A_KIND)
def test_a_table_is_offered_its_kind_and_accepting_works(name):
    kind, frame = OF_A_KIND[name]
    review = pc.analyse(frame.to_csv(index=False).encode())
    assert kind_of(review.analysis) == kind
    (advice,) = (s for s in review.advice if s.steps)
    assert all(f"{i}. {step}" in str(advice) for i, step in enumerate(advice.steps, 1))
    after = review.accept(advice)
    assert np.isfinite(after.analysis.scores(2)).all(axis=None)
    assert [s for s in after.advice if s.steps] == []


@pytest.mark.parametrize("name", OF_NO_KIND)
def test_other_tables_are_offered_none(name):
    assert kind_of(pc.fit(OF_NO_KIND[name])) is None


@pytest.mark.parametrize("name", ["wine", "iris", "breast_cancer", "digits"])
def test_nor_are_the_measured_demos(name):
    assert kind_of(pc.fit(pc.load_demo(name).frame)) is None


def test_the_invented_files_get_no_wrong_kind():
    files = (path for path in (FIXTURES / "tables").iterdir() if path.suffix != ".json")
    analyses = {path.stem: pc.analyse(path, accept=True).analysis for path in files}
    kinds = {name: kind_of(a) for name, a in analyses.items() if not a.recipe.matrix}
    assert {name: kind for name, kind in kinds.items() if kind} == {
        **dict.fromkeys(("counts_with_summary_rows", "counts_with_tests", "otu_table"), "counts"),
        **dict.fromkeys(("ensembl_rows", "estimated_counts", "symbols_by_replicates"), "counts"),
        **dict.fromkeys(("likert_words", "survey_platform_columns", "acuerdo"), "questionnaire"),
        **dict.fromkeys(("two_missing_codes", "form_complete_flags"), "questionnaire"),
        **dict.fromkeys(("bracketed_steps", "number_then_words"), "questionnaire"),
        "all_ranks": "compositions",
        "spectra_in_columns": "spectra",
    }


@pytest.mark.parametrize("kind", PRACTICES)
def test_each_demo_is_offered_its_kind_and_gets_no_warning(kind):
    before = demo(kind)
    assert all(text.startswith("Simulated") for text in DEMOS[kind])
    assert [s.action for s in from_result(before)] == [PRACTICES[kind].action]
    assert from_result(taken(before, kind)) == ()
    assert SIMULATIONS[kind].frame().equals(before.source)


@pytest.mark.parametrize(
    "kind", ["spectra", "species", "counts", "metabolites", "compositions", "time_series"]
)
def test_the_steps_bring_a_demos_groups_apart(kind):
    def apart(a):
        return silhouette_score(a.scores(2), a.frame[a.recipe.label].iloc[a.rows])

    before, after = apart(demo(kind)), apart(taken(demo(kind), kind))
    assert after > max(0.5, before + 0.25)


def test_neighbours_on_a_curve_are_no_copies_but_an_average_is_still_found():
    def warned(frame):
        return [s.former_features for s in from_result(pc.fit(frame)) if s.former_features]

    rates = walks(200, 6, ["3M", "1Y", "2Y", "5Y", "20Y", "30Y"])
    rates["30Y"] = rates["20Y"] + 0.2
    assert warned(rates) == []
    assert warned(rates.set_axis([*"abcdef"], axis=1)) == [("f",)]
    years = table(rng().normal(size=(60, 22)), range(2000, 2022))
    data = years.assign(Average=years.mean(axis=1)).to_csv(index=False).encode()
    found = totals(pc.read_table(data, header_rows=1), pc.ReadOptions())
    assert [total.former_features for total in found] == [("Average",)]


def test_only_the_items_are_analysed():
    after = taken(demo("questionnaire"), "questionnaire")
    assert (after.n_features, after.recipe.supplementary) == (15, ("age", "tenure"))
    assert (after.recipe.correlation, after.recipe.missing) == ("polychoric", "em")
    assert taken(pc.fit(answers(30, 8)), "questionnaire").recipe.correlation == "spearman"


def test_only_the_species_are_analysed_as_roots_of_their_shares():
    after = taken(demo("species"), "species")
    assert after.recipe.supplementary == ("moisture", "pH")
    counts = after.frame[after.features].iloc[after.rows]
    roots = np.sqrt(counts.div(counts.sum(axis=1), axis=0))
    assert np.allclose(after.prepared(), roots - roots.mean())


def test_a_rare_species_is_no_code():
    frame = SIMULATIONS["species"].frame().filter(like="sp").assign(MPRO=[0] * 54 + [1, 1, 2] * 2)
    assert not pc.analyse(frame.to_csv(index=False).encode()).corrections


def test_the_steps_follow_the_table():
    def recipe(name):
        kind, frame = OF_A_KIND[name]
        return taken(pc.fit(frame), kind).recipe

    assert recipe("deep reads").row_normalisation == "size_factors"
    assert recipe("sparse reads").row_normalisation == "total"
    assert recipe("a sample with no reads").excluded_rows == (2,)
    assert (recipe("prices").differences, recipe("panel").differences) == (
        "log_return",
        "difference",
    )
    assert (recipe("panel").series_column, recipe("ambiguous dates").day_first) == ("land", True)
    assert recipe("parts and a depth").supplementary == ("depth",)
    assert recipe("falling axis").smoothing.window == 7
    uneven = curves(9, [*range(400, 450), *range(700, 750)])
    assert taken(pc.fit(uneven), "spectra").recipe.smoothing is None


def test_a_fault_outside_the_sample_is_still_seen():
    frame = (80 * np.exp(walks(30_000, 3) / 10)).assign(t=np.arange(30_000.0))
    frame.iloc[20_001, 0] = 0
    assert taken(pc.fit(frame), "time_series").recipe.differences == "difference"


def test_a_constant_feature_is_planned_for_too():
    frame = amounts(20, 20).assign(HMDB00001=0.0)
    assert taken(pc.fit(frame, features=list(frame)), "metabolites").n_features == 19


def test_one_kind_after_another_leaves_nothing_of_the_first():
    r = rng()
    frame = table(r.integers(1, 6, (40, 24)), range(400, 640, 10)).assign(
        age=r.uniform(20, 70, 40), date=days(40), type=["QC", *"abab"] * 8
    )
    start = pc.fit(frame)
    alone = {kind: taken(start, kind) for kind in PRACTICES}
    for first, second in permutations(PRACTICES, 2):
        assert taken(alone[first], second).recipe == alone[second].recipe, (first, second)
    assert pc.usual_practice(alone["questionnaire"], "counts").steps[:2] == (
        "Undo the kind of correlation.",
        "Analyse “age” again.",
    )


def test_roles_that_the_user_gave_stay():
    own = pc.fit(amounts(20, 20), supplementary=["HMDB00001"], excluded_rows=[3], transform="log")
    after = taken(taken(own, "metabolites"), "compositions").recipe
    assert (after.supplementary, after.excluded_rows) == (("HMDB00001",), (3,))


def test_the_offer_goes_once_the_table_is_prepared_otherwise():
    start = demo("spectra")
    assert kind_of(start.refit(excluded_rows=[0], missing="median")) == "spectra"
    assert kind_of(start.refit(scaling="pareto")) is None
    assert kind_of(start.refit(row_normalisation="msc")) is None


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        ("counts", "cannot be negative"),
        ("metabolites", "cannot be negative"),
        ("compositions", "cannot be negative"),
        ("questionnaire", "whole numbers"),
        ("spectra", "at least 5 points"),
        ("genes", "Choose one of"),
    ],
)
def test_a_kind_that_cannot_apply_says_why(kind, cause):
    with pytest.raises(pc.DataError, match=cause):
        pc.usual_practice(pc.fit(walks(30, 4)), kind)

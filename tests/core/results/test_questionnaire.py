"""Against psych: see fixtures/items_in_r.R."""

import io
import json
import zipfile

import lxml.etree
import lxml.html
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.results.questionnaire.item_request import Questionnaire
from pca_core.results.questionnaire.item_wording import apa_number
from tests.helpers import FIXTURES, HOSTILE, aligned, correlated, hostile_table, reproduced

R = json.loads((FIXTURES / "items_in_r.json").read_text())
ANSWERS, GAPPY = (pd.DataFrame(R[name], dtype=float) for name in ("answers", "gappy"))
ITEMS = list(ANSWERS)
VARIMAX, OBLIMIN = ({"method": method, "components": 2} for method in ("varimax", "oblimin"))


def fit(table=ANSWERS, **changes):
    others = {"w": R["w"], "site": ["north", "south", "west"] * 30}
    return pc.fit(table.assign(**others), **{"features": list(table), **changes})


def of_matrix(matrix, **changes):
    return pc.fit(matrix.reset_index(names="item"), matrix=True, **changes)


def found(analysis, kept=2, **options):
    return Questionnaire(**options).run(analysis, kept)


def tables(analysis, kept=2, **options):
    return {name: x.build() for name, x in found(analysis, kept, **options).sheets().items()}


def reading(analysis, kept=2):
    return " ".join(found(analysis, kept).reading())


@pytest.mark.parametrize(
    ("case", "analysis", "words"),
    [
        ("pearson", fit, "Pearson correlations. The test uses n = 90, the fitted rows."),
        ("pearson", lambda: fit(scaling="none"), "Pearson"),
        ("pearson", lambda: of_matrix(ANSWERS.cov(), sample_size=90), "n = 90, the sample size"),
        ("spearman", lambda: fit(correlation="spearman"), "Spearman correlations"),
        ("polychoric", lambda: fit(correlation="polychoric"), "polychoric correlations"),
        ("pairwise", lambda: fit(GAPPY, missing="pairwise"), "fewest rows that any two"),
        ("weighted", lambda: fit(weights="w"), "Kish's effective number"),
    ],
)
def test_adequacy_is_psychs(case, analysis, words):
    ours, theirs = pc.sampling_adequacy(analysis()), R["adequacy"][case]
    close = 1e-3 if case == "polychoric" else 1e-9
    assert_allclose(ours.kmo, theirs["kmo"], close)
    assert_allclose(ours.per_feature, theirs["each"], close)
    assert_allclose(ours.bartlett_chi2, theirs["chi2"], close)
    assert_allclose(np.log(ours.bartlett_p), np.log(theirs["p"]), close)
    assert words in (text := reading(analysis()))
    assert ("only rough" in text) == (case != "pearson")


@pytest.mark.parametrize(
    ("case", "table", "changes"),
    [
        ("plain", ANSWERS, {}),
        ("plain", ANSWERS, {"correlation": "polychoric"}),
        ("plain", ANSWERS, {"correlation": "spearman"}),
        ("plain", ANSWERS, {"transform": "sqrt", "reversed_items": ["a1", "a3"]}),
        ("gappy", GAPPY, {"missing": "pairwise"}),
        ("gappy", GAPPY.fillna(0), {"missing": "mean", "zero_is_missing": True}),
        ("weighted", ANSWERS, {"weights": "w"}),
    ],
)
def test_alpha_is_psychs_of_the_answers_themselves(case, table, changes):
    ours, theirs = tables(fit(table, rotation=VARIMAX, **changes)), R["alpha"][case]
    each = ours["alpha_if_dropped"].set_index("feature").loc[ITEMS[:4]]
    scale = ours["alpha"].set_index("component").loc[each["component"].iloc[0]]
    assert each["reversed"].tolist() in ([1, 0, 0, 0], [0, 1, 1, 1])
    assert_allclose(scale, [4, theirs["raw"], theirs["std"]])
    assert_allclose(each["alpha if dropped"], theirs["dropped"])


@pytest.mark.parametrize("rotation", [VARIMAX, OBLIMIN])
def test_the_matrices_are_those_of_r_and_only_what_applies_is_offered(rotation):
    ours, theirs = tables(fit(rotation=rotation)), R[rotation["method"]]
    order = np.argsort(theirs["variances"])[::-1]
    oblique = {"pattern_matrix": "pattern", "structure_matrix": "structure"}
    wanted = oblique if rotation is OBLIMIN else {"loading_matrix": "pattern"}
    assert {*ours} & {*oblique, "loading_matrix"} == {*wanted}
    for name, key in wanted.items():
        reference = np.array(theirs[key])[:, order]
        matrix = ours[name].set_index("feature").loc[ITEMS]
        assert_allclose(aligned(matrix, reference), reference, atol=1e-5)
    assert_allclose(ours["communalities"].set_index("feature").loc[ITEMS].squeeze(), theirs["h2"])
    variances = np.array(theirs["variances"])[order]
    assert_allclose(ours["variance_after_rotation"]["variance"], variances, atol=1e-5)
    assert ("component_correlations" in ours) == (rotation is OBLIMIN)
    if rotation is OBLIMIN:
        assert_allclose(abs(ours["component_correlations"].iloc[0, 2]), abs(theirs["phi"]), 1e-4)


@pytest.mark.parametrize(
    ("analysis", "reason"),
    [
        (lambda: fit(ANSWERS.assign(total=ANSWERS.sum(axis=1))), "singular"),
        (lambda: fit(features=[*ITEMS, "site"]), "categories"),
        (lambda: pc.fit(correlated(8, 12)), "8 rows for 12 features"),
        (lambda: pc.fit(correlated(2, 3)), "2 rows for 3 features"),
    ],
)
def test_what_cannot_be_had_gets_a_reason_and_the_rest_stays(analysis, reason):
    with pytest.raises(pc.DataError, match=reason):
        pc.sampling_adequacy(analysis())
    assert reason in reading(analysis(), 1)
    names = {*tables(analysis(), 1)}
    assert "adequacy" not in names
    assert {"correlation_matrix", "communalities", "alpha"} <= names


def test_a_matrix_without_its_sample_size_has_kmo_and_no_test():
    analysis = of_matrix(ANSWERS.corr())
    ours = pc.sampling_adequacy(analysis)
    assert ours.kmo == pytest.approx(R["adequacy"]["pearson"]["kmo"])
    assert ours.bartlett_p is None
    assert "sample size, which was not given" in reading(analysis)
    assert "it is the standardised alpha" in found(analysis).apa_table().note


def test_thousands_of_features_get_a_short_table_and_nothing_square():
    ours = found(pc.fit(correlated(12, 1_200)))
    assert {*ours.sheets()} == {"communalities", "loading_matrix"}
    assert len(ours.apa_table().body) == 200
    assert "Of 1,200 items, the 200" in ours.apa_table().note


def test_log_ratios_are_no_answers():
    assert "no longer the answers" in reading(fit(transform="clr"))


def test_numbers_are_in_apa_style():
    texts = [apa_number(x) for x in (-0.456, 0.5, -0.004, 1.02, np.nan)]
    assert texts == ["−.46", ".50", ".00", "1.02", "—"]


def test_the_loading_table_is_sorted_with_small_values_hidden():
    analysis = fit(rotation=OBLIMIN | {"kaiser": False})
    table = found(analysis, cutoff=0.105, table_number=3).apa_table()
    pattern = tables(analysis)["pattern_matrix"].set_index("feature")
    names = [row[0].text for row in table.body]
    assert [name[0] for name in names] == [*"aaaabbb"]
    assert pattern.loc[names[:4]].iloc[:, 0].abs().is_monotonic_decreasing
    for name, row in zip(names, table.body, strict=True):
        for value, cell in zip(pattern.loc[name], row[1:3], strict=True):
            assert cell.text == (apa_number(value) if abs(value) >= 0.105 else "")
            assert cell.bold == (abs(value) == pattern.loc[name].abs().max())
    *foot, correlations = ([cell.text for cell in row] for row in table.foot)
    assert [row[0] for row in foot] == ["Eigenvalue", "% of variance", "Cronbach's α"]
    between = apa_number(analysis.scores(2).corr().iloc[0, 1])
    assert correlations == ["Correlation with RC1", "", between, ""]
    assert "oblimin (oblique), without Kaiser" in table.note
    assert "below .105" in table.note
    assert table.text().startswith("Table 3\nPattern Loadings")


def test_an_item_under_the_cutoff_is_in_no_scale():
    ours = tables(fit(), cutoff=0.99)
    assert ours["alpha"]["items"].tolist() == [0, 0]
    assert ours["alpha"]["alpha"].isna().all()


def test_names_stay_text_in_every_format():
    table = found(pc.fit(hostile_table().rename(columns={HOSTILE[0]: "a\tb\x01&"}))).apa_table()
    names = {"a b &", *HOSTILE[1:4]}
    page = lxml.html.fromstring(table.html())
    assert names <= {cell.text_content() for cell in page.iter("td")}
    assert not page.findall(".//img")
    document = zipfile.ZipFile(io.BytesIO(table.docx())).read("word/document.xml")
    assert names <= {text.text for text in lxml.etree.fromstring(document).iter("{*}t")}
    assert "\n'=1+1\t" in table.text()


@pytest.mark.parametrize(
    "analysis",
    [
        fit,
        lambda: fit(rotation=OBLIMIN, weights="w", supplementary_rows=[1, 5], scaling="pareto"),
        lambda: fit(rotation=VARIMAX, component_names=["feature"], reversed_components=[1]),
        lambda: fit(GAPPY, missing="pairwise", weights="w", rotation=OBLIMIN, scaling="minmax"),
        lambda: fit(GAPPY, missing="pairwise", correlation="polychoric", rotation=VARIMAX),
        lambda: fit(GAPPY, missing="mean", correlation="spearman", reversed_items=["a1", "b1"]),
        lambda: fit(GAPPY.fillna(0), missing="pairwise", zero_is_missing=True),
        lambda: fit(GAPPY, missing="mean", features=[*ITEMS, "site"], rotation=OBLIMIN),
        lambda: of_matrix(ANSWERS.cov(), sample_size=90, scaling="none", rotation=OBLIMIN),
        lambda: of_matrix(ANSWERS.corr()),
        lambda: pc.fit(hostile_table()),
        lambda: pc.fit(correlated(8, 12)),
        lambda: pc.fit(correlated(8, 1_001), scaling="none", rotation=VARIMAX),
    ],
)
def test_the_script_repeats_every_table(analysis, tmp_path):
    analysis = analysis()
    theirs = reproduced(analysis, tmp_path, 2, {"questionnaire": {"cutoff": 0.45}})
    sheets = found(analysis, cutoff=0.45).sheets()
    assert theirs.keys() == sheets.keys()
    for name, sheet in sheets.items():
        ours = sheet.build()
        assert ours.shape == sheet.shape
        pd.testing.assert_frame_equal(theirs[name], ours, check_dtype=False, atol=1e-6)

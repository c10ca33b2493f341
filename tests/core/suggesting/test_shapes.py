import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from tests.helpers import correlated, csv, read, says

WIDE = correlated(9, 4).round(2).set_axis([f"s{i}" for i in range(9)]).rename_axis("sample")
SHARES = pc.fit(WIDE).explained_ratio


def file_of(frame, **options):
    return frame.to_csv(**{"index": False} | options).encode()


def corrected(data):
    assert pc.analyse(data).corrections
    review = pc.analyse(data, accept=True)
    assert not review.corrections
    return review


def long(frame=WIDE, variable="measure", value="value"):
    return frame.reset_index().melt("sample", var_name=variable, value_name=value)


@pytest.mark.parametrize(
    "frame",
    [
        long(),
        long().sort_values("sample")[["value", "measure", "sample"]],
        long(variable="what", value="amount"),
        long().assign(unit=lambda f: f["measure"] + " unit", row=range(36)),
        long().assign(town=lambda f: "t" + f["sample"].str[1:].astype(int).mod(3).astype(str)),
        long().assign(
            year=lambda f: 2000 + f["sample"].str[1:].astype(int) // 3,
            sample=lambda f: "c" + f["sample"].str[1:].astype(int).mod(3).astype(str),
        ),
    ],
)
def test_a_long_table_is_pivoted(frame):
    assert_allclose(corrected(file_of(frame)).analysis.explained_ratio, SHARES)


def test_a_pivot_keeps_what_describes_the_sample_and_names_what_it_drops():
    frame = long().assign(
        age=lambda f: f["sample"].str[1:].astype(int) ** 2 + 0.5, day=range(5, 77, 2)
    )
    review = corrected(file_of(frame))
    assert list(review.table.frame["age"][:3]) == [0.5, 1.5, 4.5]
    assert review.analysis.features == list(WIDE)
    assert says(review.table, "differ within a sample", "“day”")


@pytest.mark.parametrize(("how", "value"), [("mean", 4), ("median", 2), ("sum", 12), ("first", 1)])
def test_repeats_are_combined_as_asked_and_counted(how, value):
    pivot = {"samples": ["s"], "variable": "v", "value": "x", "repeats": how}
    table = read("s,v,x / p,a,1 / p,a,2 / p,a,9 / p,b,3 / q,a,5 / q,b,4", pivot=pivot)
    assert table.frame["a"].tolist() == [value, 5]
    assert says(table, "several values", "1 case", how)


def test_a_panel_and_a_contingency_table_are_not_long():
    panel = long().assign(other=np.random.default_rng(0).normal(size=36))
    panel.columns = ["country", "region", "gdp", "population"]
    counts = long(variable="hair", value="Freq")
    assert [pc.analyse(file_of(frame)).corrections for frame in (panel, counts)] == [(), ()]


MATRIX = correlated(60, 5).corr().round(2)
LOWER = MATRIX.where(np.tri(5, dtype=bool))
JOURNAL = "Table 2. Correlations / Variable,M,SD,1,2,3,4 / " + " / ".join(
    f"{i + 1}. x{i},3.{i},0.{i + 5},"
    + ",".join([*(f"{r:.2f}**" for r in MATRIX.iloc[i, :i]), "—"][:4])
    for i in range(5)
)


@pytest.mark.parametrize(
    "data",
    [
        MATRIX.to_csv().encode(),
        file_of(MATRIX),
        LOWER.to_csv().encode(),
        LOWER.T.to_csv(sep=";", decimal=",").encode(),
        LOWER.fillna(0).to_csv().encode(),
        b"\n".join(line.rstrip(b",") for line in LOWER.to_csv().encode().split(b"\n")).replace(
            b",", b"\t"
        ),
        MATRIX.where(np.tri(5, k=-1, dtype=bool)).to_csv().encode(),
        MATRIX.to_csv(sep=" ", index_label=False).encode(),
        (MATRIX * np.outer(range(1, 6), range(1, 6))).to_csv().encode(),
        csv(f"{JOURNAL} / Note. N = 60. ** p < .01"),
    ],
    ids=["whole", "unnamed", "lower", "upper", "zeros", "ragged", "no diagonal", "R", "cov", "APA"],
)
def test_a_matrix_is_decomposed(data):
    a = corrected(data).analysis
    assert a.features == list(MATRIX)
    assert_allclose(a.eigenvalues, np.linalg.eigvalsh(MATRIX)[::-1])


def test_a_matrix_gives_what_its_rows_give_and_says_what_it_cannot():
    frame = correlated(80, 6)
    rows, a = pc.fit(frame, scaling="none"), pc.fit(frame.cov(), matrix=True, scaling="none")
    assert_allclose(a.eigenvalues, rows.eigenvalues)
    assert_allclose(pc.rotate(a, 2).structure, pc.rotate(rows, 2).structure)
    for ask in (a.scores, lambda: a.transform(frame), lambda: pc.find_outliers(a, 2)):
        with pytest.raises(pc.DataError, match="no scores"):
            ask()
    with pytest.raises(pc.DataError, match="no rows, and these need them: transform"):
        a.refit(transform="log")
    with pytest.raises(pc.DataError, match="sample size"):
        pc.parallel_analysis(a)
    simulated = pc.parallel_analysis(a.refit(scaling="standard", sample_size=80), draws=400)
    shuffled = pc.parallel_analysis(pc.fit(frame), draws=400)
    assert_allclose(simulated.threshold, shuffled.threshold, rtol=0.03)


@pytest.mark.parametrize("scaling", ["standard", "none", "pareto"])
def test_a_matrix_reaches_the_script_and_the_saved_file(scaling, tmp_path):
    a = pc.fit(correlated(80, 6).cov(), matrix=True, scaling=scaling)
    pc.write_script(a, tmp_path, 3)
    with (tmp_path / "out.csv").open("w") as out:
        subprocess.run([sys.executable, "reproduce.py", "cleaned.csv"], cwd=tmp_path, stdout=out)
    printed = pd.read_csv(tmp_path / "out.csv", index_col=0)
    assert_allclose(printed.pop("eigenvalue"), a.eigenvalues[:3])
    assert_allclose(printed.T, a.eigenvectors.iloc[:, :3], atol=1e-10)
    pc.save_analysis(a, tmp_path / "a.pca")
    assert pc.load_analysis(tmp_path / "a.pca").model.eigenvalues.equals(a.eigenvalues)


def test_an_impossible_matrix_says_so():
    frame = pd.DataFrame([[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]], list("abc"), list("abc"))
    assert says(pc.fit(frame, matrix=True), "No data could give")


def in_columns(first, names, samples=("a", "b", "c", "d", "e")):
    rng = np.random.default_rng(0)
    curve = 5 + 4 * np.sin(np.arange(len(names)) / 4)
    values = np.outer(curve, rng.uniform(0.8, 1.2, len(samples)))
    frame = pd.DataFrame(values + rng.normal(0, 0.05, values.shape), columns=samples).round(3)
    return file_of(frame.set_axis(names), index=True, index_label=first)


@pytest.mark.parametrize(
    "data",
    [
        in_columns("Wavelength (nm)", range(400, 430)),
        in_columns("x", (1e7 / np.arange(1000, 1600, 20)).round(1)),
        in_columns("", ["SiO2", "Al2O3", "MgO", "CaO", "Rb", "Sr", "Zr (ppm)", "U"]),
        in_columns("", [f"ENSG{i:011}" for i in range(12)]),
        in_columns("Metabolite", ["citrate", "lactate", "alanine", "urea"]),
        in_columns("id", list("pqrstu"), [f"Sample {i}" for i in range(5)]),
    ],
)
def test_samples_in_columns_are_seen(data):
    assert corrected(data).analysis.n_rows == 5


@pytest.mark.parametrize(
    "data",
    [
        in_columns("Year", range(1990, 2020)),
        in_columns("Time (s)", range(0, 300, 10)),
        in_columns("state", ["AL", "AR", "CA", "CO", "GA", "IN", "LA", "MN"]),
        in_columns("id", [f"S{i}" for i in range(12)]),
        csv("compound,mass,logP,donors / aa,180,1.2,1 / bb,320,3.1,2 / cc,450,0.4,3 / dd,99,2,0"),
        csv(
            "Price,Close,Close,Open,Open / Ticker,AA,BB,AA,BB / Date,,,, / "
            "d1,1,2,3,4 / d2,2,2,5,3 / d3,3,1,4,4"
        ),
        csv("site,a,b,c,d / ,mg/L,mg/L,mg/L,% / p,1,2,3,4 / q,2,2,5,3 / r,3,1,4,4"),
    ],
)
def test_samples_in_rows_are_left_alone(data):
    assert pc.analyse(data).corrections == ()


def test_sample_columns_are_chosen_by_pattern():
    rows = "gene,n_1,x_1,n_2,x_2 / g,1,5,2,6 / h,3,7,4,9"
    assert read(rows, transpose=True, sample_columns="x_*").frame["h"].tolist() == [7, 9]


OTHER = correlated(8, 6, 3).round(1).add_prefix("other ")
TEXT = WIDE.to_csv()


@pytest.mark.parametrize(
    "text",
    [
        f"First\n{TEXT}\nSecond\n{(WIDE * 9).to_csv()}",
        f"{TEXT}\n{(WIDE * 9).to_csv()}",
        f"{TEXT}\n\n{OTHER.to_csv()}",
        f"{TEXT}Table 2\n{OTHER.iloc[:, :2].to_csv()}",
    ],
)
def test_the_first_of_stacked_tables_is_the_data_and_any_can_be_chosen(text):
    assert_allclose(corrected(text.encode()).analysis.explained_ratio, SHARES)
    assert len(pc.read_table(text.encode(), table_number=2).frame) in (8, 9)
    with pytest.raises(pc.DataError, match="holds 2 tables"):
        pc.read_table(text.encode(), table_number=3)


@pytest.mark.parametrize("second", [correlated(30, 4, 1), correlated(30, 7, 1).add_prefix("o")])
def test_a_second_table_far_down_a_file_is_found(second):
    data = file_of(correlated(1500, 4)) + b"\nAnnual figures\n" + file_of(second)
    assert corrected(data).analysis.n_rows == 1500


def test_files_joined_end_to_end_are_one_table():
    review = pc.analyse(f"{WIDE[:5].to_csv()}\n{WIDE[5:].to_csv()}".encode())
    assert (review.corrections, review.analysis.n_rows) == ((), 9)


@pytest.mark.parametrize(
    "rows", [[",2020,2020,2019,2020"], ["nm,400,410,420,430"], [",2021,2021,2021,2021", ",1,2,3,4"]]
)
def test_numeric_header_rows(rows):
    header, *body = TEXT.splitlines()
    review = corrected("\n".join([header, *rows, *body]).encode())
    assert_allclose(review.analysis.explained_ratio, SHARES)


@pytest.mark.parametrize(
    "below",
    [
        WIDE.agg(["mean"]).set_axis([""]),
        WIDE.agg(["mean", "std", "min"]).set_axis(["x̄", "s", "lowest"]),
        pd.DataFrame([WIDE[:4].mean(), WIDE[4:].mean()], ["OECD average", "Mean of the rest"]),
    ],
)
def test_averages_below_the_data(below):
    data = (TEXT + below.round(2).to_csv(header=False)).encode()
    assert_allclose(corrected(data).analysis.explained_ratio, SHARES)


def test_merged_cells_saved_as_text_are_filled_down_but_remarks_are_not():
    groups = WIDE.assign(group=["a", None, None, "b", None, None, "c", None, None])
    data = file_of(groups[["group", *WIDE]])
    assert corrected(data).table.frame["group"].tolist() == list("aaabbbccc")
    remarks = WIDE.assign(note=["redo", "late", None, None, None, None, None, None, "redo"])
    assert pc.analyse(file_of(remarks[["note", *WIDE]])).corrections == ()


def test_htseq_tallies_at_the_end():
    genes = "".join(f"g{i}\t{i * 7 % 11 + 20}\t{i * 5 % 13}\t{i * 3 % 7}\n" for i in range(12))
    review = corrected(
        f"id\ta\tb\tc\n{genes}__no_feature\t900\t700\t999\n__ambiguous\t5\t8\t1\n".encode()
    )
    assert review.analysis.features == [f"g{i}" for i in range(12)]


def test_plink_keeps_only_the_genotypes():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(0, 3, (30, 6))).add_prefix("rs").add_suffix("_A")
    people = {
        "FID": rng.integers(1, 9, 30),
        "IID": [f"p{i}" for i in range(30)],
        "PAT": 0,
        "MAT": 0,
    }
    people |= {"SEX": rng.integers(1, 3, 30), "PHENOTYPE": rng.normal(size=30)}
    review = corrected(file_of(pd.concat([pd.DataFrame(people), frame], axis=1), sep=" "))
    assert (review.analysis.features, review.analysis.recipe.id_column) == (list(frame), "IID")


def test_geo_characteristics_become_labels_even_after_a_long_preamble():
    lines = [f'!Series_summary\t"{"words " * 200}"'] * 600
    lines += ['!Sample_characteristics_ch1\t"tissue: liver"\t"tissue: liver"\t"tissue: lung"']
    lines += ["!series_matrix_table_begin", "ID_REF\tGSM1\tGSM2\tGSM3"]
    lines += [f"{i}_at\t{i % 3}.5\t{i % 5}.1\t{i % 4}.2" for i in range(9)]
    review = corrected("\n".join([*lines, "!series_matrix_table_end"]).encode())
    assert review.table.frame["tissue"].tolist() == ["liver", "liver", "lung"]
    assert len(review.analysis.features) == 9

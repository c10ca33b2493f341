import io
import re

import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.exporting.files import write_files
from pca_core.exporting.methods import methods_paragraph
from pca_core.exporting.tables import result_sheets
from pca_core.exporting.workbook import to_workbook
from pca_core.results.catalogue import findings_of
from tests.helpers import B, correlated, mixed, wine

FORMULAS = ["=1+1", "+cmd", "-x", "@SUM(A1)", "{=A1}", "-2.5"]


def test_scores_stand_beside_their_ids_with_every_digit(tmp_path):
    a = pc.fit(mixed(), excluded_rows=[0])
    pc.write_tables(a, tmp_path, 2)
    scores = pd.read_csv(tmp_path / "scores.csv")
    assert list(scores) == ["row", "id", "group", "PC1", "PC2", "filled_cells"]
    assert list(scores.loc[0, ["row", "id"]]) == [2, "s1"]
    assert_allclose(scores[["PC1", "PC2"]], a.scores(2), rtol=1e-15)


def test_each_sheet_has_the_size_that_it_announces():
    for sheet in result_sheets(pc.fit(mixed()), 2).values():
        assert sheet.build().shape == sheet.shape


def test_all_components_reconstruct_the_original_units():
    frame = correlated(30, 4)
    rebuilt = result_sheets(pc.fit(frame, transform="log", scaling="robust"), 4)["reconstruction"]
    assert_allclose(rebuilt.build()[list(frame)], frame)
    assert "reconstruction" not in result_sheets(pc.fit(frame, row_normalisation="snv"), 2)


def test_text_is_never_a_formula_and_negative_numbers_stay_numbers(tmp_path):
    a = pc.fit(B.rename(columns={"a": "=a"}).assign(id=FORMULAS))
    pc.write_tables(a, tmp_path, 2)
    prepared = pd.read_csv(tmp_path / "prepared.csv")
    assert list(prepared["id"]) == ["'=1+1", "'+cmd", "'-x", "'@SUM(A1)", "{=A1}", "-2.5"]
    assert prepared["'=a"][0] < 0
    workbook = openpyxl.load_workbook(tmp_path / "tables.xlsx")
    assert {cell.data_type for sheet in workbook for row in sheet for cell in row} == {"s", "n"}
    assert [cell.value for cell in workbook["Scores"]["B"][1:]] == FORMULAS


def test_a_table_too_large_for_a_sheet_says_so(monkeypatch):
    monkeypatch.setattr("pca_core.results.sheet.SHEET_ROWS", 100)
    workbook = openpyxl.load_workbook(io.BytesIO(to_workbook(result_sheets(wine(), 2))))
    assert "Too large" in workbook["Scores"]["A1"].value
    assert workbook["Variance"].max_row == 14


def test_a_failure_leaves_the_folder_as_it_was(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(ZeroDivisionError):
        write_files(tmp_path, {"a": lambda: b"new", "b": lambda: 1 / 0})
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a", "old")]


def test_the_methods_paragraph_follows_the_recipe():
    a = pc.fit(mixed(), transform="log", excluded_rows=[4], convention="prcomp", missing="median")
    paragraph = methods_paragraph(a, 2, "trial.csv", pc.parallel_analysis(a), detailed=True)
    for words in ("59 of the 60 rows", "“s4”", "ln(x)", "median", "prcomp", "seed 0", "NumPy"):
        assert words in paragraph


@pytest.mark.parametrize(
    ("choices", "sentence"),
    [
        ({"row_normalisation": "snv"}, "normalised as a standard normal variate (SNV)."),
        ({"row_normalisation": "total", "row_total": 100}, "scaled to a total of 100."),
        ({"transform": "log"}, "transformed to ln(x)."),
        ({"transform": "log1p"}, "transformed to ln(1 + x)."),
        ({"most_variable": 3}, "Only the 3 most variable numeric features were used."),
    ],
)
def test_a_step_adds_its_own_sentence_and_no_other(choices, sentence):
    def sentences(**choices):
        paragraph = methods_paragraph(
            pc.fit(correlated(20, 5), **choices), 2, "trial", detailed=True
        )
        return set(re.findall(r"[A-Z].*?\.(?= |$)", paragraph.partition("The components")[0])[1:])

    (added,) = sentences(**choices) - sentences()
    assert added.endswith(sentence)


def test_sheets_of_files_and_of_averaged_rows_have_the_size_that_they_announce(tmp_path):
    table = correlated(40, 3).assign(pair=[f"p{i // 2}" for i in range(40)])
    table.to_parquet(tmp_path / "part.parquet")
    also = {"rows": {"with_data": True}, "clusters": {"count": 2}, "heat_map": {}, "time": {}}
    for analysis in (pc.fit_files(tmp_path).sampled(2), pc.fit(table, average_by=["pair"])):
        for name, sheet in result_sheets(analysis, 2, findings_of(analysis, 2, also)).items():
            assert sheet.shape == sheet.build().shape, name

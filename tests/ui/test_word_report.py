"""The report as a Word document, its methods and references, and the captions."""

import html
import io
import re

import docx
import numpy as np
import pandas as pd
import pytest

import pca_core as pc
from pca_core.exporting.methods import methods_paragraph
from pca_core.exporting.references import with_citations
from pca_core.results.apa_table import ApaTable, Cell
from pca_core.results.questionnaire.item_request import Questionnaire
from pca_ui.charts.captions import caption_for
from pca_ui.charts.catalogue import chart_named
from pca_ui.charts.text_alternative import text_alternative
from pca_ui.cli import main
from pca_ui.figures import study_for
from pca_ui.report import build_report, build_word_report
from pca_ui.report.document import Table
from pca_ui.report.sections import document_of
from pca_ui.state import further
from tests.helpers import correlated, mixed, wine

ODD = "<w:b/> & a\x01b"


def test_the_command_writes_the_report_for_word(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = correlated(40, 4).set_axis([ODD, "varimax", "c", "d"], axis=1)
    frame.to_csv("data.csv", index=False)
    assert main(["fit", "data.csv", "--word"]) != 0
    assert main(["fit", "data.csv", "--out", "out", "--word"]) == 0
    word, page = docx.Document("out/report.docx"), (tmp_path / "out/report.html").read_text("utf-8")

    def styled(name):
        return [x.text for x in word.paragraphs if x.style.name == name]

    assert styled("Heading 1") == re.findall("<h2>(.*?)</h2>", page.partition("<body>")[2])
    labels = [caption.partition(".")[0] for caption in styled("Caption")]
    assert labels == [f"Figure {n + 1}" for n in range(page.count("<figcaption>"))]
    assert len(list(filter(None, word.element.xpath("//wp:docPr/@descr")))) == len(labels)
    assert {table.style.name for table in word.tables} == {"APA Table"}
    variance, vectors = word.tables[:2]
    assert variance.cell(1, 1).text == f"{pc.fit(frame).variance_table().iloc[0, 0]:.3f}"
    assert vectors.cell(1, 0).text == "<w:b/> & a b"
    cited = [reference.partition(",")[0] for reference in styled("Bibliography")]
    assert "Jolliffe" in cited
    assert not {"Kaiser", "Ward", "Anderson"} & set(cited)


def test_both_reports_refer_to_every_figure_and_table_and_describe_each_figure():
    study = further.requiring(study_for(wine(), 3, None, {}), ["questionnaire", "clusters"])
    word = docx.Document(io.BytesIO(build_word_report(study)))
    page = build_report(study).decode().partition("<body>")[2]
    labels = [x.text.partition(".")[0] for x in word.paragraphs if "Caption" in x.style.name]
    prose = " ".join(x.text for x in word.paragraphs if x.style.name == "Normal")
    for text in (prose, html.unescape(page)):
        assert re.findall(r"((?:Figure|Table) \d+) (?:shows|gives) ", text) == labels
        assert "Table 1 gives eigenvalues and variance explained." in text
        assert "shows T² against Q." in text
        assert f"are {178 / 177:.4f} times those of the correlation matrix" in text
        assert "gives Cronbach's alpha" in text
    alts = word.element.xpath("//wp:docPr/@descr")
    assert alts[0] == text_alternative(chart_named(study, "projection"))
    assert alts == [html.unescape(x) for x in re.findall('<figure><div [^>]*label="(.*?)"', page)]


def test_a_wide_table_continues_below_with_every_column():
    row = [Cell(f"column_{n}") for n in range(20)]
    parts = docx.Document(io.BytesIO(ApaTable(1, "Wide", row, [row], (), "").docx())).tables
    assert len(parts) > 1
    assert {part.cell(1, 0).text for part in parts} == {"column_0"}
    assert [Cell(cell.text) for part in parts for cell in part.row_cells(1)[1:]] == row[1:]


@pytest.mark.parametrize(
    ("text", "cited", "count"),
    [
        ("By promax, then promax.", "By promax (Hendrickson and White, 1964), then promax.", 1),
        ("Parallel analysis (9 draws).", "Parallel analysis (9 draws; Horn, 1965).", 1),
        ("A size of 9 (Kish).", "A size of 9 (Kish, 1965).", 1),
        ("F₂ (Anderson et al. 2017).", "F₂ (Anderson et al. 2017).", 1),
        ("We left out “varimax”.", "We left out “varimax”.", 0),
    ],
)
def test_a_method_is_cited_once_where_it_is_named(text, cited, count):
    paragraph, references = with_citations(text)
    assert (paragraph, len(references)) == (cited, count)


def test_only_the_longer_methods_have_seeds_and_the_solver():
    a = wine()
    given = (a, 2, "yield (seed 1)", pc.parallel_analysis(a))
    short, long = methods_paragraph(*given), methods_paragraph(*given, detailed=True)
    assert "“yield (seed 1)”" in short
    for words in ("seed 0", "double precision", "NumPy"):
        assert words in long
        assert words not in short


def test_the_methods_say_where_a_mean_was_weighted():
    frame = mixed().assign(w=np.linspace(1, 2, 60))
    paragraph = methods_paragraph(pc.fit(frame, weights="w", missing="mean"), 2, "t")
    assert "with the column's weighted mean" in paragraph
    assert "centred on their weighted mean" in paragraph
    assert "weighted" not in methods_paragraph(pc.fit(frame, missing="mean"), 2, "t")


@pytest.mark.parametrize("fill", ["mean", "median"])
def test_the_notes_say_where_a_fill_was_weighted(fill, tmp_path):
    frame = correlated(40, 3).assign(w=np.linspace(1, 9, 40))
    frame.iloc[[0, 1], 0] = np.nan
    plain = pc.fit(frame, features=list(frame)[:3], missing=fill, supplementary_rows=[1])
    weighted = plain.refit(weights="w")
    pc.save_analysis(weighted, tmp_path / "a.pca")
    for analysis in (weighted, pc.load_analysis(tmp_path / "a.pca").model):
        notes = " ".join(analysis.notes)
        assert f"with the column's weighted {fill}" in notes
        assert f"with the fitted rows' weighted {fill}" in notes
    for analysis in (plain, weighted.refit(weights=None), weighted.refit(missing="half_minimum")):
        (note, *_) = (x for x in analysis.notes if x.startswith("Filled"))
        assert "weighted" not in note


def test_a_questionnaire_gives_its_kmo_and_marks_reversed_items():
    frame = correlated(60, 4)
    a = pc.fit(frame, reversed_items=[frame.columns[1]])
    found = Questionnaire().run(a, 2)
    assert f"(KMO = {pc.sampling_adequacy(a).kmo:.2f})".replace("0.", ".") in found.methods()
    marked = [row[0].text for row in found.apa_table().body if "(R)" in row[0].text]
    assert marked == [f"{frame.columns[1]} (R)"]


def test_a_caption_names_the_keys_and_what_is_left_out():
    frame = correlated(60, 25)
    a = pc.fit(
        frame.assign(clicks=np.arange(60) / 7, site=["a", "b"] * 30),
        features=list(frame),
        excluded_rows=[4],
    )
    study = study_for(a, 2, None, {"colour": "clicks", "shape": "site"})
    study = study.with_view(row_noun="patient")
    caption = caption_for(study, {x: chart_named(study, x) for x in ("projection", "circle")})
    assert caption.startswith("(a) ")
    for words in ("Colour shows “clicks”", "Shape shows “site”", "59 of the 60 patients", "row 5"):
        assert words in caption
    assert "20 of 25 features" in caption


def test_a_short_list_of_rows_says_how_many_there_are():
    sections = {x.title: x.blocks for x in document_of(study_for(wine(), 3, None, {})).sections}
    (table,) = (block for block in sections["Outliers"] if isinstance(block, Table))
    flagged = pc.find_outliers(wine(), 3).flag_count
    assert table.caption.endswith(f"(the first {len(table.rows)} of {flagged} rows)")


def test_no_p_value_is_printed_as_zero():
    table = Table.of(pd.DataFrame({"r2": [0.0, 0.5], "p_value": [0.0, 0.25]}), "Columns")
    assert table.head == ["R²", "p-value"]
    assert [row[1] for row in table.rows] == ["< 1e−300", "0.25"]


@pytest.mark.parametrize(
    ("numbers", "cells"),
    [
        ([11.46, 0.8001, 1.67], ["11.46", "0.80", "1.67"]),
        ([3.759, 0.005688, np.nan], ["3.7590", "0.0057", "–"]),
        ([12345.6, -20.5], ["12,346", "−20"]),
        ([3.0, 0.0], ["3", "0"]),
        ([2500.5, 0.0001234], ["2,500", "0.0001234"]),
        ([2e-9, 1.5e-9], ["2e−09", "1.5e−09"]),
    ],
)
def test_a_column_has_one_number_of_decimals_unless_that_would_hide_a_number(numbers, cells):
    frame = pd.DataFrame({"x": numbers})
    for table in (Table.of(frame, ""), Table.indexed(frame, [""], "")):
        assert [row[-1] for row in table.rows] == cells

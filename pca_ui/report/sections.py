"""The report's sections, in order. To add one, write its function and list it in SECTIONS."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, groupby

import pandas as pd

import pca_core as pc
from pca_core.exporting.doubts import doubt_sentence
from pca_core.exporting.methods import methods_paragraph
from pca_core.exporting.references import with_citations
from pca_core.fitting.needs import Need
from pca_core.results import phrases
from pca_core.results.apa_table import ApaTable
from pca_core.results.finding import Finding
from pca_core.results.outliers.outlier_request import OutlierRequest
from pca_core.results.phrases import SAMPLE_OF_FILES
from pca_core.results.questionnaire.items import is_of_correlations
from pca_core.results.retention.cross_validation import CrossValidation
from pca_core.results.retention.parallel_analysis import ParallelAnalysis
from pca_core.results.variables.rotation_tables import rotated_components
from pca_core.results.variables.supplementary import has_supplementary
from pca_core.results.wording import correlations_note, recommend
from pca_ui.charts.captions import caption_for, described, with_row_noun
from pca_ui.charts.catalogue import FIGURES, MOST_COMPONENTS, leading_features, loadings
from pca_ui.charts.figure import Figure
from pca_ui.charts.outliers.distance_chart import outlier_chart
from pca_ui.charts.retention.scree import error_curve, scree
from pca_ui.charts.rows.projection import circle, projection
from pca_ui.charts.style import MOST_VECTOR_POINTS
from pca_ui.charts.variables.supplementary_marks import supplementary_kinds
from pca_ui.figures import style_of
from pca_ui.report.document import Block, Bullets, Chart, Document, Section, Table
from pca_ui.state import further, retention_tests
from pca_ui.state.study import Study

_MOST_TABLE_ROWS = 30
_CUT_SHORT = re.compile(r"( \(|: )the first \d.*")
_DISTANCES = (
    " Hotelling's T² is the distance from the centre within the kept components, and Q is the "
    "squared residual that they leave."
)


@dataclass(frozen=True, eq=False)
class Subject:
    """A study, with what was run for its report, so that every section tells the same."""

    study: Study
    analysis: pc.Analysis
    parallel: ParallelAnalysis | None
    validation: CrossValidation | None
    findings: dict[str, Finding]

    @classmethod
    def of(cls, study: Study) -> "Subject":
        parallel, validation = retention_tests.stated(study)
        # The outliers have their section in every report.
        findings = {name: x for name, x in further.exported(study).items() if name != "outliers"}
        return cls(study, study.exported, parallel, validation, findings)

    def methods(self, *, detailed: bool = False) -> str:
        """Write the methods paragraph, for the screen as for the report."""
        return with_citations(self._uncited_methods(detailed))[0]

    def references(self) -> list[str]:
        """List the works that the methods paragraph cites."""
        return with_citations(self._uncited_methods(False))[1]

    def _uncited_methods(self, detailed: bool) -> str:
        dataset, findings = self.study.dataset, list(self.findings.values())
        if not self.analysis.lacks(*OutlierRequest.needs):
            findings.append(self.study.outlier_finding)
        return methods_paragraph(
            self.analysis,
            self.study.kept,
            dataset.name,
            self.parallel,
            dataset.table.options,
            self.validation,
            findings,
            detailed=detailed,
        )


def document_of(study: Study) -> Document:
    subject = Subject.of(study)
    analysis = subject.analysis

    def written(entries: Entries) -> list[Section]:
        possible = ((title, write) for title, write, needs in entries if not analysis.lacks(*needs))
        return [
            Section(title, blocks) for title, write in possible if (blocks := [*write(subject)])
        ]

    asked = [
        Section(study.view.further.request(name).title, list(_further(study, name, finding)))
        for name, finding in subject.findings.items()
    ]
    extent = f"{with_row_noun(study, analysis.extent.capitalize())}. Components kept: {study.kept}."
    return Document(
        f"PCA of {study.dataset.name}",
        f"{extent} {SAMPLE_OF_FILES(analysis)}".strip(),
        doubt_sentence(analysis),
        _numbered(study, [*written(SECTIONS), *asked, *written(CLOSING_SECTIONS)]),
        style_of(study).groups,
    )


def _numbered(study: Study, sections: list[Section]) -> list[Section]:
    """Number the figures and tables, and refer to them in a paragraph before each run of them."""
    figures, tables = count(1), count(1)

    def numbered(blocks: Sequence[Block]) -> Iterator[Block]:
        for is_prose, run in groupby(blocks, lambda block: isinstance(block, str | Bullets)):
            if is_prose:
                yield from run
                continue
            shown = [
                replace(block, number=next(figures if isinstance(block, Chart) else tables))
                for block in run
                if not isinstance(block, str | Bullets)
            ]
            yield " ".join(_mention(study, block) for block in shown)
            yield from shown

    return [Section(x.title, [*numbered(x.blocks)]) for x in sections]


def _mention(study: Study, block: Chart | Table | ApaTable) -> str:
    match block:
        case Chart():
            what = with_row_noun(study, block.figure.alt.removesuffix("."))
        case Table():
            what = _CUT_SHORT.sub("", block.caption)
        case ApaTable():
            what = f"the {block.title.lower()}"
    # A symbol or a person's name keeps its capital: T², Cronbach's.
    what = re.sub(r"^(A(?= )|[A-Z](?=[a-z]+\b(?!'s)))", lambda capital: capital[0].lower(), what)
    if isinstance(block, Chart):
        return f"Figure {block.number} shows {what}."
    return f"Table {block.number} gives {what}."


def _summary(subject: Subject) -> Iterator[Block]:
    kept = subject.study.kept
    yield Bullets(tuple(pc.summarise(subject.analysis, kept, subject.parallel, subject.validation)))


def _projection(subject: Subject) -> Iterator[Block]:
    # Few enough points to be vectors, which print sharply.
    plane = projection(subject.study, MOST_VECTOR_POINTS, height=460)
    yield Chart(plane, caption_for(subject.study, {"projection": plane}))


def _variance(subject: Subject) -> Iterator[Block]:
    study, analysis = subject.study, subject.analysis
    yield recommend(analysis, subject.parallel, subject.validation)[1]
    table = analysis.variance_table().head(max(study.kept, 15))
    has_items = "questionnaire" in subject.findings and is_of_correlations(analysis)
    if has_items and (ratio := round(analysis.variances.mean(), 4)) != 1:
        yield (
            f"The eigenvalues here are {ratio:.4f} times those of the correlation matrix, which "
            "the Questionnaire section uses. The shares are the same."
        )
    yield _captioned(study, scree(study, subject.parallel))
    table = table.set_axis(["Eigenvalue", "Variance explained", "Cumulative"], axis=1)
    caption = "Eigenvalues and variance explained"
    caption += " before rotation" if analysis.components.rotated else ""
    caption += _first(len(table), analysis.rank, "components")
    yield Table.indexed(table.rename_axis("Component"), ["", "{:.1%}", "{:.1%}"], caption)
    if subject.validation:
        yield _captioned(study, error_curve(analysis, subject.validation))


def _variables(subject: Subject) -> Iterator[Block]:
    study, analysis = subject.study, subject.analysis
    shown = min(study.kept, MOST_COMPONENTS)
    if shown < study.kept:
        yield f"The loadings below are for the first {shown} of the {study.kept} kept components."
    yield _captioned(study, loadings(study))
    found = pc.describe_variables(analysis, shown)
    rotated = analysis.components.rotated
    table = (found.pattern if rotated else found.eigenvectors).loc[leading_features(study)]
    caption = "The rotated pattern" if rotated else "Eigenvectors"
    if len(table) < analysis.n_features:
        caption += f", for the {len(table)} of {analysis.n_features:,} features that load most"
    yield Table.indexed(table.rename_axis("Feature"), ["{:z.3f}"], caption)
    if rotated:
        formats = ["", "{:.1%}", *["{:z.2f}"] * rotated]
        caption = "Variance and correlations of the rotated components"
        yield Table.indexed(rotated_components(analysis).rename_axis("Component"), formats, caption)


def _supplementary(subject: Subject) -> Iterator[Block]:
    study, analysis = subject.study, subject.analysis
    if not has_supplementary(analysis):
        return
    weighted = phrases.UNDER_WEIGHTS(analysis)
    yield (
        "These columns did not influence the components. Each statistic uses the fitted rows "
        f"that have a value{weighted}."
    )
    if analysis.rank > 1 and supplementary_kinds(study)[0]:
        arrows = circle(study, 520)
        caption = described(study, arrows)
        yield Chart(arrows, caption + " Solid arrows are features." * ("Solid" not in caption))
    found = pc.describe_supplementary(analysis, min(study.kept, MOST_COMPONENTS))
    # A column of many categories must not crowd out the others.
    sizes = found.centres.groupby(level=0, sort=False).transform("size").to_numpy()
    centres = found.centres.iloc[sizes.argsort(kind="stable")]
    names = pd.Index([f"{column}: {x}" for column, x in centres.index], name="category")
    # Scores are in the features' units, which may be tiny.
    score = "{:z.3f}" if analysis.recipe.scaling == "standard" else ""
    for title, table, form in (
        ("Each numeric column's correlations", found.correlations.join(found.counts), "{:z.3f}"),
        ("Each category's mean scores", centres.set_axis(names), score),
    ):
        if len(table):
            caption = title + _first(_MOST_TABLE_ROWS, len(table), "rows")
            formats = [*[form] * found.correlations.shape[1], "{:,}"]
            yield Table.indexed(table.head(_MOST_TABLE_ROWS), formats, caption)


def _outliers(subject: Subject) -> Iterator[Block]:
    study = subject.study
    finding = study.outlier_finding
    found = finding.outliers
    yield from finding.reading()
    chart = outlier_chart(study, MOST_VECTOR_POINTS)
    no_q = " Every component is kept, so there is no Q." if found.q_limit is None else ""
    yield Chart(chart, described(study, chart) + (no_q or _DISTANCES))
    total = len(found.check.places) or found.flag_count
    for caption, table in finding.summaries().items():
        yield Table.of(table, caption + _first(len(table), total, "rows"))


def _further(study: Study, name: str, finding: Finding) -> Iterator[Block]:
    yield Bullets(finding.reading())
    yield from filter(None, [finding.apa_table()])
    figures = FIGURES[name](study, finding) if name in FIGURES else []
    yield from (_captioned(study, figure) for figure in figures)
    yield from (Table.of(table, caption) for caption, table in finding.summaries().items())


def _notes(subject: Subject) -> Iterator[Block]:
    analysis = subject.analysis
    notes = (*subject.study.dataset.table.notes, *analysis.notes, correlations_note(analysis))
    yield Bullets(
        tuple(filter(None, notes)) or ("Nothing was left out, filled or renamed.",), "list"
    )


def _methods(subject: Subject) -> Iterator[Block]:
    yield subject.methods()


def _references(subject: Subject) -> Iterator[Block]:
    yield Bullets(tuple(subject.references()), "references")


def _detailed_methods(subject: Subject) -> Iterator[Block]:
    yield subject.methods(detailed=True)


def _captioned(study: Study, figure: Figure) -> Chart:
    return Chart(figure, described(study, figure))


def _first(shown: int, total: int, things: str) -> str:
    """Say in a caption that its table is cut short, if it is."""
    return f" (the first {shown} of {total:,} {things})" if shown < total else ""


# Each one's title, its writer, and what it needs of the fit. Further results come between the two.
Entries = list[tuple[str, Callable[[Subject], Iterator[Block]], tuple[Need, ...]]]
SECTIONS: Entries = [
    ("Summary", _summary, ()),
    ("Projection", _projection, (Need.ROWS,)),
    ("Variance", _variance, ()),
    ("Features", _variables, ()),
    ("Supplementary columns", _supplementary, (Need.ROWS,)),
    ("Outliers", _outliers, OutlierRequest.needs),
]
CLOSING_SECTIONS: Entries = [
    ("Notes", _notes, ()),
    ("Methods", _methods, ()),
    ("References", _references, ()),
    ("Appendix: detailed methods", _detailed_methods, ()),
]
